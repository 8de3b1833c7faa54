//! A map's download, when the server is busy or the network stalls. Both wait out real timeouts.

use std::io::{self, Read};
use std::net::{SocketAddr, TcpListener, TcpStream, UdpSocket};
use std::thread;
use std::time::Duration;

use sortie_core::FileId;
use sortie_tests::Guest;

use crate::maps::{offering, run_bots};
use crate::{connect, wait_for};

/// Far more than the sockets between two ends will hold.
const LARGE_BYTES: usize = 32 << 20;
const TURNS_PER_ADDRESS: usize = 16;

#[expect(deprecated, reason = "it is the provider that the game uses")]
pub(crate) fn https() -> reqwest::blocking::Client {
    _ = rustls::crypto::ring::default_provider().install_default();
    let builder = reqwest::blocking::Client::builder().no_proxy().timeout(None);
    builder.tls_danger_accept_invalid_certs(true).build().unwrap()
}

/// The way to a server for one client, on which each TCP connection falls silent after that many bytes.
fn stalling_route(server: SocketAddr, bytes: u64) -> SocketAddr {
    let bind = |_| {
        let tcp = TcpListener::bind("127.0.0.1:0").unwrap();
        UdpSocket::bind(tcp.local_addr().unwrap()).ok().map(|udp| (tcp, udp))
    };
    let (tcp, udp) = (0..16).find_map(bind).unwrap();
    let address = tcp.local_addr().unwrap();
    thread::spawn(move || {
        for near in tcp.incoming().flatten() {
            let far = TcpStream::connect(server).unwrap();
            let (mut from, mut to) = (near.try_clone().unwrap(), far.try_clone().unwrap());
            thread::spawn(move || io::copy(&mut from, &mut to));
            thread::spawn(move || io::copy(&mut far.take(bytes), &mut &near));
        }
    });
    thread::spawn(move || {
        let (mut buffer, mut client) = ([0; 2048], server);
        while let Ok((length, from)) = udp.recv_from(&mut buffer) {
            let to = if from == server { client } else { server };
            client = if from == server { client } else { from };
            _ = udp.send_to(&buffer[..length], to);
        }
    });
    address
}

#[test]
fn a_client_that_is_turned_away_stays_connected_and_plays_once_the_stalled_downloads_are_cut_off() {
    let folder = tempfile::tempdir().unwrap();
    let map = sortie_server::read_map(&sortie_tests::write_map(folder.path())).unwrap().file.bytes.clone();
    let large = vec![0; LARGE_BYTES];
    let (id, large_id) = (FileId::of(&map), FileId::of(&large));
    let (host, https) = (offering(id, &[(id, &map), (large_id, &large)]), https());
    let url = format!("https://{}/v1/maps/{}", host.address(), hex::encode(large_id.sha256));
    let mut stalled: Vec<_> = (0..=TURNS_PER_ADDRESS).map(|_| https.get(&url).send().unwrap()).collect();
    assert_eq!(stalled.pop().unwrap().status(), 503);

    let online = connect(host.address(), Guest::bot());
    wait_for(&online, |client| client.required_file().is_some());
    thread::sleep(Duration::from_secs(3));
    assert_eq!(online.download_progress().unwrap().received, 0);
    wait_for(&online, |client| client.stats().snapshots > 0);
    assert!(stalled.iter_mut().any(|download| download.copy_to(&mut io::sink()).is_err()));
}

#[test]
fn a_client_whose_download_stalls_says_where_and_keeps_nothing() {
    let (data, large) = (tempfile::tempdir().unwrap(), vec![0; LARGE_BYTES]);
    let id = FileId::of(&large);
    let host = offering(id, &[(id, &large)]);
    let finished = run_bots(stalling_route(host.address(), 100_000), 1, data.path());
    let words = ["its map cannot be downloaded: it stopped at", "timed out"];
    assert!(words.iter().all(|it| finished.complaint().contains(it)), "{finished:?}");
    assert!(!data.path().join("downloads").exists());
}

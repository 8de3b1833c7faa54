//! Which servers a client trusts, and which of them get its password.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpListener};
use std::path::Path;
use std::sync::{Arc, mpsc};
use std::{fs, thread};

use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use serde_json::{Value, json};
use sortie_netclient::{DialError, Dialler, Fingerprint};
use sortie_server::{hosted_data_dir, own_certificates};
use sortie_tests::{Finished, Guest, Served, client_command, server_command};
use tempfile::TempDir;

use crate::{dialler, repository};

fn serve(port: u16, data: &Path) -> Served {
    let args = format!("--bind 127.0.0.1 --port {port} --mode flight --password sesame --data-dir");
    Served::by(server_command(&args).arg(data))
}

fn fingerprint_of(served: &mut Served) -> Fingerprint {
    served.process.logged("listening").split("fingerprint=").nth(1).unwrap().parse().unwrap()
}

fn join_with_password(dialler: &Dialler) -> Result<(), DialError> {
    let mut request = Guest::person("Ada").request;
    request.password = Some("sesame".into());
    dialler.join(&request).map(drop)
}

/// Starts a mock HTTPS server that gives that status and `info` for any GET, and refuses any POST. It passes
/// on the body of each POST.
#[expect(deprecated, reason = "ring is the provider that the programs link")]
fn stand_in(status: u16, info: Value) -> (SocketAddr, mpsc::Receiver<String>) {
    let pem = fs::read(repository().join("tests/version-1/server/identity.pem")).unwrap();
    let config =
        rustls::ServerConfig::builder_with_provider(Arc::new(rustls::crypto::ring::default_provider()))
            .with_safe_default_protocol_versions()
            .unwrap()
            .with_no_client_auth()
            .with_single_cert(
                vec![CertificateDer::from_pem_slice(&pem).unwrap()],
                PrivateKeyDer::from_pem_slice(&pem).unwrap(),
            );
    let config = Arc::new(config.unwrap());
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap();
    let (sender, bodies) = mpsc::channel();
    thread::spawn(move || {
        for tcp in listener.incoming() {
            let tls = rustls::ServerConnection::new(config.clone()).unwrap();
            let mut stream = BufReader::new(rustls::StreamOwned::new(tls, tcp.unwrap()));
            let lines = stream.by_ref().lines().map_while(Result::ok);
            let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
            let length = head.iter().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
            let (status, answer) = match length {
                None => (status, info.to_string()),
                Some(length) => {
                    let mut body = String::new();
                    stream.by_ref().take(length).read_to_string(&mut body).unwrap();
                    _ = sender.send(body);
                    (409, json!({"code": "full", "message": "It is full."}).to_string())
                }
            };
            _ = write!(
                stream.get_mut(),
                "HTTP/1.1 {status} X\r\nContent-Length: {}\r\n\r\n{answer}",
                answer.len()
            );
        }
    });
    (address, bodies)
}

#[test]
fn a_password_goes_only_to_a_server_that_asks_for_one() {
    for asks in [false, true] {
        let (address, bodies) =
            stand_in(200, json!({"name": "", "version": 2, "password": asks, "rooms": []}));
        let bots = server_command(&format!("bots --connect {address}"));
        for mut command in [bots, client_command(&format!("--connect {address}"))] {
            assert_eq!(Finished::of(command.env("SORTIE_PASSWORD", "sesame\r")).complaint(), "It is full.");
            let request: Value = serde_json::from_str(&bodies.recv().unwrap()).unwrap();
            assert_eq!(request["password"], json!(asks.then_some("sesame")), "{command:?}");
        }
    }
}

#[test]
fn a_server_of_another_version_gets_no_join_and_the_player_is_told_which_side_to_update() {
    let older = json!({"name": "", "version": 1, "password": true, "rooms": []});
    let newer = json!({"version": 3, "rooms": {"a later": "layout"}});
    for (info, sentence) in [
        (
            older,
            "Your game's protocol (2) is newer than the server's (1); ask the host to update the server.",
        ),
        (newer, "Your game's protocol (2) is older than the server's (3); update your game."),
    ] {
        let (address, bodies) = stand_in(200, info);
        let bots = server_command(&format!("bots --connect {address}"));
        for mut command in [bots, client_command(&format!("--connect {address}"))] {
            assert_eq!(Finished::of(&mut command).complaint(), sentence);
        }
        assert!(bodies.try_recv().is_err());
    }
    let (address, _) = stand_in(200, json!({"product": "a router", "version": 3}));
    assert!(matches!(dialler(address).info(), Err(DialError::NotSortie(_))));
}

#[test]
fn the_certificate_of_some_other_https_server_is_not_stored() {
    let ((address, bodies), player) = (stand_in(200, json!("Welcome to my router")), TempDir::new().unwrap());
    let failure = join_with_password(&dialler(address).remembering_in(player.path()));
    assert!(matches!(failure, Err(DialError::NotSortie(_))), "{failure:?}");
    assert!(!player.path().join("known_servers").exists() && bodies.try_recv().is_err());
}

#[test]
fn a_changed_certificate_stops_every_call_until_that_very_one_is_accepted() {
    let [kept, other, player] = [(); 3].map(|()| TempDir::new().unwrap());
    let mut first = serve(0, kept.path());
    let (port, old) = (first.address.port(), fingerprint_of(&mut first));
    let dialler = dialler(first.address).remembering_in(player.path());
    join_with_password(&dialler).unwrap();
    drop(first);

    let mut second = serve(port, other.path());
    let new = fingerprint_of(&mut second);
    let accepting = |fingerprint| Dialler { accepted: Some(fingerprint), ..dialler.clone() };
    for result in
        [dialler.info().map(drop), join_with_password(&dialler), join_with_password(&accepting(old))]
    {
        assert!(
            matches!(&result, Err(DialError::Changed(it)) if (it.old, it.new) == (old, new)),
            "{result:?}"
        );
    }
    join_with_password(&accepting(new)).unwrap();
    join_with_password(&dialler).unwrap();
    drop(second);

    let _first_again = serve(port, kept.path());
    join_with_password(&dialler).unwrap();
}

#[test]
fn a_server_that_changes_its_certificate_between_two_calls_gets_no_password() {
    let [first_data, second_data] = [(); 2].map(|()| TempDir::new().unwrap());
    let first = serve(0, first_data.path());
    let (port, contact) = (first.address.port(), dialler(first.address).contact().unwrap());
    drop(first);
    let _second = serve(port, second_data.path());
    assert!(matches!(contact.join(&Guest::person("Ada").request), Err(DialError::Changed(_))));
}

#[test]
fn the_command_line_shows_a_changed_certificate_and_takes_the_flag_that_it_names() {
    let data = TempDir::new().unwrap();
    let mut served = serve(0, data.path());
    let new = fingerprint_of(&mut served);
    // A room that does not exist shows that the password was taken, and needs no display.
    let args = format!("--connect {} --room attic --password sesame", served.address);
    for command in [|args: &str| server_command(&format!("bots {args}")), client_command] {
        let player = TempDir::new().unwrap();
        fs::write(player.path().join("known_servers"), format!("{} {}", served.address, "0".repeat(64)))
            .unwrap();
        let run = |more: &str| Finished::of(command(&format!("{args} {more} --data-dir")).arg(player.path()));
        assert!(run("").complaint().ends_with(&format!("add --trust {new}.")));
        assert!(run(&format!("--trust {new}")).complaint().contains("no room called"));
        assert!(run("").complaint().contains("no room called"));
    }
}

#[test]
fn a_users_own_servers_and_a_container_take_turns_on_one_port_but_a_password_waits_for_consent() {
    let [game, container] = [(); 2].map(|()| TempDir::new().unwrap());
    let hosted = hosted_data_dir(game.path());
    let address = serve(0, &hosted).address;
    let dialler = Dialler { own_certificates: own_certificates(Some(&hosted)), ..dialler(address) };
    let dialler = dialler.remembering_in(game.path());
    let open_to_all = format!("--bind 127.0.0.1 --port {} --mode flight --data-dir", address.port());
    for data in [&hosted, container.path(), &hosted, container.path()] {
        let _served = Served::by(server_command(&open_to_all).arg(data));
        join_with_password(&dialler).unwrap();
    }
    let mut locked = serve(address.port(), container.path());
    assert!(matches!(join_with_password(&dialler), Err(DialError::Changed(_))));

    // If the client met the container first, it then trusts the user's own server too, and sends it the
    // password.
    fs::write(game.path().join("known_servers"), format!("{address} {}", fingerprint_of(&mut locked)))
        .unwrap();
    drop(locked);
    let _served = serve(address.port(), &hosted);
    join_with_password(&dialler).unwrap();
}

#[test]
fn a_changed_certificate_is_shown_in_place_of_whatever_its_server_says() {
    let (address, _) = stand_in(403, json!({"code": "password", "message": "Give me your password."}));
    let player = TempDir::new().unwrap();
    fs::write(player.path().join("known_servers"), format!("{address} {}", "0".repeat(64))).unwrap();
    assert!(matches!(dialler(address).remembering_in(player.path()).info(), Err(DialError::Changed(_))));
}

#[test]
#[cfg(target_os = "linux")]
fn the_dedicated_server_and_the_menu_share_a_certificate_whichever_comes_first() {
    for folders in [["sortie/host", "sortie-server"], ["sortie-server", "sortie/host"]] {
        let home = TempDir::new().unwrap();
        let start = |folder: &str| {
            let mut command = std::process::Command::new("env");
            let server = server_command("--bind 127.0.0.1 --port 0 --admin-port 0 --mode flight --data-dir");
            command.arg(format!("XDG_DATA_HOME={}", home.path().display())).arg(server.get_program());
            fingerprint_of(&mut Served::by(command.args(server.get_args()).arg(home.path().join(folder))))
        };
        let [first, second] = folders.map(start);
        assert!(first == second && start("another server") != first);
    }
}

//! Finding and reaching a server on another machine.

use std::net::{SocketAddr, UdpSocket};
use std::time::{Duration, Instant};

use sortie_games::ModeName;
use sortie_netclient::{LanBrowser, LanServer};
use sortie_protocol::a2s::{NO_CHALLENGE, Reply, Request, Topic};
use sortie_server::{Config, Host, Listen, RoomConfig, Server, Tunings};
use sortie_tests::{Guest, Island, Running, Served, server_command};

use crate::join;

const TIMEOUT: Duration = Duration::from_secs(60);

#[track_caller]
fn listed(lan: &LanBrowser, holds: impl Fn(&[LanServer]) -> bool) -> Vec<LanServer> {
    let start = Instant::now();
    loop {
        let found = lan.servers();
        if holds(&found) {
            return found;
        }
        assert!(start.elapsed() < TIMEOUT, "the list is still {found:?}");
        std::thread::sleep(Duration::from_millis(10));
    }
}

/// The address that answers a query to `to`.
#[track_caller]
fn answerer(to: SocketAddr) -> SocketAddr {
    let socket = UdpSocket::bind(if to.is_ipv6() { "[::]:0" } else { "0.0.0.0:0" }).unwrap();
    socket.set_broadcast(true).unwrap();
    socket.set_read_timeout(Some(TIMEOUT)).unwrap();
    socket.send_to(&Request { topic: Topic::Info, challenge: NO_CHALLENGE }.encode(), to).unwrap();
    let mut buffer = [0; 64];
    let (length, from) = socket.recv_from(&mut buffer).unwrap();
    assert!(matches!(Reply::decode(&buffer[..length]), Ok(Reply::Challenge(_))));
    from
}

#[test]
fn a_search_finds_the_servers_on_each_network_and_one_in_this_process() {
    let Some(island) = Island::enter("") else { return };
    let lan = LanBrowser::start().unwrap();
    let neighbours = [1, 2].map(|network| island.neighbour(network));
    let _attic =
        Served::by(&mut neighbours[0].runs(&server_command("--name Attic --mode deathmatch --bots 0")));
    let barn = server_command("--name Barn --mode flight --bind 0.0.0.0 --port 7786 --password sesame");
    let _barn = Served::by(&mut neighbours[1].runs(&barn));
    let rooms = vec![RoomConfig::for_mode(ModeName::Flight, None, &Tunings::default()).unwrap()];
    let cellar = Server::new(Config { name: "Cellar".into(), ..Config::new(rooms, 1) }).unwrap();
    let _cellar = Host::start(cellar, &Listen { port: 7777, ..Listen::default() }).unwrap();

    let found = listed(&lan, |found| found.len() == 3);
    let lines = found
        .iter()
        .map(|LanServer { address, info, .. }| (&*info.name, &*info.map, info.password, address.port()));
    let expected =
        [("Attic", "yard", false, 7777), ("Barn", "sky", true, 7786), ("Cellar", "sky", false, 7777)];
    assert_eq!(lines.collect::<Vec<_>>(), expected);
    assert_eq!([0, 1].map(|it| found[it].address.ip().to_string()), ["10.0.1.2", "10.0.2.2"]);

    let _ada = join(found[0].address, Guest::person("Ada"));
    let found = listed(&lan, |found| found.len() == 3 && found[0].info.players == 1);
    assert_eq!((found[0].info.bots, found[0].info.max_players), (0, 16));
}

#[test]
fn a_host_with_two_addresses_answers_from_the_one_dialled() {
    let Some(island) = Island::enter("") else { return };
    let neighbour = island.neighbour(1);
    let _servers = ["", "--bind 0.0.0.0 --port 7800 --admin-port 0"]
        .map(|args| Served::by(&mut neighbour.runs(server_command(args).args(["--mode", "flight"]))));
    let ipv4 = ["10.0.1.2:7777", "10.0.1.3:7777", "10.0.1.2:7800", "10.0.1.3:7800"];
    for dialled in ipv4.into_iter().chain(["[fd00:1::2]:7777", "[fd00:1::3]:7777"]) {
        assert_eq!(answerer(dialled.parse().unwrap()).to_string(), dialled);
    }
    for port in [7777, 7800] {
        assert_eq!(answerer(([10, 0, 1, 255], port).into()), ([10, 0, 1, 2], port).into());
    }
}

#[test]
fn a_server_is_joined_by_name_and_by_each_address_however_it_is_typed() {
    let Some(island) = Island::enter("10.0.1.3 four.test\nfd00:1::2 six.test\n") else { return };
    let neighbour = island.neighbour(1);
    let _served = Served::by(&mut neighbour.runs(&server_command("--mode flight")));
    let typed =
        ["four.test", " Six.Test:7777\t", "  10.0.1.2 ", "10.0.1.3:7777", "fd00:1::2", " [fd00:1::3]:7777 "];
    let bots = typed.map(|it| Running::start(server_command("bots --seconds 1 --json --connect").arg(it)));
    for (typed, mut bot) in typed.into_iter().zip(bots) {
        assert_eq!(bot.finish().json(0)["joined"], 1, "{typed:?}");
    }
}

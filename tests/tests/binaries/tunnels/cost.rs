//! What a player costs the server on each transport.

use std::fs;
use std::net::{IpAddr, SocketAddr};
use std::thread::sleep;
use std::time::{Duration, Instant};

use sortie_protocol::tunnel::Path;
use sortie_tests::{Guest, Island, Served, Tab, server_command};

use super::OPEN;
use crate::{connect, wait_for};

const PLAYERS: usize = 16;
const WARM_UP: Duration = Duration::from_secs(6);
const MEASURED: Duration = Duration::from_secs(25);
const ETHERNET_HEADER_BYTES: f64 = 14.0;

/// A process's seconds on a processor, and then its machine's bytes down and up, and packets down and up.
fn counters(pid: u32) -> [f64; 5] {
    let numbers =
        |text: &str| text.split_whitespace().map(|word| word.parse().unwrap()).collect::<Vec<f64>>();
    let threads = fs::read_dir(format!("/proc/{pid}/task")).unwrap();
    let schedules =
        threads.filter_map(|thread| fs::read_to_string(thread.ok()?.path().join("schedstat")).ok());
    let nanoseconds: f64 = schedules.map(|schedule| numbers(&schedule)[0]).sum();
    let devices = fs::read_to_string(format!("/proc/{pid}/net/dev")).unwrap();
    let cable = numbers(devices.lines().find_map(|line| line.trim().strip_prefix("eth0:")).unwrap());
    let ip_bytes = |at: usize| cable[at] - ETHERNET_HEADER_BYTES * cable[at + 1];
    [nanoseconds / 1e9, ip_bytes(8), ip_bytes(0), cable[9], cable[1]]
}

#[test]
#[ignore = "`make bench-transports` runs it"]
fn of_a_player_on_each_transport() {
    let Some(island) = Island::enter("") else { return };
    let machine = island.neighbour(1);
    let server = SocketAddr::from(([10, 0, 1, 2], 7777));
    let guest = Guest { address: IpAddr::from([10, 0, 1, 1]), ..Guest::bot() };
    println!("| transport | CPU, of one core | down | up | packets down | packets up | snapshots |");
    println!("| --- | --- | --- | --- | --- | --- | --- |");
    for (name, path) in [("UDP", None), ("WebRTC", Some(Path::Channel)), ("WebSocket", Some(Path::Socket))] {
        let arguments = format!("--mode deathmatch --map yard --bots 0 --max-players {PLAYERS} --seed 1");
        let served = Served::by(&mut machine.runs(&server_command(&arguments)));
        let mut desktops = Vec::new();
        let mut tabs = Vec::new();
        for _ in 0..PLAYERS {
            match path {
                None => desktops.push(connect(server, guest.clone())),
                Some(path) => tabs
                    .push(Tab::open(server, guest.clone(), (path == Path::Channel).then_some(OPEN)).unwrap()),
            }
        }
        // Fewer than 30 a second show that the machine was too busy, and that the row is void.
        let snapshots = || -> f64 {
            let on_desktops = desktops.iter().map(|it| it.with(|client, _| client.stats().snapshots));
            on_desktops
                .chain(tabs.iter().map(|it| it.state().client.stats().snapshots))
                .map(|it| it as f64)
                .sum()
        };
        sleep(WARM_UP);
        let snapshots_before = snapshots();
        let (began, before) = (Instant::now(), counters(served.process.id()));
        sleep(MEASURED);
        let (seconds, after) = (began.elapsed().as_secs_f64(), counters(served.process.id()));
        let snapshots = (snapshots() - snapshots_before) / seconds / PLAYERS as f64;
        for desktop in &desktops {
            wait_for(desktop, |client| client.ended().is_none());
        }
        assert!(
            tabs.iter().map(Tab::state).all(|tab| Some(tab.path()) == path && tab.client.ended().is_none())
        );
        let [cpu, down, up, packets_down, packets_up] =
            std::array::from_fn(|index| (after[index] - before[index]) / seconds / PLAYERS as f64);
        println!(
            "| {name} | {:.3}% | {:.1} kB/s | {:.1} kB/s | {packets_down:.0}/s | {packets_up:.0}/s | {snapshots:.0}/s |",
            100.0 * cpu,
            down / 1000.0,
            up / 1000.0
        );
    }
}

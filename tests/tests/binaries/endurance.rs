//! The real server under a flood, and over a long time. These tests read `/proc`, so they need Linux.
#![cfg(target_os = "linux")]

use std::net::{TcpStream, UdpSocket};
use std::process::Command;
use std::time::{Duration, Instant};
use std::{fs, thread};

use serde_json::Value;
use sortie_core::Rng;
use sortie_netclient::Ended;
use sortie_tests::{Guest, Running, Served, eventually, junk, server_command};

use crate::{dialler, join, number, wait_for};

const ROOMS: [&str; 8] =
    ["assault", "deathmatch", "flight", "crypt", "campaign", "team-deathmatch", "ctf", "survival"];

fn resident_kib(process: &Running) -> u64 {
    let status = fs::read_to_string(format!("/proc/{}/status", process.id())).unwrap();
    let line = status.lines().find_map(|line| line.strip_prefix("VmRSS:")).unwrap();
    line.trim().trim_end_matches(" kB").parse().unwrap()
}

fn descriptors(process: &Running) -> usize {
    fs::read_dir(format!("/proc/{}/fd", process.id())).unwrap().count()
}

fn clients(served: &Served) -> u32 {
    dialler(served.address).info().unwrap().rooms.iter().map(|room| room.players).sum()
}

/// A server command with a memory cap. The cap is on address space, which is stricter than one on memory.
/// Each of glibc's arenas would reserve 64 MiB of it unused.
fn capped(args: &str) -> Command {
    let mut shell = Command::new("sh");
    shell
        .args(["-c", "ulimit -v 524288 && ulimit -n 1024 && exec \"$0\" \"$@\""])
        .env("MALLOC_ARENA_MAX", "2");
    let server = server_command(args);
    shell.arg(server.get_program()).args(server.get_args());
    shell
}

#[test]
fn under_a_memory_cap_a_million_junk_datagrams_and_500_idle_connections_drop_nobody() {
    let args = "--bind 127.0.0.1 --port 0 --mode deathmatch --map foundry --address-connections 600";
    let mut served = Served::by(&mut capped(args));
    let mut bots = served.bots("--count 16");
    eventually(|| clients(&served) == 16);

    let connect = |_| TcpStream::connect(served.address).unwrap();
    let (mut junk, mut idle) = (junk(1), Vec::new());
    junk.extend([b"\xff\xff\xff\xffTSource Engine Query\0".to_vec(), b"\xff\xff\xff\xffU\0\0\0\0".to_vec()]);
    let senders = [(); 8].map(|()| UdpSocket::bind("127.0.0.1:0").unwrap());
    for (count, (datagram, socket)) in
        junk.iter().cycle().zip(senders.iter().cycle()).take(1_000_000).enumerate()
    {
        // The server closes idle connections after five seconds.
        if count % 250_000 == 0 {
            idle.clear();
            // Until it has seen those close, they count against this address.
            eventually(|| descriptors(&served.process) < 100);
            idle.extend((0..500).map(connect));
        }
        socket.send_to(datagram, served.address).unwrap();
    }
    drop(idle);
    eventually(|| dialler(served.address).info().is_ok());
    println!("resident: {} KiB", resident_kib(&served.process));

    bots.signal("TERM");
    let report = bots.finish().json(0);
    println!("{report}");
    assert_eq!(["joined", "dropped", "resumes"].map(|field| number(&report, field)), [16.0, 0.0, 0.0]);
    served.process.signal("TERM");
    let finished = served.process.finish();
    assert!(finished.code == Some(0) && finished.stderr.lines().count() < 50, "{finished:?}");
}

#[test]
fn a_client_resumes_when_its_server_wakes_and_is_told_when_that_has_restarted() {
    let mut served = Served::start("--mode deathmatch --map foundry");
    let ada = join(served.address, Guest::person("Ada").resuming());
    served.process.signal("STOP");
    wait_for(&ada, |client| client.is_resuming());
    served.process.signal("CONT");
    wait_for(&ada, |client| client.stats().resumes == 1);
    let players = served.admin("status --json").json(0)["players"].take();
    let is_ada = |player: &&Value| player["kind"] == "person" && player["name"] == "Ada";
    assert_eq!(players.as_array().unwrap().iter().filter(is_ada).count(), 1, "{players}");

    served.process.signal("KILL");
    served.process.finish();
    let args = format!("--bind 127.0.0.1 --port {} --mode flight", served.address.port());
    let _again = Served::by(&mut server_command(&args));
    wait_for(&ada, |client| matches!(client.ended(), Some(Ended::Goodbye(why)) if why.contains("restarted")));
}

#[test]
fn a_client_that_has_just_been_killed_does_not_block_a_join() {
    let served = Served::start("--mode flight --max-players 1");
    let killed = served.bots("");
    eventually(|| clients(&served) == 1);
    drop(killed);
    // On a busy machine the server's second of silence can be longer than a second.
    assert!((0..2).any(|_| dialler(served.address).join(&Guest::bot().request).is_ok()));
}

#[test]
#[ignore = "it takes 32 minutes; run `make soak`"]
fn after_half_an_hour_of_bots_joining_and_being_killed_nothing_has_leaked() {
    const MINUTES: u64 = 30;
    let served = Served::start("");
    let (at_rest, start, mut rng) = (descriptors(&served.process), Instant::now(), Rng::new(1));
    let (mut crowds, mut by_minute, mut started) = (Vec::<Running>::new(), Vec::new(), 0);
    while start.elapsed().as_secs() < MINUTES * 60 {
        if crowds.len() == 6 {
            let crowd = crowds.remove(rng.below(6) as usize);
            crowd.signal(if rng.chance(0.8) { "KILL" } else { "TERM" });
        }
        crowds.push(
            served.bots(&format!(
                "--count 2 --loss 2 --room {}",
                ROOMS[rng.below(ROOMS.len() as u32) as usize]
            )),
        );
        started += 2;
        thread::sleep(Duration::from_secs(2));
        if start.elapsed().as_secs() / 60 > by_minute.len() as u64 {
            by_minute.push(resident_kib(&served.process));
        }
    }
    drop(crowds);
    thread::sleep(Duration::from_secs(70));

    println!("{started} bots; resident KiB by minute: {by_minute:?}");
    assert_eq!(served.admin("status --json").json(0)["players"], Value::Array(Vec::new()));
    eventually(|| descriptors(&served.process) == at_rest);
    let peak = |minutes: &[u64]| *minutes.iter().max().unwrap();
    assert!(peak(&by_minute[20..]) * 100 <= peak(&by_minute[..10]) * 110);
    let full = served.bots("--count 16 --seconds 2 --room deathmatch").finish().json(0);
    assert_eq!(number(&full, "joined"), 16.0);
}

//! Bots at play. A person in this process watches, and stops them when there has been enough to judge,
//! so a busy machine makes these tests longer and no weaker.

use std::net::UdpSocket;
use std::thread::sleep;
use std::time::{Duration, Instant};

use serde_json::Value;
use sortie_core::{PlayerKind, Score};
use sortie_netclient::{Client, ClientThread};
use sortie_protocol::Phase;
use sortie_shooter::Shooter;
use sortie_tests::{Guest, Running, Served, junk};

use crate::{join, number, wait_for};

fn bot_scores(client: &Client) -> Vec<Score> {
    let standings = client.room().standings().into_iter();
    standings.filter(|(member, _)| member.kind == PlayerKind::Bot).map(|(_, it)| it.score).collect()
}

/// Starts a server, its bots and a watching client, and waits for play to begin.
fn start(server_args: &str, count: usize, bot_args: &str) -> (Served, Running, ClientThread) {
    let served = Served::start(server_args);
    let bots = served.bots(&format!("--count {count} {bot_args}"));
    let watcher = join(served.address, Guest::person("Watcher"));
    wait_for(&watcher, |it| {
        bot_scores(it).len() == count && matches!(it.room().phase, Phase::Playing { .. })
    });
    (served, bots, watcher)
}

/// Stops the bots, asserts that all of them joined and stayed, and returns their report.
fn stop(mut bots: Running, count: usize) -> Value {
    // What the watcher has seen may still be on its way to the bots.
    sleep(Duration::from_secs(1));
    bots.signal("INT");
    let report = bots.finish().json(0);
    println!("{report}");
    assert_eq!((&report["joined"], &report["dropped"]), (&count.into(), &0.into()), "{report}");
    assert_eq!(report["resumes"], 0, "{report}");
    report
}

fn snapshots_per_s(watcher: &ClientThread, seconds: u64) -> f64 {
    let count = || (watcher.with(|client, _| client.stats().snapshots), Instant::now());
    let (before, (), after) = (count(), sleep(Duration::from_secs(seconds)), count());
    (after.0 - before.0) as f64 / (after.1 - before.1).as_secs_f64()
}

#[test]
fn eight_bots_in_assault_get_30_snapshots_a_second_kill_guards_and_are_hurt_by_them() {
    let (_served, bots, watcher) = start("--mode assault --map foundry --difficulty hard", 8, "");
    // A server that is starved of CPU skips ticks, so the rate need only be right in one of several
    // stretches.
    assert!((0..15).any(|_| (29.5..30.5).contains(&snapshots_per_s(&watcher, 4))));
    wait_for(&watcher, |client| bot_scores(client).iter().map(|it| it.tallies[0]).sum::<u32>() >= 8);
    let (start, mut is_a_bot_hurt) = (Instant::now(), false);
    while !is_a_bot_hurt && start.elapsed().as_secs() < 90 {
        let others = watcher.with(|client, now| client.view::<Shooter>(now)).map(|view| view.others);
        let mut bodies = others.iter().flatten().map(|(_, body)| body.to);
        is_a_bot_hurt = bodies.any(|body| body.kind.is_player() && body.health_percent < 100);
        sleep(Duration::from_millis(50));
    }
    let watched_rate = watcher.with(|client, now| client.stats().snapshots as f64 / now.as_secs_f64());
    let report = stop(bots, 8);
    assert!(number(&report, "kills") >= 8.0 && number(&report, "hurts") >= 1.0, "{report}");
    assert!(number(&report, "shots") > number(&report, "kills") && number(&report, "score") >= 80.0);
    assert!((0.9 * watched_rate..31.0).contains(&number(&report, "snapshots_per_s")), "{watched_rate}");
}

#[test]
fn in_deathmatch_bots_kill_each_other_while_junk_floods_the_port() {
    let (served, bots, watcher) = start("--mode deathmatch --map foundry --bots 0", 8, "");
    let socket = UdpSocket::bind("127.0.0.1:0").unwrap();
    for datagram in junk(1).into_iter().chain([vec![5; 9000]]) {
        socket.send_to(&datagram, served.address).unwrap();
        sleep(Duration::from_micros(500));
    }
    wait_for(&watcher, |client| bot_scores(client).iter().map(|it| it.tallies[1]).sum::<u32>() >= 5);
    let report = stop(bots, 8);
    assert!(number(&report, "kills") >= 5.0 && number(&report, "hurts") >= 5.0, "{report}");
    socket.set_nonblocking(true).unwrap();
    assert!(socket.recv(&mut [0; 1]).is_err(), "junk gets no answer");
}

#[test]
fn bots_score_in_flight() {
    let (_served, bots, watcher) = start("--mode flight", 3, "");
    wait_for(&watcher, |client| bot_scores(client).iter().all(|score| score.points > 0));
    assert!(number(&stop(bots, 3), "score") >= 3.0);
}

#[test]
fn bots_score_in_the_crypt() {
    let (_served, bots, watcher) = start("--mode crypt", 3, "");
    wait_for(&watcher, |client| bot_scores(client).iter().all(|score| score.campaign_score > 0));
    assert!(number(&stop(bots, 3), "score") >= 3.0);
}

#[test]
fn bots_play_on_through_the_latency_jitter_and_loss_that_they_are_given() {
    let served = Served::start("--mode deathmatch --map foundry --bots 4");
    let links = ["", "--latency 200", "--latency 200 --jitter 200", "--latency 100 --jitter 10 --loss 20"];
    let runs = links.map(|link| served.bots(&format!("--count 2 --seconds 15 {link}")));
    let [clean, slow, uneven, lossy] = runs.map(|mut bots| bots.finish().json(0));
    for report in [&clean, &slow, &uneven, &lossy] {
        println!("{report}");
        assert!(report["joined"] == 2 && report["dropped"] == 0 && report["resumes"] == 0, "{report}");
    }
    let share = |report| number(report, "snapshots_per_s") / number(&clean, "snapshots_per_s");
    assert!(number(&slow, "round_trip_ms") >= 195.0 && share(&slow) > 0.9);
    assert!(number(&clean, "round_trip_ms") < number(&slow, "round_trip_ms") - 100.0);
    assert!(share(&uneven) < 0.85, "snapshots that are overtaken go unused");
    assert!((0.65..0.9).contains(&share(&lossy)));
}

#[test]
fn a_client_whose_renderer_stalls_for_20_seconds_keeps_its_connection_and_its_player_stops() {
    let served = Served::start("--mode deathmatch --bots 0");
    let player = join(served.address, Guest::person("Stalled"));
    wait_for(&player, |client| matches!(client.room().phase, Phase::Playing { .. }));
    player.with(|client, _| client.set_input::<Shooter>(|intent| intent.firing = true));
    sleep(Duration::from_secs(20));
    let (ended, stats) = player.with(|client, _| (client.ended().cloned(), client.stats()));
    assert_eq!(ended, None);
    // This is one second of fire. Twenty seconds would be 130 shots.
    assert!((1..=10).contains(&stats.stat_counts.shots), "{stats:?}");
}

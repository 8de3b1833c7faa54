//! The network simulation. A seed picks a room, its players and a storm: a random series of network faults.
//! Invariants must hold at every tick, and soon after the storm every client must agree with the server.
//!
//! | file | job |
//! | --- | --- |
//! | `scenario` | Runs the storm that a seed picks. |
//! | `checker` | Checks what must hold in any game: the roster, the phase and the scores. |
//! | `history` | Checks clients against a game's true history. |
//! | `games` | Holds all that is particular to each game. |
//! | `shooter_play`, `shooter_audit` | Play the shooter's verbs and teams at random, and check its flags and secrets. |

mod checker;
mod games;
mod history;
mod scenario;
mod shooter_audit;
mod shooter_play;

use std::ops::RangeInclusive;
use std::panic::catch_unwind;
use std::sync::Mutex;
use std::thread;

use history::Coverage;
use scenario::{Directions, Modes, Storm, Transports};
use sortie_protocol::TIMEOUT_S;

/// How long after the last fault a client may still disagree with the server.
const AGREE_WITHIN_S: f64 = 2.0;
/// The same for a browser. After an outage TCP may wait for longer than that outage before it tries again, so a client
/// on a WebSocket may hear nothing until it times out and resumes.
const TUNNELS_AGREE_WITHIN_S: f64 = AGREE_WITHIN_S + TIMEOUT_S as f64;
/// How much longer the clients are compared, so that agreeing by chance for one tick does not pass.
const AGREED_FOR_S: f64 = 1.0;
const QUICK_SEEDS: RangeInclusive<u64> = 0..=23;
const QUICK_TUNNEL_SEEDS: RangeInclusive<u64> = 0..=11;
const QUICK_TEAM_SEEDS: RangeInclusive<u64> = 0..=35;
const QUICK_TEAM_TUNNEL_SEEDS: RangeInclusive<u64> = 0..=5;
const QUICK_PARTY_SEEDS: RangeInclusive<u64> = 0..=8;
/// Each of these seeds has a rare series of events that was once handled wrongly.
const REGRESSION_SEEDS: [u64; 10] = [133, 167, 192, 689, 810, 931, 1218, 1509, 1799, 1851];

/// All that the quick storms in teams must have between them, or their checks would have nothing to find.
const TEAM_COVERAGE: [&str; 28] = [
    "TeamDeathmatch",
    "CaptureTheFlag",
    "Sprinting",
    "Crouching",
    "Sliding",
    "Mantling",
    "Launched",
    "Thrown",
    "Left shoulder",
    "Striking",
    "Cooking",
    "Throwing",
    "Weapon(Launcher)",
    "Grenade",
    "Rocket",
    "Barrel",
    "armour is taken",
    "armour absorbs a hit",
    "the overdrive is taken",
    "the overdrive runs out",
    "a ping",
    "team chat",
    "a withheld shot",
    "a capture",
    "a carrier dies",
    "a carrier leaves",
    "a carrier resumes",
    "a carrier changes team",
];

/// The same for the quick storms of a party.
const PARTY_COVERAGE: [&str; 5] = ["Survival", "Assault", "an upgrade", "a call for help", "an answer"];

/// Runs one storm. Returns how long the last client took to agree after it, in seconds, and what happened in it.
fn run_seed(seed: u64, modes: Modes, transports: Transports) -> (f64, Coverage) {
    let limit_s = if transports == Transports::Udp { AGREE_WITHIN_S } else { TUNNELS_AGREE_WITHIN_S };
    let mut storm = Storm::new(seed, modes, transports);
    storm.run_faults();
    storm.end_faults();
    let mut took_s = 0.0;
    storm.compare_clients(limit_s + AGREED_FOR_S, |since_s, mismatch| {
        assert!(since_s <= limit_s, "{since_s:.2} s after the faults, {mismatch}");
        took_s = since_s;
    });
    (took_s, storm.coverage())
}

/// Runs every seed, on every core, whether or not some fail. Returns all that happened in them.
fn run_seeds(seeds: impl Iterator<Item = u64> + Send, modes: Modes, transports: Transports) -> Coverage {
    let seeds = Mutex::new(seeds);
    let results = Mutex::new(Vec::new());
    let next_seed = || seeds.lock().unwrap().next();
    thread::scope(|scope| {
        for _ in 0..thread::available_parallelism().unwrap().get() {
            scope.spawn(|| {
                while let Some(seed) = next_seed() {
                    let result = catch_unwind(|| run_seed(seed, modes, transports)).map_err(|_| {
                        eprintln!("Repeat it with: make simulate SEEDS={seed}");
                        seed
                    });
                    results.lock().unwrap().push(result);
                }
            });
        }
    });
    let results = results.into_inner().unwrap();
    let failed: Vec<u64> = results.iter().filter_map(|result| result.as_ref().err().copied()).collect();
    assert!(failed.is_empty(), "these seeds failed: {failed:?}");
    let (mut times, coverage): (Vec<f64>, Vec<Coverage>) = results.into_iter().flatten().unzip();
    times.sort_by(f64::total_cmp);
    let worst = times.last().expect("the range holds a seed");
    let median = times[times.len() / 2];
    let count = times.len();
    println!(
        "{modes:?} over {transports:?}: {count} passed; all agreed after a median of {median:.2} s, and {worst:.2} s at worst"
    );
    coverage.into_iter().flatten().collect()
}

#[test]
fn every_client_agrees_with_the_server_within_two_seconds_of_a_storm() {
    run_seeds(QUICK_SEEDS.chain(REGRESSION_SEEDS), Modes::EveryGame, Transports::Udp);
}

#[test]
fn every_browser_agrees_with_the_server_after_a_storm_on_either_path() {
    run_seeds(QUICK_TUNNEL_SEEDS, Modes::EveryGame, Transports::Tunnels);
    run_seeds(QUICK_TEAM_TUNNEL_SEEDS, Modes::Teams, Transports::Tunnels);
}

#[test]
fn in_teams_a_storm_loses_no_flag_gives_away_no_secret_and_ends_in_agreement() {
    let coverage = run_seeds(QUICK_TEAM_SEEDS, Modes::Teams, Transports::Udp);
    let missing: Vec<_> = TEAM_COVERAGE.into_iter().filter(|it| !coverage.contains(*it)).collect();
    assert!(missing.is_empty(), "no storm had any of {missing:?}");
}

#[test]
fn a_party_agrees_on_its_story_its_mission_and_its_upgrades_after_a_storm() {
    let coverage = run_seeds(QUICK_PARTY_SEEDS, Modes::Party, Transports::Udp);
    let missing: Vec<_> = PARTY_COVERAGE.into_iter().filter(|it| !coverage.contains(*it)).collect();
    assert!(missing.is_empty(), "no storm had any of {missing:?}");
}

#[test]
#[ignore = "`make simulate` runs it"]
fn chosen_seeds_of_a_party_over_udp() {
    run_seeds(chosen_seeds(), Modes::Party, Transports::Udp);
}

#[test]
#[ignore = "`make simulate` runs it"]
fn chosen_seeds_over_udp() {
    run_seeds(chosen_seeds(), Modes::EveryGame, Transports::Udp);
}

#[test]
#[ignore = "`make simulate` runs it"]
fn chosen_seeds_in_teams_over_udp() {
    run_seeds(chosen_seeds(), Modes::Teams, Transports::Udp);
}

#[test]
#[ignore = "`make simulate` runs it"]
fn chosen_seeds_in_teams_over_tunnels() {
    run_seeds(chosen_seeds(), Modes::Teams, Transports::Tunnels);
}

#[test]
#[ignore = "`make simulate` runs it"]
fn chosen_seeds_over_tunnels() {
    run_seeds(chosen_seeds(), Modes::EveryGame, Transports::Tunnels);
}

fn chosen_seeds() -> RangeInclusive<u64> {
    let seeds = std::env::var("SEEDS").unwrap_or_default();
    let (first, last) = seeds.split_once('-').unwrap_or((&seeds, &seeds));
    let number = |text: &str| text.trim().parse().expect("SEEDS is a number, or a range such as 1-2000");
    number(first)..=number(last)
}

#[test]
fn a_seed_repeats_its_storm_to_the_byte() {
    let totals = |(modes, transports)| {
        let mut storm = Storm::new(1, modes, transports);
        storm.run_faults();
        storm.stats()
    };
    for kind in [
        (Modes::EveryGame, Transports::Udp),
        (Modes::EveryGame, Transports::Tunnels),
        (Modes::Teams, Transports::Udp),
    ] {
        assert_eq!(totals(kind), totals(kind));
    }
}

#[test]
fn a_client_that_is_still_cut_off_is_seen_to_disagree() {
    let mut storm = Storm::new(1, Modes::EveryGame, Transports::Udp);
    storm.end_faults();
    storm.compare_clients(AGREE_WITHIN_S, |_, _| {});
    storm.cut_links(1.0, Directions::Down);
    let mut last_s = 0.0;
    storm.compare_clients(AGREED_FOR_S, |since_s, _| last_s = since_s);
    assert!(last_s > 0.9, "{last_s}");
}

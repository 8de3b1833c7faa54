//! How long a pilot who is out waits, as in `docs/balance.md`.

use sortie_core::{Game, TICK_HZ};
use sortie_flight::{Goal, Tuning};

use crate::harness::{ButtonStrategy, TestRound};

/// How long the first pilot to go out of a round waits, in whole seconds.
#[derive(Clone, Copy, Debug, Default)]
struct OutWaits {
    /// The time until they can practise, or until the round ends if that is sooner.
    grounded_s: u32,
    round_left_s: u32,
}

/// Measures the waits in a round of three bots and a fourth pilot.
fn waits(goal: Goal, fourth: ButtonStrategy, seed: u64) -> OutWaits {
    let bots = [1, 2, 3].map(|seat| ButtonStrategy::bot(seed * 4 + seat));
    let mut test = TestRound::new(Tuning::default(), seed, goal, bots.into_iter().chain([fourth]));
    let first_out = loop {
        if test.round.outcome().is_some() {
            return OutWaits::default();
        }
        match test.strategies.keys().find(|&&player| test.own(player).lives() == 0) {
            Some(&player) => break player,
            None => drop(test.step()),
        }
    };
    let out_at = test.tick;
    test.strategies.insert(first_out, ButtonStrategy::Holding);
    while test.round.outcome().is_none() && !test.own(first_out).is_flying() {
        test.step();
    }
    let grounded_s = test.tick.since(out_at).div_ceil(TICK_HZ);
    test.finish();
    OutWaits { grounded_s, round_left_s: test.tick.since(out_at).div_ceil(TICK_HZ) }
}

fn rows(seeds: u64) -> [(&'static str, Vec<OutWaits>); 3] {
    let row = |goal, fourth: fn(u64) -> ButtonStrategy| {
        (0..seeds).map(|seed| waits(goal, fourth(seed), seed)).collect()
    };
    [
        ("High score, 4 bots", row(Goal::HighScore, |seed| ButtonStrategy::bot(seed * 4))),
        ("High score, 3 bots and a novice", row(Goal::HighScore, |_| ButtonStrategy::Released)),
        ("Campaign, 3 bots and a novice", row(Goal::Campaign, |_| ButtonStrategy::Released)),
    ]
}

#[test]
fn a_pilot_who_is_out_can_be_in_the_air_again_within_5_s() {
    for (name, waits) in rows(20) {
        assert!(waits.iter().all(|it| it.grounded_s <= 5), "{name}: {waits:?}");
    }
}

#[test]
#[ignore = "prints a table"]
fn table() {
    println!("\n| first pilot out: median, and worst | until they can practise | until the round ends |");
    println!("| --- | --- | --- |");
    for (name, all) in rows(200) {
        let cell = |of: fn(&OutWaits) -> u32| {
            let mut seconds: Vec<_> = all.iter().map(of).collect();
            seconds.sort_unstable();
            format!("{} s, {} s", seconds[all.len() / 2], seconds[all.len() - 1])
        };
        println!("| {name} | {} | {} |", cell(|it| it.grounded_s), cell(|it| it.round_left_s));
    }
}

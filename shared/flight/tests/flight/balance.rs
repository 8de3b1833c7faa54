//! How long a pilot who is out waits, as in `docs/balance.md`.

use sortie_core::{Game, TICK_HZ};
use sortie_flight::{Goal, Tuning};

use crate::sky::{Hands, Sky};

/// For the first pilot out of a round, in whole seconds.
#[derive(Clone, Copy, Debug, Default)]
struct Waits {
    /// Until they are in the air again, if they ask to be at once, or else until the end.
    grounded_s: u32,
    round_left_s: u32,
}

/// Of three bots and a fourth pilot.
fn waits(goal: Goal, fourth: Hands, seed: u64) -> Waits {
    let bots = [1, 2, 3].map(|seat| Hands::bot(seed * 4 + seat));
    let mut sky = Sky::new(Tuning::default(), seed, goal, bots.into_iter().chain([fourth]));
    let first_out = loop {
        if sky.round.outcome().is_some() {
            return Waits::default();
        }
        match sky.hands.keys().find(|&&player| sky.own(player).lives() == 0) {
            Some(&player) => break player,
            None => drop(sky.step()),
        }
    };
    let out_at = sky.tick;
    sky.hands.insert(first_out, Hands::Holding);
    while sky.round.outcome().is_none() && !sky.own(first_out).is_flying() {
        sky.step();
    }
    let grounded_s = sky.tick.since(out_at).div_ceil(TICK_HZ);
    sky.finish();
    Waits { grounded_s, round_left_s: sky.tick.since(out_at).div_ceil(TICK_HZ) }
}

fn rows(seeds: u64) -> [(&'static str, Vec<Waits>); 3] {
    let row =
        |goal, fourth: fn(u64) -> Hands| (0..seeds).map(|seed| waits(goal, fourth(seed), seed)).collect();
    [
        ("High score, 4 bots", row(Goal::HighScore, |seed| Hands::bot(seed * 4))),
        ("High score, 3 bots and a novice", row(Goal::HighScore, |_| Hands::Off)),
        ("Campaign, 3 bots and a novice", row(Goal::Campaign, |_| Hands::Off)),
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
        let cell = |of: fn(&Waits) -> u32| {
            let mut seconds: Vec<_> = all.iter().map(of).collect();
            seconds.sort_unstable();
            format!("{} s, {} s", seconds[all.len() / 2], seconds[all.len() - 1])
        };
        println!("| {name} | {} | {} |", cell(|it| it.grounded_s), cell(|it| it.round_left_s));
    }
}

//! A flag is captured at least every four minutes.

use sortie_core::TICK_HZ;
use sortie_map::Builtin;

use super::{BotMatch, builtin};
use crate::{Difficulty, Effect, FlagChange, Rules};

const MAX_MEAN_S: u32 = 4 * 60;

/// The spells of play in some matches, each of which ends with a capture or with its match.
#[derive(Debug, Default)]
struct Spells {
    lengths_s: Vec<u32>,
    captures: u32,
}

impl Spells {
    fn of(map: &str, players: u8, seeds: u64) -> Self {
        let mut spells = Self::default();
        for seed in 0..seeds {
            let mut round = BotMatch::new(map, Rules::CaptureTheFlag, Difficulty::Normal, players, seed);
            round.finish();
            let captures =
                round.log.iter().filter(|(_, it)| matches!(it, Effect::Flag(_, FlagChange::Captured(_))));
            let mut ends: Vec<u32> = captures.map(|(tick, _)| tick.0).collect();
            spells.captures += ends.len() as u32;
            ends.extend([0, round.now.0]);
            ends.sort_unstable();
            ends.dedup();
            spells.lengths_s.extend(ends.windows(2).map(|pair| (pair[1] - pair[0]) / TICK_HZ));
        }
        spells
    }

    /// The time played for each capture.
    fn mean_s(&self) -> u32 {
        self.lengths_s.iter().sum::<u32>() / self.captures.max(1)
    }
}

/// The fewest and the most players that a map suits, in two even teams of at least two.
fn sizes(map: &str) -> [u8; 2] {
    let suits = builtin(map).markers.suits;
    [suits.min.max(4).next_multiple_of(2), suits.max / 2 * 2]
}

/// One match is too little for one map's mean, so only the table holds each map to the limit.
#[test]
fn flags_are_captured_on_every_built_in_map_and_at_least_every_four_minutes_overall() {
    let mut all = Spells::default();
    for Builtin { name, .. } in Builtin::all() {
        let [players, _] = sizes(name);
        let spells = Spells::of(name, players, if players > 16 { 1 } else { 2 });
        assert!(spells.captures > 0, "{name}: {spells:?}");
        all.captures += spells.captures;
        all.lengths_s.extend(spells.lengths_s);
    }
    assert!(all.mean_s() <= MAX_MEAN_S, "{all:?}");
}

#[test]
#[ignore = "prints a table"]
fn table() {
    let mut slowest_s = 0;
    println!("\n| capture the flag | matches | captures | one every | spells over 4 min | longest |");
    println!("|{}", " --- |".repeat(6));
    for Builtin { name, .. } in Builtin::all() {
        for players in sizes(name) {
            let seeds = (128 / u64::from(players)).min(12);
            let spells = Spells::of(name, players, seeds);
            slowest_s = slowest_s.max(spells.mean_s());
            let long = spells.lengths_s.iter().filter(|&&length_s| length_s > MAX_MEAN_S).count();
            println!(
                "| {name}, {players} players | {seeds} | {} | {} s | {long} of {} | {} s |",
                spells.captures,
                spells.mean_s(),
                spells.lengths_s.len(),
                spells.lengths_s.iter().max().unwrap(),
            );
        }
    }
    assert!(slowest_s <= MAX_MEAN_S);
}

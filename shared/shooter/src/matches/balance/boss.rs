//! The boss's fight should take a middling party 60 to 90 s.

use sortie_core::{Outcome, TICK_HZ};

use super::{BotMatch, builtin, percent};
use crate::testing::default_setup;
use crate::{Cause, Effect, Objective, Rules, Setup, Shooter};

/// The last wave of a whole assault.
struct Fight {
    /// How long the boss was up for, if the party killed it.
    won_s: Option<u32>,
    attacks: usize,
    /// How often an attack hurt a player.
    blows: usize,
}

/// Plays an assault on normal, and returns its fight with the boss if the party got that far.
fn fight(map: &str, players: u8, seed: u64) -> Option<Fight> {
    let setup = Setup { map: map.into(), ..default_setup(Rules::Assault) };
    let mut round = BotMatch::of(Shooter::new(builtin(map), setup, seed), players, seed).middling();
    let mut ticks = 0;
    let outcome = round.watch(|round| {
        ticks += u32::from(matches!(round.bots[0].0.setup.mission.objective, Some(Objective::Boss(_))));
    });
    let count = |is_it: fn(&Effect) -> bool| round.log.iter().filter(|(_, effect)| is_it(effect)).count();
    (ticks > 0).then(|| Fight {
        won_s: (outcome == Outcome::Won).then_some(ticks / TICK_HZ),
        attacks: count(|it| matches!(it, Effect::BossAttack(_))),
        blows: count(|it| matches!(it, Effect::Hit { cause: Cause::Boss, .. })),
    })
}

#[test]
#[ignore = "prints a table"]
fn table() {
    const SEEDS: u64 = 6;
    println!("\n| party | fights won | median | shortest to longest | attacks that hit a given bot |");
    println!("| --- | --- | --- | --- | --- |");
    for players in [1, 2, 4, 8] {
        let maps = ["yard", "foundry", "citadel"].into_iter();
        let fights: Vec<Fight> =
            maps.flat_map(|map| (0..SEEDS).filter_map(move |seed| fight(map, players, seed))).collect();
        let mut seconds: Vec<u32> = fights.iter().filter_map(|fight| fight.won_s).collect();
        seconds.sort_unstable();
        let [shortest, median, longest] = [0, 1, 2]
            .map(|half| seconds.get(seconds.len().saturating_sub(1) * half / 2).copied().unwrap_or(0));
        let chances: usize = fights.iter().map(|fight| fight.attacks * usize::from(players)).sum();
        println!(
            "| {players} | {} of {} | {median} s | {shortest} to {longest} s | {}% |",
            seconds.len(),
            fights.len(),
            percent(fights.iter().map(|fight| fight.blows).sum(), chances.max(1))
        );
    }
}

//! The boss's fight should take a middling party 60 to 90 s.

use sortie_core::{Outcome, TICK_HZ};

use super::{BotMatch, builtin, percent};
use crate::testing::default_setup;
use crate::{Cause, Effect, Objective, Rules, Setup, Shooter};

/// The seconds for which the boss was up in an assault of one wave, if the party won, and how many of its attacks
/// landed on how many players.
fn fight(map: &str, players: u8, seed: u64) -> (Option<u32>, [usize; 2]) {
    let mut setup = Setup { map: map.into(), ..default_setup(Rules::Assault) };
    setup.tuning.assault.waves = 1;
    let mut round = BotMatch::of(Shooter::new(builtin(map), setup, seed), players, seed).middling();
    let mut ticks = 0;
    let outcome = round.watch(|round| {
        ticks += u32::from(matches!(round.bots[0].0.setup.mission.objective, Some(Objective::Boss(_))));
    });
    let count = |is_it: fn(&Effect) -> bool| round.log.iter().filter(|(_, effect)| is_it(effect)).count();
    let attacks = count(|it| matches!(it, Effect::BossAttack(_)));
    let blows = count(|it| matches!(it, Effect::Hit { cause: Cause::Boss, .. }));
    ((outcome == Outcome::Won).then_some(ticks / TICK_HZ), [attacks, blows])
}

#[test]
#[ignore = "prints a table"]
fn table() {
    const SEEDS: u64 = 5;
    println!("\n| party | won | median | shortest to longest | attacks that hit a given bot |");
    println!("| --- | --- | --- | --- | --- |");
    for players in [1, 2, 4, 8] {
        let maps = ["yard", "foundry", "citadel"].into_iter();
        let fights: Vec<_> =
            maps.flat_map(|map| (0..SEEDS).map(move |seed| fight(map, players, seed))).collect();
        let mut seconds: Vec<u32> = fights.iter().filter_map(|&(seconds, _)| seconds).collect();
        seconds.sort_unstable();
        let [attacks, blows] =
            [0, 1].map(|index| fights.iter().map(|(_, counts)| counts[index]).sum::<usize>());
        let [shortest, median, longest] = [0, 1, 2]
            .map(|half| seconds.get(seconds.len().saturating_sub(1) * half / 2).copied().unwrap_or(0));
        println!(
            "| {players} | {} of {} | {median} s | {shortest} to {longest} s | {}% |",
            seconds.len(),
            fights.len(),
            percent(blows, attacks * usize::from(players))
        );
    }
}

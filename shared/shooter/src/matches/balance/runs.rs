//! One assault or survival round between regular bots, and all that the tables measure in it.

use std::sync::Arc;

use sortie_core::{Game, Outcome, PlayerId, TICK_HZ, TICK_S};
use sortie_map::Map;

use super::{BotMatch, builtin};
use crate::testing::default_setup;
use crate::{Difficulty, Effect, Intent, Pace, Rules, Setup, Shooter};

/// A round that lasts longer than this is a stalemate.
const MAX_TICKS: u32 = 40 * 60 * TICK_HZ;

#[derive(Clone, Copy, Debug, Default)]
pub(in crate::matches) struct Run {
    pub(in crate::matches) is_won: bool,
    pub(in crate::matches) wave: u8,
    pub(in crate::matches) length_s: f32,
    pub(in crate::matches) first_shot_s: f32,
    /// The longest that nobody fired or was hit, without the time in which the director rested, and with it.
    pub(in crate::matches) lull_s: f32,
    pub(in crate::matches) lull_with_rests_s: f32,
    /// The longest that any one player was down.
    pub(in crate::matches) down_s: f32,
}

pub(super) fn regulars(map: &str, rules: Rules, difficulty: Difficulty, players: u8, seed: u64) -> BotMatch {
    regulars_on(builtin(map), Setup { map: map.into(), difficulty, ..default_setup(rules) }, players, seed)
}

pub(in crate::matches) fn regulars_on(map: Arc<Map>, setup: Setup, players: u8, seed: u64) -> BotMatch {
    BotMatch::of(Shooter::new(map, setup, seed), players, seed).middling()
}

pub(super) fn play(round: BotMatch) -> Run {
    play_with(round, |_| {}, |_| {})
}

/// Plays to the end. `overrule` may change each input, and `look` is called after every tick.
pub(in crate::matches) fn play_with(
    mut round: BotMatch,
    overrule: impl Fn(&mut Intent),
    mut look: impl FnMut(&BotMatch),
) -> Run {
    let mut run = Run { first_shot_s: f32::INFINITY, ..Run::default() };
    let mut lull_ticks = 0;
    let mut rest_ticks = 0;
    while round.game.outcome().is_none() {
        round.log.clear();
        let mut inputs = round.decide();
        for command in &mut inputs {
            overrule(&mut command.input);
        }
        round.step_with(&inputs);
        look(&round);
        assert!(round.now.0 < MAX_TICKS, "a stalemate: {:?}", round.bots[0].0.setup.mission);
        run.length_s = seconds(round.now.0);
        if round.log.iter().any(|(_, effect)| matches!(effect, Effect::Shot(_))) {
            run.first_shot_s = run.first_shot_s.min(run.length_s);
        }
        if round.log.iter().any(|(_, effect)| matches!(effect, Effect::Shot(_) | Effect::Hit { .. })) {
            lull_ticks = 0;
            rest_ticks = 0;
        } else if round.bots[0].0.setup.mission.pace == Pace::Rest {
            rest_ticks += 1;
        } else {
            lull_ticks += 1;
        }
        run.lull_s = run.lull_s.max(seconds(lull_ticks));
        run.lull_with_rests_s = run.lull_with_rests_s.max(seconds(lull_ticks + rest_ticks));
        for player in round.game.world.players.values().filter(|player| !player.is_alive()) {
            run.down_s = run.down_s.max(seconds(round.now.since(player.died_at)));
        }
    }
    run.is_won = round.game.outcome() == Some(Outcome::Won);
    run.wave = round.game.own(PlayerId(0)).status.wave;
    run
}

fn seconds(ticks: u32) -> f32 {
    ticks as f32 * TICK_S
}

pub(super) fn wins(runs: &[Run]) -> usize {
    runs.iter().filter(|run| run.is_won).count()
}

/// The least, the median and the greatest of one measure.
pub(super) fn spread(runs: &[Run], measure: fn(&Run) -> f32) -> [f32; 3] {
    let mut values: Vec<f32> = runs.iter().map(measure).collect();
    values.sort_by(f32::total_cmp);
    [0, values.len() / 2, values.len().max(1) - 1].map(|index| values.get(index).copied().unwrap_or(f32::NAN))
}

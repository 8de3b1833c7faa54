//! Scenarios with guards, through the real step.

mod any_house;
mod budgets;
mod fighting;
mod knowledge;
mod noticing;
mod specialists;
mod teamwork;
mod walking;

use std::sync::Arc;

use glam::Vec3;
use sortie_map::Map;

use crate::testing::TestRound;
use crate::{Callout, Effect, Fighter, GuardKind, GuardState, Rules};

/// A round with one rifleman at `post`, as guard 0. It patrols on the spot, and its bullets do no harm.
fn stationary_guard(post: Vec3) -> TestRound {
    let mut round = TestRound::sandbox(Rules::Assault);
    round.tuning().rifleman.walk_mps = 0.0;
    round.tuning().rifleman.gun.damage = 0;
    round.guard_at(GuardKind::Rifleman, post);
    round
}

/// A round with no guards yet, in which no guard's bullet or bite does harm.
fn harmless_round(map: Arc<Map>) -> TestRound {
    let mut round = TestRound::sandbox_on(map, Rules::Assault);
    round.tuning().rifleman.gun.damage = 0;
    round.tuning().rusher.gun.damage = 0;
    round.tuning().heavy.gun.damage = 0;
    round.tuning().shield_bearer.gun.damage = 0;
    round.tuning().sniper.gun.damage = 0;
    round.tuning().medic.gun.damage = 0;
    round.tuning().swarmer.gun.damage = 0;
    round
}

impl TestRound {
    /// What has been called out so far, with the ticks.
    fn callouts(&self) -> Vec<(u32, Callout)> {
        let said = self.log.iter().filter_map(|&(tick, effect)| match effect {
            Effect::Callout { callout, .. } => Some((tick, callout)),
            _ => None,
        });
        said.collect()
    }

    fn state(&self, guard: u16) -> GuardState {
        let plans = self.game.world.squad.plans(&self.game.world.setup.tuning);
        plans.iter().find(|plan| plan.guard == Fighter::Guard(guard)).unwrap().state
    }

    /// How many ticks guard 0 takes to be in that state.
    #[track_caller]
    fn until_state(&mut self, most_ticks: u32, state: GuardState) -> u32 {
        self.until(most_ticks, |round| round.state(0) == state)
    }
}

//! Scenarios with guards, through the real step.

mod budgets;
mod fighting;
mod noticing;
mod walking;

use glam::Vec3;

use crate::testing::TestRound;
use crate::{Fighter, GuardKind, GuardState, Rules};

/// A round with one rifleman at `post`, as guard 0. It patrols on the spot, and its bullets do no harm.
fn stationary_guard(post: Vec3) -> TestRound {
    let mut round = TestRound::sandbox(Rules::Assault);
    round.tuning().rifleman.walk_mps = 0.0;
    round.tuning().rifleman.gun.damage = 0;
    round.guard_at(GuardKind::Rifleman, post);
    round
}

impl TestRound {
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

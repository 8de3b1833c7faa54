//! Bringing the boss on to the map, and keeping it where the party can fight it.

use sortie_core::{Rng, TICK_HZ, Tick};

use crate::boss::Boss;
use crate::director::Entrance;
use crate::director::party::active_players;
use crate::director::sight::is_hidden;
use crate::director::sizing::boss_health_factor;
use crate::director::spots::Spots;
use crate::world::World;
use crate::{BossState, Effect, Fighter};

/// A boss that has not fired, hurt anyone or been hit for this long enters again near the party, if nobody can see it. One
/// that is in sight gets until the objective has stalled.
const LOST_TICKS: u32 = 20 * TICK_HZ;

pub(crate) struct BossFight {
    /// Which of the round's bosses this is, from 1.
    number: u32,
    /// It is `None` until the boss has entered.
    boss: Option<Boss>,
    entrance: Option<Entrance>,
    fought_at: Tick,
}

impl BossFight {
    pub(crate) fn new(number: u32) -> Self {
        Self { number, boss: None, entrance: None, fought_at: Tick(0) }
    }

    pub(crate) fn state(&self) -> Option<BossState> {
        self.boss.as_ref().map(Boss::state)
    }

    pub(crate) fn is_won(&self, world: &World) -> bool {
        self.boss.as_ref().is_some_and(|boss| boss.is_dead(world))
    }

    /// Whether the boss has called for reinforcements since this was last asked.
    pub(crate) fn take_call_for_help(&mut self) -> bool {
        self.boss.as_mut().is_some_and(Boss::take_call_for_help)
    }

    pub(crate) fn step(
        &mut self,
        world: &mut World,
        spots: &Spots,
        rng: &mut Rng,
        effects: &mut Vec<Effect>,
    ) {
        if let Some(boss) = &mut self.boss {
            boss.rescale(world, boss_health_factor(world, self.number));
            boss.step(world, effects);
            let me = Fighter::Guard(boss.state().guard);
            if effects.iter().any(|effect| involves(effect, me)) {
                self.fought_at = world.now;
                self.entrance = None;
            }
            if !boss.is_stalking() {
                return;
            }
        }
        if self.entrance.is_none() && self.needs_entrance(world) {
            let near = rng.pick(&active_players(world)).map(|&(_, feet)| feet);
            self.entrance = near.map(Entrance::for_one);
        }
        let Some(spawn) = self.entrance.as_mut().and_then(|it| it.step(world, spots, rng)) else { return };
        self.entrance = None;
        self.fought_at = world.now;
        match self.state() {
            Some(state) => world.move_guard(state.guard, spawn),
            None => self.boss = Boss::spawn(world, spawn, boss_health_factor(world, self.number)),
        }
    }

    fn needs_entrance(&self, world: &World) -> bool {
        let Some(state) = self.state() else { return true };
        let idle_ticks = world.now.since(self.fought_at);
        let feet = world.squad.guards[usize::from(state.guard)].feet;
        idle_ticks >= world.setup.tuning.objectives.stall_ticks.into()
            || (idle_ticks >= LOST_TICKS && idle_ticks.is_multiple_of(TICK_HZ) && is_hidden(world, feet))
    }
}

fn involves(effect: &Effect, boss: Fighter) -> bool {
    match *effect {
        Effect::Shot(shot) => shot.by == boss,
        Effect::Hit { by, victim, .. } => by == boss || victim == boss,
        _ => false,
    }
}

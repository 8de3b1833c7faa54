//! The sniper's shot. Its beam follows a player, and locks in time for them to step out of it.

use glam::Vec3;
use sortie_core::{PlayerId, Tick};

use crate::guards::behaviour::{Behaviour, KnownEnemy};
use crate::guards::tactics::Tactic;
use crate::guards::{Guard, GuardContext};
use crate::{GuardKind, Shot};

/// The share of the gap to the player that the beam closes in a tick.
const TRACKING_SHARE: f32 = 0.3;
/// A sniper moves on after this many shots from one place.
const SHOTS_FROM_A_PLACE: u8 = 2;

#[derive(Clone, Copy, Debug)]
pub(in crate::guards) struct Aim {
    player: PlayerId,
    /// The point that the beam is on.
    pub(in crate::guards) point: Vec3,
    fires_at: Tick,
}

impl Aim {
    /// Follows the player until the lock, and returns whether the sniper still has its shot.
    pub(in crate::guards) fn update(&mut self, guard: &Guard, context: &GuardContext) -> bool {
        if self.fires_at.since(context.now) <= context.tuning.specialists.lock_ticks.into() {
            return true;
        }
        let enemy = guard.behaviour.enemy().filter(|enemy| enemy.player == self.player);
        let Some(point) = enemy.and_then(KnownEnemy::visible_point) else { return false };
        self.point = self.point.lerp(point, TRACKING_SHARE);
        true
    }
}

impl Guard {
    /// Begins to aim when the sniper stands ready, and fires along the beam when the time is up.
    pub(in crate::guards) fn snipe(&mut self, number: u16, context: &GuardContext) -> Option<Shot> {
        match (self.tactic, self.behaviour) {
            (Some(Tactic::Aim(aim)), _) if context.now >= aim.fires_at => {
                self.set_tactic(None);
                self.readiness.shots_from_here = self.readiness.shots_from_here.saturating_add(1);
                return Some(self.fire_at(aim.point, number, context));
            }
            (None, Behaviour::Attack(enemy)) if context.now >= self.ready_at => {
                let point = enemy.visible_point().filter(|&point| self.can_fire_at(point, context))?;
                let fires_at = context.now + context.tuning.specialists.aim_ticks.into();
                self.set_tactic(Some(Tactic::Aim(Aim { player: enemy.player, point, fires_at })));
            }
            _ => {}
        }
        None
    }

    /// Makes a sniper that has been hit begin its aim again.
    pub(in crate::guards) fn spoil_aim(&mut self, now: Tick) {
        /// The beam is off for this long.
        const FLINCH_TICKS: u32 = 30;
        if matches!(self.tactic, Some(Tactic::Aim(_))) {
            self.set_tactic(None);
            self.ready_at = now + FLINCH_TICKS;
        }
    }

    /// Whether this is a sniper that has fired so often from one place that it should move.
    pub(in crate::guards) fn has_given_itself_away(&self) -> bool {
        self.kind == GuardKind::Sniper && self.readiness.shots_from_here >= SHOTS_FROM_A_PLACE
    }
}

//! A guard's attacks: which one it makes in a tick, and where its shots go.

use glam::Vec3;
use sortie_core::{Coarse, PlayerId};

use super::specialists::Biters;
use super::tactics::Tactic;
use super::{Guard, GuardContext};
use crate::combat::CHEST_M;
use crate::explosives::Launch;
use crate::{Effect, Fighter, GuardKind, Gun, Look, Shot, Shoulder, Tuning, muzzle};

/// Something that a guard does to the world. The numbers are the guard's own.
#[derive(Clone, Copy, Debug)]
pub(crate) enum GuardAction {
    Shot(Shot),
    Bite(u16, PlayerId),
    Throw(u16, Launch),
    Callout(Effect),
}

impl Guard {
    /// Makes whatever attack the guard is ready for.
    pub(super) fn attack(
        &mut self,
        number: u16,
        biters: &mut Biters,
        context: &GuardContext,
    ) -> Option<GuardAction> {
        match (&mut self.tactic, self.kind) {
            _ if self.thrown.is_some() || self.hold.is_some() => None,
            (Some(Tactic::Throw(throw)), _) => {
                Some(GuardAction::Throw(number, throw.release(self.feet, context)?))
            }
            (Some(Tactic::Heal(_)), _) => None,
            (_, GuardKind::Swarmer) => Some(GuardAction::Bite(number, self.bite(biters, context)?)),
            (_, GuardKind::Sniper) => self.snipe(number, context).map(GuardAction::Shot),
            _ => self.shoot(number, context).map(GuardAction::Shot),
        }
    }

    /// Fires at where the enemy is now, if the guard can. The bullet is slow, so it misses a player who
    /// moves. Covering fire goes to where the enemy was last seen.
    fn shoot(&mut self, number: u16, context: &GuardContext) -> Option<Shot> {
        if context.now < self.ready_at {
            return None;
        }
        let (feet, height_m) = match (self.enemy_in_sight(), self.tactic) {
            (Some(enemy), _) => {
                let player = context.players.get(&enemy.player).filter(|player| player.is_alive())?;
                (player.feet(), enemy.visible_height_m?)
            }
            (None, Some(Tactic::CoveringFire { place, .. })) => (place, CHEST_M),
            (None, _) => return None,
        };
        self.can_fire_at(feet, context).then(|| self.fire_at(feet + Vec3::Y * height_m, number, context))
    }

    /// Whether a place is in range, and inside the firing cone.
    pub(super) fn can_fire_at(&self, place: Vec3, context: &GuardContext) -> bool {
        let off_axis = self.look.yaw.radians_to(Look::along(place - self.feet).yaw).abs();
        off_axis <= context.tuning.senses.firing_cone_deg.to_radians() / 2.0
            && place.distance(self.feet) <= context.tuning.guard(self.kind).gun.range_m
    }

    pub(super) fn fire_at(&mut self, point: Vec3, number: u16, context: &GuardContext) -> Shot {
        self.ready_at = context.now + context.tuning.guard(self.kind).gun.cadence_ticks.into();
        self.shots = self.shots.wrapping_add(1);
        let origin = self.muzzle(self.look, context.tuning);
        Shot {
            by: Fighter::Guard(number),
            gun: Gun::Guard(self.kind),
            seed: self.shots,
            origin: Coarse::new(origin),
            aim: Look::along(point - origin),
        }
    }

    /// Where the guard's muzzle is when it faces that way. A large guard's is higher but no farther out, so that it
    /// does not poke through walls.
    pub(super) fn muzzle(&self, facing: Look, tuning: &Tuning) -> Vec3 {
        let scale = tuning.guard(self.kind).scale;
        let offset = muzzle(Vec3::ZERO, facing.yaw, self.height, Shoulder::Right);
        self.feet + offset * Vec3::splat(scale.min(1.0)).with_y(scale)
    }
}

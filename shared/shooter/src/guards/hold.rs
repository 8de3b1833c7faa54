//! Taking a guard's body over, as the boss does for its attacks.

use glam::Vec3;
use sortie_core::{Angle, TICK_S, Tick};

use super::Guard;
use crate::combat::Pose;
use crate::route::Route;
use crate::{Height, Stance};

/// How fast a held guard turns.
const TURN_RADIANS_PER_S: f32 = 5.0;
/// Damage is counted in whole points, so a tougher boss would take nothing from a rifle.
const MAX_TOUGHNESS: f32 = 14.0;

/// What a held guard does in place of walking, turning and firing.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Hold {
    /// Where it stands from the next tick on.
    pub(crate) feet: Vec3,
    /// The way that it turns.
    pub(crate) yaw: Angle,
    /// The flags that are added to its stance.
    pub(crate) stance: Stance,
}

impl Guard {
    /// Holds the guard, or lets it go on from where it stands.
    pub(crate) fn set_hold(&mut self, hold: Option<Hold>) {
        if self.hold.is_some() && hold.is_none() {
            self.route = Route::default();
        }
        self.hold = hold;
    }

    /// The flags that a hold adds to the stance of a living guard.
    pub(crate) fn held_stance(&self) -> Stance {
        self.hold.filter(|_| self.is_alive()).map_or(Stance::empty(), |hold| hold.stance)
    }

    /// Multiplies the health of a new guard, and returns what it was.
    pub(crate) fn scale_health(&mut self, factor: f32) -> u16 {
        let unscaled = self.full_health;
        let wanted = f32::from(unscaled) * factor;
        self.full_health = (wanted.ceil() as u16).max(1);
        self.health = self.full_health;
        self.set_worth(wanted.ceil());
        unscaled
    }

    /// Makes the guard's full health worth that much damage, and leaves it the same share of that.
    pub(crate) fn set_worth(&mut self, damage: f32) {
        self.toughness = (damage / f32::from(self.full_health)).min(MAX_TOUGHNESS);
    }

    /// Does what the hold says for a tick, and returns whether there is one.
    pub(super) fn follow_hold(&mut self, now: Tick) -> bool {
        let Some(hold) = self.hold else { return false };
        self.feet = hold.feet;
        self.look.yaw = self.look.yaw.turned_toward(hold.yaw, TURN_RADIANS_PER_S * TICK_S);
        self.history.record(now, Pose::new(self.feet, Height::STANDING));
        true
    }
}

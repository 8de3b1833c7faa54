//! The start of a grenade's or a rocket's flight, from which the rest of it follows.

use glam::Vec3;
use sortie_core::{Fine, TICK_S, Tick, record};
use sortie_map::Solid;

use crate::player::StepContext;
use crate::{Avatar, ClientTuning, Gun, Intent, Look, Pellet, Shot, Weapon};

/// A grenade is thrown overarm, so it clears low cover from a crouch too. The hand is inside the collision
/// cylinder by more than the grenade's radius.
const HAND_UP_M: f32 = 1.5;
const HAND_ASIDE_M: f32 = 0.2;
/// A throw goes above the line of aim by this slope, so that a level one arcs.
const LOFT: f32 = 0.18;
/// The share of the thrower's level velocity that a grenade takes with it.
const CARRIED_SHARE: f32 = 0.5;
/// A rocket explodes this far short of a wall, so that the wall does not shelter what is in front of it.
const STAND_OFF_M: f32 = 0.1;

/// A grenade or a rocket as it leaves its player. It is rounded to its wire form, so the server and the player's
/// client work out the same flight.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Launch {
    /// The tick of the launch, or 0 if there has been none.
    pub(crate) at: Tick,
    /// When it explodes, unless it hits something that moves.
    pub(crate) ends_at: Tick,
    pub(crate) origin: Fine,
    pub(crate) velocity: Fine,
}
record!(Launch { at, ends_at, origin, velocity });

impl Launch {
    /// A grenade that is thrown along the line of aim.
    pub(crate) fn throw(avatar: &Avatar, explodes_at: Tick, context: &StepContext) -> Self {
        let (origin, velocity) = Self::throw_start(avatar, context.intent, context.tuning);
        Self {
            at: context.tick,
            ends_at: explodes_at,
            origin: Fine::new(origin),
            velocity: Fine::new(velocity),
        }
    }

    /// The position and the velocity with which a grenade would leave the hand.
    pub(crate) fn throw_start(avatar: &Avatar, intent: &Intent, tuning: &ClientTuning) -> (Vec3, Vec3) {
        let aside = Look::level(intent.yaw).right() * HAND_ASIDE_M * intent.shoulder.sign();
        let direction = (intent.aim().forward() + Vec3::Y * LOFT).normalize();
        let carried = avatar.velocity.get().with_y(0.0) * CARRIED_SHARE;
        (avatar.position.get() + aside + Vec3::Y * HAND_UP_M, direction * tuning.grenade.throw_mps + carried)
    }

    /// A grenade that falls from the hand.
    pub(crate) fn drop(avatar: &Avatar, tick: Tick, explodes_at: Tick) -> Self {
        let [chest_m, _] = avatar.pose().aim_heights_m();
        let origin = Fine::new(avatar.position.get() + Vec3::Y * chest_m);
        Self { at: tick, ends_at: explodes_at, origin, velocity: Fine::new(Vec3::NEG_Y) }
    }

    /// The rocket of a launcher's shot.
    pub(crate) fn rocket(shot: Shot, StepContext { tick, tuning, map, .. }: &StepContext) -> Self {
        let speed_mps = tuning.ballistics(shot.gun).speed_mps;
        let origin = Fine::new(shot.origin.get());
        let launch =
            Self { at: *tick, ends_at: *tick, origin, velocity: Fine::new(shot.aim.forward() * speed_mps) };
        let flight_ticks = launch.rocket_path(tuning, &map.solid).reach_m / (speed_mps * TICK_S);
        Self { ends_at: *tick + (flight_ticks.ceil() as u32).max(1), ..launch }
    }

    /// A rocket's straight flight, which ends where it explodes.
    pub(crate) fn rocket_path(&self, tuning: &ClientTuning, solid: &Solid) -> Pellet {
        let ballistics = tuning.ballistics(Gun::Weapon(Weapon::Launcher));
        let origin = self.origin.get();
        let direction = self.velocity.get().normalize_or(Vec3::Y);
        let wall_m = solid.ray(origin, direction, ballistics.range_m);
        let reach_m = wall_m.map_or(ballistics.range_m, |wall_m| (wall_m - STAND_OFF_M).max(0.0));
        Pellet { origin, direction, speed_mps: ballistics.speed_mps, reach_m, strikes_map: wall_m.is_some() }
    }

    /// Where a rocket explodes if it hits nothing that moves.
    pub(crate) fn rocket_end(&self, tuning: &ClientTuning, solid: &Solid) -> Vec3 {
        let path = self.rocket_path(tuning, solid);
        path.after(path.reach_m)
    }
}

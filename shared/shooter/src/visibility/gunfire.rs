//! What a client is told of a shot whose shooter is withheld from it.

use glam::Vec3;
use serde::{Deserialize, Serialize};
use sortie_core::{Angle, Coarse};

use super::rule::NEAR_M;
use crate::world::World;
use crate::{Gun, Look, Shot};

/// An eighth of a turn, as a coarse angle.
const SECTOR: i8 = 32;

/// A shot that is only heard. It does not say who fired, from how far, or at what.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Gunfire {
    /// The gun that fired.
    pub gun: Gun,
    /// The way toward the gun.
    pub bearing: Bearing,
    /// Where the shot's first bullet strikes the map, if that is near the listener.
    pub lands: Option<Coarse>,
}

impl Gunfire {
    pub(crate) fn of(shot: Shot, listener: Vec3, world: &World) -> Self {
        let to_gun = shot.origin.get() - listener;
        let comes_near = to_gun.reject_from_normalized(shot.aim.forward()).length() <= NEAR_M;
        let pellet =
            comes_near.then(|| shot.pellets(&world.client_tuning, &world.map.solid).next()).flatten();
        let end = pellet.filter(|pellet| pellet.strikes_map).map(|pellet| pellet.after(pellet.reach_m));
        let lands = end.filter(|end| end.distance(listener) <= NEAR_M).map(Coarse::new);
        Self { gun: shot.gun, bearing: Bearing::along(to_gun), lands }
    }
}

/// A level direction, to the nearest eighth of a turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Bearing(i8);

impl Bearing {
    /// The bearing nearest to a vector.
    pub fn along(way: Vec3) -> Self {
        Self(nearest_eighth_turn(Look::along(way).yaw.to_coarse()))
    }

    /// The direction as a unit vector.
    pub fn direction(self) -> Vec3 {
        Look::level(Angle::from_coarse(self.0)).forward()
    }
}

/// Rounds a coarse angle to the nearest eighth of a turn.
pub(crate) fn nearest_eighth_turn(yaw: i8) -> i8 {
    yaw.wrapping_add(SECTOR / 2) & -SECTOR
}

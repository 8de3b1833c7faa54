//! A firing, from which everyone derives the same bullets.

use std::f32::consts::TAU;

use glam::Vec3;
use serde::{Deserialize, Serialize};
use sortie_core::{Coarse, Rng};
use sortie_map::Solid;

use crate::{Fighter, GuardKind, Look, Tuning, Weapon};

/// Anything that fires.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Gun {
    /// A player's.
    Weapon(Weapon),
    /// A guard's.
    Guard(GuardKind),
}

/// One pull of a trigger. Bullets are a function of this and time, so they never travel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shot {
    /// Who fired.
    pub by: Fighter,
    /// With what.
    pub gun: Gun,
    /// It decides the spread. The server draws a player's in secret, so a predicted shot's is only a stand-in.
    pub seed: u8,
    /// The muzzle.
    pub origin: Coarse,
    /// The middle of the spread.
    pub aim: Look,
}

/// One bullet's straight flight.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pellet {
    /// The muzzle.
    pub origin: Vec3,
    /// A unit vector.
    pub direction: Vec3,
    /// How fast.
    pub speed_mps: f32,
    /// How far it gets if it hits nobody.
    pub reach_m: f32,
    /// Whether it ends on the map, rather than at the end of its range.
    pub strikes_map: bool,
}

impl Shot {
    /// The map never moves, so one ray finds where each bullet's flight ends, at any speed.
    pub(crate) fn pellets(self, tuning: &Tuning, solid: &Solid) -> impl Iterator<Item = Pellet> {
        let gun = tuning.gun(self.gun);
        let mut rng = Rng::keyed(self.by.entity(0).index.into(), self.seed.into());
        let (origin, forward, right) = (self.origin.get(), self.aim.forward(), self.aim.right());
        let spread = libm::tanf(gun.spread_deg.to_radians());
        (0..gun.pellets).map(move |_| {
            let (sin, cos) = libm::sincosf(rng.between(0.0, TAU));
            let offset = (right * cos + right.cross(forward) * sin) * rng.between(0.0, spread);
            let direction = (forward + offset).normalize();
            let wall = solid.ray(origin, direction, gun.range_m);
            let reach_m = wall.unwrap_or(gun.range_m);
            Pellet { origin, direction, speed_mps: gun.speed_mps, reach_m, strikes_map: wall.is_some() }
        })
    }
}

impl Pellet {
    /// Where it is after flying that far.
    pub fn after(&self, distance_m: f32) -> Vec3 {
        self.origin + self.direction * distance_m
    }
}

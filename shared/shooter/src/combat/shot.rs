//! A shot, from which the server and every client derive the same bullets.

use std::f32::consts::TAU;

use glam::Vec3;
use serde::{Deserialize, Serialize};
use sortie_core::{Coarse, Rng};
use sortie_map::Solid;

use crate::player::SEATS;
use crate::{ClientTuning, Fighter, GuardKind, Look, Weapon};

/// Anything that fires.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Gun {
    /// A player's weapon.
    Weapon(Weapon),
    /// The gun of that kind of guard.
    Guard(GuardKind),
}

/// One firing of a gun. Bullets are a function of the shot and the time, so they are never sent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shot {
    /// Who fired.
    pub by: Fighter,
    /// The gun that fired.
    pub gun: Gun,
    /// The seed of the spread. The server picks a player's in secret, so a predicted shot has only a
    /// stand-in.
    pub seed: u8,
    /// The position of the muzzle.
    pub origin: Coarse,
    /// The direction of the middle of the spread.
    pub aim: Look,
}

/// One bullet's straight flight.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pellet {
    /// The position of the muzzle.
    pub origin: Vec3,
    /// The direction of flight, as a unit vector.
    pub direction: Vec3,
    /// The bullet's speed, which never changes.
    pub speed_mps: f32,
    /// How far the bullet gets if it hits nobody.
    pub reach_m: f32,
    /// Whether the flight ends on the map, rather than at the end of the gun's range.
    pub strikes_map: bool,
}

impl Shot {
    /// The shot's bullets. The map never moves, so one ray finds where each flight ends, at any speed. A
    /// launcher's shot has none, as its rocket is an entity.
    pub(crate) fn pellets(self, tuning: &ClientTuning, solid: &Solid) -> impl Iterator<Item = Pellet> {
        let gun = tuning.ballistics(self.gun);
        let mut rng = Rng::keyed(self.shooter_key(), self.seed.into());
        let origin = self.origin.get();
        let forward = self.aim.forward();
        let right = self.aim.right();
        let spread = libm::tanf(gun.spread_deg.to_radians());
        let count = if self.gun == Gun::Weapon(Weapon::Launcher) { 0 } else { gun.pellets };
        (0..count).map(move |_| {
            let (sin, cos) = libm::sincosf(rng.between(0.0, TAU));
            let offset = (right * cos + right.cross(forward) * sin) * rng.between(0.0, spread);
            let direction = (forward + offset).normalize();
            let wall_m = solid.ray(origin, direction, gun.range_m);
            let reach_m = wall_m.unwrap_or(gun.range_m);
            Pellet { origin, direction, speed_mps: gun.speed_mps, reach_m, strikes_map: wall_m.is_some() }
        })
    }

    /// A number that differs for each shooter, so that two shots with one seed spread differently.
    fn shooter_key(self) -> u64 {
        match self.by {
            Fighter::Player(player) => player.0.into(),
            Fighter::Guard(number) => SEATS as u64 + u64::from(number),
        }
    }
}

impl Pellet {
    /// The bullet's position after flying that far.
    pub fn after(&self, distance_m: f32) -> Vec3 {
        self.origin + self.direction * distance_m
    }
}

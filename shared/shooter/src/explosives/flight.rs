//! The flight of a grenade or a rocket through the map, as the server and its owner's client both simulate it.

use glam::Vec3;
use sortie_core::{TICK_S, Tick};
use sortie_map::{RigidBodies, RigidBodyId, RigidBodyKind, RigidShape, Solid};

use super::{Explosive, Launch};
use crate::{ClientTuning, Pellet};

/// The radius of a grenade.
pub const GRENADE_RADIUS_M: f32 = 0.1;

const GRENADE: RigidBodyKind = RigidBodyKind {
    shape: RigidShape::Ball { radius_m: GRENADE_RADIUS_M },
    restitution: 0.35,
    angular_damping: 14.0,
};

pub(crate) struct Flight {
    pub(crate) launch: Launch,
    /// The tick that the flight has been simulated up to.
    pub(crate) now: Tick,
    path: Path,
}

enum Path {
    /// A grenade has a world of its own. Nothing that a client cannot predict is in it.
    Grenade(RigidBodies, RigidBodyId),
    Rocket(Pellet),
}

impl Flight {
    pub(crate) fn grenade(launch: Launch, tuning: &ClientTuning, solid: &Solid) -> Self {
        let mut world = RigidBodies::new(solid, tuning.player.gravity_mps2);
        let body = world.insert(GRENADE, launch.origin.get(), launch.velocity.get());
        Self { launch, now: launch.at, path: Path::Grenade(world, body) }
    }

    pub(crate) fn rocket(launch: Launch, tuning: &ClientTuning, solid: &Solid) -> Self {
        Self { launch, now: launch.at, path: Path::Rocket(launch.rocket_path(tuning, solid)) }
    }

    pub(crate) fn explosive(&self) -> Explosive {
        match self.path {
            Path::Grenade(..) => Explosive::Grenade,
            Path::Rocket(_) => Explosive::Rocket,
        }
    }

    /// Advances by one tick.
    pub(crate) fn step(&mut self) {
        self.now = self.now + 1;
        if let Path::Grenade(world, _) = &mut self.path {
            world.step();
        }
    }

    pub(crate) fn is_over(&self) -> bool {
        self.now >= self.launch.ends_at
    }

    pub(crate) fn position(&self) -> Vec3 {
        match &self.path {
            Path::Grenade(world, body) => world.centre(*body),
            Path::Rocket(path) => path
                .after((path.speed_mps * TICK_S * self.now.since(self.launch.at) as f32).min(path.reach_m)),
        }
    }

    pub(crate) fn velocity(&self) -> Vec3 {
        match &self.path {
            Path::Grenade(world, body) => world.velocity(*body),
            Path::Rocket(path) => path.direction * path.speed_mps,
        }
    }
}

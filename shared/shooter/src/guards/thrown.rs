//! A guard that a blast has thrown through the air.

use glam::Vec3;
use sortie_core::{TICK_HZ, TICK_S};
use sortie_map::{Map, Moves, Walker};

/// However many blasts throw a guard, it goes no faster than this.
const MAX_MPS: f32 = 25.0;
/// A flight is cut short after this long, which only a very low gravity needs.
const MAX_TICKS: u32 = 6 * TICK_HZ;
/// A guard stays where it lands if the navmesh is this near, and leads back to where it stood within this
/// distance.
const ON_NAVMESH_M: f32 = 0.5;
const MAX_WAY_BACK_M: f32 = 100.0;

#[derive(Clone, Copy, Debug)]
pub(super) struct Thrown {
    pub(super) body: Walker,
    /// A place on the navmesh from before the flight.
    start: Vec3,
    ticks: u32,
}

impl Thrown {
    pub(super) fn new(body: Walker, start: Vec3) -> Self {
        Self { body: Walker { grounded: false, ..body }, start, ticks: 0 }
    }

    pub(super) fn push(&mut self, change_mps: Vec3) {
        self.body.velocity = (self.body.velocity + change_mps).clamp_length_max(MAX_MPS);
    }

    /// Advances by one tick, and returns whether the flight is over.
    pub(super) fn step(&mut self, map: &Map, gravity_mps2: f32) -> bool {
        self.body.velocity.y -= gravity_mps2 * TICK_S;
        self.body.advance(&map.solid, TICK_S);
        self.ticks += 1;
        self.body.grounded || self.ticks >= MAX_TICKS
    }

    /// Where a living guard goes on from after the flight. One that has come down where it could not walk back
    /// from is put where it stood, or it would hold up the wave for good.
    pub(super) fn landing(&self, map: &Map) -> Vec3 {
        let feet = self.body.feet;
        let landing = map.navmesh.locate(feet).filter(|place| place.point.distance(feet) <= ON_NAVMESH_M);
        let can_walk_back = landing
            .zip(map.navmesh.locate(self.start))
            .is_some_and(|(from, to)| map.navmesh.is_within_reach(Moves::BASIC, from, to, MAX_WAY_BACK_M));
        if can_walk_back { feet } else { self.start }
    }
}

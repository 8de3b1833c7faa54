//! A guard that a blast has thrown through the air.

use glam::Vec3;
use sortie_core::{TICK_HZ, TICK_S};
use sortie_map::{Map, Walker};

/// However many blasts throw a guard, it goes no faster than this.
const MAX_MPS: f32 = 25.0;
/// A guard that is still in the air after this long has fallen out of the map.
const MAX_TICKS: u32 = 6 * TICK_HZ;

#[derive(Clone, Copy, Debug)]
pub(super) struct Thrown {
    pub(super) body: Walker,
    /// Where the guard stood before it was thrown.
    start: Vec3,
    ticks: u32,
}

impl Thrown {
    pub(super) fn new(feet: Vec3, start: Vec3) -> Self {
        Self { body: Walker { feet, velocity: Vec3::ZERO, grounded: false }, start, ticks: 0 }
    }

    pub(super) fn push(&mut self, change_mps: Vec3) {
        self.body.velocity = (self.body.velocity + change_mps).clamp_length_max(MAX_MPS);
    }

    /// Advances by one tick. Returns the guard's place once it has landed. A guard that lands where it cannot
    /// walk is put back where it stood, or it would hold up the wave for good.
    pub(super) fn step(&mut self, map: &Map, gravity_mps2: f32) -> Option<Vec3> {
        self.body.velocity.y -= gravity_mps2 * TICK_S;
        self.body.advance(&map.solid, TICK_S);
        self.ticks += 1;
        if !self.body.grounded {
            return (self.ticks >= MAX_TICKS).then_some(self.body.feet);
        }
        let feet = self.body.feet;
        Some(if map.navmesh.locate(feet).is_some() { feet } else { self.start })
    }
}

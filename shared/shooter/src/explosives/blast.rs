//! A blast, and how much of it reaches a body.

use glam::Vec3;
use serde::{Deserialize, Serialize};
use sortie_core::{Coarse, Tick};
use sortie_map::Solid;

use crate::Fighter;
use crate::combat::{BODY_RADIUS_M, Hitbox, Pose};
use crate::tuning::BlastForce;

/// A push points at least this far upward, so that it lifts a body off the ground and is not lost to friction.
/// Only a blast overhead pushes down.
const MIN_LIFT: f32 = 0.45;
/// A weaker push leaves a fighter alone, and so does not end their slide or their mantle.
const MIN_THROW_MPS: f32 = 1.0;

/// The things that explode.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Explosive {
    /// A thrown grenade.
    Grenade,
    /// The launcher's rocket.
    Rocket,
    /// One of the map's barrels.
    Barrel,
}

impl Explosive {
    /// Every kind.
    pub const ALL: [Self; 3] = [Self::Grenade, Self::Rocket, Self::Barrel];
}

/// One explosion.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Blast {
    /// Who threw it, fired it or set it off.
    pub by: Fighter,
    /// What exploded.
    pub explosive: Explosive,
    /// Its centre.
    pub at: Coarse,
    /// When a grenade or a rocket was launched, by which its owner knows which one this was.
    pub(crate) launched_at: Tick,
}

/// The space that a blast fills.
#[derive(Clone, Copy)]
pub(crate) struct BlastSphere {
    centre: Vec3,
    force: BlastForce,
}

/// How much of a blast reaches something.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Exposure {
    /// This falls in a straight line from 1 at the centre to 0 at the radius.
    pub(crate) share: f32,
    /// The change of velocity.
    pub(crate) push_mps: Vec3,
}

impl Exposure {
    /// Whether the push is strong enough to throw a fighter.
    pub(crate) fn throws(&self) -> bool {
        self.push_mps.length() >= MIN_THROW_MPS
    }
}

impl BlastSphere {
    pub(crate) fn new(centre: Vec3, force: BlastForce) -> Self {
        Self { centre, force }
    }

    /// The exposure of the nearest part of a body that the map does not shelter, if any is in reach.
    pub(crate) fn exposure_of(&self, pose: Pose, scale: f32, solid: &Solid) -> Option<Exposure> {
        let hitbox = Hitbox { pose, scale };
        let [chest, head] = hitbox.aim_points();
        let parts = [hitbox.shapes().body[0], chest, head].into_iter();
        let share = parts.filter_map(|part| self.share_at(part, solid)).reduce(f32::max)?;
        Some(self.exposure(share, chest))
    }

    /// The exposure of something about as wide as a body, whose centre is at `point`.
    pub(crate) fn exposure_at(&self, point: Vec3, solid: &Solid) -> Option<Exposure> {
        self.share_at(point, solid).map(|share| self.exposure(share, point))
    }

    fn share_at(&self, point: Vec3, solid: &Solid) -> Option<f32> {
        let share = 1.0 - (point.distance(self.centre) - BODY_RADIUS_M).max(0.0) / self.force.radius_m;
        (share > 0.0 && solid.is_clear(self.centre, point)).then_some(share)
    }

    fn exposure(&self, share: f32, point: Vec3) -> Exposure {
        let away = (point - self.centre).normalize_or(Vec3::Y);
        let is_overhead = away.y < -MIN_LIFT;
        let direction = if is_overhead { away } else { away.with_y(away.y.max(MIN_LIFT)).normalize() };
        Exposure { share, push_mps: direction * self.force.push_mps * share }
    }
}

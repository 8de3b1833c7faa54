//! The map's explosive barrels: rigid bodies that are shoved about, catch fire, explode and come back.

use glam::Vec3;
use sortie_core::{Coarse, Tick};
use sortie_map::{Map, RigidBodies, RigidBodyId, RigidBodyKind, RigidShape, Walker};

use super::blast::{BlastSphere, Exposure};
use crate::combat::{Pose, PoseHistory, enter_sphere};
use crate::grid::Grid;
use crate::tuning::BarrelTuning;
use crate::wire::percent;
use crate::{Body, EntityKind, Fighter, Height, Look, Stance};

/// The radius of a barrel.
pub const BARREL_RADIUS_M: f32 = 0.36;
/// The length of a barrel's axis.
pub const BARREL_HEIGHT_M: f32 = 1.0;

const BARREL: RigidBodyKind = RigidBodyKind {
    shape: RigidShape::Cylinder { radius_m: BARREL_RADIUS_M, height_m: BARREL_HEIGHT_M },
    restitution: 0.15,
    angular_damping: 2.5,
};
/// Bullets hit two spheres on the axis, this far from the centre and this large.
const HIT_SPHERE_OFFSET_M: f32 = 0.15;
const HIT_SPHERE_RADIUS_M: f32 = 0.4;
/// A body that walks into a barrel shoves it away this much faster than it walks.
const SHOVE_MPS: f32 = 0.6;

pub(crate) struct Barrels {
    world: RigidBodies,
    barrels: Vec<Barrel>,
    /// The barrels that exist, by their present positions.
    grid: Grid<u8>,
    /// The farthest that any of them has moved in a tick.
    max_stride_m: f32,
}

struct Barrel {
    /// The centre of the barrel as the map places it.
    home: Vec3,
    /// It is `None` from the barrel's blast until its return.
    body: Option<RigidBodyId>,
    history: PoseHistory,
    /// The unit vector along the axis.
    axis: Vec3,
    health: u16,
    /// Whether anything has pushed or damaged the barrel since it was placed.
    is_loose: bool,
    /// Who has set the barrel on fire, and when it explodes.
    fuse: Option<(Fighter, Tick)>,
    returns_at: Tick,
}

impl Barrel {
    fn centre(&self) -> Vec3 {
        self.history.newest().feet
    }
}

impl Barrels {
    pub(crate) fn new(map: &Map, gravity_mps2: f32, tuning: &BarrelTuning) -> Self {
        let mut world = RigidBodies::new(&map.solid, gravity_mps2);
        let homes = map.markers.barrels.iter().map(|floor| floor + Vec3::Y * BARREL_HEIGHT_M / 2.0);
        let barrels = homes.map(|home| place(&mut world, home, tuning, Tick(0))).collect();
        Self { world, barrels, grid: Grid::default(), max_stride_m: 0.0 }
    }

    /// Advances by one tick. Returns who set off each barrel that explodes, and where. One that falls below
    /// `kill_plane_y` is lost without a blast.
    pub(crate) fn step(
        &mut self,
        now: Tick,
        kill_plane_y: f32,
        tuning: &BarrelTuning,
    ) -> Vec<(Fighter, Vec3)> {
        let mut blasts = Vec::new();
        if self.barrels.is_empty() {
            return blasts;
        }
        self.world.step();
        self.max_stride_m = 0.0;
        for barrel in &mut self.barrels {
            let Some(body) = barrel.body else {
                if now >= barrel.returns_at {
                    *barrel = place(&mut self.world, barrel.home, tuning, now);
                }
                continue;
            };
            let centre = self.world.centre(body);
            barrel.history.record(now, Pose::new(centre, Height::STANDING));
            barrel.axis = self.world.rotation(body) * Vec3::Y;
            self.max_stride_m = self.max_stride_m.max(barrel.history.max_stride_m);
            let burnt_out = barrel.fuse.filter(|&(_, at)| now >= at);
            blasts.extend(burnt_out.map(|(by, _)| (by, centre)));
            if burnt_out.is_some() || centre.y < kill_plane_y {
                self.world.remove(body);
                barrel.body = None;
                barrel.fuse = None;
                barrel.is_loose = true;
                barrel.returns_at = now + tuning.return_ticks.into();
            }
        }
        let standing = (0..).zip(&self.barrels).filter(|(_, barrel)| barrel.body.is_some());
        self.grid.refill(standing.map(|(number, barrel)| (barrel.centre(), number)));
        blasts
    }

    /// Shoves the barrels that a walking body is in. The body is not slowed, so its movement stays predicted.
    pub(crate) fn shove_aside(&mut self, walker: &Walker) {
        if self.barrels.is_empty() {
            return;
        }
        let reach_m = Walker::RADIUS_M + BARREL_RADIUS_M;
        self.grid.visit([walker.feet; 2], reach_m, |number| {
            let barrel = &mut self.barrels[usize::from(number)];
            let offset = barrel.centre() - walker.feet;
            let (away, distance_m) = offset.with_y(0.0).normalize_and_length();
            if let Some(body) = barrel.body
                && distance_m < reach_m
                && (0.0..Walker::HEIGHT_M).contains(&offset.y)
            {
                let wanted_mps = walker.velocity.dot(away).max(0.0) + SHOVE_MPS;
                let lacking_mps = (wanted_mps - self.world.velocity(body).dot(away)).max(0.0);
                self.world.push(body, away * lacking_mps, barrel.centre());
                barrel.is_loose = true;
            }
        });
    }

    /// The first barrel that a segment touches, as the barrels stood `lag_ticks` ago, and how far along the
    /// segment that is, from 0 to 1.
    pub(crate) fn sweep(&self, [from, to]: [Vec3; 2], lag_ticks: f32) -> Option<(u8, f32)> {
        if self.barrels.is_empty() {
            return None;
        }
        let mut first: Option<(u8, f32)> = None;
        self.grid.visit([from, to], BARREL_HEIGHT_M + self.max_stride_m * lag_ticks, |number| {
            let barrel = &self.barrels[usize::from(number)];
            if let Some(seen) = barrel.history.rewind(lag_ticks)
                && let Some(fraction) = touch_barrel(seen.feet, barrel.axis, from, to)
                && first.is_none_or(|(_, least)| fraction < least)
            {
                first = Some((number, fraction));
            }
        });
        first
    }

    /// Damages a barrel. One that has no health left burns until `explodes_at`.
    pub(crate) fn damage(&mut self, number: u8, damage: u16, by: Fighter, explodes_at: Tick) {
        let barrel = &mut self.barrels[usize::from(number)];
        barrel.health = barrel.health.saturating_sub(damage);
        barrel.is_loose = true;
        if barrel.health == 0 {
            barrel.fuse.get_or_insert((by, explodes_at));
        }
    }

    /// Changes a barrel's velocity. The push is above its centre, so that it tumbles.
    pub(crate) fn push(&mut self, number: u8, change_mps: Vec3) {
        let barrel = &mut self.barrels[usize::from(number)];
        if let Some(body) = barrel.body {
            barrel.is_loose = true;
            self.world.push(body, change_mps, barrel.centre() + Vec3::Y * HIT_SPHERE_OFFSET_M);
        }
    }

    /// The barrels that a blast reaches.
    pub(crate) fn exposed_to(&self, blast: &BlastSphere, map: &Map) -> Vec<(u8, Exposure)> {
        let standing = (0..).zip(&self.barrels).filter(|(_, barrel)| barrel.body.is_some());
        standing
            .filter_map(|(number, it)| Some((number, blast.exposure_at(it.centre(), &map.solid)?)))
            .collect()
    }

    /// Puts out the barrels that someone has set on fire. Returns their numbers, and when each would have exploded.
    pub(crate) fn put_out(&mut self, lit_by: Fighter) -> Vec<(u8, Tick)> {
        let fuses = self.barrels.iter_mut().map(|barrel| barrel.fuse.take_if(|(by, _)| *by == lit_by));
        (0..).zip(fuses).filter_map(|(number, fuse)| Some((number, fuse?.1))).collect()
    }

    /// The number of barrels that the map has.
    pub(crate) fn count(&self) -> u8 {
        self.barrels.len() as u8
    }

    /// One bit for each barrel that is damaged, moved or gone.
    pub(crate) fn loose(&self) -> u64 {
        self.barrels.iter().rev().fold(0, |bits, barrel| bits << 1 | u64::from(barrel.is_loose))
    }

    /// The barrel as the map places it. A client is sent this until it could see that the barrel is loose.
    pub(crate) fn home_body(&self, number: u8) -> Body {
        barrel_body(number, self.barrels[usize::from(number)].home, Vec3::Y)
    }

    /// The barrel as it is, if it is loose and has not exploded.
    pub(crate) fn loose_body(&self, number: u8, tuning: &BarrelTuning) -> Option<Body> {
        let barrel = &self.barrels[usize::from(number)];
        let mut stance = Stance::LOOSE;
        stance.set(Stance::BURNING, barrel.fuse.is_some());
        (barrel.is_loose && barrel.body.is_some()).then(|| Body {
            stance,
            health_percent: percent(barrel.health, tuning.health).max(1),
            ..barrel_body(number, barrel.centre(), barrel.axis)
        })
    }
}

fn place(world: &mut RigidBodies, home: Vec3, tuning: &BarrelTuning, now: Tick) -> Barrel {
    Barrel {
        home,
        body: Some(world.insert(BARREL, home, Vec3::ZERO)),
        history: PoseHistory::new(now, Pose::new(home, Height::STANDING)),
        axis: Vec3::Y,
        health: tuning.health,
        is_loose: false,
        fuse: None,
        returns_at: now,
    }
}

fn barrel_body(number: u8, centre: Vec3, axis: Vec3) -> Body {
    let Look { yaw, pitch } = Look::along(axis);
    Body {
        position: Coarse::new(centre),
        yaw: yaw.to_coarse(),
        pitch: pitch.to_coarse(),
        health_percent: 100,
        kind: EntityKind::Barrel(number),
        ..Body::default()
    }
}

/// How far along a segment, from 0 to 1, it first touches a barrel.
pub(crate) fn touch_barrel(centre: Vec3, axis: Vec3, from: Vec3, to: Vec3) -> Option<f32> {
    let enter = |side: f32| {
        enter_sphere(from - (centre + axis * side * HIT_SPHERE_OFFSET_M), to - from, HIT_SPHERE_RADIUS_M)
    };
    [-1.0, 1.0].into_iter().filter_map(enter).reduce(f32::min)
}

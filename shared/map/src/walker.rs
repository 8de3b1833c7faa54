//! Moves a body through a map.
//!
//! The body is an upright cylinder that stands on a 45° cone as tall as a step. The cone decides how high
//! the feet are: its tip rests on any walkable slope, and its side rides smoothly over the edge of a step.
//! The cylinder is pushed level out of whatever else is there. So the floor never takes part in a
//! collision, and cannot stall a run or catch on a seam.
//!
//! This uses rapier's mesh and BVH, but not its character controller, which sweeps along the
//! floor itself, snaps down only when the move had no upward part, and lifts over a step in one jump.

use std::ops::Range;

use glam::{Vec2, Vec3, Vec3Swizzles};
use rapier3d::parry::shape::Triangle;
use smallvec::SmallVec;

use crate::Solid;
use crate::solid::{nearest_from_above, nearest_to_origin};

/// The gap left after a push, which must outlast the rounding of positions.
const SKIN_M: f32 = 0.002;
/// Lets a step of exactly the stated height pass, after rounding.
const STEP_SLACK_M: f32 = 0.005;
/// The cosine of 45°, less a rounding error.
const MIN_FLOOR_NORMAL_Y: f32 = 0.7065;
/// How many times the body is pushed out of walls before a move is given up, as it is in a sharp corner.
const MAX_PUSHES: usize = 6;
/// The longest distance moved in one substep. It is under the radius, so no wall is crossed.
const MAX_SUBSTEP_M: f32 = 0.25;
const MAX_SUBSTEPS: f32 = 16.0;
/// A settled body is this far from a wall. It is less than the radius, so that no push closes a narrow gap.
const SETTLED_CLEARANCE_M: f32 = 0.37;
/// How often a body that is put down on stairs is lifted by the next step.
const MAX_RISES: usize = 3;

/// The state of a moving body.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Walker {
    /// The lowest point of the body.
    pub feet: Vec3,
    /// The velocity in metres a second. On the ground it is level, whatever the slope.
    pub velocity: Vec3,
    /// Whether it stands on something.
    pub grounded: bool,
}

impl Walker {
    /// How near the body's axis comes to a wall.
    pub const RADIUS_M: f32 = 0.4;
    /// The headroom that the body needs.
    pub const HEIGHT_M: f32 = 1.8;
    /// The tallest step that the body walks up. It equals the radius, which makes the cone 45°.
    pub const STEP_M: f32 = Self::RADIUS_M;

    /// Moves by `velocity` for `seconds`, following the ground and sliding along walls. The part of the
    /// velocity that points into an obstacle is lost. The caller applies gravity.
    pub fn advance(&mut self, solid: &Solid, seconds: f32) {
        let distance = self.velocity.length() * seconds;
        let substeps = (distance / MAX_SUBSTEP_M).ceil().clamp(1.0, MAX_SUBSTEPS);
        let nearby = NearbyTriangles::new(solid, self.feet, distance + Self::RADIUS_M / 2.0);
        for _ in 0..substeps as u32 {
            self.substep(&nearby, seconds / substeps);
        }
    }

    /// The height at which a body near `feet` would stand, if there is ground within a step of it.
    pub fn floor(solid: &Solid, feet: Vec3) -> Option<f32> {
        let floor = NearbyTriangles::new(solid, feet, 0.0).floor(feet);
        (floor >= feet.y - Self::STEP_M).then_some(floor)
    }

    /// Where a body at `feet` stands, or would land if it fell straight down. Over a void, that is `feet` itself.
    pub fn floor_under(solid: &Solid, feet: Vec3) -> Vec3 {
        const MAX_FALL_M: f32 = 50.0;
        let knee = feet + Vec3::Y * Self::STEP_M;
        solid.ray(knee, Vec3::NEG_Y, MAX_FALL_M).map_or(feet, |depth_m| knee - Vec3::Y * depth_m)
    }

    /// Where a body near `feet` would stand, if there is ground within a step of it, once it is pushed clear of
    /// the nearest wall. A navmesh follows both the floor and the walls only roughly.
    pub fn settle(solid: &Solid, feet: Vec3) -> Option<Vec3> {
        let nearby = NearbyTriangles::new(solid, feet, 0.0);
        let feet = Some(feet.with_y(nearby.floor(feet))).filter(|it| it.y >= feet.y - Self::STEP_M)?;
        let push = nearby.nearest_wall(feet).map_or(Vec2::ZERO, |from_wall| {
            from_wall.normalize_or_zero() * (SETTLED_CLEARANCE_M - from_wall.length()).max(0.0)
        });
        Some(feet + Vec3::new(push.x, 0.0, push.y))
    }

    /// Whether a face with this normal, of any length, is level enough to stand on. Either side of it is.
    pub fn can_stand_on(normal: Vec3) -> bool {
        normal.y * normal.y >= MIN_FLOOR_NORMAL_Y * MIN_FLOOR_NORMAL_Y * normal.length_squared()
    }

    /// The height at which a body comes to stand among some triangles, if it is put down on the ground at
    /// `ground` and has room there. It is taken to be `margin_m` wider than it is.
    pub fn standing_height(
        triangles: impl Iterator<Item = [Vec3; 3]>,
        ground: Vec3,
        margin_m: f32,
    ) -> Option<f32> {
        let nearby = NearbyTriangles(triangles.map(|[a, b, c]| Triangle::new(a, b, c)).collect());
        // Each rise brings higher steps within reach, as it does from one tick to the next on stairs.
        let mut feet = ground;
        for _ in 0..MAX_RISES {
            let before = feet.y;
            feet.y = nearby.floor(feet);
            if feet.y <= before {
                break;
            }
        }
        let heights_m = Self::STEP_M + STEP_SLACK_M + margin_m..Self::HEIGHT_M;
        let is_in_the_way = |triangle: &Triangle| {
            touches_cylinder(*triangle.vertices(), feet, heights_m.clone(), Self::RADIUS_M + margin_m)
        };
        let has_ground = feet.y >= ground.y - Self::STEP_M - 0.1;
        (has_ground && !nearby.0.iter().any(is_in_the_way)).then_some(feet.y)
    }

    fn substep(&mut self, nearby: &NearbyTriangles, seconds: f32) {
        if self.velocity.y > 0.0 {
            self.grounded = false;
            let is_free = |feet| nearby.nearest_wall(feet).is_none();
            if !is_free(self.feet + Vec3::Y * self.velocity.y * seconds) && is_free(self.feet) {
                self.velocity.y = 0.0;
            }
        }
        let dropping = Self { velocity: Vec3::Y * self.velocity.y, ..*self };
        // A body that is wedged between two steep faces counts as standing, so that it can jump out.
        let wedged = Self { feet: self.feet, velocity: Vec3::ZERO, grounded: true };
        *self =
            self.try_slide(nearby, seconds).or_else(|| dropping.try_slide(nearby, seconds)).unwrap_or(wedged);
    }

    /// The body after one substep, or `None` if there is no free position near where that ends.
    fn try_slide(&self, nearby: &NearbyTriangles, seconds: f32) -> Option<Self> {
        let mut position = self.feet.xz() + self.velocity.xz() * seconds;
        let mut level_velocity = self.velocity.xz();
        for _ in 0..MAX_PUSHES {
            let (y, grounded) = self.height_at(nearby, position, seconds);
            let feet = Vec3::new(position.x, y, position.y);
            let Some(from_wall) = nearby.nearest_wall(feet) else {
                let rise = if grounded { 0.0 } else { self.velocity.y };
                return Some(Self {
                    feet,
                    velocity: Vec3::new(level_velocity.x, rise, level_velocity.y),
                    grounded,
                });
            };
            let outward = from_wall.try_normalize()?;
            position += outward * (Self::RADIUS_M + SKIN_M) - from_wall;
            level_velocity -= outward * level_velocity.dot(outward).min(0.0);
        }
        None
    }

    /// How high the feet are after a substep to `position`, and whether they stand there.
    fn height_at(&self, nearby: &NearbyTriangles, position: Vec2, seconds: f32) -> (f32, bool) {
        let floor = nearby.floor(Vec3::new(position.x, self.feet.y, position.y));
        let airborne = self.feet.y + self.velocity.y * seconds;
        // Downhill, the ground falls by at most the length of the substep.
        let reach = if self.grounded { position.distance(self.feet.xz()) + 0.05 } else { 0.0 };
        if floor >= airborne - reach { (floor, self.velocity.y <= 0.0) } else { (airborne, false) }
    }
}

/// The triangles that one move can touch.
struct NearbyTriangles(SmallVec<[Triangle; 24]>);

impl NearbyTriangles {
    fn new(solid: &Solid, feet: Vec3, margin_m: f32) -> Self {
        let reach = Vec3::splat(Walker::RADIUS_M + margin_m);
        Self(solid.triangles_near(feet - reach, feet + reach.with_y(Walker::HEIGHT_M + margin_m)).collect())
    }

    /// The height at which the cone comes to rest under `feet`, ignoring ground more than a step above them.
    fn floor(&self, feet: Vec3) -> f32 {
        let rest_on = |triangle: &Triangle| {
            if !Walker::can_stand_on(triangle.scaled_normal()) {
                return None;
            }
            let nearest = nearest_from_above(triangle, feet)?;
            let height = nearest.y;
            let distance = nearest.xz().distance(feet.xz());
            let within_reach =
                distance <= Walker::RADIUS_M && height <= feet.y + Walker::STEP_M + STEP_SLACK_M;
            // Beside a slope, the cone meets its edge uphill of the nearest point.
            let edges = [(triangle.a, triangle.b), (triangle.b, triangle.c), (triangle.c, triangle.a)];
            let on_edges = edges.into_iter().filter_map(|(from, to)| rest_on_edge(from, to, feet.xz()));
            within_reach.then(|| on_edges.fold(height - distance, f32::max))
        };
        self.0.iter().filter_map(rest_on).fold(f32::NEG_INFINITY, f32::max)
    }

    /// If any wall is inside the cylinder, the offset from its nearest point to the cylinder's axis.
    fn nearest_wall(&self, feet: Vec3) -> Option<Vec2> {
        let low = Walker::STEP_M + STEP_SLACK_M;
        let high = Walker::HEIGHT_M;
        self.0
            .iter()
            .filter_map(|triangle| {
                nearest_to_axis(triangle.vertices().map(|corner| corner - feet), low, high)
            })
            .filter(|point| point.length_squared() < Walker::RADIUS_M * Walker::RADIUS_M)
            .min_by(|a, b| a.length_squared().total_cmp(&b.length_squared()))
            .map(|point| -point)
    }
}

/// How high the tip of the cone is when it rests on a sloping edge, if that is within its radius of `axis`.
fn rest_on_edge(from: Vec3, to: Vec3, axis: Vec2) -> Option<f32> {
    if from.y == to.y {
        return None;
    }
    let (direction, length) = (to - from).xz().normalize_and_length();
    let along = direction.dot(axis - from.xz());
    let aside = direction.perp_dot(axis - from.xz()).abs();
    if length == 0.0 || aside > Walker::RADIUS_M {
        return None;
    }
    let slope = (to.y - from.y) / length;
    let half_chord = (Walker::RADIUS_M * Walker::RADIUS_M - aside * aside).sqrt();
    let first = (along - half_chord).max(0.0);
    let last = (along + half_chord).min(length);
    let tangent = along + slope * aside / (1.0 - slope * slope).max(1e-6).sqrt();
    let touch = (first <= last).then(|| tangent.clamp(first, last))?;
    Some(from.y + slope * touch - Vec2::new(touch - along, aside).length())
}

/// Whether a triangle passes through the upright cylinder between two heights over `base`.
pub fn touches_cylinder(triangle: [Vec3; 3], base: Vec3, heights_m: Range<f32>, radius_m: f32) -> bool {
    nearest_to_axis(triangle.map(|corner| corner - base), heights_m.start, heights_m.end)
        .is_some_and(|point| point.length_squared() < radius_m * radius_m)
}

/// Seen from above, the point nearest to the y axis of that part of a triangle between two heights.
fn nearest_to_axis(corners: [Vec3; 3], low: f32, high: f32) -> Option<Vec2> {
    if corners.iter().all(|corner| corner.y < low) {
        return None;
    }
    let mut outline = arrayvec::ArrayVec::<Vec2, 9>::new();
    for (from, to) in [0, 1, 2].map(|i| (corners[i], corners[(i + 1) % 3])) {
        if (low..=high).contains(&from.y) {
            outline.push(from.xz());
        }
        for level in if from.y < to.y { [low, high] } else { [high, low] } {
            if (from.y - level) * (to.y - level) < 0.0 {
                outline.push(from.lerp(to, (level - from.y) / (to.y - from.y)).xz());
            }
        }
    }
    let edges = || outline.iter().zip(outline.iter().cycle().skip(1));
    let surrounds = |sign: f32| edges().all(|(a, b)| sign * a.perp_dot(*b) > 0.0);
    if outline.len() >= 3 && (surrounds(1.0) || surrounds(-1.0)) {
        return Some(Vec2::ZERO);
    }
    nearest_to_origin(edges().map(|(&a, &b)| (a, b)))
}

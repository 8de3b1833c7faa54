//! Proves that no line of sight joins two boxes, which are called zones here.
//!
//! Sampling with rays would miss the gap between two crates. But a convex shape that blocks the lines between
//! the zones' corners blocks all the lines between the zones. Where no one shape does, the zones are halved
//! until each pair of halves has its own. So the test can call a hidden zone visible, but never the reverse.

mod convex;
mod seams;
mod shells;

use std::sync::OnceLock;

use glam::{Vec3, Vec3A};
use rapier3d::parry::bounding_volume::Aabb;
use rapier3d::parry::partitioning::{Bvh, BvhBuildStrategy, BvhNode};

use self::convex::Convex;
use crate::{Solid, Spawn};

/// A convex shape with its bounding box.
struct BoundedShape {
    bounds: Aabb,
    shape: Convex,
}

/// How far a corner may stray from a plane and still count as on it. A lone face is given this thickness.
const PLANE_TOLERANCE_M: f32 = 0.002;
/// A shape that is smaller than this along every axis hides too little to be worth keeping.
const MIN_SHAPE_SIZE_M: f32 = 0.5;
/// A zone is halved no further once its half-extents are under this.
const MIN_HALF_EXTENT_M: f32 = 0.12;

/// An oriented box or, with two axes, a rectangle.
#[derive(Clone, Copy, Debug)]
pub struct Zone<const AXES: usize> {
    /// The zone's middle.
    pub centre: Vec3,
    /// The half-extents: the vectors from the middle to one side, along each axis. The last one points up.
    pub halves: [Vec3; AXES],
}

/// A map's collision as convex shapes.
///
/// Finding the shapes is the slowest part of loading a map, and only a server uses them. So that waits for
/// [`Self::build`], which a server calls as it loads the map, or else for the first query.
pub struct Occluders {
    solid: Solid,
    /// Points that are known to be in the open. A closed mesh round one of them is a room, and not a block.
    open_points: Vec<Vec3>,
    shapes: OnceLock<ShapeTree>,
}

/// Convex shapes in a bounding volume hierarchy.
struct ShapeTree {
    shapes: Vec<Convex>,
    tree: Bvh,
}

impl Occluders {
    /// The most rays that one call of [`Self::hide`] casts.
    pub const MAX_RAYS: u32 = 96;

    pub(crate) fn new(solid: Solid, spawns: &[Spawn]) -> Self {
        let open_points = spawns.iter().map(|spawn| spawn.position + Vec3::Y).collect();
        Self { solid, open_points, shapes: OnceLock::new() }
    }

    /// Finds the shapes now, so that the first query does not have to inside a tick.
    pub fn build(&self) {
        self.shapes();
    }

    /// Whether the shapes have been found.
    pub fn is_built(&self) -> bool {
        self.shapes.get().is_some()
    }

    /// Returns whether every line from `window` to `body` is sure to be blocked, and how many rays that took.
    pub fn hide(&self, window: Zone<2>, body: Zone<3>) -> (bool, u32) {
        let shapes = self.shapes();
        // A body that can be seen at all can mostly be seen from an upper corner, so those are tried first.
        let [right, up] = window.halves;
        let body_top = body.centre + body.halves[2];
        let mut rays = 0;
        for side in [right, -right] {
            rays += 1;
            if shapes.hit_by(window.centre + up + side, body_top).next().is_none() {
                return (false, rays);
            }
        }
        let is_hidden = shapes.prove_hidden(window, body, &mut rays);
        (is_hidden, rays)
    }

    /// Whether a single face separates `viewer` from `body`, and is so large that a viewer who stays inside
    /// `room` can neither see nor get round it. This costs one ray.
    pub fn wall_off(&self, viewer: Vec3, room: Zone<3>, body: Zone<3>) -> bool {
        self.shapes().hit_by(viewer, body.centre).any(|shape| shape.has_separating_face(viewer, &room, &body))
    }

    fn shapes(&self) -> &ShapeTree {
        self.shapes.get_or_init(|| ShapeTree::new(&self.solid.triangles(), &self.open_points))
    }
}

impl ShapeTree {
    fn new(triangles: &[[Vec3; 3]], open_points: &[Vec3]) -> Self {
        let (blocks, plates) = shells::blocks_and_plates(triangles, open_points);
        let (bounds, shapes): (Vec<_>, Vec<_>) = seams::with_bridges(blocks)
            .into_iter()
            .chain(plates)
            .filter(|shape| shape.bounds.extents().max_element() >= MIN_SHAPE_SIZE_M)
            .map(|BoundedShape { bounds, shape }| (bounds, shape))
            .unzip();
        Self { shapes, tree: Bvh::from_leaves(BvhBuildStrategy::Binned, &bounds) }
    }

    fn prove_hidden(&self, window: Zone<2>, body: Zone<3>, rays: &mut u32) -> bool {
        if *rays >= Occluders::MAX_RAYS {
            return false;
        }
        *rays += 1;
        let mut in_the_way = self.hit_by(window.centre, body.centre).peekable();
        if in_the_way.peek().is_none() {
            return false;
        }
        if in_the_way.any(|shape| shape.blocks(&window, &body)) {
            return true;
        }
        let line = (body.centre - window.centre).normalize_or_zero();
        let (window_axis, window_m) = window.widest_across(line);
        let (body_axis, body_m) = body.widest_across(line);
        if window_m.max(body_m) < MIN_HALF_EXTENT_M {
            false
        } else if window_m > body_m {
            window.halved(window_axis).into_iter().all(|half| self.prove_hidden(half, body, rays))
        } else {
            body.halved(body_axis).into_iter().all(|half| self.prove_hidden(window, half, rays))
        }
    }

    /// The shapes that a segment passes through.
    fn hit_by(&self, from: Vec3, to: Vec3) -> impl Iterator<Item = &Convex> {
        let origin = Vec3A::from(from);
        let inverse_direction = Vec3A::from(to - from).recip().clamp(-HUGE, HUGE);
        let is_hit = move |node: &BvhNode| {
            let [low, high] =
                [node.mins(), node.maxs()].map(|side| (Vec3A::from(side) - origin) * inverse_direction);
            low.min(high).max_element().max(0.0) <= low.max(high).min_element().min(1.0)
        };
        let near = self.tree.leaves(is_hit).map(|index| &self.shapes[index as usize]);
        near.filter(move |shape| shape.intersects_segment(from, to))
    }
}

/// Stands in for infinity, because infinity times zero is NaN.
const HUGE: Vec3A = Vec3A::splat(1e20);

impl<const AXES: usize> Zone<AXES> {
    /// The axis that looks longest from along `line`, and how long its half looks.
    fn widest_across(&self, line: Vec3) -> (usize, f32) {
        let widths = self.halves.iter().map(|half| half.cross(line).length()).enumerate();
        widths.fold((0, 0.0), |widest, axis| if axis.1 > widest.1 { axis } else { widest })
    }

    /// Splits the zone across an axis. The upper half is first, as it is the likelier to be in sight.
    fn halved(mut self, axis: usize) -> [Self; 2] {
        self.halves[axis] /= 2.0;
        [1.0, -1.0].map(|side| Self { centre: self.centre + self.halves[axis] * side, ..self })
    }
}

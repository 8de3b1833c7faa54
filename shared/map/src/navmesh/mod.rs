//! Finding paths across a map.

mod data;
mod portal;
mod surface;

use std::collections::HashMap;
use std::sync::Arc;

use glam::Vec3;
use landmass::{
    Archipelago, ArchipelagoOptions, CoordinateSystem, FromAgentRadius, Island, PathStep,
    PermittedAnimationLinks, PointSampleDistance3d, SampledPoint, Transform,
};

pub use self::data::{NavmeshData, NavmeshPolygon};
use self::portal::Portal;
use self::surface::Surface;
use crate::{Map, MapError, Walker};

/// How far a goal that lies behind a portal is moved toward its polygon's middle, as shares of the distance.
const GOAL_NUDGES: [f32; 2] = [0.01, 0.5];

/// The main connected area that a [`Walker`] can cover without jumping. Any two points on it are
/// joined by a path.
pub struct Navmesh {
    archipelago: Archipelago<YUp>,
    surface: Surface,
    polygons: Vec<Vec<Vec3>>,
    /// The portals of each polygon.
    portals: Vec<Vec<Portal>>,
    centres: Vec<Vec3>,
}

impl Navmesh {
    /// The side of a cell of the grid that a navmesh is baked on. Recast calls a cell a ledge when its
    /// neighbours differ by more than a step, so two cells must be shorter than that for a 45° ramp to
    /// survive.
    pub const CELL_M: f32 = 1.0 / 6.0;
    /// How far from the origin the mesh may lie. A bake rounds heights up, so it can be above the collision.
    pub(crate) const MAX_OFFSET_M: f32 = Map::MAX_OFFSET_M + 10.0;

    /// Validates a baked mesh, which may hold any values, and indexes it for queries.
    pub fn new(data: &NavmeshData) -> Result<Self, MapError> {
        data.check_ranges()?;
        let portals = data.portals()?;
        let mut archipelago = Archipelago::new(ArchipelagoOptions::from_agent_radius(Walker::RADIUS_M));
        archipelago.add_island(Island::new(Transform::default(), Arc::new(data.to_landmass()?)));
        archipelago.update(0.0);
        let surface = Surface::new(&data.detail_triangles())?;
        Ok(Self { archipelago, surface, polygons: data.outlines(), portals, centres: data.centres.clone() })
    }

    /// The corners of each convex polygon, in order round it.
    pub fn polygons(&self) -> &[Vec<Vec3>] {
        &self.polygons
    }

    /// A point in the middle of each polygon.
    pub fn centres(&self) -> &[Vec3] {
        &self.centres
    }

    /// The nearest point of the mesh, if one is within a few metres. Its height is within a step of
    /// the floor's.
    pub fn nearest(&self, point: Vec3) -> Option<Vec3> {
        self.surface.nearest(point)
    }

    /// The corners of a short path between the points of the mesh nearest to `from` and `to`. The start is
    /// left out and the goal is last. This costs a hundred times as much as any other query, so budget it.
    pub fn path(&self, from: Vec3, to: Vec3) -> Option<Vec<Vec3>> {
        let start = self.sample(from)?;
        let goal = self.sample(to)?;
        let searched_goal = self.clear_of_portals(&goal)?;
        let no_costs = HashMap::new();
        let steps =
            self.archipelago.find_path(&start, &searched_goal, &no_costs, PermittedAnimationLinks::All);
        let corner = |step| match step {
            PathStep::Waypoint(point) | PathStep::AnimationLink { end_point: point, .. } => point,
        };
        let mut corners: Vec<Vec3> = steps.ok()?.into_iter().skip(1).map(corner).collect();
        // landmass may stop early, at the first corner that touches the last polygon.
        corners.pop_if(|last| *last == searched_goal.point());
        corners.push(goal.point());
        Some(corners)
    }

    fn sample(&self, point: Vec3) -> Option<SampledPoint<'_, YUp>> {
        let reach = PointSampleDistance3d {
            horizontal_distance: 0.3,
            distance_above: 0.3,
            distance_below: 0.3,
            vertical_preference_ratio: 1.0,
            animation_link_max_vertical_distance: 0.0,
        };
        self.archipelago.sample_point(self.nearest(point)?, &reach).ok()
    }

    /// The goal, or a point near it, that is behind no portal of its polygon. See [`portal`] for why it must
    /// not be. Rounding can put it just behind one, and a hostile detail mesh can put it anywhere.
    fn clear_of_portals<'a>(&'a self, goal: &SampledPoint<'a, YUp>) -> Option<SampledPoint<'a, YUp>> {
        let is_clear = |sample: &SampledPoint<YUp>| {
            self.portals[sample.type_index()].iter().all(|portal| portal.is_facing(sample.point()))
        };
        if is_clear(goal) {
            return Some(goal.clone());
        }
        let corners = &self.polygons[goal.type_index()];
        let middle = corners.iter().sum::<Vec3>() / corners.len() as f32;
        GOAL_NUDGES
            .into_iter()
            .filter_map(|share| self.sample(goal.point().lerp(middle, share)))
            .find(is_clear)
    }
}

/// Converts between our axes and version of glam, and those of landmass, which has z up.
struct YUp;

impl CoordinateSystem for YUp {
    type Coordinate = Vec3;
    type SampleDistance = PointSampleDistance3d;
    const FLIP_POLYGONS: bool = false;

    fn to_landmass(point: &Vec3) -> landmass::Vec3 {
        landmass::Vec3::new(point.x, -point.z, point.y)
    }

    fn from_landmass(point: &landmass::Vec3) -> Vec3 {
        Vec3::new(point.x, point.z, -point.y)
    }
}

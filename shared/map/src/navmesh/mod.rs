//! Finding paths across a map.

mod data;
mod funnel;
mod link;
mod search;
mod surface;

use glam::Vec3;

pub use self::data::{NavmeshData, Portal};
pub use self::link::{Crossing, Link, LinkKind, Moves, Steering};
use self::search::{Exit, search};
use self::surface::Surface;
use crate::{Map, MapError};

/// A path passes this much further from a corner than it must, so that a body does not scrape along walls.
const BERTH_M: f32 = 0.15;

/// The floor that is in play: where a [`Walker`](crate::Walker) has room to stand, and the jumps and drops
/// that join its parts. Some drops have no way back, so a path may not exist.
pub struct Navmesh {
    surface: Surface,
    /// The exits of each polygon.
    exits: Vec<Vec<Exit>>,
    links: Vec<Link>,
    centres: Vec<Vec3>,
}

/// A point on a navmesh.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Place {
    /// The index of its polygon.
    pub polygon: u32,
    /// Its position, whose height is within a step of the floor's.
    pub point: Vec3,
}

/// One leg of a path.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PathStep {
    /// A straight walk to a point.
    Walk(Vec3),
    /// A straight walk to the start of a link, and then that link.
    Cross(Link),
}

impl PathStep {
    /// The point at which the straight walk ends.
    pub fn corner(self) -> Vec3 {
        match self {
            Self::Walk(point) => point,
            Self::Cross(link) => link.from,
        }
    }

    /// The point at which the whole leg ends.
    pub fn end(self) -> Vec3 {
        match self {
            Self::Walk(point) => point,
            Self::Cross(link) => link.to,
        }
    }
}

impl Navmesh {
    /// How far from the origin the mesh may lie. It follows the floor only roughly.
    pub(crate) const MAX_OFFSET_M: f32 = Map::MAX_OFFSET_M + 10.0;

    /// Validates a baked mesh, which may hold any values, and indexes it for queries.
    pub fn new(data: &NavmeshData) -> Result<Self, MapError> {
        data.validate()?;
        let mut exits = vec![Vec::new(); data.polygons.len()];
        for &Portal { polygons: [first, second], ends: [left, right] } in &data.portals {
            exits[first as usize].push(Exit::Portal { neighbour: second, ends: [left, right] });
            exits[second as usize].push(Exit::Portal { neighbour: first, ends: [right, left] });
        }
        let centre = |corners: &Vec<Vec3>| corners.iter().sum::<Vec3>() / corners.len() as f32;
        let centres = data.polygons.iter().map(centre).collect();
        let mut navmesh =
            Self { surface: Surface::new(data.polygons.clone()), exits, links: Vec::new(), centres };
        for &link in &data.links {
            navmesh.add_link(link);
        }
        Ok(navmesh)
    }

    /// Adds a link between two of this mesh's polygons.
    pub fn add_link(&mut self, link: Link) {
        self.exits[link.polygons[0] as usize].push(Exit::Link(link));
        self.links.push(link);
    }

    /// The corners of each convex polygon, anticlockwise from above.
    pub fn polygons(&self) -> &[Vec<Vec3>] {
        &self.surface.polygons
    }

    /// A point in the middle of each polygon.
    pub fn centres(&self) -> &[Vec3] {
        &self.centres
    }

    /// The links of every kind.
    pub fn links(&self) -> &[Link] {
        &self.links
    }

    /// The area of a polygon with these corners, seen from above.
    pub fn area_m2(corners: &[Vec3]) -> f32 {
        surface::twice_area(corners).y / 2.0
    }

    /// The nearest place on the mesh, if one is within a few metres.
    pub fn locate(&self, point: Vec3) -> Option<Place> {
        self.surface.nearest(point)
    }

    /// The point of the nearest place.
    pub fn nearest(&self, point: Vec3) -> Option<Vec3> {
        self.locate(point).map(|place| place.point)
    }

    /// The highest place straight under a point, within `depth_m` of it.
    pub fn under(&self, point: Vec3, depth_m: f32) -> Option<Place> {
        self.surface.under(point, depth_m)
    }

    /// Whether a way of at most about that length leads from one place to another, for a body with those moves.
    pub fn is_within_reach(&self, moves: Moves, from: Place, to: Place, max_length_m: f32) -> bool {
        search(&self.exits, from, to, moves, max_length_m, |_| 0.0).reaches_goal
    }

    /// A short path between the places nearest to `from` and `to`. If nothing leads to the goal, the path ends
    /// as near to it as a body can get without a one-way drop. This costs a hundred times as much as any other
    /// query, so budget it.
    pub fn path(&self, from: Vec3, to: Vec3) -> Option<Vec<PathStep>> {
        self.path_using(Moves::BASIC, from, to)
    }

    /// Like [`Self::path`], for a body that has those moves.
    pub fn path_using(&self, moves: Moves, from: Vec3, to: Vec3) -> Option<Vec<PathStep>> {
        let start = self.locate(from)?;
        let goal = self.locate(to)?;
        let nearest_to_goal = |polygon| self.surface.nearest_on(polygon, goal.point);
        let gap_m = |polygon| nearest_to_goal(polygon).distance(goal.point);
        let corridor = search(&self.exits, start, goal, moves, f32::INFINITY, gap_m);

        let mut steps = Vec::new();
        let mut walk_start = start.point;
        let mut portals = Vec::new();
        for exit in corridor.exits {
            match exit {
                Exit::Portal { ends, .. } => portals.push(ends),
                Exit::Link(link) => {
                    steps.extend(self.corners(walk_start, &portals, link.from).map(PathStep::Walk));
                    steps.push(PathStep::Cross(link));
                    walk_start = link.to;
                    portals.clear();
                }
            }
        }
        let end = nearest_to_goal(corridor.last_polygon);
        steps.extend(self.corners(walk_start, &portals, end).chain([end]).map(PathStep::Walk));
        Some(steps)
    }

    /// The corners of a walk through some portals. Each is taken wide where there is room.
    fn corners(&self, start: Vec3, portals: &[[Vec3; 2]], end: Vec3) -> impl Iterator<Item = Vec3> {
        let points = [&[start], &funnel::corners(start, portals, end)[..], &[end]].concat();
        (2..points.len()).map(move |index| {
            let [before, corner, after] = [index - 2, index - 1, index].map(|index| points[index]);
            let [inbound, outbound] =
                [corner - before, after - corner].map(|leg| leg.with_y(0.0).normalize_or_zero());
            let outward = (inbound - outbound).normalize_or_zero();
            let has_room = self.under(corner + outward * 2.0 * BERTH_M + Vec3::Y * 0.5, 1.0).is_some();
            if has_room { corner + outward * BERTH_M } else { corner }
        })
    }
}

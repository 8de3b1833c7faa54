//! Places a map's spawns, waypoints and pickups on its floor.

use glam::Vec3;
use sortie_core::Angle;
use sortie_map::{
    Map, MapError, Markers, Navmesh, PlacedNode, Solid, Spawn, Supply, Walker, name_starts_with,
};

use crate::UnreachableMarker;

/// Each kind of pickup, the name of its marker, and how many a map without pickups gets.
const PICKUPS: [(Supply, &str, usize); 4] = [
    (Supply::Health, "pickup_health", 5),
    (Supply::Ammo, "pickup_ammo", 5),
    (Supply::Shotgun, "pickup_shotgun", 2),
    (Supply::Marksman, "pickup_marksman", 1),
];
const DEFAULT_SPAWNS: usize = 16;
const DEFAULT_WAYPOINTS: usize = 24;
/// A marker that moves no further than this was only too near a wall or an edge, and gets no warning.
const MAX_SILENT_MOVE_M: f32 = 0.8;

/// A marker where the map's author put it.
pub(crate) struct AuthoredMarker {
    name: String,
    kind: MarkerKind,
    position: Vec3,
}

#[derive(Clone, Copy)]
enum MarkerKind {
    Spawn { yaw: Angle },
    Waypoint,
    Pickup(Supply),
}

impl AuthoredMarker {
    /// The marker that a node stands for, if it is an empty with a marker's name.
    pub(crate) fn from_node(node: &PlacedNode) -> Result<Option<Self>, MapError> {
        if !node.is_lone_empty {
            return Ok(None);
        }
        let is_named = |prefix: &str| name_starts_with(node.name, prefix);
        let kind = if is_named("spawn") {
            MarkerKind::Spawn { yaw: yaw_of(node.transform.transform_vector3(Vec3::NEG_Z)) }
        } else if is_named("waypoint") {
            MarkerKind::Waypoint
        } else if let Some((supply, ..)) = PICKUPS.into_iter().find(|(_, prefix, _)| is_named(prefix)) {
            MarkerKind::Pickup(supply)
        } else {
            return Ok(None);
        };
        Ok(Some(Self { name: node.name.into(), kind, position: node.position()? }))
    }

    /// The marker's position, if it is a spawn.
    pub(crate) fn spawn_position(&self) -> Option<Vec3> {
        matches!(self.kind, MarkerKind::Spawn { .. }).then_some(self.position)
    }
}

/// Drops each marker onto the floor. A spawn or waypoint also moves onto the navmesh, or is left out if that
/// is far, since a guard could neither leave nor reach it. A pickup may stay where it takes a jump to reach.
pub(crate) fn snap_to_floor(
    authored: Vec<AuthoredMarker>,
    navmesh: &Navmesh,
    solid: &Solid,
) -> (Markers, Vec<UnreachableMarker>) {
    let mut markers = Markers::default();
    let mut warnings = Vec::new();
    for AuthoredMarker { name, kind, position } in authored {
        let drop_m = solid.ray(position + Vec3::Y * Walker::STEP_M, Vec3::NEG_Y, Map::MAX_SIZE_M);
        let resting = position - Vec3::Y * drop_m.map_or(0.0, |drop_m| drop_m - Walker::STEP_M);
        let walkable = navmesh.nearest(position).map(|place| on_floor(solid, place));
        match kind {
            MarkerKind::Spawn { yaw } => {
                markers.spawns.extend(walkable.map(|position| Spawn { position, yaw }));
            }
            MarkerKind::Waypoint => markers.waypoints.extend(walkable),
            MarkerKind::Pickup(supply) => {
                markers.pickups.push((supply, resting));
                continue;
            }
        }
        if walkable.is_none_or(|place| place.distance(resting) > MAX_SILENT_MOVE_M) {
            warnings.push(UnreachableMarker { name, position, moved_to: walkable });
        }
    }
    (markers, warnings)
}

/// Spreads each kind of marker that the map lacks over its walkable area.
pub(crate) fn add_missing(markers: &mut Markers, navmesh: &Navmesh, solid: &Solid) {
    let candidates = candidate_places(navmesh);
    let mut places = farthest_first(&candidates).map(|place| on_floor(solid, place));
    if markers.spawns.is_empty() {
        let middle = navmesh.centres().iter().sum::<Vec3>() / navmesh.centres().len() as f32;
        let facing_in = |position: Vec3| Spawn { position, yaw: yaw_of(middle - position) };
        markers.spawns.extend(places.by_ref().take(DEFAULT_SPAWNS).map(facing_in));
    }
    if markers.pickups.is_empty() {
        for (supply, _, count) in PICKUPS {
            markers.pickups.extend(places.by_ref().take(count).map(|place| (supply, place)));
        }
    }
    if markers.waypoints.is_empty() {
        markers.waypoints.extend(places.take(DEFAULT_WAYPOINTS));
    }
}

fn on_floor(solid: &Solid, point: Vec3) -> Vec3 {
    Walker::floor(solid, point).map_or(point, |y| point.with_y(y))
}

/// The middle of each polygon. A plain floor has too few of those, so it also gets points toward the corners.
fn candidate_places(navmesh: &Navmesh) -> Vec<Vec3> {
    let mut places = navmesh.centres().to_vec();
    if places.len() < DEFAULT_SPAWNS {
        for (corners, &centre) in navmesh.polygons().iter().zip(navmesh.centres()) {
            let toward = |&corner: &Vec3| [0.2, 0.4, 0.6, 0.8].map(|share| centre.lerp(corner, share));
            places.extend(corners.iter().flat_map(toward).filter_map(|place| navmesh.nearest(place)));
        }
    }
    places
}

fn yaw_of(direction: Vec3) -> Angle {
    Angle::from_radians(libm::atan2f(-direction.x, -direction.z))
}

/// Yields the candidate that is farthest from all those before it, and starts again when none is left.
fn farthest_first(candidates: &[Vec3]) -> impl Iterator<Item = Vec3> {
    // For each candidate, the squared distance to the nearest one that has been chosen.
    let mut gaps = vec![f32::INFINITY; candidates.len()];
    std::iter::from_fn(move || {
        if gaps.iter().all(|&gap| gap == 0.0) {
            gaps.fill(f32::INFINITY);
        }
        let (&chosen, _) = candidates.iter().zip(&gaps).max_by(|(_, a), (_, b)| a.total_cmp(b))?;
        for (gap, candidate) in gaps.iter_mut().zip(candidates) {
            *gap = gap.min(candidate.distance_squared(chosen));
        }
        Some(chosen)
    })
}

//! Places spread over all of a map's floor, from which entrances, supplies and objectives are chosen.

use glam::Vec3;
use sortie_core::Rng;
use sortie_map::{Map, Navmesh, Place, Walker};

use crate::budget::MAX_SPOTS;

/// There is about one spot for this much floor, within the limits on their number.
const AREA_PER_SPOT_M2: f32 = 5.0;
const MIN_SPOTS: usize = 128;
/// This many of the map's waypoints are spots too, so that a small level on a vast backdrop has enough.
const MAX_WAYPOINTS: usize = 256;
/// No spot is used that is this near to a jump pad or a barrel.
const PROP_CLEARANCE_M: f32 = 2.0;

/// Random points on the navmesh. They differ from round to round.
pub(crate) struct Spots(Vec<Vec3>);

impl Spots {
    pub(crate) fn new(map: &Map, rng: &mut Rng) -> Self {
        let polygons = map.navmesh.polygons();
        let area_m2 = |corners: &Vec<Vec3>| f64::from(Navmesh::area_m2(corners).max(0.0));
        let total_m2: f64 = polygons.iter().map(area_m2).sum();
        let count = ((total_m2 as f32 / AREA_PER_SPOT_M2) as usize).clamp(MIN_SPOTS, MAX_SPOTS);
        let mut spots = Vec::with_capacity(count);
        let mut passed_m2 = 0.0;
        for corners in polygons {
            passed_m2 += area_m2(corners);
            while spots.len() < (count as f64 * passed_m2 / total_m2) as usize {
                spots.push(random_point_in(corners, rng));
            }
        }
        let waypoints = &map.markers.waypoints;
        spots.extend(waypoints.iter().step_by(waypoints.len().div_ceil(MAX_WAYPOINTS).max(1)));
        Self(spots)
    }

    /// The `count` spots of least cost, the cheapest first. A spot with no cost is left out.
    pub(crate) fn cheapest(&self, count: usize, mut cost: impl FnMut(Vec3) -> Option<f32>) -> Vec<Vec3> {
        let by_cost = |a: &(f32, Vec3), b: &(f32, Vec3)| a.0.total_cmp(&b.0);
        let mut ranked: Vec<_> = self.0.iter().filter_map(|&spot| Some((cost(spot)?, spot))).collect();
        if ranked.len() > count {
            ranked.select_nth_unstable_by(count, by_cost);
            ranked.truncate(count);
        }
        ranked.sort_by(by_cost);
        ranked.into_iter().map(|(_, spot)| spot).collect()
    }
}

/// Where a body would stand at a spot, if it has room there. The point is on the real floor, which the navmesh
/// follows only roughly.
pub(crate) fn footing(map: &Map, spot: Vec3) -> Option<Place> {
    let markers = &map.markers;
    let mut props = markers.pads.iter().map(|pad| &pad.position).chain(&markers.barrels);
    if props.any(|prop| prop.distance(spot) < PROP_CLEARANCE_M) {
        return None;
    }
    let point = Walker::settle(&map.solid, spot)?;
    Some(Place { point, ..map.navmesh.locate(point)? })
}

/// A point of a convex polygon, where every point is as likely as any other.
fn random_point_in(corners: &[Vec3], rng: &mut Rng) -> Vec3 {
    let mut left_m2 = rng.between(0.0, 1.0) * Navmesh::area_m2(corners);
    let mut triangle = [corners[0]; 3];
    for edge in corners[1..].windows(2) {
        triangle = [corners[0], edge[0], edge[1]];
        left_m2 -= Navmesh::area_m2(&triangle);
        if left_m2 <= 0.0 {
            break;
        }
    }
    let across = triangle[1].lerp(triangle[2], rng.between(0.0, 1.0));
    triangle[0].lerp(across, rng.between(0.0, 1.0).sqrt())
}

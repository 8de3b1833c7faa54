//! Finds the ledges that are short cuts for a body that mantles.

use glam::Vec3;
use sortie_map::{Crossing, Link, LinkKind, Moves, Navmesh, Solid, Walker};

use super::links::is_link_needed;
use crate::brinks::{Brink, brinks_of};

/// A lower ledge is jumped onto, and a higher one is out of reach.
const HEIGHTS_M: [f32; 2] = [1.3, 2.3];
/// A mantle starts this far out from the edge of the upper floor, and ends this far in.
const OUT_M: f32 = 1.2;
const IN_M: f32 = 0.2;
/// No more brinks than this are looked at, and no more mantles tried, whatever the map.
const MAX_BRINKS: usize = 200_000;
const MAX_TRIALS: usize = 2000;

/// The mantles between the floors of a navmesh that save a long way round.
pub(crate) fn find_mantles(mut navmesh: Navmesh, solid: &Solid) -> Vec<Link> {
    let brinks = (0..navmesh.polygons().len()).flat_map(|polygon| brinks_of(&navmesh, polygon));
    let ledges = brinks.take(MAX_BRINKS).filter_map(|brink| mantle_onto(brink, &navmesh, solid));
    let candidates: Vec<Link> = ledges.collect();
    let mut mantles = Vec::new();
    for &link in candidates.iter().step_by(candidates.len().div_ceil(MAX_TRIALS).max(1)) {
        let [from, to] = link.ends();
        if is_link_needed(&navmesh, Moves::ALL, from, to) && is_crossed(link, solid) {
            navmesh.add_link(link);
            mantles.push(link);
        }
    }
    mantles
}

fn mantle_onto(Brink { place, outward, .. }: Brink, navmesh: &Navmesh, solid: &Solid) -> Option<Link> {
    let [lowest_m, highest_m] = HEIGHTS_M;
    let below = navmesh.under(place.point + outward * OUT_M - Vec3::Y * lowest_m, highest_m - lowest_m)?;
    let above =
        navmesh.under(place.point - outward * IN_M + Vec3::Y * Walker::STEP_M, 2.0 * Walker::STEP_M)?;
    let on_ground = |point: Vec3| Walker::floor(solid, point).map(|y| point.with_y(y));
    Some(Link {
        polygons: [below.polygon, above.polygon],
        from: on_ground(below.point)?,
        to: on_ground(above.point)?,
        kind: LinkKind::Mantle,
        is_one_way: false,
    })
}

fn is_crossed(link: Link, solid: &Solid) -> bool {
    let mut crossing = Crossing::new(link);
    while !crossing.is_over() {
        crossing.step(solid);
        let has_fallen_back =
            crossing.body.grounded && crossing.body.feet.y < link.to.y - 2.0 * Walker::STEP_M;
        if has_fallen_back {
            return false;
        }
    }
    link.is_crossed_by(&crossing.body)
}

//! Choosing where an objective is, on any map.

use std::f32::consts::TAU;

use glam::Vec3;
use sortie_core::{Angle, Rng};
use sortie_map::{Map, Moves, Place, Walker};

use crate::Look;
use crate::budget::SITE_TRIES;
use crate::director::spots::{Spots, footing};

/// The spots that are ranked by how much room they have.
const SHORTLIST: usize = 24;
/// Room is measured at this many points on a circle round a spot. Each that is off the floor costs as much as
/// being so many metres too near or too far.
const ROOM_PROBES: u8 = 8;
const ROOM_M: f32 = 2.5;
const CRAMPED_COST_M: f32 = 2.0;
/// A site keeps this far from the latest few, if it can, so that the party sees the whole map.
const APART_M: f32 = 25.0;
const REMEMBERED_SITES: usize = 6;
/// The path to a site is at most this many times the greatest distance that was asked for.
const DETOUR_FACTOR: f32 = 1.8;
/// The shares of the distance that are tried in turn. The smaller are for a party that is shut in a small part of
/// the map.
const DISTANCE_SHARES: [f32; 4] = [1.0, 0.5, 0.25, 0.1];

pub(crate) struct SiteFinder {
    pub(super) rng: Rng,
    earlier: Vec<Vec3>,
}

impl SiteFinder {
    pub(crate) fn new(seed: u64) -> Self {
        Self { rng: Rng::new(seed), earlier: Vec::new() }
    }

    /// A place with a path from `from` and another back, as nearly within those distances as the map allows. If
    /// there is none, it is `from` itself.
    pub(super) fn find(&mut self, map: &Map, spots: &Spots, from: Vec3, distance_m: [f32; 2]) -> Vec3 {
        let found = starting_place(map, spots, from).and_then(|start| {
            let mut shares = DISTANCE_SHARES.into_iter();
            shares.find_map(|share| self.search(map, spots, start, distance_m.map(|it| it * share)))
        });
        let site = found.unwrap_or_else(|| Walker::floor_under(&map.solid, from));
        self.earlier.truncate(REMEMBERED_SITES - 1);
        self.earlier.insert(0, site);
        site
    }

    fn search(
        &mut self,
        map: &Map,
        spots: &Spots,
        start: Place,
        [least_m, most_m]: [f32; 2],
    ) -> Option<Vec3> {
        let apart_m = APART_M.min(least_m);
        let shortlist = spots.cheapest(SHORTLIST, |spot| {
            let distance_m = spot.distance(start.point);
            let crowding_m: f32 =
                self.earlier.iter().map(|site| (apart_m - site.distance(spot)).max(0.0)).sum();
            let cost_m = (least_m - distance_m).max(0.0) + crowding_m / 2.0;
            (distance_m <= most_m).then(|| cost_m + self.rng.between(0.0, least_m / 4.0))
        });
        let mut ranked: Vec<(f32, Place)> = Vec::new();
        for (rank, spot) in shortlist.into_iter().enumerate() {
            let cost_m = rank as f32 / 4.0 + CRAMPED_COST_M * cramped_sides(map, spot) as f32;
            ranked.extend(footing(map, spot).map(|place| (cost_m, place)));
        }
        ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
        let leads = |from, to| map.navmesh.is_within_reach(Moves::BASIC, from, to, DETOUR_FACTOR * most_m);
        let mut places = ranked.into_iter().take(SITE_TRIES).map(|(_, place)| place);
        places.find(|&place| leads(start, place) && leads(place, start)).map(|place| place.point)
    }
}

/// The place on the navmesh from which a body at `feet` would set out. For one who is on a roof or over a void, it is
/// the nearest spot.
fn starting_place(map: &Map, spots: &Spots, feet: Vec3) -> Option<Place> {
    map.navmesh.locate(Walker::floor_under(&map.solid, feet)).or_else(|| {
        let nearest = spots.cheapest(SITE_TRIES, |spot| Some(spot.distance(feet)));
        nearest.into_iter().find_map(|spot| footing(map, spot))
    })
}

fn cramped_sides(map: &Map, spot: Vec3) -> usize {
    let is_off_floor = |&probe: &u8| {
        let way = Look::level(Angle::from_radians(TAU * f32::from(probe) / f32::from(ROOM_PROBES))).forward();
        map.navmesh.under(spot + way * ROOM_M + Vec3::Y * 0.7, 1.4).is_none()
    };
    (0..ROOM_PROBES).filter(is_off_floor).count()
}

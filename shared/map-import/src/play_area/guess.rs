//! Guesses which floor is the level, in a map that has no spawns.
//!
//! A level is where the walls and the cover are, so a floor scores the length of those along its edges. A roof and
//! the inside of a block have none. The ground round a building has only that building's own.

use glam::{Vec2, Vec3, Vec3Swizzles};
use sortie_map::{Map, Solid};

use super::Floors;
use super::survey::{Sample, mean};
use crate::brinks::{Brink, brinks_of};

/// No smaller floor makes a map. It is about what a square of 2 m has.
const MIN_FLOOR_M2: f32 = 3.0;
/// This many of the largest areas are compared.
const MAX_CANDIDATES: usize = 128;
/// Of an area with more polygons than this, only a sample is searched for walls.
const MAX_SEARCHED_POLYGONS: usize = 4000;
/// A wall is looked for this far from the floor's edge, at this height. It leans by at most 30°.
const WALL_REACH_M: f32 = 0.9;
const WALL_HEIGHT_M: f32 = 0.7;
const MAX_WALL_NORMAL_Y: f32 = 0.5;
/// Bare floor scores this for each metre of its side, so that it decides only where there are no walls.
const BARE_FACTOR: f32 = 0.1;
/// Under a ceiling, walls and bare floor score this much more.
const COVERED_WALL_BONUS: f32 = 0.5;
const COVERED_BARE_BONUS: f32 = 2.0;
/// A sealed room that is smaller than this is a hut in the level, and not the level.
const HUT_M2: f32 = 60.0;
/// A floor with less wall than this has nothing on it.
const MIN_WALLS_M: f32 = 10.0;
/// What is left of the score of a hut, a roof with a parapet, and water or the bed under it.
const HUT_FACTOR: f32 = 0.02;
const ROOF_FACTOR: f32 = 0.2;
const WATER_FACTOR: f32 = 0.001;
/// What is left of the walls inside a block, which are those of things that are sunk in it, or of props in a room
/// whose own walls face outward.
const BLOCK_FACTOR: f32 = 0.3;
/// A floor that scores this share of the winner's is worth a warning. So is ground that has more on it than that.
const RIVAL_SHARE: f32 = 0.6;

/// The area that is most like a level, and another that comes close, if one does.
pub(super) fn guess(floors: &Floors) -> Option<(usize, Option<usize>)> {
    let area_m2 = &floors.areas.area_m2;
    let mut largest: Vec<_> = (0..area_m2.len()).filter(|&area| area_m2[area] >= MIN_FLOOR_M2).collect();
    largest.sort_by(|&a, &b| area_m2[b].total_cmp(&area_m2[a]));
    let candidates: Vec<_> =
        largest.into_iter().take(MAX_CANDIDATES).map(|area| Candidate::new(area, floors)).collect();
    let mut scores: Vec<_> = candidates.iter().map(|it| (it.score(&candidates, floors), it)).collect();
    scores.sort_by(|a, b| b.0.total_cmp(&a.0));
    let (&(best_score, best), others) = scores.split_first()?;
    let is_rival = |&&(score, other): &&(f32, &Candidate)| {
        let has_more_on_it =
            other.is_ground_round(best) && other.walls_m > best.outline_m() + 2.0 * MIN_WALLS_M;
        score >= RIVAL_SHARE * best_score || has_more_on_it
    };
    Some((best.area, others.iter().find(is_rival).map(|(_, rival)| rival.area)))
}

struct Candidate {
    area: usize,
    area_m2: f32,
    bounds: (Vec3, Vec3),
    walls_m: f32,
    samples: Vec<Sample>,
    /// The share of it that has a ceiling.
    covered: f32,
}

impl Candidate {
    fn new(area: usize, floors: &Floors) -> Self {
        let polygons = &floors.areas.polygons[area];
        let corners = polygons.iter().flat_map(|&polygon| &floors.navmesh.polygons()[polygon]);
        let bounds = corners
            .fold((Vec3::INFINITY, Vec3::NEG_INFINITY), |(low, high), &it| (low.min(it), high.max(it)));
        let stride = polygons.len().div_ceil(MAX_SEARCHED_POLYGONS);
        let brinks = polygons.iter().step_by(stride).flat_map(|&polygon| brinks_of(floors.navmesh, polygon));
        let walls = brinks.filter(|brink| faces_a_wall(brink, floors.solid));
        let walls_m = walls.map(|brink| brink.length_m).sum::<f32>() * stride as f32;
        let samples = floors.samples(area);
        let covered = mean(&samples, |sample| f32::from(sample.is_covered));
        Self { area, area_m2: floors.areas.area_m2[area], bounds, walls_m, samples, covered }
    }

    fn score(&self, all: &[Self], floors: &Floors) -> f32 {
        let occupants = all.iter().filter(|other| self.is_ground_round(other));
        let own_walls_m =
            self.walls_m - occupants.map(|other| 1.1 * other.outline_m() + 8.0).fold(0.0, f32::max);
        let open_share = 1.0 - mean(&self.samples, |sample| f32::from(sample.is_inside_a_block));
        let bare = BARE_FACTOR * self.area_m2.sqrt() * (open_share + 0.001);
        let mut score =
            own_walls_m.max(0.0) * open_share.max(BLOCK_FACTOR) * (1.0 + COVERED_WALL_BONUS * self.covered)
                + bare * (1.0 + COVERED_BARE_BONUS * self.covered);
        for (applies, factor) in [
            (self.area_m2 < HUT_M2, HUT_FACTOR),
            (self.is_roof(all, floors), ROOF_FACTOR),
            (floors.water.is_some_and(|water| self.is_wet(water)), WATER_FACTOR),
        ] {
            score *= if applies { factor } else { 1.0 };
        }
        score
    }

    /// The length of the rectangle round it.
    fn outline_m(&self) -> f32 {
        2.0 * (self.bounds.1 - self.bounds.0).xz().element_sum()
    }

    /// Whether it is open ground on which the other stands, as a building or a deck with things of its own.
    fn is_ground_round(&self, other: &Self) -> bool {
        let margins = [other.bounds.0 - self.bounds.0, self.bounds.1 - other.bounds.1];
        self.covered < 0.5
            && (HUT_M2..self.area_m2 / 2.0).contains(&other.area_m2)
            && other.walls_m >= MIN_WALLS_M
            && margins.iter().all(|margin| margin.xz().cmpge(Vec2::ZERO).all())
            && margins[0].y > -1.0
    }

    /// Whether it is open to the sky, and lies over rooms.
    fn is_roof(&self, all: &[Self], floors: &Floors) -> bool {
        let is_room = |area: usize| {
            all.iter().any(|other| {
                other.area == area && other.covered > 0.8 && other.walls_m >= other.outline_m() / 2.0
            })
        };
        let is_over_a_room = |sample: &Sample| {
            let below = floors.navmesh.under(sample.point - Vec3::Y, Map::MAX_SIZE_M);
            f32::from(below.is_some_and(|below| is_room(floors.areas.of_polygon[below.polygon as usize])))
        };
        self.covered < 0.2 && mean(&self.samples, is_over_a_room) > 0.4
    }

    fn is_wet(&self, water: &Solid) -> bool {
        let is_wet =
            |sample: &Sample| water.ray(sample.point - Vec3::Y * 0.4, Vec3::Y, Map::MAX_SIZE_M).is_some();
        mean(&self.samples, |sample| f32::from(is_wet(sample))) > 0.7
    }
}

/// A wall's back does not count: that is what the inside of a block looks like.
fn faces_a_wall(brink: &Brink, solid: &Solid) -> bool {
    let hit = solid.ray_hit(brink.place.point + Vec3::Y * WALL_HEIGHT_M, brink.outward, WALL_REACH_M);
    hit.is_some_and(|hit| !hit.is_back && hit.normal.y.abs() <= MAX_WALL_NORMAL_Y)
}

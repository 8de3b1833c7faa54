//! Chooses fair bases for the flags on a map that marks none, or only one.

use glam::Vec3;
use sortie_map::{Navmesh, PathStep, Spawn};

/// A path that ends further than this from its goal does not get there.
const SHORT_OF_GOAL_M: f32 = 1.0;
/// A pair's length counts for its fairness to this power, so a fair pair beats one that is a little longer.
const FAIRNESS_POWER: i32 = 3;
/// Paths are searched for only this many pairs, which look best by their straight distance and their spawns.
const MAX_WALKED_PAIRS: usize = 64;
/// Of more spawns than this, only a sample counts.
const MAX_SPAWNS: usize = 256;

/// Picks one of each team's `choices`, which are never empty. The best two are far apart on foot, as far one way
/// as the other, and have as many spawns on their sides, equally near.
pub(super) fn choose_bases(choices: [&[Vec3]; 2], spawns: &[Spawn], navmesh: &Navmesh) -> [Vec3; 2] {
    let spawns: Vec<Spawn> = spawns.iter().copied().step_by(spawns.len().div_ceil(MAX_SPAWNS)).collect();
    let pairs = choices[0].iter().flat_map(|&sun| choices[1].iter().map(move |&moon| [sun, moon]));
    let mut pairs: Vec<_> = pairs.map(|pair| (spawn_fairness(pair, &spawns), pair)).collect();
    let promise =
        |&(fairness, [sun, moon]): &(f32, [Vec3; 2])| sun.distance(moon) * fairness.powi(FAIRNESS_POWER);
    pairs.sort_by(|a, b| promise(b).total_cmp(&promise(a)));
    let merits = pairs.iter().take(MAX_WALKED_PAIRS).filter_map(|&(fairness, [sun, moon])| {
        let ways_m = [path_length_m(navmesh, sun, moon)?, path_length_m(navmesh, moon, sun)?];
        Some((ways_m[0].min(ways_m[1]) * (fairness * ratio(ways_m)).powi(FAIRNESS_POWER), [sun, moon]))
    });
    merits.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or(pairs[0]).1
}

/// The place halfway along the path between two bases.
pub(super) fn halfway([sun, moon]: [Vec3; 2], navmesh: &Navmesh) -> Vec3 {
    let points = path_points(navmesh, sun, moon).unwrap_or_else(|| vec![sun, moon]);
    let mut left_m = length_m(&points) / 2.0;
    for leg in points.windows(2) {
        if left_m <= leg[0].distance(leg[1]) {
            return leg[0].move_towards(leg[1], left_m);
        }
        left_m -= leg[0].distance(leg[1]);
    }
    moon
}

/// How alike two bases' sides are, from 0 to 1. A team spawns wherever is nearer to its own base.
fn spawn_fairness([sun, moon]: [Vec3; 2], spawns: &[Spawn]) -> f32 {
    let side = |own: Vec3, other: Vec3| {
        let distances = spawns.iter().map(|spawn| [own, other].map(|base| spawn.position.distance(base)));
        let own_m: Vec<f32> =
            distances.filter(|[own_m, other_m]| own_m < other_m).map(|[it, _]| it).collect();
        (own_m.len() as f32, own_m.iter().sum::<f32>() / own_m.len().max(1) as f32)
    };
    let [(sun_count, sun_mean_m), (moon_count, moon_mean_m)] = [side(sun, moon), side(moon, sun)];
    ratio([sun_count, moon_count]) * ratio([sun_mean_m, moon_mean_m])
}

/// The smaller of two amounts as a share of the larger.
fn ratio([one, other]: [f32; 2]) -> f32 {
    one.min(other) / one.max(other).max(f32::MIN_POSITIVE)
}

fn path_length_m(navmesh: &Navmesh, from: Vec3, to: Vec3) -> Option<f32> {
    path_points(navmesh, from, to).map(|points| length_m(&points))
}

fn path_points(navmesh: &Navmesh, from: Vec3, to: Vec3) -> Option<Vec<Vec3>> {
    let steps = navmesh.path(from, to)?.into_iter().map(PathStep::end);
    let points: Vec<Vec3> = std::iter::once(from).chain(steps).collect();
    (points[points.len() - 1].distance(to) <= SHORT_OF_GOAL_M).then_some(points)
}

fn length_m(points: &[Vec3]) -> f32 {
    points.windows(2).map(|leg| leg[0].distance(leg[1])).sum()
}

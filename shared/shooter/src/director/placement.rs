//! The search for a place near a player at which something can appear. It is spread over several ticks.

use glam::Vec3;
use sortie_core::Rng;
use sortie_map::Moves;

use super::party::distance_to_party_m;
use super::sight::{is_hidden, is_off_screen};
use super::spots::{Spots, footing};
use crate::budget::PLACEMENT_TRIES;
use crate::world::World;

/// After this many spots have failed a standard, the search goes on to the next.
const TRIES_PER_STANDARD: usize = 40;
/// How much lying along the bearing counts for in ranking a spot, where chance counts for 1.
const BEARING_WEIGHT: f32 = 0.3;

/// How well a place must be concealed from the players.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Concealment {
    Hidden,
    OffScreen,
    /// It may be in full view, and so is chosen as far away as is allowed.
    Exposed,
}

/// What a place must be like.
#[derive(Clone, Copy, Debug)]
pub(super) struct Standard {
    concealment: Concealment,
    /// The least distance from every player, and the greatest from the one that the search is for.
    distance_m: [f32; 2],
    /// The longest path between the place and that player. With `None` there need not be one.
    path_m: Option<f32>,
}

const fn standard(concealment: Concealment, distance_m: [f32; 2], path_m: Option<f32>) -> Standard {
    Standard { concealment, distance_m, path_m }
}

/// How soon the guards from an entrance must be in the fight. Each begins at a later one of [`FOR_GUARDS`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Haste {
    Ambush,
    Prompt,
    Usual,
}

/// The standards for a guard's entrance, from the nearest to the last resort. The later ones are for open ground,
/// tiny maps, and players on a perch that nothing leads to.
const FOR_GUARDS: [Standard; 9] = [
    standard(Concealment::Hidden, [6.0, 15.0], Some(17.0)),
    standard(Concealment::Hidden, [10.0, 22.0], Some(26.0)),
    standard(Concealment::Hidden, [14.0, 28.0], Some(34.0)),
    standard(Concealment::Hidden, [8.0, 40.0], Some(48.0)),
    standard(Concealment::Hidden, [4.0, 14.0], Some(48.0)),
    standard(Concealment::OffScreen, [16.0, 32.0], Some(48.0)),
    standard(Concealment::Exposed, [6.0, 32.0], Some(64.0)),
    standard(Concealment::Exposed, [3.0, 32.0], None),
    standard(Concealment::Exposed, [0.0, f32::INFINITY], None),
];

/// The standards for a supply. One that nobody can fetch is of no use, so this search can fail.
const FOR_SUPPLIES: [Standard; 4] = [
    standard(Concealment::Hidden, [4.0, 14.0], Some(20.0)),
    standard(Concealment::Hidden, [3.0, 24.0], Some(32.0)),
    standard(Concealment::OffScreen, [3.0, 12.0], Some(20.0)),
    standard(Concealment::Exposed, [0.0, 10.0], Some(20.0)),
];

impl Standard {
    /// Whether a place is far enough from the players, and concealed well enough, as they stand now.
    pub(super) fn is_discreet(self, world: &World, feet: Vec3) -> bool {
        distance_to_party_m(world, feet) >= self.distance_m[0]
            && match self.concealment {
                Concealment::Hidden => is_hidden(world, feet),
                Concealment::OffScreen => is_off_screen(world, feet),
                Concealment::Exposed => true,
            }
    }
}

/// The state of a search after a tick.
pub(super) enum Progress {
    Searching,
    /// The place, and the standard that it meets.
    Found(Vec3, Standard),
    Failed,
}

pub(super) struct Placement {
    /// The standards that have not been given up yet. The first is the one being tried.
    standards: &'static [Standard],
    /// Whether a path must also lead from the player to the place.
    is_round_trip: bool,
    /// The feet of the player that the search is for.
    pub(super) near: Vec3,
    /// A unit vector from that player along which places are preferred, or zero.
    bearing: Vec3,
    /// The spots still to try for the present standard, the best last. It is `None` until they are ranked.
    candidates: Option<Vec<Vec3>>,
}

impl Placement {
    pub(super) fn for_guards(near: Vec3, bearing: Vec3, haste: Haste) -> Self {
        Self {
            standards: &FOR_GUARDS[haste as usize..],
            is_round_trip: false,
            near,
            bearing,
            candidates: None,
        }
    }

    pub(super) fn for_supply(near: Vec3, bearing: Vec3) -> Self {
        Self { standards: &FOR_SUPPLIES, is_round_trip: true, near, bearing, candidates: None }
    }

    /// Tries this tick's share of the spots.
    pub(super) fn step(&mut self, world: &World, spots: &Spots, rng: &mut Rng) -> Progress {
        let Some(&standard) = self.standards.first() else { return Progress::Failed };
        let mut candidates = self.candidates.take().unwrap_or_else(|| self.rank(standard, spots, rng));
        for _ in 0..PLACEMENT_TRIES {
            let Some(spot) = candidates.pop() else {
                self.standards = &self.standards[1..];
                return Progress::Searching;
            };
            if let Some(feet) = self.try_spot(world, standard, spot) {
                return Progress::Found(feet, standard);
            }
        }
        self.candidates = Some(candidates);
        Progress::Searching
    }

    fn rank(&self, standard: Standard, spots: &Spots, rng: &mut Rng) -> Vec<Vec3> {
        let [least_m, most_m] = standard.distance_m;
        let mut ranked = spots.cheapest(TRIES_PER_STANDARD, |spot| {
            let (direction, distance_m) = (spot - self.near).normalize_and_length();
            (least_m..=most_m).contains(&distance_m).then(|| match standard.concealment {
                Concealment::Exposed if most_m.is_infinite() => distance_m,
                Concealment::Exposed => rng.between(0.0, 4.0) - distance_m,
                Concealment::OffScreen => rng.between(0.0, 1.0),
                Concealment::Hidden => rng.between(0.0, 1.0) - BEARING_WEIGHT * direction.dot(self.bearing),
            })
        });
        ranked.reverse();
        ranked
    }

    fn try_spot(&self, world: &World, standard: Standard, spot: Vec3) -> Option<Vec3> {
        let navmesh = &world.map.navmesh;
        let place = footing(&world.map, spot).filter(|place| standard.is_discreet(world, place.point))?;
        // No path leads to a player who is far off the navmesh, so then none is asked for.
        let has_path = standard.path_m.zip(navmesh.locate(self.near)).is_none_or(|(path_m, player)| {
            navmesh.is_within_reach(Moves::BASIC, place, player, path_m)
                && (!self.is_round_trip || navmesh.is_within_reach(Moves::BASIC, player, place, path_m))
        });
        has_path.then_some(place.point)
    }
}

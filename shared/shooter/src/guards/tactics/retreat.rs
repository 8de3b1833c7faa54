//! Giving ground: falling back to safety, and a sniper's move to a new place to fire from.

use glam::Vec3;
use sortie_core::{TICK_HZ, Tick};

use super::Course;
use crate::guards::{Guard, GuardContext, ground};
use crate::shortlist::cheapest_first;

/// A guard weighs the places at these distances, in this many directions.
const DISTANCES_M: [f32; 2] = [7.0, 12.0];
const DIRECTIONS: u8 = 10;
/// It searches for a path to this many of the best, and takes none that is longer than this.
const PATHS: usize = 2;
const MAX_WAY_M: f32 = 22.0;
/// A place must be this far from where the guard is. A safe one must also be this much farther from the threat.
const MIN_MOVE_M: f32 = 4.0;
/// The way may lead this much nearer to the threat.
const SLACK_M: f32 = 2.0;
/// What being out of sight is worth to a guard that falls back, in metres from the threat.
const HIDDEN_WORTH_M: f32 = 15.0;
/// What a metre of height is worth to a sniper, in metres from the threat.
const HEIGHT_WORTH: f32 = 3.0;
const MAX_RUN_TICKS: u32 = 5 * TICK_HZ;
/// A guard that has fallen back waits this long for help, and then fights on.
const WAIT_TICKS: u32 = 150;

#[derive(Clone, Copy, Debug)]
pub(in crate::guards) struct Retreat {
    to: Vec3,
    threat: Vec3,
    has_arrived: bool,
    /// When the guard stops running, or once it has arrived, when it stops waiting.
    until: Tick,
    wait_ticks: u32,
}

impl Retreat {
    /// A retreat to a place that is farther from the threat. It is out of sight and near `refuge` if it can be.
    pub(super) fn to_safety(
        guard: &Guard,
        threat: Vec3,
        refuge: Option<Vec3>,
        context: &GuardContext,
    ) -> Option<Self> {
        let least_m = guard.feet.distance(threat) + MIN_MOVE_M;
        Self::to_best_place(guard, threat, WAIT_TICKS, context, |place| {
            let distance_m = Some(place.distance(threat)).filter(|&distance_m| distance_m >= least_m)?;
            let hidden_m = if ground::is_exposed(context.map, place, threat) { 0.0 } else { HIDDEN_WORTH_M };
            Some(distance_m + hidden_m - refuge.map_or(0.0, |refuge| refuge.distance(place)))
        })
    }

    /// A sniper's move to a far or high place that is still in range and in sight of the threat.
    pub(super) fn to_vantage(guard: &Guard, threat: Vec3, context: &GuardContext) -> Option<Self> {
        let range_m = context.tuning.specialists.keep_off_m..context.tuning.guard(guard.kind).attack_m;
        Self::to_best_place(guard, threat, 0, context, |place| {
            let distance_m = place.distance(threat);
            let is_usable = range_m.contains(&distance_m) && ground::is_exposed(context.map, place, threat);
            is_usable.then_some(distance_m + HEIGHT_WORTH * place.y)
        })
    }

    fn to_best_place(
        guard: &Guard,
        threat: Vec3,
        wait_ticks: u32,
        context: &GuardContext,
        worth_m: impl Fn(Vec3) -> Option<f32>,
    ) -> Option<Self> {
        let map = context.map;
        let feet = guard.feet;
        let around = ground::directions(DIRECTIONS).flat_map(|way| DISTANCES_M.map(|it| feet + way * it));
        let places = around.filter_map(|place| map.navmesh.nearest(place));
        let places = places.filter(|place| place.distance(feet) >= MIN_MOVE_M);
        let berth_m = (feet.distance(threat) - SLACK_M).min(context.tuning.specialists.keep_off_m);
        let is_reachable = |&place: &Vec3| {
            ground::path(map, feet, place).is_some_and(|way| {
                ground::length_m(&way) <= MAX_WAY_M && ground::closest_m(&way, threat) >= berth_m
            })
        };
        let ranked = cheapest_first(places.filter_map(|place| Some((-worth_m(place)?, place))));
        let to = ranked.take(PATHS).find(is_reachable)?;
        Some(Self { to, threat, has_arrived: false, until: context.now + MAX_RUN_TICKS, wait_ticks })
    }

    pub(super) fn course(self) -> Course {
        if self.has_arrived { Course::Stand } else { Course::Path(self.to) }
    }

    pub(super) fn is_hiding(self) -> bool {
        self.has_arrived
    }

    /// A guard that has arrived watches the way that it came from.
    pub(super) fn watched_place(self) -> Option<Vec3> {
        self.has_arrived.then_some(self.threat)
    }

    /// Notices the guard's arrival, and returns whether the retreat goes on.
    pub(super) fn update(&mut self, guard: &Guard, now: Tick) -> bool {
        if !self.has_arrived && guard.route.has_reached(self.to) {
            self.has_arrived = true;
            self.until = now + self.wait_ticks;
        }
        now < self.until
    }
}

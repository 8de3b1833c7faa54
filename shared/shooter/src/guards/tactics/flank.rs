//! Flanking: while one guard holds a player's attention, another goes round to their side.
//!
//! A player who sidesteps the bullets from the front moves along the flanker's line of fire, and is hit.

use std::ops::RangeInclusive;

use glam::Vec3;
use sortie_core::{PlayerId, TICK_HZ, Tick};

use super::team::Team;
use crate::guards::reports::{Report, Reports};
use crate::guards::{Guard, GuardContext, ground};
use crate::route::Route;
use crate::shortlist::cheapest_first;

/// A guard sets out to flank a player who is this far away.
const START_M: RangeInclusive<f32> = 6.0..=35.0;
/// A guard is on a player's flank when the cosine of the angle at the player, between it and the front, is less.
const FLANK_COSINE: f32 = 0.4;
/// The angles from the front at which a guard looks for a place to attack from, the best first.
const ANGLES_DEG: [f32; 3] = [95.0, 125.0, 70.0];
/// That place is at this share of the distance at which the guard stops to attack.
const RANGE_SHARE: f32 = 0.65;
/// The way there swings out through a place that is at most this far from the player.
const SWING_M: f32 = 8.0;
/// A way is no flank if it is longer than the first distance, or comes within the second of the player.
const MAX_WAY_M: f32 = 50.0;
const MIN_BERTH_M: f32 = 2.5;
/// What a swing in the player's view counts for, and a side that another guard is taking, as metres of running.
const EXPOSED_COST_M: f32 = 8.0;
const TAKEN_COST_M: f32 = 10.0;
/// A guard gives up on a player who is reported this far from where they were, or after this long.
const MOVED_M: f32 = 8.0;
const MAX_TICKS: u32 = 10 * TICK_HZ;
/// A place is passed within this distance.
const PASSED_M: f32 = 1.5;

#[derive(Clone, Copy, Debug)]
pub(in crate::guards) struct Flank {
    player: PlayerId,
    /// Where the player was when the guard set out, and the way from there to the front.
    pub(super) target: Vec3,
    front: Vec3,
    /// The place that the guard swings out through, until it has.
    via: Option<Vec3>,
    pub(super) to: Vec3,
    until: Tick,
}

impl Flank {
    /// Whether a guard at `feet` is on the same side of a player as the guard at the front, and behind that guard.
    pub(super) fn is_worthwhile(feet: Vec3, front: Vec3, target: Vec3) -> bool {
        let distance_m = feet.distance(target);
        START_M.contains(&distance_m)
            && distance_m >= front.distance(target)
            && ground::bearing(target, feet).dot(ground::bearing(target, front)) > FLANK_COSINE
    }

    /// Finds a way round to one side of the reported player. This takes two path searches at most.
    pub(super) fn plan(guard: &Guard, report: Report, team: &Team, context: &GuardContext) -> Option<Self> {
        let map = context.map;
        let target = report.place;
        let front = ground::bearing(target, team.front_against(report.player, context.now)?.1.feet);
        let range_m = RANGE_SHARE * context.tuning.guard(guard.kind).attack_m;
        let swing_m = guard.feet.distance(target).min(SWING_M);
        let place_at = |degrees: f32, distance_m: f32| {
            map.navmesh.nearest(target + ground::turned(front, degrees.to_radians()) * distance_m)
        };
        let way_round = |side: f32| {
            let (degrees, to) = ANGLES_DEG.into_iter().find_map(|degrees| {
                let to = place_at(side * degrees, range_m)?;
                let is_aside = ground::bearing(target, to).dot(front) < FLANK_COSINE;
                (is_aside && ground::is_exposed(map, to, target)).then_some((degrees, to))
            })?;
            let via = place_at(side * degrees / 2.0, swing_m)?;
            let mut cost_m = guard.feet.distance(via) + via.distance(to);
            if ground::is_exposed(map, via, target) {
                cost_m += EXPOSED_COST_M;
            }
            if team.flanks().any(|taken| (taken - target).dot(to - target) > 0.0) {
                cost_m += TAKEN_COST_M;
            }
            Some((cost_m, (via, to)))
        };
        let (via, to) = cheapest_first([1.0, -1.0].into_iter().filter_map(way_round)).next()?;
        let way = [ground::path(map, guard.feet, via)?, ground::path(map, via, to)?].concat();
        let is_sound = ground::length_m(&way) <= MAX_WAY_M
            && ground::closest_m(&way, target) >= MIN_BERTH_M.min(range_m / 2.0);
        let until = context.now + MAX_TICKS;
        is_sound.then_some(Self { player: report.player, target, front, via: Some(via), to, until })
    }

    pub(super) fn next_place(self) -> Vec3 {
        self.via.unwrap_or(self.to)
    }

    /// Moves on from the swing, and returns whether the guard is still on its way.
    pub(super) fn update(&mut self, guard: &mut Guard, reports: &Reports, context: &GuardContext) -> bool {
        let has_passed =
            |place: Vec3| guard.feet.distance(place) < PASSED_M || guard.route.has_reached(place);
        let has_arrived = has_passed(self.to);
        if self.via.take_if(|via| has_passed(*via)).is_some() {
            guard.route = Route::default();
        }
        let attack_m = context.tuning.guard(guard.kind).attack_m;
        let has_shot = guard.enemy_in_sight().is_some_and(|enemy| {
            let is_aside = ground::bearing(enemy.place, guard.feet).dot(self.front) < FLANK_COSINE;
            enemy.place.distance(guard.feet) < if is_aside { attack_m } else { attack_m / 2.0 }
        });
        let has_moved =
            reports.of(self.player, context.now).is_some_and(|it| it.place.distance(self.target) > MOVED_M);
        !(has_arrived || has_shot || has_moved) && context.now < self.until
    }
}

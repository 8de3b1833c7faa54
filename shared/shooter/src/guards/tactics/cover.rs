//! Taking cover: a guard runs behind something near, crouches, and comes out to fire a few times.

use glam::Vec3;
use sortie_core::{Rng, TICK_HZ, Tick};
use sortie_map::{Map, Walker};

use super::Course;
use super::team::Team;
use crate::combat::HEAD_M;
use crate::guards::behaviour::Behaviour;
use crate::guards::{Guard, GuardContext, ground, senses};
use crate::shortlist::cheapest_first;

/// A guard looks for cover in this many directions, and for this many strides in each.
const DIRECTIONS: u8 = 10;
const STRIDES: usize = 7;
/// A guard steps at most this many strides out from tall cover.
const PEEK_STRIDES: usize = 2;
/// The height of the top of a crouched body, and of a standing one's muzzle with a little to spare.
const CROUCHED_M: f32 = 1.05;
const FIRING_M: f32 = 1.3;
/// An enemy who is nearer than this would just walk round the cover.
const MIN_THREAT_M: f32 = 5.0;
/// A guard under fire takes cover within this multiple of the distance at which it stops to attack.
const UNDER_FIRE_FACTOR: f32 = 2.0;
/// Two guards do not hide nearer to each other than this.
const ELBOW_ROOM_M: f32 = 1.5;
const ARRIVAL_M: f32 = 0.3;
/// A guard that has not reached its cover after this long gives it up.
const MAX_RUN_TICKS: u32 = 2 * TICK_HZ;
/// A crouched guard that still sees its enemy after this long has been outflanked.
const SETTLE_TICKS: u32 = 20;
/// A guard moves on after it has come out this many times, so that a fight does not stall.
const PEEKS: u8 = 2;

#[derive(Clone, Copy, Debug)]
pub(in crate::guards) struct Cover {
    pub(super) hide: Vec3,
    /// The place from which the guard fires. Behind low cover it is `hide`.
    peek: Vec3,
    /// Where the enemy was last seen.
    pub(super) threat: Vec3,
    phase: Phase,
    since: Tick,
    until: Tick,
    peeks: u8,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Phase {
    Running,
    Hiding,
    Peeking,
}

impl Cover {
    /// Whether a guard would look for cover from an enemy at that distance.
    pub(super) fn is_worthwhile(guard: &Guard, distance_m: f32, context: &GuardContext) -> bool {
        let is_under_fire =
            guard.behaviour.enemy().is_some_and(|enemy| senses::is_threat(guard, enemy.player, context.now));
        let is_in_range = distance_m < UNDER_FIRE_FACTOR * context.tuning.guard(guard.kind).attack_m;
        distance_m >= MIN_THREAT_M
            && (matches!(guard.behaviour, Behaviour::Attack(_)) || (is_under_fire && is_in_range))
    }

    /// The nearest cover, a short straight run away, from which the guard can fire at `threat`.
    pub(super) fn find(guard: &Guard, threat: Vec3, team: &Team, context: &GuardContext) -> Option<Self> {
        let map = context.map;
        let is_usable = |&place: &Vec3| {
            place.distance(threat) >= MIN_THREAT_M
                && team.covers().all(|taken| taken.distance(place) > ELBOW_ROOM_M)
                && hides_crouched_body(map, place, threat)
        };
        let nearest_along =
            |direction| ground::strides(map, guard.feet, direction).take(STRIDES).find(is_usable);
        let here = Some(guard.feet).filter(is_usable);
        let places = here.into_iter().chain(ground::directions(DIRECTIONS).filter_map(nearest_along));
        let (hide, peek) = cheapest_first(places.map(|place| (place.distance(guard.feet), place)))
            .find_map(|hide| Some((hide, firing_place(map, hide, threat)?)))?;
        let now = context.now;
        Some(Self {
            hide,
            peek,
            threat,
            phase: Phase::Running,
            since: now,
            until: now + MAX_RUN_TICKS,
            peeks: 0,
        })
    }

    pub(super) fn course(self) -> Course {
        Course::Straight(if self.phase == Phase::Peeking { self.peek } else { self.hide })
    }

    pub(super) fn is_hiding(self) -> bool {
        self.phase == Phase::Hiding
    }

    /// Moves from one phase to the next, and returns whether the guard keeps to its cover.
    pub(super) fn update(&mut self, guard: &Guard, context: &GuardContext, rng: &mut Rng) -> bool {
        let now = context.now;
        let tuning = &context.tuning.tactics;
        let seen = guard.enemy_in_sight();
        self.threat = seen.map_or(self.threat, |enemy| enemy.place);
        let is_behind_cover = (guard.feet - self.hide).with_y(0.0).length() <= ARRIVAL_M;
        let is_time_up = now >= self.until;
        match self.phase {
            _ if self.threat.distance(guard.feet) < MIN_THREAT_M / 2.0 => return false,
            Phase::Running if is_behind_cover => self.enter(Phase::Hiding, tuning.hide_ticks, now, rng),
            Phase::Running => return !is_time_up,
            Phase::Hiding if seen.is_some() && now.since(self.since) >= SETTLE_TICKS => return false,
            Phase::Hiding if is_time_up => self.enter(Phase::Peeking, tuning.peek_ticks, now, rng),
            Phase::Peeking if is_time_up => {
                self.peeks += 1;
                self.phase = Phase::Running;
                self.until = now + MAX_RUN_TICKS;
                return self.peeks < PEEKS && seen.is_some();
            }
            Phase::Hiding | Phase::Peeking => {}
        }
        true
    }

    /// Begins a phase whose length varies, so that guards do not bob in step.
    fn enter(&mut self, phase: Phase, ticks: u16, now: Tick, rng: &mut Rng) {
        self.phase = phase;
        self.since = now;
        self.until = now + (f32::from(ticks) * rng.between(0.7, 1.3)) as u32;
    }
}

fn hides_crouched_body(map: &Map, place: Vec3, threat: Vec3) -> bool {
    let aside = ground::bearing(place, threat).cross(Vec3::Y) * Walker::RADIUS_M;
    let is_hidden = |edge: Vec3| !map.solid.is_clear(edge + Vec3::Y * CROUCHED_M, threat + Vec3::Y * HEAD_M);
    is_hidden(place + aside) && is_hidden(place - aside)
}

/// Where a guard that hides at `hide` can fire from: there if it stands up, or else a step to one side.
fn firing_place(map: &Map, hide: Vec3, threat: Vec3) -> Option<Vec3> {
    let aside = ground::bearing(hide, threat).cross(Vec3::Y);
    let steps =
        [aside, -aside].into_iter().flat_map(|way| ground::strides(map, hide, way).take(PEEK_STRIDES));
    // The muzzle is a little to the right of the body's axis, so both must be clear.
    let is_clear = |from: Vec3| map.solid.is_clear(from + Vec3::Y * FIRING_M, threat + Vec3::Y * HEAD_M);
    [hide]
        .into_iter()
        .chain(steps)
        .find(|&place| is_clear(place) && is_clear(place + aside * Walker::RADIUS_M))
}

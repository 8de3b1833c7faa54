//! How a bot moves against each kind of guard, while it keeps to its duty.

use glam::Vec3;
use sortie_core::{Angle, Observation, TICK_HZ};

use super::duty::Duty;
use super::targets::{Protection, guard_kind};
use crate::bot::Bot;
use crate::bot::navigation::Urgency;
use crate::bot::senses::Contact;
use crate::bot::terrain::{has_floor_ahead, has_room};
use crate::bot::weapons::{is_out_of_ammunition, preferred_range_m, should_strike};
use crate::{GuardKind, Look, Shooter, Stance, Weapon, Zone};

/// A bot that is on its way somewhere runs past a guard that is farther than this, unless it has been hit.
const ENGAGE_M: f32 = 25.0;
/// On its way to an objective, it stops to fight a guard within this distance. It does so only for the first of
/// these times in every second one, so that it gets there however many guards come.
const STAND_M: f32 = 14.0;
const STAND_TICKS: [u32; 2] = [4 * TICK_HZ, 10 * TICK_HZ];
/// It does not weave this near to a corner of its path.
const CORNER_M: f32 = 2.0;
/// It runs at a guard to strike it from within this distance.
const RUSH_M: f32 = 8.0;
/// It backs off from a swarmer that is nearer than this.
const SWARM_M: f32 = 7.0;
/// It circles the boss between these distances. The first is inside a slam's reach, which is what opens the armour.
const BOSS_RING_M: [f32; 2] = [4.5, 9.0];
/// It follows its path to a boss that is farther than this.
const BOSS_APPROACH_M: f32 = 13.0;
/// It turns back this far short of the edge of its station.
const EDGE_M: f32 = 0.9;
/// After holding its fire for this long, a bot shoots at the boss's armour, as that is better than nothing.
const MAX_HELD_FIRE_TICKS: u32 = 12 * TICK_HZ;

impl Bot {
    /// Whether the bot should slow down to fight that guard.
    pub(in crate::bot) fn is_guard_worth_fighting(
        &self,
        seen: &Observation<'_, Shooter>,
        enemy: &Contact,
    ) -> bool {
        let feet = seen.own.avatar.position.get();
        let distance_m = enemy.feet.distance(feet);
        if is_out_of_ammunition(&seen.own.avatar.arsenal) {
            return distance_m < RUSH_M;
        }
        self.navigator.urgency() < Urgency::Advance
            || distance_m < ENGAGE_M
            || self.coop.station_at(feet).is_some()
            || self.senses.is_startled(seen.tick)
            || guard_kind(&enemy.body) == Some(GuardKind::Sniper)
    }

    /// Whether the bot saves its bullets, as a shield or the boss's armour would turn them.
    pub(in crate::bot) fn holds_fire(&mut self, seen: &Observation<'_, Shooter>, enemy: &Contact) -> bool {
        let avatar = &seen.own.avatar;
        let protection = Protection::of(&enemy.body, avatar.position.get());
        if protection != Some(Protection::Armour) {
            self.coop.held_fire_ticks = 0;
            return protection.is_some() && avatar.arsenal.held() != Weapon::Launcher;
        }
        self.coop.held_fire_ticks += 1;
        self.coop.held_fire_ticks < MAX_HELD_FIRE_TICKS
    }

    /// Attacks a guard, and moves as its kind and the bot's duty ask.
    pub(in crate::bot) fn fight_guard(
        &mut self,
        seen: &Observation<'_, Shooter>,
        enemy: &Contact,
        course: Option<Vec3>,
    ) {
        self.attack(seen, enemy);
        let map = &seen.replica.map;
        let feet = seen.own.avatar.position.get();
        let station = self.coop.station_at(feet);
        let course = course.filter(|_| station.is_none());
        let urgency = self.navigator.urgency();
        let sideways = self.footwork.strafe(seen, self.aim.look.right(), &mut self.intent, &mut self.rng);
        let rush = self.rush(seen, enemy, sideways).filter(|_| urgency < Urgency::Urgent);
        if let Some(course) = course.filter(|_| rush.is_none() && self.presses_on(seen, enemy)) {
            let weave = (course + sideways * 0.7).normalize_or(course);
            let can_weave = urgency < Urgency::Urgent
                && self.navigator.route.straight_m(feet) > CORNER_M
                && has_room(map, feet, weave);
            let direction = self.follow_course(seen, if can_weave { weave } else { course });
            return self.run_at(direction);
        }
        self.footwork.rest(seen);
        let wish = rush.unwrap_or_else(|| {
            let wish = keep_range(seen, enemy, sideways).normalize_or_zero();
            station.map_or(wish, |zone| keep_within(zone, feet, wish))
        });
        let direction = self.avoid_hazards(seen, wish);
        self.run_at(if has_floor_ahead(map, feet, direction, 1.0) { direction } else { Vec3::ZERO });
    }

    /// Turns and sprints out of a danger.
    pub(in crate::bot) fn flee(&mut self, seen: &Observation<'_, Shooter>, way: Vec3) {
        self.aim.turn_to(Look::along(way));
        self.footwork.rest(seen);
        self.intent.sprinting = self.skill.agility.sprints;
        self.run_at(way);
    }

    /// Whether the bot follows its path as it fights.
    fn presses_on(&self, seen: &Observation<'_, Shooter>, enemy: &Contact) -> bool {
        let avatar = &seen.own.avatar;
        let feet = avatar.position.get();
        let distance_m = enemy.feet.distance(feet);
        let is_boss = guard_kind(&enemy.body) == Some(GuardKind::Warden);
        match self.navigator.urgency() {
            Urgency::Urgent | Urgency::Escape => true,
            Urgency::Advance => {
                let may_stand = matches!(self.coop.duty, Some(Duty::Occupy(_) | Duty::Fetch(_)));
                !(may_stand && distance_m < STAND_M && seen.tick.0 % STAND_TICKS[1] < STAND_TICKS[0])
            }
            Urgency::Roam | Urgency::Optional if is_boss => distance_m > BOSS_APPROACH_M,
            Urgency::Roam | Urgency::Optional => {
                distance_m > preferred_range_m(avatar.arsenal.held())
                    || is_out_of_ammunition(&avatar.arsenal)
                    || Protection::of(&enemy.body, feet).is_some()
            }
        }
    }

    /// The way to a guard that the bot had better strike than shoot, if it is a short run over level floor. A
    /// shield is approached on a curve, which may lead round it first.
    fn rush(&self, seen: &Observation<'_, Shooter>, enemy: &Contact, sideways: Vec3) -> Option<Vec3> {
        let avatar = &seen.own.avatar;
        let feet = avatar.position.get();
        let way = enemy.feet - feet;
        let toward = way.with_y(0.0).normalize_or_zero();
        let is_shield = Protection::of(&enemy.body, feet) == Some(Protection::Shield);
        let wants_to = is_shield || is_out_of_ammunition(&avatar.arsenal) || should_strike(seen, enemy, 1.5);
        let can_run =
            || way.y.abs() < 1.0 && has_room(&seen.replica.map, feet, toward * way.length().min(2.0));
        (wants_to && way.length() < RUSH_M && can_run()).then(|| {
            let is_in_reach = way.length() < 0.7 * seen.replica.setup.tuning.melee.reach_m;
            match (is_in_reach, is_shield) {
                (true, _) => sideways / 2.0,
                (false, true) => (toward + round_to_back(enemy, feet) * 0.8).normalize_or_zero(),
                (false, false) => toward,
            }
        })
    }
}

/// The way that keeps the bot at its best distance from that guard, and on its best side.
fn keep_range(seen: &Observation<'_, Shooter>, enemy: &Contact, sideways: Vec3) -> Vec3 {
    let avatar = &seen.own.avatar;
    let feet = avatar.position.get();
    let (toward, distance_m) = (enemy.feet - feet).with_y(0.0).normalize_and_length();
    let has_room = |way: Vec3| has_room(&seen.replica.map, feet, way);
    let is_behind = Look::level(Angle::from_coarse(enemy.body.yaw)).forward().dot(toward) > 0.8;
    let round =
        Some(round_to_back(enemy, feet)).filter(|&way| !is_behind && has_room(way)).unwrap_or(sideways);
    match guard_kind(&enemy.body) {
        Some(GuardKind::Warden) if distance_m < BOSS_RING_M[0] => round - toward,
        Some(GuardKind::Warden) if distance_m > BOSS_RING_M[1] => round + toward,
        Some(GuardKind::Warden) => round,
        Some(GuardKind::Swarmer) if distance_m < SWARM_M && has_room(-toward) => sideways / 3.0 - toward,
        _ if enemy.body.stance.contains(Stance::SHIELDED) => round,
        _ if distance_m < preferred_range_m(avatar.arsenal.held()) / 2.0 => sideways - toward,
        _ => sideways,
    }
}

/// The level direction that leads round a guard by the shorter way to its back.
fn round_to_back(enemy: &Contact, feet: Vec3) -> Vec3 {
    let tangent = (feet - enemy.feet).cross(Vec3::Y).normalize_or(Vec3::X);
    let facing = Look::level(Angle::from_coarse(enemy.body.yaw)).forward();
    // A guard that faces the bot has no shorter way round it, and the bot must not dither between the two.
    if facing.dot(tangent) > 0.3 { -tangent } else { tangent }
}

/// Bends a level direction that leads out of a zone, so that it runs along the edge and a little inward.
fn keep_within(zone: Zone, feet: Vec3, wish: Vec3) -> Vec3 {
    if zone.contains(feet + wish * EDGE_M) {
        return wish;
    }
    let inward = (zone.centre.get() - feet).with_y(0.0).normalize_or_zero();
    (wish.reject_from_normalized(inward) + inward * 0.7).normalize_or_zero()
}

//! What a bot does with an enemy in sight: it fires, strikes, keeps its range, hides, throws and pings.

use glam::Vec3;
use sortie_core::{Coarse, Observation, TICK_HZ};

use super::coop::Protection;
use super::cover::DUCK_M;
use super::navigation::Urgency;
use super::senses::Contact;
use super::team::is_carrier;
use super::terrain::has_floor_ahead;
use super::weapons::{
    aim_point, best_weapon, is_rocket_blocked, preferred_range_m, should_strike, weapon_to_reload,
};
use super::{Bot, is_cooperative};
use crate::{Command, HandAction, Look, Shooter, Weapon};

/// A bot that wants to strike runs at an enemy within the first share of a strike's reach, and strikes within the
/// second.
const CHARGE_REACHES: f32 = 1.5;
const STRIKE_REACHES: f32 = 0.9;
/// A bot that advances runs past an enemy who is farther than this, unless it has been hit.
const ADVANCE_M: f32 = 15.0;
/// A bot that escapes fights only an enemy who is within this distance, and within this angle of its course.
const IN_THE_WAY_M: f32 = 12.0;
const IN_THE_WAY_COSINE: f32 = 0.7;
/// A bot slows to this share of its speed for each metre that is left to its cover.
const BRAKING_PER_M: f32 = 2.0;
/// A bot pings at most this often.
const PING_EVERY_TICKS: u32 = 30 * TICK_HZ;

impl Bot {
    /// Whether the bot should slow down to fight that enemy, as its goal is not too pressing for that.
    pub(super) fn is_worth_fighting(
        &self,
        seen: &Observation<'_, Shooter>,
        enemy: &Contact,
        course: Option<Vec3>,
    ) -> bool {
        let Some(course) = course else { return true };
        if is_cooperative(seen) {
            return self.is_guard_worth_fighting(seen, enemy);
        }
        let (direction, distance_m) = (enemy.feet - seen.own.avatar.position.get()).normalize_and_length();
        match self.navigator.urgency() {
            Urgency::Advance => {
                distance_m < ADVANCE_M || self.senses.is_startled(seen.tick) || is_carrier(seen, &enemy.body)
            }
            Urgency::Escape => distance_m < IN_THE_WAY_M && course.dot(direction) > IN_THE_WAY_COSINE,
            _ => true,
        }
    }

    /// Attacks the enemy and strafes, while it keeps to the range that suits the weapon in hand, or to its course.
    pub(super) fn fight(&mut self, seen: &Observation<'_, Shooter>, enemy: &Contact, course: Option<Vec3>) {
        self.attack(seen, enemy);
        let urgency = self.navigator.urgency();
        if let Some(course) = course.filter(|_| urgency >= Urgency::Urgent) {
            let direction = self.follow_course(seen, course);
            return self.run_at(direction);
        }
        self.footwork.rest(seen);
        let avatar = &seen.own.avatar;
        let feet = avatar.position.get();
        let (toward, distance_m) = (enemy.feet - feet).with_y(0.0).normalize_and_length();
        let sideways = self.footwork.strafe(seen, self.aim.look.right(), &mut self.intent, &mut self.rng);
        let preferred_m = preferred_range_m(avatar.arsenal.held());
        let wish = match course {
            _ if should_strike(seen, enemy, STRIKE_REACHES) => Vec3::ZERO,
            _ if should_strike(seen, enemy, CHARGE_REACHES) => toward,
            Some(course) if urgency == Urgency::Advance => course + sideways / 2.0,
            Some(course) if distance_m > preferred_m => course + sideways,
            _ if distance_m < preferred_m / 2.0 => sideways - toward,
            _ => sideways,
        };
        let direction = self.avoid_hazards(seen, wish.normalize_or_zero());
        let is_safe = has_floor_ahead(&seen.replica.map, feet, direction, 1.0);
        self.run_at(if is_safe { direction } else { Vec3::ZERO });
    }

    /// Aims at the enemy or at a barrel beside them, and fires or strikes once the aim is good.
    pub(super) fn attack(&mut self, seen: &Observation<'_, Shooter>, enemy: &Contact) {
        let avatar = &seen.own.avatar;
        let muzzle = avatar.muzzle(&self.intent);
        let point = self.senses.barrel.unwrap_or_else(|| aim_point(seen, muzzle, enemy, &self.skill));
        let goal = self.aim.track([muzzle, point], &self.skill, seen.tick, &mut self.rng);
        self.intent.set_weapon(best_weapon(&avatar.arsenal, enemy.point.distance(muzzle)));
        let Some(goal) = goal.filter(|&goal| self.aim.is_on(goal)) else { return };
        if enemy.seen_at != seen.tick || avatar.hands.action() != HandAction::Free {
            return;
        }
        if should_strike(seen, enemy, STRIKE_REACHES) {
            self.intent.strikes.press();
        } else if self.senses.barrel.is_none() && self.holds_fire(seen, enemy) {
            if Protection::of(&enemy.body, muzzle) == Some(Protection::Armour) {
                self.reload(seen);
            }
        } else if avatar.arsenal.held() == Weapon::Launcher {
            self.intent.firing = self.aim.has_settled_on(goal)
                && !is_rocket_blocked(seen, muzzle, self.aim.look.forward(), point.distance(muzzle));
        } else {
            self.intent.firing = true;
        }
    }

    /// Runs to cover and crouches there. The bot fires for as long as it can see the enemy, and then reloads.
    pub(super) fn hide(&mut self, seen: &Observation<'_, Shooter>, place: Vec3) {
        match self.senses.opponent(seen.tick) {
            Some(enemy) => self.attack(seen, &enemy),
            None => self.reload(seen),
        }
        let way = (place - seen.own.avatar.position.get()).with_y(0.0);
        self.intent.crouching = way.length() < DUCK_M;
        self.footwork.rest(seen);
        self.run_at(way * BRAKING_PER_M);
    }

    /// Stands and cooks a grenade, or lets it go.
    pub(super) fn throw(&mut self, seen: &Observation<'_, Shooter>, aim: Look) {
        self.aim.turn_to(aim);
        let is_hurried = self.senses.is_startled(seen.tick)
            || self.senses.opponent(seen.tick).is_some()
            || self.coop.dangers.is_alarmed();
        self.intent.cooking = self.grenadier.keeps_cooking(seen, self.aim.has_settled_on(aim), is_hurried);
        self.footwork.rest(seen);
        self.run_at(Vec3::ZERO);
    }

    /// Fills the magazines that are low, one after the other.
    pub(super) fn reload(&mut self, seen: &Observation<'_, Shooter>) {
        let arsenal = &seen.own.avatar.arsenal;
        if arsenal.reloading_until().is_none()
            && seen.own.avatar.hands.action() == HandAction::Free
            && let Some(weapon) = weapon_to_reload(seen)
        {
            self.intent.set_weapon(weapon);
            self.intent.reloads.press();
        }
    }

    /// Marks the enemy for the team, unless the team has a mark to look at already.
    pub(super) fn ping(&mut self, seen: &Observation<'_, Shooter>) -> Option<Command> {
        let enemy = self.senses.contact?;
        let is_quiet = seen.replica.marks(seen.tick).next().is_none();
        let has_listener = seen.replica.setup.rules.has_teams() || self.coop.is_worth_a_ping(&enemy);
        if !has_listener || !is_quiet || seen.tick < self.next_ping {
            return None;
        }
        self.next_ping = seen.tick + PING_EVERY_TICKS;
        Some(Command::Mark { at: Coarse::new(enemy.point), enemy: enemy.body.fighter() })
    }
}

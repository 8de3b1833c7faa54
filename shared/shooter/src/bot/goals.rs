//! Choosing where a bot goes: to a flag, to supplies, after an enemy, or just somewhere new.

use std::collections::VecDeque;

use glam::Vec3;
use sortie_core::{Observation, Rng, TICK_S};
use sortie_map::Supply;

use super::flags::FlagPlay;
use super::navigation::{Goal, Navigator, Urgency};
use super::senses::Contact;
use super::skill::Skill;
use crate::{Shooter, Weapon, pickups};

/// How far a bot goes for a pickup that it needs, or to a team-mate's mark.
const NEED_M: f32 = 45.0;
/// How far a bot goes for a pickup that it could merely use.
const WANT_M: f32 = 12.0;
/// A bot that has a part to play for a flag goes only this share of those distances.
const ON_DUTY_SHARE: f32 = 0.25;
/// A bot sets out to reach the overdrive this long before it appears.
const EARLY_S: f32 = 2.0;
/// A bot remembers this many of its places, which is about four minutes' worth, and has passed all that is this
/// near to one.
const HISTORY_LENGTH: usize = 256;
const PASSED_M: f32 = 4.0;
const WAYPOINT_TRIES: usize = 4;

/// What a bot's choice of a goal rests on.
pub(super) struct Situation<'a> {
    pub(super) seen: &'a Observation<'a, Shooter>,
    pub(super) skill: &'a Skill,
    pub(super) navigator: &'a Navigator,
    pub(super) contact: Option<Contact>,
}

#[derive(Default)]
pub(super) struct GoalChooser {
    pub(super) flag_play: FlagPlay,
    /// Where the bot was at its latest choices of a goal.
    history: VecDeque<Vec3>,
}

impl GoalChooser {
    pub(super) fn choose(&mut self, situation: &Situation, rng: &mut Rng) -> Option<Goal> {
        // A carrier has nowhere to go but home, and so keeps trying.
        let is_kept =
            |goal: &Goal| goal.urgency == Urgency::Escape || !situation.navigator.has_given_up_on(goal.place);
        let duty = self.flag_play.goal(situation, rng).filter(is_kept);
        let goal = match duty {
            Some(goal) if goal.urgency >= Urgency::Urgent => duty,
            Some(_) => situation.supplies(ON_DUTY_SHARE).or(duty),
            None => situation.supplies(1.0).or_else(|| situation.quarry()),
        };
        self.or_roam(goal, situation, rng)
    }

    /// Notes where the bot is, and gives it somewhere to roam to if it has no goal.
    pub(super) fn or_roam(
        &mut self,
        goal: Option<Goal>,
        situation: &Situation,
        rng: &mut Rng,
    ) -> Option<Goal> {
        self.history.truncate(HISTORY_LENGTH - 1);
        self.history.push_front(situation.feet());
        goal.or_else(|| {
            let waypoints = &situation.seen.replica.map.markers.waypoints;
            let place = situation.navigator.roaming_to().or_else(|| self.fresh_waypoint(waypoints, rng))?;
            Some(Urgency::Roam.at(place))
        })
    }

    /// A random waypoint, and if a few tries find one, one that the bot has not passed lately.
    fn fresh_waypoint(&self, waypoints: &[Vec3], rng: &mut Rng) -> Option<Vec3> {
        let is_fresh =
            |waypoint: &Vec3| self.history.iter().all(|place| place.distance(*waypoint) > PASSED_M);
        let fresh = (0..WAYPOINT_TRIES).filter_map(|_| rng.pick(waypoints).copied()).find(is_fresh);
        fresh.or_else(|| rng.pick(waypoints).copied())
    }
}

impl Situation<'_> {
    pub(super) fn feet(&self) -> Vec3 {
        self.seen.own.avatar.position.get()
    }

    /// A pickup within that share of the usual distances.
    fn supplies(&self, share: f32) -> Option<Goal> {
        self.needed_supply(share).or_else(|| self.wanted_supply(share))
    }

    /// Health for a bot that is badly hurt, or ammunition for one that has run out.
    pub(super) fn needed_supply(&self, share: f32) -> Option<Goal> {
        Some(Urgency::Urgent.at(self.nearest(NEED_M * share, needed_pickups(self.seen))?))
    }

    /// A prize, or else anything near that the bot could use.
    pub(super) fn wanted_supply(&self, share: f32) -> Option<Goal> {
        let seen = self.seen;
        let prize_m = self.skill.prize_m * share;
        let is_prize = |supply| matches!(supply, Supply::Armour | Supply::Launcher);
        let place = self
            .nearest(2.0 * prize_m, overdrives(seen))
            .or_else(|| self.nearest(prize_m, useful_pickups(seen, is_prize)))
            .or_else(|| self.nearest(WANT_M * share, useful_pickups(seen, |_| true)));
        Some(Urgency::Optional.at(place?))
    }

    /// The nearest guard, the place at which the bot last saw a hostile player, or a team-mate's mark.
    pub(super) fn quarry(&self) -> Option<Goal> {
        let seen = self.seen;
        let is_ahead = |place: &Vec3| place.distance(self.feet()) > PASSED_M;
        let trail = self.contact.filter(|enemy| enemy.body.kind.is_player()).map(|enemy| enemy.feet);
        let marks = seen.replica.marks(seen.tick).filter(|mark| mark.by != seen.replica.me);
        let place = self
            .nearest(f32::MAX, guards(seen))
            .or_else(|| self.nearest(NEED_M, trail.into_iter().filter(is_ahead)))
            .or_else(|| self.nearest(NEED_M, marks.map(|mark| mark.at.get()).filter(is_ahead)));
        place.map(|place| Urgency::Optional.at(place))
    }

    /// The way to a goal can lead away from it, as to a stair. So the present goal counts as the nearest, or the
    /// bot would turn back and forth between two.
    fn nearest(&self, within_m: f32, places: impl Iterator<Item = Vec3>) -> Option<Vec3> {
        let distance_m =
            |place| if self.navigator.is_bound_for(place) { 0.0 } else { place.distance(self.feet()) };
        places
            .map(|place| (distance_m(place), place))
            .filter(|&(distance_m, place)| distance_m <= within_m && !self.navigator.has_given_up_on(place))
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .map(|(_, place)| place)
    }
}

fn needed_pickups(seen: &Observation<'_, Shooter>) -> impl Iterator<Item = Vec3> {
    let avatar = &seen.own.avatar;
    pickups_of(seen, |supply| match supply {
        Supply::Health => avatar.health <= seen.replica.full_health() / 2,
        Supply::Ammo => avatar.arsenal.rounds(Weapon::Rifle).is_some_and(|(_, reserve)| reserve == 0),
        _ => false,
    })
}

fn useful_pickups(
    seen: &Observation<'_, Shooter>,
    is_wanted: impl Fn(Supply) -> bool,
) -> impl Iterator<Item = Vec3> {
    let tuning = &seen.replica.setup.tuning;
    pickups_of(seen, move |supply| {
        is_wanted(supply) && pickups::apply(supply, &mut seen.own.avatar.clone(), seen.tick, tuning)
    })
}

/// The places of the map's pickups and the director's drops that hold a wanted supply.
fn pickups_of(
    seen: &Observation<'_, Shooter>,
    is_wanted: impl Fn(Supply) -> bool,
) -> impl Iterator<Item = Vec3> {
    let pickups = seen.replica.map.markers.pickups.iter().enumerate();
    let pickups = pickups.filter(|&(index, _)| seen.own.status.has_pickup(index)).map(|(_, &pickup)| pickup);
    let drops = seen.replica.setup.mission.drops.iter().map(|drop| (drop.supply, drop.at.get()));
    pickups.chain(drops).filter(move |&(supply, _)| is_wanted(supply)).map(|(_, place)| place)
}

/// The places at which the overdrive lies, or will by the time that the bot has run there.
fn overdrives(seen: &Observation<'_, Shooter>) -> impl Iterator<Item = Vec3> {
    let tuning = &seen.replica.setup.tuning;
    let appears_at = seen.replica.next_overdrive(seen.tick);
    let wait_s = appears_at.map_or(f32::INFINITY, |at| at.since(seen.tick) as f32 * TICK_S);
    let run_m = (wait_s - EARLY_S) * tuning.player.run_mps;
    let pickups = seen.replica.map.markers.pickups.iter().enumerate();
    pickups.filter_map(move |(index, &(supply, place))| {
        let is_due =
            || seen.own.status.has_pickup(index) || place.distance(seen.own.avatar.position.get()) >= run_m;
        (supply == Supply::Overdrive && is_due()).then_some(place)
    })
}

/// Every client is sent every guard, so a bot may hunt them. Where hostile players are is withheld.
fn guards(seen: &Observation<'_, Shooter>) -> impl Iterator<Item = Vec3> {
    let bodies = seen.others.iter().map(|(_, body)| &body.to);
    let guards = bodies.filter(|body| !body.kind.is_player() && seen.replica.is_target(body));
    guards.map(|body| body.position.get())
}

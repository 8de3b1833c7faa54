//! Choosing where a bot goes, and following the path there.

use std::collections::VecDeque;

use glam::Vec3;
use sortie_core::{Observation, Rng, Tick};
use sortie_map::{Link, Supply};

use crate::route::Route;
use crate::{Shooter, Weapon, pickups};

/// A bot chooses a goal this often, plus a random delay that keeps bots from all choosing in one tick.
const CHOOSE_EVERY_TICKS: u32 = 45;
const MAX_CHOICE_DELAY_TICKS: u32 = 15;
/// How far a bot goes for a pickup that it needs, or for a downed team-mate.
const NEED_M: f32 = 45.0;
/// How far a bot goes for a pickup that it could merely use.
const WANT_M: f32 = 12.0;
/// A path that ends further than this from its goal does not get there.
const SHORT_OF_GOAL_M: f32 = 1.5;
/// A bot gives its goal up when it has been stuck, or has missed a jump, this many times on the way.
const MAX_SETBACKS: u8 = 3;
/// It then ignores that goal for this long.
const IGNORE_TICKS: u32 = 1200;
/// A goal that has moved no further than this is still the same one.
const SAME_GOAL_M: f32 = 1.0;
/// A bot remembers this many of its places, which is about four minutes' worth, and has passed all that is this
/// near to one.
const HISTORY_LENGTH: usize = 256;
const PASSED_M: f32 = 4.0;
const WAYPOINT_TRIES: usize = 4;

#[derive(Default)]
pub(super) struct Navigator {
    goal: Option<NavigationGoal>,
    route: Route,
    next_choice: Tick,
    /// Whether the goal is waiting for a path search, because the room's budget had run out.
    needs_path: bool,
    /// How often the bot has failed on the way to this goal.
    setbacks: u8,
    /// The goals that could not be reached lately, and when each was given up.
    given_up: Vec<(Vec3, Tick)>,
    /// Where the bot was at its latest choices of a goal.
    history: VecDeque<Vec3>,
}

#[derive(Clone, Copy)]
enum NavigationGoal {
    /// A place worth running to even under fire: a downed team-mate, or supplies that the bot needs.
    Urgent(Vec3),
    /// A useful pickup, or the nearest guard.
    Optional(Vec3),
    /// A waypoint, which is kept until it is reached.
    Roam(Vec3),
}

impl NavigationGoal {
    fn place(self) -> Vec3 {
        let (Self::Urgent(place) | Self::Optional(place) | Self::Roam(place)) = self;
        place
    }
}

impl Navigator {
    pub(super) fn is_urgent(&self) -> bool {
        matches!(self.goal, Some(NavigationGoal::Urgent(_)))
    }

    /// The link that the path takes next, if it starts within that distance.
    pub(super) fn link_within(&self, feet: Vec3, distance_m: f32) -> Option<Link> {
        self.route.link_within(feet, distance_m)
    }

    /// Goes on from the end of a link, or finds a new path if the bot has come down somewhere else.
    pub(super) fn finish_link(&mut self, link: Link, is_crossed: bool, now: Tick) {
        if is_crossed {
            self.route.finish_link(link, now);
        } else {
            self.note_setback(now);
        }
    }

    /// Drops the path, as the bot cannot follow it from where it is.
    pub(super) fn note_setback(&mut self, now: Tick) {
        self.route = Route::default();
        self.needs_path = true;
        self.setbacks += 1;
        if self.setbacks >= MAX_SETBACKS {
            self.give_up(now);
        }
    }

    /// Returns the level unit vector along which to run, or `None` if the bot has arrived.
    pub(super) fn course(&mut self, seen: &Observation<'_, Shooter>, rng: &mut Rng) -> Option<Vec3> {
        let feet = seen.own.avatar.position.get();
        let now = seen.tick;
        if now >= self.next_choice {
            self.next_choice = now + CHOOSE_EVERY_TICKS + rng.below(MAX_CHOICE_DELAY_TICKS);
            self.given_up.retain(|&(_, at)| now.since(at) < IGNORE_TICKS);
            self.history.truncate(HISTORY_LENGTH - 1);
            self.history.push_front(feet);
            let previous = self.goal.map(NavigationGoal::place);
            self.goal = self.choose_goal(seen, rng);
            let place = self.goal?.place();
            if previous.is_none_or(|previous| previous.distance(place) > SAME_GOAL_M) {
                self.setbacks = 0;
            }
            self.needs_path =
                self.route.is_outdated(feet, place, now) || self.route.heading(feet, now).is_none();
        }
        // From the air, the nearest floor may be one that the bot will not land on.
        if self.needs_path
            && seen.own.avatar.grounded
            && let Some(goal) = self.goal
            && seen.searches.try_spend(1)
        {
            self.route.plan(&seen.replica.map.navmesh, feet, goal.place(), now);
            self.needs_path = false;
            // The bot goes as near as it can, since a guard that it cannot reach may be shot from there.
            let is_short = self.route.end().is_none_or(|end| end.distance(goal.place()) > SHORT_OF_GOAL_M);
            if is_short && self.route.heading(feet, now).is_none() {
                self.give_up(now);
            }
        }
        self.route.heading(feet, now)
    }

    fn give_up(&mut self, now: Tick) {
        self.given_up.extend(self.goal.take().map(|goal| (goal.place(), now)));
        self.next_choice = self.next_choice.min(now + MAX_CHOICE_DELAY_TICKS);
        self.setbacks = 0;
    }

    fn choose_goal(&self, seen: &Observation<'_, Shooter>, rng: &mut Rng) -> Option<NavigationGoal> {
        let feet = seen.own.avatar.position.get();
        // The way to a goal can lead away from it, as to a stair. So the present goal counts as the nearest, or the
        // bot would turn back and forth between two.
        let distance_m = |place: Vec3| match self.goal {
            Some(goal) if goal.place().distance(place) <= SAME_GOAL_M => 0.0,
            _ => place.distance(feet),
        };
        let nearest = |within_m: f32, places: &mut dyn Iterator<Item = Vec3>| {
            places
                .map(|place| (distance_m(place), place))
                .filter(|&(distance_m, place)| distance_m <= within_m && !self.has_given_up_on(place))
                .min_by(|a, b| a.0.total_cmp(&b.0))
                .map(|(_, place)| place)
        };
        let urgent = nearest(NEED_M, &mut needed_pickups(seen))
            .or_else(|| nearest(NEED_M, &mut downed_team_mates(seen)));
        if let Some(place) = urgent {
            return Some(NavigationGoal::Urgent(place));
        }
        let optional =
            nearest(WANT_M, &mut useful_pickups(seen)).or_else(|| nearest(f32::MAX, &mut guards(seen)));
        if let Some(place) = optional {
            return Some(NavigationGoal::Optional(place));
        }
        match self.goal {
            Some(NavigationGoal::Roam(place)) if !self.route.has_reached(place) => self.goal,
            _ => self.fresh_waypoint(&seen.replica.map.markers.waypoints, rng).map(NavigationGoal::Roam),
        }
    }

    /// A random waypoint, and if a few tries find one, one that the bot has not passed lately.
    fn fresh_waypoint(&self, waypoints: &[Vec3], rng: &mut Rng) -> Option<Vec3> {
        let is_fresh =
            |waypoint: &Vec3| self.history.iter().all(|place| place.distance(*waypoint) > PASSED_M);
        let fresh = (0..WAYPOINT_TRIES).filter_map(|_| rng.pick(waypoints).copied()).find(is_fresh);
        fresh.or_else(|| rng.pick(waypoints).copied())
    }

    fn has_given_up_on(&self, place: Vec3) -> bool {
        self.given_up.iter().any(|(goal, _)| goal.distance(place) <= SAME_GOAL_M)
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

fn useful_pickups(seen: &Observation<'_, Shooter>) -> impl Iterator<Item = Vec3> {
    let tuning = &seen.replica.setup.tuning;
    pickups_of(seen, |supply| pickups::apply(supply, &mut seen.own.avatar.clone(), seen.tick, tuning))
}

fn pickups_of(
    seen: &Observation<'_, Shooter>,
    is_wanted: impl Fn(Supply) -> bool,
) -> impl Iterator<Item = Vec3> {
    let pickups = seen.replica.map.markers.pickups.iter().enumerate();
    let wanted =
        pickups.filter(move |&(index, &(supply, _))| seen.own.status.has_pickup(index) && is_wanted(supply));
    wanted.map(|(_, &(_, place))| place)
}

fn downed_team_mates(seen: &Observation<'_, Shooter>) -> impl Iterator<Item = Vec3> {
    let bodies = seen.others.iter().map(|(_, body)| &body.to);
    let downed = bodies
        .filter(|body| !body.is_alive() && body.fighter().is_some_and(|who| !seen.replica.is_hostile(who)));
    downed.map(|body| body.position.get())
}

/// A bot hunts only guards. Where hostile players are is withheld from clients, so a bot must not use it.
fn guards(seen: &Observation<'_, Shooter>) -> impl Iterator<Item = Vec3> {
    let bodies = seen.others.iter().map(|(_, body)| &body.to);
    let guards = bodies.filter(|body| !body.kind.is_player() && seen.replica.is_target(body));
    guards.map(|body| body.position.get())
}

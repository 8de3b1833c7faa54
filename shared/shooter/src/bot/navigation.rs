//! Following the path to a bot's goal, and giving up on a goal that it cannot reach.

use glam::Vec3;
use sortie_core::{Observation, Rng, Tick};
use sortie_map::{Link, Moves};

use super::terrain::Hazard;
use crate::Shooter;
use crate::route::Route;

/// A bot chooses a goal this often, plus a random delay that keeps bots from all choosing in one tick.
const CHOOSE_EVERY_TICKS: u32 = 45;
const MAX_CHOICE_DELAY_TICKS: u32 = 15;
/// A bot takes at least this long to think again after an arrival or some news.
const RETHINK_TICKS: u32 = 4;
/// A path that ends further than this from its goal does not get there.
const SHORT_OF_GOAL_M: f32 = 1.5;
/// A bot gives its goal up when it has been stuck, or has missed a jump, this many times on the way.
const MAX_SETBACKS: u8 = 3;
/// It then ignores that goal for this long.
const IGNORE_TICKS: u32 = 1200;
/// A goal that has moved no further than this is still the same one.
const SAME_GOAL_M: f32 = 1.0;

/// A place that a bot is going to.
#[derive(Clone, Copy)]
pub(super) struct Goal {
    pub(super) place: Vec3,
    pub(super) urgency: Urgency,
}

/// What becomes of a goal when the bot meets an enemy.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Urgency {
    /// The fight comes first. The goal is only somewhere to go, and is kept until it is reached.
    Roam,
    /// The fight comes first.
    Optional,
    /// The bot strafes as it advances.
    Advance,
    /// The bot runs straight on, and fires as it goes.
    Urgent,
    /// The bot sprints on, and fires only at an enemy who is in its way.
    Escape,
}

impl Urgency {
    pub(super) fn at(self, place: Vec3) -> Goal {
        Goal { place, urgency: self }
    }
}

#[derive(Default)]
pub(super) struct Navigator {
    goal: Option<Goal>,
    pub(super) route: Route,
    next_choice: Tick,
    /// Whether the goal is waiting for a path search, because the room's budget had run out.
    needs_path: bool,
    /// Whether the bot had a way to go in the last tick.
    is_under_way: bool,
    /// How often the bot has failed on the way to this goal.
    setbacks: u8,
    /// The goals that could not be reached lately, and when each was given up.
    given_up: Vec<(Vec3, Tick)>,
}

impl Navigator {
    pub(super) fn urgency(&self) -> Urgency {
        self.goal.map_or(Urgency::Roam, |goal| goal.urgency)
    }

    /// Whether the bot is on its way to that place.
    pub(super) fn is_bound_for(&self, place: Vec3) -> bool {
        self.goal.is_some_and(|goal| goal.place.distance(place) <= SAME_GOAL_M)
    }

    /// The place that the bot is roaming to, unless it has got there.
    pub(super) fn roaming_to(&self) -> Option<Vec3> {
        let goal = self.goal.filter(|goal| goal.urgency == Urgency::Roam);
        goal.map(|goal| goal.place).filter(|&place| !self.route.has_reached(place))
    }

    pub(super) fn has_given_up_on(&self, place: Vec3) -> bool {
        self.given_up.iter().any(|(goal, _)| goal.distance(place) <= SAME_GOAL_M)
    }

    /// Takes it back if the bot has given up the goal that was set last, and returns whether it had.
    pub(super) fn take_back_giving_up(&mut self) -> bool {
        self.goal.is_none() && self.given_up.pop().is_some()
    }

    pub(super) fn is_choice_due(&self, now: Tick) -> bool {
        now >= self.next_choice
    }

    /// Has the next goal chosen in a moment, and not before.
    pub(super) fn rethink(&mut self, now: Tick, rng: &mut Rng) {
        self.next_choice = now + RETHINK_TICKS + rng.below(MAX_CHOICE_DELAY_TICKS);
    }

    pub(super) fn set_goal(&mut self, goal: Option<Goal>, feet: Vec3, now: Tick, rng: &mut Rng) {
        self.next_choice = now + CHOOSE_EVERY_TICKS + rng.below(MAX_CHOICE_DELAY_TICKS);
        self.given_up.retain(|&(_, at)| now.since(at) < IGNORE_TICKS);
        if let Some(Goal { place, .. }) = goal {
            if !self.is_bound_for(place) {
                self.setbacks = 0;
            }
            self.needs_path |= self.route.is_outdated(feet, place, now) || self.route.end().is_none();
        }
        self.goal = goal;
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
    pub(super) fn course(&mut self, seen: &Observation<'_, Shooter>, moves: Moves) -> Option<Vec3> {
        let map = &seen.replica.map;
        let feet = seen.own.avatar.position.get();
        let now = seen.tick;
        let goal = self.goal?.place;
        // From the air, the nearest floor may be one that the bot will not land on.
        if self.needs_path && seen.own.avatar.grounded && seen.searches.try_spend(1) {
            self.route.plan_using(moves, &map.navmesh, feet, goal, now);
            self.needs_path = false;
            // The bot goes as near as it can, since a guard that it cannot reach may be shot from there.
            let is_short = self.route.end().is_none_or(|end| end.distance(goal) > SHORT_OF_GOAL_M);
            if is_short && self.route.heading(feet, now).is_none() {
                self.give_up(now);
            }
        }
        if let Some(pad) = Hazard::pad_near(map, feet) {
            self.route.skip_corner_if(|corner| pad.contains(corner), feet, now);
        }
        let heading = self.route.heading(feet, now);
        if std::mem::replace(&mut self.is_under_way, heading.is_some()) && heading.is_none() {
            self.next_choice = self.next_choice.min(now + RETHINK_TICKS);
        }
        heading
    }

    fn give_up(&mut self, now: Tick) {
        self.given_up.extend(self.goal.take().map(|goal| (goal.place, now)));
        self.next_choice = self.next_choice.min(now + MAX_CHOICE_DELAY_TICKS);
        self.setbacks = 0;
    }
}

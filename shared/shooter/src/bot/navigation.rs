//! Choosing where a bot goes, and following the path there.

use glam::Vec3;
use sortie_core::{Observation, Rng, Tick};
use sortie_map::Supply;

use crate::route::Route;
use crate::{Shooter, Weapon, pickups};

/// A bot chooses a goal this often, plus a random delay that keeps bots from all choosing in one tick.
const CHOOSE_EVERY_TICKS: u32 = 45;
const MAX_CHOICE_DELAY_TICKS: u32 = 15;
/// How far a bot goes for a pickup that it needs, or for a downed team-mate.
const NEED_M: f32 = 45.0;
/// How far a bot goes for a pickup that it could merely use.
const WANT_M: f32 = 12.0;

#[derive(Default)]
pub(super) struct Navigator {
    goal: Option<NavigationGoal>,
    route: Route,
    next_choice: Tick,
    /// Whether the goal is waiting for a path search, because the room's budget had run out.
    needs_path: bool,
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

    /// Returns the level unit vector along which to run, or `None` if the bot has arrived.
    pub(super) fn course(&mut self, seen: &Observation<'_, Shooter>, rng: &mut Rng) -> Option<Vec3> {
        let feet = seen.own.avatar.position.get();
        let now = seen.tick;
        if now >= self.next_choice {
            self.next_choice = now + CHOOSE_EVERY_TICKS + rng.below(MAX_CHOICE_DELAY_TICKS);
            self.goal = self.choose_goal(seen, rng);
            let place = self.goal?.place();
            self.needs_path =
                self.route.is_outdated(feet, place, now) || self.route.heading(feet, now).is_none();
        }
        if self.needs_path
            && let Some(goal) = self.goal
            && seen.searches.try_spend(1)
        {
            self.route.plan(&seen.replica.map.navmesh, feet, goal.place(), now);
            self.needs_path = false;
        }
        self.route.heading(feet, now)
    }

    fn choose_goal(&self, seen: &Observation<'_, Shooter>, rng: &mut Rng) -> Option<NavigationGoal> {
        if let Some(place) = needed_pickup(seen).or_else(|| downed_team_mate(seen)) {
            return Some(NavigationGoal::Urgent(place));
        }
        if let Some(place) = useful_pickup(seen).or_else(|| nearest_guard(seen)) {
            return Some(NavigationGoal::Optional(place));
        }
        match self.goal {
            Some(NavigationGoal::Roam(place)) if !self.route.has_reached(place) => self.goal,
            _ => rng.pick(&seen.replica.map.markers.waypoints).copied().map(NavigationGoal::Roam),
        }
    }
}

fn needed_pickup(seen: &Observation<'_, Shooter>) -> Option<Vec3> {
    let avatar = &seen.own.avatar;
    nearest_pickup(seen, NEED_M, |supply| match supply {
        Supply::Health => avatar.health <= seen.replica.full_health() / 2,
        Supply::Ammo => avatar.arsenal.rounds(Weapon::Rifle).is_some_and(|(_, reserve)| reserve == 0),
        Supply::Shotgun | Supply::Marksman => false,
    })
}

fn useful_pickup(seen: &Observation<'_, Shooter>) -> Option<Vec3> {
    let tuning = &seen.replica.setup.tuning;
    nearest_pickup(seen, WANT_M, |supply| pickups::apply(supply, &mut seen.own.avatar.clone(), tuning))
}

fn nearest_pickup(
    seen: &Observation<'_, Shooter>,
    within_m: f32,
    is_wanted: impl Fn(Supply) -> bool,
) -> Option<Vec3> {
    let pickups = seen.replica.map.markers.pickups.iter().enumerate();
    let wanted =
        pickups.filter(|&(index, &(supply, _))| seen.own.status.has_pickup(index) && is_wanted(supply));
    nearest(seen, within_m, wanted.map(|(_, &(_, place))| place))
}

fn downed_team_mate(seen: &Observation<'_, Shooter>) -> Option<Vec3> {
    let bodies = seen.others.iter().map(|(_, body)| &body.to);
    let downed = bodies.filter(|body| !body.is_alive() && !seen.replica.is_hostile(body.fighter()));
    nearest(seen, NEED_M, downed.map(|body| body.position.get()))
}

/// A bot hunts only guards. Where hostile players are is withheld from clients, so a bot must not use it.
fn nearest_guard(seen: &Observation<'_, Shooter>) -> Option<Vec3> {
    let bodies = seen.others.iter().map(|(_, body)| &body.to);
    let guards = bodies.filter(|body| !body.kind.is_player() && seen.replica.is_target(body));
    nearest(seen, f32::MAX, guards.map(|body| body.position.get()))
}

fn nearest(
    seen: &Observation<'_, Shooter>,
    within_m: f32,
    places: impl Iterator<Item = Vec3>,
) -> Option<Vec3> {
    let feet = seen.own.avatar.position.get();
    places
        .map(|place| (place.distance(feet), place))
        .filter(|&(distance_m, _)| distance_m <= within_m)
        .min_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, place)| place)
}

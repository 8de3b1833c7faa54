//! Where a bot is going, and why.

use glam::Vec3;
use sortie_core::{Observation, Rng, Tick};
use sortie_map::Supply;

use crate::route::Route;
use crate::{Figure, Rules, Shooter, Weapon, pickups};

const DECIDE_EVERY_TICKS: u32 = 45;
/// How far it goes out of its way for a pickup that it needs, and for one that it could merely use.
const NEED_M: f32 = 45.0;
const WANT_M: f32 = 12.0;

#[derive(Default)]
pub(super) struct Errand {
    goal: Option<Goal>,
    route: Route,
    next_decision: Tick,
}

#[derive(Clone, Copy)]
enum Goal {
    /// Worth running to even under fire: a downed friend, or supplies that it cannot do without.
    Urgent(Vec3),
    Casual(Vec3),
    /// A waypoint, kept until it is reached.
    Roam(Vec3),
}

impl Errand {
    pub(super) fn is_urgent(&self) -> bool {
        matches!(self.goal, Some(Goal::Urgent(_)))
    }

    /// The level unit vector along which to run, unless it has arrived.
    pub(super) fn course(&mut self, sight: &Observation<'_, Shooter>, rng: &mut Rng) -> Option<Vec3> {
        let (feet, now) = (sight.own.avatar.position.get(), sight.tick);
        if now >= self.next_decision {
            self.next_decision = now + DECIDE_EVERY_TICKS + rng.below(15);
            self.goal = self.decide(sight, rng);
            let (Goal::Urgent(place) | Goal::Casual(place) | Goal::Roam(place)) = self.goal?;
            if self.route.is_outdated(feet, place, now) || self.route.heading(feet, now).is_none() {
                self.route.plan(&sight.replica.map.navmesh, feet, place, now);
            }
        }
        self.route.heading(feet, now)
    }

    fn decide(&self, sight: &Observation<'_, Shooter>, rng: &mut Rng) -> Option<Goal> {
        let (arena, avatar) = (sight.replica, &sight.own.avatar);
        let nearest = |places: &mut dyn Iterator<Item = Vec3>, within_m: f32| {
            let distances = places.map(|place| (place.distance(avatar.position.get()), place));
            distances.filter(|it| it.0 <= within_m).min_by(|a, b| a.0.total_cmp(&b.0)).map(|it| it.1)
        };
        let pickup = |is_sought: &dyn Fn(Supply) -> bool, within_m| {
            let there =
                arena.map.markers.pickups.iter().enumerate().filter(|it| sight.own.status.has_pickup(it.0));
            nearest(&mut there.filter(|(_, it)| is_sought(it.0)).map(|(_, it)| it.1), within_m)
        };
        let is_needed = |supply| match supply {
            Supply::Health => avatar.health <= arena.full_health() / 2,
            Supply::Ammo => avatar.arsenal.rounds(Weapon::Rifle).is_some_and(|(_, reserve)| reserve == 0),
            Supply::Shotgun | Supply::Marksman => false,
        };
        let is_usable = |supply| pickups::apply(supply, &mut avatar.clone(), &arena.setup.tuning);
        let bodies = || sight.others.iter().map(|(_, body)| body.to);
        let downed = bodies().filter(|it| it.figure == Figure::Trooper && it.stance.is_dead);
        let guards = bodies().filter(|it| it.figure != Figure::Trooper && arena.is_target(it));
        let roaming =
            self.goal.filter(|goal| matches!(goal, Goal::Roam(place) if !self.route.has_reached(*place)));

        let rescue = nearest(&mut downed.map(|it| it.position.get()), NEED_M);
        let urgent = pickup(&is_needed, NEED_M).or(rescue.filter(|_| arena.setup.rules == Rules::Assault));
        let casual =
            pickup(&is_usable, WANT_M).or(nearest(&mut guards.map(|it| it.position.get()), f32::MAX));
        (urgent.map(Goal::Urgent).or(casual.map(Goal::Casual)).or(roaming))
            .or_else(|| rng.pick(&arena.map.markers.waypoints).copied().map(Goal::Roam))
    }
}

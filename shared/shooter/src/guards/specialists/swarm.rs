//! The swarm. Hundreds of swarmers stay cheap, as they share their paths, fire nothing and take turns to bite.

use glam::Vec3;
use sortie_core::{PlayerId, Tick};

use crate::GuardKind;
use crate::budget::GUARD_PATH_SHARING_RAYS;
use crate::guards::{Guard, GuardContext, ground};
use crate::player::SEATS;

/// A swarmer runs straight at a player who is this near, if the floor between them is open.
const DASH_M: f32 = 6.0;
/// A swarmer takes another's path if it is this near to some leg of it, and on the same floor.
const JOIN_M: f32 = 5.0;
const SAME_FLOOR_M: f32 = 0.6;
/// Two goals are the same if they are within this share of the distance to them.
const SAME_GOAL_SHARE: f32 = 0.15;
/// The height at which a swarmer's way must be clear.
const CLEARANCE_M: f32 = 0.45;

/// A bite that a swarmer is winding up.
#[derive(Clone, Copy, Debug)]
pub(in crate::guards) struct Bite {
    player: PlayerId,
    lands_at: Tick,
}

/// How many swarmers are winding up to bite each player.
pub(in crate::guards) struct Biters([u8; SEATS]);

impl Biters {
    pub(in crate::guards) fn count(guards: &[Guard]) -> Self {
        let mut counts = [0_u8; SEATS];
        for bite in guards.iter().filter_map(|guard| guard.bite) {
            counts[usize::from(bite.player.0)] += 1;
        }
        Self(counts)
    }
}

impl Guard {
    /// The place that a swarmer is running straight at, if it needs no path.
    pub(in crate::guards) fn dash(&self) -> Option<Vec3> {
        self.behaviour.destination().filter(|_| self.has_open_run)
    }

    /// Checks whether a swarmer can run straight at the player whom it has just looked at.
    pub(in crate::guards) fn check_run(&mut self, context: &GuardContext) {
        let is_open = |place: Vec3| {
            let way = place - self.feet;
            // The last stride is left out, as a player can stand nearer to a wall than the navmesh reaches.
            let strides = ((way.length() / ground::STRIDE_M) as usize).saturating_sub(1);
            let run = ground::strides(context.map, self.feet, ground::bearing(self.feet, place));
            way.length() <= DASH_M && way.y.abs() <= SAME_FLOOR_M && run.take(strides).count() == strides
        };
        self.has_open_run = self.kind == GuardKind::Swarmer
            && self.enemy_in_sight().is_some_and(|enemy| is_open(enemy.place));
    }

    /// Winds up a bite or lands one, and returns the player who is bitten. The gun's range is the bite's reach.
    pub(in crate::guards) fn bite(
        &mut self,
        biters: &mut Biters,
        context: &GuardContext,
    ) -> Option<PlayerId> {
        let now = context.now;
        let gun = &context.tuning.guard(self.kind).gun;
        if let Some(bite) = self.bite.take_if(|bite| now >= bite.lands_at) {
            self.ready_at = now + gun.cadence_ticks.into();
            let feet = context.players.get(&bite.player)?.feet();
            let [jaws, shin] = [self.feet, feet].map(|place| place + Vec3::Y * CLEARANCE_M);
            let is_in_reach =
                feet.distance(self.feet) <= gun.range_m && context.map.solid.is_clear(jaws, shin);
            return is_in_reach.then_some(bite.player);
        }
        let enemy = self.enemy_in_sight().filter(|_| self.bite.is_none() && now >= self.ready_at)?;
        let count = &mut biters.0[usize::from(enemy.player.0)];
        let tuning = &context.tuning.specialists;
        if enemy.place.distance(self.feet) <= gun.range_m && *count < tuning.max_biters {
            *count += 1;
            self.bite = Some(Bite { player: enemy.player, lands_at: now + tuning.bite_ticks.into() });
        }
        None
    }
}

/// Gives the path that one swarmer has just found to the others that need much the same. One that is stuck is left
/// to search for its own.
pub(in crate::guards) fn share_route(
    guards: &mut [Guard],
    finder: usize,
    goal: Vec3,
    context: &GuardContext,
) {
    let now = context.now;
    let route = guards[finder].route.clone();
    let legs: Vec<[Vec3; 2]> = route.legs().collect();
    let mut rays = 0;
    for index in (finder + 1..guards.len()).chain(0..finder) {
        let guard = &mut guards[index];
        if guard.kind != GuardKind::Swarmer || guard.route.is_stuck(now) {
            continue;
        }
        let feet = guard.feet;
        let is_same_goal =
            |own: &Vec3| own.distance(goal) <= (SAME_GOAL_SHARE * feet.distance(goal)).max(1.0);
        let Some(own_goal) = guard.goal_in_need_of_path(now).filter(is_same_goal) else { continue };
        let is_beside = |&leg: &[Vec3; 2]| {
            let way = ground::nearest_on_leg(leg, feet) - feet;
            way.length() <= JOIN_M && way.y.abs() <= SAME_FLOOR_M
        };
        // The earliest leg in reach is the surest, and the latest is the shortest way.
        let Some(first) = legs.iter().position(is_beside) else { continue };
        let last = legs.iter().rposition(is_beside).unwrap_or(first);
        let lift = Vec3::Y * CLEARANCE_M;
        let is_open = |&leg: &usize| context.map.solid.is_clear(feet + lift, legs[leg][1] + lift);
        if let Some(leg) = [last, first].into_iter().find(is_open) {
            guard.route = route.joined_at(leg, own_goal, now);
        }
        rays += 2;
        if rays >= GUARD_PATH_SHARING_RAYS {
            return;
        }
    }
}

//! The guards of a round: the order of their work in a tick, and the alerts that pass between them.

mod behaviour;
mod guard;
mod hold;
mod plan;
mod relocation;
mod senses;
#[cfg(test)]
mod tests;
mod thrown;

use std::collections::BTreeMap;

use glam::Vec3;
pub(crate) use guard::Guard;
pub(crate) use hold::Hold;
pub use plan::{GuardPlan, GuardState};
use sortie_core::{PlayerId, Rng, Tick};
use sortie_map::Map;

use crate::budget::{GUARD_PATH_SEARCHES, GUARD_SHOTS, GUARD_SIGHT_CHECKS, MAX_GUARDS};
use crate::combat::Pose;
use crate::grid::Grid;
use crate::player::Player;
use crate::tuning::DifficultyTuning;
use crate::{Setup, Shot, Tuning};

/// Each guard looks for players once in this many ticks. The guards are split into that many groups, and one
/// group looks in each tick.
const LOOK_EVERY_TICKS: usize = 6;

/// The parts of the round that guards read.
pub(crate) struct GuardContext<'a> {
    now: Tick,
    map: &'a Map,
    tuning: &'a Tuning,
    difficulty: &'a DifficultyTuning,
    players: &'a BTreeMap<PlayerId, Player>,
}

impl<'a> GuardContext<'a> {
    pub(crate) fn new(
        now: Tick,
        map: &'a Map,
        setup: &'a Setup,
        players: &'a BTreeMap<PlayerId, Player>,
    ) -> Self {
        Self {
            now,
            map,
            tuning: &setup.tuning,
            difficulty: setup.tuning.difficulty(setup.difficulty),
            players,
        }
    }
}

/// All the guards of a round.
#[derive(Clone, Debug, Default)]
pub(crate) struct Squad {
    /// The guards by number. A number is used again once its guard has died and faded.
    pub(crate) guards: Vec<Guard>,
    /// Where and when any guard last saw or heard a player.
    pub(crate) last_contact: Option<(Vec3, Tick)>,
    /// The checks of a line of sight that the guards have made in this tick.
    pub(crate) sight_checks: u32,
    /// For each group, the member that looks first. It moves on when the budget runs out, so that no guard
    /// starves.
    first_to_look: [usize; LOOK_EVERY_TICKS],
    /// The guard that is first in line for a path search.
    first_to_search: usize,
    /// The positions of all living guards and players, each with its index in that order.
    crowd: Grid<(usize, Vec3)>,
    /// The living players, copied out once in each tick.
    players: Vec<(PlayerId, Pose)>,
}

impl Squad {
    pub(crate) fn living(&self) -> impl Iterator<Item = (u16, &Guard)> {
        (0..).zip(&self.guards).filter(|(_, guard)| guard.is_alive())
    }

    /// The lowest number that a new guard can take, or `None` if the round has [`MAX_GUARDS`].
    pub(crate) fn free_number(&self, now: Tick) -> Option<u16> {
        let faded = self.guards.iter().position(|guard| guard.has_faded(now));
        let number = faded.unwrap_or(self.guards.len()) as u16;
        (number < MAX_GUARDS).then_some(number)
    }

    /// Replaces the guard of that number, or adds one if the number is the next after the last.
    pub(crate) fn insert(&mut self, number: u16, guard: Guard) -> &mut Guard {
        let index = usize::from(number);
        match self.guards.get_mut(index) {
            Some(old) => *old = guard,
            None => self.guards.push(guard),
        }
        &mut self.guards[index]
    }

    /// Advances every guard by a tick, and passes their shots to `fire`.
    pub(crate) fn step(&mut self, context: &GuardContext, rng: &mut Rng, fire: impl FnMut(Shot)) {
        if self.guards.is_empty() {
            return;
        }
        let living = context.players.iter().filter(|(_, player)| player.is_alive());
        self.players.clear();
        self.players.extend(living.map(|(&id, player)| (id, player.pose())));
        self.look(context);
        for guard in &mut self.guards {
            guard.update_patrol_or_search(context, rng);
        }
        self.search_paths(context);
        // A guard that is shot in the air still comes down.
        for guard in self.guards.iter_mut().filter(|guard| !guard.is_alive()) {
            guard.fall(context);
        }
        self.walk_and_shoot(context, fire);
    }

    /// Sends the guards within `range_m` of `source` to search `place`, unless they are fighting already.
    pub(crate) fn alert(&mut self, source: Vec3, range_m: f32, place: Vec3, now: Tick) {
        for guard in &mut self.guards {
            if guard.is_alive() && guard.feet.distance_squared(source) <= range_m * range_m {
                guard.investigate(place, now);
                self.last_contact = Some((place, now));
            }
        }
    }

    /// Has this tick's group of guards look for players.
    fn look(&mut self, context: &GuardContext) {
        let group = context.now.0 as usize % LOOK_EVERY_TICKS;
        let members = (group..self.guards.len()).step_by(LOOK_EVERY_TICKS).len();
        let first = self.first_to_look[group];
        self.sight_checks = 0;
        for member in (first..members).chain(0..first) {
            if self.sight_checks >= GUARD_SIGHT_CHECKS {
                self.first_to_look[group] = member;
                return;
            }
            let index = group + member * LOOK_EVERY_TICKS;
            if let Some(spotted) = self.guards[index].look(&self.players, context, &mut self.sight_checks) {
                self.alert(self.guards[index].feet, context.tuning.senses.call_m, spotted, context.now);
            }
            if let Some(enemy) = self.guards[index].behaviour.enemy()
                && enemy.is_in_sight()
            {
                self.last_contact = Some((enemy.place, context.now));
            }
        }
    }

    /// Gives this tick's path searches to the guards that need one, in turn.
    fn search_paths(&mut self, context: &GuardContext) {
        let first = self.first_to_search;
        let mut searches = 0;
        for index in (first..self.guards.len()).chain(0..first) {
            if self.guards[index].search_path_if_needed(context) {
                self.first_to_search = index + 1;
                searches += 1;
                if searches == GUARD_PATH_SEARCHES {
                    return;
                }
            }
        }
    }

    fn walk_and_shoot(&mut self, context: &GuardContext, mut fire: impl FnMut(Shot)) {
        let guards = self.guards.iter().filter(|guard| guard.is_alive()).map(|guard| guard.feet);
        let crowd = guards.chain(self.players.iter().map(|(_, pose)| pose.feet)).enumerate();
        self.crowd.refill(crowd.map(|(index, feet)| (feet, (index, feet))));
        let living = (0..).zip(&mut self.guards).filter(|(_, guard)| guard.is_alive());
        let mut shots = 0;
        for (index_in_crowd, (number, guard)) in living.enumerate() {
            guard.advance(&self.crowd, index_in_crowd, context);
            if shots < GUARD_SHOTS
                && let Some(shot) = guard.shoot(number, context)
            {
                shots += 1;
                fire(shot);
            }
        }
    }
}

//! The guards of a round: the order of their work in a tick, and the alerts that pass between them.
//!
//! | module | job |
//! | --- | --- |
//! | `senses`, `behaviour` | What one guard sees, and the plain rules that follow from that |
//! | `reports`, `callouts` | What guards tell each other, and what players hear of it |
//! | `tactics`, `ground` | Teamwork, and the places that it needs |
//! | `specialists` | The shield-bearer, the sniper, the medic and the swarm |
//! | `guard`, `movement`, `attacks`, `thrown` | The body |

mod attacks;
mod behaviour;
mod callouts;
mod ground;
mod guard;
mod hold;
mod movement;
mod plan;
mod relocation;
mod reports;
mod senses;
mod specialists;
mod tactics;
#[cfg(test)]
mod tests;
mod thrown;

use std::collections::BTreeMap;

pub(crate) use attacks::GuardAction;
use callouts::Chatter;
use glam::Vec3;
pub(crate) use guard::Guard;
pub(crate) use hold::Hold;
use movement::Neighbour;
pub use plan::{GuardPlan, GuardState};
use reports::Reports;
use sortie_core::{PlayerId, Rng, Tick};
use sortie_map::Map;
use specialists::Biters;
use tactics::Planner;

use crate::budget::{GUARD_PATH_SEARCHES, GUARD_SHOTS, GUARD_SIGHT_CHECKS, MAX_GUARDS};
use crate::combat::Pose;
use crate::grid::Grid;
use crate::player::Player;
use crate::tuning::DifficultyTuning;
use crate::{GuardKind, Setup, Tuning};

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
    /// The positions of all living guards and players.
    crowd: Grid<Neighbour>,
    reports: Reports,
    planner: Planner,
    chatter: Chatter,
    /// The living players, copied out once in each tick.
    players: Vec<(PlayerId, Pose)>,
}

impl Squad {
    pub(crate) fn living(&self) -> impl Iterator<Item = (u16, &Guard)> {
        (0..).zip(&self.guards).filter(|(_, guard)| guard.is_alive())
    }

    /// Whether any guard or player is that near to a place, at any height. It costs no more in a large round.
    pub(crate) fn is_anyone_within(&self, place: Vec3, range_m: f32) -> bool {
        let mut is_found = false;
        self.crowd
            .visit([place; 2], range_m, |it| is_found |= (it.feet - place).with_y(0.0).length() <= range_m);
        is_found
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

    /// Advances every guard by a tick, and passes what they do to `act`.
    pub(crate) fn step(&mut self, context: &GuardContext, rng: &mut Rng, act: impl FnMut(GuardAction)) {
        if self.guards.is_empty() {
            return;
        }
        let living = context.players.iter().filter(|(_, player)| player.is_alive());
        self.players.clear();
        self.players.extend(living.map(|(&id, player)| (id, player.pose())));
        self.reports.retain(|id| self.players.binary_search_by_key(&id, |&(id, _)| id).is_ok());
        self.look(context);
        self.planner.step(&mut self.guards, &self.reports, context);
        for guard in &mut self.guards {
            guard.staggered_until.take_if(|until| context.now >= *until);
            guard.is_being_healed = false;
            guard.update_tactic(&self.reports, context, rng);
            guard.update_patrol_or_search(context, rng);
        }
        specialists::treat_patients(&mut self.guards, context);
        self.search_paths(context);
        // A guard that is shot in the air still comes down.
        for guard in self.guards.iter_mut().filter(|guard| !guard.is_alive()) {
            guard.fall(context);
        }
        self.walk_and_attack(context, act);
    }

    /// Lets the guards within earshot of a player's shot search for them, and report it to the rest.
    pub(crate) fn hear_shot(&mut self, player: PlayerId, place: Vec3, tuning: &Tuning, now: Tick) {
        let range_m = tuning.senses.hearing_m;
        self.alert(place, range_m, place, now);
        let hearers =
            (0..).zip(&self.guards).filter(|(_, it)| it.is_alive() && it.feet.distance(place) <= range_m);
        // A second report confirms the first, and a third adds nothing.
        for (number, _) in hearers.take(2) {
            self.reports.add(number, player, place, tuning.tactics.camp_m, now);
        }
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
            if let Some(enemy) = self.guards[index].enemy_in_sight() {
                self.last_contact = Some((enemy.place, context.now));
                let camp_m = context.tuning.tactics.camp_m;
                self.reports.add(index as u16, enemy.player, enemy.place, camp_m, context.now);
            }
        }
    }

    /// Gives this tick's path searches to the guards that need one, in turn.
    fn search_paths(&mut self, context: &GuardContext) {
        let first = self.first_to_search;
        let mut searches = 0;
        for index in (first..self.guards.len()).chain(0..first) {
            let guard = &mut self.guards[index];
            if let Some(goal) = guard.goal_in_need_of_path(context.now) {
                guard.route.plan(&context.map.navmesh, guard.feet, goal, context.now);
                if guard.kind == GuardKind::Swarmer {
                    specialists::share_route(&mut self.guards, index, goal, context);
                }
                self.first_to_search = index + 1;
                searches += 1;
                if searches == GUARD_PATH_SEARCHES {
                    return;
                }
            }
        }
    }

    fn walk_and_attack(&mut self, context: &GuardContext, mut act: impl FnMut(GuardAction)) {
        let guards = self.guards.iter().filter(|guard| guard.is_alive());
        let guards = guards.map(|guard| (guard.feet, guard.kind == GuardKind::Swarmer));
        let crowd = guards.chain(self.players.iter().map(|(_, pose)| (pose.feet, false))).enumerate();
        self.crowd
            .refill(crowd.map(|(index, (feet, is_swarmer))| (feet, Neighbour { index, feet, is_swarmer })));
        let mut biters = Biters::count(&self.guards);
        let living = (0..).zip(&mut self.guards).filter(|(_, guard)| guard.is_alive());
        let mut attacks = 0;
        for (index_in_crowd, (number, guard)) in living.enumerate() {
            guard.advance(&self.crowd, index_in_crowd, context);
            if attacks < GUARD_SHOTS
                && let Some(attack) = guard.attack(number, &mut biters, context)
            {
                attacks += 1;
                act(attack);
            }
            if context.tuning.tactics.call_out
                && let Some(callout) = self.chatter.give_turn(number, guard, context.now)
            {
                act(GuardAction::Callout(callout));
            }
        }
    }
}

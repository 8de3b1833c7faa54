//! A bot that plays from the solver at a human pace.

mod plan;

use std::ops::Range;

use plan::Plan;
use sortie_core::{Brain, Decision, Observation, PlayerId, PlayerKind, Rng, TICK_HZ, Tick};

use crate::wire::Change;
use crate::{Action, Command, Crypt, CryptReplica, Level, Move, Solver, Status};

/// How hard a bot searches. A room can hold hundreds of racing bots, but only four with a shared hero.
struct Effort {
    states_per_think: usize,
    /// The solver's limit of states, and so its memory, is divided by this.
    limit_divisor: usize,
}

const RACE_EFFORT: Effort = Effort { states_per_think: 128, limit_divisor: 32 };
const PARTY_EFFORT: Effort = Effort { states_per_think: 384, limit_divisor: 4 };

/// A look at a new level.
const STUDY_TICKS: Range<u32> = 2 * TICK_HZ..5 * TICK_HZ;
/// Between two actions: two to three a second.
const BEAT_TICKS: Range<u32> = 20..30;
/// A stop to think, now and then and after a slip.
const PONDER_TICKS: Range<u32> = TICK_HZ..2 * TICK_HZ;
const PONDER_CHANCE: f32 = 0.1;
/// After a person's action, in case more are coming.
const COURTESY_TICKS: u32 = 3 * TICK_HZ / 2;
/// After a person's undo or restart. They want something else to happen, so they get to move first.
const DEFERENCE_TICKS: u32 = 20 * TICK_HZ;
/// A racing bot strays from the shortest way this often, so that a careful person beats it.
const SLIP_CHANCE: f32 = 0.12;
const MAX_SLIPS: u32 = 3;

/// A crypt bot. In a race it errs a little. On a shared board it plays its part of the plan that all bots
/// arrive at, and leaves every undo to the people there.
pub struct CryptBrain {
    rng: Rng,
    plan: Option<Plan>,
    /// The heroes that people held when the plan was made.
    peopled: [bool; Level::MAX_HEROES],
    revision: u32,
    wake: Option<Tick>,
    slips_left: u32,
}

impl Brain<Crypt> for CryptBrain {
    fn new(seed: u64) -> Self {
        let (rng, peopled) = (Rng::new(seed), [false; Level::MAX_HEROES]);
        Self { rng, plan: None, peopled, revision: 0, wake: None, slips_left: MAX_SLIPS }
    }

    fn think(&mut self, sight: &Observation<'_, Crypt>) -> Decision<Crypt> {
        Decision { input: (), command: self.choose(sight.replica, sight.tick) }
    }
}

impl CryptBrain {
    fn choose(&mut self, replica: &CryptReplica, now: Tick) -> Option<Command> {
        let has_hero = holders(replica).any(|(_, player, _)| player == replica.me());
        if !has_hero || !replica.is_settled() || replica.board().status() == Status::Won {
            return None;
        }
        let wake = self.observe(replica, now);
        let step = self.next_step(replica)?;
        if now < wake || !is_mine(step, replica) {
            return None;
        }
        replica.command(self.slip(step, replica).unwrap_or(step))
    }

    /// Takes in what has changed, and says when to act next.
    fn observe(&mut self, replica: &CryptReplica, now: Tick) -> Tick {
        let mut peopled = [false; Level::MAX_HEROES];
        for (hero, _, kind) in holders(replica) {
            peopled[usize::from(hero)] = kind == PlayerKind::Person;
        }
        if std::mem::replace(&mut self.peopled, peopled) != peopled {
            self.plan = None;
        }
        let table = replica.confirmed();
        let changed = std::mem::replace(&mut self.revision, table.revision()) != table.revision();
        if changed {
            self.plan.take_if(|plan| !plan.follow(table.attempt()));
        }
        let wake = match self.wake {
            None => now + self.ticks(STUDY_TICKS),
            Some(_) if changed => now + self.pause(replica),
            Some(wake) => wake,
        };
        *self.wake.insert(wake)
    }

    fn pause(&mut self, replica: &CryptReplica) -> u32 {
        let is_person = |by| other_people(replica).any(|person| person == by);
        match replica.last_change() {
            Some((by, Change::Play(_))) if is_person(by) => COURTESY_TICKS,
            Some((by, _)) if is_person(by) => DEFERENCE_TICKS,
            _ if self.plan.is_none() || self.rng.chance(PONDER_CHANCE) => self.ticks(PONDER_TICKS),
            _ => self.ticks(BEAT_TICKS),
        }
    }

    fn next_step(&mut self, replica: &CryptReplica) -> Option<Change> {
        let effort = if replica.is_race() { RACE_EFFORT } else { PARTY_EFFORT };
        let plan = self.plan.get_or_insert_with(|| {
            // Bots go first wherever that costs no turn, so that a person is never left guessing whose move it is.
            let eager = |hero: u8| !self.peopled[usize::from(hero)];
            let limit = Solver::state_limit(replica.level()) / effort.limit_divisor;
            Plan::new(replica.confirmed().attempt(), eager, limit)
        });
        plan.next(effort.states_per_think)
    }

    /// Sometimes, in a race, some other legal move than the planned one.
    fn slip(&mut self, planned: Change, replica: &CryptReplica) -> Option<Change> {
        let Change::Play(planned) = planned else { return None };
        if !replica.is_race() || self.slips_left == 0 || !self.rng.chance(SLIP_CHANCE) {
            return None;
        }
        self.slips_left -= 1;
        let moves = Action::ALL.into_iter().map(|action| Move { action, ..planned });
        let others: Vec<_> =
            moves.filter(|other| *other != planned && replica.board().allows(*other)).collect();
        self.rng.pick(&others).copied().map(Change::Play)
    }

    fn ticks(&mut self, range: Range<u32>) -> u32 {
        range.start + self.rng.below(range.end - range.start)
    }
}

fn holders(replica: &CryptReplica) -> impl Iterator<Item = (u8, PlayerId, PlayerKind)> {
    let heroes = 0..replica.level().hero_count() as u8;
    heroes.filter_map(|hero| replica.holder(hero).map(|holder| (hero, holder.player, holder.kind)))
}

/// A person on autopilot is this very brain, which need not wait for itself.
fn other_people(replica: &CryptReplica) -> impl Iterator<Item = PlayerId> {
    let people = holders(replica).filter(|(_, _, kind)| *kind == PlayerKind::Person);
    people.map(|(_, player, _)| player).filter(|player| *player != replica.me())
}

fn is_mine(step: Change, replica: &CryptReplica) -> bool {
    let hero = match step {
        Change::Play(made) => made.hero,
        _ if other_people(replica).next().is_some() => return false,
        // One bot undoes for all.
        _ => 0,
    };
    replica.holder(hero).is_some_and(|holder| holder.player == replica.me())
}

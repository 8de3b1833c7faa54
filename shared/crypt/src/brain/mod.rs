//! The crypt's bot, which plays the solver's moves at a human pace.

mod plan;

use std::ops::Range;

use plan::BotPlan;
use sortie_core::{
    Brain, Decision, Observation, PlayerId, PlayerKind, Replica, Rng, SearchBudget, TICK_HZ, Tick,
};

use crate::wire::Change;
use crate::{Action, Command, Crypt, CryptReplica, Level, Move, Solver, Status};

/// How hard a bot searches. A room can hold hundreds of fill-in bots in a race, but only four on a shared level.
struct SearchEffort {
    /// The solver states that a bot expands in one tick, if the room's search budget has that many left.
    states_per_think: u32,
    /// The solver's limit of states, and so its memory, is divided by this.
    limit_divisor: usize,
}

const RACE_EFFORT: SearchEffort = SearchEffort { states_per_think: 128, limit_divisor: 32 };
const COOP_EFFORT: SearchEffort = SearchEffort { states_per_think: 384, limit_divisor: 4 };

/// The solver states that a room's fill-in bots may expand in one tick, in all. It lets every bot on a shared
/// board search at full speed, or twelve racing bots. More than that take turns.
pub(crate) const STATES_PER_TICK: u32 = Level::MAX_HEROES as u32 * COOP_EFFORT.states_per_think;

/// How long a bot waits before its first move on a level.
const FIRST_MOVE_TICKS: Range<u32> = 2 * TICK_HZ..5 * TICK_HZ;
/// The pause between two actions, for two to three actions a second.
const MOVE_INTERVAL_TICKS: Range<u32> = 20..30;
/// A longer pause, which a bot makes now and then, and after a mistake.
const LONG_PAUSE_TICKS: Range<u32> = TICK_HZ..2 * TICK_HZ;
const LONG_PAUSE_CHANCE: f32 = 0.1;
/// The pause after a person's action, in case more of their actions are coming.
const AFTER_PERSON_MOVE_TICKS: u32 = 3 * TICK_HZ / 2;
/// The pause after a person's undo or restart. They want something else to happen, so they get to move first.
const AFTER_PERSON_REWIND_TICKS: u32 = 20 * TICK_HZ;
/// How often a racing bot leaves the shortest route, so that a careful person can beat it.
const MISTAKE_CHANCE: f32 = 0.12;
const MAX_MISTAKES: u32 = 3;

/// A crypt bot. In a race it makes a few mistakes. On a co-operative level it plays its part of a plan that
/// all bots compute alike, and leaves undoing to the people there.
pub struct CryptBrain {
    rng: Rng,
    /// The [scene](Replica::scene) that the other fields are about.
    scene: u32,
    plan: Option<BotPlan>,
    /// The heroes that people held when the plan was made.
    held_by_person: [bool; Level::MAX_HEROES],
    /// The revision of the confirmed board that the bot last saw.
    revision: u32,
    /// When the bot may act next. It is `None` until the bot has seen the level.
    next_action_at: Option<Tick>,
    mistakes_left: u32,
}

impl Brain<Crypt> for CryptBrain {
    fn new(seed: u64) -> Self {
        let rng = Rng::new(seed);
        let held_by_person = [false; Level::MAX_HEROES];
        Self {
            rng,
            scene: 0,
            plan: None,
            held_by_person,
            revision: 0,
            next_action_at: None,
            mistakes_left: MAX_MISTAKES,
        }
    }

    fn think(&mut self, observation: &Observation<'_, Crypt>) -> Decision<Crypt> {
        Decision { input: (), command: self.choose_command(observation) }
    }
}

impl CryptBrain {
    fn choose_command(&mut self, observation: &Observation<'_, Crypt>) -> Option<Command> {
        let Observation { replica, tick: now, searches, .. } = *observation;
        if replica.scene() != self.scene {
            *self = Self { scene: replica.scene(), ..Self::new(self.rng.seed()) };
        }
        let has_hero = holders(replica).any(|(_, player, _)| player == replica.me());
        if !has_hero || !replica.is_settled() || replica.board().status() == Status::Won {
            return None;
        }
        let next_action_at = self.observe(replica, now);
        let step = self.next_step(replica, searches)?;
        if now < next_action_at || !is_mine(step, replica) {
            return None;
        }
        replica.command(self.mistake(step, replica).unwrap_or(step))
    }

    /// Updates the plan for what has changed on the board, and returns when the bot may act next.
    fn observe(&mut self, replica: &CryptReplica, now: Tick) -> Tick {
        let mut held_by_person = [false; Level::MAX_HEROES];
        for (hero, _, kind) in holders(replica) {
            held_by_person[usize::from(hero)] = kind == PlayerKind::Person;
        }
        if std::mem::replace(&mut self.held_by_person, held_by_person) != held_by_person {
            self.plan = None;
        }
        let confirmed = replica.confirmed();
        let changed = std::mem::replace(&mut self.revision, confirmed.revision()) != confirmed.revision();
        if changed {
            self.plan.take_if(|plan| !plan.catch_up(confirmed.attempt()));
        }
        let next_action_at = match self.next_action_at {
            None => now + self.random_ticks(FIRST_MOVE_TICKS),
            Some(_) if changed => now + self.pause_ticks(replica),
            Some(next_action_at) => next_action_at,
        };
        *self.next_action_at.insert(next_action_at)
    }

    /// How many ticks to wait after a change to the board.
    fn pause_ticks(&mut self, replica: &CryptReplica) -> u32 {
        let is_person = |by| other_people(replica).any(|person| person == by);
        match replica.last_change() {
            Some((by, Change::Play(_))) if is_person(by) => AFTER_PERSON_MOVE_TICKS,
            Some((by, _)) if is_person(by) => AFTER_PERSON_REWIND_TICKS,
            _ if self.plan.is_none() || self.rng.chance(LONG_PAUSE_CHANCE) => {
                self.random_ticks(LONG_PAUSE_TICKS)
            }
            _ => self.random_ticks(MOVE_INTERVAL_TICKS),
        }
    }

    /// The plan's next step, if the search for it has finished.
    fn next_step(&mut self, replica: &CryptReplica, searches: &SearchBudget) -> Option<Change> {
        let effort = if replica.is_race() { RACE_EFFORT } else { COOP_EFFORT };
        let plan = self.plan.get_or_insert_with(|| {
            // Bots go first wherever that costs no turn, so that a person never has to guess whose move it
            // is.
            let moves_first = |hero: u8| !self.held_by_person[usize::from(hero)];
            let limit = Solver::state_limit(replica.level()) / effort.limit_divisor;
            BotPlan::new(replica.confirmed().attempt(), moves_first, limit)
        });
        if plan.is_searching() && searches.try_spend(effort.states_per_think) {
            plan.search(effort.states_per_think as usize);
        }
        plan.next_step()
    }

    /// Makes a mistake now and then in a race: returns a legal move other than the planned one.
    fn mistake(&mut self, planned: Change, replica: &CryptReplica) -> Option<Change> {
        let Change::Play(planned) = planned else { return None };
        if !replica.is_race() || self.mistakes_left == 0 || !self.rng.chance(MISTAKE_CHANCE) {
            return None;
        }
        self.mistakes_left -= 1;
        let moves = Action::ALL.into_iter().map(|action| Move { action, ..planned });
        let others: Vec<_> =
            moves.filter(|other| *other != planned && replica.board().allows(*other)).collect();
        self.rng.pick(&others).copied().map(Change::Play)
    }

    fn random_ticks(&mut self, range: Range<u32>) -> u32 {
        range.start + self.rng.below(range.end - range.start)
    }
}

/// Each hero that has a holder, with the holder's id and kind.
fn holders(replica: &CryptReplica) -> impl Iterator<Item = (u8, PlayerId, PlayerKind)> {
    let heroes = 0..replica.level().hero_count() as u8;
    heroes.filter_map(|hero| replica.holder(hero).map(|holder| (hero, holder.player, holder.kind)))
}

/// The people who hold heroes, other than this player. A person on autopilot is played by this bot, which
/// must not wait for itself.
fn other_people(replica: &CryptReplica) -> impl Iterator<Item = PlayerId> {
    let people = holders(replica).filter(|(_, _, kind)| *kind == PlayerKind::Person);
    people.map(|(_, player, _)| player).filter(|player| *player != replica.me())
}

/// Whether this bot is the one to make `step`.
fn is_mine(step: Change, replica: &CryptReplica) -> bool {
    let hero = match step {
        Change::Play(hero_move) => hero_move.hero,
        _ if other_people(replica).next().is_some() => return false,
        // Only the holder of the first hero undoes, or each bot would undo the same turn.
        _ => 0,
    };
    replica.holder(hero).is_some_and(|holder| holder.player == replica.me())
}

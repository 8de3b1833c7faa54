//! A fight that never ends, for benchmarks.

use sortie_core::{Outcome, PlayerId, SetupError};

use super::{Referee, dead_players, referee, share_of_best};
use crate::budget::MAX_GUARDS;
use crate::player::Player;
use crate::world::World;
use crate::{Effect, Flag, GuardKind, Status};

/// The kinds of guard that the load is made of, in turn.
const KINDS: [GuardKind; 3] = [GuardKind::Rifleman, GuardKind::Rusher, GuardKind::Heavy];

/// A steady load: it keeps a fixed number of guards alive, and respawns the dead at once. Only the server knows
/// of it. See [`Shooter::endless`](crate::Shooter::endless).
#[derive(Clone, Copy, Debug)]
pub struct Endless {
    guards: u16,
}

impl Endless {
    /// A fight against that many guards. Fails if a round cannot hold them.
    pub fn new(guards: u16) -> Result<Self, SetupError> {
        if guards > MAX_GUARDS {
            return Err(SetupError(format!("a round can have at most {MAX_GUARDS} guards")));
        }
        Ok(Self { guards })
    }

    pub(crate) fn referee(self, world: &mut World) -> Box<dyn Referee> {
        let contest = world.setup.rules.has_hostile_players().then(|| referee(world));
        Box::new(EndlessReferee { guards: self.guards, contest })
    }
}

struct EndlessReferee {
    guards: u16,
    /// The usual referee of a contest between players, whose outcome is ignored.
    contest: Option<Box<dyn Referee>>,
}

impl Referee for EndlessReferee {
    fn spawn_player(&mut self, world: &mut World, id: PlayerId) {
        match &mut self.contest {
            Some(contest) => contest.spawn_player(world, id),
            None => {
                let spawn = world.random_spawn();
                world.spawn_player(id, spawn);
            }
        }
    }

    fn release(&mut self, world: &mut World, id: PlayerId, effects: &mut Vec<Effect>) {
        if let Some(contest) = &mut self.contest {
            contest.release(world, id, effects);
        }
    }

    fn step(&mut self, world: &mut World, effects: &mut Vec<Effect>) -> Option<Outcome> {
        if let Some(contest) = &mut self.contest {
            contest.step(world, effects);
        }
        for id in dead_players(world) {
            self.spawn_player(world, id);
        }
        for number in 0..self.guards {
            let index = usize::from(number);
            if !world.squad.guards.get(index).is_some_and(|guard| guard.is_alive()) {
                let spawn = world.random_spawn();
                world.spawn_guard(number, KINDS[index % KINDS.len()], spawn);
            }
        }
        None
    }

    fn status(&self, world: &World, _: PlayerId) -> Status {
        Status { guards_left: world.squad.living().count() as u16, ..Status::default() }
    }

    fn team_scores(&self, world: &World) -> [u16; 2] {
        self.contest.as_ref().map_or([0; 2], |contest| contest.team_scores(world))
    }

    fn flags(&self) -> Option<[Flag; 2]> {
        self.contest.as_ref()?.flags()
    }

    fn campaign_score(&self, world: &World, player: &Player) -> f32 {
        share_of_best(world, player)
    }
}

//! A fight that never ends, for benchmarks.

use sortie_core::{Outcome, PlayerId, SetupError};

use super::{Referee, dead_players, share_of_best};
use crate::budget::MAX_GUARDS;
use crate::player::Player;
use crate::world::World;
use crate::{Effect, GuardKind, Status};

/// A referee that makes a steady load: it keeps a fixed number of guards alive, and respawns the dead at
/// once. Only the server knows of it. See [`Shooter::endless`](crate::Shooter::endless).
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
}

impl Referee for Endless {
    fn spawn_player(&mut self, world: &mut World, id: PlayerId) {
        let spawn = world.random_spawn();
        world.spawn_player(id, spawn);
    }

    fn step(&mut self, world: &mut World, _: &mut Vec<Effect>) -> Option<Outcome> {
        for id in dead_players(world) {
            self.spawn_player(world, id);
        }
        for number in 0..self.guards {
            let index = usize::from(number);
            if !world.squad.guards.get(index).is_some_and(|guard| guard.is_alive()) {
                let spawn = world.random_spawn();
                world.spawn_guard(number, GuardKind::ALL[index % GuardKind::ALL.len()], spawn);
            }
        }
        None
    }

    fn status(&self, world: &World, _: PlayerId) -> Status {
        Status { guards_left: world.squad.living().count() as u16, ..Status::default() }
    }

    fn campaign_score(&self, world: &World, player: &Player) -> f32 {
        share_of_best(world, player)
    }
}

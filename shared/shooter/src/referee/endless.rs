//! A fight that never lets up, for benchmarks.

use sortie_core::{Outcome, PlayerId};

use super::{Referee, dead_players, share_of_best};
use crate::player::Player;
use crate::world::World;
use crate::{Effect, GuardKind, Status};

pub(super) struct Endless {
    pub(super) guards: usize,
}

impl Referee for Endless {
    fn admit(&mut self, world: &mut World, id: PlayerId) {
        let spawn = world.spawn_away_from(&[], 1);
        world.spawn_player(id, spawn);
    }

    fn step(&mut self, world: &mut World, _: &mut Vec<Effect>) -> Option<Outcome> {
        dead_players(world).into_iter().for_each(|id| self.admit(world, id));
        for index in 0..self.guards {
            if !world.squad.guards.get(index).is_some_and(|guard| guard.is_alive()) {
                let spawn = world.spawn_away_from(&[], 1);
                world.spawn_guard(GuardKind::ALL[index % GuardKind::ALL.len()], spawn, Some(index));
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

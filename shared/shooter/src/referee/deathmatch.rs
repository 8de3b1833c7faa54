//! Deathmatch: the players fight each other, up to a limit of kills or of time.

use sortie_core::{Outcome, PlayerId, Tick};

use super::{Referee, due_to_respawn, respawn_at, share_of_best, spawn_safely};
use crate::player::Player;
use crate::world::World;
use crate::{Effect, Status};

pub(super) struct Deathmatch;

impl Referee for Deathmatch {
    fn spawn_player(&mut self, world: &mut World, id: PlayerId) {
        spawn_safely(world, id, None, world.setup.tuning.deathmatch.protection_ticks);
    }

    fn step(&mut self, world: &mut World, _: &mut Vec<Effect>) -> Option<Outcome> {
        let limits = world.setup.tuning.deathmatch;
        for id in due_to_respawn(world, limits.respawn_ticks) {
            self.spawn_player(world, id);
        }
        let has_winner = world.players.values().any(|player| player.kills >= limits.kill_limit.into());
        (has_winner || world.now >= Tick(limits.time_limit_ticks)).then_some(Outcome::Ranked)
    }

    fn status(&self, world: &World, id: PlayerId) -> Status {
        let respawn_at = respawn_at(world, id, world.setup.tuning.deathmatch.respawn_ticks);
        Status { respawn_at, ..Status::default() }
    }

    fn campaign_score(&self, world: &World, player: &Player) -> f32 {
        share_of_best(world, player)
    }
}

//! Deathmatch: the players fight each other, up to a limit of kills or of time.

use sortie_core::{Outcome, PlayerId, Tick};

use super::{Referee, due_to_respawn, respawn_at, share_of_best};
use crate::player::Player;
use crate::world::World;
use crate::{Effect, Fighter, Status};

/// A player spawns at one of this many safest places, so that nobody can wait for them there.
const SPAWN_CHOICES: usize = 3;

pub(super) struct Deathmatch;

impl Referee for Deathmatch {
    fn spawn_player(&mut self, world: &mut World, id: PlayerId) {
        let is_hostile = |other| world.setup.rules.are_hostile(Fighter::Player(id), Fighter::Player(other));
        let enemies = world.living_players().filter(|&(other, _)| is_hostile(other));
        let enemies: Vec<_> = enemies.map(|(_, enemy)| enemy.feet()).collect();
        let spawn = world.spawn_away_from(&enemies, SPAWN_CHOICES, 0.0);
        world.spawn_player(id, spawn);
        if let Some(player) = world.players.get_mut(&id) {
            player.protected_until = world.now + world.setup.tuning.deathmatch.protection_ticks.into();
        }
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

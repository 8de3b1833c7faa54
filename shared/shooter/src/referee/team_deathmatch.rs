//! Team deathmatch: two teams fight, up to a limit of kills or of time.

use sortie_core::{Outcome, PlayerId, Tick};

use super::{Referee, due_to_respawn, respawn_at, share_of_best, spawn_safely, team_outcome};
use crate::player::Player;
use crate::world::World;
use crate::{Effect, Status};

pub(super) struct TeamDeathmatch;

impl Referee for TeamDeathmatch {
    /// The teams start on their own sides of the map, and later spawn wherever is safe.
    fn spawn_player(&mut self, world: &mut World, id: PlayerId) {
        let side = world.hostility.team_of(id).filter(|_| world.now == Tick(0));
        spawn_safely(world, id, side, world.setup.tuning.team_deathmatch.protection_ticks);
    }

    fn step(&mut self, world: &mut World, _: &mut Vec<Effect>) -> Option<Outcome> {
        let limits = world.setup.tuning.team_deathmatch;
        for id in due_to_respawn(world, limits.respawn_ticks) {
            self.spawn_player(world, id);
        }
        team_outcome(world.team_kills, limits.kill_limit, world.now >= Tick(limits.time_limit_ticks))
    }

    fn status(&self, world: &World, id: PlayerId) -> Status {
        let respawn_at = respawn_at(world, id, world.setup.tuning.team_deathmatch.respawn_ticks);
        Status { respawn_at, ..Status::default() }
    }

    fn team_scores(&self, world: &World) -> [u16; 2] {
        world.team_kills
    }

    fn campaign_score(&self, world: &World, player: &Player) -> f32 {
        share_of_best(world, player)
    }
}

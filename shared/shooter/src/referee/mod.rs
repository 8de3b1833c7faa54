//! The rules of a round: who spawns where and when, and when it is over.

mod assault;
mod deathmatch;
mod endless;
#[cfg(test)]
mod tests;

pub use endless::Endless;
use sortie_core::{Outcome, PlayerId, Tick};

use crate::player::Player;
use crate::world::World;
use crate::{Effect, Rules, Status};

pub(crate) trait Referee: Send {
    /// Chooses a place for a player who has joined or died, and spawns them there.
    fn spawn_player(&mut self, world: &mut World, player: PlayerId);

    /// Applies the rules after the world's step. Returns the outcome if the round is over.
    fn step(&mut self, world: &mut World, effects: &mut Vec<Effect>) -> Option<Outcome>;

    /// The parts of a player's status that these rules decide.
    fn status(&self, world: &World, player: PlayerId) -> Status;

    /// How well the player has done, from 0 to 1.
    fn campaign_score(&self, world: &World, player: &Player) -> f32;
}

/// The referee for the world's rules.
pub(crate) fn referee(world: &mut World) -> Box<dyn Referee> {
    match world.setup.rules {
        Rules::Assault => Box::new(assault::Assault::new(world)),
        Rules::Deathmatch => Box::new(deathmatch::Deathmatch),
    }
}

/// The player's points as a share of the leader's.
fn share_of_best(world: &World, player: &Player) -> f32 {
    let best = world.players.values().map(|player| player.points).fold(1, i32::max);
    player.points as f32 / best as f32
}

/// When a dead player respawns. It is 0 for a living one, as in [`Status::respawn_at`].
fn respawn_at(world: &World, id: PlayerId, wait_ticks: u16) -> Tick {
    let dead = world.players.get(&id).filter(|player| !player.is_alive());
    dead.map_or(Tick(0), |player| player.died_at + wait_ticks.into())
}

/// The players who have been dead for `wait_ticks`.
fn due_to_respawn(world: &World, wait_ticks: u16) -> Vec<PlayerId> {
    let mut dead = dead_players(world);
    dead.retain(|&id| world.now >= respawn_at(world, id, wait_ticks));
    dead
}

fn dead_players(world: &World) -> Vec<PlayerId> {
    world.players.iter().filter(|(_, player)| !player.is_alive()).map(|(&id, _)| id).collect()
}

//! The rules of a round: who spawns where and when, and when it is over.

mod assault;
mod capture_the_flag;
mod deathmatch;
mod endless;
mod party_spawn;
pub(crate) mod revives;
mod safe_spawn;
mod team_deathmatch;
pub(crate) mod teams;
#[cfg(test)]
mod tests;

use std::cmp::Ordering;

pub use endless::Endless;
use safe_spawn::spawn_safely;
use sortie_core::{Outcome, PlayerId, Team, Tick};

use crate::player::Player;
use crate::world::World;
use crate::{Effect, Flag, Mission, Rules, Status, Teams};

pub(crate) trait Referee: Send {
    /// Chooses a place for a player who has joined or died, and spawns them there.
    fn spawn_player(&mut self, world: &mut World, player: PlayerId);

    /// Takes back whatever a player holds for the round, as they are about to leave it or their team.
    fn release(&mut self, _world: &mut World, _player: PlayerId, _effects: &mut Vec<Effect>) {}

    /// Applies the rules after the world's step. Returns the outcome if the round is over.
    fn step(&mut self, world: &mut World, effects: &mut Vec<Effect>) -> Option<Outcome>;

    /// The parts of a player's status that these rules decide.
    fn status(&self, world: &World, player: PlayerId) -> Status;

    /// Each team's score, if the round has teams.
    fn team_scores(&self, _world: &World) -> [u16; 2] {
        [0; 2]
    }

    /// Each team's own flag, if the round has flags.
    fn flags(&self) -> Option<[Flag; 2]> {
        None
    }

    /// What everyone is told about the sides.
    fn teams(&self, world: &World) -> Teams {
        Teams { hostility: world.hostility, scores: self.team_scores(world), flags: self.flags() }
    }

    /// What a party is told of its fight against the guards.
    fn mission(&self, _world: &World) -> Mission {
        Mission::default()
    }

    /// The player who carries the power cell, if anyone does.
    fn cargo_carrier(&self) -> Option<PlayerId> {
        None
    }

    /// How well the player has done, from 0 to 1.
    fn campaign_score(&self, world: &World, player: &Player) -> f32;
}

/// The referee for the world's rules.
pub(crate) fn referee(world: &mut World) -> Box<dyn Referee> {
    match world.setup.rules {
        Rules::Assault | Rules::Survival => Box::new(assault::Assault::new(world)),
        Rules::Deathmatch => Box::new(deathmatch::Deathmatch),
        Rules::TeamDeathmatch => Box::new(team_deathmatch::TeamDeathmatch),
        Rules::CaptureTheFlag => Box::new(capture_the_flag::CaptureTheFlag::new()),
    }
}

/// The outcome of a contest between teams, once one has reached the limit or the time is up.
fn team_outcome(scores: [u16; 2], limit: u16, is_time_up: bool) -> Option<Outcome> {
    let is_over = is_time_up || scores.iter().any(|&score| score >= limit);
    is_over.then(|| match scores[Team::Sun].cmp(&scores[Team::Moon]) {
        Ordering::Greater => Outcome::TeamWon(Team::Sun),
        Ordering::Less => Outcome::TeamWon(Team::Moon),
        Ordering::Equal => Outcome::Drawn,
    })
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

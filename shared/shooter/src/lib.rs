//! The shooter: assault against waves of guards, and deathmatch.
//!
//! [`Shooter`] is a round on the server, and [`ShooterReplica`] is a client's replica of it. Both move a player with
//! [`Avatar::step`]. Nothing here may touch Bevy, a socket, a clock, a thread or ambient randomness.
//!
//! | module | job |
//! | --- | --- |
//! | `game`, `replica` | The traits by which rooms and clients run a round |
//! | `world` | One tick of everything that moves |
//! | `referee` | Spawning, waves, and the end of a round |
//! | `player`, `guards`, `bot` | A player's body, the enemies in an assault, and a bot that plays as a player |
//! | `combat` | Shots, bullets, hitboxes and lag compensation |
//! | `hostility` | Who may hurt whom |
//! | `visibility` | Which hostile players are left out of a client's snapshots |
//! | `wire`, `setup`, `tuning` | What clients are sent, and what a host can change |
//! | `budget` | The limits on one tick's work |

mod aim;
mod bot;
mod budget;
mod camera;
#[cfg(test)]
#[path = "../tests/support/chosen_maps.rs"]
mod chosen_maps;
mod combat;
mod entity_table;
mod game;
mod grid;
mod guards;
mod hostility;
mod map_choice;
#[cfg(test)]
mod matches;
mod pickups;
mod player;
#[cfg(test)]
mod random_house;
mod referee;
mod replica;
mod route;
mod setup;
mod shortlist;
#[cfg(test)]
mod testing;
mod tuning;
mod visibility;
mod wire;
mod world;

pub use aim::{Look, muzzle};
pub use camera::{CameraOffset, ShoulderCamera};
pub use combat::{CatchUp, Gun, Height, HitShapes, Pellet, Shot};
pub use game::Shooter;
pub use guards::{GuardPlan, GuardState};
pub use map_choice::{MapChoice, MapSource};
pub use player::{Arsenal, Avatar, Intent, Weapon};
pub use referee::Endless;
pub use replica::ShooterReplica;
pub use setup::{ClientSetup, Rules, Setup};
pub use tuning::{ClientTuning, Difficulty, Tuning};
pub use visibility::{Gunfire, is_in_sight, is_near};
pub use wire::{Body, Effect, EntityKind, Fighter, GuardKind, Own, Stance, Status};

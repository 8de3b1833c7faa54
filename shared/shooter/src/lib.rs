//! The shooter: assault against waves of guards, and deathmatch.
//!
//! [`Shooter`] is the server's round, [`Arena`] a client's knowledge of it, and [`Avatar::step`] the one
//! function by which both move a player. No Bevy, socket, clock, thread or ambient randomness.

mod aim;
mod arena;
mod arsenal;
mod avatar;
mod boom;
mod bot;
mod bullets;
mod camera;
mod catch_up;
mod game;
mod grid;
mod guards;
mod hitbox;
mod intent;
mod map_choice;
#[cfg(test)]
mod matches;
mod pickups;
mod player;
mod referee;
#[cfg(test)]
mod rig;
mod route;
mod setup;
mod shortlist;
mod shot;
mod sight;
mod stance;
mod tuning;
mod wire;
mod world;

pub use aim::{Look, muzzle};
pub use arena::Arena;
pub use arsenal::{Arsenal, Weapon};
pub use avatar::Avatar;
pub use boom::Boom;
pub use camera::ShoulderCamera;
pub use catch_up::CatchUp;
pub use game::Shooter;
pub use guards::{GuardPlan, GuardState};
pub use hitbox::HitShapes;
pub use intent::Intent;
pub use map_choice::MapChoice;
pub use shot::{Gun, Pellet, Shot};
pub use sight::{Gunfire, is_in_sight, is_near};
pub use stance::Stance;
pub use tuning::{Difficulty, Tuning};
pub use wire::{Body, Effect, Fighter, Figure, GuardKind, Own, Rules, Setup, Status};

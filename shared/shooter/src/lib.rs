//! The shooter: assault against waves of guards, deathmatch, team deathmatch and capture the flag.
//!
//! [`Shooter`] is a round on the server, and [`ShooterReplica`] is a client's replica of it. Both move a player with
//! the same step of an [`Avatar`]. Nothing here may touch Bevy, a socket, a clock, a thread or ambient randomness.
//!
//! | module | job |
//! | --- | --- |
//! | `game`, `replica` | The traits by which rooms and clients run a round |
//! | `world` | One tick of everything that moves |
//! | `referee` | Spawning, waves, teams, flags, and the end of a round |
//! | `director`, `objectives` | When and where guards and supplies appear, and what a party must do to end a wave |
//! | `player`, `guards`, `bot` | A player's body, the enemies in an assault, and a bot that plays as a player |
//! | `boss` | The boss's phases, attacks and armour |
//! | `combat` | Shots, bullets, hitboxes and lag compensation |
//! | `explosives` | Grenades, rockets, barrels and the reach of a blast |
//! | `hostility` | Who may hurt whom |
//! | `interest`, `visibility`, `marks` | What each client is sent, what is withheld from it, and who gets its pings |
//! | `recorded`, `clips` | What a replay holds, and what a kill cam reveals |
//! | `wire`, `setup`, `tuning` | What clients are sent, and what a host can change |
//! | `budget` | The limits on one tick's work |

mod aim;
mod boss;
mod bot;
mod budget;
mod camera;
mod chapter;
#[cfg(test)]
#[path = "../tests/support/chosen_maps.rs"]
mod chosen_maps;
mod clips;
mod combat;
mod director;
mod entity_table;
mod explosives;
mod game;
mod grid;
mod guards;
mod hostility;
mod interest;
mod map_choice;
mod marks;
#[cfg(test)]
mod matches;
mod objectives;
mod pickups;
mod player;
#[cfg(test)]
mod random_house;
mod recorded;
mod referee;
mod replica;
mod route;
mod setup;
mod shortlist;
#[cfg(test)]
#[path = "../tests/support/tables.rs"]
mod tables;
#[cfg(test)]
mod testing;
mod tuning;
mod upgrade;
mod visibility;
mod wire;
mod world;

pub use aim::{Look, Shoulder, muzzle};
pub use camera::{CameraOffset, ShoulderCamera};
pub use chapter::{Chapter, Relic};
pub use combat::{CatchUp, Gun, Height, HitShapes, Pellet, Shot};
pub use explosives::{
    BARREL_HEIGHT_M, BARREL_RADIUS_M, Blast, Explosive, GRENADE_RADIUS_M, OwnProjectile, OwnProjectiles,
};
pub use game::Shooter;
pub use guards::{GuardPlan, GuardState};
pub use hostility::Hostility;
pub use map_choice::{MapChoice, MapSource};
pub use player::{Arsenal, Avatar, Award, Gait, HandAction, Hands, Intent, Performance, Summary, Weapon};
pub use referee::Endless;
pub use replica::ShooterReplica;
pub use setup::{BotSkill, ClientSetup, Rules, Setup};
pub use tuning::{ClientTuning, Difficulty, Tuning};
pub use upgrade::{Upgrade, UpgradeFamily, Upgrades};
pub use visibility::{Bearing, Gunfire, is_in_sight, is_near};
pub use wire::{
    Answer, Body, BossAttack, BossState, Callout, Cargo, Cause, Command, Effect, EntityKind, Event, Fighter,
    Flag, FlagChange, GuardKind, Mark, Mission, Objective, Own, Pace, Stance, Status, SupplyDrop, Task,
    Teams, Tell, Zone,
};

//! The authoritative server: rooms that run any [`Game`](sortie_core::Game), each behind its own gateway.
//!
//! [`Server`] is the core. It takes datagrams and ticks and gives back datagrams, with no socket, clock
//! or thread, so whole matches run in tests. [`Host`] is the shell that puts it on a port, for the
//! dedicated server and for a client that hosts its own game. Only `modes` and `levels` name a game.

mod config;
mod content;
mod datagrams;
mod door;
mod gateway;
mod host;
mod limits;
mod netcode_header;
mod pace;
mod queries;
mod rate_limit;
mod resume_key;
mod room;
mod server;
mod switchboard;
mod timing;
mod wing;

pub use config::{BACKSLASH_ADVICE, Config, ConfigError, Document, RoomConfig};
pub use content::{Playlist, RoundParameters, Tunings, is_built_in_map, level_files, read_level, read_map};
pub use host::{
    Admin, AdminOrder, AdminStatus, Ban, Host, HostError, Listen, Pool, Refit, Vitals, hosted_data_dir,
    own_certificates, usual_data_dir,
};
pub use limits::{AddressPrefix, Limits};
pub use rate_limit::{Rate, RateLimiter};
pub use room::Inspection;
pub use server::{OrderError, PlayerStatus, Server};
pub use timing::{PhaseTimes, TickPhase, Workers};

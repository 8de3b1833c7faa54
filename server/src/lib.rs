//! The authoritative server: rooms that run any [`Mode`](sortie_core::Mode), each behind its own gateway.
//!
//! [`Server`] is the core. It takes datagrams and ticks and gives back datagrams, with no socket, clock
//! or thread, so whole matches run in tests. [`Host`] is the shell that puts it on a port, for the
//! dedicated server and for a client that hosts its own game. Only `modes` and `levels` name a game.

mod config;
mod datagrams;
mod document;
mod door;
mod gateway;
mod host;
mod levels;
mod limits;
mod maps;
mod modes;
mod netcode_header;
mod pace;
mod playlist;
mod queries;
mod rate_limit;
mod resume_key;
mod room;
mod server;
mod switchboard;
mod text_file;
mod timing;
mod wing;

pub use config::{Config, ConfigError, RoomConfig};
pub use document::Document;
pub use host::{
    Admin, AdminOrder, AdminStatus, Ban, Host, HostError, Listen, Pool, Refit, Vitals, hosted_data_dir,
    own_certificates, usual_data_dir,
};
pub use levels::{level_files, read_level};
pub use limits::{Limits, Site};
pub use maps::read_map;
pub use modes::{ModeName, Tunings, games};
pub use playlist::{Deal, Playlist};
pub use rate_limit::{Rate, RateLimiter};
pub use room::Inspection;
pub use server::{OrderError, PlayerStatus, Server};
pub use text_file::BACKSLASH_ADVICE;
pub use timing::{PhaseTimes, TickPhase, Workers};

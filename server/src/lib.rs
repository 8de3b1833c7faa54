//! The authoritative server: rooms that run any [`Game`](sortie_core::Game), each on its own schedule.
//!
//! | folder | job |
//! | --- | --- |
//! | `admission` | Who may join: the version, the password, and each address's limits |
//! | `coordinator` | Everything that spans rooms: joins, seats, routing, queries and admin commands |
//! | `room` | One room: its roster, rounds and snapshots, and the worker that ticks it |
//! | `recording` | Handing each round's frames over, to be stored and watched |
//! | `relay` | Passing those on to spectators, late if the round has something to hide |
//! | `net` | Netcode, routing by address, and server queries |
//! | `schedule` | When the server ticks, which room runs next, and which sheds work |
//! | `content` | Modes, playlists, maps and levels. No other folder here names a game |
//! | `config` | What a server is to run, and the reading of typed files |
//! | `host` | Sockets, threads, HTTP and stored files |
//!
//! Only `host` touches a socket, a clock or a thread. [`Server`] is all the rest: it takes datagrams and ticks and
//! gives back datagrams, so whole matches run in tests. [`Host`] puts it on a port, for the dedicated server and
//! for a client that hosts its own game.

mod admission;
mod config;
mod content;
mod coordinator;
mod host;
mod net;
mod recording;
mod relay;
mod room;
mod schedule;
mod server;

pub use admission::{AddressPrefix, Limits};
pub use config::{Config, ConfigError, RoomConfig, TomlFile, printable_path};
pub use content::{
    BakeProgress, ImportObserver, MapImporter, MapRequest, Playlist, RoundParameters, Tunings,
    is_built_in_map, level_files, map_files, read_level, read_map, sidecar_files,
};
pub use coordinator::{AdminError, Coordinator, PendingChange, RoomStatus};
pub use host::{
    Admin, AdminCommand, AdminStatus, ArchiveSettings, Ban, Caller, CertificateFiles, Console, Host,
    HostError, Link, ListedMatch, Listen, LockstepPool, MapReload, MapReloads, MapWatcher, MatchRecord,
    MatchResult, PlayerLine, Reach, RoomFactory, SpectatorSettings, SpectatorStatus, Vitals, hosted_data_dir,
    is_in_container, own_certificates, password_in, usual_data_dir,
};
pub use net::TransportKind;
pub use recording::{
    CapturedPart, RecordingId, RecordingItem, RecordingReceiver, RecordingSender, RecordingStart,
    recording_channel,
};
pub use relay::{Relay, RelayCursor};
pub use room::{Inspection, PlayerStatus};
pub use schedule::{Job, PhaseTimes, Scheduler, ServerTick, TickCost, TickPhase, Turn};
pub use server::{Server, Threads};

//! A game client with no window.
//!
//! A room sends each viewer one stream of reliable messages and snapshots. A [`Client`] reads that stream,
//! in three parts:
//!
//! | folder | job |
//! | --- | --- |
//! | `transport` | Turns datagrams into [`StreamItem`]s, and carries inputs and messages back. See [`Transport`]. |
//! | `state` | Builds the roster, the phase, the scores and the interpolated entities from those items alone. |
//! | `predictor` | Sends a player's inputs and predicts their own state. |
//!
//! A replay or a spectator needs no such client: `watch` has the [`Viewer`] that plays all-seeing frames, and `feed` brings them
//! from a server.
//!
//! `client` joins the three parts. They take bytes and the time, and give back bytes, so whole matches run in tests
//! on a virtual clock. Only `shell`, on the desktop, and `browser`, on wasm32, touch sockets, files, threads or
//! the real clock. Nothing here knows a game: the caller lists them in [`Games`].

mod address;
#[cfg(target_family = "wasm")]
mod browser;
mod client;
mod clock_sync;
mod dial_error;
mod download;
mod ended;
mod faults;
mod feed;
mod fingerprint;
mod games;
mod join_link;
#[cfg_attr(target_family = "wasm", expect(dead_code, reason = "a browser cannot broadcast"))]
mod lan_search;
mod predictor;
#[cfg(not(target_family = "wasm"))]
mod shell;
mod state;
mod stats;
mod transport;
mod watch;

pub use address::{Address, AddressError};
#[cfg(target_family = "wasm")]
pub use browser::{BrowserClient, fetch_bytes, fetch_info, fetch_replay, page_address, spectate};
pub use client::Client;
pub use dial_error::{CertificateChange, DialError};
pub use download::DownloadProgress;
pub use ended::Ended;
pub use faults::{Faults, Pipe};
pub use feed::{FeedError, FeedInput, LiveFeed, MAX_FETCH_BYTES, MapSource, ReplayFetch};
pub use fingerprint::{Fingerprint, FingerprintError};
pub use games::Games;
pub use join_link::JoinLink;
pub use lan_search::LanServer;
#[cfg(not(target_family = "wasm"))]
pub use shell::{ClientThread, Contact, Dialler, FileFetcher, LanBrowser, UdpClient};
pub use sortie_protocol::ClipKind;
pub use sortie_protocol::feed::FeedStatus;
pub use state::{Notice, RequiredFile, RoomState, RoundInfo, View};
pub use stats::{StatCounts, Stats};
pub use transport::{Outgoing, Playback, StreamItem, Ticket, Transport};
pub use watch::{Camera, Clip, Speed, Viewer};

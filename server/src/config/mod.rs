//! A server's configuration, and the reading of the TOML files that a host edits.

mod toml_file;

use std::net::IpAddr;
use std::num::NonZeroU32;
use std::path::{Path, PathBuf};

use sortie_protocol::Phase;
pub use toml_file::TomlFile;

use crate::{Limits, Playlist, RecordingSender};

/// The settings of the server's core. Addresses and folders are in [`Listen`](crate::Listen).
#[derive(Clone)]
pub struct Config {
    /// The server's name in server browsers.
    pub name: String,
    /// A message that each player is sent on joining, unless it is empty.
    pub greeting: String,
    /// The rooms. A join that names none gets the first.
    pub rooms: Vec<RoomConfig>,
    /// The password that a join must give, if any.
    pub password: Option<String>,
    /// The seed from which every round's randomness is derived.
    pub seed: u64,
    /// Ticks from one of a client's snapshots to the next: 2 for 30 a second, 1 for 60.
    pub snapshot_interval: u8,
    /// The limits on each address.
    pub limits: Limits,
    /// How long a player can do nothing before they count as idle. With none, nobody ever does.
    pub idle_after_s: Option<NonZeroU32>,
    /// Whether the server runs inside its host's game, and ends if the host leaves. Then an idle player on
    /// this machine keeps their seat and is waited for in a lobby, and no ban covers loopback.
    pub host_plays: bool,
    /// Where the rooms send their rounds, for replays, match records and spectators. With none, they record nothing.
    pub recordings: Option<RecordingSender>,
}

impl Config {
    /// A config for these rooms, with no password and 30 snapshots a second.
    pub fn new(rooms: Vec<RoomConfig>, seed: u64) -> Self {
        Self {
            name: "Sortie".into(),
            greeting: String::new(),
            rooms,
            password: None,
            seed,
            snapshot_interval: 2,
            limits: Limits::default(),
            idle_after_s: NonZeroU32::new(90),
            host_plays: false,
            recordings: None,
        }
    }
}

/// Whether the host's own game joins from that address, given [`Config::host_plays`].
pub(crate) fn is_hosts_address(host_plays: bool, address: IpAddr) -> bool {
    host_plays && address.to_canonical().is_loopback()
}

/// One room's settings.
#[derive(Clone)]
pub struct RoomConfig {
    /// The name by which a join asks for the room.
    pub name: String,
    /// The rounds that the room plays.
    pub playlist: Playlist,
    /// The number of seats.
    pub max_players: u8,
    /// Bots fill the room up to this many players, until clients take their seats.
    pub bots: u8,
    /// Whether the room waits in a lobby until its people are ready, each time that it starts afresh.
    pub has_lobby: bool,
}

impl RoomConfig {
    /// The seats of a room, unless the host says otherwise.
    pub const DEFAULT_MAX_PLAYERS: u8 = 16;

    /// A room with the default seats, no bots and no lobby.
    pub fn new(name: &str, playlist: Playlist) -> Self {
        Self {
            name: name.into(),
            playlist,
            max_players: Self::DEFAULT_MAX_PLAYERS,
            bots: 0,
            has_lobby: false,
        }
    }

    /// Moves the playlist on to a map that suits that many clients and the bots that would fill in beside them.
    /// Returns whether it has moved.
    pub(crate) fn skip_unsuited_maps(&mut self, clients: usize) -> bool {
        self.playlist.skip_unsuited(clients.max(self.bots.min(self.max_players).into()))
    }

    /// The phase in which the room's first round begins.
    pub(crate) fn first_phase(&self) -> Phase {
        if self.has_lobby { Phase::Lobby } else { Phase::Waiting }
    }
}

/// A setting or a file that a server cannot start with.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ConfigError {
    /// A file is missing, unreadable or wrong.
    #[error("{}: {cause}", printable_path(.path))]
    File {
        /// The file's path.
        path: PathBuf,
        /// What is wrong with it, and where.
        cause: String,
    },
    /// A setting names something that is not there, or is out of range.
    #[error("{0}")]
    Setting(String),
}

impl ConfigError {
    pub(crate) fn file(path: impl Into<PathBuf>, cause: impl ToString) -> Self {
        Self::File { path: path.into(), cause: cause.to_string() }
    }
}

/// A path as one line of text. The names in a folder of maps may be a stranger's, and may hold a terminal's
/// control characters, or marks that turn text round. Those are escaped, so that the file can still be found.
pub fn printable_path(path: &Path) -> String {
    // This is the longest path that Linux opens.
    const MAX_CHARS: usize = 4096;
    let mut text = String::new();
    for letter in path.to_string_lossy().chars().take(MAX_CHARS) {
        let is_invisible = sortie_core::clean_text(&format!("a{letter}a"), 3) == "aa";
        if is_invisible || letter.is_control() || matches!(letter, '\u{2028}' | '\u{2029}') {
            text.extend(letter.escape_default());
        } else {
            text.push(letter);
        }
    }
    text
}

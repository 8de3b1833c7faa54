//! What the player asks for: to join a server, to play alone or to host.

use bevy::prelude::default;
use sortie_games::ModeName;
use sortie_protocol::DEFAULT_PORT;
use sortie_shooter::Difficulty;

use super::TargetServer;

/// Everything that is needed to open a [`Session`](super::Session).
#[derive(Clone)]
pub(crate) enum SessionRequest {
    Join { server: TargetServer, room: Option<String> },
    Solo { mode: ModeName, map: Option<String>, difficulty: Difficulty },
    Host(HostOptions),
}

impl SessionRequest {
    /// A request to play the crypt alone, starting at that built-in level.
    pub(crate) fn crypt_level(id: &str) -> Self {
        Self::Solo { mode: ModeName::Crypt, map: Some(id.into()), difficulty: default() }
    }
}

/// The settings of a game that the player hosts for others.
#[derive(Clone)]
pub(crate) struct HostOptions {
    /// The mode that the host's lobby opens with.
    pub(crate) mode: ModeName,
    /// Whether each mode gets a room too, beside the host's.
    pub(crate) has_all_rooms: bool,
    pub(crate) difficulty: Difficulty,
    /// Whether the server listens only on loopback.
    pub(crate) is_local: bool,
    #[cfg_attr(not(feature = "hosting"), expect(dead_code, reason = "only the server reads it"))]
    pub(crate) port: u16,
    pub(crate) password: Option<String>,
}

impl Default for HostOptions {
    fn default() -> Self {
        Self {
            mode: ModeName::Campaign,
            has_all_rooms: true,
            difficulty: default(),
            is_local: false,
            port: DEFAULT_PORT,
            password: None,
        }
    }
}

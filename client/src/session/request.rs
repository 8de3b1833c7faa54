//! What the player asks for: to join a server, to play alone or to host.

use bevy::prelude::default;
use sortie_core::Team;
use sortie_games::{MapScale, MatchOptions, ModeName};
use sortie_protocol::DEFAULT_PORT;
use sortie_shooter::Difficulty;

use super::{GameChoice, TargetServer};
use crate::settings::GameKind;

/// Everything that is needed to open a [`Session`](super::Session).
#[derive(Clone)]
pub(crate) enum SessionRequest {
    Join { server: TargetServer, room: Option<String> },
    Solo(SoloOptions),
    Host(HostOptions),
}

impl SessionRequest {
    /// A request to play the crypt alone, starting at that built-in level.
    pub(crate) fn crypt_level(id: &str) -> Self {
        Self::Solo(SoloOptions::new(ModeName::Crypt, Some(id.into()), default()))
    }
}

/// The settings of a game that the player plays alone.
#[derive(Clone)]
pub(crate) struct SoloOptions {
    pub(crate) mode: ModeName,
    /// A map or a level: a built-in one, a file or a folder.
    #[cfg_attr(
        all(not(feature = "hosting"), not(test)),
        expect(dead_code, reason = "only the server reads it")
    )]
    pub(crate) map: Option<String>,
    #[cfg_attr(not(feature = "hosting"), expect(dead_code, reason = "only the server reads it"))]
    pub(crate) map_scale: MapScale,
    pub(crate) difficulty: Difficulty,
    /// Bots fill the game up to this many players.
    #[cfg_attr(not(feature = "hosting"), expect(dead_code, reason = "only the server reads it"))]
    pub(crate) bots: u8,
    #[cfg_attr(not(feature = "hosting"), expect(dead_code, reason = "only the server reads it"))]
    pub(crate) match_options: MatchOptions,
    /// The team to join. With none, the game chooses.
    pub(crate) team: Option<Team>,
}

impl SoloOptions {
    /// A game with its mode's usual bots and limit, on a map of the size that it has.
    pub(crate) fn new(mode: ModeName, map: Option<String>, difficulty: Difficulty) -> Self {
        Self {
            mode,
            map,
            map_scale: default(),
            difficulty,
            bots: mode.usual_bots(),
            match_options: default(),
            team: None,
        }
    }
}

/// The settings of a game that the player hosts for others.
#[derive(Clone)]
pub(crate) struct HostOptions {
    /// The game that the host's lobby opens with.
    pub(crate) game: GameChoice,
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
            game: GameChoice::usual(GameKind::Hosted, ModeName::Campaign),
            has_all_rooms: true,
            difficulty: default(),
            is_local: false,
            port: DEFAULT_PORT,
            password: None,
        }
    }
}

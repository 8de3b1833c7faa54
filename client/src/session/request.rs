//! What the player asks for: to join a server, to play alone or to host.

use bevy::prelude::default;
use sortie_core::Team;
use sortie_games::{MapScale, MatchOptions, ModeName};
use sortie_protocol::DEFAULT_PORT;
use sortie_shooter::{BotSkill, Difficulty};

use super::game_choice::usual_score_limit;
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
    pub(crate) bots: u8,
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

    /// Whether the bots and the limit are the mode's usual ones, so that one game's score compares with another's.
    pub(crate) fn is_usual(&self) -> bool {
        let MatchOptions { bot_skill, score_limit } = self.match_options;
        self.bots == self.mode.usual_bots()
            && (self.bots == 0 || bot_skill.is_none_or(|skill| skill == BotSkill::default()))
            && score_limit
                .is_none_or(|limit| Some(limit) == usual_score_limit(self.mode, self.map.as_deref()))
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_game_is_usual_only_with_its_modes_own_limit_and_bots() {
        for mode in ModeName::ALL {
            let plain = SoloOptions::new(mode, None, default());
            let match_options = GameChoice::usual(GameKind::Solo, mode).options();
            assert!(plain.is_usual() && SoloOptions { match_options, ..plain }.is_usual(), "{mode:?}");
        }
        let usual = || SoloOptions::new(ModeName::Deathmatch, None, default());
        let long = MatchOptions { score_limit: sortie_games::ScoreLimit::new(300), ..default() };
        let easy = MatchOptions { bot_skill: Some(BotSkill::Novice), ..default() };
        for match_options in [long, easy] {
            assert!(!SoloOptions { match_options, ..usual() }.is_usual(), "{match_options:?}");
        }
        assert!(!SoloOptions { bots: 16, ..usual() }.is_usual());
    }
}

//! What the player asks for: to join a server, to play alone or to host.

use bevy::prelude::default;
use sortie_core::Team;
use sortie_games::{ChapterNumber, MapScale, MatchOptions, ModeName};
use sortie_protocol::DEFAULT_PORT;
use sortie_shooter::{BotSkill, Difficulty};

use super::{GameChoice, TargetServer, usual_bots, usual_score_limit};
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

    /// The same request, but a solo campaign begins at that chapter.
    pub(crate) fn at_chapter(&self, chapter: ChapterNumber) -> Self {
        let mut request = self.clone();
        if let Self::Solo(options) = &mut request {
            options.match_options.chapter = Some(chapter);
        }
        request
    }
}

/// The settings of a game that the player plays alone.
#[derive(Clone)]
pub(crate) struct SoloOptions {
    pub(crate) mode: ModeName,
    /// A map or a level: a built-in one, a file or a folder.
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
    /// A game with the usual bots and limit, on a map of the size that it has.
    pub(crate) fn new(mode: ModeName, map: Option<String>, difficulty: Difficulty) -> Self {
        Self {
            mode,
            bots: usual_bots(GameKind::Solo, mode, map.as_deref()),
            map,
            map_scale: default(),
            difficulty,
            match_options: default(),
            team: None,
        }
    }

    /// Whether the bots and the limit are the usual ones for the mode and the map, so that one game's score compares
    /// with another's.
    pub(crate) fn is_usual(&self) -> bool {
        let MatchOptions { bot_skill, score_limit, .. } = self.match_options;
        self.bots == usual_bots(GameKind::Solo, self.mode, self.map.as_deref())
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

    #[test]
    fn a_game_stays_usual_through_any_change_of_map_and_with_a_map_alone_on_the_command_line() {
        for mode in ModeName::ALL.into_iter().filter(|mode| mode.rules().is_some()) {
            let maps = crate::session::maps_of(GameKind::Solo, mode);
            let mut choice = GameChoice::usual(GameKind::Solo, mode);
            for map in maps.iter().flat_map(|&from| maps.iter().flat_map(move |&to| [from, to])) {
                choice.move_to(map);
                let plain = SoloOptions::new(mode, map.map(Into::into), default());
                assert!(plain.is_usual() && plain.bots == choice.bots, "{choice:?}");
                assert!(SoloOptions { match_options: choice.options(), ..plain }.is_usual(), "{choice:?}");
            }
        }
        let bots = |mode, map: &str| SoloOptions::new(mode, Some(map.into()), default()).bots;
        let maps = ["foundry", "yard", "harbour", "mine.glb"];
        assert_eq!(maps.map(|map| bots(ModeName::Ctf, map)), [6, 8, 32, 8]);
        assert_eq!(bots(ModeName::Assault, "harbour"), 3);
    }
}

//! A choice of what to play: the mode, the map, the bots, the score limit and the chapter.

use std::ops::RangeInclusive;
use std::sync::LazyLock;

use sortie_games::{ChapterNumber, MatchOptions, ModeName, ScoreLimit, parse_bot_skill};
use sortie_map::{Builtin, Markers, PreparedMap};
use sortie_protocol::Lobby;
use sortie_shooter::BotSkill;

use crate::args::MAX_SEATS;
use crate::settings::{GameKind, Progress, RememberedGame};

/// The seats of a hosted game's other rooms. Bots also fill a game that has no map up to at most this many.
pub(crate) const USUAL_SEATS: u8 = 16;
/// A solo player has two bots as allies against the guards, unless they choose otherwise.
const SOLO_PARTY: u8 = 3;
/// The map that was made for two teams.
const TEAM_MAP: &str = "citadel";

/// What a room is to play.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct GameChoice {
    pub(crate) mode: ModeName,
    /// A built-in map or level. With none, the room plays each of the mode's in turn.
    pub(crate) map: Option<&'static str>,
    /// Bots fill the room up to this many players.
    pub(crate) bots: u8,
    pub(crate) bot_skill: BotSkill,
    /// A mode that has no such limit has none.
    pub(crate) score_limit: Option<ScoreLimit>,
    /// Only the campaign has one.
    pub(crate) chapter: Option<ChapterNumber>,
}

impl GameChoice {
    /// A mode as it is played until the player chooses otherwise.
    pub(crate) fn usual(kind: GameKind, mode: ModeName) -> Self {
        let map = if mode.has_teams() { Some(TEAM_MAP) } else { maps_of(kind, mode)[0] };
        Self {
            mode,
            map,
            bots: usual_bots(kind, mode, map),
            bot_skill: BotSkill::default(),
            score_limit: usual_score_limit(mode, map),
            chapter: (mode == ModeName::Campaign).then_some(ChapterNumber::FIRST),
        }
    }

    /// A mode as the player last started it, as far as the menus still offer that. The campaign goes on from the
    /// chapter that they were in.
    pub(crate) fn remembered(kind: GameKind, mode: ModeName, progress: &Progress) -> Self {
        let mut usual = Self::usual(kind, mode);
        usual.chapter = usual.chapter.map(|_| progress.current_chapter());
        let Some(last) = progress.last_game(kind, mode) else { return usual };
        let is_last_map = |map: &Option<&str>| last.map.as_deref() == Some(map.unwrap_or_default());
        let map = maps_of(kind, mode).into_iter().find(is_last_map).unwrap_or(usual.map);
        let mut choice = Self {
            mode,
            map,
            bots: last.bots.unwrap_or(usual_bots(kind, mode, map)),
            bot_skill: last.bot_skill.unwrap_or(usual.bot_skill),
            score_limit: usual_score_limit(mode, map).map(|limit| last.score_limit.unwrap_or(limit)),
            chapter: usual.chapter,
        };
        choice.bots = choice.bots.min(choice.most_players());
        choice
    }

    /// The game that the player last started, or else the campaign.
    pub(crate) fn last(kind: GameKind, progress: &Progress) -> Self {
        Self::remembered(kind, progress.last_mode(kind).unwrap_or(ModeName::Campaign), progress)
    }

    /// The choice that a room's lobby stands for.
    pub(crate) fn of_lobby(lobby: &Lobby) -> Self {
        let mode = ModeName::named(&lobby.mode).unwrap_or(ModeName::Campaign);
        let maps = maps_of(GameKind::Hosted, mode);
        let shown = maps.iter().find(|&&map| map_title(mode, map).eq_ignore_ascii_case(&lobby.map));
        let is_each_in_turn = lobby.rotates && mode != ModeName::Crypt;
        Self {
            mode,
            map: *shown.filter(|_| !is_each_in_turn).unwrap_or(&maps[0]),
            bots: lobby.bots,
            bot_skill: parse_bot_skill(&lobby.bot_skill).unwrap_or_default(),
            score_limit: lobby.score_limit.and_then(ScoreLimit::new),
            chapter: lobby.chapter.and_then(ChapterNumber::new),
        }
    }

    pub(crate) fn remember(self, kind: GameKind, progress: &mut Progress) {
        let game = RememberedGame {
            map: Some(self.map.unwrap_or_default().into()),
            bots: Some(self.bots),
            bot_skill: Some(self.bot_skill),
            score_limit: self.score_limit,
        };
        progress.record_game(kind, self.mode, game);
    }

    /// The usual limit is left to the server, so that each map of a rotation gets its own.
    pub(crate) fn options(self) -> MatchOptions {
        let score_limit = self.score_limit.filter(|_| !self.has_usual_limit());
        MatchOptions { bot_skill: Some(self.bot_skill), score_limit, chapter: self.chapter }
    }

    fn has_usual_limit(self) -> bool {
        self.score_limit == usual_score_limit(self.mode, self.map)
    }

    /// Whether going from `other` to this needs no new round.
    pub(crate) fn differs_only_in_bots(self, other: Self) -> bool {
        self.bots != other.bots && Self { bots: other.bots, ..self } == other
    }

    /// The most players that bots may fill the game up to.
    pub(crate) fn most_players(self) -> u8 {
        match (self.mode.rules(), self.map) {
            (None, _) => USUAL_SEATS,
            (Some(_), None) => MAX_SEATS,
            (Some(_), map) => players_suited(self.mode, map).map_or(USUAL_SEATS, |players| *players.end()),
        }
    }

    /// Changes the map, and keeps the bots within what it suits. Only opponents are added to make up its numbers.
    /// A limit or a number of bots that was the old map's usual one becomes the new map's.
    pub(crate) fn move_to(&mut self, map: Option<&'static str>) {
        if self.has_usual_limit() {
            self.score_limit = usual_score_limit(self.mode, map);
        }
        if self.bots == usual_opponents(self.mode, self.map) {
            self.bots = usual_opponents(self.mode, map);
        }
        self.map = map;
        if self.score_limit.is_some() && self.bots > 1 {
            self.bots = self.bots.max(players_suited(self.mode, map).map_or(0, |players| *players.start()));
        }
        self.bots = self.bots.min(self.most_players());
    }
}

/// A mode's built-in maps or levels, as a [`GameChoice`] holds them. The list is never empty.
pub(crate) fn maps_of(kind: GameKind, mode: ModeName) -> Vec<Option<&'static str>> {
    let arenas = Builtin::all().iter().map(|map| Some(map.name));
    match mode {
        ModeName::Flight => vec![None],
        ModeName::Crypt => sortie_crypt::builtin().iter().map(|level| Some(level.id)).collect(),
        ModeName::Campaign if kind == GameKind::Solo => vec![None],
        // A solo game ends with its first round.
        _ if kind == GameKind::Solo => arenas.collect(),
        _ => [None].into_iter().chain(arenas).collect(),
    }
}

/// What a lobby calls one of a mode's [maps](maps_of).
pub(crate) fn map_title(mode: ModeName, map: Option<&'static str>) -> &'static str {
    let level = sortie_crypt::builtin().iter().find(|it| mode == ModeName::Crypt && Some(it.id) == map);
    let unnamed = match mode {
        ModeName::Flight => "sky",
        ModeName::Campaign => "each chapter's own",
        _ => "each in turn",
    };
    level.map(|it| it.level.name()).or(map).unwrap_or(unnamed)
}

/// How many players bots fill a mode up to, unless the player chooses otherwise.
pub(crate) fn usual_bots(kind: GameKind, mode: ModeName, map: Option<&str>) -> u8 {
    if kind == GameKind::Solo && mode.has_guards() { SOLO_PARTY } else { usual_opponents(mode, map) }
}

/// The number that a server's bots fill a mode up to, brought within what a built-in map suits.
fn usual_opponents(mode: ModeName, map: Option<&str>) -> u8 {
    match (mode.usual_bots(), players_suited(mode, map)) {
        (bots @ 1.., Some(suited)) => bots.max(*suited.start()).min(*suited.end()),
        (bots, _) => bots,
    }
}

/// The kills or captures that win a mode on a built-in map, unless the player chooses otherwise.
pub(crate) fn usual_score_limit(mode: ModeName, map: Option<&str>) -> Option<ScoreLimit> {
    let fewest_players = players_suited(mode, map).map_or(0, |players| *players.start());
    ScoreLimit::new(mode.usual_score_limit(fewest_players)?)
}

/// How many players a built-in map suits in one of the shooter's modes.
pub(crate) fn players_suited(mode: ModeName, map: Option<&str>) -> Option<RangeInclusive<u8>> {
    // Decoding is much quicker than loading, which would build each map's collision for the sake of a menu.
    static MARKERS: LazyLock<Vec<(&str, Markers)>> = LazyLock::new(|| {
        let read = |map: &Builtin| Some((map.name, PreparedMap::decode(map.prepared).ok()?.markers));
        Builtin::all().iter().filter_map(read).collect()
    });
    let (_, markers) = MARKERS.iter().find(|(name, _)| Some(*name) == map)?;
    let suits = mode.rules()?.players_suited(markers);
    Some(suits.min..=suits.max.min(MAX_SEATS))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_choice_is_read_back_from_what_the_lobby_shows() {
        let level = &sortie_crypt::builtin()[3];
        for (mode, map, rotates, expected) in [
            (ModeName::Deathmatch, "foundry", false, Some("foundry")),
            (ModeName::Deathmatch, "foundry", true, None),
            (ModeName::Ctf, "citadel", false, Some("citadel")),
            (ModeName::Campaign, "foundry", false, Some("foundry")),
            (ModeName::Campaign, "foundry", true, None),
            (ModeName::Flight, "sky", false, None),
            (ModeName::Crypt, level.level.name(), true, Some(level.id)),
        ] {
            let lobby = Lobby {
                mode: mode.as_str().into(),
                map: map.into(),
                rotates,
                bots: 3,
                bot_skill: "veteran".into(),
                score_limit: Some(7),
                chapter: Some(2),
                ..Lobby::default()
            };
            let score_limit = ScoreLimit::new(7);
            let chapter = ChapterNumber::new(2);
            let choice = GameChoice {
                mode,
                map: expected,
                bots: 3,
                bot_skill: BotSkill::Veteran,
                score_limit,
                chapter,
            };
            assert_eq!(GameChoice::of_lobby(&lobby), choice);
        }
    }

    #[test]
    fn every_modes_usual_game_is_one_that_the_menus_offer_and_is_remembered_as_it_is() {
        for kind in [GameKind::Solo, GameKind::Hosted] {
            for mode in ModeName::ALL {
                let usual = GameChoice::usual(kind, mode);
                assert!(
                    maps_of(kind, mode).contains(&usual.map) && usual.bots <= usual.most_players(),
                    "{usual:?}"
                );
                for map in maps_of(kind, mode) {
                    let mut progress = Progress::default();
                    let choice = GameChoice { map, bots: 4, bot_skill: BotSkill::Novice, ..usual };
                    choice.remember(kind, &mut progress);
                    assert_eq!(GameChoice::last(kind, &progress), choice);
                }
            }
        }
    }

    #[test]
    fn the_campaign_goes_on_from_its_saved_chapter_and_only_a_solo_player_gets_allies() {
        let progress = toml::from_str("chapter_reached = 3\ncurrent_chapter = 2").unwrap();
        for (kind, bots) in [(GameKind::Solo, 3), (GameKind::Hosted, 0)] {
            let choice = GameChoice::last(kind, &progress);
            assert_eq!(
                (choice.options().chapter, choice.map, choice.bots),
                (ChapterNumber::new(2), None, bots)
            );
            let survival = GameChoice::remembered(kind, ModeName::Survival, &progress);
            assert_eq!((survival.chapter, survival.bots), (None, bots));
        }
    }

    #[test]
    fn a_remembered_game_that_the_menus_do_not_offer_is_brought_into_range() {
        let progress =
            toml::from_str("solo_games.assault = { map = 'moon', bots = 250, score_limit = 9 }").unwrap();
        let usual = GameChoice::usual(GameKind::Solo, ModeName::Assault);
        let choice = GameChoice::remembered(GameKind::Solo, ModeName::Assault, &progress);
        assert_eq!(choice, GameChoice { bots: usual.most_players(), ..usual });
    }

    #[test]
    fn another_map_brings_the_opponents_within_what_it_suits_and_adds_no_allies() {
        let bots_after = |mode, bots, map| {
            let mut choice = GameChoice { bots, ..GameChoice::usual(GameKind::Solo, mode) };
            choice.move_to(Some(map));
            choice.bots
        };
        assert_eq!([0, 6, 40].map(|bots| bots_after(ModeName::Ctf, bots, "harbour")), [0, 32, 40]);
        assert_eq!(bots_after(ModeName::Ctf, MAX_SEATS, "citadel"), 16);
        assert_eq!(bots_after(ModeName::Deathmatch, MAX_SEATS, "citadel"), 8);
        assert_eq!(bots_after(ModeName::Assault, 3, "harbour"), 3);
    }

    #[test]
    fn another_map_brings_its_own_kill_limit_unless_the_player_has_chosen_one() {
        let mut choice = GameChoice::usual(GameKind::Solo, ModeName::TeamDeathmatch);
        let mut chosen = GameChoice { score_limit: ScoreLimit::new(75), ..choice };
        for (map, usual) in [("harbour", 200), ("yard", 50)] {
            choice.move_to(Some(map));
            assert_eq!((choice.score_limit, choice.options().score_limit), (ScoreLimit::new(usual), None));
            chosen.move_to(Some(map));
            assert_eq!(chosen.options().score_limit, ScoreLimit::new(75));
        }
    }

    #[test]
    fn only_the_number_of_bots_can_change_without_a_new_round() {
        let usual = GameChoice::usual(GameKind::Hosted, ModeName::Ctf);
        let more = GameChoice { bots: 12, ..usual };
        assert!(more.differs_only_in_bots(usual) && !usual.differs_only_in_bots(usual));
        assert!(!GameChoice { bot_skill: BotSkill::Veteran, ..more }.differs_only_in_bots(usual));
    }
}

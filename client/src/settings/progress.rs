//! The contents of `progress.toml`: best results, the campaign's chapters, the servers joined lately, and the games
//! last started.

use std::collections::BTreeMap;

use bevy::prelude::*;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};
use sortie_games::{ChapterNumber, ModeName};
use sortie_netclient::Address;
use sortie_shooter::Difficulty;

use super::store::Persisted;
use super::{GameKind, RememberedGame};

const MAX_RECENT_SERVERS: usize = 5;

#[derive(Resource, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Progress {
    /// Addresses, with the latest first.
    #[serde(deserialize_with = "addresses")]
    recent_servers: Vec<String>,
    last_solo_mode: Option<ModeName>,
    last_hosted_mode: Option<ModeName>,
    /// The furthest chapter of the campaign that the player has reached.
    chapter_reached: Option<ChapterNumber>,
    /// The chapter from which their campaign goes on, and its difficulty.
    current_chapter: Option<ChapterNumber>,
    campaign_difficulty: Option<Difficulty>,
    /// The best score in each mode, and at each difficulty if the mode has them.
    best_scores: BTreeMap<String, i64>,
    /// The best result in each crypt level.
    fewest_turns: BTreeMap<String, u32>,
    /// The furthest wave of survival, by difficulty.
    best_waves: BTreeMap<String, u8>,
    /// The last choices for each mode, by its name.
    solo_games: BTreeMap<String, RememberedGame>,
    hosted_games: BTreeMap<String, RememberedGame>,
}

impl Persisted for Progress {
    const FILE: &str = "progress.toml";

    fn sanitise(&mut self) {
        self.recent_servers.truncate(MAX_RECENT_SERVERS);
    }

    fn merge(&mut self, before: &Self, after: &Self) {
        for address in joined_since(&before.recent_servers, &after.recent_servers).iter().rev() {
            self.put_server_first(address.clone());
        }
        merge_records(&mut self.best_scores, &before.best_scores, &after.best_scores, i64::max);
        merge_records(&mut self.fewest_turns, &before.fewest_turns, &after.fewest_turns, u32::min);
        merge_records(&mut self.best_waves, &before.best_waves, &after.best_waves, u8::max);
        self.chapter_reached = self.chapter_reached.max(after.chapter_reached);
        if (after.current_chapter, after.campaign_difficulty)
            != (before.current_chapter, before.campaign_difficulty)
        {
            self.current_chapter = after.current_chapter;
            self.campaign_difficulty = after.campaign_difficulty;
        }
        merge_records(&mut self.solo_games, &before.solo_games, &after.solo_games, |_, later| later);
        merge_records(&mut self.hosted_games, &before.hosted_games, &after.hosted_games, |_, later| later);
        if after.last_solo_mode != before.last_solo_mode {
            self.last_solo_mode = after.last_solo_mode;
        }
        if after.last_hosted_mode != before.last_hosted_mode {
            self.last_hosted_mode = after.last_hosted_mode;
        }
    }

    fn expected(key: &str, entry: Option<&str>) -> Option<String> {
        let expected = match (key, entry) {
            ("recent_servers", _) => r#"a list of addresses such as "play.example:7777""#,
            ("chapter_reached" | "current_chapter", _) => "1, 2 or 3",
            ("campaign_difficulty", _) => r#""easy", "normal" or "hard""#,
            ("best_waves", Some(_)) => "a whole number of waves",
            ("best_scores" | "fewest_turns" | "best_waves", None) => "a table of results",
            ("best_scores", Some(_)) => "a whole number",
            ("fewest_turns", Some(_)) => "a whole number of turns",
            ("last_solo_mode" | "last_hosted_mode", _) => r#"a mode such as "deathmatch""#,
            ("solo_games" | "hosted_games", None) => "a table of modes",
            ("solo_games" | "hosted_games", Some(_)) => {
                r#"a table such as { map = "yard", bots = 6, bot_skill = "mixed", score_limit = 20 }"#
            }
            _ => return None,
        };
        Some(expected.into())
    }
}

/// Reads a list of server addresses, each in its canonical form.
fn addresses<'de, D: Deserializer<'de>>(file: D) -> Result<Vec<String>, D::Error> {
    let normalise = |text: String| text.parse::<Address>().map(|it| it.to_string()).map_err(D::Error::custom);
    Vec::deserialize(file)?.into_iter().map(normalise).collect()
}

/// The servers that were put at the front of the list `before` to make the list `after`.
fn joined_since<'a>(before: &[String], after: &'a [String]) -> &'a [String] {
    let is_explained = |count: &usize| {
        let (joined, older) = after.split_at(*count);
        before.iter().filter(|it| !joined.contains(it)).take(older.len()).eq(older)
    };
    &after[..(0..after.len()).find(is_explained).unwrap_or(after.len())]
}

/// Each record that was set since `before` replaces the stored one, if it is the better of the two.
fn merge_records<T: Clone + PartialEq>(
    stored: &mut BTreeMap<String, T>,
    before: &BTreeMap<String, T>,
    after: &BTreeMap<String, T>,
    better: fn(T, T) -> T,
) {
    for (name, record) in after.iter().filter(|&(name, record)| before.get(name) != Some(record)) {
        let best = stored.entry(name.clone()).or_insert_with(|| record.clone());
        *best = better(best.clone(), record.clone());
    }
}

/// The key of a mode's best score. Assault and the campaign were much shorter in release 1, and their scores from
/// then keep the [plain key](plain_score_key).
fn score_key(mode: ModeName, difficulty: Difficulty) -> String {
    let prefix = if mode.has_guards() { "long_" } else { "" };
    format!("{prefix}{}", plain_score_key(mode, difficulty))
}

fn plain_score_key(mode: ModeName, difficulty: Difficulty) -> String {
    let suffix = match difficulty {
        Difficulty::Easy if mode.has_guards() => "_easy",
        Difficulty::Hard if mode.has_guards() => "_hard",
        _ => "",
    };
    format!("{}{suffix}", mode.as_str())
}

fn wave_key(difficulty: Difficulty) -> &'static str {
    match difficulty {
        Difficulty::Easy => "easy",
        Difficulty::Normal => "normal",
        Difficulty::Hard => "hard",
    }
}

impl Progress {
    pub(crate) fn recent_servers(&self) -> &[String] {
        &self.recent_servers
    }

    pub(crate) fn best_score(&self, mode: ModeName, difficulty: Difficulty) -> Option<i64> {
        self.best_scores.get(&score_key(mode, difficulty)).copied()
    }

    /// The best score in the short assault or campaign of release 1.
    pub(crate) fn best_short_score(&self, mode: ModeName, difficulty: Difficulty) -> Option<i64> {
        self.best_scores.get(&plain_score_key(mode, difficulty)).copied().filter(|_| mode.has_guards())
    }

    pub(crate) fn best_wave(&self, difficulty: Difficulty) -> Option<u8> {
        self.best_waves.get(wave_key(difficulty)).copied()
    }

    pub(crate) fn chapter_reached(&self) -> ChapterNumber {
        self.chapter_reached.max(self.current_chapter).unwrap_or_default()
    }

    pub(crate) fn current_chapter(&self) -> ChapterNumber {
        self.current_chapter.unwrap_or_default()
    }

    pub(crate) fn campaign_difficulty(&self) -> Difficulty {
        self.campaign_difficulty.unwrap_or_default()
    }

    pub(crate) fn fewest_turns(&self, level: &str) -> Option<u32> {
        self.fewest_turns.get(level).copied()
    }

    pub(crate) fn last_mode(&self, kind: GameKind) -> Option<ModeName> {
        match kind {
            GameKind::Solo => self.last_solo_mode,
            GameKind::Hosted => self.last_hosted_mode,
        }
    }

    pub(crate) fn last_game(&self, kind: GameKind, mode: ModeName) -> Option<&RememberedGame> {
        match kind {
            GameKind::Solo => self.solo_games.get(mode.as_str()),
            GameKind::Hosted => self.hosted_games.get(mode.as_str()),
        }
    }

    pub(crate) fn record_game(&mut self, kind: GameKind, mode: ModeName, game: RememberedGame) {
        let (last_mode, games) = match kind {
            GameKind::Solo => (&mut self.last_solo_mode, &mut self.solo_games),
            GameKind::Hosted => (&mut self.last_hosted_mode, &mut self.hosted_games),
        };
        *last_mode = Some(mode);
        games.insert(mode.as_str().into(), game);
    }

    pub(crate) fn record_server(&mut self, address: &Address) {
        self.put_server_first(address.to_string());
    }

    fn put_server_first(&mut self, address: String) {
        self.recent_servers.retain(|it| *it != address);
        self.recent_servers.insert(0, address);
        self.recent_servers.truncate(MAX_RECENT_SERVERS);
    }

    /// Records a score if it beats the best so far, and returns whether it did.
    pub(crate) fn record_score(&mut self, mode: ModeName, difficulty: Difficulty, points: i64) -> bool {
        let is_best = points > self.best_score(mode, difficulty).unwrap_or(0);
        if is_best {
            self.best_scores.insert(score_key(mode, difficulty), points);
        }
        is_best
    }

    /// Records a wave of survival, if it is beyond the best so far.
    pub(crate) fn record_wave(&mut self, difficulty: Difficulty, wave: u8) {
        let best = self.best_waves.entry(wave_key(difficulty).into()).or_default();
        *best = wave.max(*best);
    }

    /// Records the chapter from which the campaign goes on. Those that were reached before stay open.
    pub(crate) fn record_chapter(&mut self, chapter: ChapterNumber, difficulty: Difficulty) {
        self.chapter_reached = Some(self.chapter_reached().max(chapter));
        self.current_chapter = Some(chapter);
        self.campaign_difficulty = Some(difficulty);
    }

    /// Records a level's result if it beats the best so far, and returns whether it did.
    pub(crate) fn record_level(&mut self, level: &str, turns: u32) -> bool {
        let is_best = self.fewest_turns(level).is_none_or(|best| turns < best);
        if is_best {
            self.fewest_turns.insert(level.into(), turns);
        }
        is_best
    }
}

//! What is stored of each round: one line of JSON, which later releases must go on reading. It has no place for an address.

use std::collections::BTreeMap;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use sortie_core::{Outcome, PlayerKind, Team, clean_text};
use sortie_replay::limits::{MAX_FINAL_SCORES, MAX_TEXT_CHARS};
use sortie_replay::{Ending, FinalScore, Header};

use crate::content::tally_names;

/// It rises only for a change that an earlier release would misread. A new field needs none.
const VERSION: u32 = 1;
/// The longest name that file systems allow.
const MAX_FILE_NAME_CHARS: usize = 255;
/// The most tallies that are read of one player.
const MAX_TALLIES: usize = 16;

/// One round, from its first tick of play to its end.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MatchRecord {
    /// The version of this format.
    pub version: u32,
    /// The room's name.
    pub room: String,
    /// The game: `shooter`, `flight` or `crypt`.
    pub game: String,
    /// The mode's name.
    pub mode: String,
    /// The map or level.
    pub map: String,
    /// In a campaign, which stage this was, from 1, and of how many.
    pub stage: Option<(u8, u8)>,
    /// When play began.
    pub started: Timestamp,
    /// When it ended.
    pub ended: Timestamp,
    /// How long it was played for, which leaves out any pause.
    pub seconds: f64,
    /// How it ended.
    pub result: MatchResult,
    /// The player who won a `ranked` round against others, or the team of `team_won`.
    pub winner: Option<String>,
    /// The name of its replay's file, if one was stored.
    pub replay: Option<String>,
    /// Whether the server had a password. One that has none lists the round only to its admin.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub locked: bool,
    /// The scoreboard, with the best first.
    pub players: Vec<PlayerLine>,
}

/// How a round ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum MatchResult {
    /// The party reached its goal.
    Won,
    /// The party failed.
    Lost,
    /// The players were ranked by their points.
    Ranked,
    /// One team beat the other.
    TeamWon,
    /// The teams, or the best two players, ended level.
    Drawn,
    /// Everyone left, or the host changed the round or stopped.
    Abandoned,
    /// There is no word of the end, or it is one that this release lacks.
    #[serde(other)]
    Unknown,
}

/// A line of the final scoreboard.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PlayerLine {
    /// The player's name.
    pub name: String,
    /// Person or bot.
    pub kind: PlayerKind,
    /// Their team, in a round that had teams.
    pub team: Option<Team>,
    /// What the scoreboard is sorted by.
    pub points: i32,
    /// The game's other columns, by [their names](MatchRecord::tally_names).
    #[serde(default)]
    pub tallies: BTreeMap<String, u32>,
    /// Whether they left before the end. Their figures are then those of that moment.
    #[serde(default)]
    pub left_early: bool,
}

impl MatchRecord {
    /// The record of a round that ended so, at that time. It names no replay yet.
    pub fn new(header: &Header, ending: &Ending, ended: Timestamp) -> Self {
        let (result, winner) = judge(ending);
        let line = |FinalScore { player, score, has_left }: &FinalScore| PlayerLine {
            name: player.name.clone(),
            kind: player.kind,
            team: score.team,
            points: score.points,
            tallies: tally_names(&header.game).map(String::from).into_iter().zip(score.tallies).collect(),
            left_early: *has_left,
        };
        let whole_second = |second| Timestamp::from_second(second).unwrap_or_default();
        Self {
            version: VERSION,
            room: header.room.clone(),
            game: header.game.clone(),
            mode: header.mode.clone(),
            map: header.map.clone(),
            stage: header.stage,
            started: whole_second(header.started),
            ended: whole_second(ended.as_second()),
            seconds: (ending.seconds() * 1000.0).round() / 1000.0,
            result,
            winner,
            replay: None,
            locked: header.locked,
            players: ending.scores.iter().map(line).collect(),
        }
    }

    /// Reads a stored line, and cleans its text. There is no record if the line is damaged or of a later version.
    pub fn parse(line: &[u8]) -> Option<Self> {
        let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line);
        let mut record = serde_json::from_slice::<Self>(line).ok().filter(|it| it.version <= VERSION)?;
        record.players.truncate(MAX_FINAL_SCORES);
        let clean = |text: &str| clean_text(text, MAX_TEXT_CHARS);
        let own = [&mut record.room, &mut record.game, &mut record.mode, &mut record.map];
        for text in own.into_iter().chain(&mut record.winner) {
            *text = clean(text);
        }
        record.replay = record.replay.map(|name| clean_text(&name, MAX_FILE_NAME_CHARS));
        for line in &mut record.players {
            line.name = clean(&line.name);
            let tallies = line.tallies.iter().take(MAX_TALLIES);
            line.tallies = tallies.map(|(name, count)| (clean(name), *count)).collect();
        }
        Some(record)
    }

    /// The names of the game's tallies, in the order of the scoreboard's columns.
    pub fn tally_names(&self) -> [&'static str; 2] {
        tally_names(&self.game)
    }

    /// The result in a few words, such as "Ada won".
    pub fn verdict(&self) -> String {
        match (self.result, &self.winner) {
            (MatchResult::Ranked, Some(player)) => format!("{player} won"),
            (MatchResult::TeamWon, Some(winner)) => {
                let team = Team::ALL.into_iter().find(|team| team.name().eq_ignore_ascii_case(winner));
                format!("Team {} won", team.map_or(winner.as_str(), |team| team.name()))
            }
            (MatchResult::Ranked | MatchResult::TeamWon, None) => "Finished".into(),
            (MatchResult::Won, _) => "Victory".into(),
            (MatchResult::Lost, _) => "Defeat".into(),
            (MatchResult::Drawn, _) => "A draw".into(),
            (MatchResult::Abandoned, _) => "Abandoned".into(),
            (MatchResult::Unknown, _) => "No result".into(),
        }
    }
}

/// The result and the winner, as the players were shown them: whoever has left is out of the running.
fn judge(ending: &Ending) -> (MatchResult, Option<String>) {
    let mut finishers = ending.scores.iter().filter(|line| !line.has_left);
    match ending.outcome {
        None => (MatchResult::Abandoned, None),
        Some(Outcome::Won) => (MatchResult::Won, None),
        Some(Outcome::Lost) => (MatchResult::Lost, None),
        Some(Outcome::Drawn) => (MatchResult::Drawn, None),
        Some(Outcome::TeamWon(team)) => (MatchResult::TeamWon, Some(team.name().to_lowercase())),
        Some(Outcome::Ranked) => match finishers.next().zip(finishers.next()) {
            Some((first, second)) if first.score.points == second.score.points => (MatchResult::Drawn, None),
            Some((first, _)) => (MatchResult::Ranked, Some(first.player.name.clone())),
            None => (MatchResult::Ranked, None),
        },
    }
}

#[cfg(test)]
mod tests {
    use sortie_core::{PlayerId, Score};
    use sortie_replay::Player;

    use super::*;

    fn verdict(outcome: Outcome, lines: &[(&str, i32, bool)]) -> String {
        let line = |&(name, points, has_left): &(&str, i32, bool)| {
            let kind = PlayerKind::Person;
            let player = Player { id: PlayerId(0), name: name.into(), kind, colour: 0, campaign_total: 0 };
            FinalScore { player, score: Score { points, ..Score::default() }, has_left }
        };
        let ending =
            Ending { outcome: Some(outcome), scores: lines.iter().map(line).collect(), ..Ending::default() };
        MatchRecord::new(&Header::default(), &ending, Timestamp::UNIX_EPOCH).verdict()
    }

    #[test]
    fn a_winner_has_stayed_to_the_end_and_beaten_someone() {
        let [left, ada, bob] = [("Eve", 9, true), ("Ada", 5, false), ("Bob", 4, false)];
        assert_eq!(verdict(Outcome::Ranked, &[left, ada, bob]), "Ada won");
        assert_eq!(verdict(Outcome::Ranked, &[ada, ("Cy", 5, false), bob]), "A draw");
        assert_eq!(verdict(Outcome::Ranked, &[left, ada]), "Finished");
        assert_eq!(verdict(Outcome::TeamWon(Team::Moon), &[ada]), "Team Moon won");
    }
}

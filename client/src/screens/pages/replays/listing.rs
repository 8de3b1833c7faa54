//! The words with which the list and a replay's own page describe it.

use std::path::PathBuf;

use sortie_core::{Outcome, PlayerKind, clean_text};
use sortie_replay::Ending;

use crate::platform::StoredReplay;
use crate::screens::pages::modes::game_and_map;
use crate::ui::{clock, shortlist};

const MAX_FILE_NAME_CHARS: usize = 80;
/// A replay's page names this many of its best players.
const MAX_NAMED_PLAYERS: usize = 5;

/// A replay in the list. All its text is cleaned, but for the name by which the folder knows it.
#[derive(Clone)]
pub(super) struct Listing {
    pub(super) name: String,
    pub(super) path: PathBuf,
    pub(super) is_kept: bool,
    pub(super) is_recording: bool,
    /// The mode and the map, or the file's name if it cannot be read.
    pub(super) title: String,
    pub(super) file: String,
    /// What is known of its round, or why it cannot be read.
    pub(super) round: Result<RoundFacts, String>,
}

#[derive(Clone)]
pub(super) struct RoundFacts {
    pub(super) result: String,
    pub(super) length: Option<String>,
    pub(super) age: Option<String>,
    /// The best players and their points.
    pub(super) scores: String,
}

impl Listing {
    pub(super) fn of(replay: StoredReplay) -> Self {
        let StoredReplay { name, path, bytes, is_kept, is_recording, age_s, summary } = replay;
        let shown_name = clean_text(&name, MAX_FILE_NAME_CHARS);
        let title = match &summary {
            Ok(summary) => game_and_map(&summary.header.mode, &summary.header.map),
            Err(_) => shown_name.clone(),
        };
        let round = summary.map_err(|cause| format!("This cannot be played: {cause}.")).map(|summary| {
            let ending = summary.ending.as_ref();
            let unfinished = if is_recording { "Being played" } else { "Cut short" };
            RoundFacts {
                result: ending.map_or(unfinished.into(), describe_result),
                length: ending.map(|ending| clock(ending.seconds() as u32)),
                age: age_s.map(describe_age),
                scores: ending.map(describe_scores).unwrap_or_default(),
            }
        });
        let file = format!("{shown_name}  •  {:.1} MB", (bytes as f64 / 1e6).max(0.1));
        Self { name, path, is_kept, is_recording, title, file, round }
    }

    /// What the list shows beside the title. A narrow window has room only for the replay's age.
    pub(super) fn summary(&self, is_narrow: bool) -> String {
        match &self.round {
            Err(_) => "Cannot be played".into(),
            Ok(round) if is_narrow => round.age.clone().unwrap_or_default(),
            Ok(round) => {
                let kept = self.is_kept.then_some("Kept");
                let facts = [kept, Some(&round.result), round.length.as_deref(), round.age.as_deref()];
                facts.into_iter().flatten().collect::<Vec<_>>().join("  •  ")
            }
        }
    }
}

/// Whoever has left is out of the running, as they were on the players' own screens.
fn describe_result(ending: &Ending) -> String {
    let mut finishers = ending.scores.iter().filter(|line| !line.has_left);
    match (ending.outcome, finishers.next(), finishers.next()) {
        (None, ..) => "Abandoned".into(),
        (Some(Outcome::Won), ..) => "Victory".into(),
        (Some(Outcome::Lost), ..) => "Defeat".into(),
        (Some(Outcome::TeamWon(team)), ..) => format!("{} won", team.name()),
        (Some(Outcome::Ranked), Some(first), Some(second)) if first.score.points > second.score.points => {
            format!("{} won", first.player.name)
        }
        (Some(Outcome::Drawn), ..) | (Some(Outcome::Ranked), _, Some(_)) => "A draw".into(),
        (Some(Outcome::Ranked), _, None) => "Finished".into(),
    }
}

/// The best players, and any person among the bots below them.
fn describe_scores(ending: &Ending) -> String {
    let lines = shortlist(&ending.scores, MAX_NAMED_PLAYERS, |line| line.player.kind == PlayerKind::Person);
    let mut parts: Vec<_> =
        lines.iter().map(|line| format!("{} {}", line.player.name, line.score.points)).collect();
    if ending.scores.len() > lines.len() {
        parts.push(format!("{} more", ending.scores.len() - lines.len()));
    }
    parts.join("  •  ")
}

/// An age needs no time zone, which the game does not know.
fn describe_age(seconds: u64) -> String {
    const DAY_S: u64 = 24 * 3600;
    let units =
        [(365 * DAY_S, "year"), (30 * DAY_S, "month"), (DAY_S, "day"), (3600, "hour"), (60, "minute")];
    match units.into_iter().find(|(unit_s, _)| seconds >= *unit_s) {
        Some((unit_s, unit)) if seconds / unit_s == 1 => format!("1 {unit} ago"),
        Some((unit_s, unit)) => format!("{} {unit}s ago", seconds / unit_s),
        None => "Just now".into(),
    }
}

#[cfg(test)]
mod tests {
    use bevy::prelude::default;
    use sortie_core::{PlayerId, Score, Tick};
    use sortie_replay::{FinalScore, Header, Player, ReplayError, Summary};

    use super::*;

    fn listing(is_kept: bool, summary: Result<Summary, ReplayError>) -> Listing {
        let name = "a\u{202e}b\n.sortie".to_owned();
        Listing::of(StoredReplay {
            path: name.clone().into(),
            name,
            bytes: 1,
            is_kept,
            is_recording: false,
            age_s: Some(7300),
            summary,
        })
    }

    fn ranked(scores: &[(&str, i32, bool)]) -> Ending {
        let line = |&(name, points, has_left): &(&str, i32, bool)| FinalScore {
            player: Player {
                id: PlayerId(0),
                name: name.into(),
                kind: PlayerKind::Person,
                colour: 0,
                campaign_total: 0,
            },
            score: Score { points, ..default() },
            has_left,
        };
        Ending {
            outcome: Some(Outcome::Ranked),
            length: Tick(247 * 60),
            scores: scores.iter().map(line).collect(),
        }
    }

    #[test]
    fn a_line_gives_the_mode_the_map_the_result_the_length_and_the_age() {
        let header = Header { mode: "ctf".into(), map: "citadel".into(), ..default() };
        let ending = Some(ranked(&[("Gone", 9, true), ("Ada", 5, false), ("Bob", 4, false)]));
        let kept = listing(true, Ok(Summary { header: header.clone(), ending }));
        assert_eq!(kept.title, "Capture the flag  •  Citadel");
        assert_eq!(kept.summary(false), "Kept  •  Ada won  •  4:07  •  2 hours ago");
        assert_eq!(
            listing(false, Ok(Summary { header, ending: None })).summary(false),
            "Cut short  •  2 hours ago"
        );
        assert_eq!(describe_result(&ranked(&[("Ada", 5, false), ("Bob", 5, false)])), "A draw");
        assert_eq!(describe_result(&ranked(&[("Ada", 5, false)])), "Finished");
    }

    #[test]
    fn a_damaged_file_is_listed_by_its_cleaned_name_and_says_why() {
        let damaged = listing(true, Err(ReplayError::NotAReplay));
        assert!(
            damaged.title.chars().all(|letter| letter == ' ' || letter.is_ascii_graphic()),
            "{:?}",
            damaged.title
        );
        assert_eq!(damaged.round.err().unwrap(), "This cannot be played: it is not a Sortie replay.");
    }

    #[test]
    fn an_age_is_in_its_largest_whole_unit() {
        let ages = [59, 60, 3599, 86_400 * 2, 86_400 * 400].map(describe_age);
        assert_eq!(ages, ["Just now", "1 minute ago", "59 minutes ago", "2 days ago", "1 year ago"]);
    }
}

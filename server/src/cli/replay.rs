//! Reads a replay from end to end, and says what is in it.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::anyhow;
use jiff::Timestamp;
use serde::Serialize;
use sortie_core::{Game, PlayerId, PlayerKind, Recorded, Score, TICK_HZ, Tick};
use sortie_crypt::Crypt;
use sortie_flight::Flight;
use sortie_replay::limits::MAX_FINAL_SCORES;
use sortie_replay::{Ending, FinalScore, PartReader, Player, Replay, ReplayError, find_map, open_file};
use sortie_server::{MatchRecord, MatchResult, printable_path};
use sortie_shooter::Shooter;

use super::matches::{heading, scoreboard};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The replay, a .sortie file
    file: PathBuf,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Report {
    /// Its `ended` is reckoned from the start and the length.
    #[serde(flatten)]
    record: MatchRecord,
    /// Whether the replay has no ending. The scores are then those of its last frame.
    cut_short: bool,
    frames: u64,
    /// Whether it was played on a host's own map that is neither in it nor beside it.
    map_missing: bool,
}

/// The scoreboard, as it stands at the last frame that has been read.
#[derive(Default)]
struct Standings {
    frames: u64,
    seated: BTreeMap<PlayerId, FinalScore>,
    /// The clients who have left, by name.
    leavers: BTreeMap<String, FinalScore>,
}

pub(crate) fn run(args: &Args) -> anyhow::Result<()> {
    let report =
        read(&args.file).map_err(|cause| anyhow!("Cannot read {}: {cause}.", printable_path(&args.file)))?;
    if args.json {
        return super::print(&report, true);
    }
    let mut text = heading(&report.record);
    if report.cut_short {
        text += "  It was cut short, or its round goes on. These are the scores at its last frame.\n";
    }
    if report.map_missing {
        text += "  Its map is neither in it nor beside it, so it cannot be watched here.\n";
    }
    text += &scoreboard(&report.record);
    Ok(std::io::stdout().write_all(text.as_bytes())?)
}

fn read(path: &Path) -> Result<Report, ReplayError> {
    let mut replay = open_file(path)?;
    let standings = match replay.header().game.as_str() {
        Shooter::NAME => Standings::read::<Shooter>(&mut replay)?,
        Flight::NAME => Standings::read::<Flight>(&mut replay)?,
        Crypt::NAME => Standings::read::<Crypt>(&mut replay)?,
        other => return Err(ReplayError::Unplayable(format!("this release has no game called {other:?}"))),
    };
    let map_missing = match find_map(&mut replay, path) {
        Err(ReplayError::Unplayable(_)) => true,
        other => other.map(|_| false)?,
    };

    let frames = standings.frames;
    let cut_short = replay.ending().is_none();
    let at_last_frame = || standings.into_ending(replay.last_tick().unwrap_or_default());
    let ending = replay.ending().cloned().unwrap_or_else(at_last_frame);
    let ended = replay.header().started.saturating_add((ending.length.0 / TICK_HZ).into());
    let mut record =
        MatchRecord::new(replay.header(), &ending, Timestamp::from_second(ended).unwrap_or_default());
    record.replay = path.file_name().map(|name| name.to_string_lossy().into());
    if cut_short {
        record.result = MatchResult::Unknown;
    }
    Ok(Report { record, cut_short, frames, map_missing })
}

impl Standings {
    /// Decodes every part as a viewer would.
    fn read<G: Recorded>(replay: &mut Replay) -> Result<Self, ReplayError> {
        let reader = PartReader::<G>::new(&replay.header().schema);
        let mut place = replay.start_for(Tick(0)).ok_or(ReplayError::Empty)?;
        let mut standings = Self::default();
        while let Some(part) = replay.next_part(&mut place)? {
            let part = reader.read(part)?;
            for player in part.keyframe.iter().flat_map(|keyframe| &keyframe.players) {
                standings.seat(player);
            }
            for frame in &part.frames {
                for player in &frame.joined {
                    standings.seat(player);
                }
                standings.update(|id| frame.seat(id).map(|seat| seat.score));
            }
        }
        Ok(standings)
    }

    fn seat(&mut self, player: &Player) {
        let line = FinalScore { player: player.clone(), score: Score::default(), has_left: false };
        if let Some(earlier) = self.seated.insert(player.id, line) {
            self.note_leaver(earlier);
        }
        self.leavers.remove(&player.name);
    }

    /// Takes a frame's scores. Whoever has none in it has left.
    fn update(&mut self, score_of: impl Fn(PlayerId) -> Option<Score>) {
        self.frames += 1;
        for (id, line) in std::mem::take(&mut self.seated) {
            match score_of(id) {
                Some(score) => _ = self.seated.insert(id, FinalScore { score, ..line }),
                None => self.note_leaver(line),
            }
        }
    }

    fn note_leaver(&mut self, line: FinalScore) {
        let is_back = self.seated.values().any(|seated| seated.player.name == line.player.name);
        if line.player.kind != PlayerKind::FillIn && !is_back && self.leavers.len() < MAX_FINAL_SCORES / 2 {
            self.leavers.insert(line.player.name.clone(), FinalScore { has_left: true, ..line });
        }
    }

    fn into_ending(self, length: Tick) -> Ending {
        let mut scores: Vec<_> = self.seated.into_values().chain(self.leavers.into_values()).collect();
        scores.sort_by_key(|line| Reverse(line.score.points));
        Ending { outcome: None, length, scores }
    }
}

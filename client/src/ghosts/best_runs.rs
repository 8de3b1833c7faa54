//! One game's best run on each course, and the JSON in which they are stored.

use std::fmt;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use sortie_core::FileId;

const VERSION: u64 = 1;
/// A browser gives a site about ten times this much.
pub(super) const MAX_FILE_BYTES: usize = 512 << 10;

/// What the player's avatar did in one run. It is stored, so it holds what happened and never inputs.
pub(crate) trait Run: Clone + Serialize + DeserializeOwned + Send + Sync + 'static {
    /// The name of the game's file, in the folder of ghosts.
    const FILE: &str;
    /// The most courses that have a ghost at once.
    const MAX_COURSES: usize;

    /// Whether this run is better than another on the same course.
    fn beats(&self, other: &Self) -> bool;

    /// Whether the run is within its limits, and safe to show.
    fn is_valid(&self) -> bool;
}

/// Identifies what a run was made on. Only runs with the same id compare.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct CourseId(String);

impl CourseId {
    /// The id of the course with this description. A change to how a game describes one orphans its stored ghosts.
    pub(crate) fn of(description: &[u8]) -> Self {
        let hash = FileId::of(description).sha256;
        Self(hash[..16].iter().map(|byte| format!("{byte:02x}")).collect())
    }
}

/// The contents of a file of ghosts.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct BestRuns<R> {
    version: u64,
    /// The run that was made longest ago is first.
    ghosts: Vec<CourseRun<R>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct CourseRun<R> {
    course: CourseId,
    run: R,
}

/// Why a file cannot be used. It is displayed as the rest of a sentence that begins with the file's name.
#[derive(Debug, PartialEq)]
pub(super) enum FormatError {
    Damaged,
    Newer,
}

impl fmt::Display for FormatError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::Damaged => "is damaged",
            Self::Newer => "is from a newer version of the game",
        })
    }
}

impl<R> Default for BestRuns<R> {
    fn default() -> Self {
        Self { version: VERSION, ghosts: Vec::new() }
    }
}

impl<R: Run> BestRuns<R> {
    pub(super) fn parse(text: &str) -> Result<Self, FormatError> {
        /// The version is read alone first, as a newer file may have any other shape.
        #[derive(Deserialize)]
        struct Versioned {
            version: u64,
        }

        if text.trim().is_empty() {
            return Ok(Self::default());
        }
        if serde_json::from_str(text).is_ok_and(|file: Versioned| file.version > VERSION) {
            return Err(FormatError::Newer);
        }
        let is_valid =
            |file: &Self| file.version == VERSION && file.ghosts.iter().all(|ghost| ghost.run.is_valid());
        serde_json::from_str(text).ok().filter(is_valid).ok_or(FormatError::Damaged)
    }

    /// The file's text. The oldest runs are left out, if that is needed to keep it within its limit.
    pub(super) fn into_text(mut self) -> serde_json::Result<String> {
        loop {
            let text = serde_json::to_string(&self)? + "\n";
            if text.len() <= MAX_FILE_BYTES {
                return Ok(text);
            }
            self.ghosts.remove(0);
        }
    }

    pub(super) fn best(&self, course: &CourseId) -> Option<&R> {
        self.ghosts.iter().find(|ghost| ghost.course == *course).map(|ghost| &ghost.run)
    }

    /// Keeps a run if it is valid and the best on its course, and returns whether it did.
    pub(super) fn offer(&mut self, course: &CourseId, run: &R) -> bool {
        let is_kept = run.is_valid() && self.best(course).is_none_or(|best| run.beats(best));
        if is_kept {
            self.ghosts.retain(|ghost| ghost.course != *course);
            self.ghosts.push(CourseRun { course: course.clone(), run: run.clone() });
            self.ghosts.drain(..self.ghosts.len().saturating_sub(R::MAX_COURSES));
        }
        is_kept
    }

    /// Offers each of the other's runs.
    pub(super) fn merge(&mut self, other: &Self) {
        for CourseRun { course, run } in &other.ghosts {
            self.offer(course, run);
        }
    }
}

//! Which round a room plays next.

use std::sync::Arc;

use sortie_core::{FileId, Game, Outcome};
use sortie_games::ModeName;

use crate::room::{AnyRound, HostedRound};

/// What a round may depend on.
#[derive(Clone, Copy, Debug)]
pub struct RoundParameters {
    /// The seed of the round's randomness.
    pub seed: u64,
    /// How many players are in the room.
    pub party: usize,
    /// How often the room has been through its playlist.
    pub lap: usize,
}

/// One round of a playlist: a mode on a map.
#[derive(Clone)]
pub(crate) struct PlaylistEntry {
    pub(crate) mode: &'static str,
    pub(crate) map: String,
    /// The file that clients download for it, if there is one.
    file: Option<FileId>,
    start: Arc<dyn Fn(RoundParameters, u8) -> Box<dyn AnyRound> + Send + Sync>,
}

/// Rounds to be played in turn, for ever. It is never empty.
#[derive(Clone)]
pub struct Playlist {
    entries: Vec<PlaylistEntry>,
    /// The files that its rounds name, for clients to download.
    files: Vec<(FileId, Arc<[u8]>)>,
    is_campaign: bool,
    /// How many entries have been left behind, over all laps.
    passed: usize,
}

impl Playlist {
    /// A playlist of one round. `start` runs inside a tick, so whatever is slow to load must be loaded.
    pub fn of<G: Game>(
        mode: &'static str,
        map: &str,
        start: impl Fn(RoundParameters) -> G + Send + Sync + 'static,
    ) -> Self {
        let start = move |round: RoundParameters, number| -> Box<dyn AnyRound> {
            Box::new(HostedRound::new(start(round), number, round.seed))
        };
        Self {
            entries: vec![PlaylistEntry { mode, map: map.into(), file: None, start: Arc::new(start) }],
            files: Vec::new(),
            is_campaign: false,
            passed: 0,
        }
    }

    /// This playlist, followed by `next`.
    pub fn then(mut self, next: Self) -> Self {
        self.entries.extend(next.entries);
        self.files.extend(next.files);
        self
    }

    /// Offers clients a file that its rounds [name](Game::attachment).
    pub fn serving(mut self, id: FileId, bytes: Arc<[u8]>) -> Self {
        for entry in &mut self.entries {
            entry.file = Some(id);
        }
        self.files.push((id, bytes));
        self
    }

    /// Makes it a campaign: a lost round is tried again, and the others add up to a running score.
    pub fn campaign(self) -> Self {
        Self { is_campaign: true, ..self }
    }

    pub(crate) fn file(&self, sha256: [u8; 32]) -> Option<Arc<[u8]>> {
        self.files.iter().find(|(id, _)| id.sha256 == sha256).map(|(_, bytes)| bytes.clone())
    }

    /// The files that its rounds name, in the order of play.
    pub(crate) fn file_ids(&self) -> Vec<FileId> {
        self.entries.iter().filter_map(|entry| entry.file).collect()
    }

    /// Moves on to the first round whose file is not among those, if there is one.
    pub(crate) fn skip_to_new_file(&mut self, old_files: &[FileId]) {
        let is_new = |entry: &PlaylistEntry| entry.file.is_some_and(|id| !old_files.contains(&id));
        self.passed = self.entries.iter().position(is_new).unwrap_or(self.passed);
    }

    pub(crate) fn current(&self) -> &PlaylistEntry {
        &self.entries[self.passed % self.entries.len()]
    }

    /// The mode and the map as a host would name them. A campaign's map is that of its assault, if it has one.
    pub(crate) fn mode_and_map(&self) -> (&'static str, &str) {
        let current = self.current();
        if !self.is_campaign {
            return (current.mode, &current.map);
        }
        let assault = self.entries.iter().find(|entry| entry.mode == ModeName::Assault.as_str());
        (ModeName::Campaign.as_str(), &assault.unwrap_or(current).map)
    }

    /// Whether one map follows another, other than as the stages of a campaign.
    pub(crate) fn rotates(&self) -> bool {
        !self.is_campaign && self.entries.len() > 1
    }

    /// In a campaign: the stage, from 1, and how many there are.
    pub(crate) fn progress(&self) -> Option<(u8, u8)> {
        self.is_campaign.then(|| ((self.passed % self.entries.len() + 1) as u8, self.entries.len() as u8))
    }

    pub(crate) fn start(&self, seed: u64, party: usize, number: u8) -> Box<dyn AnyRound> {
        (self.current().start)(RoundParameters { seed, party, lap: self.passed / self.entries.len() }, number)
    }

    /// Whether a round that ended so adds to the running score.
    pub(crate) fn adds_to_total(&self, outcome: Outcome) -> bool {
        self.is_campaign && outcome != Outcome::Lost
    }

    /// Moves on to the next round. In a campaign, a lost round is played again.
    pub(crate) fn advance(&mut self, outcome: Outcome) {
        self.passed += usize::from(!self.is_campaign || outcome != Outcome::Lost);
    }

    pub(crate) fn rewind(&mut self) {
        self.passed = 0;
    }
}

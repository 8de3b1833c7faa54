//! Which round a room plays next.

use std::ops::RangeInclusive;
use std::sync::Arc;

use sortie_core::{FileId, Outcome, Recorded};
use sortie_games::{CampaignStage, ChapterNumber, ModeName, Part};
use sortie_protocol::Story;

use super::story::StoryProgress;
use crate::room::{AnyRound, HostedRound};

/// No map is made for one player, so a player who is alone gets the maps that suit this many.
const SMALLEST_PARTY: usize = 2;

/// What a round may depend on.
#[derive(Clone, Copy, Debug)]
pub struct RoundParameters {
    /// The seed of the round's randomness.
    pub seed: u64,
    /// How many clients are in the room. Fill-in bots are not counted.
    pub party: usize,
    /// In the built-in campaign, the stars that this chapter's flight has brought.
    pub stars: u32,
}

/// One round of a playlist: a mode on a map.
#[derive(Clone)]
pub(crate) struct PlaylistEntry {
    pub(crate) mode: &'static str,
    pub(crate) map: String,
    /// The name of its bots' level of skill, or nothing.
    pub(crate) bot_skill: &'static str,
    pub(crate) score_limit: Option<u16>,
    /// How many players its map suits. With none, it suits any number.
    suits: Option<RangeInclusive<usize>>,
    /// The same for each map of the [rotation](Playlist::rotation) that it is in, if it is in one.
    rivals: Arc<[Option<RangeInclusive<usize>>]>,
    /// The file that clients download for it, if there is one.
    file: Option<FileId>,
    start: Arc<dyn Fn(RoundParameters, u8) -> Box<dyn AnyRound> + Send + Sync>,
}

impl PlaylistEntry {
    /// Whether its rotation has a map that suits that party better.
    fn is_outdone(&self, party: usize) -> bool {
        let misfit = |suits: &Option<RangeInclusive<usize>>| {
            let Some(suits) = suits else { return 0 };
            suits.start().saturating_sub(party).max(party.saturating_sub(*suits.end()))
        };
        self.rivals.iter().any(|rival| misfit(rival) < misfit(&self.suits))
    }
}

/// Rounds to be played in turn, for ever. It is never empty.
#[derive(Clone)]
pub struct Playlist {
    entries: Vec<PlaylistEntry>,
    /// The files that its rounds name, for clients to download.
    files: Vec<(FileId, Arc<[u8]>)>,
    is_campaign: bool,
    /// Only the built-in campaign has a story.
    story: Option<StoryProgress>,
    /// How many entries have been left behind, over all laps.
    passed: usize,
    /// Whether the current entry is to be played whatever party it suits.
    is_pinned: bool,
}

impl Playlist {
    /// A playlist of one round. `start` runs inside a tick, so whatever is slow to load must be loaded.
    pub fn of<G: Recorded>(
        mode: &'static str,
        map: &str,
        start: impl Fn(RoundParameters) -> G + Send + Sync + 'static,
    ) -> Self {
        let start = move |round: RoundParameters, number| -> Box<dyn AnyRound> {
            Box::new(HostedRound::new(start(round), number, round.seed))
        };
        let entry = PlaylistEntry {
            mode,
            map: map.into(),
            bot_skill: "",
            score_limit: None,
            suits: None,
            rivals: Arc::default(),
            file: None,
            start: Arc::new(start),
        };
        Self {
            entries: vec![entry],
            files: Vec::new(),
            is_campaign: false,
            story: None,
            passed: 0,
            is_pinned: false,
        }
    }

    /// This playlist, followed by `next`.
    pub fn then(mut self, next: Self) -> Self {
        self.entries.extend(next.entries);
        self.files.extend(next.files);
        self
    }

    /// Offers clients a file that its rounds [name](sortie_core::Game::attachment).
    pub fn serving(mut self, id: FileId, bytes: Arc<[u8]>) -> Self {
        for entry in &mut self.entries {
            entry.file = Some(id);
        }
        self.files.push((id, bytes));
        self
    }

    /// Says how many players its rounds suit, which a [rotation](Self::rotation) heeds.
    pub fn suiting(mut self, players: RangeInclusive<usize>) -> Self {
        for entry in &mut self.entries {
            entry.suits = Some(players.clone());
        }
        self
    }

    /// Makes its rounds a rotation, of which a room plays only those that suit its players best. They stay one when
    /// the playlist is joined to others.
    pub fn rotation(mut self) -> Self {
        let rivals: Arc<[_]> = self.entries.iter().map(|entry| entry.suits.clone()).collect();
        for entry in &mut self.entries {
            entry.rivals = rivals.clone();
        }
        self
    }

    /// Gives the settings that a lobby shows for its rounds.
    pub(super) fn showing(mut self, bot_skill: &'static str, score_limit: Option<u16>) -> Self {
        for entry in &mut self.entries {
            entry.bot_skill = bot_skill;
            entry.score_limit = score_limit;
        }
        self
    }

    /// Makes it a campaign: a lost round is tried again, and the others add up to a running score.
    pub fn campaign(self) -> Self {
        Self { is_campaign: true, ..self }
    }

    /// Makes it the built-in campaign, at the start of that chapter. Its rounds must be the [`CampaignStage`]s in
    /// order, once or more.
    pub(super) fn story(self, chapter: ChapterNumber) -> Self {
        let story = Some(StoryProgress::beginning_at(chapter));
        Self { story, passed: chapter.index() * Part::ALL.len(), ..self.campaign() }
    }

    pub(crate) fn file(&self, sha256: [u8; 32]) -> Option<Arc<[u8]>> {
        self.files.iter().find(|(id, _)| id.sha256 == sha256).map(|(_, bytes)| bytes.clone())
    }

    /// The file that the current round names, if any.
    pub(crate) fn current_file(&self) -> Option<(FileId, Arc<[u8]>)> {
        let id = self.current().file?;
        Some((id, self.file(id.sha256)?))
    }

    /// The files that its rounds name, in the order of play.
    pub(crate) fn file_ids(&self) -> Vec<FileId> {
        self.entries.iter().filter_map(|entry| entry.file).collect()
    }

    /// Moves on to the first round whose file is not among those, if there is one. Its author wants to see it,
    /// so this once it is played whatever party it suits.
    pub(crate) fn skip_to_new_file(&mut self, old_files: &[FileId]) {
        let is_new = |entry: &PlaylistEntry| entry.file.is_some_and(|id| !old_files.contains(&id));
        if let Some(index) = self.entries.iter().position(is_new) {
            self.passed = index;
            self.is_pinned = true;
            if let Some(story) = &mut self.story {
                story.is_scene_seen = true;
            }
        }
    }

    /// Moves on past each round whose rotation has another that suits the party better, and returns whether it has
    /// moved. Every stage of a campaign is played.
    pub(crate) fn skip_unsuited(&mut self, party: usize) -> bool {
        if self.is_campaign || self.is_pinned {
            return false;
        }
        let coming = self.entries.iter().cycle().skip(self.passed % self.entries.len());
        let skipped = coming.take_while(|entry| entry.is_outdone(party.max(SMALLEST_PARTY))).count();
        self.passed += skipped;
        skipped > 0
    }

    /// Whether the current round is played in teams.
    pub(crate) fn has_teams(&self) -> bool {
        ModeName::named(self.current().mode).is_some_and(ModeName::has_teams)
    }

    pub(crate) fn current(&self) -> &PlaylistEntry {
        &self.entries[self.passed % self.entries.len()]
    }

    /// The round whose map and settings a host would name: the current one, or a campaign's assault if it has one.
    /// In the built-in campaign that is the assault of the current chapter.
    pub(crate) fn named_entry(&self) -> &PlaylistEntry {
        let mut entries = self.entries.iter().skip(self.chapter_start() % self.entries.len());
        let assault = entries.find(|entry| entry.mode == ModeName::Assault.as_str());
        assault.filter(|_| self.is_campaign).unwrap_or(self.current())
    }

    /// The mode and the map as a host would name them.
    pub(crate) fn mode_and_map(&self) -> (&'static str, &str) {
        let entry = self.named_entry();
        (if self.is_campaign { ModeName::Campaign.as_str() } else { entry.mode }, &entry.map)
    }

    /// Whether one map follows another, other than as the stages of a host's own campaign.
    pub(crate) fn rotates(&self) -> bool {
        if self.story.is_none() {
            return !self.is_campaign && self.entries.len() > 1;
        }
        let named = self.named_entry();
        self.entries.iter().any(|entry| entry.mode == named.mode && entry.map != named.map)
    }

    /// In a campaign: the stage, from 1, and how many there are.
    pub(crate) fn progress(&self) -> Option<(u8, u8)> {
        let stages = if self.story.is_some() { CampaignStage::COUNT } else { self.entries.len() };
        self.is_campaign.then(|| ((self.passed % stages + 1) as u8, stages as u8))
    }

    /// Whether a campaign's running score begins with the current round.
    pub(crate) fn begins_campaign(&self) -> bool {
        match self.story.as_ref().zip(self.story_stage()) {
            Some((story, stage)) => story.began_with(stage),
            None => matches!(self.progress(), Some((1, _))),
        }
    }

    /// The current stage, in the built-in campaign.
    pub(crate) fn story_stage(&self) -> Option<CampaignStage> {
        self.story.as_ref().map(|_| CampaignStage::after(self.passed))
    }

    pub(crate) fn story_progress(&mut self) -> Option<&mut StoryProgress> {
        self.story.as_mut()
    }

    pub(crate) fn describe_story(&self) -> Option<Story> {
        Some(self.story.as_ref()?.describe(self.story_stage()?, &self.named_entry().map))
    }

    /// Whether a scene is still to be shown before the current round.
    pub(crate) fn is_scene_due(&self) -> bool {
        self.story.as_ref().is_some_and(|story| !story.is_scene_seen)
    }

    pub(crate) fn start(&self, seed: u64, party: usize, number: u8) -> Box<dyn AnyRound> {
        let story = self.story.as_ref().zip(self.story_stage());
        let stars = story.map_or(0, |(story, stage)| story.stars_in(stage.chapter));
        (self.current().start)(RoundParameters { seed, party, stars }, number)
    }

    /// Whether a round that ended so adds to the running score.
    pub(crate) fn adds_to_total(&self, outcome: Outcome) -> bool {
        self.is_campaign && !self.is_retried(outcome)
    }

    /// Moves on to the next round, unless this one is to be played again.
    pub(crate) fn advance(&mut self, outcome: Outcome) {
        self.is_pinned = false;
        if self.is_retried(outcome) {
            return;
        }
        self.passed += 1;
        match &mut self.story {
            Some(story) if self.passed.is_multiple_of(CampaignStage::COUNT) => {
                *story = StoryProgress::default();
            }
            Some(story) => story.is_scene_seen = false,
            None => {}
        }
    }

    /// Goes back to the first round or, in the built-in campaign, to the first of the current chapter.
    pub(crate) fn rewind(&mut self) {
        self.is_pinned = false;
        self.passed = self.chapter_start();
        self.story = self.story_stage().map(|stage| StoryProgress::beginning_at(stage.chapter));
    }

    /// A campaign tries a lost round again. Survival ends no other way, so it is played once.
    fn is_retried(&self, outcome: Outcome) -> bool {
        self.is_campaign && outcome == Outcome::Lost && self.current().mode != ModeName::Survival.as_str()
    }

    /// How many entries had been left behind when the current chapter began. Without chapters it is 0.
    fn chapter_start(&self) -> usize {
        if self.story.is_some() { self.passed - self.passed % Part::ALL.len() } else { 0 }
    }
}

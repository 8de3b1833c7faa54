//! What a party has done on its way through the built-in campaign.

use sortie_core::{Outcome, TICK_HZ, Tick};
use sortie_games::{CampaignStage, ChapterNumber, Part};
use sortie_protocol::Story;

/// One party's run, from the chapter at which it began.
#[derive(Clone, Debug, Default)]
pub(crate) struct StoryProgress {
    first_chapter: ChapterNumber,
    /// The stars of each chapter's best pilot.
    stars: [u32; ChapterNumber::ALL.len()],
    played_ticks: u32,
    defeats: u32,
    /// Whether the scene before the current stage has been shown. A stage that is tried again has none.
    pub(crate) is_scene_seen: bool,
}

impl StoryProgress {
    pub(super) fn beginning_at(first_chapter: ChapterNumber) -> Self {
        Self { first_chapter, ..Self::default() }
    }

    /// Whether the run began with that stage.
    pub(super) fn began_with(&self, stage: CampaignStage) -> bool {
        stage == CampaignStage { chapter: self.first_chapter, part: Part::Flight }
    }

    pub(super) fn stars_in(&self, chapter: ChapterNumber) -> u32 {
        self.stars[chapter.index()]
    }

    /// Notes how a stage ended. `best_tally` is the highest first tally of any client, which in a flight is stars.
    pub(crate) fn record(&mut self, stage: CampaignStage, outcome: Outcome, length: Tick, best_tally: u32) {
        self.played_ticks = self.played_ticks.saturating_add(length.0);
        if outcome == Outcome::Lost {
            self.defeats = self.defeats.saturating_add(1);
        } else if stage.part == Part::Flight {
            self.stars[stage.chapter.index()] = best_tally;
        }
    }

    /// What clients are told in that stage, while no scene shows.
    pub(super) fn describe(&self, stage: CampaignStage, map: &str) -> Story {
        Story {
            stage: stage.number(),
            map: map.into(),
            stars: self.stars_in(stage.chapter),
            total_stars: self.stars.into_iter().fold(0, u32::saturating_add),
            seconds: self.played_ticks / TICK_HZ,
            defeats: self.defeats,
            scene: None,
            watching: Vec::new(),
        }
    }
}

//! The scenes of the built-in campaign: one before each stage, and the ending.
//!
//! A scene is no phase of its own. The one before a stage shows while the round waits for clients to load it, and the
//! ending prolongs the last round's results.

use sortie_core::{Outcome, PlayerId, PlayerKind, TICK_HZ, Tick};
use sortie_games::Part;
use sortie_protocol::{Phase, Scene, ServerMessage};

use super::Room;

/// How long the scene before a stage lasts, from when the first client has loaded that stage.
const SCENE_TICKS: u32 = 11 * TICK_HZ;
const ENDING_TICKS: u32 = 25 * TICK_HZ;
/// The results of a flight or a crypt are brief, as the next scene says what was earned.
const BRIEF_RESULTS_TICKS: u32 = 3 * TICK_HZ;
/// An assault's results have awards to read.
const ASSAULT_RESULTS_TICKS: u32 = 6 * TICK_HZ;

impl Room {
    /// How long the current round's results are shown, if it is a stage of the built-in campaign.
    pub(super) fn story_results_ticks(&self) -> Option<u32> {
        let is_assault = self.config.playlist.story_stage()?.part == Part::Assault;
        Some(if is_assault { ASSAULT_RESULTS_TICKS } else { BRIEF_RESULTS_TICKS })
    }

    /// Whether the round is a crypt of the built-in campaign. It follows its scene with no countdown, as nothing in
    /// it moves until the players do.
    pub(super) fn is_story_crypt(&self) -> bool {
        self.config.playlist.story_stage().is_some_and(|stage| stage.part == Part::Crypt)
    }

    pub(super) fn skip_scene(&mut self, id: PlayerId) {
        if self.scene().is_some() {
            self.roster.seats.entry(id).and_modify(|seat| seat.has_skipped_scene = true);
        }
    }

    /// Whether a scene has time left, and someone still wants to see it.
    pub(super) fn is_scene_running(&self) -> bool {
        let has_time_left = match (self.scene(), self.phase) {
            (None, _) => false,
            (Some(_), Phase::Results { until, .. }) => self.now.since(until) < ENDING_TICKS,
            (Some(_), _) => self.first_loaded_at.is_none_or(|since| self.now.since(since) < SCENE_TICKS),
        };
        has_time_left && self.watchers().next().is_some()
    }

    /// Ends the scene before a stage, as that stage is about to be played.
    pub(super) fn close_scene(&mut self) {
        if let Some(story) = self.config.playlist.story_progress() {
            story.is_scene_seen = true;
        }
        for seat in self.roster.all_seats_mut() {
            seat.has_skipped_scene = false;
        }
    }

    /// Notes a finished stage in the party's progress. The stars of a fill-in bot buy nothing.
    pub(super) fn record_story(&mut self, outcome: Outcome, length: Tick) {
        let Some(stage) = self.config.playlist.story_stage() else { return };
        let clients = self.roster.all_seats_mut().filter(|seat| seat.member.kind != PlayerKind::FillIn);
        let best_tally = clients.map(|seat| seat.standing.score.tallies[0]).max().unwrap_or(0);
        if let Some(story) = self.config.playlist.story_progress() {
            story.record(stage, outcome, length, best_tally);
        }
    }

    /// Tells the clients where the story stands, if that has changed.
    pub(super) fn publish_story(&mut self) {
        let mut story = self.config.playlist.describe_story();
        if let (Some(story), Some(scene)) = (&mut story, self.scene()) {
            story.scene = Some(scene);
            story.watching = self.watchers().collect();
        }
        if story != self.published_story {
            self.roster.broadcast(&ServerMessage::Story(story.clone()));
            self.published_story = story;
        }
    }

    fn scene(&self) -> Option<Scene> {
        let playlist = &self.config.playlist;
        match self.phase {
            Phase::Waiting if playlist.is_scene_due() => Some(Scene::BeforeStage),
            Phase::Results { outcome, until, .. } if outcome != Outcome::Lost && self.now >= until => {
                playlist.story_stage()?.is_last().then_some(Scene::Ending)
            }
            _ => None,
        }
    }

    /// The active people who have not asked to skip the scene.
    fn watchers(&self) -> impl Iterator<Item = PlayerId> {
        let people = self.roster.seats.values().filter(|seat| seat.member.kind == PlayerKind::Person);
        people.filter(|seat| !seat.is_idle() && !seat.has_skipped_scene).map(|seat| seat.member.id)
    }
}

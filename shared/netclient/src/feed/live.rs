//! A spectator's feed of a room, which drives a [`Viewer`] from round to round.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use sortie_core::{Loaded, SetupError};
use sortie_protocol::feed::FeedStatus;

use super::inbox::{Inbox, NextRound};
use super::{FeedError, FeedInput, lock};
use crate::{DownloadProgress, Games, RequiredFile, Viewer};

/// A round's results show for at least this long, even if the next round is waiting.
const MIN_RESULTS_TIME: Duration = Duration::from_secs(3);
/// The next round waits no longer than this for the last to be played to its end.
const MAX_WAIT_FOR_LAST_ROUND: Duration = Duration::from_secs(8);

/// Downloads and loads a host's own maps.
pub trait MapSource: Send + Sync {
    /// Asks for that file, unless it was the last to be asked for. Gives it once it has loaded, and does not block.
    fn poll(&mut self, file: RequiredFile) -> Option<Result<Loaded, SetupError>>;

    /// The progress of the last file that was asked for.
    fn progress(&self) -> Option<DownloadProgress>;
}

/// A room that is watched as it plays. Dropping it disconnects.
///
/// Call [`take_viewer`](Self::take_viewer) each frame until it gives one, and from then on [`update`](Self::update).
/// After an error the feed is of no more use.
pub struct LiveFeed {
    inbox: Arc<Mutex<Inbox>>,
    games: Games,
    maps: Box<dyn MapSource>,
    is_loading_map: bool,
    delay: Duration,
    /// How long the viewer has been at the end of its round.
    results_time: Duration,
    /// How long a newer round has been waiting.
    waiting_time: Duration,
}

impl LiveFeed {
    /// A feed, and the end to which its connection writes.
    pub fn with_input(games: &Games, maps: impl MapSource + 'static) -> (Self, FeedInput) {
        let inbox = Arc::<Mutex<Inbox>>::default();
        let input = FeedInput::new(&inbox);
        let feed = Self {
            inbox,
            games: games.clone(),
            maps: Box::new(maps),
            is_loading_map: false,
            delay: Duration::ZERO,
            results_time: Duration::ZERO,
            waiting_time: Duration::ZERO,
        };
        (feed, input)
    }

    /// Gives the feed's viewer, once there is a round to show.
    pub fn take_viewer(&mut self) -> Result<Option<Viewer>, FeedError> {
        let mut inbox = lock(&self.inbox);
        if let Some(error) = inbox.error.take() {
            return Err(error);
        }
        let Some(NextRound { replay, delay }) = inbox.next_round.take_if(|next| next.has_frames()) else {
            return Ok(None);
        };
        drop(inbox);
        self.delay = delay;
        Ok(Some(Viewer::new(replay, &self.games)?))
    }

    /// Gives the viewer what has come and the map that it needs, and lets real time pass in it. It does not block.
    pub fn update(&mut self, viewer: &mut Viewer, elapsed: Duration) -> Result<(), FeedError> {
        if let Some(NextRound { replay, delay }) = self.empty_inbox(viewer, elapsed)? {
            viewer.next_round(replay)?;
            self.delay = delay;
            self.results_time = Duration::ZERO;
            self.waiting_time = Duration::ZERO;
        }
        if let Some(loaded) = viewer.required_file().and_then(|file| self.maps.poll(file)) {
            viewer.supply_file(loaded.map_err(FeedError::unreadable)?)?;
        }
        self.is_loading_map = viewer.required_file().is_some();
        Ok(viewer.advance(elapsed)?)
    }

    /// Whether the room has something to show, and if not, why. There is none until the server admits the spectator.
    pub fn status(&self) -> Option<FeedStatus> {
        lock(&self.inbox).status
    }

    /// How long the server holds back the viewer's round. It is zero for a round that has nothing to hide.
    pub fn delay(&self) -> Duration {
        self.delay
    }

    /// The progress of the map that the viewer is waiting for.
    pub fn download_progress(&self) -> Option<DownloadProgress> {
        self.maps.progress().filter(|_| self.is_loading_map)
    }

    /// Adds what has come to the viewer's round. Gives the next round, if it is time to go on to that.
    fn empty_inbox(
        &mut self,
        viewer: &mut Viewer,
        elapsed: Duration,
    ) -> Result<Option<NextRound>, FeedError> {
        let mut inbox = lock(&self.inbox);
        if let Some(error) = inbox.error.take() {
            return Err(error);
        }
        viewer.replay_mut().append(&inbox.take_waiting())?;
        if viewer.is_at_end() {
            self.results_time += elapsed;
        }
        if inbox.next_round.is_some() {
            self.waiting_time += elapsed;
        }
        let has_results = viewer.replay().ending().is_some_and(|ending| ending.outcome.is_some());
        let is_done = !has_results
            || self.results_time >= MIN_RESULTS_TIME
            || self.waiting_time >= MAX_WAIT_FOR_LAST_ROUND;
        Ok(inbox.next_round.take_if(|next| is_done && next.has_frames()))
    }
}

impl NextRound {
    fn has_frames(&self) -> bool {
        self.replay.last_tick().is_some()
    }
}

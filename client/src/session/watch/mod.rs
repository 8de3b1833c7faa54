//! Watching in place of playing: a replay, or a live room as a spectator.

mod request;
mod start;

use std::time::Duration;

use bevy::prelude::*;
use sortie_netclient::{DownloadProgress, FeedStatus, LiveFeed, Viewer};

use self::request::describe_feed_error;
pub(crate) use self::request::{FetchProgress, WatchRequest};
pub(crate) use self::start::WatchStart;
use super::{WatchKind, Watching};
use crate::settings::DataDir;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(stop_watching);
}

/// A replay or a live room that is open. It exists in place of a [`Session`](super::Session), and removing it leaves.
#[derive(Resource)]
pub(crate) struct WatchSession {
    request: WatchRequest,
    start: WatchStart,
    feed: Option<LiveFeed>,
    /// The viewer, until it is [taken](Self::take_viewer).
    opened: Option<Watching>,
    is_waiting: bool,
}

impl WatchSession {
    /// Reads a replay and its map, or waits until a server has admitted a spectator. An error is one sentence for the
    /// player.
    pub(crate) async fn open(
        request: WatchRequest,
        start: WatchStart,
        data: &DataDir,
        progress: &FetchProgress,
    ) -> anyhow::Result<Self> {
        let (viewer, feed) = request.open(&start, data, progress).await?;
        let mut watch = Self { request, start, is_waiting: true, feed, opened: None };
        watch.opened = viewer.map(|viewer| watch.begin(viewer));
        Ok(watch)
    }

    pub(crate) fn request(&self) -> &WatchRequest {
        &self.request
    }

    pub(crate) fn is_live(&self) -> bool {
        self.feed.is_some()
    }

    /// Whether a live room has had no round to show yet.
    pub(crate) fn is_waiting(&self) -> bool {
        self.is_waiting
    }

    /// What the server last said of a live room.
    pub(crate) fn status(&self) -> Option<FeedStatus> {
        self.feed.as_ref()?.status()
    }

    /// How long the server holds back the round on screen.
    pub(crate) fn delay(&self) -> Duration {
        self.feed.as_ref().map_or(Duration::ZERO, LiveFeed::delay)
    }

    /// The download of a live room's map.
    pub(crate) fn download_progress(&self) -> Option<DownloadProgress> {
        self.feed.as_ref()?.download_progress()
    }

    /// Gives the resource that puts the round on screen, once. A live room has none until its first round.
    pub(crate) fn take_viewer(&mut self) -> anyhow::Result<Option<Watching>> {
        match &mut self.feed {
            Some(feed) if self.opened.is_none() => {
                let viewer = feed.take_viewer().map_err(describe_feed_error)?;
                Ok(viewer.map(|viewer| self.begin(viewer)))
            }
            _ => Ok(self.opened.take()),
        }
    }

    /// Lets real time pass for the viewer, and gives it what has arrived from a live room.
    pub(crate) fn advance(&mut self, viewer: &mut Viewer, elapsed: Duration) -> anyhow::Result<()> {
        let Some(feed) = &mut self.feed else {
            return viewer.advance(elapsed).map_err(|cause| self.request.failure(cause));
        };
        feed.update(viewer, elapsed).map_err(describe_feed_error)?;
        self.start.follow_on_arrival(viewer).map_err(|cause| self.request.failure(cause))
    }

    fn begin(&mut self, mut viewer: Viewer) -> Watching {
        self.is_waiting = false;
        if !self.is_live() {
            return Watching::new(WatchKind::Replay, viewer);
        }
        viewer.set_camera(self.start.live_camera());
        Watching::new(WatchKind::Live, viewer)
    }
}

/// The round leaves the screen with its source.
fn stop_watching(_: On<Remove, WatchSession>, mut commands: Commands) {
    commands.remove_resource::<Watching>();
}

//! What a watcher asks for, and the opening of it, which may wait for a disk or a server.

use std::fmt::Display;
use std::panic::catch_unwind;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use anyhow::{anyhow, ensure};
use sortie_core::{FileId, clean_text};
use sortie_netclient::{DownloadProgress, FeedError, LiveFeed, Viewer};
use sortie_replay::Replay;

use super::WatchStart;
use crate::platform;
use crate::session::TargetServer;
use crate::settings::DataDir;

const POLL_INTERVAL: Duration = Duration::from_millis(10);
/// The most characters of a file's name that a message shows.
const MAX_FILE_NAME_CHARS: usize = 300;

/// Everything that is needed to open a [`WatchSession`](super::WatchSession).
#[derive(Clone)]
pub(crate) enum WatchRequest {
    /// A replay on this computer.
    File(PathBuf),
    /// A replay that a web page was given.
    Bytes { name: String, bytes: Arc<[u8]> },
    /// A replay that a server keeps under that name.
    Replay { server: TargetServer, name: String },
    /// A room as it is played. With no name it is the server's first.
    Live { server: TargetServer, room: Option<String> },
}

/// How far the download of a replay has got. The download stops when it holds the last clone.
#[derive(Clone, Default)]
pub(crate) struct FetchProgress(Arc<Mutex<Option<DownloadProgress>>>);

impl FetchProgress {
    pub(crate) fn get(&self) -> Option<DownloadProgress> {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Notes the progress and waits a moment. It fails if nobody wants the result any more.
    async fn report(&self, progress: Option<DownloadProgress>) -> anyhow::Result<()> {
        ensure!(Arc::strong_count(&self.0) > 1, "It was cancelled.");
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = progress;
        platform::sleep(POLL_INTERVAL).await;
        Ok(())
    }
}

impl WatchRequest {
    /// The server that is asked, if one is.
    pub(crate) fn server(&self) -> Option<&TargetServer> {
        match self {
            Self::File(_) | Self::Bytes { .. } => None,
            Self::Replay { server, .. } | Self::Live { server, .. } => Some(server),
        }
    }

    pub(crate) fn server_mut(&mut self) -> Option<&mut TargetServer> {
        match self {
            Self::File(_) | Self::Bytes { .. } => None,
            Self::Replay { server, .. } | Self::Live { server, .. } => Some(server),
        }
    }

    /// The sentence that says why this cannot be watched.
    pub(crate) fn failure(&self, cause: impl Display) -> anyhow::Error {
        let name = match self {
            Self::File(path) => path.display().to_string(),
            Self::Bytes { name, .. } | Self::Replay { name, .. } => name.clone(),
            Self::Live { .. } => "this round".into(),
        };
        let cause = cause.to_string();
        anyhow!("Cannot play {}: {}.", clean_text(&name, MAX_FILE_NAME_CHARS), cause.trim_end_matches('.'))
    }

    /// Gives a replay's viewer, which is ready to draw, or else a live room's feed and its viewer if it has one yet.
    pub(super) async fn open(
        &self,
        start: &WatchStart,
        data: &DataDir,
        progress: &FetchProgress,
    ) -> anyhow::Result<(Option<Viewer>, Option<LiveFeed>)> {
        let (replay, path) = match self {
            Self::File(path) => (platform::open_replay(path), Some(path.as_path())),
            Self::Bytes { bytes, .. } => (Replay::from_bytes(bytes.clone()), None),
            Self::Replay { server, name } => {
                (Replay::from_bytes(fetch(server, name, data, progress).await?), None)
            }
            Self::Live { server, room } => return spectate(server, room.as_deref(), data, progress).await,
        };
        let prepare = || {
            let mut viewer = Viewer::new(replay?, &sortie_games::games())?;
            load_map(&mut viewer, path)?;
            start.apply_to_replay(&mut viewer)?;
            anyhow::Ok(viewer)
        };
        Ok((Some(prepare().map_err(|cause| self.failure(cause))?), None))
    }
}

async fn fetch(
    server: &TargetServer,
    name: &str,
    data: &DataDir,
    progress: &FetchProgress,
) -> anyhow::Result<Vec<u8>> {
    let mut fetch = server.dialler(data).fetch_replay(name, server.password.as_deref())?;
    loop {
        match fetch.poll() {
            Some(result) => return result.map_err(describe_feed_error),
            None => progress.report(fetch.progress()).await?,
        }
    }
}

/// Opens a feed, and waits until the server has admitted the spectator.
async fn spectate(
    server: &TargetServer,
    room: Option<&str>,
    data: &DataDir,
    progress: &FetchProgress,
) -> anyhow::Result<(Option<Viewer>, Option<LiveFeed>)> {
    let mut feed = server.dialler(data).spectate(room, server.password.as_deref(), &sortie_games::games())?;
    loop {
        let viewer = feed.take_viewer().map_err(describe_feed_error)?;
        if viewer.is_some() || feed.status().is_some() {
            return Ok((viewer, Some(feed)));
        }
        progress.report(None).await?;
    }
}

/// Unwraps a failure to reach the server, so that the screens treat it as they do a join's.
pub(super) fn describe_feed_error(error: FeedError) -> anyhow::Error {
    match error {
        FeedError::Dial(error) => error.into(),
        other => other.into(),
    }
}

/// Gives the viewer a host's own map, if the round was played on one. The replay carries it, or its file is beside it.
fn load_map(viewer: &mut Viewer, path: Option<&Path>) -> anyhow::Result<()> {
    let Some(required) = viewer.required_file() else { return Ok(()) };
    let bytes = match path {
        Some(path) => platform::find_replay_map(viewer.replay_mut(), path)?,
        None => viewer.replay_mut().map()?,
    };
    let missing = "it does not carry its map; ask for a copy that was kept, or downloaded from the server";
    let bytes = bytes.ok_or_else(|| anyhow!(missing))?;
    ensure!(FileId::of(&bytes) == required.id, "its map is not the one that it was played on");
    let loaded =
        catch_unwind(|| (required.load)(bytes.into())).map_err(|_| anyhow!("its map cannot be loaded"))?;
    Ok(viewer.supply_file(loaded.map_err(|cause| anyhow!(cause.0))?)?)
}

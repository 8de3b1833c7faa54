//! A round that is watched and not played: a replay, a live room, or a clip in the middle of a session.

use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use bevy::prelude::*;
use sortie_netclient::{Camera, Viewer};

/// While this resource exists, the round on screen is its viewer's and not the session's. Whoever inserts it advances
/// the viewer, and removes it.
#[derive(Resource)]
pub(crate) struct Watching {
    kind: WatchKind,
    viewer: Mutex<Viewer>,
    failure: OnceLock<String>,
}

/// What is being watched.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum WatchKind {
    /// A stored round. There is no session.
    Replay,
    /// A room on a server, as a spectator. There is no session.
    Live,
    /// The player's own death, from their killer's side. The session goes on.
    KillCam,
    /// The best moment of the round whose results are showing. The session goes on.
    BestMoment,
}

impl WatchKind {
    /// Whether it is a short scene of the session's own round, which keeps that round's room and scene.
    pub(crate) fn is_clip(self) -> bool {
        matches!(self, Self::KillCam | Self::BestMoment)
    }
}

impl Watching {
    pub(crate) fn new(kind: WatchKind, viewer: Viewer) -> Self {
        Self { kind, viewer: Mutex::new(viewer), failure: OnceLock::new() }
    }

    pub(crate) fn kind(&self) -> WatchKind {
        self.kind
    }

    pub(crate) fn viewer(&self) -> MutexGuard<'_, Viewer> {
        self.viewer.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Notes that the round cannot be drawn here, as the end of a sentence.
    pub(crate) fn give_up(&self, cause: String) {
        self.failure.get_or_init(|| cause);
    }

    /// Why the round was [given up](Self::give_up), if it was.
    pub(crate) fn failure(&self) -> Option<&str> {
        self.failure.get().map(String::as_str)
    }

    /// Whether the watcher flies the camera.
    pub(crate) fn is_free_camera(&self) -> bool {
        self.viewer().camera() == Camera::Free
    }
}

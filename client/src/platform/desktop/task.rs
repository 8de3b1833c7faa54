//! Runs slow, blocking work on a thread of its own.

use std::panic::resume_unwind;
use std::thread::{self, JoinHandle};
use std::time::Duration;

use bevy::tasks::block_on;

/// Work that may block for seconds, which Bevy's task pools have too few threads to allow.
///
/// Dropping the task does not stop the work. Its result is dropped when it arrives.
pub(crate) struct BackgroundTask<T>(Option<JoinHandle<T>>);

impl<T: Send + 'static> BackgroundTask<T> {
    pub(crate) fn spawn(work: impl AsyncFnOnce() -> T + Send + 'static) -> Self {
        Self(Some(thread::spawn(move || block_on(work()))))
    }

    /// Returns the result on the first call after the work has finished, and `None` on every other call.
    pub(crate) fn poll(&mut self) -> Option<T> {
        let finished = self.0.take_if(|thread| thread.is_finished())?;
        Some(finished.join().unwrap_or_else(|panic| resume_unwind(panic)))
    }
}

/// Waits, within a [`BackgroundTask`].
pub(crate) async fn sleep(duration: Duration) {
    thread::sleep(duration);
}

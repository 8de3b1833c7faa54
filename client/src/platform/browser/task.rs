//! Runs work that waits for the network, between the page's other events.

use std::sync::{Arc, Mutex};

pub(crate) use gloo_timers::future::sleep;
use wasm_bindgen_futures::spawn_local;

/// Work that may take seconds, and must never block.
///
/// Dropping the task does not stop the work. Its result is dropped when it arrives.
pub(crate) struct BackgroundTask<T>(Arc<Mutex<Option<T>>>);

impl<T: Send + 'static> BackgroundTask<T> {
    pub(crate) fn spawn(work: impl AsyncFnOnce() -> T + Send + 'static) -> Self {
        let slot = Arc::new(Mutex::new(None));
        let task = Self(slot.clone());
        spawn_local(async move {
            let result = work().await;
            if let Ok(mut slot) = slot.lock() {
                *slot = Some(result);
            }
        });
        task
    }

    /// Returns the result on the first call after the work has finished, and `None` on every other call.
    pub(crate) fn poll(&mut self) -> Option<T> {
        self.0.lock().ok()?.take()
    }
}

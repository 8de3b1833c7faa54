//! Downloads and loads the files that rounds require.

use std::cell::{Cell, OnceCell};
use std::rc::Rc;

use sortie_core::{FileId, Loaded, SetupError};
use wasm_bindgen_futures::spawn_local;

use super::http::fetch_file;
use crate::download::download_failed;
use crate::{DownloadProgress, RequiredFile};

/// The last file that a round named. Holding it keeps it loaded for the next.
#[derive(Default)]
pub(super) struct RoundFiles(Option<Rc<FileJob>>);

/// The download and loading of one file.
struct FileJob {
    id: FileId,
    received: Cell<u64>,
    result: OnceCell<Result<Loaded, SetupError>>,
}

impl RoundFiles {
    /// Requests the file, unless it is the last that was requested. Gives it once it has loaded.
    pub(super) fn poll(&mut self, file: RequiredFile) -> Option<Result<Loaded, SetupError>> {
        self.0.take_if(|job| job.id != file.id);
        self.0.get_or_insert_with(|| FileJob::start(file)).result.get().cloned()
    }

    pub(super) fn progress(&self) -> Option<DownloadProgress> {
        self.0.as_ref().map(|job| DownloadProgress { received: job.received.get(), size: job.id.size })
    }
}

impl FileJob {
    /// The download stops if the job is dropped.
    fn start(RequiredFile { id, load }: RequiredFile) -> Rc<Self> {
        let job = Rc::new(Self { id, received: Cell::new(0), result: OnceCell::new() });
        let weak = Rc::downgrade(&job);
        spawn_local(async move {
            let on_progress = |received| weak.upgrade().map(|job| job.received.set(received)).is_some();
            let bytes = fetch_file(id, on_progress).await.map_err(download_failed);
            if let Some(job) = weak.upgrade() {
                _ = job.result.set(bytes.and_then(|bytes| load(bytes.into())));
            }
        });
        job
    }
}

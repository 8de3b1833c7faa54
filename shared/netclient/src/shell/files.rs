//! Downloads, caches and loads the files that rounds require, on a thread of its own.

use std::net::SocketAddr;
use std::panic::catch_unwind;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, LazyLock, Mutex, OnceLock, PoisonError, Weak};
use std::thread;

use sortie_core::{FileId, Loaded, SetupError};
use sortie_storage::CacheFolder;

use super::{cache, download};
use crate::download::download_failed;
use crate::{DownloadProgress, MapSource, RequiredFile};

/// Fetches files for clients. Clients that share a fetcher, or its clones, download and load each file once.
#[derive(Clone)]
pub struct FileFetcher(Arc<JobQueue>);

struct JobQueue {
    cache: Option<CacheFolder>,
    /// A job lives, and keeps its file in memory, only while some client holds it.
    jobs: Mutex<Vec<Weak<FileJob>>>,
    /// One thread runs the jobs in turn, however many files a server names.
    worker: LazyLock<Sender<Weak<FileJob>>>,
}

/// One client's or one spectator's use of a [`FileFetcher`].
pub(super) struct RoundFiles {
    fetcher: FileFetcher,
    pub(super) server: SocketAddr,
    /// The last file that a round named. Holding it keeps it loaded for the next.
    job: Option<Arc<FileJob>>,
}

/// The download and loading of one file.
struct FileJob {
    file: RequiredFile,
    server: SocketAddr,
    cache: Option<CacheFolder>,
    received: AtomicU64,
    result: OnceLock<Result<Loaded, SetupError>>,
}

impl FileFetcher {
    /// Caches downloads under `data_dir`. With no folder, a file lasts only while it is in use.
    pub fn new(data_dir: Option<&Path>) -> Self {
        let cache = data_dir.map(|folder| CacheFolder::new(folder.join("downloads")));
        Self(Arc::new(JobQueue { cache, jobs: Mutex::default(), worker: LazyLock::new(start_worker) }))
    }

    /// Gives the job for a file, and starts one if there is none or the last has failed. It does not block.
    fn request(&self, file: RequiredFile, server: SocketAddr) -> Arc<FileJob> {
        let mut jobs = self.0.jobs.lock().unwrap_or_else(PoisonError::into_inner);
        jobs.retain(|job| job.upgrade().is_some_and(|job| !matches!(job.result.get(), Some(Err(_)))));
        if let Some(job) = jobs.iter().filter_map(Weak::upgrade).find(|job| job.id() == file.id) {
            return job;
        }
        let cache = self.0.cache.clone();
        let job =
            Arc::new(FileJob { file, server, cache, received: AtomicU64::new(0), result: OnceLock::new() });
        jobs.push(Arc::downgrade(&job));
        if self.0.worker.send(Arc::downgrade(&job)).is_err() {
            _ = job.result.set(Err(SetupError("there is no thread to load its map".into())));
        }
        job
    }
}

impl RoundFiles {
    pub(super) fn new(fetcher: FileFetcher, server: SocketAddr) -> Self {
        Self { fetcher, server, job: None }
    }
}

impl MapSource for RoundFiles {
    fn poll(&mut self, file: RequiredFile) -> Option<Result<Loaded, SetupError>> {
        self.job.take_if(|job| job.id() != file.id);
        self.job.get_or_insert_with(|| self.fetcher.request(file, self.server)).result.get().cloned()
    }

    fn progress(&self) -> Option<DownloadProgress> {
        self.job.as_deref().map(FileJob::progress)
    }
}

fn start_worker() -> Sender<Weak<FileJob>> {
    let (sender, jobs) = mpsc::channel::<Weak<FileJob>>();
    let work = move || {
        for job in jobs.iter().filter_map(|job| job.upgrade()) {
            _ = job.result.set(job.run());
        }
    };
    // If the thread does not start, the channel is closed and each request says so.
    _ = thread::Builder::new().name("files".into()).spawn(work);
    sender
}

impl FileJob {
    fn id(&self) -> FileId {
        self.file.id
    }

    fn progress(&self) -> DownloadProgress {
        DownloadProgress { received: self.received.load(Ordering::Relaxed), size: self.id().size }
    }

    fn run(self: &Arc<Self>) -> Result<Loaded, SetupError> {
        let RequiredFile { id, load } = self.file;
        let cache = self.cache.as_ref();
        let cached = cache.and_then(|folder| cache::read(folder, id));
        let is_new = cached.is_none();
        let on_progress = |received| {
            self.received.store(received, Ordering::Relaxed);
            // The worker holds one reference. Any other is a client that still needs the file.
            Arc::strong_count(self) > 1
        };
        let bytes: Arc<[u8]> = cached
            .map_or_else(|| download::fetch(self.server, id, on_progress), Ok)
            .map_err(download_failed)?
            .into();
        self.received.store(id.size, Ordering::Relaxed);
        let loaded = catch_unwind(|| load(bytes.clone()))
            .unwrap_or_else(|_| Err(SetupError("its map cannot be loaded".into())))?;
        if let Some(folder) = cache.filter(|_| is_new) {
            // A full or read-only disk costs only another download.
            _ = folder.write(id.sha256, &bytes);
        }
        Ok(loaded)
    }
}

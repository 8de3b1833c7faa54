//! Loads a room again when the files of its maps change, so that a map's author can play each export.
//!
//! It polls. A map has few files, and polling works alike on every disk, however an exporter replaces a file.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex};
use std::time::Duration;
use std::{io, mem, thread};

use sortie_core::FileId;

use super::lock;
use super::store::{FileStamp, stamp_of};
use crate::{AdminError, BakeProgress, ConfigError, Host, ImportObserver, MapImporter, RoomConfig};

/// Files are loaded once they have not changed from one poll to the next.
const POLL_INTERVAL: Duration = Duration::from_millis(200);

/// The stamp of each file or folder, or none if it is missing.
type Stamps = BTreeMap<PathBuf, Option<FileStamp>>;
type RoomLoader = Box<dyn Fn(&MapImporter) -> Result<RoomConfig, ConfigError> + Send>;

/// What came of a change to a room's files.
pub enum MapReload {
    /// The maps differ. The room's playlist begins at the first map that is new, if one is.
    Changed(RoomConfig),
    /// The files give the maps that the room has already.
    Unchanged,
    /// The files cannot be played, so the room should keep what it has.
    Failed(ConfigError),
}

/// Watches the files that a room's maps come from.
pub struct MapWatcher {
    load: RoomLoader,
    importer: MapImporter,
    recorder: Arc<StampRecorder>,
    /// The files as they were just before they were last read. A write that overlaps a read so gets another.
    loaded: Stamps,
    /// The files as the last poll found them.
    polled: Stamps,
    /// The maps of the last room that loaded.
    maps: Vec<FileId>,
}

/// Notes each file that an import reads, and passes everything on to the importer's own observer.
struct StampRecorder {
    stamps: Mutex<Stamps>,
    next: Arc<dyn ImportObserver>,
}

impl ImportObserver for StampRecorder {
    fn will_read(&self, path: &Path) {
        lock(&self.stamps).entry(path.into()).or_insert_with(|| stamp_of(path));
        self.next.will_read(path);
    }

    fn will_bake(&self, name: &str) -> BakeProgress {
        self.next.will_bake(name)
    }

    fn warn(&self, map: &Path, warning: &str) {
        self.next.warn(map, warning);
    }
}

impl MapWatcher {
    /// Loads a room for the first time, and returns it with the watcher of the files that it needed.
    pub fn load(
        importer: MapImporter,
        load: impl Fn(&MapImporter) -> Result<RoomConfig, ConfigError> + Send + 'static,
    ) -> Result<(RoomConfig, Self), ConfigError> {
        let recorder =
            Arc::new(StampRecorder { stamps: Mutex::default(), next: importer.observer().clone() });
        let mut watcher = Self {
            load: Box::new(load),
            importer: importer.observed_by(recorder.clone()),
            recorder,
            loaded: Stamps::new(),
            polled: Stamps::new(),
            maps: Vec::new(),
        };
        let room = watcher.load_room()?;
        watcher.maps = room.playlist.file_ids();
        Ok((room, watcher))
    }

    /// Loads the room again if its files have changed, and are as they were at the call before. That can take
    /// seconds.
    pub fn poll(&mut self) -> Option<MapReload> {
        let current: Stamps = self.loaded.keys().map(|path| (path.clone(), stamp_of(path))).collect();
        let previous = mem::replace(&mut self.polled, current);
        if self.polled == self.loaded || self.polled != previous {
            return None;
        }
        let mut room = match self.load_room() {
            Ok(room) => room,
            Err(cause) => return Some(MapReload::Failed(cause)),
        };
        let old_maps = mem::replace(&mut self.maps, room.playlist.file_ids());
        if self.maps == old_maps {
            return Some(MapReload::Unchanged);
        }
        room.playlist.skip_to_new_file(&old_maps);
        Some(MapReload::Changed(room))
    }

    /// Polls on a thread of its own, until the result is dropped. A room of built-in maps needs no thread.
    pub fn spawn(mut self) -> io::Result<MapReloads> {
        let (stop, stopped) = mpsc::channel();
        let (sender, reloads) = mpsc::channel();
        if !self.loaded.is_empty() {
            thread::Builder::new().name("map-watcher".into()).spawn(move || {
                while stopped.recv_timeout(POLL_INTERVAL) == Err(RecvTimeoutError::Timeout) {
                    if let Some(reload) = self.poll() {
                        _ = sender.send(reload);
                    }
                }
            })?;
        }
        Ok(MapReloads { reloads: Mutex::new(reloads), _stop: stop })
    }

    fn load_room(&mut self) -> Result<RoomConfig, ConfigError> {
        let room = (self.load)(&self.importer);
        self.loaded = mem::take(&mut lock(&self.recorder.stamps));
        room
    }
}

/// The results of a [`MapWatcher`] that has a thread of its own.
pub struct MapReloads {
    reloads: Mutex<Receiver<MapReload>>,
    /// The thread ends when this is dropped.
    _stop: Sender<()>,
}

impl MapReloads {
    /// Takes the oldest result, if there is one. It does not wait.
    pub fn take(&self) -> Option<MapReload> {
        lock(&self.reloads).try_recv().ok()
    }
}

impl Host {
    /// Starts a new round of that playlist in the room of that name, at its next tick. It does not wait.
    pub fn replace_room(&self, room: RoomConfig) -> Result<(), AdminError> {
        self.shared.coordinator().replace_playlist(room).map(drop)
    }
}

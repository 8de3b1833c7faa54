//! Keeps what was recorded within a cap, by deleting the oldest replays and the maps that only they need.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use sortie_storage::Draft;

use super::files::{MAPS_FOLDER, map_name};
use super::ledger::{Claim, ENTRY_BYTES, FolderLock};
use super::standalone::SplitReplay;
use super::{MAX_RECORDED_REPLAYS, ReplayFolder, is_replay_name, names_in, paths_in};
use crate::ReplayError;

/// Bounds on the [`allowance`]. The larger it is, the less often the folder is looked through.
const MIN_ALLOWANCE_BYTES: u64 = 4 << 10;
const MAX_ALLOWANCE_BYTES: u64 = 1 << 20;

/// The files that count toward the cap. Each size includes that of the file's entry in the ledger.
#[derive(Default)]
struct Inventory {
    /// The finished replays that are ours, by path, which puts the oldest first.
    replays: BTreeMap<PathBuf, OwnedReplay>,
    /// The sizes of the shared maps that are ours, by name.
    maps: BTreeMap<String, u64>,
    /// The sizes of the replays that are being recorded, by any process.
    recordings: Vec<u64>,
}

struct OwnedReplay {
    bytes: u64,
    map: Option<String>,
}

/// What counts toward the cap, with the bytes that are wanted.
#[derive(Clone, Copy)]
struct Usage {
    bytes: u64,
    replays: usize,
    max_bytes: u64,
}

/// How far a recording may grow before it must make room again. Each one is counted as that much larger than it is.
pub(super) fn allowance(max_bytes: u64) -> u64 {
    (max_bytes / 256).clamp(MIN_ALLOWANCE_BYTES, MAX_ALLOWANCE_BYTES)
}

impl ReplayFolder {
    /// Makes room for that many more bytes. Returns false, having deleted nothing, if no deletion would be enough.
    ///
    /// A replay that cannot be deleted keeps its map and still counts, and the next oldest goes in its place.
    pub(super) fn make_room(&self, lock: &FolderLock, max_bytes: u64, wanted_bytes: u64) -> io::Result<bool> {
        let inventory = self.take_inventory(lock)?;
        let usage = Usage {
            bytes: wanted_bytes + inventory.bytes(allowance(max_bytes)),
            replays: inventory.replays.len() + inventory.recordings.len(),
            max_bytes,
        };
        if usage.fits() {
            return Ok(true);
        }
        let users = self.count_users_of_maps(&inventory);
        let is_possible = self.delete_oldest(&inventory, users.clone(), usage, |_| true);
        if !is_possible {
            return Ok(false);
        }
        let mut failure = None;
        let delete = |file: &Path| self.delete_owned(file).map_err(|cause| failure = Some(cause)).is_ok();
        let fits = self.delete_oldest(&inventory, users, usage, delete);
        match failure {
            Some(cause) if !fits => {
                Err(io::Error::other(format!("older replays cannot be deleted: {cause}")))
            }
            _ => Ok(fits),
        }
    }

    pub(super) fn delete_unused_maps(&self, lock: &FolderLock) -> io::Result<()> {
        let inventory = self.take_inventory(lock)?;
        for (name, _) in self.count_users_of_maps(&inventory).iter().filter(|(_, count)| **count == 0) {
            _ = self.delete_owned(&self.map_path(name));
        }
        Ok(())
    }

    pub(super) fn map_path(&self, name: &str) -> PathBuf {
        self.path.join(MAPS_FOLDER).join(name)
    }

    /// Offers `delete` the unused maps, and then the oldest replays, each followed by its map if no other needs it.
    /// `delete` says whether the file has gone. Returns whether what is left fits.
    fn delete_oldest(
        &self,
        inventory: &Inventory,
        mut users: BTreeMap<String, usize>,
        mut usage: Usage,
        mut delete: impl FnMut(&Path) -> bool,
    ) -> bool {
        for (name, _) in users.iter().filter(|(_, count)| **count == 0) {
            if delete(&self.map_path(name)) {
                usage.bytes -= inventory.maps[name];
            }
        }
        for (path, replay) in &inventory.replays {
            if usage.fits() {
                break;
            }
            if !delete(path) {
                continue;
            }
            usage.bytes -= replay.bytes;
            usage.replays -= 1;
            if let Some(name) = &replay.map
                && let Some(users_left) = users.get_mut(name)
            {
                *users_left -= 1;
                if *users_left == 0 && delete(&self.map_path(name)) {
                    usage.bytes -= inventory.maps[name];
                }
            }
        }
        usage.fits()
    }

    /// Reads the ledger, and clears away its lapsed entries and whatever a killed process left half written.
    fn take_inventory(&self, _: &FolderLock) -> io::Result<Inventory> {
        let mut inventory = Inventory::default();
        let with_entry = |bytes| bytes + ENTRY_BYTES as u64;
        for name in self.ledger.names()? {
            let is_replay = is_replay_name(&name);
            let path = if is_replay { self.path.join(&name) } else { self.map_path(&name) };
            match self.ledger.claim_on(&path) {
                Claim::Recording => {
                    inventory.recordings.push(with_entry(path.metadata().map_or(0, |it| it.len())));
                }
                Claim::Owned { bytes, map } if is_replay => {
                    inventory
                        .replays
                        .insert(path, OwnedReplay { bytes: with_entry(bytes), map: map.map(map_name) });
                }
                Claim::Owned { bytes, .. } => _ = inventory.maps.insert(name, with_entry(bytes)),
                Claim::Lapsed => self.ledger.forget(&path),
                Claim::Unknown => {}
            }
        }
        remove_drafts(&self.path);
        remove_drafts(&self.path.join(MAPS_FOLDER));
        Ok(inventory)
    }

    /// For each of our maps, how many replays need it. The user's replays and the recordings count as one.
    fn count_users_of_maps(&self, inventory: &Inventory) -> BTreeMap<String, usize> {
        if inventory.maps.is_empty() {
            return BTreeMap::new();
        }
        let needed = self.maps_needed_by_others(inventory);
        let count = |name: &String| {
            let ours = inventory.replays.values().filter(|replay| replay.map.as_ref() == Some(name)).count();
            ours + usize::from(needed.as_ref().is_none_or(|needed| needed.contains(name)))
        };
        inventory.maps.keys().map(|name| (name.clone(), count(name))).collect()
    }

    /// The maps that the user's replays and the recordings need, whatever those are called, here or in a sub-folder. There
    /// is no answer if a replay is of a later format, or if a file that is named as one cannot be read.
    fn maps_needed_by_others(&self, inventory: &Inventory) -> Option<BTreeSet<String>> {
        let mut paths = paths_in(&self.path).ok()?;
        paths.retain(|path| !inventory.replays.contains_key(path) && !self.ledger.is_at(path));
        let (folders, mut files): (Vec<_>, Vec<_>) = paths.into_iter().partition(|path| path.is_dir());
        // A folder such as `lost+found` cannot be read, and holds no replay.
        files.extend(folders.iter().flat_map(|folder| paths_in(folder).unwrap_or_default()));
        let mut needed = BTreeSet::new();
        for file in files.iter().filter(|path| path.is_file()) {
            match SplitReplay::open(file) {
                Ok(replay) => needed.extend(replay.shared_map.map(map_name)),
                Err(ReplayError::TooNew(_)) => return None,
                Err(ReplayError::Io(_)) if is_replay_name(file) => return None,
                Err(_) => {}
            }
        }
        Some(needed)
    }

    /// Deletes a file, if it is still ours.
    fn delete_owned(&self, file: &Path) -> io::Result<()> {
        if !matches!(self.ledger.claim_on(file), Claim::Owned { .. }) {
            return Err(io::Error::other("a file changed while room was being made"));
        }
        fs::remove_file(file)?;
        self.ledger.forget(file);
        Ok(())
    }
}

impl Usage {
    fn fits(self) -> bool {
        self.bytes <= self.max_bytes && self.replays <= MAX_RECORDED_REPLAYS
    }
}

impl Inventory {
    fn bytes(&self, allowance: u64) -> u64 {
        let replays = self.replays.values().map(|replay| replay.bytes);
        let recordings = self.recordings.iter().map(|bytes| bytes + allowance);
        replays.chain(recordings).chain(self.maps.values().copied()).sum()
    }
}

/// Only the holder of the folder's lock writes drafts, so any that the next holder finds were left by a killed process.
fn remove_drafts(folder: &Path) {
    for name in names_in(folder).unwrap_or_default() {
        if Draft::target_name(&name).is_some() {
            _ = fs::remove_file(folder.join(name));
        }
    }
}

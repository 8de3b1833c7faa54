//! Keeps baked maps on disk, so that a second start bakes nothing.
//!
//! An entry is the SHA-256 of the rest of it, then an [`EntryHeader`] as one line of JSON, and then the file
//! that clients download.

use std::io;
use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use sortie_core::FileId;
use sortie_map::MapFile;
use sortie_map_import::{IMPORTER_VERSION, ImportedMap, Report};
use sortie_storage::CacheFolder;

use super::source_files::SourceHashes;

const FOLDER: &str = "bakes";
const CHECKSUM_BYTES: usize = 32;
/// The largest download, and as much again for its report.
const MAX_ENTRY_BYTES: u64 = 2 * FileId::MAX_SIZE;

/// The hash of everything that decides the result of a bake.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct BakeKey(#[serde(with = "hex")] [u8; 32]);

impl BakeKey {
    /// The glTF file and the scale count too, as warnings mention what packing has left out or changed.
    pub(super) fn of(model: FileId, sources: &SourceHashes) -> Self {
        let [model, gltf] = [model, sources.gltf].map(|id| hex::encode(id.sha256));
        let scale = sources.scale.get();
        let inputs = format!("{} {IMPORTER_VERSION} {model} {gltf} {scale}", env!("CARGO_PKG_VERSION"));
        Self(FileId::of(inputs.as_bytes()).sha256)
    }
}

#[derive(Serialize, Deserialize)]
struct EntryHeader {
    key: BakeKey,
    report: Report,
}

#[derive(Clone)]
pub(super) struct BakeCache(CacheFolder);

impl BakeCache {
    pub(super) fn in_data_dir(data_dir: &Path) -> Self {
        Self(CacheFolder::new(data_dir.join(FOLDER)))
    }

    /// The map that was stored under that key, unless its entry is missing or damaged.
    pub(super) fn read(&self, key: BakeKey) -> Option<ImportedMap> {
        let (report, download) = decode(&self.0.read(key.0, MAX_ENTRY_BYTES)?, key)?;
        let file = MapFile::load(download).ok()?;
        Some(ImportedMap { id: FileId::of(&file.bytes), file: Arc::new(file), report })
    }

    pub(super) fn write(&self, key: BakeKey, map: &ImportedMap) -> io::Result<()> {
        let mut entry = vec![0; CHECKSUM_BYTES];
        serde_json::to_writer(&mut entry, &EntryHeader { key, report: map.report.clone() })?;
        entry.push(b'\n');
        entry.extend_from_slice(&map.file.bytes);
        let checksum = FileId::of(&entry[CHECKSUM_BYTES..]).sha256;
        entry[..CHECKSUM_BYTES].copy_from_slice(&checksum);
        self.0.write(key.0, &entry)
    }
}

fn decode(entry: &[u8], key: BakeKey) -> Option<(Report, Arc<[u8]>)> {
    let (checksum, body) = entry.split_first_chunk::<CHECKSUM_BYTES>()?;
    if FileId::of(body).sha256 != *checksum {
        return None;
    }
    let line_end = body.iter().position(|&byte| byte == b'\n')?;
    let header: EntryHeader = serde_json::from_slice(&body[..line_end]).ok()?;
    (header.key == key).then(|| (header.report, body[line_end + 1..].into()))
}

//! Lets Bevy load the files that are built into the program.

use std::path::Path;

use bevy::asset::io::AssetSourceBuilder;
use bevy::asset::io::memory::{Dir, MemoryAssetReader};

/// An asset source that has these files, each given as its path and its bytes.
pub(crate) fn embedded_source(
    files: impl Iterator<Item = (impl AsRef<Path>, &'static [u8])>,
) -> AssetSourceBuilder {
    let root = Dir::default();
    for (path, bytes) in files {
        root.insert_asset(path.as_ref(), bytes);
    }
    AssetSourceBuilder::new(move || Box::new(MemoryAssetReader { root: root.clone() }))
}

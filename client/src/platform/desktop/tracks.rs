//! The music and the ambience, which are embedded.

use bevy::asset::io::AssetSourceBuilder;
use include_dir::include_dir;

use crate::platform::embedded_source;

static TRACKS: include_dir::Dir = include_dir!("$CARGO_MANIFEST_DIR/../assets/tracks");

pub(crate) fn track_source() -> AssetSourceBuilder {
    embedded_source(TRACKS.files().map(|file| (file.path(), file.contents())))
}

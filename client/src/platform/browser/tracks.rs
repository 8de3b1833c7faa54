//! The music and the ambience, which are fetched from the page's server. They are megabytes that play need not
//! wait for.

use bevy::asset::io::AssetSourceBuilder;
use bevy::asset::io::wasm::HttpWasmAssetReader;

use super::dom;

pub(crate) fn track_source() -> AssetSourceBuilder {
    let folder = dom::canvas().get_attribute("data-tracks").unwrap_or_default();
    AssetSourceBuilder::new(move || Box::new(HttpWasmAssetReader::new(&folder)))
}

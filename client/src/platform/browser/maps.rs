//! The models of the built-in maps, which are fetched from the page's server. A visit needs only those that it plays
//! on.

use bevy::asset::io::AssetSourceBuilder;
use bevy::asset::io::wasm::HttpWasmAssetReader;

use super::dom;

pub(crate) fn map_source() -> AssetSourceBuilder {
    let folder = dom::canvas().get_attribute("data-maps").unwrap_or_default();
    AssetSourceBuilder::new(move || Box::new(HttpWasmAssetReader::new(&folder)))
}

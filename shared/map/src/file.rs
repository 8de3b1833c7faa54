//! The file in which a host's own map travels to clients.
//!
//! It is a self-contained `.glb` of the model to draw, with one more chunk that holds the [`PreparedMap`].
//! The glTF standard tells readers to skip a chunk that they do not know, so any viewer still opens it.

use std::sync::Arc;

use crate::model::{append_chunk, find_chunk};
use crate::{Map, MapError, Model, PreparedMap};

const PREPARED_CHUNK: [u8; 4] = *b"SRTI";

/// A host's own map, loaded from the file that clients download.
pub struct MapFile {
    /// The map that the rules use.
    pub map: Arc<Map>,
    /// The file that it was loaded from.
    pub bytes: Arc<[u8]>,
    /// A `.glb` that is safe to hand to a renderer, because this crate wrote it from the validated model.
    pub render_glb: Arc<[u8]>,
}

impl MapFile {
    /// Makes the file. `model_glb` must come from [`Model::to_glb`].
    pub fn encode(model_glb: Vec<u8>, prepared: &PreparedMap) -> Vec<u8> {
        append_chunk(model_glb, PREPARED_CHUNK, &prepared.encode())
    }

    /// Validates and loads a file, which may be any bytes. The server and its clients all load it this way.
    pub fn load(bytes: Arc<[u8]>) -> Result<Self, MapError> {
        let model = Model::read_self_contained(&bytes)?;
        let prepared = find_chunk(&bytes, PREPARED_CHUNK)?.ok_or(MapError::NotPrepared)?;
        let map = Map::new(PreparedMap::decode(prepared)?)?;
        model.check_drawable()?;
        // The chunk goes back in so that the copy of an honest file equals it, and can share its memory.
        let rewritten = append_chunk(model.to_glb()?, PREPARED_CHUNK, prepared);
        let render_glb = if *rewritten == *bytes { bytes.clone() } else { rewritten.into() };
        Ok(Self { map: Arc::new(map), bytes, render_glb })
    }
}

//! How a round's set-up document names its map.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use sortie_core::{Attachment, Loaded, Loader, SetupError};
use sortie_map::{Builtin, Map, MapFile};

/// A built-in map, or a host's own.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MapChoice {
    /// The name that the host gives the map. Clean it before showing it.
    pub name: String,
    /// Where a client gets the map.
    pub source: MapSource,
}

/// Where a client gets a map. Either way a hash identifies it, so the client plays on the server's very data.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum MapSource {
    /// The client has the map built in, under the same name.
    Builtin {
        /// The [`Builtin::sha256`] of the server's copy.
        sha256: [u8; 32],
    },
    /// The client downloads this [`MapFile`].
    Download(Attachment),
}

/// The built-in map of that name. An unknown name is reported when the map is loaded.
impl From<&str> for MapChoice {
    fn from(name: &str) -> Self {
        let sha256 = Builtin::named(name).map(Builtin::sha256).unwrap_or_default();
        Self { name: name.into(), source: MapSource::Builtin { sha256 } }
    }
}

impl MapChoice {
    /// A host's own map, which clients download.
    pub fn from_file(name: String, file: Attachment) -> Self {
        Self { name, source: MapSource::Download(file) }
    }

    /// Whether the map ships with the game.
    pub fn is_builtin(&self) -> bool {
        matches!(self.source, MapSource::Builtin { .. })
    }

    /// The host's own map, once it is loaded.
    pub fn loaded_file(&self) -> Option<&MapFile> {
        match &self.source {
            MapSource::Builtin { .. } => None,
            MapSource::Download(file) => file.get(),
        }
    }

    /// The file that a client must fetch before it opens the round, and the function that loads it.
    pub(crate) fn attachment(&mut self) -> Option<(&mut Attachment, Loader)> {
        match &mut self.source {
            MapSource::Builtin { .. } => None,
            MapSource::Download(file) => Some((file, load_file)),
        }
    }

    /// Changes a built-in map to this release's of the same name. Returns whether that is a different one.
    pub(crate) fn adopt_builtin(&mut self) -> bool {
        let (MapSource::Builtin { sha256 }, Some(builtin)) = (&mut self.source, Builtin::named(&self.name))
        else {
            return false;
        };
        let recorded = std::mem::replace(sha256, builtin.sha256());
        recorded != *sha256
    }

    pub(crate) fn map(&self) -> Result<Arc<Map>, SetupError> {
        match self.source {
            MapSource::Builtin { sha256 } => load_builtin(&self.name, sha256),
            MapSource::Download(_) => {
                let missing = || SetupError(format!("the map {:?} is not loaded", self.name));
                self.loaded_file().map(|file| file.map.clone()).ok_or_else(missing)
            }
        }
    }
}

fn load_file(bytes: Arc<[u8]>) -> Result<Loaded, SetupError> {
    match MapFile::load(bytes) {
        Ok(file) => Ok(Arc::new(file)),
        Err(cause) => Err(SetupError(cause.to_string())),
    }
}

fn load_builtin(name: &str, sha256: [u8; 32]) -> Result<Arc<Map>, SetupError> {
    let builtin = Builtin::named(name).ok_or_else(|| {
        let known: Vec<&str> = Builtin::all().iter().map(|map| map.name).collect();
        SetupError(format!("there is no map called {name:?}; the maps are: {}", known.join(", ")))
    })?;
    if builtin.sha256() != sha256 {
        return Err(SetupError(format!(
            "the server's map {name:?} differs from the one in this game; update whichever is older"
        )));
    }
    builtin.load().map_err(|error| SetupError(error.to_string()))
}

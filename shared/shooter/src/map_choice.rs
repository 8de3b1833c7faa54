//! Which map a round is on.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use sortie_core::{Attachment, Loaded, SetupError};
use sortie_map::{Builtin, Map, MapFile};

/// A built-in map, or a host's own.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MapChoice {
    /// What the host calls it. Clean it before showing it.
    pub name: String,
    /// A [`MapFile`], unless the map is built in.
    pub file: Option<Attachment>,
}

/// The built-in map of that name.
impl From<&str> for MapChoice {
    fn from(name: &str) -> Self {
        Self { name: name.into(), file: None }
    }
}

impl MapChoice {
    /// The host's own map, once it is loaded.
    pub fn own(&self) -> Option<&MapFile> {
        self.file.as_ref()?.get()
    }

    pub(crate) fn load_file(bytes: Arc<[u8]>) -> Result<Loaded, SetupError> {
        match MapFile::load(bytes) {
            Ok(file) => Ok(Arc::new(file)),
            Err(cause) => Err(SetupError(cause.to_string())),
        }
    }

    pub(crate) fn map(&self) -> Result<Arc<Map>, SetupError> {
        if self.file.is_some() {
            let missing = || SetupError(format!("the map {:?} is not loaded", self.name));
            return self.own().map(|file| file.map.clone()).ok_or_else(missing);
        }
        let builtin = Builtin::named(&self.name).ok_or_else(|| {
            let known: Vec<&str> = Builtin::all().iter().map(|map| map.name).collect();
            SetupError(format!("there is no map called {:?}; the maps are: {}", self.name, known.join(", ")))
        })?;
        builtin.load().map_err(|error| SetupError(error.to_string()))
    }
}

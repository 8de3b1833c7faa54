//! The maps that ship inside the binaries.

use std::sync::{Arc, OnceLock};

use sortie_core::FileId;

use crate::{Map, MapError, PreparedMap};

/// A map embedded in the program. `make assets` prepares it, so loading it costs no bake.
pub struct Builtin {
    /// The name that hosts choose it by.
    pub name: &'static str,
    /// The encoded [`PreparedMap`].
    pub prepared: &'static [u8],
    loaded: OnceLock<Result<Arc<Map>, MapError>>,
}

/// Embeds the two files of each name in `assets/maps`.
macro_rules! embed {
    ($($name:literal),+) => {
        const COUNT: usize = [$($name),+].len();
        static BUILTINS: [Builtin; COUNT] = [$(Builtin {
            name: $name,
            prepared: include_bytes!(concat!("../../../assets/maps/", $name, ".prepared")),
            loaded: OnceLock::new(),
        }),+];
        /// The models are in a static of their own, so that the linker leaves them out of the server and
        /// the browser client.
        static MODELS: [&[u8]; COUNT] = [$(include_bytes!(concat!("../../../assets/maps/", $name, ".glb"))),+];
    };
}

embed!("yard", "foundry", "citadel", "harbour");

impl Builtin {
    /// Every built-in map.
    pub fn all() -> &'static [Self] {
        &BUILTINS
    }

    /// The built-in map of that name.
    pub fn named(name: &str) -> Option<&'static Self> {
        BUILTINS.iter().find(|map| map.name == name)
    }

    /// The model that the client draws, and that the prepared data was made from.
    pub fn glb(&self) -> &'static [u8] {
        let index = BUILTINS.iter().position(|map| map.name == self.name);
        MODELS[index.expect("every built-in map is in the list")]
    }

    /// The hash of the prepared data. Two programs that agree on it agree on all that the rules use.
    pub fn sha256(&self) -> [u8; 32] {
        FileId::of(self.prepared).sha256
    }

    /// The map, which is loaded on the first call and shared after that.
    pub fn load(&self) -> Result<Arc<Map>, MapError> {
        let load = || Map::new(PreparedMap::decode(self.prepared)?).map(Arc::new);
        self.loaded.get_or_init(load).clone()
    }
}

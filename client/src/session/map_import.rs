//! What the server in this process says about the player's own map, as it imports or reloads it.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use bevy::prelude::*;

/// The state of the import, which runs on another thread. Clones share it.
#[derive(Resource, Clone, Default)]
pub(crate) struct MapImport(Arc<Mutex<ImportState>>);

#[derive(Default)]
pub(super) struct ImportState {
    /// The name of the map that is being baked, if one is.
    pub(super) baking: Option<String>,
    pub(super) percent: u8,
    pub(super) warnings: Vec<String>,
}

/// A bake that is under way.
#[derive(Clone, PartialEq)]
pub(crate) struct Bake {
    map: String,
    pub(crate) percent: u8,
}

impl Bake {
    pub(crate) fn caption(&self) -> String {
        format!("Preparing the map “{}”  {}%", self.map, self.percent)
    }
}

/// What came of a change to the files of a solo game's map.
#[cfg_attr(not(feature = "hosting"), expect(dead_code, reason = "only the server builds it"))]
pub(crate) enum ReloadOutcome {
    NewRound,
    /// The files give the map that is being played.
    Unchanged,
    /// It holds the cause. The old map plays on.
    Failed(String),
}

impl MapImport {
    pub(crate) fn bake(&self) -> Option<Bake> {
        let state = self.state();
        Some(Bake { map: state.baking.clone()?, percent: state.percent })
    }

    /// The warnings since the last call.
    pub(crate) fn take_warnings(&self) -> Vec<String> {
        std::mem::take(&mut self.state().warnings)
    }

    pub(super) fn state(&self) -> MutexGuard<'_, ImportState> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

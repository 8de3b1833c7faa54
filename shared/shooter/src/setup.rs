//! The settings of a round, as the server has them and as clients are sent them.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use sortie_core::SetupError;
use sortie_map::Map;

use crate::{ClientTuning, Difficulty, MapChoice, Tuning};

/// The ways to play a round.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Rules {
    /// The players fight together against growing waves of guards.
    Assault,
    /// The players fight each other.
    Deathmatch,
}

/// The host's settings for a round. They stay on the server, and clients get a [`ClientSetup`].
#[derive(Clone, Debug, PartialEq)]
pub struct Setup {
    /// The map to play on.
    pub map: MapChoice,
    /// The way to play.
    pub rules: Rules,
    /// How hard the guards are.
    pub difficulty: Difficulty,
    /// Every number that shapes play.
    pub tuning: Tuning,
}

/// A round's set-up document: the part of a [`Setup`] that clients need.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ClientSetup {
    /// The map to play on.
    pub map: MapChoice,
    /// The way to play.
    pub rules: Rules,
    /// How hard the guards are.
    pub difficulty: Difficulty,
    /// The numbers that a client predicts, aims and draws with.
    pub tuning: ClientTuning,
}

impl Setup {
    /// Validates the settings, and returns the map.
    pub fn load(&self) -> Result<Arc<Map>, SetupError> {
        self.tuning.validate().map_err(SetupError)?;
        self.map.map()
    }
}

impl ClientSetup {
    /// Validates a document that came from a server, and returns the map.
    pub(crate) fn load(&self) -> Result<Arc<Map>, SetupError> {
        self.tuning.validate().map_err(SetupError)?;
        self.map.map()
    }
}

impl From<&Setup> for ClientSetup {
    fn from(setup: &Setup) -> Self {
        Self {
            map: setup.map.clone(),
            rules: setup.rules,
            difficulty: setup.difficulty,
            tuning: ClientTuning::from(&setup.tuning),
        }
    }
}

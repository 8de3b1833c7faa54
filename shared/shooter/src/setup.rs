//! Checking a round's set-up document.

use std::sync::Arc;

use sortie_core::SetupError;
use sortie_map::Map;

use crate::{Rules, Setup, Shooter};

impl Setup {
    /// Checks the document, and gives its map.
    pub fn load(&self) -> Result<Arc<Map>, SetupError> {
        self.tuning.validate().map_err(SetupError)?;
        if matches!(self.rules, Rules::Endless { guards } if guards > Shooter::MAX_GUARDS) {
            return Err(SetupError(format!("a round can have at most {} guards", Shooter::MAX_GUARDS)));
        }
        self.map.map()
    }
}

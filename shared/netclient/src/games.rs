//! The games that a client knows.

use sortie_core::Recorded;

use crate::predictor::GamePredictors;
use crate::state::GameReaders;
use crate::watch::GamePlayheads;

/// A list of games, from which a client picks the one that the server names for each round.
#[derive(Clone, Default)]
pub struct Games {
    pub(crate) readers: GameReaders,
    pub(crate) predictors: GamePredictors,
    pub(crate) playheads: GamePlayheads,
}

impl Games {
    /// Adds a game.
    pub fn with<G: Recorded>(mut self) -> Self {
        self.readers.add::<G>();
        self.predictors.add::<G>();
        self.playheads.add::<G>();
        self
    }
}

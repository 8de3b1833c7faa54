//! The games that a client knows.

use sortie_core::Game;

use crate::predictor::GamePredictors;
use crate::state::GameReaders;

/// A list of games, from which a client picks the one that the server names for each round.
#[derive(Clone, Default)]
pub struct Games {
    pub(crate) readers: GameReaders,
    pub(crate) predictors: GamePredictors,
}

impl Games {
    /// Adds a game.
    pub fn with<G: Game>(mut self) -> Self {
        self.readers.add::<G>();
        self.predictors.add::<G>();
        self
    }
}

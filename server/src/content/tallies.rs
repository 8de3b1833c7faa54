//! What each game counts beside its points.

use sortie_core::Game;
use sortie_crypt::Crypt;
use sortie_flight::Flight;
use sortie_shooter::Shooter;

/// The names of a [score's](sortie_core::Score) tallies in the game of that name. Match records store them.
pub(crate) fn tally_names(game: &str) -> [&'static str; 2] {
    match game {
        Shooter::NAME => ["kills", "deaths"],
        Flight::NAME => ["stars", "lives"],
        Crypt::NAME => ["turns", "seconds"],
        _ => ["first", "second"],
    }
}

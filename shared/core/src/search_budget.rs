//! A limit on how much bots may search in one tick.

use std::cell::Cell;

/// The search work that bots may still do in this tick, in a game's own units, such as path searches or solver
/// states. All the fill-in bots of a room share one, so a room's cost does not grow with their number.
#[derive(Debug)]
pub struct SearchBudget {
    left: Cell<u32>,
}

impl SearchBudget {
    /// A budget of that many units.
    pub fn new(units: u32) -> Self {
        Self { left: Cell::new(units) }
    }

    /// A budget for a bot that has a client to itself, and so delays nobody else.
    pub fn unlimited() -> Self {
        Self::new(u32::MAX)
    }

    /// The units that have not been spent.
    pub fn left(&self) -> u32 {
        self.left.get()
    }

    /// Spends that many units if they are all there, and returns whether they were.
    pub fn try_spend(&self, units: u32) -> bool {
        let Some(left) = self.left.get().checked_sub(units) else { return false };
        self.left.set(left);
        true
    }
}

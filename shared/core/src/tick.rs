//! Simulation time.

use std::ops::Add;
use std::time::Duration;

use serde::{Deserialize, Serialize};

/// Simulation steps in a second.
pub const TICK_HZ: u32 = 60;
/// The length of a tick in seconds.
pub const TICK_S: f32 = 1.0 / TICK_HZ as f32;
/// The length of a tick.
pub const TICK: Duration = Duration::from_nanos(1_000_000_000 / TICK_HZ as u64);

/// A count of simulation steps. "The state at tick N" is the state after step N.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Tick(pub u32);

impl Tick {
    /// How many ticks have passed since `earlier`, or 0 if `earlier` is in fact later.
    pub fn since(self, earlier: Self) -> u32 {
        self.0.saturating_sub(earlier.0)
    }

    /// The tick that many steps before this one, or tick 0.
    pub fn back(self, ticks: u32) -> Self {
        Self(self.0.saturating_sub(ticks))
    }
}

impl Add<u32> for Tick {
    type Output = Self;

    fn add(self, ticks: u32) -> Self {
        Self(self.0.saturating_add(ticks))
    }
}

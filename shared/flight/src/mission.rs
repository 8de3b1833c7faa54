//! A flight of the campaign: where it goes, when its landing begins, and what its stars buy.

use serde::{Deserialize, Serialize};
use sortie_core::{TICK_HZ, Tick};

use crate::Tuning;
use crate::course::Course;

/// How long the planes take to land, once they are past the goal column.
pub const LANDING_TICKS: u32 = 9 * TICK_HZ;

/// The stars that buy a first, a second and a third upgrade.
pub const PICK_PRICES: [u32; 3] = [6, 12, 18];

/// In each chapter after the first, the early stars are this much nearer to being as hard as the late ones.
const STEEPER_BY: f64 = 0.3;

/// The place at which a flight lands.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Destination {
    /// The name of the map that the party storms next.
    pub map: String,
    /// The campaign's chapter, from 1.
    pub chapter: u8,
}

impl Destination {
    /// The host's tuning, with the course of this chapter.
    pub(crate) fn adapt(&self, mut tuning: Tuning) -> Tuning {
        for _ in 1..self.chapter {
            tuning.first_step_share += (1.0 - tuning.first_step_share) * STEEPER_BY;
        }
        tuning
    }
}

/// How many upgrades that many stars buy.
pub fn picks_bought(stars: u32) -> u8 {
    PICK_PRICES.iter().filter(|&&price| stars >= price).count() as u8
}

/// The last tick in which pilots steer. By then the goal column has counted for all of them.
pub(crate) fn last_steered_tick(course: &Course) -> Tick {
    let past_m = course.column_m(course.tuning.goal_column) + course.tuning.contact_m();
    Tick((course.seconds_to(past_m) * f64::from(TICK_HZ)) as u32) + 1
}

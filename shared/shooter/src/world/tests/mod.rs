//! Scenarios on the range, through the real step.

mod aiming;
mod athletics;
mod bullets;
mod close_combat;
mod explosives;
mod moving;
mod pickups;
mod rewind;
mod rewind_of_explosives;

//! The flight game: one button, an endless course of stars and bombs, and every pilot on it at once.
//!
//! Nothing here may touch Bevy, a socket, a clock, a thread or ambient randomness.
//!
//! - [`Flight`] is a round on the server, and [`FlightReplica`] the same round on a client. Both move a
//!   [`Pilot`] with one step function.
//! - [`Tuning`] holds every number of the rules.
//! - A [`Destination`] ends the course with a landing.
//! - [`FlightBrain`] is a bot.
//!
//! All planes fly abreast, at a distance from the start that follows from the tick. So only heights are sent,
//! and the renderer is told how far ahead of the planes things are, never how far from the start.

mod brain;
mod contact;
mod course;
mod effect;
mod mission;
mod pilot;
mod recorded;
mod recorded_course;
mod replica;
mod round;
mod step;
mod tuning;

pub use brain::FlightBrain;
pub use effect::{Effect, EffectKind};
pub use mission::{Destination, LANDING_TICKS, PICK_PRICES, picks_bought};
pub use pilot::{Button, Pilot, Plane};
pub use recorded::Event;
pub use recorded_course::{RecordedColumn, RecordedCourse};
pub use replica::{FlightReplica, OffCourse, POOL_COLUMNS, PoolColumn, Setup};
pub use round::{Flight, Goal};
pub use tuning::Tuning;

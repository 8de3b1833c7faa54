//! Keeping time. Each server tick makes one more tick due in every busy room, and the [`Scheduler`] hands those
//! out to threads, so a slow room falls behind alone.
//!
//! Nothing here reads a clock or owns a thread, so the simulation runs the same code as the host.

mod clock;
mod overload;
mod phases;
mod scheduler;

pub use phases::{PhaseTimes, TickPhase};
pub use scheduler::{Job, Scheduler, ServerTick, TickCost, Turn};

/// After a stall, the server or a room runs at most this many extra ticks back to back. The rest of the lost time
/// is skipped, as chasing it would overload whatever is already behind. Clients' clocks follow.
const MAX_CATCH_UP_TICKS: u32 = 6;

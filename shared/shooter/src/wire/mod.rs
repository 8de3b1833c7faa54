//! What clients are sent: a player's own state, the bodies of everyone else, effects and events.

mod body;
mod effect;
mod event;
mod mission;
mod own;
mod stance;

pub use body::{Body, EntityKind, Fighter, GuardKind};
pub use effect::{Callout, Cause, Effect, FlagChange};
pub use event::{Answer, Command, Event, Flag, Mark, Teams};
pub use mission::{BossAttack, BossState, Cargo, Mission, Objective, Pace, SupplyDrop, Task, Tell, Zone};
pub use own::{Own, Status};
pub use stance::Stance;

/// Returns `part` as a percentage of `whole`. It rounds up, so the result is 0 only if `part` is.
pub(crate) fn percent(part: u16, whole: u16) -> u8 {
    (u32::from(part) * 100).div_ceil(whole.into()).min(100) as u8
}

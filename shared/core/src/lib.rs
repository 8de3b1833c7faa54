//! What every game and both ends of the network share: ticks, ids, seeded random numbers, fixed-point
//! units, the cleaning of text, and the [`Mode`] trait that a game implements.
//!
//! Nothing here may touch a socket, a clock, a thread or ambient randomness, and nothing knows a game.

mod attachment;
mod ids;
mod mode;
mod record;
mod replica;
mod rng;
mod score;
mod text;
mod tick;
mod units;

pub use attachment::{Attachment, FileId, Loaded, Loader};
pub use ids::{EntityId, PlayerId, PlayerKind};
pub use mode::{Audience, Control, Input, Interest, Message, Mode, Outbox, Presses};
pub use record::{Fields, Record};
pub use replica::{Anchor, Between, Brain, Decision, Deed, Replica, SetupError, Sight};
pub use rng::Rng;
pub use score::{Outcome, Score};
pub use text::{NameSkeleton, clean_text, is_same_name};
pub use tick::{TICK, TICK_HZ, TICK_S, Tick};
pub use units::{Angle, Coarse, Fine, Fixed};

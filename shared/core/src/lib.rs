//! What every game and both ends of the network share: ticks, ids, seeded random numbers, fixed-point
//! units, the cleaning of text, and the [`Game`] trait that a game implements.
//!
//! Nothing here may touch a socket, a clock, a thread or ambient randomness, and nothing knows a game.

mod attachment;
mod field;
mod game;
mod highlight;
mod ids;
mod kill_cam;
mod rate_limit;
mod record;
mod recorded;
mod replica;
mod rng;
mod score;
mod search_budget;
mod team;
mod text;
mod tick;
mod units;

pub use attachment::{Attachment, FileId, Loaded, Loader};
pub use field::Field;
pub use game::{Audience, Game, Input, Interest, Message, Outbox, PressCounter, UserCommand};
pub use highlight::{Highlight, HighlightKind};
pub use ids::{EntityId, PlayerId, PlayerKind};
pub use kill_cam::KillCamFilter;
pub use rate_limit::{Rate, RateLimiter};
pub use record::{Fields, Record};
pub use recorded::Recorded;
pub use replica::{AvatarPlace, Between, Brain, Decision, Observation, Replica, SetupError, StatEvent};
pub use rng::Rng;
pub use score::{Outcome, Score};
pub use search_budget::SearchBudget;
pub use team::{Team, TeamRefusal};
pub use text::{NameSkeleton, clean_text, is_same_name};
pub use tick::{TICK, TICK_HZ, TICK_S, Tick};
pub use units::{Angle, Coarse, Fine, Fixed};

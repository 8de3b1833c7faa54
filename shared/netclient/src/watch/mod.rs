//! Watching a round with no seat in it: a replay, a spectator's stream or a clip.
//!
//! A [`Viewer`] gives a renderer what a [`Client`](crate::Client) does: a room, a replica, a view and effects. It reads
//! all-seeing frames and not a player's delta snapshots, so it can show any moment through any seat.

mod auto_camera;
mod clip;
mod playhead;
mod speed;
mod viewer;

pub use clip::Clip;
pub(crate) use playhead::GamePlayheads;
pub use speed::Speed;
pub use viewer::{Camera, Viewer};

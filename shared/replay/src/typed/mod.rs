//! Parts and frames in a game's own types.

mod mapping;
mod read;
mod seat;
mod write;

use std::sync::Arc;

pub use read::PartReader;
pub use seat::Seat;
use sortie_core::{Audience, EntityId, PlayerId, Recorded, Tick};

use crate::Player;

/// A [short stretch](crate::PART_TICKS) of a round.
pub struct Part<G: Recorded> {
    /// The state of the round at the first frame, if playing can start here.
    pub keyframe: Option<Keyframe<G>>,
    /// The frames, in order. There is at least one, and there are no more than
    /// [`MAX_FRAMES_PER_PART`](crate::limits::MAX_FRAMES_PER_PART).
    pub frames: Vec<Arc<Frame<G>>>,
}

/// All that a watcher needs to start at a frame. It already reflects that frame's events, and who joined in it.
pub struct Keyframe<G: Recorded> {
    /// Everyone who has a seat.
    pub players: Vec<Player>,
    /// The game's [`Recorded::recorded_setup`].
    pub setup: G::Setup,
    /// Whether parts were lost before this one, so that a watcher who is playing must start afresh.
    pub follows_gap: bool,
}

/// Everything in a round at one tick, and what has happened since the frame before.
pub struct Frame<G: Recorded> {
    /// The game's tick.
    pub tick: Tick,
    /// The entities. In a frame that has been read, they are in order of id.
    pub entities: Vec<(EntityId, G::Entity)>,
    /// The seats that are taken, in order of id.
    pub seats: Vec<(PlayerId, Seat<G>)>,
    /// Who has taken a seat.
    pub joined: Vec<Player>,
    /// The effects, each with the tick at which it happened.
    pub effects: Vec<(Tick, G::Effect)>,
    /// The events, in order.
    pub events: Vec<(Audience, G::Event)>,
}

impl<G: Recorded> Frame<G> {
    /// The state of a seat, if it is taken.
    pub fn seat(&self, id: PlayerId) -> Option<&Seat<G>> {
        let index = self.seats.binary_search_by_key(&id, |(id, _)| *id).ok()?;
        Some(&self.seats[index].1)
    }
}

impl<G: Recorded> Default for Frame<G> {
    fn default() -> Self {
        Self {
            tick: Tick(0),
            entities: Vec::new(),
            seats: Vec::new(),
            joined: Vec::new(),
            effects: Vec::new(),
            events: Vec::new(),
        }
    }
}

//! A look inside a room, for tests that hold clients to what the server knows.

use std::any::Any;

use sortie_core::Tick;
use sortie_protocol::{Member, Phase, Standing, Story};

use super::Room;

/// A room between two ticks.
pub struct Inspection<'a> {
    /// The room's tick.
    pub now: Tick,
    /// The number of the round.
    pub round: u8,
    /// How far that has got.
    pub phase: Phase,
    /// Everyone and their scores as the room was last told them, in order of seat.
    pub standings: Vec<(Member, Standing)>,
    /// The story of the built-in campaign, as the room was last told it.
    pub story: Option<Story>,
    /// The round's [`Game`](sortie_core::Game), unless the room is empty.
    pub game: Option<&'a dyn Any>,
}

impl Room {
    pub(crate) fn inspect(&self) -> Inspection<'_> {
        Inspection {
            now: self.now,
            round: self.round_number,
            phase: self.phase,
            standings: self.roster.seats.values().map(|seat| (seat.member.clone(), seat.standing)).collect(),
            story: self.published_story.clone(),
            game: self.round.as_ref().map(|round| round.game()),
        }
    }
}

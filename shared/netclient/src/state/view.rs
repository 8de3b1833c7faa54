//! What a renderer draws in one frame.

use glam::Vec3;
use sortie_core::{Between, EntityId, Game, Tick};
use sortie_protocol::Phase;

/// What to draw. Apart from that in `confirmed`, its ticks are the game's, counted from the start of play.
pub struct View<G: Game> {
    /// The moment at which the viewer's own state is shown. With no prediction it is `others_tick`.
    pub tick: f64,
    /// The viewer's own state: predicted for a player, and otherwise interpolated between snapshots.
    pub own: Between<G::Own>,
    /// The room's tick of the newest snapshot, and the viewer's own state in it.
    pub confirmed: (Tick, G::Own),
    /// The input of the last tick predicted, which under an autopilot is the bot's. With no prediction it
    /// is the default.
    pub input: G::Input,
    /// An offset to add to the avatar's position. It fades to zero, and so smooths over a misprediction.
    pub correction: Vec3,
    /// The moment, a little in the past, at which the other entities are shown.
    pub others_tick: f64,
    /// The other entities, in order of id.
    pub others: Vec<(EntityId, Between<G::Entity>)>,
}

/// Converts a tick of the room to the game's time, which stands still outside play.
pub(crate) fn game_time(phase: Phase, room_tick: f64) -> f64 {
    match phase {
        Phase::Lobby | Phase::Waiting => 0.0,
        Phase::Countdown { start } | Phase::Playing { start } => (room_tick - f64::from(start.0)).max(0.0),
        Phase::Results { length, .. } => length.0.into(),
    }
}

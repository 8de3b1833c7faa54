//! What a game lets the victim of a kill see of it.

use crate::{EntityId, Game, Tick};

/// Cuts all-seeing frames down to what one victim may see through their killer's seat. The victim is still in the
/// round, and their client may be modified, so whatever these methods return must be assumed to be read.
pub trait KillCamFilter<G: Game>: Send {
    /// When the victim plays again. The kill cam is over by then.
    fn respawn_at(&self) -> Tick;

    /// Whether the killer's state is from the life in which they made the kill. No other life is shown.
    fn is_same_life(&self, killer: &G::Own) -> bool;

    /// What is shown of the killer's own state.
    fn own(&self, killer: &G::Own) -> G::Own;

    /// What is shown of a frame's entities.
    fn entities(&self, all: &[(EntityId, G::Entity)]) -> Vec<(EntityId, G::Entity)>;

    /// What is shown of a frame's effects.
    fn effects(&self, all: &[(Tick, G::Effect)]) -> Vec<(Tick, G::Effect)>;

    /// Whether an event that is for everyone is shown. No other event is.
    fn shows_event(&self, event: &G::Event) -> bool;
}

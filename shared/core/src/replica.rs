//! A game from a player's side: what a client knows and predicts, and how a bot plays on that.

use glam::Vec3;

use crate::{EntityId, Game, PlayerId, SearchBudget, Tick};

/// A round as one player knows it: the set-up document, and every event since.
pub trait Replica<G: Game>: Sized + Send + 'static {
    /// Begins from the server's set-up document.
    fn open(setup: G::Setup, me: PlayerId) -> Result<Self, SetupError>;

    /// Advances the player's own state to `tick`, with the code that [`Game::step`] uses. A tick may be
    /// replayed many times; only the effects of the first time are shown.
    fn predict(&self, _own: &mut G::Own, _input: &G::Input, _tick: Tick, _effects: &mut Vec<G::Effect>) {}

    /// Where the player's avatar is, if there is one, so that a correction can be measured and faded.
    fn anchor(&self, _own: &G::Own) -> Option<AvatarPlace> {
        None
    }

    /// Shows the player's own command at once, as it is sent.
    fn anticipate(&mut self, _command: &G::Command, _effects: &mut Vec<G::Effect>) {}

    /// Takes in an event from the server.
    fn apply(&mut self, _event: G::Event, _effects: &mut Vec<G::Effect>) {}
}

/// Why a set-up document cannot be used, as the end of a sentence for the player.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct SetupError(pub String);

/// The place of a predicted avatar.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct AvatarPlace {
    /// Changes at a respawn, which is a jump and no correction.
    pub life: u8,
    /// In metres.
    pub position: Vec3,
}

/// A moment between two known states.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Between<T> {
    /// The earlier state.
    pub from: T,
    /// The later state.
    pub to: T,
    /// 0 at `from` and 1 at `to`. A little over 1 while the next state is late.
    pub fraction: f32,
}

impl<T: Copy> Between<T> {
    /// Exactly at `state`.
    pub fn at(state: T) -> Self {
        Self { from: state, to: state, fraction: 0.0 }
    }

    /// A vector of the state at this moment.
    pub fn lerp(&self, of: impl Fn(&T) -> Vec3) -> Vec3 {
        of(&self.from).lerp(of(&self.to), self.fraction)
    }
}

/// A bot. The same one plays as a remote client and in an empty seat, so it learns of the round only
/// what a client does. It runs inside a tick: its work in one call must have a small, counted bound.
pub trait Brain<G: Game>: Send + 'static {
    /// A bot whose habits and mistakes follow from `seed`.
    fn new(seed: u64) -> Self;

    /// Decides what to do in the coming tick.
    fn think(&mut self, sight: &Observation<'_, G>) -> Decision<G>;
}

/// What a bot knows.
pub struct Observation<'a, G: Game> {
    /// The tick to decide for.
    pub tick: Tick,
    /// The round.
    pub replica: &'a G::Replica,
    /// Its own state, at the tick before.
    pub own: &'a G::Own,
    /// Everything else that it is sent, in order of id.
    pub others: &'a [(EntityId, Between<G::Entity>)],
    /// The search work that it may do in this tick. If that has run out, it tries again in the next.
    pub searches: &'a SearchBudget,
}

/// What a bot does in one tick.
pub struct Decision<G: Game> {
    /// What it holds and presses.
    pub input: G::Input,
    /// What it asks for. Its replica [anticipates](Replica::anticipate) it.
    pub command: Option<G::Command>,
}

/// Something that a player did or suffered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StatEvent {
    /// Fired.
    Shot,
    /// Hit someone.
    Hit,
    /// Killed someone.
    Kill,
    /// Was hit.
    Hurt,
}

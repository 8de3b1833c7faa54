//! A game from a player's side: what a client knows and predicts, and how a bot plays from that knowledge.

use glam::Vec3;

use crate::{EntityId, Game, PlayerId, SearchBudget, Tick};

/// A round as one player knows it: the set-up document, and every event since.
pub trait Replica<G: Game>: Sized + Send + 'static {
    /// Builds the replica from the server's set-up document.
    fn open(setup: G::Setup, me: PlayerId) -> Result<Self, SetupError>;

    /// Which of the round's scenes the player is in, for a round that has several. A client builds its scene afresh
    /// when this changes.
    fn scene(&self) -> u32 {
        0
    }

    /// Advances the player's own state to `tick`, with the code that [`Game::step`] uses. A tick may be
    /// replayed many times; only the effects of the first time are shown.
    fn predict(&self, _own: &mut G::Own, _input: &G::Input, _tick: Tick, _effects: &mut Vec<G::Effect>) {}

    /// Where the player's avatar is, if there is one, so that a correction can be measured and faded.
    fn avatar_place(&self, _own: &G::Own) -> Option<AvatarPlace> {
        None
    }

    /// Predicts the result of the player's own command as it is sent, before the server confirms it.
    fn anticipate(&mut self, _command: &G::Command, _effects: &mut Vec<G::Effect>) {}

    /// Applies an event from the server.
    fn apply(&mut self, _event: G::Event, _effects: &mut Vec<G::Effect>) {}
}

/// Why a set-up document cannot be used, as the end of a sentence for the player.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct SetupError(pub String);

/// Where a predicted avatar is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct AvatarPlace {
    /// A count that changes at each respawn, so that the jump is not taken for a prediction error.
    pub life: u8,
    /// The position, in metres.
    pub position: Vec3,
}

/// Two known states, and how far to interpolate between them.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Between<T> {
    /// The earlier state.
    pub from: T,
    /// The later state.
    pub to: T,
    /// 0 at `from` and 1 at `to`. It goes a little over 1 while the next state is late.
    pub fraction: f32,
}

impl<T: Copy> Between<T> {
    /// A moment that is exactly at `state`.
    pub fn at(state: T) -> Self {
        Self { from: state, to: state, fraction: 0.0 }
    }

    /// Interpolates the vector that `of` takes from each state.
    pub fn lerp(&self, of: impl Fn(&T) -> Vec3) -> Vec3 {
        of(&self.from).lerp(of(&self.to), self.fraction)
    }
}

/// A bot's decision making. The same code plays as a remote client and in a room's empty seat, so it sees
/// only what a client sees. It runs inside a tick, so its work in one call must have a small, counted bound.
pub trait Brain<G: Game>: Send + 'static {
    /// A bot whose habits and mistakes follow from `seed`.
    fn new(seed: u64) -> Self;

    /// Decides what to do in the coming tick.
    fn think(&mut self, observation: &Observation<'_, G>) -> Decision<G>;
}

/// What a bot knows.
pub struct Observation<'a, G: Game> {
    /// The tick to decide for.
    pub tick: Tick,
    /// The round, as a client knows it.
    pub replica: &'a G::Replica,
    /// The bot's own state, at the tick before.
    pub own: &'a G::Own,
    /// The other entities that the bot is sent, in order of id.
    pub others: &'a [(EntityId, Between<G::Entity>)],
    /// The search work that it may do in this tick. If that has run out, it tries again in the next.
    pub searches: &'a SearchBudget,
}

/// What a bot does in one tick.
pub struct Decision<G: Game> {
    /// What the bot holds and presses.
    pub input: G::Input,
    /// A command to send, which the bot's replica also [anticipates](Replica::anticipate).
    pub command: Option<G::Command>,
}

/// Something that counts in the statistics of bots and benchmarks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StatEvent {
    /// The player fired.
    Shot,
    /// The player hit someone.
    Hit,
    /// The player killed someone.
    Kill,
    /// The player was hit.
    Hurt,
}

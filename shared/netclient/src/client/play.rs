//! Seeing and steering the round that is on.

use std::any::Any;
use std::time::Duration;

use sortie_core::{Game, Tick};

use super::{Client, Current};
use crate::View;
use crate::round::{AnyRound, Context, Round};

impl Client {
    /// The room's tick as this player lives it, to count down to the ticks in a [`Phase`](sortie_protocol::Phase).
    pub fn room_tick(&self) -> Option<Tick> {
        self.clocks.lead_tick(self.now).map(|tick| Tick(tick as u32))
    }

    /// The round as this client knows it.
    pub fn replica<G: Game>(&self) -> Option<&G::Replica> {
        self.round_of::<G>().map(Round::replica)
    }

    /// What to draw at `now`, once the round's first snapshot has come.
    pub fn view<G: Game>(&self, now: Duration) -> Option<View<G>> {
        self.round_of::<G>()?.view(now, &self.clocks, self.lobby.phase)
    }

    /// Changes the input for the ticks to come. Each round's starts as the default. One that is left
    /// alone for a second is [released](sortie_core::Input::released).
    pub fn set_input<G: Game>(&mut self, change: impl FnOnce(&mut G::Input)) {
        self.with_round::<G, _>(|round, context| round.steer(context.now, change));
    }

    /// Sends a command and shows it at once. Outside play it is dropped.
    pub fn command<G: Game>(&mut self, command: G::Command) {
        self.with_round::<G, _>(|round, context| round.command(&command, context));
    }

    /// The effects since the last call, each with the game's tick at which it happened.
    pub fn take_effects<G: Game>(&mut self) -> Vec<(Tick, G::Effect)> {
        self.with_round::<G, _>(|round, _| round.take_effects()).unwrap_or_default()
    }

    fn round_of<G: Game>(&self) -> Option<&Round<G>> {
        let Current::Open(round) = &self.round else { return None };
        (round.as_ref() as &dyn Any).downcast_ref()
    }

    fn with_round<G: Game, T>(&mut self, act: impl FnOnce(&mut Round<G>, &mut Context) -> T) -> Option<T> {
        let (round, mut context) = self.round_in_context()?;
        Some(act((round as &mut dyn Any).downcast_mut()?, &mut context))
    }

    /// In an outage there is none, as the round is kept only to be drawn.
    pub(super) fn round_in_context(&mut self) -> Option<(&mut (dyn AnyRound + 'static), Context<'_>)> {
        let (Current::Open(round), None) = (&mut self.round, &self.outage) else { return None };
        let (clocks, link, stats) = (&mut self.clocks, &mut self.connection.link, &mut self.stats);
        Some((round.as_mut(), Context { now: self.now, phase: self.lobby.phase, clocks, link, stats }))
    }
}

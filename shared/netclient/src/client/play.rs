//! Seeing and steering the round that is on.

use std::any::Any;
use std::time::Duration;

use sortie_core::{Mode, Tick};

use super::{Client, Current};
use crate::View;
use crate::round::{AnyRound, Context, Round};

impl Client {
    /// The room's tick as this player lives it, to count down to the ticks in a [`Phase`](sortie_protocol::Phase).
    pub fn room_tick(&self) -> Option<Tick> {
        self.clocks.lead_tick(self.now).map(|tick| Tick(tick as u32))
    }

    /// The round as this client knows it.
    pub fn replica<M: Mode>(&self) -> Option<&M::Replica> {
        self.round_of::<M>().map(Round::replica)
    }

    /// What to draw at `now`, once the round's first snapshot has come.
    pub fn view<M: Mode>(&self, now: Duration) -> Option<View<M>> {
        self.round_of::<M>()?.view(now, &self.clocks, self.lobby.phase)
    }

    /// Changes the input for the ticks to come. Each round's starts as the default. One that is left
    /// alone for a second is [released](sortie_core::Input::released).
    pub fn steer<M: Mode>(&mut self, change: impl FnOnce(&mut M::Input)) {
        self.with_round::<M, _>(|round, context| round.steer(context.now, change));
    }

    /// Sends a command and shows it at once. Outside play it is dropped.
    pub fn command<M: Mode>(&mut self, command: M::Command) {
        self.with_round::<M, _>(|round, context| round.command(&command, context));
    }

    /// The effects since the last call, each with the game's tick at which it happened.
    pub fn take_effects<M: Mode>(&mut self) -> Vec<(Tick, M::Effect)> {
        self.with_round::<M, _>(|round, _| round.take_effects()).unwrap_or_default()
    }

    fn round_of<M: Mode>(&self) -> Option<&Round<M>> {
        let Current::Open(round) = &self.round else { return None };
        (round.as_ref() as &dyn Any).downcast_ref()
    }

    fn with_round<M: Mode, T>(&mut self, act: impl FnOnce(&mut Round<M>, &mut Context) -> T) -> Option<T> {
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

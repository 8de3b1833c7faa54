//! The client's methods that concern the current round: loading it, drawing it and playing it.

use std::time::Duration;

use sortie_core::{Game, Loaded, SetupError, Tick};
use sortie_protocol::ClientMessage;

use super::Client;
use crate::{Clip, Ended, Outgoing, RequiredFile, View};

impl Client {
    /// Tells the room that this round is loaded. A round waits a while for everyone to say so. If the round
    /// still lacks its file, the message goes once that has been supplied.
    pub fn ready(&mut self) {
        self.is_ready_pending = true;
        self.send_pending_ready();
    }

    /// The file that the round is waiting for. The connection, the roster and chat go on meanwhile.
    pub fn required_file(&self) -> Option<RequiredFile> {
        self.state.required_file().filter(|_| self.ended.is_none())
    }

    /// Opens the round with the file that it is waiting for, or gives up if that could not be loaded.
    pub fn supply_file(&mut self, file: Result<Loaded, SetupError>) {
        match file.and_then(|loaded| self.state.open_round(Some(loaded))) {
            Ok(()) => self.send_pending_ready(),
            Err(cause) => self.give_up(cause),
        }
    }

    /// Disconnects at the next update, because this round cannot be played here.
    pub fn give_up(&mut self, cause: impl ToString) {
        self.pending_failure = Some(Ended::unplayable(cause));
    }

    /// The round as this client knows it.
    pub fn replica<G: Game>(&self) -> Option<&G::Replica> {
        self.state.round::<G>().map(|round| &round.replica)
    }

    /// What to draw at `now`, once the round's first snapshot has come.
    pub fn view<G: Game>(&self, now: Duration) -> Option<View<G>> {
        match &self.predictor {
            Some(predictor) => predictor.view(now, &self.state),
            None => self.state.view(now),
        }
    }

    /// The effects since the last call, each with the game's tick at which it happened. While the client
    /// reconnects there are none.
    pub fn take_effects<G: Game>(&mut self) -> Vec<(Tick, G::Effect)> {
        match self.state.round_mut::<G>() {
            Some(round) if self.reconnection.is_none() => round.take_effects(),
            _ => Vec::new(),
        }
    }

    /// The round's newest clip, if one has come since the last call. It is decoded only now, and a bad one is dropped.
    pub fn take_clip(&mut self) -> Option<Clip> {
        self.state.take_clip(&self.games)
    }

    /// Changes a player's input for the ticks to come. Each round's input starts as the default. If it is
    /// not set for a second, it is [released](sortie_core::Input::released).
    pub fn set_input<G: Game>(&mut self, change: impl FnOnce(&mut G::Input)) {
        if self.can_play::<G>()
            && let Some(predictor) = &mut self.predictor
        {
            predictor.set_input::<G>(self.now, change);
        }
    }

    /// Sends a player's command, and shows it at once. Outside play it is dropped.
    pub fn command<G: Game>(&mut self, command: G::Command) {
        if self.can_play::<G>()
            && let Some(predictor) = &mut self.predictor
        {
            predictor.command::<G>(&command, &mut self.state, self.transport.as_mut());
        }
    }

    /// Whether a round of `G` is open and live. While the client reconnects, it is kept only to be drawn.
    fn can_play<G: Game>(&self) -> bool {
        self.reconnection.is_none() && self.state.round::<G>().is_some()
    }

    pub(super) fn send_pending_ready(&mut self) {
        if self.is_ready_pending
            && self.state.required_file().is_none()
            && let Some(round) = self.state.room().round
        {
            self.is_ready_pending = false;
            self.transport.send(Outgoing::Message(ClientMessage::Ready { round: round.number }));
        }
    }
}

//! From a round's announcement until it can be played, which may wait for a file.

use sortie_core::{Loaded, Rng, SetupError};
use sortie_protocol::{ClientMessage, Phase, RoundStart, encode};

use super::{Client, unplayable};
use crate::round::{Announced, AnyRound};
use crate::{RoundInfo, Wanted};

/// Events kept for a waiting round. A shooter that reveals its guards sends about this much in ten minutes.
const MAX_EVENT_BYTES: usize = 8 << 20;

/// The round that the room is playing.
#[derive(Default)]
pub(super) enum Current {
    #[default]
    None,
    Waiting(Waiting),
    Open(Box<dyn AnyRound>),
}

/// A round whose file is being fetched and loaded.
pub(super) struct Waiting {
    round: Announced,
    /// The replica must miss none. Snapshots are dropped instead, as the first that counts is a whole one.
    events: Vec<Vec<u8>>,
    event_bytes: usize,
    /// Whether to tell the room so as soon as the round has opened.
    is_ready: bool,
}

impl Client {
    /// Tells the room that this round is loaded. A round waits a while for everyone to say so.
    pub fn ready(&mut self) {
        if let Current::Waiting(waiting) = &mut self.round {
            waiting.is_ready = true;
        } else if let Some(round) = self.lobby.round {
            self.connection.link.send_reliable(&encode(&ClientMessage::Ready { round: round.number }));
        }
    }

    /// The file that the round is waiting for. The connection, the lobby and chat go on meanwhile.
    pub fn wanted(&self) -> Option<Wanted> {
        let (Current::Waiting(waiting), None) = (&self.round, &self.ended) else { return None };
        waiting.round.wanted
    }

    /// Opens the round with the file that is [wanted](Self::wanted), or gives up on it.
    pub fn supply(&mut self, file: Result<Loaded, SetupError>) {
        if let Err(cause) = file.and_then(|loaded| self.open(Some(loaded))) {
            self.give_up(cause);
        }
    }

    /// Ends the connection, because this round cannot be played here.
    pub fn give_up(&mut self, cause: impl ToString) {
        self.failure = Some(unplayable(cause));
    }

    pub(super) fn on_event(&mut self, bytes: Vec<u8>) -> Result<(), SetupError> {
        if let Some((round, mut context)) = self.round_in_context() {
            return round.on_event(&bytes, &mut context).map_err(|cause| SetupError(cause.to_string()));
        }
        let Current::Waiting(waiting) = &mut self.round else { return Ok(()) };
        waiting.keep(bytes)
    }

    pub(super) fn begin(&mut self, start: &RoundStart) -> Result<(), SetupError> {
        let bot_seed = self.autopilot.as_mut().map(Rng::seed);
        let round = self.games.read(start, self.lobby.me, bot_seed)?;
        self.openings += 1;
        self.lobby.round = Some(RoundInfo {
            number: start.number,
            opening: self.openings,
            game: round.game,
            stage: start.stage,
        });
        self.lobby.phase = Phase::Waiting;
        let is_ready = bot_seed.is_some();
        self.round = Current::Waiting(Waiting { round, events: Vec::new(), event_bytes: 0, is_ready });
        if self.wanted().is_some() { Ok(()) } else { self.open(None) }
    }

    fn open(&mut self, file: Option<Loaded>) -> Result<(), SetupError> {
        let Waiting { round, events, is_ready, .. } = match std::mem::take(&mut self.round) {
            Current::Waiting(waiting) => waiting,
            other @ (Current::None | Current::Open(_)) => {
                self.round = other;
                return Ok(());
            }
        };
        self.round = Current::Open((round.open)(file)?);
        self.clocks.on_new_round();
        if is_ready {
            self.ready();
        }
        events.into_iter().try_for_each(|event| self.on_event(event))
    }
}

impl Waiting {
    fn keep(&mut self, event: Vec<u8>) -> Result<(), SetupError> {
        self.event_bytes += size_of_val(&event) + event.len();
        if self.event_bytes > MAX_EVENT_BYTES {
            return Err(SetupError("too much happened while its map was loading; join again".into()));
        }
        self.events.push(event);
        Ok(())
    }
}

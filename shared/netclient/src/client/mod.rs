//! The client's core: datagrams and the time in, datagrams out.

mod activity;
mod messages;
mod opening;
mod play;
mod resume;

use std::time::Duration;

use opening::Current;
use resume::Outage;
use sortie_core::{Rng, clean_text};
use sortie_protocol::{DATAGRAM_HEADER_BYTES, MAX_NOTICE_CHARS, Refusal, decode};

use crate::clock::Clocks;
use crate::connection::Connection;
use crate::lobby::Notices;
use crate::{Ended, Games, RoomState, Stats, Ticket};

/// Acknowledgements go out at least this often, also while there are no new inputs to carry them.
const MAX_SILENCE: Duration = Duration::from_millis(50);

/// One player's connection to one room.
///
/// Give it each datagram that arrives, and call [`update`](Self::update) every few milliseconds. Times
/// are from any fixed moment. The methods that take a game `M` do nothing, or give `None`, while
/// another game is on.
pub struct Client {
    connection: Connection,
    games: Games,
    lobby: RoomState,
    notices: Notices,
    clocks: Clocks,
    round: Current,
    /// Why the next update will hang up.
    failure: Option<Ended>,
    can_resume: bool,
    /// Meanwhile the lobby and the round stay as they were, for the picture.
    outage: Option<Outage>,
    openings: u32,
    /// Seeds the bot of each round.
    autopilot: Option<Rng>,
    now: Duration,
    flushed_at: Duration,
    /// When the server was last told that the player is active.
    reported_active_at: Duration,
    stats: Stats,
    ended: Option<Ended>,
}

impl Client {
    /// Begins to connect.
    pub fn new(ticket: Ticket, games: Games, now: Duration) -> Self {
        Self {
            connection: Connection::new(ticket),
            games,
            lobby: RoomState::default(),
            notices: Notices::default(),
            clocks: Clocks::default(),
            round: Current::None,
            failure: None,
            can_resume: false,
            outage: None,
            openings: 0,
            autopilot: None,
            now,
            flushed_at: now,
            reported_active_at: now,
            stats: Stats::default(),
            ended: None,
        }
    }

    /// Has a bot play the seat, and be ready for each round at once.
    pub fn with_autopilot(self, seed: u64) -> Self {
        Self { autopilot: Some(Rng::new(seed)), ..self }
    }

    /// Takes in a datagram from the server.
    pub fn receive(&mut self, datagram: &mut [u8]) {
        self.stats.down_bytes += (datagram.len() + DATAGRAM_HEADER_BYTES) as u64;
        self.connection.receive(datagram);
    }

    /// Acts on what has arrived, predicts up to `now`, and sends what is due.
    pub fn update(&mut self, now: Duration, mut send: impl FnMut(&[u8])) {
        if self.ended.is_some() {
            return;
        }
        let mut up_bytes = 0;
        let mut send = |datagram: &[u8]| {
            up_bytes += (datagram.len() + DATAGRAM_HEADER_BYTES) as u64;
            send(datagram);
        };
        if let Err(ended) = self.advance(now, &mut send).or_else(|ended| self.ride_out(ended)) {
            // A hang-up would tell a server that can still hear to give up the seat.
            if !ended.may_pass() {
                self.connection.close(&mut send);
            }
            self.ended = Some(ended);
        }
        self.stats.up_bytes += up_bytes;
    }

    /// Hangs up.
    pub fn leave(&mut self, mut send: impl FnMut(&[u8])) {
        self.connection.close(&mut send);
        self.ended.get_or_insert(Ended::Left);
    }

    /// Why the connection is over, once it is.
    pub fn ended(&self) -> Option<&Ended> {
        self.ended.as_ref()
    }

    /// The counts so far.
    pub fn stats(&self) -> Stats {
        Stats { round_trip_ms: self.clocks.round_trip_ms(), loss: self.clocks.loss(), ..self.stats }
    }

    /// Messages come before snapshots, which may be of a round or a phase that they announce; and
    /// before the connection's own state, so that a goodbye is read before the disconnect after it.
    fn advance(&mut self, now: Duration, send: &mut impl FnMut(&[u8])) -> Result<(), Ended> {
        self.failure.take().map_or(Ok(()), Err)?;
        let elapsed = now.saturating_sub(std::mem::replace(&mut self.now, now));
        if let Some(outage) = self.outage.as_ref().filter(|outage| !outage.is_connecting()) {
            return outage.check_time(now);
        }
        while let Some(bytes) = self.connection.link.next_reliable().map_err(unplayable)? {
            self.handle(decode(&bytes).map_err(unplayable)?)?;
        }
        while let Some(bytes) = self.connection.link.next_unreliable() {
            if let Some((round, mut context)) = self.round_in_context() {
                round.on_snapshot(&bytes, &mut context).map_err(unplayable)?;
            }
        }
        self.connection.advance(elapsed, send)?;
        self.connection.check_progress(elapsed, self.outage.is_some() || self.lobby.round.is_none())?;
        self.clocks.advance(elapsed);
        if self.autopilot.is_some() {
            self.mark_active();
        }
        self.predict_and_send(send);
        Ok(())
    }

    fn predict_and_send(&mut self, send: &mut impl FnMut(&[u8])) {
        let is_overdue = self.now.saturating_sub(self.flushed_at) >= MAX_SILENCE;
        let has_inputs = self
            .round_in_context()
            .is_some_and(|(round, mut context)| round.advance(is_overdue, &mut context));
        if is_overdue && !has_inputs {
            // The server waits for a first payload, as proof that the handshake has ended on this side too.
            self.connection.link.send_unreliable(Vec::new());
        }
        if has_inputs || is_overdue {
            self.connection.flush(send);
            self.flushed_at = self.now;
        }
    }
}

fn unplayable(cause: impl ToString) -> Ended {
    Ended::Unplayable(clean_text(&cause.to_string(), MAX_NOTICE_CHARS))
}

/// A server's refusal, in words that are safe to show.
pub(crate) fn cleaned(refusal: Refusal) -> Refusal {
    Refusal { message: clean_text(&refusal.message, MAX_NOTICE_CHARS), ..refusal }
}

//! The client's core, which joins a transport, the state and a predictor. It takes datagrams and the time,
//! and gives back datagrams.

mod resume;
mod room;
mod round;

use std::time::Duration;

use resume::Reconnection;
use sortie_protocol::InputPacket;

use crate::predictor::Predictor;
use crate::state::{Applied, StreamState};
use crate::transport::ResumeCredentials;
use crate::{Ended, Games, Outgoing, Stats, StreamItem, Ticket, Transport};

/// Acknowledgements go out at least this often, even while there are no new inputs to carry them.
const MAX_SEND_INTERVAL: Duration = Duration::from_millis(50);

type Recorder = Box<dyn FnMut(Duration, StreamItem) + Send>;

/// One seat's end of a room's stream.
///
/// Give it each datagram that arrives, and call [`update`](Self::update) every few milliseconds. Times
/// are from any fixed moment. The methods that take a game `G` do nothing, or give `None`, while
/// another game is on.
pub struct Client {
    transport: Box<dyn Transport>,
    games: Games,
    state: StreamState,
    /// Only a player has one.
    predictor: Option<Predictor>,
    recorder: Option<Recorder>,
    can_resume: bool,
    credentials: Option<ResumeCredentials>,
    /// While this is set, the state and the predictor stay as they were, so that there is something to draw.
    reconnection: Option<Reconnection>,
    /// Whether to tell the room that the client is ready as soon as the round has opened.
    is_ready_pending: bool,
    now: Duration,
    flushed_at: Duration,
    /// When the server was last told that the player is active.
    reported_active_at: Duration,
    /// The counts that neither the state nor the predictor keeps.
    stats: Stats,
    /// A failure found between updates. The next update disconnects for it.
    pending_failure: Option<Ended>,
    ended: Option<Ended>,
}

impl Client {
    /// A player, who begins to connect with a ticket from the server.
    pub fn new(ticket: Ticket, games: Games, now: Duration) -> Self {
        let credentials = Some(ticket.credentials.clone());
        Self { credentials, ..Self::player(ticket.into_transport(), games, now) }
    }

    /// A player on any transport. It sends inputs, and predicts its own state.
    pub fn player(transport: Box<dyn Transport>, games: Games, now: Duration) -> Self {
        let predictor = Some(Predictor::new(games.predictors.clone()));
        Self { predictor, ..Self::without_predictor(transport, games, now) }
    }

    /// A client with no predictor, on any transport. It takes no input, and it interpolates the own state
    /// of the seat whose stream it reads.
    pub fn without_predictor(transport: Box<dyn Transport>, games: Games, now: Duration) -> Self {
        Self {
            transport,
            state: StreamState::new(games.readers.clone()),
            games,
            predictor: None,
            recorder: None,
            can_resume: false,
            credentials: None,
            reconnection: None,
            is_ready_pending: false,
            now,
            flushed_at: now,
            reported_active_at: now,
            stats: Stats::default(),
            pending_failure: None,
            ended: None,
        }
    }

    /// Has a bot play a player's seat, and be ready for each round at once.
    pub fn with_autopilot(mut self, seed: u64) -> Self {
        if let Some(predictor) = &mut self.predictor {
            predictor.enable_autopilot(seed);
        }
        self
    }

    /// Hands `recorder` each item that the client uses, with the time of its arrival, for a
    /// [`Playback`](crate::Playback). Call this before the first update.
    ///
    /// Snapshots that the client discards are left out. The server does not count on those, so a reader
    /// that decoded one would take the wrong baselines for later ones.
    pub fn record(&mut self, recorder: impl FnMut(Duration, StreamItem) + Send + 'static) {
        self.recorder = Some(Box::new(recorder));
    }

    /// Takes in a datagram from the server.
    pub fn receive(&mut self, datagram: &mut [u8]) {
        self.stats.down_bytes += (datagram.len() + self.transport.header_bytes()) as u64;
        self.transport.receive(datagram);
    }

    /// Acts on what has arrived, predicts up to `now`, and transmits what is due.
    pub fn update(&mut self, now: Duration, mut transmit: impl FnMut(&[u8])) {
        if self.ended.is_some() {
            return;
        }
        let header_bytes = self.transport.header_bytes();
        let mut up_bytes = 0;
        let mut transmit = |datagram: &[u8]| {
            up_bytes += (datagram.len() + header_bytes) as u64;
            transmit(datagram);
        };
        if let Err(interruption) = self.advance(now, &mut transmit)
            && let Err(ended) = self.try_to_reconnect(interruption)
        {
            // After a network failure the server may still hear a disconnect, and would give up the seat.
            if !ended.is_network_failure() {
                self.transport.close(&mut transmit);
            }
            self.ended = Some(ended);
        }
        self.stats.up_bytes += up_bytes;
    }

    /// Disconnects.
    pub fn leave(&mut self, mut transmit: impl FnMut(&[u8])) {
        self.transport.close(&mut transmit);
        self.ended.get_or_insert(Ended::Left);
    }

    /// Why the connection is over, once it is.
    pub fn ended(&self) -> Option<&Ended> {
        self.ended.as_ref()
    }

    /// The counts so far.
    pub fn stats(&self) -> Stats {
        let view_clock = self.state.view_clock();
        let predictor = self.predictor.as_ref();
        Stats {
            corrections: predictor.map_or(0, Predictor::corrections),
            stat_counts: self.state.stat_counts(),
            round_trip_ms: predictor.map_or(0.0, |predictor| predictor.round_trip_ms(view_clock)),
            loss: view_clock.loss(),
            ..self.stats
        }
    }

    fn advance(&mut self, now: Duration, transmit: &mut dyn FnMut(&[u8])) -> Result<(), Ended> {
        if let Some(failure) = self.pending_failure.take() {
            return Err(failure);
        }
        let elapsed = now.saturating_sub(self.now);
        self.now = now;
        if let Some(reconnection) = self.reconnection.as_ref().filter(|it| !it.is_connecting()) {
            return reconnection.check_deadline(now);
        }
        // Items are read first, so that a goodbye is seen before the disconnect that follows it.
        while let Some(item) = self.transport.next_item(now, self.state.required_file().is_some())? {
            self.read_item(item)?;
        }
        self.transport.update(elapsed, transmit)?;
        self.state.advance(elapsed);
        if let Some(predictor) = &mut self.predictor {
            predictor.advance_clock(elapsed, self.state.view_clock().loss());
        }
        if self.has_autopilot() {
            self.mark_active();
        }
        let must_send = now.saturating_sub(self.flushed_at) >= MAX_SEND_INTERVAL;
        let has_inputs = self.predict_and_queue_inputs(must_send);
        if has_inputs || must_send {
            self.transport.flush(transmit);
            self.flushed_at = now;
        }
        Ok(())
    }

    /// Applies an item to the state, records it, and tells the predictor what it changed.
    fn read_item(&mut self, item: StreamItem) -> Result<(), Ended> {
        // A new connection's snapshots can overtake its welcome, and the old round must not decode them.
        if self.reconnection.is_some() && matches!(item, StreamItem::Snapshot(_)) {
            return Ok(());
        }
        let applied = self.state.apply(&item, self.now);
        // A refused attempt to resume is left out too, as the client may go on to try again.
        let is_used = match &applied {
            Ok(applied) => !matches!(applied, Applied::Discarded),
            Err(_) => self.reconnection.is_none(),
        };
        if is_used && let Some(recorder) = &mut self.recorder {
            recorder(self.now, item);
        }
        match applied? {
            Applied::Welcome => {
                self.stats.resumes += u64::from(self.reconnection.take().is_some());
                if let Some(predictor) = &mut self.predictor {
                    predictor.on_welcome();
                }
            }
            Applied::NewRound(round) => {
                if let Some(predictor) = &mut self.predictor {
                    predictor.on_new_round(round);
                }
                self.is_ready_pending = self.has_autopilot();
                self.send_pending_ready();
            }
            Applied::Snapshot { receipt, bytes } => {
                self.stats.snapshots += 1;
                self.stats.snapshot_bytes += bytes as u64;
                if let Some(predictor) = &mut self.predictor {
                    predictor.on_snapshot(receipt, &self.state);
                }
            }
            Applied::InLobby if self.has_autopilot() => self.ready_up(true),
            Applied::InLobby | Applied::OtherMessage | Applied::Discarded => {}
        }
        Ok(())
    }

    /// Returns whether an input packet was queued.
    fn predict_and_queue_inputs(&mut self, must_send: bool) -> bool {
        if self.reconnection.is_some() {
            return false;
        }
        if let Some(predictor) = &mut self.predictor {
            return predictor.predict(self.now, must_send, &mut self.state, self.transport.as_mut());
        }
        // With no predictor there are no inputs, but without acknowledgements a live server could send it no deltas.
        let Some((round, acks)) = self.state.snapshot_acks().filter(|_| must_send) else { return false };
        let packet =
            InputPacket::<()> { round, newest: acks.newest, acks, view_lag_ticks: 0.0, inputs: Vec::new() };
        self.transport.send(Outgoing::Inputs(packet.encode()));
        true
    }

    fn has_autopilot(&self) -> bool {
        self.predictor.as_ref().is_some_and(Predictor::has_autopilot)
    }
}

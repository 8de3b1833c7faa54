//! The test harness: a round and its clients, joined by reliable links with a delay. Every message is encoded
//! and decoded on the way.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use serde::Serialize;
use serde::de::DeserializeOwned;
use sortie_core::{
    Brain, Game, Highlight, Observation, Outbox, Outcome, PlayerId, PlayerKind, Recorded, Replica,
    SearchBudget, TICK_HZ, Tick,
};
use sortie_crypt::{
    Board, Command, Crypt, CryptBrain, CryptReplica, Effect, Event, Level, Move, SavedCryptPlayer, rate,
};

/// The delay each way of a 200 ms round trip, in ticks.
pub(crate) const FAR_DELAY: u32 = 6;

pub(crate) struct TestRoom {
    pub(crate) crypt: Crypt,
    pub(crate) now: Tick,
    /// The events that a recording would hold, since the test last took them.
    pub(crate) recorded_events: Vec<Event>,
    pub(crate) highlights: Vec<Highlight>,
    clients: BTreeMap<u8, TestClient>,
}

pub(crate) struct TestClient {
    pub(crate) replica: CryptReplica,
    pub(crate) effects: Vec<Effect>,
    pub(crate) events_received: usize,
    brain: Option<CryptBrain>,
    delay: u32,
    up: VecDeque<(Tick, Command)>,
    down: VecDeque<(Tick, Event)>,
}

pub(crate) fn encode(message: &impl Serialize) -> Vec<u8> {
    bincode::serde::encode_to_vec(message, bincode::config::standard()).expect("an encodable message")
}

/// Encodes and decodes a message, as the network would.
fn round_trip<T: Serialize + DeserializeOwned>(message: &T) -> T {
    let decoded = bincode::serde::decode_from_slice(&encode(message), bincode::config::standard());
    decoded.expect("a decodable message").0
}

impl TestClient {
    fn send(&mut self, command: Command, now: Tick) {
        self.replica.anticipate(&command, &mut self.effects);
        self.up.push_back((now + self.delay, round_trip(&command)));
    }
}

/// The level on `grid`, with its par.
pub(crate) fn level(grid: &str) -> Arc<Level> {
    let level = Level::parse(&format!("grid = '''\n{grid}'''")).expect("a valid level");
    Arc::new(rate(level).expect("a level that can be won"))
}

impl TestRoom {
    pub(crate) fn new(level: Arc<Level>) -> Self {
        Self::of(Crypt::new(level))
    }

    pub(crate) fn of(crypt: Crypt) -> Self {
        Self {
            crypt,
            now: Tick(0),
            recorded_events: Vec::new(),
            highlights: Vec::new(),
            clients: BTreeMap::new(),
        }
    }

    /// A room on `grid` with `people` in the first seats.
    pub(crate) fn with_people(grid: &str, people: u8, delay: u32) -> Self {
        Self::seating(Crypt::new(level(grid)), people, delay)
    }

    /// A room that plays `crypt`, with `people` in the first seats.
    pub(crate) fn seating(crypt: Crypt, people: u8, delay: u32) -> Self {
        let mut room = Self::of(crypt);
        for seat in 0..people {
            room.join(seat, PlayerKind::Person, delay);
        }
        room.run(delay + 1);
        room
    }

    pub(crate) fn join(&mut self, seat: u8, kind: PlayerKind, delay: u32) {
        self.on_server(|crypt, out| crypt.join(PlayerId(seat), kind, out));
        self.connect(seat, kind, delay);
    }

    /// Seats a person who has [left](Self::leave).
    pub(crate) fn resume(&mut self, seat: u8, saved: SavedCryptPlayer) {
        self.on_server(|crypt, out| crypt.rejoin(PlayerId(seat), PlayerKind::Person, saved, out));
        self.connect(seat, PlayerKind::Person, 0);
    }

    pub(crate) fn set_idle(&mut self, seat: u8, is_idle: bool) {
        self.on_server(|crypt, out| crypt.set_idle(PlayerId(seat), is_idle, out));
    }

    fn connect(&mut self, seat: u8, kind: PlayerKind, delay: u32) {
        let player = PlayerId(seat);
        let replica =
            CryptReplica::open(round_trip(&self.crypt.setup(player)), player).expect("a valid set-up");
        let brain = (kind != PlayerKind::Person).then(|| CryptBrain::new(seat.into()));
        let (effects, up, down) = Default::default();
        self.clients
            .insert(seat, TestClient { replica, effects, events_received: 0, brain, delay, up, down });
    }

    /// Lets a bot play a person's seat.
    pub(crate) fn autopilot(&mut self, seat: u8) {
        self.clients.get_mut(&seat).expect("a taken seat").brain = Some(CryptBrain::new(seat.into()));
    }

    /// Removes a player. Their place is kept for as long as the result is.
    pub(crate) fn leave(&mut self, seat: u8) -> SavedCryptPlayer {
        self.clients.remove(&seat);
        self.on_server(|crypt, out| crypt.leave(PlayerId(seat), out))
    }

    pub(crate) fn seats(&self) -> Vec<u8> {
        self.clients.keys().copied().collect()
    }

    pub(crate) fn client(&self, seat: u8) -> &TestClient {
        &self.clients[&seat]
    }

    pub(crate) fn replica(&self, seat: u8) -> &CryptReplica {
        &self.client(seat).replica
    }

    pub(crate) fn heroes(&self, seat: u8) -> Vec<u8> {
        self.replica(seat).my_heroes().collect()
    }

    /// Sends the command that `build` returns, if any. Returns whether there was one.
    pub(crate) fn send(&mut self, seat: u8, build: impl FnOnce(&CryptReplica) -> Option<Command>) -> bool {
        let client = self.clients.get_mut(&seat).expect("a taken seat");
        let Some(command) = build(&client.replica) else { return false };
        client.send(command, self.now);
        true
    }

    /// Sends `moves` within one tick.
    pub(crate) fn act(&mut self, seat: u8, moves: &str) {
        for Move { hero, action } in Move::read(moves).expect("written moves") {
            assert!(self.send(seat, |replica| replica.command_for(hero, action)), "{moves}");
        }
    }

    pub(crate) fn run(&mut self, ticks: u32) {
        for _ in 0..ticks {
            self.tick();
        }
    }

    pub(crate) fn run_seconds(&mut self, seconds: u32) {
        self.run(seconds * TICK_HZ);
    }

    pub(crate) fn run_to_end(&mut self, within_seconds: u32) -> Option<Outcome> {
        let end = self.now + within_seconds * TICK_HZ;
        while self.crypt.outcome().is_none() && self.now < end {
            self.tick();
        }
        self.crypt.outcome()
    }

    /// The board that the server would send to `seat` in a new set-up document.
    pub(crate) fn server_board(&self, seat: u8) -> Board {
        let replica = CryptReplica::open(self.crypt.setup(PlayerId(seat)), PlayerId(seat));
        replica.expect("a valid set-up").board().clone()
    }

    /// Lets everything in flight arrive, and checks that everyone then shows the server's board.
    pub(crate) fn settle(&mut self) {
        self.run(4 * FAR_DELAY);
        for (seat, client) in &self.clients {
            assert!(client.replica.is_settled(), "seat {seat}");
            assert_eq!(*client.replica.board(), self.server_board(*seat), "seat {seat}");
        }
    }

    fn tick(&mut self) {
        let mut commands = Vec::new();
        for (seat, client) in &mut self.clients {
            while let Some((_, command)) = client.up.pop_front_if(|(due, _)| *due <= self.now) {
                commands.push((PlayerId(*seat), command));
            }
        }
        let tick = self.now + 1;
        self.on_server(|crypt, out| {
            for (player, command) in commands {
                crypt.command(player, command, out);
            }
            crypt.step(tick, &[], out);
        });
        self.now = tick;
        for client in self.clients.values_mut() {
            while let Some((_, event)) = client.down.pop_front_if(|(due, _)| *due <= tick) {
                client.events_received += 1;
                client.replica.apply(event, &mut client.effects);
            }
            let observation = Observation {
                tick,
                replica: &client.replica,
                own: &(),
                others: &[],
                searches: &SearchBudget::unlimited(),
            };
            if let Some(command) = client.brain.as_mut().and_then(|brain| brain.think(&observation).command) {
                client.send(command, tick);
            }
        }
    }

    /// Calls `work` on the server's round, and sends the events that it produces to the clients.
    pub(crate) fn on_server<T>(&mut self, work: impl FnOnce(&mut Crypt, &mut Outbox<Crypt>) -> T) -> T {
        let mut out = Outbox::default();
        let result = work(&mut self.crypt, &mut out);
        let recorded = out.events.iter().filter(|(_, event)| Crypt::is_recorded(event));
        self.recorded_events.extend(recorded.chain(&out.recorded_events).map(|(_, event)| event.clone()));
        self.highlights.extend(out.effects.iter().filter_map(Crypt::highlight));
        for (audience, event) in out.events {
            for (_, client) in self.clients.iter_mut().filter(|(seat, _)| audience.includes(PlayerId(**seat)))
            {
                client.down.push_back((self.now + client.delay, round_trip(&event)));
            }
        }
        result
    }
}

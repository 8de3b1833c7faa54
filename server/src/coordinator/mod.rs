//! The part of the server that spans all rooms. It answers joins, queries and admin commands from its own records,
//! and routes datagrams. It runs no game and waits for no room, so it is quick however slow a room is.

mod admin;
mod evictions;
mod joining;
mod room_handle;
mod watching;

use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

pub use admin::{AdminError, PendingChange, RoomStatus};
use joining::PendingJoin;
use room_handle::RoomHandle;
use sortie_core::{Rng, TICK, TICK_HZ, Tick, clean_text, is_same_name};
use sortie_protocol::a2s::Request;
use sortie_protocol::{
    MAX_NAME_CHARS, MAX_NOTICE_CHARS, MAX_TITLE_CHARS, Reason, RefusalCode, ServerInfo, VERSION,
};

use crate::admission::{Admission, ResumeKey};
use crate::net::{ClientId, QueryResponder, Router, tunnel_client};
use crate::room::{ConnectionChange, Room, RoomSettings, RoomWorker, channels};
use crate::{Config, ConfigError, Limits, ServerTick, TransportKind};

/// Admits players, shares out seats, and passes each datagram and command to its room.
pub struct Coordinator {
    name: String,
    limits: Limits,
    admission: Admission,
    router: Router,
    queries: QueryResponder,
    rooms: Vec<RoomHandle>,
    now: Tick,
    /// Whether any datagram has come since the last tick.
    had_datagrams: bool,
    tokens_issued: u64,
    pending: BTreeMap<ClientId, PendingJoin>,
    /// The clients that have connected since the last tick, each with its room. The next tick seats them.
    unseated: Vec<(usize, ClientId)>,
    /// Every resume key of this run is made from this one, and can be recognised by it.
    run_key: ResumeKey,
    host_plays: bool,
    errors: ErrorCounts,
}

/// What has gone wrong since the metrics last took these counts.
#[derive(Default)]
pub(crate) struct ErrorCounts {
    /// Datagrams that were for no room.
    pub(crate) stray_datagrams: u64,
    /// Clients' datagrams that did not come, came after a later one, or found their room's queue full.
    pub(crate) lost_datagrams: u64,
    pub(crate) panics: u64,
    /// One for each client that connected and found its seat taken.
    pub(crate) refusals: Vec<RefusalCode>,
}

impl Coordinator {
    /// A coordinator, and the workers at the other ends of its channels.
    pub(crate) fn new(config: Config) -> Result<(Self, Vec<RoomWorker>), ConfigError> {
        if config.rooms.iter().all(|room| room.max_players == 0) {
            return Err(ConfigError::Setting("a server needs a room with a seat in it".into()));
        }
        let mut rng = Rng::new(config.seed);
        let settings = RoomSettings {
            snapshot_interval: config.snapshot_interval.max(1),
            greeting: clean_text(&config.greeting, MAX_NOTICE_CHARS),
            idle_after_ticks: config.idle_after_s.map(|seconds| seconds.get().saturating_mul(TICK_HZ)),
            limits: config.limits,
            host_plays: config.host_plays,
        };
        let mut rooms = Vec::new();
        let mut workers = Vec::new();
        for (index, mut room) in config.rooms.into_iter().enumerate() {
            room.skip_unsuited_maps(0);
            let (our_ends, its_ends) = channels();
            let handle = RoomHandle::new(&room, settings.snapshot_interval, our_ends);
            let recordings = config.recordings.as_ref().map(|sender| sender.for_room(index));
            workers.push(RoomWorker::new(
                Room::new(room, rng.seed(), settings.clone(), recordings),
                &handle.tokens,
                its_ends,
            ));
            rooms.push(handle);
        }
        let coordinator = Self {
            name: clean_text(&config.name, MAX_TITLE_CHARS),
            limits: config.limits,
            admission: Admission::new(config.password, config.limits),
            router: Router::default(),
            queries: QueryResponder::new(),
            rooms,
            now: Tick(0),
            had_datagrams: false,
            tokens_issued: 0,
            pending: BTreeMap::new(),
            unseated: Vec::new(),
            run_key: ResumeKey::random(),
            host_plays: config.host_plays,
            errors: ErrorCounts::default(),
        };
        Ok((coordinator, workers))
    }

    /// What the server offers.
    pub fn info(&self) -> ServerInfo {
        ServerInfo {
            name: self.name.clone(),
            version: VERSION,
            password: self.admission.has_password(),
            rooms: self.rooms.iter().map(RoomHandle::info).collect(),
        }
    }

    /// What the server offers, with who is in each room unless it has a password.
    pub fn info_with_names(&self) -> ServerInfo {
        let mut info = self.info();
        if !info.password {
            for (room, handle) in info.rooms.iter_mut().zip(&self.rooms) {
                room.names = handle.names();
            }
        }
        info
    }

    /// The file with that hash, if a room's playlist names it.
    pub fn file(&self, sha256: [u8; 32]) -> Option<Arc<[u8]>> {
        self.rooms.iter().find_map(|room| room.playlist.file(sha256))
    }

    /// Takes in a datagram, which may be anything. A server browser's query is answered at once. A client's
    /// datagram is queued for its room.
    pub fn receive(
        &mut self,
        from: SocketAddr,
        datagram: &mut [u8],
        mut send: impl FnMut(SocketAddr, &[u8]),
    ) {
        self.had_datagrams = true;
        if let Ok(request) = Request::decode(datagram) {
            if self.queries.admit(from, request, self.now, &mut send) {
                self.queries.answer(request.topic, self.info(), self.players(), |reply| send(from, reply));
            }
            return;
        }
        let Some(room) = self.router.route(from, datagram) else {
            self.errors.stray_datagrams += 1;
            return;
        };
        if !self.rooms[room].queue_datagram(from, datagram) {
            self.errors.lost_datagrams += 1;
        }
    }

    /// Takes in what the rooms have reported. Call it before receiving a tick's datagrams, so that those of a
    /// client that has just connected find their room.
    pub fn collect_reports(&mut self) {
        for (index, room) in self.rooms.iter_mut().enumerate() {
            while let Some(report) = room.next_report() {
                self.errors.lost_datagrams += report.lost_datagrams;
                self.errors.panics += report.panics;
                for change in report.connections {
                    match change {
                        ConnectionChange::Opened(client, address) => {
                            self.router.connect(address, index);
                            self.unseated.push((index, client));
                        }
                        ConnectionChange::Closed(client, address) => {
                            self.router.disconnect(address, index);
                            self.unseated.retain(|&(_, other)| other != client);
                            self.pending.remove(&client);
                        }
                    }
                }
            }
        }
    }

    /// Advances the server's clock by a tick, seats those who have connected, and sends each room what has been
    /// queued for it.
    pub fn tick(&mut self) -> ServerTick {
        self.now = self.now + 1;
        if self.now.0.is_multiple_of(TICK_HZ) {
            self.router.expire(self.now);
            self.admission.forget_full_buckets(self.clock());
        }
        for (room, client) in std::mem::take(&mut self.unseated) {
            self.seat(room, client);
        }
        self.expire_tokens();
        for room in &mut self.rooms {
            room.flush();
        }
        ServerTick {
            now: self.now,
            had_datagrams: std::mem::take(&mut self.had_datagrams),
            busy_rooms: self.rooms.iter().map(RoomHandle::is_busy).collect(),
        }
    }

    /// Whether a client is connected from that address, as far as the rooms have reported.
    pub(crate) fn is_connected(&self, address: SocketAddr) -> bool {
        self.router.is_connected(address)
    }

    /// Notes which path the tunnel with that peer address is using.
    pub(crate) fn set_transport(&mut self, tunnel: SocketAddr, transport: TransportKind) {
        let Some(client) = tunnel_client(tunnel) else { return };
        for room in &mut self.rooms {
            room.set_transport(client, transport);
        }
    }

    pub(crate) fn now(&self) -> Tick {
        self.now
    }

    pub(crate) fn limits(&self) -> Limits {
        self.limits
    }

    pub(crate) fn take_error_counts(&mut self) -> ErrorCounts {
        std::mem::take(&mut self.errors)
    }

    /// The time since the first tick, by the count of ticks.
    fn clock(&self) -> Duration {
        TICK * self.now.0
    }

    /// The index of the room of that name. No name means the first.
    fn find_room(&self, name: Option<&str>) -> Result<usize, Reason> {
        let name = clean_text(name.unwrap_or_default(), MAX_NAME_CHARS);
        let index = self.rooms.iter().position(|room| name.is_empty() || is_same_name(&room.name, &name));
        index.ok_or_else(|| Reason::NoSuchRoom {
            name,
            rooms: self.rooms.iter().map(|room| room.name.clone()).collect(),
        })
    }
}

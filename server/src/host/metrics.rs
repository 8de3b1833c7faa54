//! What Prometheus is told. No label holds anything that a player chose.

use std::sync::Mutex;
use std::time::Duration;

use prometheus::core::Collector;
use prometheus::{
    Counter, CounterVec, GaugeVec, Histogram, IntCounter, IntCounterVec, IntGauge, IntGaugeVec, Opts,
    Registry, TextEncoder, histogram_opts,
};
use sortie_core::PlayerKind;
use sortie_protocol::{DATAGRAM_HEADER_BYTES, RefusalCode};

use super::lock;
use crate::{Coordinator, PhaseTimes, Scheduler, TickPhase, TransportKind};

/// The last but one is a whole tick.
const TICK_BUCKETS_S: [f64; 9] = [0.0001, 0.00025, 0.0005, 0.001, 0.002, 0.004, 0.008, 0.0167, 0.05];
const KIND_LABELS: [(PlayerKind, &str); 3] =
    [(PlayerKind::Person, "person"), (PlayerKind::Bot, "bot"), (PlayerKind::FillIn, "fill_in")];

/// A scrape takes no lock that a tick holds, so a stuck tick can still be seen.
pub(super) struct Metrics {
    pub(super) registry: Registry,
    tick: Histogram,
    /// The longest of the rooms' ticks that have ended since the last server tick.
    slowest_room_tick: Mutex<Duration>,
    /// In the order of [`TickPhase::ALL`].
    phases: Vec<Counter>,
    skipped_ticks: IntCounter,
    shedding: IntGauge,
    players: IntGaugeVec,
    seats: IntGaugeVec,
    spectators: IntGaugeVec,
    room_load: GaugeVec,
    room_shedding: IntGaugeVec,
    /// By the index of the room.
    room_skipped_ticks: Vec<IntCounter>,
    /// All that crosses the UDP socket.
    pub(super) received: Traffic,
    pub(super) sent: Traffic,
    /// In the order of [`TransportKind::ALL`].
    transports: [TransportMetrics; 3],
    pub(super) tunnels: TunnelMetrics,
    lost_datagrams: IntCounter,
    stray_datagrams: IntCounter,
    refusals: IntCounterVec,
    panics: IntCounter,
}

pub(super) struct Traffic {
    datagrams: IntCounter,
    bytes: IntCounter,
    /// What is added to each datagram's length.
    header_bytes: usize,
}

/// The game's own datagrams on one transport, without what that wraps them in.
pub(super) struct TransportMetrics {
    players: IntGauge,
    pub(super) received: Traffic,
    pub(super) sent: Traffic,
}

pub(super) struct TunnelMetrics {
    pub(super) unsealed: IntGauge,
    pub(super) unconnected: IntGauge,
    pub(super) live: IntGauge,
    pub(super) dropped_datagrams: IntCounter,
    pub(super) channel_failures: IntCounter,
}

impl Traffic {
    pub(super) fn count(&self, datagram: &[u8]) {
        self.datagrams.inc();
        self.bytes.inc_by((datagram.len() + self.header_bytes) as u64);
    }
}

impl TransportMetrics {
    fn register_all(registry: &Registry) -> prometheus::Result<[Self; 3]> {
        let counters = |name: &str, help: &str| {
            register(
                registry,
                IntCounterVec::new(Opts::new(format!("transport_{name}_total"), help), &["transport"]),
            )
        };
        let players = Opts::new("transport_players", "Connected clients on each transport.");
        let players = register(registry, IntGaugeVec::new(players, &["transport"]))?;
        let received_datagrams =
            counters("received_datagrams", "The game's datagrams received on each transport.")?;
        let received_bytes = counters("received_bytes", "Their bytes, without any header.")?;
        let sent_datagrams = counters("sent_datagrams", "The game's datagrams sent on each transport.")?;
        let sent_bytes = counters("sent_bytes", "Their bytes, without any header.")?;
        Ok(TransportKind::ALL.map(|kind| {
            let label = [kind.as_str()];
            let traffic = |datagrams: &IntCounterVec, bytes: &IntCounterVec| Traffic {
                datagrams: datagrams.with_label_values(&label),
                bytes: bytes.with_label_values(&label),
                header_bytes: 0,
            };
            Self {
                players: players.with_label_values(&label),
                received: traffic(&received_datagrams, &received_bytes),
                sent: traffic(&sent_datagrams, &sent_bytes),
            }
        }))
    }
}

impl Metrics {
    pub(super) fn new(room_names: &[String]) -> prometheus::Result<Self> {
        let registry = Registry::new_custom(Some("sortie".into()), None)?;
        let counter = |name: &str, help: &str| register(&registry, IntCounter::new(name, help));
        let counters =
            |name, help, labels| register(&registry, IntCounterVec::new(Opts::new(name, help), labels));
        let gauges =
            |name, help, labels| register(&registry, IntGaugeVec::new(Opts::new(name, help), labels));
        let traffic = |way: &str| -> prometheus::Result<_> {
            Ok(Traffic {
                datagrams: counter(&format!("{way}_datagrams_total"), &format!("Datagrams {way}."))?,
                bytes: counter(
                    &format!("{way}_bytes_total"),
                    &format!("Bytes {way} over UDP, with headers."),
                )?,
                header_bytes: DATAGRAM_HEADER_BYTES,
            })
        };
        let tick = histogram_opts!("tick_seconds", "The length of a tick.", TICK_BUCKETS_S.to_vec());
        let phases = Opts::new("tick_phase_seconds_total", "Time spent in each phase of the tick.");
        let phases = register(&registry, CounterVec::new(phases, &["phase"]))?;
        let room_load = Opts::new("room_load", "The share of a thread that each room needs.");
        let room_skipped_ticks =
            counters("room_skipped_ticks_total", "Ticks that each room skipped.", &["room"])?;
        let tunnels = gauges("tunnels", "Browsers' WebSockets, by how far they have got.", &["stage"])?;
        let metrics = Self {
            tick: register(&registry, Histogram::with_opts(tick))?,
            slowest_room_tick: Mutex::default(),
            phases: TickPhase::ALL.iter().map(|phase| phases.with_label_values(&[phase.as_str()])).collect(),
            skipped_ticks: counter("skipped_ticks_total", "Ticks given up after a stall or in overload.")?,
            shedding: register(
                &registry,
                IntGauge::new("shedding", "1 while any room halves its snapshots."),
            )?,
            players: gauges("players", "Players in each room.", &["room", "kind"])?,
            seats: gauges("seats", "Seats in each room.", &["room"])?,
            spectators: gauges("spectators", "Spectators of each room.", &["room"])?,
            room_load: register(&registry, GaugeVec::new(room_load, &["room"]))?,
            room_shedding: gauges("room_shedding", "1 while a room halves its snapshots.", &["room"])?,
            room_skipped_ticks: room_names
                .iter()
                .map(|name| room_skipped_ticks.with_label_values(&[name]))
                .collect(),
            received: traffic("received")?,
            sent: traffic("sent")?,
            transports: TransportMetrics::register_all(&registry)?,
            tunnels: TunnelMetrics {
                unsealed: tunnels.with_label_values(&["unsealed"]),
                unconnected: tunnels.with_label_values(&["unconnected"]),
                live: tunnels.with_label_values(&["live"]),
                dropped_datagrams: counter(
                    "tunnel_dropped_datagrams_total",
                    "Datagrams dropped as a browser's path was backed up.",
                )?,
                channel_failures: counter(
                    "channel_failures_total",
                    "Data channels closed on an error or at a limit.",
                )?,
            },
            lost_datagrams: counter(
                "lost_datagrams_total",
                "Clients' datagrams that were lost or overtaken.",
            )?,
            stray_datagrams: counter("stray_datagrams_total", "Datagrams dropped as being for no room.")?,
            refusals: counters("refusals_total", "Joins refused.", &["reason"])?,
            panics: counter("room_panics_total", "Rooms closed after a panic.")?,
            registry,
        };
        // Each series starts at 0, as Prometheus sees no rise in one that appears with its first count.
        for code in RefusalCode::ALL {
            metrics.refusals_for(code);
        }
        for name in room_names {
            metrics.spectators_in(name);
        }
        Ok(metrics)
    }

    pub(super) fn spectators_in(&self, room: &str) -> IntGauge {
        self.spectators.with_label_values(&[room])
    }

    pub(super) fn transport(&self, kind: TransportKind) -> &TransportMetrics {
        &self.transports[kind as usize]
    }

    pub(super) fn count_refusal(&self, code: RefusalCode) {
        self.refusals_for(code).inc();
    }

    /// Observes one tick: the coordinator's part, and the slowest of the rooms that ran beside each other.
    pub(super) fn count_server_tick(&self, took: Duration) {
        let slowest_room_tick = std::mem::take(&mut *lock(&self.slowest_room_tick));
        self.tick.observe((took + slowest_room_tick).as_secs_f64());
        self.phases[TickPhase::Receive as usize].inc_by(took.as_secs_f64());
    }

    pub(super) fn count_room_tick(&self, times: PhaseTimes) {
        for (counter, time) in self.phases.iter().zip(times) {
            counter.inc_by(time.as_secs_f64());
        }
        let mut slowest = lock(&self.slowest_room_tick);
        *slowest = slowest.max(times.iter().sum());
    }

    /// Copies the scheduler's counts.
    pub(super) fn refresh_skipped_ticks(&self, scheduler: &Scheduler) {
        let raise_to = |counter: &IntCounter, count: u64| counter.inc_by(count - counter.get());
        let mut total = scheduler.skipped_server_ticks();
        for (counter, skipped) in self.room_skipped_ticks.iter().zip(scheduler.skipped_room_ticks()) {
            raise_to(counter, skipped);
            total += skipped;
        }
        raise_to(&self.skipped_ticks, total);
    }

    /// Copies what the coordinator has counted, and what it knows of each room.
    pub(super) fn refresh(&self, coordinator: &mut Coordinator) {
        let errors = coordinator.take_error_counts();
        self.lost_datagrams.inc_by(errors.lost_datagrams);
        self.stray_datagrams.inc_by(errors.stray_datagrams);
        self.panics.inc_by(errors.panics);
        for code in errors.refusals {
            self.count_refusal(code);
        }

        let players = coordinator.players();
        for kind in TransportKind::ALL {
            let count = players.iter().filter(|player| player.transport == Some(kind)).count();
            self.transport(kind).players.set(count as i64);
        }
        let rooms = coordinator.room_statuses();
        self.shedding.set(rooms.iter().any(|room| room.overloaded).into());
        for room in rooms {
            let name = room.info.name.as_str();
            self.seats.with_label_values(&[name]).set(room.info.max_players.into());
            self.room_load.with_label_values(&[name]).set(room.load);
            self.room_shedding.with_label_values(&[name]).set(room.overloaded.into());
            for (kind, label) in KIND_LABELS {
                let count =
                    players.iter().filter(|player| player.kind == kind && player.room == name).count();
                self.players.with_label_values(&[name, label]).set(count as i64);
            }
        }
    }

    pub(super) fn render(&self) -> prometheus::Result<String> {
        TextEncoder::new().encode_to_string(&self.registry.gather())
    }

    fn refusals_for(&self, code: RefusalCode) -> IntCounter {
        self.refusals.with_label_values(&[serde_json::json!(code).as_str().unwrap_or_default()])
    }
}

fn register<M>(registry: &Registry, metric: prometheus::Result<M>) -> prometheus::Result<M>
where
    M: Collector + Clone + 'static,
{
    let metric = metric?;
    registry.register(Box::new(metric.clone()))?;
    Ok(metric)
}

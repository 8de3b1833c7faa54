//! What Prometheus is told. No label holds anything that a player chose.

use std::time::Duration;

use prometheus::core::Collector;
use prometheus::{
    CounterVec, Histogram, IntCounter, IntCounterVec, IntGauge, IntGaugeVec, Opts, Registry, TextEncoder,
    histogram_opts,
};
use sortie_core::PlayerKind;
use sortie_protocol::{DATAGRAM_HEADER_BYTES, RefusalCode};

use crate::{PhaseTimes, Server, TickPhase};

/// The last but one is a whole tick.
const TICK_BUCKETS_S: [f64; 9] = [0.0001, 0.00025, 0.0005, 0.001, 0.002, 0.004, 0.008, 0.0167, 0.05];
const KINDS: [(PlayerKind, &str); 3] =
    [(PlayerKind::Person, "person"), (PlayerKind::Bot, "bot"), (PlayerKind::FillIn, "fill_in")];

/// It is read without the core's lock, so a stuck tick can still be seen.
pub(super) struct Metrics {
    pub(super) registry: Registry,
    tick: Histogram,
    phases: CounterVec,
    pub(super) skipped_ticks: IntCounter,
    pub(super) shedding: IntGauge,
    players: IntGaugeVec,
    seats: IntGaugeVec,
    pub(super) received: Traffic,
    pub(super) sent: Traffic,
    lost: IntCounter,
    strays: IntCounter,
    refusals: IntCounterVec,
    panics: IntCounter,
}

pub(super) struct Traffic {
    datagrams: IntCounter,
    bytes: IntCounter,
}

impl Traffic {
    pub(super) fn count(&self, datagram: &[u8]) {
        self.datagrams.inc();
        self.bytes.inc_by((datagram.len() + DATAGRAM_HEADER_BYTES) as u64);
    }
}

impl Metrics {
    pub(super) fn new() -> prometheus::Result<Self> {
        let registry = Registry::new_custom(Some("sortie".into()), None)?;
        let counter = |name: &str, help: &str| listed(&registry, IntCounter::new(name, help));
        let gauges = |name, help, labels| listed(&registry, IntGaugeVec::new(Opts::new(name, help), labels));
        let traffic = |way: &str| -> prometheus::Result<_> {
            Ok(Traffic {
                datagrams: counter(&format!("{way}_datagrams_total"), &format!("Datagrams {way}."))?,
                bytes: counter(
                    &format!("{way}_bytes_total"),
                    &format!("Bytes {way} over UDP, with headers."),
                )?,
            })
        };
        let tick = histogram_opts!("tick_seconds", "The length of a tick.", TICK_BUCKETS_S.to_vec());
        let phases = Opts::new("tick_phase_seconds_total", "Time spent in each phase of the tick.");
        let refusals = Opts::new("refusals_total", "Joins refused.");
        let metrics = Self {
            tick: listed(&registry, Histogram::with_opts(tick))?,
            phases: listed(&registry, CounterVec::new(phases, &["phase"]))?,
            skipped_ticks: counter("skipped_ticks_total", "Ticks given up after a stall or in overload.")?,
            shedding: listed(&registry, IntGauge::new("shedding", "1 while overload halves the snapshots."))?,
            players: gauges("players", "Players in each room.", &["room", "kind"])?,
            seats: gauges("seats", "Seats in each room.", &["room"])?,
            received: traffic("received")?,
            sent: traffic("sent")?,
            lost: counter("lost_datagrams_total", "Clients' datagrams that were lost or overtaken.")?,
            strays: counter("stray_datagrams_total", "Datagrams dropped as being for no room.")?,
            refusals: listed(&registry, IntCounterVec::new(refusals, &["reason"]))?,
            panics: counter("room_panics_total", "Rooms closed after a panic.")?,
            registry,
        };
        // A series that appears with its first count shows no rise.
        RefusalCode::ALL.into_iter().for_each(|code| _ = metrics.refusals_for(code));
        Ok(metrics)
    }

    pub(super) fn count_refusal(&self, code: RefusalCode) {
        self.refusals_for(code).inc();
    }

    pub(super) fn count_tick(&self, took: Duration) {
        self.tick.observe(took.as_secs_f64());
    }

    /// Takes in what is gathered over many ticks.
    pub(super) fn refresh(&self, server: &mut Server, times: PhaseTimes) {
        for (phase, time) in TickPhase::ALL.into_iter().zip(times) {
            self.phases.with_label_values(&[phase.as_str()]).inc_by(time.as_secs_f64());
        }
        let (mishaps, players) = (server.take_mishaps(), server.players());
        self.lost.inc_by(mishaps.lost);
        self.strays.inc_by(mishaps.strays);
        self.panics.inc_by(mishaps.panics);
        for code in mishaps.refusals {
            self.count_refusal(code);
        }
        for room in server.info().rooms {
            self.seats.with_label_values(&[&room.name]).set(room.max_players.into());
            for (kind, label) in KINDS {
                let count = players.iter().filter(|it| it.kind == kind && it.room == room.name).count();
                self.players.with_label_values(&[&room.name, label]).set(count as i64);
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

fn listed<M>(registry: &Registry, metric: prometheus::Result<M>) -> prometheus::Result<M>
where
    M: Collector + Clone + 'static,
{
    metric.and_then(|metric| registry.register(Box::new(metric.clone())).map(|()| metric))
}

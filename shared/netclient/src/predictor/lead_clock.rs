//! The clock by which the player is predicted. It runs far enough ahead of the server that each input
//! arrives before the tick that it is for.

use std::collections::VecDeque;
use std::time::Duration;

use sortie_core::{TICK_HZ, Tick};
use sortie_protocol::Receipt;

use super::INPUT_INTERVAL;
use crate::clock_sync::{DelaySamples, SlewedClock, WINDOW_SAMPLES, to_ticks};

/// How many input packets are remembered, to be matched with their receipts.
const MAX_SENT_PACKETS: usize = 2 * WINDOW_SAMPLES;
/// How long an input waits for the server's next tick, on average. That is not the network's delay.
const MEAN_SERVER_WAIT_TICKS: f64 = 0.5;

#[derive(Default)]
pub(super) struct LeadClock {
    /// For each input packet, the server's tick at its arrival less the local time at which it was sent.
    uplink: DelaySamples,
    /// Oldest first.
    sent: VecDeque<SentPacket>,
    clock: SlewedClock,
}

struct SentPacket {
    /// The tick of its newest input, by which a receipt names it.
    newest: Tick,
    /// The first receipt takes this, so that a repeated receipt or packet is not measured.
    sent_at: Option<Duration>,
}

impl LeadClock {
    /// The room's tick to predict at the local time `now`, once a receipt has come.
    pub(super) fn tick_at(&self, now: Duration) -> Option<f64> {
        self.clock.tick_at(now)
    }

    pub(super) fn on_inputs_sent(&mut self, now: Duration, newest: Tick) {
        if self.sent.back().is_none_or(|last| last.newest != newest) {
            self.sent.push_back(SentPacket { newest, sent_at: Some(now) });
            self.sent.drain(..self.sent.len().saturating_sub(MAX_SENT_PACKETS));
        }
    }

    pub(super) fn on_receipt(&mut self, receipt: Receipt) {
        let mut packets = self.sent.iter_mut().filter(|packet| packet.newest == receipt.newest);
        if let Some(sent_at) = packets.find_map(|packet| packet.sent_at.take()) {
            self.uplink.push(f64::from(receipt.arrived.0) - to_ticks(sent_at));
        }
    }

    pub(super) fn advance(&mut self, elapsed: Duration, loss: f32) {
        // How many input packets in a row may be lost with no harm. It is more than the view clock allows
        // for, as a lost input means a correction, but a lost snapshot only a moment's extrapolation.
        let losses_covered = match loss {
            ..0.012 => 1,
            ..0.1 => 2,
            _ => 3,
        };
        let margin = f64::from(INPUT_INTERVAL * (1 + losses_covered)) - MEAN_SERVER_WAIT_TICKS;
        if let Some(worst) = self.uplink.worst() {
            self.clock.slew_toward(worst + margin, elapsed);
        }
    }

    /// The round trip, or 0 until both directions have been measured.
    pub(super) fn round_trip_ms(&self, downlink: &DelaySamples) -> f32 {
        let Some((up, down)) = self.uplink.median().zip(downlink.median()) else { return 0.0 };
        let ticks = up + down - MEAN_SERVER_WAIT_TICKS;
        (ticks.max(0.0) * 1000.0 / f64::from(TICK_HZ)) as f32
    }
}

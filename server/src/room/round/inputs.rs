//! One client's inputs, between their arrival and their tick.

use std::collections::BTreeMap;

use sortie_core::{Input, TICK_HZ, Tick};
use sortie_protocol::{InputPacket, Receipt};

/// Inputs for further ahead than this are dropped, which bounds the queue.
const MAX_LEAD_TICKS: u32 = 128;
/// How far a claimed view lag may stray from the server's own estimate. It spans the interpolation
/// delays of honest clients, and stops a modified one from picking the moment that it shoots into.
const VIEW_SLACK_TICKS: f32 = 6.0;

#[derive(Default)]
pub(super) struct InputQueue<I> {
    /// Each input that has yet to be used, with its view lag.
    waiting: BTreeMap<Tick, (I, f32)>,
    /// The last input that was used, and its view lag. It is repeated while no newer one has come.
    last: (I, f32),
    last_tick: Tick,
    receipt: Option<Receipt>,
    /// The mean time from sending a snapshot to its acknowledgement, less the tick of waiting at each end.
    pub(super) round_trip_ticks: Option<f32>,
}

impl<I: Input> InputQueue<I> {
    /// Queues the inputs of a packet. `next` is the coming tick. The client shows others about `usual_delay_ticks` behind the newest
    /// snapshot that it has acknowledged, which is `acked`.
    pub(super) fn receive(
        &mut self,
        packet: &InputPacket<I>,
        next: Tick,
        acked: Tick,
        usual_delay_ticks: f32,
    ) {
        let sample = next.since(acked).saturating_sub(2) as f32;
        self.round_trip_ticks = Some(self.round_trip_ticks.map_or(sample, |old| old + (sample - old) / 8.0));
        let estimate = packet.newest.since(acked) as f32 + usual_delay_ticks;
        let lag = packet.view_lag_ticks.clamp(estimate - VIEW_SLACK_TICKS, estimate + VIEW_SLACK_TICKS);
        // The first input for a tick stands, so a client cannot take one back.
        for (tick, input) in packet.ticks().filter(|(tick, _)| (next..next + MAX_LEAD_TICKS).contains(tick)) {
            self.waiting.entry(tick).or_insert((input, lag));
        }
        if self.receipt.is_none_or(|receipt| receipt.newest < packet.newest) {
            self.receipt = Some(Receipt { newest: packet.newest, arrived: next });
        }
    }

    /// The input for `tick`, and its view lag. There is one for each tick whatever was sent, so sending
    /// faster, or in bursts, gains nothing.
    pub(super) fn take(&mut self, tick: Tick) -> (I, f32) {
        if let Some(arrived) = self.waiting.remove(&tick) {
            self.last = arrived;
            self.last_tick = tick;
        } else if tick.since(self.last_tick) > TICK_HZ {
            self.last.0 = self.last.0.released();
        }
        self.last
    }

    /// When the newest packet since the last call arrived. The client sets its clock by that.
    pub(super) fn take_receipt(&mut self) -> Option<Receipt> {
        self.receipt.take()
    }
}

#[cfg(test)]
mod tests {
    use sortie_flight::Button;
    use sortie_protocol::Acks;

    use super::*;

    fn packet(newest: u32, view_lag_ticks: f32, held: &[bool]) -> InputPacket<Button> {
        let inputs = held.iter().map(|&held| Button { held }).collect();
        InputPacket { round: 0, newest: Tick(newest), acks: Acks::default(), view_lag_ticks, inputs }
    }

    #[test]
    fn a_missing_input_repeats_the_last_for_a_second_and_a_late_or_changed_one_is_ignored() {
        let mut queue = InputQueue::default();
        queue.receive(&packet(11, 0.0, &[true, false, true]), Tick(10), Tick(0), 0.0);
        queue.receive(&packet(11, 0.0, &[true, false]), Tick(10), Tick(0), 0.0);
        let held: Vec<u32> = (10..100).filter(|&tick| queue.take(Tick(tick)).0.held).collect();
        assert_eq!(held, (11..=71).collect::<Vec<_>>());
        assert!(queue.waiting.is_empty());
    }

    #[test]
    fn a_false_view_lag_is_clamped_to_near_the_estimate() {
        for (claimed, believed) in [(0.0, 9.0), (13.5, 13.5), (500.0, 21.0)] {
            let mut queue = InputQueue::default();
            queue.receive(&packet(100, claimed, &[true]), Tick(98), Tick(90), 5.0);
            assert_eq!(queue.take(Tick(100)).1, believed);
        }
    }
}

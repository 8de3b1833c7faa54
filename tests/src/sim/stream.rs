//! One direction of a simulated WebSocket: messages arrive once and in order, so a lost one holds up the rest.
//!
//! It recovers as TCP does: a round trip after a later message shows the gap, or else by a timer that doubles.

use std::collections::{BTreeSet, VecDeque};
use std::time::Duration;

use sortie_netclient::{Faults, Pipe};

/// What Linux adds to the round trip for its first timeout.
const MIN_TIMEOUT: Duration = Duration::from_millis(200);

pub(super) struct Stream {
    /// Each segment is a range of the messages' numbers.
    segments: Pipe,
    /// Each acknowledgement is the first gap at the receiver: its start, and the end of the segment that showed it.
    acks: Pipe,
    /// The length of each message that is unacknowledged.
    unacked: VecDeque<usize>,
    acked: u32,
    timer_started_at: Duration,
    timeouts: u32,
    resent_at: Duration,
    /// The messages that the receiver has yet to read, whether or not they have reached it.
    unread: VecDeque<Vec<u8>>,
    /// How many have arrived in order, and how many of those have been read.
    arrived: u32,
    read: u32,
    early: BTreeSet<u32>,
}

impl Stream {
    pub(super) fn new(seeds: [u64; 2]) -> Self {
        let [segments, acks] = seeds.map(|seed| Pipe::new(Faults::default(), seed));
        Self {
            segments,
            acks,
            unacked: VecDeque::new(),
            acked: 0,
            timer_started_at: Duration::ZERO,
            timeouts: 0,
            resent_at: Duration::ZERO,
            unread: VecDeque::new(),
            arrived: 0,
            read: 0,
            early: BTreeSet::new(),
        }
    }

    pub(super) fn set_faults(&mut self, forward: Faults, back: Faults) {
        self.segments.set_faults(forward);
        self.acks.set_faults(back);
    }

    /// The bytes that are unacknowledged. A real sender does not see those that its kernel holds, so this fills
    /// the product's queues sooner.
    pub(super) fn backlog(&self) -> usize {
        self.unacked.iter().sum()
    }

    pub(super) fn push(&mut self, now: Duration, message: &[u8]) {
        if self.unacked.is_empty() {
            self.timer_started_at = now;
        }
        let number = self.sent();
        self.unacked.push_back(message.len());
        self.unread.push_back(message.into());
        // After a timeout, TCP sends nothing new until it has an answer.
        if self.timeouts == 0 {
            self.segments.push(now, &encode(number, number + 1));
        }
    }

    /// The next message that has arrived.
    pub(super) fn pop(&mut self) -> Option<Vec<u8>> {
        let message = self.unread.pop_front_if(|_| self.read < self.arrived)?;
        self.read += 1;
        Some(message)
    }

    /// Does the work of both ends' kernels, which goes on while either program hangs.
    pub(super) fn advance(&mut self, now: Duration) {
        while let Some((start, end)) = self.segments.pop(now).map(decode) {
            self.early.extend(start.max(self.arrived)..end);
            while self.early.remove(&self.arrived) {
                self.arrived += 1;
            }
            self.acks.push(now, &encode(self.arrived, end));
        }
        let Faults { latency, jitter, .. } = self.segments.faults();
        while let Some((gap_start, gap_end)) = self.acks.pop(now).map(decode) {
            let had_timed_out = self.timeouts > 0;
            if gap_start > self.acked {
                self.unacked.drain(..(gap_start - self.acked) as usize);
                self.acked = gap_start;
                self.timer_started_at = now;
                self.timeouts = 0;
            }
            let shows_gap = gap_end > self.acked && now >= self.resent_at + latency + jitter;
            if shows_gap || (had_timed_out && self.timeouts == 0) {
                self.resend(now);
            }
        }
        let timeout = (MIN_TIMEOUT + latency + jitter) * (1 << self.timeouts.min(8));
        if !self.unacked.is_empty() && now >= self.timer_started_at + timeout {
            self.timer_started_at = now;
            self.timeouts += 1;
            self.resend(now);
        }
    }

    fn resend(&mut self, now: Duration) {
        self.resent_at = now;
        self.segments.push(now, &encode(self.acked, self.sent()));
    }

    fn sent(&self) -> u32 {
        self.acked + self.unacked.len() as u32
    }
}

fn encode(start: u32, end: u32) -> Vec<u8> {
    [start.to_le_bytes(), end.to_le_bytes()].concat()
}

fn decode(bytes: Vec<u8>) -> (u32, u32) {
    let (numbers, _) = bytes.as_chunks();
    (u32::from_le_bytes(numbers[0]), u32::from_le_bytes(numbers[1]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn over_a_bad_link_every_message_comes_once_and_in_order_and_some_wait_for_others() {
        let (latency, step) = (Duration::from_millis(100), Duration::from_millis(10));
        let faults = Faults { latency, loss: 0.2, duplication: 0.1, ..Faults::default() };
        let mut stream = Stream::new([1, 2]);
        stream.set_faults(faults, faults);
        let mut delays = Vec::new();
        for tick in 0..4000_u32 {
            if tick < 1000 {
                stream.push(step * tick, &tick.to_le_bytes());
            }
            stream.advance(step * tick);
            while let Some(message) = stream.pop() {
                assert_eq!(message, (delays.len() as u32).to_le_bytes());
                delays.push(step * (tick - delays.len() as u32));
            }
        }
        assert_eq!((delays.len(), stream.backlog()), (1000, 0));
        assert_eq!(delays.iter().min(), Some(&(latency / 2)));
        assert!(delays.iter().filter(|delay| **delay > latency).count() > 200);
    }
}

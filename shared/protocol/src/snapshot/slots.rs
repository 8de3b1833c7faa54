//! Which entities one client has, and which it is due.

use sortie_core::{EntityId, Interest, Record, Tick};

use super::Frames;
use super::frames::Received;

/// A client with more entities of interest than this is sent the far ones in turns.
const CROWD: usize = 64;
/// From one turn to the next. No longer than a near entity may wait, as one may come near in between.
const TURN_TICKS: u32 = 6;
/// Neighbouring slots take their turn together, as they are the cheapest to name.
const SLOTS_PER_TURN: u16 = 8;
/// A near entity may go 100 ms without news and a far one 500 ms, so waiting counts five times as much.
const NEAR_URGENCY: u32 = 5;

/// What the client knows of one entity slot.
#[derive(Clone, Copy, Default)]
struct Slot {
    /// When it was last sent, while the client may believe that it is there.
    shown: Option<Tick>,
    /// When it was last sent, or was last of no interest.
    current: Tick,
    /// Until then it is not even looked at.
    next_turn: Tick,
}

/// An entity that should be sent now.
#[derive(Clone, Copy)]
pub(super) struct Due {
    pub(super) index: u16,
    is_far: bool,
}

#[derive(Default)]
pub(super) struct Slots {
    slots: Vec<Slot>,
    /// By slot. They lie apart, as an acknowledgement needs nothing else and finds them out of the cache.
    received: Vec<Received>,
    is_crowded: bool,
    pub(super) stalest_ticks: u32,
}

impl Slots {
    /// The entities to send, and the slots that the client must be told are empty.
    pub(super) fn survey<E: Record>(
        &mut self,
        frames: &Frames<E>,
        interest: impl Fn(EntityId, &E) -> Interest,
    ) -> (Vec<Due>, Vec<u16>) {
        let (tick, frame) = frames.newest();
        let unused = Slot { current: tick.back(1), ..Slot::default() };
        self.slots.resize(self.slots.len().max(frame.len()), unused);
        self.received.resize(self.slots.len(), Received::default());
        let awake = self.awake(tick);
        let (mut due, mut leavers) = (Vec::with_capacity(awake.len()), Vec::new());
        let (resting, mut oldest) = (self.slots.len() - awake.len(), tick);
        for index in awake {
            let slot = &mut self.slots[usize::from(index)];
            let interest = match frame.get(usize::from(index)) {
                Some(&Some((generation, ref state))) => interest(EntityId { index, generation }, state),
                _ => Interest::Hidden,
            };
            if interest == Interest::Hidden {
                slot.current = tick;
                leavers.extend(slot.shown.map(|_| index));
            } else {
                oldest = oldest.min(slot.current);
                due.push(Due { index, is_far: interest == Interest::Far });
            }
        }
        (self.is_crowded, self.stalest_ticks) = (resting + due.len() > CROWD, tick.since(oldest));
        (due, leavers)
    }

    /// The slots that are not waiting for a turn. In a crowd a processor cannot guess which, so this has no branch.
    fn awake(&self, tick: Tick) -> Vec<u16> {
        let (mut awake, mut count) = (vec![0; self.slots.len()], 0);
        for (index, slot) in (0..).zip(&self.slots) {
            awake[count] = index;
            count += usize::from(tick >= slot.next_turn);
        }
        awake.truncate(count);
        awake
    }

    pub(super) fn received(&self, index: u16) -> Received {
        self.received[usize::from(index)]
    }

    pub(super) fn urgency(&self, due: Due, tick: Tick) -> u32 {
        let waited = tick.since(self.slots[usize::from(due.index)].current);
        waited.saturating_mul(if due.is_far { 1 } else { NEAR_URGENCY })
    }

    pub(super) fn on_sent(&mut self, entities: &[Due], tick: Tick) {
        for due in entities {
            // Turns fall on the same ticks for all clients, so that they share baselines.
            let into_turn = tick.0.wrapping_add((due.index / SLOTS_PER_TURN).into()) % TURN_TICKS;
            let rest = u32::from(due.is_far & self.is_crowded) * (TURN_TICKS - into_turn);
            let slot = &mut self.slots[usize::from(due.index)];
            (slot.shown, slot.current, slot.next_turn) = (Some(tick), tick, tick + rest);
        }
    }

    /// The snapshot of `tick` has arrived.
    pub(super) fn on_received(&mut self, entities: &[Due], leavers: &[u16], tick: Tick) {
        for due in entities {
            let received = &mut self.received[usize::from(due.index)];
            *received = [tick, received[0]];
        }
        for &index in leavers {
            self.slots[usize::from(index)].shown.take_if(|shown| *shown < tick);
        }
    }

    /// A snapshot may or may not have arrived, so the two ends may differ on these entities' baselines.
    pub(super) fn on_doubt(&mut self, entities: &[Due]) {
        entities.iter().for_each(|due| self.received[usize::from(due.index)] = Received::default());
    }
}

//! Which entities one client has, and which to send it next.

use sortie_core::{EntityId, Interest, Record, Tick};

use super::EntityHistory;
use super::history::BaselineTicks;

/// A client with more entities of interest than this is sent the far ones less often, in turns.
const CROWD_ENTITIES: usize = 64;
/// The ticks between a far entity's turns. It is no longer than a near entity may go without an update, as
/// an entity may come near in between.
const TURN_TICKS: u32 = 6;
/// Neighbouring slots take their turn together, as consecutive indices take the fewest bits.
const SLOTS_PER_TURN: u16 = 8;
/// A near entity may go 100 ms without an update and a far one 500 ms, so its wait counts five times as much.
const NEAR_PRIORITY: u32 = 5;

/// What the client knows of one entity slot.
#[derive(Clone, Copy, Default)]
struct SlotState {
    /// When the entity was last sent. It is `None` once the client is known to have removed it.
    last_sent: Option<Tick>,
    /// When the client last needed no update: the entity had just been sent, or was hidden.
    up_to_date_at: Tick,
    /// Until this tick the slot is skipped, without asking the game for its interest.
    next_turn: Tick,
}

/// An entity that should be sent now.
#[derive(Clone, Copy)]
pub(super) struct DueEntity {
    pub(super) index: u16,
    is_far: bool,
}

#[derive(Default)]
pub(super) struct ClientSlots {
    slots: Vec<SlotState>,
    /// Each slot's baselines. They are stored apart from `slots` to save cache misses, as handling an
    /// acknowledgement needs nothing else.
    baselines: Vec<BaselineTicks>,
    is_crowded: bool,
    pub(super) stalest_ticks: u32,
}

impl ClientSlots {
    /// The entities to send, and the slots that the client must be told are empty.
    pub(super) fn select<E: Record>(
        &mut self,
        history: &EntityHistory<E>,
        interest: impl Fn(EntityId, &E) -> Interest,
    ) -> (Vec<DueEntity>, Vec<u16>) {
        let (tick, frame) = history.newest();
        let unused = SlotState { up_to_date_at: tick.back(1), ..SlotState::default() };
        self.slots.resize(self.slots.len().max(frame.len()), unused);
        self.baselines.resize(self.slots.len(), BaselineTicks::default());
        let eligible = self.eligible_slots(tick);
        let skipped = self.slots.len() - eligible.len();
        let mut due = Vec::with_capacity(eligible.len());
        let mut removed = Vec::new();
        let mut oldest = tick;
        for index in eligible {
            let slot = &mut self.slots[usize::from(index)];
            let interest = match frame.get(usize::from(index)) {
                Some(&Some((generation, ref state))) => interest(EntityId { index, generation }, state),
                _ => Interest::Hidden,
            };
            if interest == Interest::Hidden {
                slot.up_to_date_at = tick;
                removed.extend(slot.last_sent.map(|_| index));
            } else {
                oldest = oldest.min(slot.up_to_date_at);
                due.push(DueEntity { index, is_far: interest == Interest::Far });
            }
        }
        self.is_crowded = skipped + due.len() > CROWD_ENTITIES;
        self.stalest_ticks = tick.since(oldest);
        (due, removed)
    }

    /// The slots that are not waiting for a turn. The loop is branchless, as in a crowd a branch would often be
    /// mispredicted.
    fn eligible_slots(&self, tick: Tick) -> Vec<u16> {
        let mut eligible = vec![0; self.slots.len()];
        let mut count = 0;
        for (index, slot) in (0..).zip(&self.slots) {
            eligible[count] = index;
            count += usize::from(tick >= slot.next_turn);
        }
        eligible.truncate(count);
        eligible
    }

    pub(super) fn baselines(&self, index: u16) -> BaselineTicks {
        self.baselines[usize::from(index)]
    }

    /// Entities of higher priority are kept when not all fit a snapshot.
    pub(super) fn priority(&self, due: DueEntity, tick: Tick) -> u32 {
        let waited = tick.since(self.slots[usize::from(due.index)].up_to_date_at);
        waited.saturating_mul(if due.is_far { 1 } else { NEAR_PRIORITY })
    }

    pub(super) fn on_sent(&mut self, entities: &[DueEntity], tick: Tick) {
        for due in entities {
            // Turns fall on the same ticks for all clients, so that they share baselines.
            let into_turn = tick.0.wrapping_add((due.index / SLOTS_PER_TURN).into()) % TURN_TICKS;
            let wait = u32::from(due.is_far & self.is_crowded) * (TURN_TICKS - into_turn);
            let slot = &mut self.slots[usize::from(due.index)];
            slot.last_sent = Some(tick);
            slot.up_to_date_at = tick;
            slot.next_turn = tick + wait;
        }
    }

    /// Notes that the client has the snapshot of `tick`, which held these entities and removals.
    pub(super) fn on_acked(&mut self, entities: &[DueEntity], removed: &[u16], tick: Tick) {
        for due in entities {
            let baselines = &mut self.baselines[usize::from(due.index)];
            *baselines = [tick, baselines[0]];
        }
        for &index in removed {
            self.slots[usize::from(index)].last_sent.take_if(|last_sent| *last_sent < tick);
        }
    }

    /// Starts these entities afresh. It is for a snapshot that may or may not have arrived, after which the two
    /// ends might disagree on their baselines.
    pub(super) fn forget_baselines(&mut self, entities: &[DueEntity]) {
        for due in entities {
            self.baselines[usize::from(due.index)] = BaselineTicks::default();
        }
    }
}

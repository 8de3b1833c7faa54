//! The server's end of the snapshot codec: it encodes one client's snapshots, and tracks which have arrived.

use std::cmp::Reverse;
use std::collections::VecDeque;

use sortie_core::{EntityId, Interest, Record, Tick};

use super::effects::EffectQueue;
use super::slots::{ClientSlots, DueEntity};
use super::{Acks, EncodedEffect, EntityHistory, HISTORY_TICKS};
use crate::bits::{BitWriter, CHANGE_ORDER};
use crate::{MAX_UNRELIABLE_BYTES, Receipt};

/// Encodes one client's snapshots of one round, with its own state of type `O`.
pub struct SnapshotEncoder<O> {
    round: u8,
    unacked: VecDeque<SentSnapshot<O>>,
    /// The newest acknowledged snapshot, and the client's own state in it.
    acked: Option<(Tick, O)>,
    slots: ClientSlots,
    effects: EffectQueue,
}

/// What a snapshot held. The client is assumed to have it only once it is acknowledged.
struct SentSnapshot<O> {
    tick: Tick,
    own: O,
    entities: Vec<DueEntity>,
    removed: Vec<u16>,
    effects: Vec<u32>,
}

impl<O: Record> SnapshotEncoder<O> {
    /// An encoder for a client that has nothing yet of round number `round`.
    pub fn new(round: u8) -> Self {
        Self {
            round,
            unacked: VecDeque::new(),
            acked: None,
            slots: ClientSlots::default(),
            effects: EffectQueue::default(),
        }
    }

    /// Queues an effect.
    pub fn push_effect(&mut self, effect: EncodedEffect) {
        self.effects.push(effect);
    }

    /// The newest snapshot that was both sent and acknowledged.
    pub fn newest_acked(&self) -> Option<Tick> {
        self.acked.map(|(tick, _)| tick)
    }

    /// The longest that any entity which was due had gone unsent when the last snapshot was made.
    pub fn stalest_ticks(&self) -> u32 {
        self.slots.stalest_ticks
    }

    /// Takes in the client's acknowledgements.
    pub fn acknowledge(&mut self, acks: Acks) {
        while let Some(sent) = self.unacked.pop_front_if(|sent| sent.tick <= acks.newest) {
            match acks.contains(sent.tick) {
                Some(true) => {
                    self.acked = Some((sent.tick, sent.own));
                    self.effects.acknowledge(&sent.effects);
                    self.slots.on_acked(&sent.entities, &sent.removed, sent.tick);
                }
                Some(false) => {}
                None => self.slots.forget_baselines(&sent.entities),
            }
        }
    }

    /// Encodes the snapshot of the newest tick in `history`.
    pub fn encode<E: Record>(
        &mut self,
        history: &mut EntityHistory<E>,
        own: O,
        receipt: Option<Receipt>,
        interest: impl Fn(EntityId, &E) -> Interest,
    ) -> Vec<u8> {
        let (tick, _) = history.newest();
        let (entities, removed) = self.slots.select(history, interest);
        let effects = self.effects.select(tick, self.newest_acked().unwrap_or_default());
        let mut sent = SentSnapshot { tick, own, entities, removed, effects };

        let bytes = loop {
            let mut out = BitWriter::with_capacity(2 * sent.entities.len() + 256);
            self.write_all_but_entities(&sent, receipt, &mut out);
            self.write_entities(&sent.entities, history, &mut out);
            let bytes = out.finish();
            match bytes.len().saturating_sub(MAX_UNRELIABLE_BYTES) {
                excess if excess == 0 || sent.entities.is_empty() => break bytes,
                excess => self.postpone(&mut sent, history, excess),
            }
        };

        self.slots.on_sent(&sent.entities, tick);
        self.unacked.pop_front_if(|oldest| tick.since(oldest.tick) > HISTORY_TICKS);
        self.unacked.push_back(sent);
        bytes
    }

    fn write_all_but_entities(&self, sent: &SentSnapshot<O>, receipt: Option<Receipt>, out: &mut BitWriter) {
        out.bits(8, self.round.into());
        out.bits(32, sent.tick.0.into());
        out.flag(receipt.is_some());
        for tick in receipt.into_iter().flat_map(|receipt| [receipt.newest, receipt.arrived]) {
            out.signed(tick.0.wrapping_sub(sent.tick.0) as i32);
        }
        let acked = self.acked.filter(|(at, _)| sent.tick.since(*at) <= HISTORY_TICKS);
        let (baseline_tick, baseline) = acked.unwrap_or((sent.tick, O::default()));
        out.small(sent.tick.since(baseline_tick));
        out.delta(CHANGE_ORDER, &baseline, &sent.own);
        self.effects.write(sent.tick, out);
        out.small(sent.removed.len() as u32);
        let mut next = 0;
        for &index in &sent.removed {
            write_index(index, &mut next, out);
        }
    }

    fn write_entities<E: Record>(
        &self,
        entities: &[DueEntity],
        history: &mut EntityHistory<E>,
        out: &mut BitWriter,
    ) {
        out.small(entities.len() as u32);
        let mut next = 0;
        for due in entities {
            let update = history.encoded_update(due.index, self.slots.baselines(due.index));
            write_index(due.index, &mut next, out);
            out.copy(history.bits(), update);
        }
    }

    /// Takes out the entities of lowest priority, until about `excess_bytes` are saved.
    fn postpone<E: Record>(
        &self,
        sent: &mut SentSnapshot<O>,
        history: &mut EntityHistory<E>,
        excess_bytes: usize,
    ) {
        sent.entities.sort_by_key(|&due| Reverse(self.slots.priority(due, sent.tick)));
        let mut saved_bits = 0;
        while saved_bits < 8 * excess_bytes
            && let Some(due) = sent.entities.pop()
        {
            saved_bits += history.encoded_update(due.index, self.slots.baselines(due.index)).bits as usize;
        }
        sent.entities.sort_by_key(|due| due.index);
    }
}

/// Writes a slot's index, as the number of slots skipped since `next`.
#[inline]
fn write_index(index: u16, next: &mut u16, out: &mut BitWriter) {
    out.small(u32::from(index - *next));
    *next = index + 1;
}

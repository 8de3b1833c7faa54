//! Effects are sent inside snapshots, as a channel of their own would cost extra datagrams. Each is numbered,
//! and repeated until it is acknowledged or stale.

use std::collections::{BTreeSet, VecDeque};
use std::sync::Arc;

use sortie_core::{Message, Tick};

use super::HISTORY_TICKS;
use crate::bits::{BitReader, BitSpan, BitWriter};
use crate::{Malformed, decode, encode};

/// The part of a snapshot that effects may take.
const BUDGET_BYTES: usize = 400;
/// An effect is sent in this many snapshots in a row, so that one loss does not delay it by a round trip.
/// After that it is sent again only when those snapshots are known to be lost.
const EAGER_SENDS: u8 = 2;
/// The most unacknowledged effects kept for one client. The oldest go first.
const MAX_PENDING: usize = 512;
/// How many effects' numbers a client remembers. It is more than can be pending, so no repeat gets through.
const REMEMBERED_NUMBERS: u32 = 4 * MAX_PENDING as u32;

/// An effect, encoded once for all the clients that are sent it.
#[derive(Clone)]
pub struct EncodedEffect {
    tick: Tick,
    /// The effect's length and bytes.
    bits: Arc<BitWriter>,
    span: BitSpan,
}

impl EncodedEffect {
    /// Encodes an effect that happened at the room's tick `tick`.
    pub fn new(tick: Tick, effect: &impl Message) -> Self {
        let bytes = encode(effect);
        let mut bits = BitWriter::with_capacity(64);
        let span = bits.span(|out| {
            out.golomb(4, bytes.len() as u32);
            for &byte in &bytes {
                out.bits(8, byte.into());
            }
        });
        Self { tick, bits: bits.into(), span }
    }
}

struct PendingEffect {
    number: u32,
    effect: EncodedEffect,
    times_sent: u8,
    last_sent: Tick,
}

/// The effects that one client has not acknowledged.
#[derive(Default)]
pub(super) struct EffectQueue {
    pending: VecDeque<PendingEffect>,
    next_number: u32,
}

impl EffectQueue {
    pub(super) fn push(&mut self, effect: EncodedEffect) {
        if self.pending.len() == MAX_PENDING {
            self.pending.pop_front();
        }
        self.pending.push_back(PendingEffect {
            number: self.next_number,
            effect,
            times_sent: 0,
            last_sent: Tick(0),
        });
        self.next_number = self.next_number.wrapping_add(1);
    }

    /// Picks the effects for the snapshot at `tick`, preferring those that have been sent least often.
    /// Returns their numbers, in order.
    pub(super) fn select(&mut self, tick: Tick, newest_acked: Tick) -> Vec<u32> {
        self.pending.retain(|it| tick.since(it.effect.tick) <= HISTORY_TICKS);
        let is_due = |it: &&mut PendingEffect| it.times_sent < EAGER_SENDS || it.last_sent <= newest_acked;
        let mut due: Vec<&mut PendingEffect> = self.pending.iter_mut().filter(is_due).collect();
        due.sort_by_key(|it| it.times_sent);
        let mut numbers = Vec::new();
        let mut bytes = 0;
        for it in due {
            bytes += it.effect.span.bits as usize / 8 + 3;
            if bytes > BUDGET_BYTES {
                break;
            }
            it.times_sent = it.times_sent.saturating_add(1);
            it.last_sent = tick;
            numbers.push(it.number);
        }
        numbers.sort_unstable();
        numbers
    }

    /// Writes the effects that were selected for `tick`.
    pub(super) fn write(&self, tick: Tick, out: &mut BitWriter) {
        let mut previous: Option<u32> = None;
        for it in self.pending.iter().filter(|it| it.last_sent == tick) {
            out.flag(true);
            match previous.replace(it.number) {
                None => out.golomb(12, it.number),
                Some(previous) => out.small(it.number.wrapping_sub(previous).wrapping_sub(1)),
            }
            out.small(tick.since(it.effect.tick));
            out.copy(&it.effect.bits, it.effect.span);
        }
        out.flag(false);
    }

    pub(super) fn acknowledge(&mut self, numbers: &[u32]) {
        self.pending.retain(|it| numbers.binary_search(&it.number).is_err());
    }
}

/// The effects of the snapshot at `tick`, each with its number and its own tick.
pub(super) fn read<E: Message>(bits: &mut BitReader, tick: Tick) -> Result<Vec<(u32, Tick, E)>, Malformed> {
    let mut effects: Vec<(u32, Tick, E)> = Vec::new();
    while bits.flag()? {
        let number = match effects.last() {
            None => bits.golomb(12)?,
            Some((previous, ..)) => previous.wrapping_add(bits.small()?).wrapping_add(1),
        };
        let happened = tick.back(bits.small()?);
        let bytes: Result<Vec<u8>, _> =
            (0..bits.golomb(4)?).map(|_| bits.bits(8).map(|byte| byte as u8)).collect();
        effects.push((number, happened, decode(&bytes?)?));
    }
    Ok(effects)
}

/// The numbers of the effects that a client has received.
#[derive(Default)]
pub(super) struct SeenEffects(BTreeSet<u32>);

impl SeenEffects {
    /// Notes an effect's number, and returns whether it is new.
    pub(super) fn insert(&mut self, number: u32) -> bool {
        let is_new = self.0.insert(number);
        while self.0.first().is_some_and(|&oldest| number.saturating_sub(oldest) > REMEMBERED_NUMBERS) {
            self.0.pop_first();
        }
        is_new
    }
}

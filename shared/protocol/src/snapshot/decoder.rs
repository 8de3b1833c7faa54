//! The client's end of the snapshot codec, which rebuilds state from deltas and remembered baselines.

use smallvec::SmallVec;
use sortie_core::{EntityId, Message, Record, Tick};

use super::effects::{self, SeenEffects};
use super::{Acks, HISTORY_TICKS, update};
use crate::bits::{BitReader, CHANGE_ORDER};
use crate::{Malformed, Receipt};

/// A decoded snapshot. An entity that is in neither of its lists was skipped this time, and still exists.
#[derive(Clone, Debug, PartialEq)]
pub struct Snapshot<O, E, X> {
    /// The room's tick.
    pub tick: Tick,
    /// The server's acknowledgement of the client's newest input packet.
    pub receipt: Option<Receipt>,
    /// The client's own state, exactly.
    pub own: O,
    /// Effects not seen before, with the ticks at which they happened.
    pub effects: Vec<(Tick, X)>,
    /// The slots whose entities are gone, or are no longer visible to this client.
    pub removed: Vec<u16>,
    /// The entities' states at `tick`, in order of id.
    pub entities: Vec<(EntityId, E)>,
}

/// Decodes one round's snapshots, with own state `O` and entities `E`.
pub struct SnapshotDecoder<O, E> {
    round: u8,
    acks: Acks,
    own: Baselines<O>,
    /// Each slot's baselines, with their generations.
    entities: Vec<Baselines<(u8, E)>>,
    seen_effects: SeenEffects,
}

impl<O: Record, E: Record> SnapshotDecoder<O, E> {
    /// A decoder for round number `round`.
    pub fn new(round: u8) -> Self {
        Self {
            round,
            acks: Acks::default(),
            own: Baselines::default(),
            entities: Vec::new(),
            seen_effects: SeenEffects::default(),
        }
    }

    /// The snapshots that have been decoded, to acknowledge to the server.
    pub fn acks(&self) -> Acks {
        self.acks
    }

    /// Reads a snapshot. One of another round, or that a newer one has overtaken, gives `None`.
    pub fn decode<X: Message>(&mut self, bytes: &[u8]) -> Result<Option<Snapshot<O, E, X>>, Malformed> {
        let bits = &mut BitReader::new(bytes);
        let round = bits.bits(8)?;
        let tick = Tick(bits.bits(32)?);
        if round != u32::from(self.round) || tick <= self.acks.newest {
            return Ok(None);
        }
        let receipt = read_receipt(bits, tick)?;
        let (acked, baseline) = match bits.small()? {
            0 => (Tick(0), O::default()),
            age => self.own.up_to(tick).find(|(at, _)| *at == tick.back(age)).ok_or(Malformed)?,
        };
        let own = bits.delta(CHANGE_ORDER, &baseline)?;
        let effects = effects::read(bits, tick)?;
        let mut next = 0;
        let removed = (0..bits.small()?).map(|_| read_index(bits, &mut next)).collect::<Result<_, _>>()?;
        let entities = self.read_entities(bits, tick, acked)?;

        self.acks.add_newer(tick);
        self.own.push(tick, own, acked);
        for (id, state) in &entities {
            let index = usize::from(id.index);
            self.entities.resize_with(self.entities.len().max(index + 1), Baselines::default);
            self.entities[index].push(tick, (id.generation, *state), acked);
        }
        let fresh = effects.into_iter().filter(|(number, ..)| self.seen_effects.insert(*number));
        let effects = fresh.map(|(_, happened, effect)| (happened, effect)).collect();
        Ok(Some(Snapshot { tick, receipt, own, effects, removed, entities }))
    }

    fn read_entities(
        &self,
        bits: &mut BitReader,
        tick: Tick,
        acked: Tick,
    ) -> Result<Vec<(EntityId, E)>, Malformed> {
        let count = bits.small()?;
        let mut next = 0;
        let read = |_| {
            let index = read_index(bits, &mut next)?;
            let known = self.entities.get(usize::from(index)).into_iter().flat_map(|it| it.up_to(acked));
            let (generation, state) = update::read(bits, tick, known)?;
            Ok((EntityId { index, generation }, state))
        };
        (0..count).map(read).collect()
    }
}

fn read_receipt(bits: &mut BitReader, tick: Tick) -> Result<Option<Receipt>, Malformed> {
    if !bits.flag()? {
        return Ok(None);
    }
    let mut read_tick = || bits.signed().map(|offset| Tick(tick.0.wrapping_add_signed(offset)));
    Ok(Some(Receipt { newest: read_tick()?, arrived: read_tick()? }))
}

/// Reads a slot's index, which is written as the number of slots skipped since `next`.
fn read_index(bits: &mut BitReader, next: &mut u32) -> Result<u16, Malformed> {
    let index = next.saturating_add(bits.small()?);
    *next = index.saturating_add(1);
    if (index as usize) < EntityId::SLOTS { Ok(index as u16) } else { Err(Malformed) }
}

/// The states that the server may yet send deltas against, oldest first. A short round trip needs no more than four.
#[derive(Default)]
struct Baselines<T>(SmallVec<[(Tick, T); 4]>);

impl<T: Copy> Baselines<T> {
    /// Adds the newest state. `acked` is the newest snapshot that the server knows to have arrived. It only moves
    /// forward, so of the states up to it, only the last two can be needed again.
    fn push(&mut self, tick: Tick, state: T, acked: Tick) {
        let expired = self.0.iter().take_while(|(at, _)| tick.since(*at) > HISTORY_TICKS).count();
        let superseded = self.0.iter().skip(2).take_while(|(at, _)| *at <= acked).count();
        self.0.drain(..expired.max(superseded));
        self.0.push((tick, state));
    }

    /// The states up to the tick `acked`, newest first.
    fn up_to(&self, acked: Tick) -> impl Iterator<Item = (Tick, T)> {
        self.0.iter().rev().copied().skip_while(move |(at, _)| *at > acked)
    }
}

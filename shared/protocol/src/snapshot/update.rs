//! One entity's update in a snapshot: how its state differs from what both ends expect from its baselines.

use sortie_core::{Record, Tick};

use crate::Malformed;
use crate::bits::{BitReader, BitWriter, CHANGE_ORDER};

/// The Exp-Golomb order for the error of an extrapolated state, which is mostly the ±1 of rounding.
const ERROR_ORDER: u32 = 1;

/// The acknowledged states of an entity, which both ends have.
#[derive(Clone, Copy)]
pub(super) enum EntityBaseline<E> {
    /// The entity is new to the client, and has this generation.
    None(u8),
    /// Its newest acknowledged state.
    One(E),
    /// Its newest acknowledged state and the one before, with their ticks. The entity is expected to keep
    /// moving at the same rate.
    Two((Tick, E), (Tick, E)),
}

impl<E: Record> EntityBaseline<E> {
    /// The state expected at `tick`, and the Exp-Golomb order in which the difference is written.
    fn expected_state(self, tick: Tick) -> (E, u32) {
        match self {
            Self::None(_) => (E::default(), CHANGE_ORDER),
            Self::One(last) => (last, CHANGE_ORDER),
            Self::Two((end, last), (start, before)) => {
                let ahead = tick.since(end).saturating_mul(256) / end.since(start).max(1);
                (last.extrapolate(before, ahead.try_into().unwrap_or(u16::MAX)), ERROR_ORDER)
            }
        }
    }
}

pub(super) fn write<E: Record>(out: &mut BitWriter, tick: Tick, baseline: EntityBaseline<E>, state: &E) {
    match baseline {
        EntityBaseline::Two(..) => out.bits(1, 0b1),
        EntityBaseline::One(_) => out.bits(2, 0b01),
        EntityBaseline::None(generation) => out.bits(2 + 8, generation.into()),
    }
    let (expected, order) = baseline.expected_state(tick);
    out.delta(order, &expected, state);
}

/// Reads an entity's generation and state at `tick`, given the slot's acknowledged states, newest first.
pub(super) fn read<E: Record>(
    bits: &mut BitReader,
    tick: Tick,
    mut acked: impl Iterator<Item = (Tick, (u8, E))>,
) -> Result<(u8, E), Malformed> {
    let mut take = || acked.next().ok_or(Malformed);
    let (generation, baseline) = if bits.flag()? {
        let (end, (generation, last)) = take()?;
        let (start, (_, before)) = take()?;
        (generation, EntityBaseline::Two((end, last), (start, before)))
    } else if bits.flag()? {
        let (_, (generation, last)) = take()?;
        (generation, EntityBaseline::One(last))
    } else {
        let generation = bits.bits(8)? as u8;
        (generation, EntityBaseline::None(generation))
    };
    let (expected, order) = baseline.expected_state(tick);
    Ok((generation, bits.delta(order, &expected)?))
}

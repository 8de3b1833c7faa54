//! The input packet, which a client sends 30 times a second.

use sortie_core::{Record, Tick};

use crate::bits::{BitReader, BitWriter, CHANGE_ORDER};
use crate::{Acks, Malformed};

/// The most inputs in one packet: over half a second's worth.
pub const MAX_INPUTS_PER_PACKET: usize = 32;
const LAG_STEPS_PER_TICK: f32 = 16.0;

/// Every input that the server has not yet acknowledged, and the client's acknowledgements of snapshots.
#[derive(Clone, Debug, PartialEq)]
pub struct InputPacket<I> {
    /// The round's number.
    pub round: u8,
    /// The room's tick for the last of `inputs`.
    pub newest: Tick,
    /// The snapshots that have arrived.
    pub acks: Acks,
    /// How far behind `newest` the client shows everyone else.
    pub view_lag_ticks: f32,
    /// One input for each tick, oldest first.
    pub inputs: Vec<I>,
}

/// The server's acknowledgement of the newest input packet. The client sets its lead clock from these.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Receipt {
    /// That packet's [`InputPacket::newest`].
    pub newest: Tick,
    /// The first tick that the server could use that packet for.
    pub arrived: Tick,
}

impl<I: Record> InputPacket<I> {
    /// The packet's bytes.
    pub fn encode(&self) -> Vec<u8> {
        let mut out = BitWriter::with_capacity(128);
        out.bits(8, self.round.into());
        out.bits(32, self.newest.0.into());
        out.signed(self.newest.0.wrapping_sub(self.acks.newest.0) as i32);
        out.bits(16, self.acks.earlier.into());
        out.golomb(6, (self.view_lag_ticks * LAG_STEPS_PER_TICK).round() as u32);
        out.small(self.inputs.len() as u32);
        let mut previous = &I::default();
        for input in &self.inputs {
            out.delta(CHANGE_ORDER, previous, input);
            previous = input;
        }
        out.finish()
    }

    /// Reads a packet of round `round`. A packet of another round is an error, as it may be of another game.
    pub fn decode(bytes: &[u8], round: u8) -> Result<Self, Malformed> {
        let mut bits = BitReader::new(bytes);
        if bits.bits(8)? != u32::from(round) {
            return Err(Malformed);
        }
        let newest = Tick(bits.bits(32)?);
        let acked = Tick(newest.0.wrapping_sub(bits.signed()? as u32));
        let acks = Acks { newest: acked, earlier: bits.bits(16)? as u16 };
        let view_lag_ticks = bits.golomb(6)? as f32 / LAG_STEPS_PER_TICK;
        let count = bits.small()? as usize;
        if count > MAX_INPUTS_PER_PACKET {
            return Err(Malformed);
        }
        let mut inputs = Vec::with_capacity(count);
        for _ in 0..count {
            inputs.push(bits.delta(CHANGE_ORDER, inputs.last().unwrap_or(&I::default()))?);
        }
        Ok(Self { round, newest, acks, view_lag_ticks, inputs })
    }

    /// Each input with its tick, newest first.
    pub fn ticks(&self) -> impl Iterator<Item = (Tick, I)> {
        (0..=self.newest.0).rev().map(Tick).zip(self.inputs.iter().rev().copied())
    }
}

//! Bit packing: Exp-Golomb codes for numbers, and deltas for records.

use bitstream_io::{BigEndian, BitRead};
use sortie_core::{Fields, Record};

use crate::Malformed;

/// The usual order of the Exp-Golomb code for a field's change. With 3, a change of up to ±4 takes four
/// bits, ±12 six, and ±28 eight.
pub(crate) const CHANGE_ORDER: u32 = 3;
/// A delta can end after any group of this many fields, so those that seldom change are best put last.
const GROUP_FIELDS: usize = 5;
/// The most bits that fit a 64-bit word together with an unfinished byte.
const MAX_BITS_AT_ONCE: u32 = 56;

/// Writes bits, highest first. A crowded room writes millions of short codes a second, so the writer does not
/// branch on their lengths.
#[derive(Default)]
pub(crate) struct BitWriter {
    bytes: Vec<u8>,
    /// The lowest `pending_bits` bits of this, fewer than eight, are not yet in `bytes`.
    pending: u64,
    pending_bits: u32,
}

/// A part of what a [`BitWriter`] holds, for others to [copy](BitWriter::copy).
#[derive(Clone, Copy)]
pub(crate) struct BitSpan {
    first_byte: u32,
    pub(crate) bits: u32,
}

impl BitWriter {
    pub(crate) fn with_capacity(bytes: usize) -> Self {
        Self { bytes: Vec::with_capacity(bytes), ..Self::default() }
    }

    /// Writes `value`, which must fit in `count` bits.
    #[inline]
    pub(crate) fn bits(&mut self, count: u32, value: u64) {
        debug_assert!(count <= MAX_BITS_AT_ONCE && value >> count == 0);
        let word = self.pending << count | value;
        let bits = self.pending_bits + count;
        let whole_bytes = self.bytes.len() + bits as usize / 8;
        self.bytes.extend_from_slice(&word.rotate_right(bits).to_be_bytes());
        self.bytes.truncate(whole_bytes);
        self.pending = word;
        self.pending_bits = bits % 8;
    }

    #[inline]
    pub(crate) fn flag(&mut self, flag: bool) {
        self.bits(1, flag.into());
    }

    /// Writes an Exp-Golomb code: a zero for each bit past the first `order + 1`, then the number.
    #[inline]
    pub(crate) fn golomb(&mut self, order: u32, value: u32) {
        let shifted = u64::from(value) + (1 << order);
        let mut count = 2 * shifted.ilog2() + 1 - order;
        if count > MAX_BITS_AT_ONCE {
            self.bits(count - MAX_BITS_AT_ONCE, 0);
            count = MAX_BITS_AT_ONCE;
        }
        self.bits(count, shifted);
    }

    /// Writes a number that is usually small; 0 takes one bit.
    #[inline]
    pub(crate) fn small(&mut self, value: u32) {
        self.golomb(0, value);
    }

    pub(crate) fn signed(&mut self, value: i32) {
        self.golomb(CHANGE_ORDER, zigzag(value));
    }

    /// Writes how `record` differs from `baseline`. A bit before each group of fields says whether any field from
    /// there on has changed. If so, each field of the group has a bit, followed by its change if it has one.
    pub(crate) fn delta<R: Record>(&mut self, order: u32, baseline: &R, record: &R) {
        let mut changes = record.fields();
        for (new, &old) in changes.iter_mut().zip(&baseline.fields()) {
            *new = new.wrapping_sub(old);
        }
        let end = changes.iter().rposition(|&change| change != 0).map_or(0, |last| last + 1);
        for (start, group) in (0..).step_by(GROUP_FIELDS).zip(changes.chunks(GROUP_FIELDS)) {
            self.flag(start < end);
            if start >= end {
                break;
            }
            for &change in group {
                self.flag(change != 0);
                if change != 0 {
                    self.golomb(order, zigzag(change) - 1);
                }
            }
        }
    }

    /// Runs `write`, and returns the span of what it wrote. A span must begin on a byte, so a writer that holds
    /// spans must hold nothing else.
    pub(crate) fn span(&mut self, write: impl FnOnce(&mut Self)) -> BitSpan {
        let first_byte = self.bytes.len() as u32;
        write(self);
        let bits = 8 * (self.bytes.len() as u32 - first_byte) + self.pending_bits;
        // The padding lets `copy` read a whole word at any byte of the span.
        self.pad();
        self.bits(MAX_BITS_AT_ONCE, 0);
        BitSpan { first_byte, bits }
    }

    /// Appends a span of another writer.
    #[inline]
    pub(crate) fn copy(&mut self, from: &Self, span: BitSpan) {
        let mut at = span.first_byte as usize;
        let mut left = span.bits;
        while left > 0 {
            let count = left.min(MAX_BITS_AT_ONCE);
            let word = from.bytes[at..].first_chunk().expect("spans are padded");
            self.bits(count, u64::from_be_bytes(*word) >> (64 - count));
            at += count as usize / 8;
            left -= count;
        }
    }

    pub(crate) fn clear(&mut self) {
        self.bytes.clear();
        self.pending_bits = 0;
    }

    pub(crate) fn finish(mut self) -> Vec<u8> {
        self.pad();
        self.bytes
    }

    fn pad(&mut self) {
        self.bits((8 - self.pending_bits) % 8, 0);
    }
}

/// Reads what a [`BitWriter`] wrote. The bytes come from the network, and may be anything.
pub(crate) struct BitReader<'a>(bitstream_io::BitReader<&'a [u8], BigEndian>);

impl<'a> BitReader<'a> {
    pub(crate) fn new(bytes: &'a [u8]) -> Self {
        Self(bitstream_io::BitReader::new(bytes))
    }

    pub(crate) fn bits(&mut self, count: u32) -> Result<u32, Malformed> {
        self.0.read_unsigned_var(count).map_err(|_| Malformed)
    }

    pub(crate) fn flag(&mut self) -> Result<bool, Malformed> {
        self.0.read_bit().map_err(|_| Malformed)
    }

    pub(crate) fn golomb(&mut self, order: u32) -> Result<u32, Malformed> {
        let length = self.0.read_unary::<1>().map_err(|_| Malformed)? + order;
        let rest = u64::from(self.bits(length)?);
        u32::try_from((1 << length) + rest - (1 << order)).map_err(|_| Malformed)
    }

    pub(crate) fn small(&mut self) -> Result<u32, Malformed> {
        self.golomb(0)
    }

    pub(crate) fn signed(&mut self) -> Result<i32, Malformed> {
        self.golomb(CHANGE_ORDER).map(unzigzag)
    }

    pub(crate) fn delta<R: Record>(&mut self, order: u32, baseline: &R) -> Result<R, Malformed> {
        let mut fields: Fields = baseline.fields();
        for group in fields.chunks_mut(GROUP_FIELDS) {
            if !self.flag()? {
                break;
            }
            for field in group {
                if self.flag()? {
                    *field = field.wrapping_add(unzigzag(self.golomb(order)?.wrapping_add(1)));
                }
            }
        }
        Ok(R::load(&mut fields.into_iter()))
    }
}

/// Maps 0, −1, 1, −2 and so on to 0, 1, 2, 3.
fn zigzag(value: i32) -> u32 {
    ((value << 1) ^ (value >> 31)) as u32
}

fn unzigzag(value: u32) -> i32 {
    (value >> 1) as i32 ^ -((value & 1) as i32)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_change_of_any_size_comes_back() {
        let mut rng = sortie_core::Rng::new(1);
        let mut numbers = vec![0, 1, -1, i32::MAX, i32::MIN];
        numbers.extend((0..60).map(|_| rng.seed() as i32 >> rng.below(32)));
        for &old in &numbers {
            for &new in &numbers {
                let order = rng.below(4);
                let field = rng.below(12) as usize;
                let mut baseline = [7; 12];
                let mut record = baseline;
                baseline[field] = old;
                record[field] = new;
                let mut writer = BitWriter::default();
                writer.delta(order, &baseline, &record);
                assert_eq!(BitReader::new(&writer.finish()).delta(order, &baseline), Ok(record));
            }
        }
    }

    #[test]
    fn a_copied_span_of_any_length_at_any_offset_gives_the_bits_that_were_written() {
        let mut rng = sortie_core::Rng::new(2);
        let [mut source, mut copied, mut direct] = <[BitWriter; 3]>::default();
        for length in 0..200 {
            let flags: Vec<bool> = (0..length).map(|_| rng.chance(0.5)).collect();
            let write = |out: &mut BitWriter| {
                for &flag in &flags {
                    out.flag(flag);
                }
            };
            let span = source.span(write);
            copied.copy(&source, span);
            write(&mut direct);
        }
        assert_eq!(copied.finish(), direct.finish());
    }
}

//! Numbers in LEB128, which takes a byte for each seven bits. A signed number is first folded, so that small ones of
//! either sign are short.

use crate::ReplayError;

pub(super) fn write(mut value: u32, out: &mut Vec<u8>) {
    while value >= 0x80 {
        out.push(value as u8 | 0x80);
        value >>= 7;
    }
    out.push(value as u8);
}

pub(super) fn write_signed(value: i32, out: &mut Vec<u8>) {
    write(((value << 1) ^ (value >> 31)) as u32, out);
}

/// Takes a number from the front of `bytes`.
pub(super) fn read(bytes: &mut &[u8]) -> Result<u32, ReplayError> {
    let mut value = 0;
    for shift in [0, 7, 14, 21, 28] {
        let Some(&byte) = bytes.split_off_first() else { break };
        value |= u32::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            return Ok(value);
        }
    }
    Err(ReplayError::damaged("a number is unfinished"))
}

pub(super) fn read_signed(bytes: &mut &[u8]) -> Result<i32, ReplayError> {
    read(bytes).map(|value| (value >> 1) as i32 ^ -((value & 1) as i32))
}

//! Splits one fuzz input into a series of steps.

use sortie_core::Record;

/// The separator between steps. Steps have no length prefix, so a mutation that adds or drops bytes spoils
/// only one.
const SEPARATOR: &[u8] = b"\xfe\x0b\xfd";
/// Bounds the work in one input, so that a timeout is the product's doing.
const MAX_STEPS: usize = 200;

/// Splits an input at each separator.
pub(super) fn parts(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    let mut rest = Some(bytes);
    let next = move || {
        let bytes = rest?;
        let end = bytes.windows(SEPARATOR.len()).position(|window| window == SEPARATOR);
        rest = end.map(|end| &bytes[end + SEPARATOR.len()..]);
        Some(&bytes[..end.unwrap_or(bytes.len())])
    };
    std::iter::from_fn(next).take(MAX_STEPS)
}

/// The inverse of [`parts`].
pub(super) fn join(parts: &[Vec<u8>]) -> Vec<u8> {
    parts.join(SEPARATOR)
}

/// Returns each part as its first byte, which is the kind of step, and its remaining bytes.
pub(super) fn steps(bytes: &[u8]) -> impl Iterator<Item = (u8, &[u8])> {
    parts(bytes).filter_map(<[u8]>::split_first).map(|(&kind, body)| (kind, body))
}

/// Encodes one part for [`steps`].
pub(super) fn step(kind: u8, body: &[u8]) -> Vec<u8> {
    [&[kind], body].concat()
}

/// Loads a record from its fields, which take four bytes each.
pub(super) fn record<R: Record>(bytes: &[u8]) -> R {
    R::load(&mut bytes.as_chunks().0.iter().copied().map(i32::from_le_bytes))
}

/// Loads a record as [`record`] does, and advances `bytes` past it.
pub(super) fn take<R: Record>(bytes: &mut &[u8]) -> R {
    let taken: R = record(bytes);
    *bytes = bytes.get(record_bytes(&taken).len()..).unwrap_or_default();
    taken
}

/// The inverse of [`record`].
pub(super) fn record_bytes(record: &impl Record) -> Vec<u8> {
    record.fields().into_iter().flat_map(i32::to_le_bytes).collect()
}

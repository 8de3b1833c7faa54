//! Reads and writes the two kinds of field in a query: bytes of a known length, and text that ends in a zero.

use sortie_core::clean_text;

use crate::Malformed;

/// The longest text in a field, in characters. An `Info` with each at its longest still fits a datagram.
const MAX_TEXT_CHARS: usize = 80;

pub(super) struct FieldWriter(pub(super) Vec<u8>);

impl FieldWriter {
    pub(super) fn bytes(&mut self, bytes: &[u8]) -> &mut Self {
        self.0.extend(bytes);
        self
    }

    pub(super) fn text(&mut self, text: &str) -> &mut Self {
        self.bytes(clean_text(text, MAX_TEXT_CHARS).as_bytes()).bytes(&[0])
    }
}

/// Holds the bytes that are still to be read.
pub(super) struct FieldReader<'a>(pub(super) &'a [u8]);

impl FieldReader<'_> {
    pub(super) fn expect(&mut self, bytes: &[u8]) -> Result<(), Malformed> {
        self.0 = self.0.strip_prefix(bytes).ok_or(Malformed)?;
        Ok(())
    }

    pub(super) fn bytes<const N: usize>(&mut self) -> Result<[u8; N], Malformed> {
        let (bytes, rest) = self.0.split_first_chunk().ok_or(Malformed)?;
        self.0 = rest;
        Ok(*bytes)
    }

    pub(super) fn text(&mut self) -> Result<String, Malformed> {
        let end = self.0.iter().position(|&byte| byte == 0).ok_or(Malformed)?;
        let text = clean_text(&String::from_utf8_lossy(&self.0[..end]), MAX_TEXT_CHARS);
        self.0 = &self.0[end + 1..];
        Ok(text)
    }
}

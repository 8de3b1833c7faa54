//! What is wrong with a document, and where.

use std::fmt;

/// A place in a text, as an editor shows it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TextPosition {
    /// The line, from 1.
    pub line: usize,
    /// The character within that line, from 1.
    pub column: usize,
}

impl TextPosition {
    /// The position of the byte at `offset`.
    pub fn of(text: &str, offset: usize) -> Self {
        let before = &text[..text.floor_char_boundary(offset)];
        let last_line = before.rsplit('\n').next().unwrap_or_default();
        Self { line: before.matches('\n').count() + 1, column: last_line.chars().count() + 1 }
    }
}

/// A mistake in a document. It displays as one line.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct TomlError {
    /// Where the mistake is. There is no position if the document has neither the key nor a table round it.
    pub position: Option<TextPosition>,
    /// The key at fault. It is empty for a syntax error, and for a mistake in the document as a whole.
    pub key: String,
    /// What is wrong, and often how to fix it.
    pub cause: String,
}

impl TomlError {
    /// The key and the cause, for a caller that shows the position in its own way.
    pub fn message(&self) -> String {
        if self.key.is_empty() {
            return self.cause.clone();
        }
        // An invisible character may be the very mistake, so it is escaped and not removed.
        format!("{}: {}", self.key.escape_debug(), self.cause)
    }
}

impl fmt::Display for TomlError {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.position {
            Some(TextPosition { line, column }) if self.key.is_empty() => {
                write!(out, "line {line}, column {column}: ")?;
            }
            Some(TextPosition { line, .. }) => write!(out, "line {line}: ")?,
            None => {}
        }
        out.write_str(&self.message())
    }
}

/// Why a document's `version` is refused. The caller words it, as it knows which program needs an update.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VersionError {
    /// The document is in a later format than this program reads.
    Newer,
    /// The version is not a whole number from 0 up.
    Malformed,
}

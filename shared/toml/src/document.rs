//! A parsed document, which can trace a key back to its place in the text.

use std::fmt::Display;
use std::ops::Range;

use serde::de::DeserializeOwned;
use sortie_core::clean_text;
use toml::de::{DeTable, DeValue};
use toml::{Table, Value};

use crate::decoder::{DecodeError, Decoder, whole_number};
use crate::hints::{syntax_hint, unknown_key_advice};
use crate::{TextPosition, TomlError, VersionError};

const MAX_PARSER_MESSAGE_CHARS: usize = 160;

/// Valid TOML, with the text that it came from.
#[derive(Default)]
pub struct TomlDocument {
    text: String,
    table: Table,
}

/// The bytes of the text that hold a key's name and its value. An array's item stands for its own name.
struct KeySpans {
    name: Range<usize>,
    value: Range<usize>,
    /// False if the document lacks the key, and these are the spans of the nearest table round it.
    is_exact: bool,
}

/// A key that the document should not have.
struct UnknownKey {
    offset: usize,
    table: String,
    name: String,
}

impl TomlDocument {
    /// Parses `text`. A syntax error comes with a hint if it looks like a common slip.
    pub fn parse(text: &str) -> Result<Self, TomlError> {
        let table = text.parse().map_err(|error| syntax_error(text, &error))?;
        Ok(Self { text: text.into(), table })
    }

    /// The text that was parsed.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The values, as they were written.
    pub fn table(&self) -> &Table {
        &self.table
    }

    /// Accepts a `version` up to `newest`, or none. Call it before any other check, so that a newer file is
    /// refused for being newer and not for a key that it has gained.
    pub fn check_version(&self, newest: u32) -> Result<(), VersionError> {
        let Some(version) = self.table.get("version") else { return Ok(()) };
        match whole_number(version) {
            None | Some(..0) => Err(VersionError::Malformed),
            Some(number) if number > newest.into() => Err(VersionError::Newer),
            Some(_) => Ok(()),
        }
    }

    /// Refuses the first key that is not `known`, and suggests the nearest that is. Known keys have no array
    /// indices, as in `room.playlist.map`. Whatever is under a key with no known children is left to the
    /// decoder.
    pub fn check_keys(&self, known: &[&str]) -> Result<(), TomlError> {
        let mut first = None;
        find_unknown_key("", &self.spanned(), known, &mut first);
        let Some(UnknownKey { offset, table, name }) = first else { return Ok(()) };
        Err(TomlError {
            position: Some(TextPosition::of(&self.text, offset)),
            key: join_keys(&table, &name),
            cause: unknown_key_advice(&without_indices(&table), &name, known),
        })
    }

    /// Decodes the whole document.
    pub fn decode<T: DeserializeOwned>(&self) -> Result<T, TomlError> {
        self.decode_at("", self.table.clone())
    }

    /// Decodes a table that the caller has derived from the one at `key`, as by filling in defaults. An error
    /// points into the document.
    pub fn decode_at<T: DeserializeOwned>(&self, key: &str, table: Table) -> Result<T, TomlError> {
        serde_path_to_error::deserialize(Decoder(Value::Table(table))).map_err(|error| {
            let key = join_keys(key, error.path().to_string().trim_matches('.'));
            match error.inner() {
                DecodeError::SingleTable => {
                    let heading = without_indices(&key).escape_debug().to_string();
                    self.error_at(&key, format!("it is a list, so write [[{heading}]], with two brackets"))
                }
                cause => self.error_at(&key, cause),
            }
        })
    }

    /// An error at `key`. If the document lacks that key, its position is that of the nearest table round it.
    pub fn error_at(&self, key: &str, cause: impl Display) -> TomlError {
        let position = self.locate(key).map(|spans| TextPosition::of(&self.text, spans.name.start));
        TomlError { position, key: key.into(), cause: cause.to_string() }
    }

    /// The bytes of the text that hold the value of `key`, with its quotes if it is a string.
    pub fn value_span(&self, key: &str) -> Option<Range<usize>> {
        self.locate(key).filter(|spans| spans.is_exact).map(|spans| spans.value)
    }

    /// Follows the path `key` as far as the document has it.
    fn locate(&self, key: &str) -> Option<KeySpans> {
        let root = self.spanned();
        let mut parent = &root;
        let mut found = None;
        for step in key.split(['.', '[', ']']).filter(|step| !step.is_empty()) {
            let child = match parent {
                DeValue::Table(table) => table.get_key_value(step).map(|(name, value)| (name.span(), value)),
                DeValue::Array(items) => {
                    let item = step.parse::<usize>().ok().and_then(|index| items.get(index));
                    item.map(|item| (item.span(), item))
                }
                _ => None,
            };
            let Some((name, value)) = child else {
                return found.map(|spans| KeySpans { is_exact: false, ..spans });
            };
            found = Some(KeySpans { name, value: value.span(), is_exact: true });
            parent = value.get_ref();
        }
        found
    }

    /// The document with the span of each key and value. These borrow from the text and are rarely needed, so
    /// they are parsed again and not stored.
    fn spanned(&self) -> DeValue<'_> {
        DeValue::Table(DeTable::parse(&self.text).map(|table| table.into_inner()).unwrap_or_default())
    }
}

/// Decodes a table as [`TomlDocument::decode`] does, for a caller that words its own errors.
pub fn decode_table<T: DeserializeOwned>(table: Table) -> Option<T> {
    T::deserialize(Decoder(Value::Table(table))).ok()
}

/// The full path of the key `name` in `table`. Either may be empty.
pub fn join_keys(table: &str, name: &str) -> String {
    let separator = if table.is_empty() || name.is_empty() { "" } else { "." };
    format!("{table}{separator}{name}")
}

fn without_indices(key: &str) -> String {
    key.split(['[', ']']).step_by(2).collect()
}

fn syntax_error(text: &str, error: &toml::de::Error) -> TomlError {
    let position = TextPosition::of(text, error.span().map_or(0, |span| span.start));
    let line = text.lines().nth(position.line - 1).unwrap_or_default();
    let mut cause = clean_text(error.message(), MAX_PARSER_MESSAGE_CHARS);
    if let Some(hint) = syntax_hint(line, error.message()) {
        cause += &format!("; {hint}");
    }
    TomlError { position: Some(position), key: String::new(), cause }
}

/// Searches the value at `key`, and leaves in `first` the unknown key that comes earliest in the text.
fn find_unknown_key(key: &str, value: &DeValue, known: &[&str], first: &mut Option<UnknownKey>) {
    match value {
        DeValue::Array(items) => {
            for (index, item) in items.iter().enumerate() {
                find_unknown_key(&format!("{key}[{index}]"), item.get_ref(), known, first);
            }
        }
        DeValue::Table(table) => {
            let names = known_names_in(&without_indices(key), known);
            if names.is_empty() {
                return;
            }
            for (name, value) in table {
                let offset = name.span().start;
                let name: &str = name.get_ref();
                if names.contains(&name) {
                    find_unknown_key(&join_keys(key, name), value.get_ref(), known, first);
                } else if first.as_ref().is_none_or(|first| offset < first.offset) {
                    *first = Some(UnknownKey { offset, table: key.into(), name: name.into() });
                }
            }
        }
        _ => {}
    }
}

/// The names of the known keys that are directly in `table`.
fn known_names_in<'a>(table: &str, known: &[&'a str]) -> Vec<&'a str> {
    let split = known.iter().map(|key| key.rsplit_once('.').unwrap_or(("", key)));
    split.filter(|(its_table, _)| *its_table == table).map(|(_, name)| name).collect()
}

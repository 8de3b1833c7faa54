//! A TOML file that a host types, whose every fault is reported with its line and its key.

mod decoder;

use std::collections::BTreeMap;
use std::fmt::Display;
use std::path::{Path, PathBuf};

use decoder::{DecodeError, Decoder, whole_number};
use serde::de::DeserializeOwned;
use toml::de::{DeTable, DeValue};
use toml::{Table, Value};

use crate::ConfigError;
use crate::config::text_file;

/// A file that has been parsed. A key is written in full, as `room[1].playlist[0].map`.
#[derive(Default)]
pub struct Document {
    path: PathBuf,
    table: Table,
    lines: BTreeMap<String, usize>,
}

impl Document {
    /// Reads a file of up to that size.
    pub fn read(path: &Path, max_bytes: usize) -> Result<Self, ConfigError> {
        let text = &text_file::read(path, max_bytes)?;
        let refusal = |error| ConfigError::file(path, syntax_error(text, &error));
        let breaks: Vec<usize> = text.match_indices('\n').map(|(at, _)| at).collect();
        let mut lines = BTreeMap::new();
        let spanned = DeValue::Table(DeTable::parse(text).map_err(refusal)?.into_inner());
        locate("", &spanned, &mut |key, at| _ = lines.insert(key, breaks.partition_point(|&it| it < at) + 1));
        Ok(Self { path: path.into(), table: text.parse().map_err(refusal)?, lines })
    }

    /// The folder that the file's own paths start from.
    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(Path::new(""))
    }

    /// Refuses a file whose `version` is past that one, ahead of any key that it may have gained.
    pub fn check_version(&self, newest: u32) -> Result<(), ConfigError> {
        if self.table.get("version").and_then(whole_number) > Some(newest.into()) {
            return Err(self.fault("version", "the file is from a newer Sortie; update the server"));
        }
        Ok(())
    }

    /// The whole file as a `T`.
    pub fn decode<T: DeserializeOwned>(&self) -> Result<T, ConfigError> {
        self.decode_at("", self.table.clone())
    }

    /// A table that was made from the one at `key`, as a `T`.
    pub fn decode_at<T: DeserializeOwned>(&self, key: &str, table: Table) -> Result<T, ConfigError> {
        serde_path_to_error::deserialize(Decoder(Value::Table(table))).map_err(|error| {
            let key = joined(key, error.path().to_string().trim_matches('.'));
            match error.inner() {
                DecodeError::SingleTable => {
                    let heading = without_indices(&key);
                    self.fault(&key, format!("it is a list, so write [[{heading}]], with two brackets"))
                }
                cause => self.fault(&key, cause),
            }
        })
    }

    /// Refuses the first key that `sample` lacks, and names the nearest that it has. An array in the sample
    /// has one item, which stands for all.
    pub fn check_keys(&self, sample: &serde_json::Value) -> Result<(), ConfigError> {
        let mut known = Vec::new();
        list_keys("", sample, &mut known);
        let is_in_a_table = |key: &str| {
            let parent = key.rsplit_once('.').map(|(parent, _)| format!("{parent}."));
            parent.is_none_or(|parent| known.iter().any(|it| it.starts_with(&parent)))
        };
        let keys = self.lines.iter().map(|(key, line)| (line, key, without_indices(key)));
        let unknown = keys.filter(|(_, _, plain)| !known.contains(plain) && is_in_a_table(plain)).min();
        unknown.map_or(Ok(()), |(_, key, plain)| Err(self.fault(key, advice(&plain, &known))))
    }

    /// An error at the line of `key`, or of the nearest table round it that the file has.
    pub fn fault(&self, key: &str, cause: impl Display) -> ConfigError {
        let mut outward = std::iter::successors(Some(key), |key| key.rfind(['.', '[']).map(|at| &key[..at]));
        let place = outward.find_map(|key| self.lines.get(key)).map(|line| format!("line {line}: "));
        let key = if key.is_empty() { String::new() } else { format!("{}: ", key.escape_debug()) };
        ConfigError::file(&self.path, format!("{}{key}{cause}", place.unwrap_or_default()))
    }
}

fn syntax_error(text: &str, error: &toml::de::Error) -> String {
    let before = &text[..text.floor_char_boundary(error.span().map_or(0, |span| span.start))];
    let line = before.matches('\n').count() + 1;
    let column = before.chars().rev().take_while(|&c| c != '\n').count() + 1;
    let hint = text_file::syntax_hint(text, line, error.message());
    format!("line {line}, column {column}: {}{hint}", error.message())
}

/// Finds the byte at which each key under `key` stands.
fn locate(key: &str, value: &DeValue, found: &mut impl FnMut(String, usize)) {
    let mut visit = |key: String, at, value| {
        locate(&key, value, found);
        found(key, at);
    };
    match value {
        DeValue::Table(table) => {
            for (name, value) in table {
                visit(joined(key, name.get_ref()), name.span().start, value.get_ref());
            }
        }
        DeValue::Array(items) => {
            for (index, item) in items.iter().enumerate() {
                visit(format!("{key}[{index}]"), item.span().start, item.get_ref());
            }
        }
        _ => {}
    }
}

fn list_keys(key: &str, sample: &serde_json::Value, keys: &mut Vec<String>) {
    for (name, value) in sample.get(0).unwrap_or(sample).as_object().into_iter().flatten() {
        keys.push(joined(key, name));
        list_keys(&joined(key, name), value, keys);
    }
}

/// The nearest by its last word, and of those by its table. That finds a key that is misspelt, and also
/// one that has been put under the wrong heading.
fn advice(unknown: &str, known: &[String]) -> String {
    let split = |key| str::rsplit_once(key, '.').unwrap_or(("", key));
    let (table, name) = split(unknown);
    let distance = |key: &&String| {
        let (its_table, its_name) = key.rsplit_once('.').unwrap_or(("", key));
        let spelling = strsim::damerau_levenshtein(&name.to_lowercase(), its_name);
        let is_plausible = its_table == table || spelling == 0;
        (!is_plausible, spelling, strsim::levenshtein(table, its_table))
    };
    let nearest = known.iter().min_by_key(distance).map_or("", String::as_str);
    let is_too_low = !table.is_empty() && !nearest.contains('.');
    let place = if is_too_low { ", which goes above the first [heading]" } else { "" };
    format!("there is no such key; the nearest is {nearest}{place}")
}

fn joined(table: &str, name: &str) -> String {
    [table, name].into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(".")
}

fn without_indices(key: &str) -> String {
    key.split(['[', ']']).step_by(2).collect()
}

//! The text of a file that both the game and the player edit.
//!
//! It is decoded one value at a time, so that a bad value spoils no other. It is changed in place, so that
//! whatever the player has typed stays in the file.

use sortie_core::clean_text;
use sortie_toml::{TomlDocument, VersionError, decode_table};
use toml::{Table, Value};
use toml_edit::{DocumentMut, Item, TableLike};

use super::repair::comment_out_bad_lines;
use super::store::{FileError, Persisted};

const VERSION: u32 = 1;
/// A message quotes no more of a file than this.
const MAX_QUOTED_CHARS: usize = 50;

#[derive(Default)]
pub(super) struct EditableToml {
    /// Valid TOML, in which each bad line has become a comment.
    toml: TomlDocument,
    syntax_errors: Vec<String>,
}

/// The path to a value: a top-level key, and perhaps an entry in that key's table.
#[derive(Clone, Copy)]
struct KeyPath<'a> {
    key: &'a str,
    entry: Option<&'a str>,
}

impl EditableToml {
    pub(super) fn parse(text: &str) -> Result<Self, FileError> {
        let not_toml = || FileError::Damaged("it is not a TOML file".into());
        let (text, bad_lines) = comment_out_bad_lines(text).ok_or_else(not_toml)?;
        let toml = TomlDocument::parse(&text).map_err(|_| not_toml())?;
        if toml.check_version(VERSION) == Err(VersionError::Newer) {
            return Err(FileError::Newer);
        }
        let describe = |(number, line)| format!("Line {number} is not valid TOML: {}", quote(line));
        Ok(Self { toml, syntax_errors: bad_lines.into_iter().map(describe).collect() })
    }

    /// Decodes every valid value, with defaults for the rest. Also returns a sentence about each invalid one.
    pub(super) fn decode<T: Persisted>(&self) -> (T, Vec<String>) {
        let defaults = Table::try_from(T::default()).unwrap_or_default();
        let mut errors = self.syntax_errors.clone();
        let mut check = |path: KeyPath, value: &Value, shown: &Value| {
            let is_usable = path.accepts::<T>(value);
            if !is_usable {
                errors.push(path.describe_error::<T>(shown));
            }
            is_usable
        };
        let mut usable = self.toml.table().clone();
        usable.remove("version");
        usable.retain(|key, value| {
            let path = KeyPath { key, entry: None };
            match (defaults.get(key), value) {
                (Some(Value::Table(_)), Value::Table(entries)) => {
                    entries.retain(|entry, value| check(KeyPath { key, entry: Some(entry) }, value, value));
                    true
                }
                (Some(Value::Array(_)), Value::Array(items)) => {
                    items.retain(|item| check(path, &Value::Array(vec![item.clone()]), item));
                    true
                }
                (_, value) => check(path, value, value),
            }
        });
        let mut value: T = decode_table(usable).unwrap_or_default();
        value.sanitise();
        (value, errors)
    }

    /// Returns the text of a file that holds `new`, given that this one was read as `old`. Only the values
    /// that differ or are missing are written.
    pub(super) fn rewrite<T: Persisted>(&self, old: &T, new: &T) -> anyhow::Result<String> {
        let old: DocumentMut = toml::to_string(old)?.parse()?;
        let new: DocumentMut = toml::to_string(new)?.parse()?;
        let mut file: DocumentMut = self.toml.text().parse()?;
        file.entry("version").or_insert(toml_edit::value(i64::from(VERSION)));
        let mut displaced = Vec::new();
        self.patch::<T>(None, file.as_table_mut(), old.as_table(), new.as_table(), &mut displaced);

        let mut text = file.to_string();
        // A comment belongs to the key under it, and so goes when that key is removed.
        let comments = self.toml.text().lines().map(str::trim).filter(|line| line.starts_with('#'));
        displaced.extend(comments.filter(|comment| !text.contains(comment)).map(str::to_owned));
        for comment in displaced {
            text += &format!("\n{comment}\n");
        }
        Ok(text)
    }

    /// Applies the difference between `old` and `new` to the file's top level, or to the table under the key
    /// `parent`. Any of the player's text that this overwrites is added to `displaced`, as comments.
    fn patch<T: Persisted>(
        &self,
        parent: Option<&str>,
        file: &mut dyn TableLike,
        old: &dyn TableLike,
        new: &dyn TableLike,
        displaced: &mut Vec<String>,
    ) {
        for (name, _) in old.iter().filter(|(name, _)| !new.contains_key(name)) {
            displaced.extend(file.remove(name).as_ref().and_then(comment_after));
        }
        for (name, item) in new.iter() {
            let path = KeyPath { key: parent.unwrap_or(name), entry: parent.map(|_| name) };
            let old_item = old.get(name);
            if file.contains_key(name) && old_item.map(inline_text) == Some(inline_text(item)) {
                continue;
            }
            let new_table = item.as_table().filter(|_| parent.is_none());
            let is_table_in_both = new_table.is_some() && file.get(name).is_some_and(Item::is_table_like);
            let bad_value =
                path.find(self.toml.table()).filter(|value| !is_table_in_both && !path.accepts::<T>(value));
            if let Some(value) = bad_value {
                let typed = format!("Replaced by the game: {path} = {value}");
                displaced.extend(typed.lines().map(|line| format!("# {line}")));
            }
            let Some(new_table) = new_table else {
                set_value(file, name, item);
                continue;
            };
            if !is_table_in_both {
                file.insert(name, toml_edit::table());
            }
            let file_table = file.get_mut(name).and_then(Item::as_table_like_mut);
            if let Some((file_table, old_table)) = file_table.zip(old_item.and_then(Item::as_table)) {
                self.patch::<T>(Some(name), file_table, old_table, new_table, displaced);
            }
        }
    }
}

impl KeyPath<'_> {
    fn find(self, table: &Table) -> Option<&Value> {
        let value = table.get(self.key)?;
        self.entry.map_or(Some(value), |entry| value.get(entry))
    }

    /// Whether a file that held only this value, at this path, would be read and the value used.
    fn accepts<T: Persisted>(self, value: &Value) -> bool {
        let table_of = |key: &str, value: Value| Table::from_iter([(key.to_owned(), value)]);
        let value = match self.entry {
            Some(entry) => Value::Table(table_of(entry, value.clone())),
            None => value.clone(),
        };
        let Some(read) = decode_table::<T>(table_of(self.key, value)) else { return false };
        Table::try_from(read).is_ok_and(|written| self.find(&written).is_some())
    }

    fn describe_error<T: Persisted>(self, value: &Value) -> String {
        let name = quote(&self.to_string());
        match T::expected(self.key, self.entry) {
            Some(expected) => format!("{name} must be {expected}, not {}", quote(&value.to_string())),
            None => format!("The key \"{name}\" means nothing to the game"),
        }
    }
}

impl std::fmt::Display for KeyPath<'_> {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self.entry {
            Some(entry) => write!(out, "{}.{entry}", self.key),
            None => out.write_str(self.key),
        }
    }
}

/// Writes the value on one line, and keeps the spacing and the comment that its key had.
fn set_value(table: &mut dyn TableLike, name: &str, item: &Item) {
    let Ok(mut value) = item.clone().into_value() else { return };
    match table.get_mut(name).and_then(Item::as_value_mut) {
        Some(old) => {
            *value.decor_mut() = old.decor().clone();
            *old = value;
        }
        None => {
            table.remove(name);
            table.insert(name, Item::Value(value));
        }
    }
}

fn inline_text(item: &Item) -> Option<String> {
    item.clone().into_value().ok().map(|value| value.to_string())
}

/// The comment at the end of a value's line, if any.
fn comment_after(item: &Item) -> Option<String> {
    let suffix = item.as_value()?.decor().suffix()?.as_str()?.trim();
    suffix.starts_with('#').then(|| suffix.to_owned())
}

/// Text from the file, cleaned and shortened for a warning.
fn quote(text: &str) -> String {
    let cut = if text.chars().count() > MAX_QUOTED_CHARS { "…" } else { "" };
    clean_text(text, MAX_QUOTED_CHARS) + cut
}

//! A TOML file that a host edits. Each error names the file, the line and the key.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use sortie_toml::{TomlDocument, TomlError, VersionError};
use toml::Table;

use crate::ConfigError;

/// A [`TomlDocument`] with the path that it was read from. The default is an empty file.
#[derive(Default)]
pub struct TomlFile {
    path: PathBuf,
    document: TomlDocument,
}

impl TomlFile {
    /// Reads and parses a file of up to `max_bytes`.
    pub fn read(path: &Path, max_bytes: usize) -> Result<Self, ConfigError> {
        let text =
            sortie_storage::read_text(path, max_bytes).map_err(|cause| ConfigError::file(path, cause))?;
        let document = TomlDocument::parse(&text).map_err(|cause| ConfigError::file(path, cause))?;
        Ok(Self { path: path.into(), document })
    }

    /// The folder that relative paths in the file start from.
    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(Path::new(""))
    }

    /// See [`TomlDocument::check_version`].
    pub fn check_version(&self, newest: u32) -> Result<(), ConfigError> {
        self.document.check_version(newest).map_err(|error| {
            let cause = match error {
                VersionError::Newer => "the file is from a newer Sortie; update the server",
                VersionError::Malformed => "it must be a whole number, such as 1",
            };
            self.error_at("version", cause)
        })
    }

    /// Refuses the first key that `sample` lacks, and suggests the nearest that it has. An array in the
    /// sample has one item, which stands for all.
    pub fn check_keys(&self, sample: &serde_json::Value) -> Result<(), ConfigError> {
        let mut known = Vec::new();
        list_keys("", sample, &mut known);
        let known: Vec<&str> = known.iter().map(String::as_str).collect();
        self.document.check_keys(&known).map_err(|error| self.with_path(error))
    }

    /// See [`TomlDocument::decode`].
    pub fn decode<T: DeserializeOwned>(&self) -> Result<T, ConfigError> {
        self.document.decode().map_err(|error| self.with_path(error))
    }

    /// See [`TomlDocument::decode_at`].
    pub fn decode_at<T: DeserializeOwned>(&self, key: &str, table: Table) -> Result<T, ConfigError> {
        self.document.decode_at(key, table).map_err(|error| self.with_path(error))
    }

    /// See [`TomlDocument::error_at`].
    pub fn error_at(&self, key: &str, cause: impl Display) -> ConfigError {
        self.with_path(self.document.error_at(key, cause))
    }

    fn with_path(&self, error: TomlError) -> ConfigError {
        ConfigError::file(&self.path, error)
    }
}

fn list_keys(table: &str, sample: &serde_json::Value, keys: &mut Vec<String>) {
    let Some(entries) = sample.get(0).unwrap_or(sample).as_object() else { return };
    for (name, value) in entries {
        let key = sortie_toml::join_keys(table, name);
        keys.push(key.clone());
        list_keys(&key, value, keys);
    }
}

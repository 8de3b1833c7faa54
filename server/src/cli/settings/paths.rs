//! Paths as hosts type them, on Windows too.

use std::path::{Path, PathBuf};

use sortie_server::{ConfigError, TomlFile};
use sortie_toml::BACKSLASH_ADVICE;

/// Resolves the path that is typed at `key` of the file. A relative path starts from the file's folder, and
/// one with `~` from the user's home.
pub(super) fn resolve(source: &TomlFile, key: &str, typed: &str) -> Result<PathBuf, ConfigError> {
    // In `"D:\temp\new"`, TOML reads a tab and a line feed.
    if typed.contains(char::is_control) {
        return Err(source.error_at(key, BACKSLASH_ADVICE));
    }
    let anchored = |path: &Path| match (path.strip_prefix("~"), std::env::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => source.folder().join(path),
    };
    let as_typed = anchored(typed.as_ref());
    if cfg!(windows) || as_typed.exists() {
        return Ok(as_typed);
    }
    if matches!(typed.as_bytes(), [b'A'..=b'Z' | b'a'..=b'z', b':', b'/' | b'\\', ..]) {
        return Err(source.error_at(key, "the path begins with a drive's letter, and this is not Windows"));
    }
    Ok(anchored(typed.replace('\\', "/").as_ref()))
}

/// A path from a flag or a variable. A backslash in it separates folders, unless a file has it in its name.
pub(super) fn with_native_separators(typed: &str) -> String {
    if cfg!(windows) || Path::new(typed).exists() { typed.into() } else { typed.replace('\\', "/") }
}

/// The absolute path of a file, with its folder made canonical, so that paths can be compared. The file need
/// not exist.
pub(super) fn normalised(file: &Path) -> PathBuf {
    let file = std::path::absolute(file).unwrap_or_else(|_| file.into());
    match (file.parent().map(Path::canonicalize), file.file_name()) {
        (Some(Ok(folder)), Some(name)) => folder.join(name),
        _ => file,
    }
}

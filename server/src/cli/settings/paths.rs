//! Paths as hosts type them, on Windows too.

use std::path::{Path, PathBuf};

use sortie_server::{BACKSLASH_ADVICE, ConfigError, Document};

/// Where the path at `key` of the file leads. It starts from the file's folder, or with `~` from the user's
/// home.
pub(super) fn locate(document: &Document, key: &str, typed: &str) -> Result<PathBuf, ConfigError> {
    // In `"D:\temp\new"`, TOML reads a tab and a line feed.
    if typed.contains(char::is_control) {
        return Err(document.fault(key, BACKSLASH_ADVICE));
    }
    let resolve = |path: &Path| match (path.strip_prefix("~"), std::env::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => document.folder().join(path),
    };
    let as_typed = resolve(typed.as_ref());
    if cfg!(windows) || as_typed.exists() {
        return Ok(as_typed);
    }
    if matches!(typed.as_bytes(), [b'A'..=b'Z' | b'a'..=b'z', b':', b'/' | b'\\', ..]) {
        return Err(document.fault(key, "the path begins with a drive's letter, and this is not Windows"));
    }
    Ok(resolve(typed.replace('\\', "/").as_ref()))
}

/// A path from a flag or a variable. A backslash in it separates folders, unless a file has it in its name.
pub(super) fn with_native_separators(typed: &str) -> String {
    if cfg!(windows) || Path::new(typed).exists() { typed.into() } else { typed.replace('\\', "/") }
}

/// The same path for each way to name a file's folder. The file need not exist.
pub(super) fn normalised(file: &Path) -> PathBuf {
    let file = std::path::absolute(file).unwrap_or_else(|_| file.into());
    match (file.parent().map(Path::canonicalize), file.file_name()) {
        (Some(Ok(folder)), Some(name)) => folder.join(name),
        _ => file,
    }
}

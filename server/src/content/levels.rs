//! A host's own crypt levels.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use sortie_crypt::{Level, Problem};

use crate::ConfigError;
use crate::config::text_file;

/// Reads a level file. It has no par yet.
pub fn read_level(path: &Path) -> Result<Level, ConfigError> {
    let text = text_file::read(path, Level::MAX_FILE_BYTES)?;
    Level::parse(&text).map_err(|error| {
        let hint = match &error.problem {
            Problem::Toml(message) => text_file::syntax_hint(&text, error.line, message),
            _ => String::new(),
        };
        ConfigError::file(path, format!("{error}{hint}"))
    })
}

/// The level files in a folder, in the order of their names as people count: 1, 2, 10.
pub fn level_files(folder: &Path) -> Result<Vec<PathBuf>, ConfigError> {
    let entries = fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut files: Vec<PathBuf> = entries.map_err(|cause| ConfigError::file(folder, cause))?;
    files.retain(|file| is_level_file(file));
    if files.is_empty() {
        return Err(ConfigError::file(folder, "this folder has no .toml level in it"));
    }
    let name = |file: &Path| file.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
    files.sort_by(|a, b| alphanumeric_sort::compare_str(name(a), name(b)).then_with(|| a.cmp(b)));
    Ok(files)
}

/// The level in a file, or those in a folder, each solved for its par.
pub(crate) fn load_levels(path: &Path) -> Result<Vec<Arc<Level>>, ConfigError> {
    let files = if path.is_dir() { level_files(path)? } else { vec![path.to_owned()] };
    let load = |file: &PathBuf| {
        sortie_crypt::rate(read_level(file)?).map_err(|cause| ConfigError::file(file, cause))
    };
    files.iter().map(|file| load(file).map(Arc::new)).collect()
}

/// Hidden files are editors' locks and the `._` twins that macOS leaves on other disks.
fn is_level_file(path: &Path) -> bool {
    let is_hidden = path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
    !is_hidden && path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"))
}

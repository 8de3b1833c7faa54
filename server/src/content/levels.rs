//! Loads a host's own crypt levels from files.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use sortie_crypt::Level;

use crate::ConfigError;

/// Reads a level file. The level has no par until it has been solved.
pub fn read_level(path: &Path) -> Result<Level, ConfigError> {
    let text = sortie_storage::read_text(path, Level::MAX_FILE_BYTES);
    let text = text.map_err(|cause| ConfigError::file(path, cause))?;
    Level::parse(&text).map_err(|cause| ConfigError::file(path, cause))
}

/// The level files in a folder, in the natural order of their names: 1, 2, 10.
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

/// Whether a path is a visible `.toml` file. Hidden ones are editors' locks, or the `._` metadata files that
/// macOS leaves on other disks.
fn is_level_file(path: &Path) -> bool {
    let is_hidden = path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
    !is_hidden && path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"))
}

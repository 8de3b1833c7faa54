//! Loads a host's own crypt levels from files.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use sortie_crypt::Level;

use super::folder::files_in_order;
use crate::ConfigError;

/// Reads a level file. The level has no par until it has been solved.
pub fn read_level(path: &Path) -> Result<Level, ConfigError> {
    let text = sortie_storage::read_text(path, Level::MAX_FILE_BYTES);
    let text = text.map_err(|cause| ConfigError::file(path, cause))?;
    Level::parse(&text).map_err(|cause| ConfigError::file(path, cause))
}

/// The level files in a folder, in the natural order of their names: 1, 2, 10.
pub fn level_files(folder: &Path) -> Result<Vec<PathBuf>, ConfigError> {
    let files = files_in_order(folder, &["toml"])?;
    if files.is_empty() {
        return Err(ConfigError::file(folder, "this folder has no .toml level in it"));
    }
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

//! Lists the maps or the levels in a folder.

use std::fs;
use std::path::{Path, PathBuf};

use crate::ConfigError;

/// The files that have one of those extensions, in any case of letters. They come in the natural order of
/// their names: 1, 2, 10.
pub(super) fn files_in_order(folder: &Path, extensions: &[&str]) -> Result<Vec<PathBuf>, ConfigError> {
    let entries = fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut files: Vec<PathBuf> = entries.map_err(|cause| ConfigError::file(folder, cause))?;
    files.retain(|file| has_extension(file, extensions) && !is_hidden(file) && !file.is_dir());
    let name = |file: &Path| file.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
    files.sort_by(|a, b| alphanumeric_sort::compare_str(name(a), name(b)).then_with(|| a.cmp(b)));
    Ok(files)
}

fn has_extension(file: &Path, extensions: &[&str]) -> bool {
    file.extension().is_some_and(|own| extensions.iter().any(|wanted| own.eq_ignore_ascii_case(wanted)))
}

/// Hidden files are editors' locks, or the `._` metadata files that macOS leaves on other disks.
fn is_hidden(file: &Path) -> bool {
    file.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

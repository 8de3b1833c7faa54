//! Solves crypt levels, and reports on them.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{anyhow, bail};
use serde_json::json;
use sortie_server::read_level;

use super::{FolderReport, file_name};
use crate::cli::settings::Settings;

pub(super) fn check_file(file: &Path, as_json: bool) -> anyhow::Result<()> {
    let level = read_level(file).map_err(|error| match Settings::of_file(file) {
        Ok(_) => anyhow!("{error}; if this is a config file, check it with --config"),
        Err(_) => error.into(),
    })?;
    let report = sortie_crypt::check(&level);
    if as_json {
        crate::cli::print(&report, true)?;
    }
    match report.solvable {
        Some(true) if as_json => {}
        Some(true) => writeln!(std::io::stdout(), "{report}")?,
        Some(false) | None => bail!("{}: {report}", file.display()),
    }
    Ok(())
}

/// Whether a file is a level, or has a `grid` and so is one with a mistake in it.
pub(super) fn is_meant_as_level(file: &Path) -> bool {
    let sets_grid = |line: &str| line.split_once('=').is_some_and(|(key, _)| key.trim() == "grid");
    let text = sortie_storage::read_text(file, sortie_crypt::Level::MAX_FILE_BYTES);
    text.is_ok_and(|text| text.lines().any(sets_grid)) || read_level(file).is_ok()
}

/// Prints a line for each level, unless JSON is wanted.
pub(super) fn check_each(files: &[PathBuf], as_json: bool) -> anyhow::Result<FolderReport> {
    let levels: Vec<_> = files.iter().map(|file| read_level(file)).collect::<Result<_, _>>()?;
    let mut folder = FolderReport::default();
    for (file, level) in files.iter().zip(&levels) {
        let name = file_name(file);
        let report = sortie_crypt::check(level);
        if !as_json {
            writeln!(std::io::stdout(), "{name}: {report}")?;
        }
        let mut fields = serde_json::to_value(&report)?;
        fields["file"] = json!(name);
        folder.files.push(fields);
        if report.solvable != Some(true) {
            folder.failed.push(name);
        }
    }
    Ok(folder)
}

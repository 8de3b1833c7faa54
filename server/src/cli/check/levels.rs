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

//! Validates a level, a folder of levels, a map or a config file.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, bail, ensure};
use serde_json::json;
use sortie_map_import::ImportedMap;
use sortie_server::Server;

use super::settings::Settings;

const ACCEPTED_FILES: &str = "`check` reads a map (.glb or .gltf), a crypt level (.toml), a folder of levels, \
                              or with --config a config file; export any other model as glTF";

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A crypt level (.toml), a folder of levels, or a map (.glb, .gltf)
    #[arg(required_unless_present = "config")]
    file: Option<PathBuf>,
    /// In its place, a config file, with every map and level that it names
    #[arg(long, value_name = "FILE", conflicts_with = "file")]
    config: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub(crate) fn run(args: &Args) -> anyhow::Result<()> {
    let Some(file) = &args.file else {
        return check_config(args.config.as_deref().context("Give a file to check.")?, args.json);
    };
    match file.extension().and_then(|extension| extension.to_str()).map(str::to_ascii_lowercase).as_deref() {
        _ if file.is_dir() => check_folder(file, args.json),
        Some("glb" | "gltf") => check_map(file, args.json),
        Some("toml") => check_level(file, args.json),
        // The server plays a level whatever its file's extension is.
        _ if sortie_server::read_level(file).is_ok() => check_level(file, args.json),
        _ if file.exists() => bail!("{}: {ACCEPTED_FILES}", file.display()),
        _ => bail!("{}: there is no such file or folder; {ACCEPTED_FILES}", file.display()),
    }
}

/// This opens no port and no data folder, so it is safe beside a server that is running.
fn check_config(file: &Path, as_json: bool) -> anyhow::Result<()> {
    let (config, listen) = Settings::of_file(file)?.server()?;
    if let Some(certificate) = listen.certificate {
        certificate.check()?;
    }
    let info = Server::new(config)?.coordinator.info();
    if as_json {
        return super::print(&info, true);
    }
    let mut out = std::io::stdout().lock();
    for room in info.rooms {
        writeln!(out, "{}: {} on {}, {} seats", room.name, room.mode, room.map, room.max_players)?;
    }
    Ok(())
}

fn check_level(file: &Path, as_json: bool) -> anyhow::Result<()> {
    let level = sortie_server::read_level(file).map_err(|error| match Settings::of_file(file) {
        Ok(_) => anyhow!("{error}; if this is a config file, check it with --config"),
        Err(_) => error.into(),
    })?;
    let report = sortie_crypt::check(&level);
    if as_json {
        super::print(&report, true)?;
    }
    match report.solvable {
        Some(true) if as_json => {}
        Some(true) => writeln!(std::io::stdout(), "{report}")?,
        Some(false) | None => bail!("{}: {report}", file.display()),
    }
    Ok(())
}

/// Reports on each level, in the order of play.
fn check_folder(folder: &Path, as_json: bool) -> anyhow::Result<()> {
    let files = sortie_server::level_files(folder)?;
    let levels: Vec<_> =
        files.iter().map(|file| sortie_server::read_level(file)).collect::<Result<_, _>>()?;
    let mut reports = Vec::new();
    let mut failed = Vec::new();
    for (file, level) in files.iter().zip(&levels) {
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        let report = sortie_crypt::check(level);
        if !as_json {
            writeln!(std::io::stdout(), "{name}: {report}")?;
        }
        let mut fields = serde_json::to_value(&report)?;
        fields["file"] = json!(name);
        reports.push(fields);
        if report.solvable != Some(true) {
            failed.push(name);
        }
    }
    if as_json {
        super::print(&json!({"levels": reports}), true)?;
    }
    ensure!(failed.is_empty(), "{}: no solution was found for {}", folder.display(), failed.join(", "));
    Ok(())
}

fn check_map(file: &Path, as_json: bool) -> anyhow::Result<()> {
    let ImportedMap { id, file: map_file, report } = sortie_server::read_map(file)?;
    let warnings = report.warnings;
    for warning in &warnings {
        eprintln!("{}: warning: {warning}", file.display());
    }
    let map = &map_file.map;
    let (low, high) = map.solid.bounds();
    let report = json!({
        "triangles": map.solid.triangle_count(),
        "nav_polygons": map.navmesh.polygons().len(),
        "spawns": map.markers.spawns.len(),
        "waypoints": map.markers.waypoints.len(),
        "pickups": map.markers.pickups.len(),
        "size_m": (high - low).to_array().map(|metres| super::rounded(metres.into())),
        "bytes": id.size,
        "sha256": hex::encode(id.sha256),
        "warnings": warnings,
    });
    super::print(&report, as_json)
}

//! Validates a map, a level, a folder of either, or a config file.

mod levels;
mod maps;
mod picture;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, bail, ensure};
use serde_json::json;
use sortie_games::MapScale;
use sortie_server::{MapImporter, Server, level_files, map_files, read_level};

use super::bake_progress::ProgressOutput;
use super::settings::Settings;

const ACCEPTED_FILES: &str = "`check` reads a map (.glb or .gltf), a crypt level (.toml), a folder of \
                              either, or with --config a config file; export any other model as glTF";

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A map (.glb, .gltf), a crypt level (.toml), or a folder of either
    #[arg(required_unless_present = "config")]
    file: Option<PathBuf>,
    /// In its place, a config file, with every map and level that it names
    #[arg(long, value_name = "FILE", conflicts_with = "file")]
    config: Option<PathBuf>,
    /// Multiplies the map's size, as 0.01 does for one in centimetres [default: 1]
    #[arg(long, value_name = "N", allow_negative_numbers = true, conflicts_with = "config")]
    map_scale: Option<MapScale>,
    /// Draw the map from above, storey by storey. Each map of a folder gets a FILE-NAME.png
    #[arg(long, value_name = "FILE.png", conflicts_with = "config")]
    picture: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

/// The reports on one kind of file in a folder.
#[derive(Default)]
struct FolderReport {
    /// The JSON of each file.
    files: Vec<serde_json::Value>,
    /// The names of those that cannot be played.
    failed: Vec<String>,
}

pub(crate) fn run(args: &Args) -> anyhow::Result<()> {
    let Some(file) = &args.file else {
        return check_config(args.config.as_deref().context("Give a file to check.")?, args.json);
    };
    let check_level = || refuse_map_flags(file, args).and_then(|()| levels::check_file(file, args.json));
    match file.extension().and_then(|extension| extension.to_str()).map(str::to_ascii_lowercase).as_deref() {
        _ if file.is_dir() => check_folder(file, args),
        Some("glb" | "gltf") => maps::check_file(file, args),
        Some("toml") => check_level(),
        // The server plays a level whatever its file's extension is.
        _ if read_level(file).is_ok() => check_level(),
        _ if file.exists() => bail!("{}: {ACCEPTED_FILES}", file.display()),
        _ => bail!("{}: there is no such file or folder; {ACCEPTED_FILES}", file.display()),
    }
}

/// This opens no port and no data folder, so it is safe beside a server that is running.
fn check_config(file: &Path, as_json: bool) -> anyhow::Result<()> {
    let importer = MapImporter::default().observed_by(Arc::new(ProgressOutput::for_stderr()));
    let (config, listen) = Settings::of_file(file)?.server(&importer)?;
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

/// Reports on each level and each map, in the order of play.
fn check_folder(folder: &Path, args: &Args) -> anyhow::Result<()> {
    let maps = map_files(folder)?;
    let levels = if maps.is_empty() {
        let levels = level_files(folder).unwrap_or_default();
        let cause = "there is no .glb or .gltf map here, and this folder has no .toml level in it";
        ensure!(!levels.is_empty(), "{}: {cause}", folder.display());
        refuse_map_flags(folder, args)?;
        levels
    } else {
        // Beside maps, a `.toml` file may well be the config file that names them, or another tool's.
        let mut levels = level_files(folder).unwrap_or_default();
        levels.retain(|file| levels::is_meant_as_level(file));
        levels
    };
    // A level that cannot be read does not keep the maps from being checked.
    let (levels, levels_read) = match levels::check_each(&levels, args.json) {
        Ok(levels) => (levels, Ok(())),
        Err(error) if maps.is_empty() => return Err(error),
        Err(error) => (FolderReport::default(), Err(error)),
    };
    let maps = maps::check_each(&maps, args)?;
    if args.json {
        let mut report = json!({});
        for (key, files) in [("levels", levels.files), ("maps", maps.files)] {
            if !files.is_empty() {
                report[key] = files.into();
            }
        }
        super::print(&report, true)?;
    }
    levels_read?;
    let folder = folder.display();
    ensure!(levels.failed.is_empty(), "{folder}: no solution was found for {}", levels.failed.join(", "));
    ensure!(maps.failed.is_empty(), "{folder}: {} cannot be played", maps.failed.join(", "));
    Ok(())
}

fn refuse_map_flags(levels: &Path, args: &Args) -> anyhow::Result<()> {
    let has_map_flags = args.map_scale.is_some() || args.picture.is_some();
    ensure!(!has_map_flags, "{}: --map-scale and --picture are for a map (.glb or .gltf)", levels.display());
    Ok(())
}

/// A file's name without its folder, as it is safe to print.
fn file_name(file: &Path) -> String {
    sortie_server::printable_path(file.file_name().unwrap_or_default().as_ref())
}

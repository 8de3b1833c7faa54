//! Prepares maps as a server does, reports on them, and writes their pictures.

use std::collections::BTreeSet;
use std::fs;
use std::io::{Write, stderr, stdout};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Context, ensure};
use glam::Vec3;
use serde_json::{Value, json};
use sortie_map_import::ImportedMap;
use sortie_server::{BakeProgress, ConfigError, ImportObserver, MapImporter, printable_path, sidecar_files};

use super::{Args, FolderReport, file_name, picture};
use crate::cli::bake_progress::ProgressOutput;
use crate::cli::{print, rounded};

pub(super) fn check_file(file: &Path, args: &Args) -> anyhow::Result<()> {
    let checker = MapChecker::new(args)?;
    let map = checker.import(file)?;
    if let Some(path) = &args.picture {
        checker.save_picture(path, &picture::draw(&file_name(file), &map)?)?;
    }
    let mut report = describe(&map);
    // The warnings have been printed, and a list of points is for a script.
    if let Some(fields) = report.as_object_mut().filter(|_| !args.json) {
        fields.remove("spawn_points");
        fields.insert("warnings".into(), map.report.warnings.len().into());
    }
    print(&report, args.json)
}

/// Prints a line for each map, unless JSON is wanted. A bad map does not keep the rest from being checked.
pub(super) fn check_each(files: &[PathBuf], args: &Args) -> anyhow::Result<FolderReport> {
    let checker = MapChecker::new(args)?;
    let mut folder = FolderReport::default();
    let mut pictures = Vec::new();
    for file in files {
        let name = file_name(file);
        let mut report = match checker.import(file) {
            Ok(map) => {
                if !args.json {
                    writeln!(stdout(), "{name}: {}", picture::summary(&map))?;
                }
                if let Some(path) = &args.picture {
                    pictures.push((picture_path(path, file, files), picture::draw(&name, &map)?));
                }
                describe(&map)
            }
            Err(error) => {
                _ = writeln!(stderr(), "{error}");
                folder.failed.push(name.clone());
                json!({"error": error.to_string()})
            }
        };
        report["file"] = name.into();
        folder.files.push(report);
    }
    // Only now are the textures of all the maps known, which no picture may replace.
    for (path, png) in pictures {
        checker.save_picture(&path, &png)?;
    }
    Ok(folder)
}

/// For `plan.png` and `docks.glb`, this is `plan-docks.png`. If there is a `docks.gltf` too, the map's
/// extension stays in the name.
fn picture_path(given: &Path, map: &Path, all_maps: &[PathBuf]) -> PathBuf {
    let has_namesake = all_maps.iter().any(|other| other != map && other.file_stem() == map.file_stem());
    let mut name = given.file_stem().unwrap_or_default().to_owned();
    name.push("-");
    name.push(if has_namesake { map.file_name() } else { map.file_stem() }.unwrap_or_default());
    name.push(".png");
    given.with_file_name(name)
}

fn describe(ImportedMap { id, file, report }: &ImportedMap) -> Value {
    let map = &file.map;
    let metres = |point: Vec3| point.to_array().map(|metres| rounded(metres.into()));
    let (low, high) = map.solid.bounds();
    json!({
        "triangles": map.solid.triangle_count(),
        "nav_polygons": map.navmesh.polygons().len(),
        "floor_m2": rounded(report.floor_m2.into()),
        "spawns": map.markers.spawns.len(),
        "placed_spawns": report.placed_spawns,
        "spawn_points": map.markers.spawns.iter().map(|spawn| metres(spawn.position)).collect::<Vec<_>>(),
        "waypoints": map.markers.waypoints.len(),
        "pickups": map.markers.pickups.len(),
        "size_m": metres(high - low),
        "bytes": id.size,
        "sha256": hex::encode(id.sha256),
        "warnings": report.warnings,
    })
}

/// Imports maps with no cache, and remembers which files they are made of.
struct MapChecker<'a> {
    args: &'a Args,
    sources: Arc<SourceRecorder>,
}

/// Holds the canonical path of each file that has been read, or that a map names.
#[derive(Default)]
struct SourceRecorder(Mutex<BTreeSet<PathBuf>>);

impl ImportObserver for SourceRecorder {
    fn will_read(&self, path: &Path) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).extend(canonical(path));
    }

    fn will_bake(&self, name: &str) -> BakeProgress {
        ProgressOutput::for_stderr().will_bake(name)
    }

    /// No map is kept in use, so this is told of every map's warnings.
    fn warn(&self, map: &Path, warning: &str) {
        _ = writeln!(stderr(), "{}: warning: {warning}", printable_path(map));
    }
}

impl<'a> MapChecker<'a> {
    fn new(args: &'a Args) -> anyhow::Result<Self> {
        if let Some(path) = &args.picture {
            let is_png = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png"));
            ensure!(is_png, "{}: --picture names the file to write, which must end in .png", path.display());
        }
        Ok(Self { args, sources: Arc::default() })
    }

    fn import(&self, file: &Path) -> Result<ImportedMap, ConfigError> {
        if self.args.picture.is_some() {
            // An import does not read what only hidden nodes use, or what comes after a fault.
            sidecar_files(file).iter().for_each(|sidecar| self.sources.will_read(sidecar));
        }
        let importer = MapImporter::default().observed_by(self.sources.clone());
        importer.import(file, self.args.map_scale.unwrap_or_default())
    }

    fn save_picture(&self, path: &Path, png: &[u8]) -> anyhow::Result<()> {
        let sources = self.sources.0.lock().unwrap_or_else(PoisonError::into_inner);
        let is_source = canonical(path).is_some_and(|path| sources.contains(&path));
        let shown = printable_path(path);
        ensure!(!is_source, "{shown}: this file is part of a map; give --picture another name");
        fs::write(path, png).with_context(|| format!("{shown}: cannot write the picture"))
    }
}

/// The canonical path of a file. One that is missing has one too, as a picture must not become its texture.
fn canonical(file: &Path) -> Option<PathBuf> {
    let in_folder =
        || Some(std::path::absolute(file).ok()?.parent()?.canonicalize().ok()?.join(file.file_name()?));
    file.canonicalize().ok().or_else(in_folder)
}

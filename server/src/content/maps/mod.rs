//! Finds the shooter's maps: built in, in a file, or in a folder.

mod bake_cache;
mod importer;
mod source_files;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use importer::{BakeProgress, ImportObserver, MapImporter, read_map};
use sortie_core::{Attachment, FileId, clean_text};
use sortie_games::{MapScale, ModeName};
use sortie_map::Builtin;
use sortie_map_import::ImportedMap;
use sortie_protocol::MAX_NAME_CHARS;
use sortie_shooter::MapChoice;
pub use source_files::sidecar_files;

use super::folder::files_in_order;
use crate::ConfigError;

/// Every map of a folder is baked at start and stays in memory.
const MAX_MAPS_IN_FOLDER: usize = 128;

/// What a host has asked a room to play on. The default is the mode's own maps or levels.
#[derive(Clone, Copy, Debug, Default)]
pub struct MapRequest<'a> {
    /// For the shooter and the campaign, a built-in map, a glTF file or a folder of them. For the crypt, a
    /// built-in level to begin at, a level file or a folder of them.
    pub name: Option<&'a str>,
    /// The scale of that glTF file, or of each one in that folder.
    pub scale: MapScale,
}

impl<'a> MapRequest<'a> {
    /// A request for that map, at the size that it has.
    pub fn unscaled(name: Option<&'a str>) -> Self {
        Self { name, scale: MapScale::default() }
    }

    /// Refuses a scale that would change nothing in that mode, as its host expects it to.
    pub fn check_scale(self, mode: ModeName) -> Result<(), ConfigError> {
        let cause = match (mode, self.name) {
            _ if self.scale == MapScale::default() => return Ok(()),
            (ModeName::Flight | ModeName::Crypt, _) => format!("{} plays on none", mode.as_str()),
            (_, None) => "none is named with it".into(),
            (_, Some(name)) if builtin_named(name).is_some() => format!("{:?} is built in", name.trim()),
            (_, Some(_)) => return Ok(()),
        };
        Err(ConfigError::Setting(format!("a scale is for a map file (.glb or .gltf), and {cause}")))
    }

    /// Whether the request is for a folder, and not for a built-in map of the same name.
    pub fn is_folder(self) -> bool {
        self.name.is_some_and(|name| is_path(name) && Path::new(name).is_dir())
    }
}

/// A map that a room can play.
pub(super) struct HostedMap {
    pub(super) choice: MapChoice,
    /// The file that clients fetch, unless the map is built in.
    pub(super) download: Option<(FileId, Arc<[u8]>)>,
}

/// The maps that a host has chosen, or every built-in map if none is chosen. Each is fully loaded, so that
/// starting a round on it inside a tick is quick.
pub(super) fn choose_maps(map: MapRequest, importer: &MapImporter) -> Result<Vec<HostedMap>, ConfigError> {
    let files = match map.name {
        None => return Ok(Builtin::all().iter().map(|map| host_builtin(map.name)).collect()),
        Some(name) if !is_path(name) => return Ok(vec![host_builtin(&name.trim().to_lowercase())]),
        Some(folder) if map.is_folder() => rotation(Path::new(folder), importer)?,
        Some(file) => vec![file.into()],
    };
    files.iter().map(|file| host_file(file, map.scale, importer)).collect()
}

/// The map files in a folder, in the order of play. There may be none.
pub fn map_files(folder: &Path) -> Result<Vec<PathBuf>, ConfigError> {
    let files = files_in_order(folder, &["glb", "gltf"])?;
    if files.len() > MAX_MAPS_IN_FOLDER {
        let cause = format!("this folder has {} maps, over the limit of {MAX_MAPS_IN_FOLDER}", files.len());
        return Err(ConfigError::file(folder, cause));
    }
    Ok(files)
}

fn rotation(folder: &Path, importer: &MapImporter) -> Result<Vec<PathBuf>, ConfigError> {
    importer.observer().will_read(folder);
    let files = map_files(folder)?;
    if files.is_empty() {
        return Err(ConfigError::file(folder, "this folder has no .glb or .gltf map in it"));
    }
    Ok(files)
}

fn builtin_named(typed: &str) -> Option<&'static Builtin> {
    Builtin::named(&typed.trim().to_lowercase())
}

/// Whether `--map` means a file or a folder, and not a built-in map or a typo in the name of one.
fn is_path(map: &str) -> bool {
    builtin_named(map).is_none() && (map.contains(['.', '/', '\\']) || Path::new(map).exists())
}

/// The name by which players know the map in a file.
fn name_of(file: &Path) -> String {
    clean_text(&file.file_stem().unwrap_or_default().to_string_lossy(), MAX_NAME_CHARS)
}

fn host_builtin(name: &str) -> HostedMap {
    // An unknown name is reported when the round's set-up document is checked.
    if let Some(Ok(map)) = Builtin::named(name).map(Builtin::load) {
        map.occluders.build();
    }
    HostedMap { choice: name.into(), download: None }
}

fn host_file(path: &Path, scale: MapScale, importer: &MapImporter) -> Result<HostedMap, ConfigError> {
    let ImportedMap { id, file, .. } = importer.import(path, scale)?;
    file.map.occluders.build();
    let download = Some((id, file.bytes.clone()));
    Ok(HostedMap { choice: MapChoice::from_file(name_of(path), Attachment::new(id, file)), download })
}

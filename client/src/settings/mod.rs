//! The player's settings, key bindings and progress, which are saved in the data folder.

mod bindings;
mod crosshair;
mod editable_toml;
mod game_memory;
mod preferences;
mod progress;
mod repair;
mod store;
#[cfg(test)]
mod tests;

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Context;
use bevy::prelude::*;
use bevy::window::ExitSystems;

pub(crate) use self::bindings::{Action, BindingConflict, Bindings, Device, InputSource, StickDirection};
pub(crate) use self::crosshair::{CrosshairColour, CrosshairStyle};
pub(crate) use self::game_memory::{GameKind, RememberedGame};
pub(crate) use self::preferences::{ButtonMode, OcclusionMode, Quality, Scheme, Settings};
pub(crate) use self::progress::Progress;
use self::store::{FileStore, Persisted};

/// The shortest time between saves, as a slider changes its value in every frame that it is dragged.
const SAVE_AT_MOST_EVERY: Duration = Duration::from_secs(1);
/// A save that failed, as on a full disk, is tried again this much later, and on quitting.
const RETRY_AFTER: Duration = Duration::from_secs(15);

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<FileWarnings>();
    app.add_plugins((persist::<Settings>, persist::<Progress>));
}

/// Loads a resource now, and saves it whenever it has changed.
fn persist<T: Persisted + Resource>(app: &mut App) {
    let mut store = FileStore::<T>::new(&app.world().resource::<DataDir>().0);
    let loaded = app.world_mut().resource_mut::<FileWarnings>().collect_from(|warnings| store.load(warnings));
    app.insert_resource(loaded);
    app.insert_resource(Autosave { store, next_save_at: Duration::ZERO });
    app.add_systems(Last, save_if_due::<T>.after(ExitSystems));
}

/// The file of the resource `T`, and the earliest time for its next save.
#[derive(Resource)]
struct Autosave<T: Persisted + Resource> {
    store: FileStore<T>,
    next_save_at: Duration,
}

fn save_if_due<T: Persisted + Resource>(
    value: Res<T>,
    time: Res<Time<Real>>,
    exit: MessageReader<AppExit>,
    mut autosave: ResMut<Autosave<T>>,
    mut warnings: ResMut<FileWarnings>,
) {
    let is_due = time.elapsed() >= autosave.next_save_at || !exit.is_empty();
    if is_due && autosave.store.has_unsaved_changes(&value) {
        let is_saved = warnings.collect_from(|warnings| autosave.store.save(&value, warnings));
        autosave.next_save_at = time.elapsed() + if is_saved { SAVE_AT_MOST_EVERY } else { RETRY_AFTER };
    }
}

/// Warnings about the stored files that the player has yet to see.
#[derive(Resource, Default)]
pub(crate) struct FileWarnings(pub(crate) Vec<String>);

impl FileWarnings {
    /// Runs `work` and keeps the warnings that it adds. They are printed too, as the game may end before it
    /// has a window to show them in.
    fn collect_from<T>(&mut self, work: impl FnOnce(&mut Vec<String>) -> T) -> T {
        let earlier = self.0.len();
        let result = work(&mut self.0);
        for warning in &self.0[earlier..] {
            crate::stderr::print(warning);
        }
        result
    }
}

/// The folder that holds settings, progress and known servers.
#[derive(Resource, Clone)]
pub(crate) struct DataDir(pub(crate) PathBuf);

impl DataDir {
    /// The folder that the player chose, or else the platform's usual one.
    pub(crate) fn new(chosen: Option<PathBuf>) -> anyhow::Result<Self> {
        chosen
            .or_else(crate::platform::usual_data_dir)
            .map(Self)
            .context("This user has no home folder; give --data-dir.")
    }
}

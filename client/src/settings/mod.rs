//! The player's choices and progress, and keeping them in the data folder.

mod file;
mod progress;
#[cfg(test)]
mod tests;

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Context;
use bevy::prelude::*;
use bevy::window::ExitSystems;
use serde::{Deserialize, Deserializer, Serialize};
use sortie_core::clean_text;
use sortie_protocol::MAX_NAME_CHARS;

use self::file::{Keeper, Kept};
pub(crate) use self::progress::{Progress, has_difficulty};
use crate::theme::PLAYER_COLOURS;

/// A slider changes its value in every frame that it is dragged.
const SAVE_AT_MOST_EVERY: Duration = Duration::from_secs(1);

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<FileTroubles>().add_plugins((keep::<Settings>, keep::<Progress>));
}

/// Loads a resource now, and saves it whenever it has changed.
fn keep<T: Kept + Resource + Clone + PartialEq>(app: &mut App) {
    let mut keeper = Keeper::new::<T>(&app.world().resource::<DataDir>().0);
    let mut saved: T = app.world_mut().resource_mut::<FileTroubles>().gather(|found| keeper.load(found));
    let mut due = Duration::ZERO;
    app.insert_resource(saved.clone());
    let save = move |value: Res<T>,
                     time: Res<Time<Real>>,
                     exit: MessageReader<AppExit>,
                     mut troubles: ResMut<FileTroubles>| {
        if *value != saved && (time.elapsed() >= due || !exit.is_empty()) {
            troubles.gather(|found| keeper.save(&*value, found));
            (saved, due) = (value.clone(), time.elapsed() + SAVE_AT_MOST_EVERY);
        }
    };
    app.add_systems(Last, save.after(ExitSystems));
}

/// What has gone wrong with the files, in sentences that the player has yet to see.
#[derive(Resource, Default)]
pub(crate) struct FileTroubles(pub(crate) Vec<String>);

impl FileTroubles {
    /// They are printed too, as the game may end before it has a window to show them in.
    fn gather<T>(&mut self, work: impl FnOnce(&mut Vec<String>) -> T) -> T {
        let known = self.0.len();
        let result = work(&mut self.0);
        self.0[known..].iter().for_each(|trouble| eprintln!("{trouble}"));
        result
    }
}

/// The folder that keeps settings, progress and known servers.
#[derive(Resource, Clone)]
pub(crate) struct DataDir(pub(crate) PathBuf);

impl DataDir {
    pub(crate) fn new(chosen: Option<PathBuf>) -> anyhow::Result<Self> {
        let usual =
            || directories::ProjectDirs::from("", "", "sortie").map(|dirs| dirs.data_dir().to_owned());
        chosen.or_else(usual).map(Self).context("This user has no home folder; give --data-dir.")
    }
}

#[derive(Resource, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Settings {
    pub(crate) name: String,
    /// An index into the theme's player colours. With none it goes by seat, so that friends differ.
    #[serde(deserialize_with = "nearest_colour")]
    pub(crate) colour: Option<u8>,
    pub(crate) sensitivity: f32,
    pub(crate) invert_look: bool,
    /// From top to bottom.
    pub(crate) field_of_view_deg: f32,
    pub(crate) scheme: Scheme,
    pub(crate) camera_cure: CameraCure,
    pub(crate) master_volume: f32,
    pub(crate) effects_volume: f32,
    pub(crate) music_volume: f32,
    pub(crate) quality: Quality,
    pub(crate) fullscreen: bool,
    pub(crate) interface_scale: f32,
    pub(crate) reduce_shake: bool,
    pub(crate) reduce_flashes: bool,
    pub(crate) bindings: crate::controls::Bindings,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            name: "Player".into(),
            colour: None,
            sensitivity: 1.0,
            invert_look: false,
            field_of_view_deg: 60.0,
            scheme: Scheme::Modern,
            camera_cure: CameraCure::Fade,
            master_volume: 0.7,
            effects_volume: 1.0,
            music_volume: 0.7,
            quality: Quality::Medium,
            fullscreen: false,
            interface_scale: 1.0,
            reduce_shake: false,
            reduce_flashes: false,
            bindings: default(),
        }
    }
}

impl Settings {
    pub(crate) const SENSITIVITY: RangeInclusive<f32> = 0.1..=4.0;
    pub(crate) const FIELD_OF_VIEW_DEG: RangeInclusive<f32> = 40.0..=100.0;
    pub(crate) const VOLUME: RangeInclusive<f32> = 0.0..=1.0;
    pub(crate) const INTERFACE_SCALE: RangeInclusive<f32> = 0.7..=1.5;
}

impl Kept for Settings {
    const FILE: &str = "settings.toml";

    fn mend(&mut self) {
        let usual = Self::default();
        self.name = clean_text(&self.name, MAX_NAME_CHARS);
        for (value, range, usual) in [
            (&mut self.sensitivity, Self::SENSITIVITY, usual.sensitivity),
            (&mut self.field_of_view_deg, Self::FIELD_OF_VIEW_DEG, usual.field_of_view_deg),
            (&mut self.master_volume, Self::VOLUME, usual.master_volume),
            (&mut self.effects_volume, Self::VOLUME, usual.effects_volume),
            (&mut self.music_volume, Self::VOLUME, usual.music_volume),
            (&mut self.interface_scale, Self::INTERFACE_SCALE, usual.interface_scale),
        ] {
            *value = if value.is_nan() { usual } else { value.clamp(*range.start(), *range.end()) };
        }
    }
}

fn nearest_colour<'de, D: Deserializer<'de>>(file: D) -> Result<Option<u8>, D::Error> {
    Ok(Some(i64::deserialize(file)?.clamp(0, PLAYER_COLOURS.len() as i64 - 1) as u8))
}

/// The shooter's controls.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Scheme {
    Modern,
    Classic,
}

/// What the shooter's camera does when scenery hides the player.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum CameraCure {
    Fade,
    Rise,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Quality {
    Low,
    Medium,
    High,
}

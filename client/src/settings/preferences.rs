//! The contents of `settings.toml`: everything that the settings screens change.

use std::ops::RangeInclusive;

use bevy::prelude::*;
use serde::{Deserialize, Deserializer, Serialize};
use sortie_core::clean_text;
use sortie_protocol::MAX_NAME_CHARS;
use toml::Value;

use super::store::Persisted;
use super::{Action, Bindings, CrosshairColour, CrosshairStyle, Device};
use crate::platform::IS_BROWSER;
use crate::theme::PLAYER_COLOURS;

/// The player's preferences. Each field's name is its key in the file.
#[derive(Resource, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Settings {
    /// It is empty until the player has been asked for one.
    pub(crate) name: String,
    /// An index into the theme's player colours. With none the colour follows the seat, so that friends
    /// differ.
    #[serde(deserialize_with = "nearest_colour")]
    pub(crate) colour: Option<u8>,
    pub(crate) sensitivity: f32,
    /// How far a finger turns the view. `sensitivity` is for the mouse and the gamepad.
    pub(crate) touch_sensitivity: f32,
    pub(crate) invert_look: bool,
    /// The vertical field of view.
    pub(crate) field_of_view_deg: f32,
    pub(crate) scheme: Scheme,
    pub(crate) camera_cure: OcclusionMode,
    pub(crate) master_volume: f32,
    pub(crate) effects_volume: f32,
    pub(crate) music_volume: f32,
    pub(crate) quality: Quality,
    pub(crate) fullscreen: bool,
    pub(crate) interface_scale: f32,
    pub(crate) reduce_shake: bool,
    pub(crate) reduce_flashes: bool,
    /// Whether a player who is killed is shown it through their killer's eyes.
    pub(crate) kill_cam: bool,
    /// A factor on how far the view turns while it is zoomed. At 1, the picture moves as fast as it does unzoomed.
    pub(crate) zoom_sensitivity: f32,
    pub(crate) sprint_mode: ButtonMode,
    pub(crate) crouch_mode: ButtonMode,
    pub(crate) crosshair_style: CrosshairStyle,
    /// A factor on the crosshair's usual size.
    pub(crate) crosshair_size: f32,
    pub(crate) crosshair_colour: CrosshairColour,
    /// Whether the ghost of a best run is shown. Runs are kept either way.
    pub(crate) ghosts: bool,
    /// The cap on recorded replays, of solo play and hosted games together. With 0, none is stored.
    pub(crate) replay_megabytes: u32,
    pub(crate) bindings: Bindings,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            name: String::new(),
            colour: None,
            sensitivity: 1.0,
            touch_sensitivity: 1.0,
            invert_look: false,
            field_of_view_deg: 60.0,
            scheme: Scheme::Modern,
            camera_cure: OcclusionMode::Fade,
            master_volume: 0.7,
            effects_volume: 1.0,
            music_volume: 0.7,
            quality: if IS_BROWSER { Quality::Low } else { Quality::Medium },
            fullscreen: false,
            interface_scale: 1.0,
            reduce_shake: false,
            reduce_flashes: false,
            kill_cam: true,
            zoom_sensitivity: 1.0,
            sprint_mode: ButtonMode::Auto,
            crouch_mode: ButtonMode::Auto,
            crosshair_style: CrosshairStyle::Cross,
            crosshair_size: 1.0,
            crosshair_colour: CrosshairColour::White,
            ghosts: true,
            replay_megabytes: 500,
            bindings: default(),
        }
    }
}

impl Settings {
    pub(crate) const SENSITIVITY: RangeInclusive<f32> = 0.1..=4.0;
    pub(crate) const ZOOM_SENSITIVITY: RangeInclusive<f32> = 0.2..=2.0;
    pub(crate) const CROSSHAIR_SIZE: RangeInclusive<f32> = 0.5..=2.0;
    pub(crate) const FIELD_OF_VIEW_DEG: RangeInclusive<f32> = 40.0..=100.0;
    pub(crate) const VOLUME: RangeInclusive<f32> = 0.0..=1.0;
    pub(crate) const INTERFACE_SCALE: RangeInclusive<f32> = 0.7..=1.5;
}

impl Persisted for Settings {
    const FILE: &str = "settings.toml";

    fn sanitise(&mut self) {
        let defaults = Self::default();
        self.name = clean_text(&self.name, MAX_NAME_CHARS);
        for (value, range, fallback) in [
            (&mut self.sensitivity, Self::SENSITIVITY, defaults.sensitivity),
            (&mut self.touch_sensitivity, Self::SENSITIVITY, defaults.touch_sensitivity),
            (&mut self.zoom_sensitivity, Self::ZOOM_SENSITIVITY, defaults.zoom_sensitivity),
            (&mut self.crosshair_size, Self::CROSSHAIR_SIZE, defaults.crosshair_size),
            (&mut self.field_of_view_deg, Self::FIELD_OF_VIEW_DEG, defaults.field_of_view_deg),
            (&mut self.master_volume, Self::VOLUME, defaults.master_volume),
            (&mut self.effects_volume, Self::VOLUME, defaults.effects_volume),
            (&mut self.music_volume, Self::VOLUME, defaults.music_volume),
            (&mut self.interface_scale, Self::INTERFACE_SCALE, defaults.interface_scale),
        ] {
            *value = if value.is_nan() { fallback } else { value.clamp(*range.start(), *range.end()) };
        }
    }

    fn merge(&mut self, before: &Self, after: &Self) {
        // The pattern has no `..`, so a new setting does not compile until it is listed here.
        macro_rules! take_changed {
            ($($field:ident),*) => {
                let Self { $($field,)* bindings: _ } = after;
                $(if *$field != before.$field {
                    self.$field.clone_from($field);
                })*
            };
        }
        take_changed! {
            name, colour, sensitivity, invert_look, field_of_view_deg, scheme, camera_cure, master_volume,
            effects_volume, music_volume, quality, fullscreen, interface_scale, reduce_shake, reduce_flashes,
            touch_sensitivity, zoom_sensitivity, sprint_mode, crouch_mode, crosshair_style, crosshair_size,
            kill_cam, crosshair_colour, ghosts, replay_megabytes
        }
        self.bindings.merge(&before.bindings, &after.bindings, self.scheme);
    }

    fn expected(key: &str, entry: Option<&str>) -> Option<String> {
        let number =
            |range: RangeInclusive<f32>| format!("a number from {} to {}", range.start(), range.end());
        Some(match (key, entry) {
            ("name", _) => "text in quotes".into(),
            ("colour", _) => format!("a whole number from 0 to {}", PLAYER_COLOURS.len() - 1),
            ("sensitivity" | "touch_sensitivity", _) => number(Self::SENSITIVITY),
            ("zoom_sensitivity", _) => number(Self::ZOOM_SENSITIVITY),
            ("crosshair_size", _) => number(Self::CROSSHAIR_SIZE),
            ("field_of_view_deg", _) => number(Self::FIELD_OF_VIEW_DEG),
            ("master_volume" | "effects_volume" | "music_volume", _) => number(Self::VOLUME),
            ("interface_scale", _) => number(Self::INTERFACE_SCALE),
            ("invert_look" | "kill_cam" | "ghosts" | "fullscreen" | "reduce_shake" | "reduce_flashes", _) => {
                "true or false".into()
            }
            ("replay_megabytes", _) => "a whole number, or 0 for no replays".into(),
            ("scheme", _) => r#""modern" or "classic""#.into(),
            ("sprint_mode" | "crouch_mode", _) => r#""auto", "hold" or "toggle""#.into(),
            ("crosshair_style", _) => r#""cross", "open_cross", "dot" or "ring""#.into(),
            ("crosshair_colour", _) => r#""white", "green", "cyan", "yellow" or "magenta""#.into(),
            ("camera_cure", _) => r#""fade" or "rise""#.into(),
            ("quality", _) => r#""low", "medium" or "high""#.into(),
            ("bindings", None) => "a table of actions".into(),
            ("bindings", Some(action)) if Value::from(action).try_into::<Action>().is_ok() => {
                r#"a list such as [{ key = "KeyJ" }, { pad = "South" }]"#.into()
            }
            _ => return None,
        })
    }
}

/// Reads a colour's index, and clamps it to the colours that exist.
fn nearest_colour<'de, D: Deserializer<'de>>(file: D) -> Result<Option<u8>, D::Error> {
    Ok(Some(i64::deserialize(file)?.clamp(0, PLAYER_COLOURS.len() as i64 - 1) as u8))
}

/// The shooter's control scheme.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Scheme {
    Modern,
    Classic,
}

/// Whether a button acts while it is held, or switches on and off with each press.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum ButtonMode {
    /// A key is held. A button on a gamepad or a touch screen toggles, as its thumb is needed elsewhere.
    Auto,
    Hold,
    Toggle,
}

impl ButtonMode {
    pub(crate) fn toggles_on(self, device: Device) -> bool {
        match self {
            Self::Auto => device != Device::Keyboard,
            Self::Hold => false,
            Self::Toggle => true,
        }
    }
}

/// What the shooter's camera does when scenery hides the player.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum OcclusionMode {
    Fade,
    Rise,
}

/// The level of graphics quality.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Quality {
    Low,
    Medium,
    High,
}

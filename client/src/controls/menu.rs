//! The keys that navigate menus. They cannot be rebound, so no choice of keys locks a player out.

use bevy::prelude::*;

use super::devices::DeviceState;
use crate::settings::{InputSource, StickDirection};

const REPEAT_AFTER_S: f32 = 0.45;
const REPEAT_EVERY_S: f32 = 0.09;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum MenuKey {
    Up,
    Down,
    Left,
    Right,
    Confirm,
    Back,
}

impl MenuKey {
    /// Whether a keyboard key is one of the menu keys.
    pub(crate) fn is_given_by(key: KeyCode) -> bool {
        Self::of(InputSource::Key(key)).is_some()
    }

    fn of(source: InputSource) -> Option<Self> {
        use InputSource::{Key, Pad, Stick};
        Some(match source {
            Key(KeyCode::ArrowUp) | Pad(GamepadButton::DPadUp) | Stick(StickDirection::Up) => Self::Up,
            Key(KeyCode::ArrowDown) | Pad(GamepadButton::DPadDown) | Stick(StickDirection::Down) => {
                Self::Down
            }
            Key(KeyCode::ArrowLeft) | Pad(GamepadButton::DPadLeft) | Stick(StickDirection::Left) => {
                Self::Left
            }
            Key(KeyCode::ArrowRight) | Pad(GamepadButton::DPadRight) | Stick(StickDirection::Right) => {
                Self::Right
            }
            Key(KeyCode::Enter | KeyCode::NumpadEnter) | Pad(GamepadButton::South) => Self::Confirm,
            Key(KeyCode::Escape) | Pad(GamepadButton::East | GamepadButton::Start) => Self::Back,
            _ => return None,
        })
    }
}

/// Repeats a held direction. It holds that source, and the seconds until it repeats.
#[derive(Default)]
pub(super) struct KeyRepeat(Option<(InputSource, f32)>);

impl KeyRepeat {
    /// The menu keys of a frame that lasted `seconds`, with any repeat.
    pub(super) fn keys(&mut self, state: &DeviceState, seconds: f32) -> Vec<MenuKey> {
        let mut keys = Vec::new();
        self.0.take_if(|(source, _)| !state.held.contains(source));
        if let Some((source, wait_s)) = &mut self.0 {
            *wait_s -= seconds;
            if *wait_s <= 0.0 {
                *wait_s = REPEAT_EVERY_S;
                keys.extend(MenuKey::of(*source));
            }
        }
        for &source in &state.pressed {
            let Some(key) = MenuKey::of(source) else { continue };
            keys.push(key);
            self.0 = (!matches!(key, MenuKey::Confirm | MenuKey::Back)).then_some((source, REPEAT_AFTER_S));
        }
        keys
    }
}

//! The keys that navigate menus. They cannot be rebound, so no choice of keys locks a player out.

use bevy::prelude::*;

use super::devices::DeviceState;
use crate::settings::{InputSource, StickDirection};

const REPEAT_AFTER_S: f32 = 0.45;
const REPEAT_EVERY_S: f32 = 0.09;
/// A direction counts as held for long once it has repeated this often.
const LONG_HOLD_REPEATS: u32 = 10;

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

/// Repeats a held direction.
#[derive(Default)]
pub(super) struct KeyRepeat(Option<HeldDirection>);

struct HeldDirection {
    source: InputSource,
    /// The time until it next repeats.
    wait_s: f32,
    repeats: u32,
}

impl KeyRepeat {
    /// The menu keys of a frame that lasted `seconds`, with any repeat.
    pub(super) fn keys(&mut self, state: &DeviceState, seconds: f32) -> Vec<MenuKey> {
        let mut keys = Vec::new();
        self.0.take_if(|held| !state.held.contains(&held.source));
        if let Some(held) = &mut self.0 {
            held.wait_s -= seconds;
            if held.wait_s <= 0.0 {
                held.wait_s = REPEAT_EVERY_S;
                held.repeats += 1;
                keys.extend(MenuKey::of(held.source));
            }
        }
        for &source in &state.pressed {
            let Some(key) = MenuKey::of(source) else { continue };
            keys.push(key);
            let is_direction = !matches!(key, MenuKey::Confirm | MenuKey::Back);
            self.0 = is_direction.then_some(HeldDirection { source, wait_s: REPEAT_AFTER_S, repeats: 0 });
        }
        keys
    }

    pub(super) fn is_held_long(&self) -> bool {
        self.0.as_ref().is_some_and(|held| held.repeats >= LONG_HOLD_REPEATS)
    }
}

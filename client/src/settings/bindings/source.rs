//! The keys, buttons and gestures that an action can be bound to.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

/// A kind of input device. An action has bindings on each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Device {
    /// The keyboard and the mouse together.
    #[default]
    Keyboard,
    Gamepad,
    Touch,
}

/// Something that a player can press.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum InputSource {
    Key(KeyCode),
    Mouse(MouseButton),
    /// A notch of the mouse wheel in either direction. It counts as pressed, and never as held.
    Wheel,
    Pad(GamepadButton),
    /// The left stick, pushed most of the way in one direction.
    Stick(StickDirection),
    /// A touch anywhere on the screen except on a button.
    Touch,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum StickDirection {
    Up,
    Down,
    Left,
    Right,
}

impl InputSource {
    pub(crate) fn device(self) -> Device {
        match self {
            Self::Key(_) | Self::Mouse(_) | Self::Wheel => Device::Keyboard,
            Self::Pad(_) | Self::Stick(_) => Device::Gamepad,
            Self::Touch => Device::Touch,
        }
    }
}

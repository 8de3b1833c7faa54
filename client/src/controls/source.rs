//! The things that can be pressed, and what to call them.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::KeyboardLayout;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Device {
    /// With the mouse.
    #[default]
    Keyboard,
    Gamepad,
    Touch,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Source {
    Key(KeyCode),
    Mouse(MouseButton),
    /// A notch either way. It is pressed, and never held.
    Wheel,
    Pad(GamepadButton),
    /// The left stick, pushed well over.
    Stick(Way),
    /// Anywhere on the screen but a button.
    Touch,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Way {
    Up,
    Down,
    Left,
    Right,
}

impl Source {
    pub(super) fn device(self) -> Device {
        match self {
            Self::Key(_) | Self::Mouse(_) | Self::Wheel => Device::Keyboard,
            Self::Pad(_) | Self::Stick(_) => Device::Gamepad,
            Self::Touch => Device::Touch,
        }
    }

    pub(super) fn name(self, layout: &KeyboardLayout) -> String {
        use GamepadButton as Pad;
        let name = match self {
            Self::Key(KeyCode::Escape) => "Esc",
            Self::Key(key) => return layout.marking(key).map_or_else(|| key_name(key), String::from),
            Self::Mouse(MouseButton::Other(number)) => return format!("Mouse {number}"),
            Self::Mouse(button) => return format!("{button:?} click"),
            Self::Wheel => "Wheel",
            Self::Pad(Pad::South) => "A",
            Self::Pad(Pad::East) => "B",
            Self::Pad(Pad::West) => "X",
            Self::Pad(Pad::North) => "Y",
            Self::Pad(Pad::LeftTrigger) => "LB",
            Self::Pad(Pad::RightTrigger) => "RB",
            Self::Pad(Pad::LeftTrigger2) => "LT",
            Self::Pad(Pad::RightTrigger2) => "RT",
            Self::Pad(Pad::LeftThumb) => "L3",
            Self::Pad(Pad::RightThumb) => "R3",
            Self::Pad(button) => return format!("{button:?}").replace("DPad", "Pad "),
            Self::Stick(way) => return format!("Stick {way:?}"),
            Self::Touch => "Touch",
        };
        name.into()
    }
}

/// The name of a key that is the same in every layout.
fn key_name(key: KeyCode) -> String {
    let code = format!("{key:?}");
    if let Some(direction) = code.strip_prefix("Arrow") {
        return direction.into();
    }
    let sided =
        ["Left", "Right"].iter().find_map(|side| Some(format!("{side} {}", code.strip_suffix(side)?)));
    sided.unwrap_or(code)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_are_named_as_people_say_them() {
        let keys = [KeyCode::KeyW, KeyCode::Digit1, KeyCode::ArrowLeft, KeyCode::ShiftLeft, KeyCode::Space];
        assert_eq!(
            keys.map(|key| Source::Key(key).name(&default())),
            ["W", "1", "Left", "Left Shift", "Space"]
        );
    }
}

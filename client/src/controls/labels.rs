//! The names that the player sees for keys and buttons.

use bevy::prelude::*;

use super::KeyboardLayout;
use crate::settings::{Action, BindingConflict, Bindings, Device, InputSource, Scheme};

impl Bindings {
    /// The label of the action's first key or button on that device, or "none" if it has none. A touch
    /// screen's buttons are named after their actions.
    pub(crate) fn describe(
        &self,
        action: Action,
        device: Device,
        scheme: Scheme,
        layout: &KeyboardLayout,
    ) -> String {
        if (action, device) == (Action::Ping, Device::Gamepad)
            && let Some(button) = self.swap_or_ping_button(scheme)
        {
            return format!("Hold {}", button.label(layout));
        }
        if device == Device::Gamepad
            && let Some(button) = self.d_pad_pick_button(action, scheme)
        {
            return format!("{} + {}", self.pick_chord_button(scheme).label(layout), button.label(layout));
        }
        match self.first_source(action, device, scheme) {
            Some(source) => source.label(layout),
            None if device == Device::Touch => action.label().into(),
            None => "none".into(),
        }
    }
}

impl BindingConflict {
    /// A warning for the player.
    pub(crate) fn describe(self, layout: &KeyboardLayout) -> String {
        let source = self.source.label(layout);
        let [owner, action] = [self.owner, self.action].map(Action::label);
        if self.is_shared {
            format!("{source} is in use for both “{owner}” and “{action}”.")
        } else {
            let kind = if self.source.device() == Device::Gamepad { "button" } else { "key" };
            format!("{source} is in use for “{owner}”, so “{action}” has no {kind}.")
        }
    }
}

impl InputSource {
    /// A key is named by what is printed on it, and a gamepad's button as on an Xbox controller.
    pub(super) fn label(self, layout: &KeyboardLayout) -> String {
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
            Self::Stick(direction) => return format!("Stick {direction:?}"),
            Self::Touch => "anywhere",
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
            keys.map(|key| InputSource::Key(key).label(&default())),
            ["W", "1", "Left", "Left Shift", "Space"]
        );
    }
}

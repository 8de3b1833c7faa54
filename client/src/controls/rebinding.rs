//! Binds the next key or button that is pressed to an action.

use bevy::prelude::*;

use super::devices::DeviceState;
use super::{Action, Device, KeyboardLayout};
use crate::settings::{InputSource, Settings};

/// The state of the key bindings screen.
#[derive(Resource, Default)]
pub(crate) struct Rebinding {
    /// The action that the next key or button is to be bound to. Escape and touch cancel.
    pub(crate) action: Option<Action>,
    /// A message about the other actions that the last change took a key from. It is empty if there were
    /// none.
    pub(crate) side_effects: String,
}

impl Rebinding {
    /// Starts to wait for a key for `action`.
    pub(crate) fn of(action: Action) -> Self {
        Self { action: Some(action), ..default() }
    }

    fn finish(&mut self, source: InputSource, settings: &mut Settings, layout: &KeyboardLayout) {
        let Some(action) = self.action.take() else { return };
        if matches!(source, InputSource::Key(KeyCode::Escape) | InputSource::Touch) {
            return;
        }
        let mut sentences = Vec::new();
        for (other, replacement) in settings.bindings.rebind(action, source, settings.scheme) {
            let remaining =
                replacement.or(settings.bindings.first_source(other, source.device(), settings.scheme));
            let outcome = match remaining {
                Some(remaining) => format!("is now on {}", remaining.label(layout)),
                None if source.device() == Device::Gamepad => "now has no button".into(),
                None => "now has no key".into(),
            };
            sentences.push(format!(
                "{} was in use for “{}”, which {outcome}.",
                source.label(layout),
                other.label()
            ));
        }
        self.side_effects = sentences.join(" ");
    }
}

pub(super) fn is_waiting(rebinding: Res<Rebinding>) -> bool {
    rebinding.action.is_some()
}

pub(super) fn bind_first_press(
    state: Res<DeviceState>,
    layout: Res<KeyboardLayout>,
    mut rebinding: ResMut<Rebinding>,
    mut settings: ResMut<Settings>,
) {
    let touch = state.has_finger_landed.then_some(InputSource::Touch);
    if let Some(source) = touch.or(state.pressed.first().copied()) {
        rebinding.finish(source, &mut settings, &layout);
    }
}

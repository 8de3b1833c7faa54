//! Binding the next key or button that is pressed to an action.

use bevy::prelude::*;

use super::source::Source;
use super::{Action, Device, KeyboardLayout};
use crate::settings::Settings;

#[derive(Resource, Default)]
pub(crate) struct Rebinding {
    /// The action that the next key or button is to be bound to. Escape and touch cancel.
    pub(crate) action: Option<Action>,
    /// Tells the player which other actions the last change took its key from. It is empty if none.
    pub(crate) side_effects: String,
}

impl Rebinding {
    pub(crate) fn of(action: Action) -> Self {
        Self { action: Some(action), ..default() }
    }

    pub(super) fn finish(&mut self, source: Source, settings: &mut Settings, layout: &KeyboardLayout) {
        let Some(action) = self.action.take() else { return };
        if matches!(source, Source::Key(KeyCode::Escape) | Source::Touch) {
            return;
        }
        let mut sentences = Vec::new();
        for (rival, replacement) in settings.bindings.rebind(action, source, settings.scheme) {
            let left =
                replacement.or(settings.bindings.first_source(rival, source.device(), settings.scheme));
            let fate = match left {
                Some(left) => format!("is now on {}", left.name(layout)),
                None if source.device() == Device::Gamepad => "now has no button".into(),
                None => "now has no key".into(),
            };
            sentences.push(format!(
                "{} was in use for “{}”, which {fate}.",
                source.name(layout),
                rival.label()
            ));
        }
        self.side_effects = sentences.join(" ");
    }
}

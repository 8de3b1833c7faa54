//! The system's clipboard.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

#[derive(SystemParam)]
pub(crate) struct SystemClipboard<'w>(Option<ResMut<'w, Clipboard>>);

impl SystemClipboard<'_> {
    pub(crate) fn get(&mut self) -> Option<String> {
        self.0.as_mut()?.fetch_text().poll_result()?.ok()
    }

    /// Returns whether the system took the text.
    pub(crate) fn set(&mut self, text: &str) -> bool {
        self.0.as_mut().is_some_and(|clipboard| clipboard.set_text(text).is_ok())
    }
}

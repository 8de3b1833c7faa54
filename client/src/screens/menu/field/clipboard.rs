//! The system's clipboard, or the game's own where the system has none to offer.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use crate::screens::Step;
use crate::screens::menu::Menu;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Refused>().add_systems(Update, store_copy.in_set(Step::Draw));
}

/// The last text that was copied, if the system would not take it.
#[derive(Resource, Default)]
struct Refused(String);

#[derive(SystemParam)]
pub(in crate::screens::menu) struct TextClipboard<'w> {
    system: Option<ResMut<'w, Clipboard>>,
    refused: ResMut<'w, Refused>,
}

impl TextClipboard<'_> {
    pub(in crate::screens::menu) fn get(&mut self) -> String {
        let text = self.system.as_mut().and_then(|system| system.fetch_text().poll_result()?.ok());
        text.unwrap_or_else(|| self.refused.0.clone())
    }

    fn set(&mut self, text: String) {
        let is_taken = self.system.as_mut().is_some_and(|system| system.set_text(&text).is_ok());
        self.refused.0 = if is_taken { String::new() } else { text };
    }
}

fn store_copy(mut menu: ResMut<Menu>, mut clipboard: TextClipboard) {
    if let Some(text) = menu.copied.take() {
        clipboard.set(text);
    }
}

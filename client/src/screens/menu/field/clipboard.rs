//! The system's clipboard, with a fallback inside the game for systems that have none.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use crate::platform::SystemClipboard;
use crate::screens::ScreenSystems;
use crate::screens::menu::Menu;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<FallbackClipboard>().add_systems(Update, store_copy.in_set(ScreenSystems::Draw));
}

/// The last text that was copied, if the system's clipboard refused it.
#[derive(Resource, Default)]
struct FallbackClipboard(String);

#[derive(SystemParam)]
pub(in crate::screens::menu) struct TextClipboard<'w> {
    system: SystemClipboard<'w>,
    fallback: ResMut<'w, FallbackClipboard>,
}

impl TextClipboard<'_> {
    pub(in crate::screens::menu) fn get(&mut self) -> String {
        self.system.get().unwrap_or_else(|| self.fallback.0.clone())
    }

    fn set(&mut self, text: String) {
        let is_taken = self.system.set(&text);
        self.fallback.0 = if is_taken { String::new() } else { text };
    }
}

fn store_copy(mut menu: ResMut<Menu>, mut clipboard: TextClipboard) {
    if let Some(text) = menu.copied.take() {
        clipboard.set(text);
    }
}

//! What a key would type with no modifier.

use winit::event::KeyEvent;
use winit::keyboard::Key;
use winit::platform::modifier_supplement::KeyEventExtModifierSupplement;

pub(crate) fn unmodified_key(event: &KeyEvent) -> Option<char> {
    match event.key_without_modifiers() {
        Key::Character(text) => text.parse().ok(),
        Key::Dead(accent) => accent,
        Key::Named(_) | Key::Unidentified(_) => None,
    }
}

//! What a key would type with no modifier.

use winit::event::KeyEvent;
use winit::keyboard::Key;

/// A browser tells only what the key did type. For a letter that is enough, as Shift changes only its case.
pub(crate) fn unmodified_key(event: &KeyEvent) -> Option<char> {
    let Key::Character(text) = &event.logical_key else { return None };
    text.to_lowercase().parse().ok().filter(|typed: &char| typed.is_alphabetic())
}

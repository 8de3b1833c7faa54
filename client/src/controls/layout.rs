//! The character that is printed on each key of the player's keyboard. A binding names a key by its position,
//! and a prompt names it by that marking.

use std::collections::BTreeMap;

use bevy::prelude::*;
use bevy::winit::converters::convert_physical_key_code;
use bevy::winit::{RawWinitWindowEvent, WinitPlugin};
use winit::event::WindowEvent;

use crate::platform::{SystemLayout, unmodified_key};

/// The keys whose marking depends on the layout, row by row, with what they type on a US keyboard.
#[rustfmt::skip]
const US_LAYOUT: [(&[KeyCode], &str); 4] = {
    use KeyCode::*;
    [
        (&[Backquote, Digit1, Digit2, Digit3, Digit4, Digit5, Digit6, Digit7, Digit8, Digit9, Digit0, Minus, Equal], "`1234567890-="),
        (&[KeyQ, KeyW, KeyE, KeyR, KeyT, KeyY, KeyU, KeyI, KeyO, KeyP, BracketLeft, BracketRight, Backslash], "qwertyuiop[]\\"),
        (&[KeyA, KeyS, KeyD, KeyF, KeyG, KeyH, KeyJ, KeyK, KeyL, Semicolon, Quote], "asdfghjkl;'"),
        (&[IntlBackslash, KeyZ, KeyX, KeyC, KeyV, KeyB, KeyN, KeyM, Comma, Period, Slash, IntlRo, IntlYen], "<zxcvbnm,./\\¥"),
    ]
};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<KeyboardLayout>();
    if app.is_plugin_added::<WinitPlugin>() {
        app.init_resource::<SystemLayout>();
        let follow = follow_system.run_if(resource_changed::<SystemLayout>);
        app.add_systems(PreUpdate, (learn_from_keys, follow).chain().before(super::read_devices));
    }
}

/// The marking of each key. It is the US layout until the system, or a key that is pressed, shows otherwise.
#[derive(Resource, Clone, Debug, PartialEq)]
pub(crate) struct KeyboardLayout(BTreeMap<KeyCode, Keycap>);

#[derive(Clone, Copy, Debug, PartialEq)]
struct Keycap {
    /// What the key types with no modifier.
    plain: char,
    /// The character that names the key in a prompt.
    marking: char,
}

impl Keycap {
    /// A key is known by its digit or its capital, if it has one: on a French keyboard, "&" is the key "1".
    fn new(plain: char, shifted: char) -> Self {
        let is_digit = shifted.is_ascii_digit() && !plain.is_ascii_digit();
        let is_capital = shifted.is_uppercase() && plain.is_lowercase();
        Self { plain, marking: if is_digit || is_capital { shifted } else { plain } }
    }

    /// A key of which only the unshifted character is known.
    fn guess(plain: char) -> Self {
        let capitals = plain.to_uppercase();
        // The capital of "ß" is "SS".
        let shifted = if capitals.len() == 1 { capitals.last() } else { None };
        Self::new(plain, shifted.unwrap_or(plain))
    }
}

impl Default for KeyboardLayout {
    fn default() -> Self {
        let row = |(keys, typed): (&'static [KeyCode], &'static str)| {
            keys.iter().copied().zip(typed.chars().map(Keycap::guess))
        };
        Self(US_LAYOUT.into_iter().flat_map(row).collect())
    }
}

impl KeyboardLayout {
    /// The character on a key, unless it is one such as Space that has a name instead.
    pub(super) fn marking(&self, key: KeyCode) -> Option<char> {
        self.0.get(&key).map(|keycap| keycap.marking)
    }

    /// Records what a key has typed with no modifier. No two keys have the same letter, so the key that was
    /// thought to have it takes this key's old marking. One press of a French Z thus corrects both Z and W.
    pub(super) fn learn(&mut self, key: KeyCode, plain: char) {
        let Some(&old) = self.0.get(&key) else { return };
        // Some layouts type their digits only with Shift.
        if old.plain == plain || old.marking.is_ascii_digit() {
            return;
        }
        for other in self.0.values_mut().filter(|other| other.plain == plain && plain.is_alphabetic()) {
            *other = old;
        }
        self.0.insert(key, Keycap::guess(plain));
    }
}

fn follow_system(system: Res<SystemLayout>, mut layout: ResMut<KeyboardLayout>) {
    let mut new = KeyboardLayout::default();
    for &(key, plain, shifted) in &system.0 {
        if let Some(keycap) = new.0.get_mut(&key) {
            *keycap = Keycap::new(plain, shifted);
        }
    }
    layout.set_if_neq(new);
}

fn learn_from_keys(mut events: MessageReader<RawWinitWindowEvent>, mut layout: ResMut<KeyboardLayout>) {
    for RawWinitWindowEvent { event, .. } in events.read() {
        let WindowEvent::KeyboardInput { event, .. } = event else { continue };
        if let Some(plain) = unmodified_key(event) {
            layout.learn(convert_physical_key_code(event.physical_key), plain);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_is_known_by_its_digit_or_its_capital() {
        let keys = [('z', 'Z'), ('&', '1'), ('1', '!'), ('ù', '%'), ('ß', '?'), ('i', 'İ'), ('ц', 'Ц')];
        assert_eq!(String::from_iter(keys.map(|(a, b)| Keycap::new(a, b).marking)), "Z11ùßİЦ");
    }

    #[test]
    fn a_pressed_key_teaches_its_marking_and_that_of_the_key_that_it_changed_places_with() {
        let markings = |layout: &KeyboardLayout| -> String {
            let keys = [KeyCode::KeyW, KeyCode::KeyZ, KeyCode::Digit1, KeyCode::Space];
            keys.into_iter().filter_map(|key| layout.marking(key)).collect()
        };
        let mut layout = KeyboardLayout::default();
        assert_eq!(markings(&layout), "WZ1");
        for (key, plain) in [(KeyCode::KeyW, 'z'), (KeyCode::Digit1, '&'), (KeyCode::Space, ' ')] {
            layout.learn(key, plain);
        }
        assert_eq!(markings(&layout), "ZW1");
        layout.learn(KeyCode::KeyZ, 'z');
        assert_eq!(layout, KeyboardLayout::default());
    }
}

//! A line of text that can be edited. Bevy's own editor is not used, because it cannot mask a password, and it
//! keeps the text on its node, whereas here the text belongs to the screen.

mod clipboard;
mod keys;
mod selection;
mod view;

use bevy::prelude::*;

pub(super) use self::clipboard::TextClipboard;
pub(super) use self::keys::Modifiers;
pub(super) use self::selection::{CaretMotion, FieldEdit, Selection};
pub(super) use self::view::{FieldText, text_box};

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((clipboard::plugin, view::plugin));
}

/// The state of the field that has the focus. The text itself belongs to the screen.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct FieldEditor {
    pub(super) selection: Selection,
    pub(super) preedit: Preedit,
}

/// The text that an input method is composing. It is shown in the selection's place until it is committed.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Preedit {
    pub(super) text: String,
    /// The byte that the input method's caret is before.
    pub(super) caret: Option<usize>,
}

/// Replaces each character with a bullet, so that a selection fits the masked text as it does the real one.
pub(super) fn mask(text: &str) -> String {
    "•".repeat(text.chars().count())
}

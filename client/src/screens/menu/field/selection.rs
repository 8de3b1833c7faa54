//! The caret and the selection, and what each edit does to them and to the text.

use std::ops::Range;

use unicode_segmentation::UnicodeSegmentation;

/// A distance from the caret, over which an edit moves, selects or erases.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::screens::menu) enum CaretMotion {
    /// One grapheme, such as a letter with its accents.
    LetterBack,
    LetterForward,
    WordBack,
    WordForward,
    ToStart,
    ToEnd,
    /// To a position, given as the number of characters that follow it.
    To(usize),
}

#[derive(Clone, Debug, PartialEq)]
pub(in crate::screens::menu) enum FieldEdit {
    /// Replaces the selection.
    Type(String),
    /// Erases the selection or, if there is none, the text that the motion covers.
    Erase(CaretMotion),
    Move(CaretMotion),
    /// Moves the caret, and leaves the selection's other end where it is.
    Select(CaretMotion),
    /// Selects the word at a position, given as the number of characters that follow it.
    SelectWord(usize),
    SelectAll,
    Copy,
    Cut,
    /// This becomes `Type` only when it leaves the input queue, because a copy may be queued ahead of it.
    Paste,
}

impl FieldEdit {
    /// Types pasted text as one trimmed line. Text from a web page or a terminal often has stray spaces and line breaks.
    pub(in crate::screens::menu) fn paste(copied: &str) -> Self {
        let lines = copied.split(['\r', '\n', '\t']).map(str::trim).filter(|line| !line.is_empty());
        Self::Type(lines.collect::<Vec<_>>().join(" "))
    }
}

/// The selected part of a text. Each end is stored as the number of characters that follow it, so the default is
/// a caret at the end of any text.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(in crate::screens::menu) struct Selection {
    anchor: usize,
    caret: usize,
}

impl Selection {
    /// The byte that the caret is before.
    pub(super) fn caret(self, text: &str) -> usize {
        byte_at(text, self.caret)
    }

    /// The selected bytes.
    pub(super) fn range(self, text: &str) -> Range<usize> {
        byte_at(text, self.anchor.max(self.caret))..byte_at(text, self.anchor.min(self.caret))
    }

    /// Makes an edit. Returns the text for the clipboard, if the edit is a copy or a cut.
    pub(in crate::screens::menu) fn apply(
        &mut self,
        edit: FieldEdit,
        text: &mut String,
        max_chars: usize,
    ) -> Option<String> {
        let selected = self.range(text);
        let is_copied = matches!(edit, FieldEdit::Copy | FieldEdit::Cut) && !selected.is_empty();
        let copied = is_copied.then(|| text[selected.clone()].to_owned());
        match edit {
            FieldEdit::Type(typed) => {
                let kept = text.chars().count() - text[selected.clone()].chars().count();
                let printable = typed.chars().filter(|it| !it.is_control());
                let typed: String = printable.take(max_chars.saturating_sub(kept)).collect();
                if !typed.is_empty() {
                    self.replace(text, selected, &typed);
                }
            }
            FieldEdit::Erase(motion) if selected.is_empty() => {
                let far_end = self.destination(motion, text);
                self.replace(text, far_end.min(selected.start)..far_end.max(selected.end), "");
            }
            FieldEdit::Erase(_) | FieldEdit::Cut => self.replace(text, selected, ""),
            FieldEdit::Move(motion) => {
                let position = match motion {
                    CaretMotion::LetterBack if !selected.is_empty() => selected.start,
                    CaretMotion::LetterForward if !selected.is_empty() => selected.end,
                    _ => self.destination(motion, text),
                };
                *self = Self::of(text, position..position);
            }
            FieldEdit::Select(motion) => self.caret = text[self.destination(motion, text)..].chars().count(),
            FieldEdit::SelectWord(position) => {
                let position = byte_at(text, position);
                let words = text.split_word_bound_indices().take_while(|(start, _)| *start <= position);
                let (start, word) = words.last().unwrap_or_default();
                *self = Self::of(text, start..start + word.len());
            }
            FieldEdit::SelectAll => *self = Self::of(text, 0..text.len()),
            FieldEdit::Copy | FieldEdit::Paste => {}
        }
        copied
    }

    fn of(text: &str, bytes: Range<usize>) -> Self {
        Self { anchor: text[bytes.start..].chars().count(), caret: text[bytes.end..].chars().count() }
    }

    fn replace(&mut self, text: &mut String, bytes: Range<usize>, with: &str) {
        *self = Self::of(text, bytes.end..bytes.end);
        text.replace_range(bytes, with);
    }

    /// The byte at which a motion from the caret ends.
    fn destination(self, motion: CaretMotion, text: &str) -> usize {
        let (before, after) = text.split_at(self.caret(text));
        match motion {
            CaretMotion::LetterBack => before.len() - before.graphemes(true).next_back().map_or(0, str::len),
            CaretMotion::LetterForward => before.len() + after.graphemes(true).next().map_or(0, str::len),
            CaretMotion::WordBack => before.trim_end().trim_end_matches(|it| it != ' ').len(),
            CaretMotion::WordForward => {
                text.len() - after.trim_start().trim_start_matches(|it| it != ' ').len()
            }
            CaretMotion::ToStart => 0,
            CaretMotion::ToEnd => text.len(),
            CaretMotion::To(position) => byte_at(text, position),
        }
    }
}

fn byte_at(text: &str, chars_after: usize) -> usize {
    text.char_indices().rev().take(chars_after).last().map_or(text.len(), |(index, _)| index)
}

#[cfg(test)]
mod tests {
    use sortie_netclient::Address;

    use super::CaretMotion::*;
    use super::FieldEdit::{Cut, Erase, Move, Select, SelectAll, SelectWord, Type};
    use super::{FieldEdit, Selection};

    /// The text after some edits, with a bar for the caret or brackets round the selection.
    fn edited(text: &str, max_chars: usize, edits: impl IntoIterator<Item = FieldEdit>) -> String {
        let mut text = text.to_owned();
        let mut selection = Selection::default();
        for edit in edits {
            selection.apply(edit, &mut text, max_chars);
        }
        let range = selection.range(&text);
        let shown = if range.is_empty() { "|".into() } else { format!("[{}]", &text[range.clone()]) };
        text.replace_range(range, &shown);
        text
    }

    #[test]
    fn edits_happen_at_the_caret_which_stays_within_the_text() {
        assert_eq!(edited("Оля 李", 9, [Move(To(2)), Erase(LetterBack), Type("ьга".into())]), "Ольга| 李");
        let edits =
            [Move(ToStart), Move(LetterBack), Erase(LetterBack), Erase(LetterForward), Move(LetterForward)];
        assert_eq!(edited("李ab", 9, edits), "a|b");
        assert_eq!(
            edited("ab", 9, [Move(LetterBack), Move(ToEnd), Erase(LetterForward), Move(LetterBack)]),
            "a|b"
        );
        assert_eq!(edited("good luck all", 20, [Move(To(3)), Erase(WordBack)]), "good |all");
        assert_eq!(edited("Zoe\u{308}🇫🇷", 9, [Move(LetterBack), Erase(LetterBack)]), "Zo|🇫🇷");
    }

    #[test]
    fn a_selection_grows_from_its_anchor_and_is_what_an_edit_replaces() {
        let text = "good luck all";
        assert_eq!(
            edited(text, 13, [Move(WordBack), Select(WordBack), Select(LetterForward)]),
            "good l[uck ]all"
        );
        assert_eq!(edited(text, 13, [Move(To(8)), Select(ToStart), Select(WordForward)]), "good[ ]luck all");
        assert_eq!(edited(text, 13, [SelectWord(6), Move(LetterForward)]), "good luck| all");
        assert_eq!(edited(text, 13, [SelectWord(6), Type("fortune".into())]), "good fort| all");
        assert_eq!(edited(text, 13, [SelectWord(0), Erase(WordBack)]), "good luck |");
        assert_eq!(edited(text, 13, [SelectAll, FieldEdit::paste("\n")]), "[good luck all]");
        assert_eq!(edited(text, 13, [Cut, SelectAll, Cut, SelectWord(0)]), "|");
    }

    #[test]
    fn a_paste_is_one_clean_line_within_the_limit() {
        assert_eq!(edited("", 99, [FieldEdit::paste(" one\r\n\ttwo\x1b[2J  three\n")]), "one two[2J  three|");
        assert_eq!(edited("<>", 5, [Move(LetterBack), FieldEdit::paste(&"李".repeat(100_000))]), "<李李李|>");
        let address = edited("", 16, [FieldEdit::paste("  \n example.org:7800 \r\n")]);
        assert_eq!(address.trim_end_matches('|').parse::<Address>().unwrap().to_string(), "example.org:7800");
    }
}

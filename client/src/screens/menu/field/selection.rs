//! The caret and the selection, and what each edit does to them and to the text.

use std::ops::Range;

use unicode_segmentation::UnicodeSegmentation;

/// How far an edit reaches from the caret.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::screens::menu) enum Span {
    /// One letter as it is seen, with its accents.
    LetterBack,
    LetterForward,
    WordBack,
    WordForward,
    ToStart,
    ToEnd,
    /// To the place that this many characters follow.
    To(usize),
}

#[derive(Clone, Debug, PartialEq)]
pub(in crate::screens::menu) enum Edit {
    /// Replaces the selection.
    Type(String),
    /// Erases the selection, or this much if there is none.
    Erase(Span),
    Move(Span),
    /// Moves the caret, and leaves the selection's other end where it is.
    Select(Span),
    /// Selects the word at the place that this many characters follow.
    SelectWord(usize),
    SelectAll,
    Copy,
    Cut,
    /// It becomes `Type` when its turn comes, as a copy may be waiting ahead of it.
    Paste,
}

impl Edit {
    /// What is copied from a page or a terminal often has spaces round it, and line breaks in it.
    pub(in crate::screens::menu) fn paste(copied: &str) -> Self {
        let lines = copied.split(['\r', '\n', '\t']).map(str::trim).filter(|line| !line.is_empty());
        Self::Type(lines.collect::<Vec<_>>().join(" "))
    }
}

/// Each end is the number of characters that follow it, so the default is a caret at the end of any text.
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

    /// Returns the text for the clipboard, if the edit gives any.
    pub(in crate::screens::menu) fn apply(
        &mut self,
        edit: Edit,
        text: &mut String,
        max_chars: usize,
    ) -> Option<String> {
        let selected = self.range(text);
        let is_copied = matches!(edit, Edit::Copy | Edit::Cut) && !selected.is_empty();
        let copied = is_copied.then(|| text[selected.clone()].to_owned());
        match edit {
            Edit::Type(typed) => {
                let kept = text.chars().count() - text[selected.clone()].chars().count();
                let printable = typed.chars().filter(|it| !it.is_control());
                let typed: String = printable.take(max_chars.saturating_sub(kept)).collect();
                if !typed.is_empty() {
                    self.replace(text, selected, &typed);
                }
            }
            Edit::Erase(span) if selected.is_empty() => {
                let far_end = self.reach(span, text);
                self.replace(text, far_end.min(selected.start)..far_end.max(selected.end), "");
            }
            Edit::Erase(_) | Edit::Cut => self.replace(text, selected, ""),
            Edit::Move(span) => {
                let place = match span {
                    Span::LetterBack if !selected.is_empty() => selected.start,
                    Span::LetterForward if !selected.is_empty() => selected.end,
                    _ => self.reach(span, text),
                };
                *self = Self::of(text, place..place);
            }
            Edit::Select(span) => self.caret = text[self.reach(span, text)..].chars().count(),
            Edit::SelectWord(place) => {
                let place = byte_at(text, place);
                let words = text.split_word_bound_indices().take_while(|(start, _)| *start <= place);
                let (start, word) = words.last().unwrap_or_default();
                *self = Self::of(text, start..start + word.len());
            }
            Edit::SelectAll => *self = Self::of(text, 0..text.len()),
            Edit::Copy | Edit::Paste => {}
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

    /// The byte at which a span from the caret ends.
    fn reach(self, span: Span, text: &str) -> usize {
        let (before, after) = text.split_at(self.caret(text));
        match span {
            Span::LetterBack => before.len() - before.graphemes(true).next_back().map_or(0, str::len),
            Span::LetterForward => before.len() + after.graphemes(true).next().map_or(0, str::len),
            Span::WordBack => before.trim_end().trim_end_matches(|it| it != ' ').len(),
            Span::WordForward => text.len() - after.trim_start().trim_start_matches(|it| it != ' ').len(),
            Span::ToStart => 0,
            Span::ToEnd => text.len(),
            Span::To(place) => byte_at(text, place),
        }
    }
}

fn byte_at(text: &str, chars_after: usize) -> usize {
    text.char_indices().rev().take(chars_after).last().map_or(text.len(), |(index, _)| index)
}

#[cfg(test)]
mod tests {
    use sortie_netclient::Address;

    use super::Edit::{Cut, Erase, Move, Select, SelectAll, SelectWord, Type};
    use super::Span::*;
    use super::{Edit, Selection};

    /// The text after some edits, with a bar for the caret or brackets round the selection.
    fn edited(text: &str, max_chars: usize, edits: impl IntoIterator<Item = Edit>) -> String {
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
        assert_eq!(edited(text, 13, [SelectAll, Edit::paste("\n")]), "[good luck all]");
        assert_eq!(edited(text, 13, [Cut, SelectAll, Cut, SelectWord(0)]), "|");
    }

    #[test]
    fn a_paste_is_one_clean_line_within_the_limit() {
        assert_eq!(edited("", 99, [Edit::paste(" one\r\n\ttwo\x1b[2J  three\n")]), "one two[2J  three|");
        assert_eq!(edited("<>", 5, [Move(LetterBack), Edit::paste(&"李".repeat(100_000))]), "<李李李|>");
        let address = edited("", 16, [Edit::paste("  \n example.org:7800 \r\n")]);
        assert_eq!(address.trim_end_matches('|').parse::<Address>().unwrap().to_string(), "example.org:7800");
    }
}

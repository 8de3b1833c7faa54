//! Sanitises untrusted text for a screen, a log or a terminal, and compares names.

use icu_properties::CodePointSetData;
use icu_properties::props::{DefaultIgnorableCodePoint, JoinControl, VariationSelector};
use unicase::UniCase;
use unicode_normalization::UnicodeNormalization;
use unicode_security::confusable_detection::skeleton;

/// Unicode counts this character as a symbol, but it draws nothing.
const BRAILLE_BLANK: char = '\u{2800}';

/// Sanitises `text` to one line of at most `max_chars`, in composed form (NFC), with single spaces and no
/// control, direction or invisible characters.
pub fn clean_text(text: &str, max_chars: usize) -> String {
    let visible: String = text.chars().filter(|&c| c.is_whitespace() || !is_invisible(c)).nfc().collect();
    let truncated: String = visible_words(&visible).chars().take(max_chars).collect();
    // Truncation may leave a trailing space, or a last word with nothing visible in it.
    visible_words(&truncated)
}

/// Whether two names count as the same: they differ only in case, in width or in invisible characters.
pub fn is_same_name(one: &str, other: &str) -> bool {
    fold_case(&letters(one)) == fold_case(&letters(other))
}

/// What a name looks like, by Unicode's table of confusable letters (UTS #39). It is slow to make and
/// quick to compare.
#[derive(Clone, Debug)]
pub struct NameSkeleton {
    /// A capital can have a look-alike that its small letter lacks, so both forms are kept.
    as_written: String,
    case_folded: String,
}

impl NameSkeleton {
    /// The skeleton of a name.
    pub fn of(name: &str) -> Self {
        let letters = letters(name);
        Self {
            as_written: skeleton(&letters).collect(),
            case_folded: skeleton(&fold_case(&letters)).collect(),
        }
    }

    /// Whether one name could pass for the other. That includes all names that are [the same](is_same_name).
    pub fn is_confusable_with(&self, other: &Self) -> bool {
        self.as_written == other.as_written || self.case_folded == other.case_folded
    }
}

/// A name's visible characters, each in its ordinary width and form.
fn letters(name: &str) -> String {
    name.chars().filter(|&c| !is_default_ignorable(c)).nfkc().collect()
}

/// Folds the case. That can separate a letter from its accent, so they are composed again.
fn fold_case(text: &str) -> String {
    UniCase::unicode(text).to_folded_case().nfkc().collect()
}

/// Joins the words that have something visible in them with single spaces.
fn visible_words(text: &str) -> String {
    text.split_whitespace().filter(|word| !word.chars().all(is_shaping)).collect::<Vec<_>>().join(" ")
}

/// Whether `c` is a joiner or a variation selector. These are kept within words, as
/// Persian, Mongolian, Indic scripts and emoji need them.
fn is_shaping(c: char) -> bool {
    CodePointSetData::new::<JoinControl>().contains(c)
        || CodePointSetData::new::<VariationSelector>().contains(c)
}

fn is_default_ignorable(c: char) -> bool {
    CodePointSetData::new::<DefaultIgnorableCodePoint>().contains(c)
}

fn is_invisible(c: char) -> bool {
    c.is_control() || c == BRAILLE_BLANK || (is_default_ignorable(c) && !is_shaping(c))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn are_confusable(one: &str, other: &str) -> bool {
        NameSkeleton::of(one).is_confusable_with(&NameSkeleton::of(other))
    }

    #[test]
    fn escapes_line_breaks_and_direction_marks_go_and_letters_stay() {
        assert_eq!(clean_text("  Ada\x1b[2J\r\n\u{202e}Ольга\t李 ", 99), "Ada[2J Ольга 李");
        assert_eq!(clean_text("ééé ééé", 4), "ééé");
    }

    #[test]
    fn nothing_invisible_makes_a_name_or_tells_two_apart() {
        assert_eq!(clean_text("\u{3164}\u{200d} \u{fe0f}\u{e0041}\u{2800}", 99), "");
        assert_eq!(clean_text("Ada \u{200d}b", 5), "Ada");
        assert_eq!(clean_text("می\u{200c}روم", 99), "می\u{200c}روم");
        assert!(is_same_name("A\u{200d}da", "ADA") && !is_same_name("Ada", "Adam"));
        assert!(is_same_name("Zoe\u{308}", "ＺＯË") && clean_text("Zoe\u{308}", 3) == "Zoë");
    }

    #[test]
    fn no_default_ignorable_character_makes_a_name_or_tells_two_apart() {
        let ignorable: Vec<char> = ('\0'..=char::MAX).filter(|&c| is_default_ignorable(c)).collect();
        assert!(['\u{180b}', '\u{17b4}', '\u{1d173}', '\u{e0080}'].iter().all(|c| ignorable.contains(c)));
        for c in ignorable {
            assert_eq!(clean_text(&c.to_string(), 99), "", "{c:?}");
            assert!(is_same_name(&clean_text(&format!("Ada{c}"), 99), "Ada"), "{c:?}");
        }
    }

    #[test]
    fn case_is_folded_in_every_script() {
        for (one, other) in [("ΟΔΟΣ", "οδος"), ("STRASSE", "Straße"), ("ОЛЬГА", "ольга"), ("IVY", "ivy")]
        {
            assert!(is_same_name(one, other) && are_confusable(one, other), "{one}");
        }
    }

    #[test]
    fn letters_that_look_alike_make_confusable_names_and_others_do_not() {
        for (one, other) in [("Ada", "\u{410}d\u{430}"), ("Bob", "\u{412}ob"), ("Ian", "lan")] {
            assert!(are_confusable(one, other) && !is_same_name(one, other), "{one}");
        }
        for (one, other) in [("Ian", "Lan"), ("Ada", "Ada 2"), ("Zoe", "Zoë"), ("李", "季")] {
            assert!(!are_confusable(one, other), "{one}");
        }
    }
}

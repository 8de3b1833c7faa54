//! Guesses what the author of a mistake meant.

use sortie_core::clean_text;

/// What to tell someone who has typed a Windows path in double quotes.
pub const BACKSLASH_ADVICE: &str = "a backslash in double quotes is an escape, so write a path with / or in \
                                    single quotes, as in 'maps\\town.glb'";
const MAX_QUOTED_HEADING_CHARS: usize = 50;

/// Advice on a line that the parser refused with `message`, if the line shows a common slip or damage from
/// pasting. In those cases the parser's message points to something else.
pub(crate) fn syntax_hint(line: &str, message: &str) -> Option<String> {
    let heading = line.split('#').next().unwrap_or_default().trim();
    let is_plain_heading = heading.starts_with('[') && !heading.starts_with("[[") && !heading.contains('.');
    let hint = if line.contains('\0') {
        "this looks like UTF-16 with no byte-order mark; save it as UTF-8"
    } else if line.contains("```") {
        "remove the ``` lines, which are Markdown"
    } else if line.contains(|c: char| c.is_whitespace() && !c.is_ascii()) {
        "this line has a no-break or other special space, so retype its spaces"
    } else if line.contains(['“', '”', '‘', '’']) {
        "this line has curly quotes, and TOML takes straight ones"
    } else if line.split_once('"').is_some_and(|(_, quoted)| quoted.contains('\\')) {
        BACKSLASH_ADVICE
    } else if is_plain_heading && message.contains("duplicate") {
        &format!("for a list of them, write [{}] each time", clean_text(heading, MAX_QUOTED_HEADING_CHARS))
    } else {
        return None;
    };
    Some(hint.into())
}

/// Advice on an unknown key `name` in `table`. It suggests the known key with the nearest name, and of those
/// the one in the nearest table. That finds a key that is misspelt, and also one under the wrong heading.
pub(crate) fn unknown_key_advice(table: &str, name: &str, known: &[&str]) -> String {
    let name = name.to_lowercase();
    let distance = |key: &&str| {
        let (its_table, its_name) = key.rsplit_once('.').unwrap_or(("", key));
        let spelling = strsim::damerau_levenshtein(&name, its_name);
        let is_plausible = its_table == table || spelling == 0;
        (!is_plausible, spelling, strsim::levenshtein(table, its_table))
    };
    let nearest = known.iter().copied().min_by_key(distance).unwrap_or_default();
    let belongs_at_top = !table.is_empty() && !nearest.contains('.');
    let place = if belongs_at_top { ", which goes above the first [heading]" } else { "" };
    format!("there is no such key; the nearest is {nearest}{place}")
}

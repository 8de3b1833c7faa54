//! The small TOML files that a host types or pastes.

use std::path::Path;

use crate::ConfigError;

/// What to tell a host who has typed a Windows path in double quotes.
pub const BACKSLASH_ADVICE: &str = "a backslash in double quotes is an escape, so write a path with / or in \
                                    single quotes, as in 'maps\\town.glb'";

pub(crate) fn read(path: &Path, max_bytes: usize) -> Result<String, ConfigError> {
    sortie_storage::read_text(path, max_bytes).map_err(|cause| ConfigError::file(path, cause))
}

/// What to add to the parser's `message` about that line, from 1, if it looks to come of pasting or of a
/// common slip. The parser's own words point to something else then.
pub(crate) fn syntax_hint(text: &str, line: usize, message: &str) -> String {
    let line = text.lines().nth(line.saturating_sub(1)).unwrap_or_default();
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
        &format!("for a list of them, write [{heading}] each time")
    } else {
        return String::new();
    };
    format!("; {hint}")
}

//! The small TOML files that a host types or pastes.

use std::path::Path;

use crate::ConfigError;

pub(crate) fn read(path: &Path, max_bytes: usize) -> Result<String, ConfigError> {
    sortie_storage::read_text(path, max_bytes).map_err(|cause| ConfigError::file(path, cause))
}

/// What to add to a syntax error on that line, from 1, if it looks to come of pasting from a web page or a
/// chat. The parser's own words point to something else then.
pub(crate) fn paste_hint(text: &str, line: usize) -> &'static str {
    let line = text.lines().nth(line.saturating_sub(1)).unwrap_or_default();
    if line.contains("```") {
        "; remove the ``` lines, which are Markdown"
    } else if line.contains(|c: char| c.is_whitespace() && !c.is_ascii()) {
        "; this line has a no-break or other special space, so retype its spaces"
    } else if line.contains(['“', '”', '‘', '’']) {
        "; this line has curly quotes, and TOML takes straight ones"
    } else {
        ""
    }
}

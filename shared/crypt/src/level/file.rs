//! The TOML round a grid, and tracing a fault in the grid back to its place in the file.

use serde::Deserialize;
use sortie_core::clean_text;
use toml::Spanned;

use super::{Level, LevelError, MAX_IDEA_CHARS, Problem, layout};

const VERSION: u32 = 1;

/// Read first, so that a newer file is refused for that and not for a key that it has gained.
#[derive(Deserialize)]
struct Header {
    version: Option<Spanned<u32>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    #[serde(rename = "version")]
    _version: Option<u32>,
    #[serde(default)]
    name: String,
    #[serde(default)]
    idea: String,
    grid: Spanned<String>,
}

pub(super) fn parse(text: &str) -> Result<Level, LevelError> {
    if text.len() > Level::MAX_FILE_BYTES {
        return Err(error_at(text, Level::MAX_FILE_BYTES, Problem::FileTooLong));
    }
    // An editor shows no byte-order mark, so it must not count as a column.
    let text = text.strip_prefix('\u{feff}').unwrap_or(text);
    let malformed = |error: toml::de::Error| {
        let message = clean_text(error.message(), MAX_IDEA_CHARS);
        error_at(text, error.span().map_or(0, |span| span.start), Problem::Toml(message))
    };
    let Header { version } = toml::from_str(text).map_err(malformed)?;
    if let Some(version) = version.filter(|it| *it.get_ref() > VERSION) {
        return Err(error_at(text, version.span().start, Problem::Newer));
    }
    let file: File = toml::from_str(text).map_err(malformed)?;
    let level = layout::read(file.grid.get_ref()).map_err(|fault| {
        let literal = text.get(file.grid.span()).unwrap_or_default();
        let inside = fault.glyph.and_then(|glyph| find_glyph(literal, glyph)).unwrap_or(0);
        error_at(text, file.grid.span().start + inside, fault.problem)
    })?;
    Ok(level.titled(&file.name, &file.idea))
}

fn error_at(text: &str, offset: usize, problem: Problem) -> LevelError {
    let before = &text[..text.floor_char_boundary(offset)];
    let last_line = before.rsplit('\n').next().unwrap_or_default();
    LevelError { line: before.matches('\n').count() + 1, column: last_line.chars().count() + 1, problem }
}

/// The offset in a valid TOML string literal of the glyph that follows `earlier` others. Blanks are not
/// counted, because TOML drops some of them.
fn find_glyph(literal: &str, mut earlier: usize) -> Option<usize> {
    let has_escapes = literal.starts_with('"');
    let mut at = if literal.starts_with("\"\"\"") || literal.starts_with("'''") { 3 } else { 1 };
    loop {
        let rest = literal.get(at..)?;
        let (character, length) = match rest.chars().next()? {
            '\\' if has_escapes => escape(rest)?,
            plain => (plain, plain.len_utf8()),
        };
        if !layout::is_blank(character) {
            if earlier == 0 {
                return Some(at);
            }
            earlier -= 1;
        }
        at += length;
    }
}

/// The length of the escape that begins `text`, and a character that is blank if the escaped one is.
fn escape(text: &str) -> Option<(char, usize)> {
    let digits = match text.chars().nth(1)? {
        'x' => 2,
        'u' => 4,
        'U' => 8,
        'n' | 'r' | 't' => return Some((' ', 2)),
        other => return Some((other, 2)),
    };
    let code = u32::from_str_radix(text.get(2..2 + digits)?, 16).ok()?;
    Some((char::from_u32(code)?, 2 + digits))
}

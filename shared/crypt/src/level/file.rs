//! Parses a level file's TOML, and finds the line and column in the file of an error in its grid.

use sortie_core::clean_text;
use sortie_toml::{TextPosition, TomlDocument, TomlError, VersionError};

use super::{Level, LevelError, Problem, layout};

const VERSION: u32 = 1;
const KEYS: [&str; 4] = ["version", "name", "idea", "grid"];
/// A message about the TOML may quote a key of any length.
const MAX_MESSAGE_CHARS: usize = 300;

pub(super) fn parse(text: &str) -> Result<Level, LevelError> {
    if text.len() > Level::MAX_FILE_BYTES {
        return Err(error_at(text, Level::MAX_FILE_BYTES, Problem::FileTooLong));
    }
    let document = TomlDocument::parse(text).map_err(toml_error)?;
    document.check_version(VERSION).map_err(|error| {
        let problem = match error {
            VersionError::Newer => Problem::Newer,
            VersionError::Malformed => Problem::BadVersion,
        };
        error_at_value(&document, "version", problem)
    })?;
    document.check_keys(&KEYS).map_err(toml_error)?;
    let Some(grid_span) = document.value_span("grid") else {
        return Err(error_at(text, 0, Problem::Toml("missing field `grid`".into())));
    };
    let level = layout::read(string(&document, "grid")?).map_err(|fault| {
        let literal = text.get(grid_span.clone()).unwrap_or_default();
        let inside = fault.glyph.and_then(|glyph| find_glyph(literal, glyph)).unwrap_or(0);
        error_at(text, grid_span.start + inside, fault.problem)
    })?;
    Ok(level.titled(string(&document, "name")?, string(&document, "idea")?))
}

/// The string at `key`. It is empty if the file has no such key.
fn string<'a>(document: &'a TomlDocument, key: &'static str) -> Result<&'a str, LevelError> {
    let Some(value) = document.table().get(key) else { return Ok("") };
    value.as_str().ok_or_else(|| error_at_value(document, key, Problem::NotText(key)))
}

fn toml_error(error: TomlError) -> LevelError {
    let TextPosition { line, column } = error.position.unwrap_or(TextPosition { line: 1, column: 1 });
    LevelError { line, column, problem: Problem::Toml(clean_text(&error.message(), MAX_MESSAGE_CHARS)) }
}

fn error_at_value(document: &TomlDocument, key: &str, problem: Problem) -> LevelError {
    error_at(document.text(), document.value_span(key).map_or(0, |span| span.start), problem)
}

fn error_at(text: &str, offset: usize, problem: Problem) -> LevelError {
    let TextPosition { line, column } = TextPosition::of(text, offset);
    LevelError { line, column, problem }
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

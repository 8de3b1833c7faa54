//! Parses a level file's TOML, and finds the line and column in the file of an error in its grid.

use serde::Deserialize;
use sortie_core::clean_text;
use toml::{Spanned, Value};

use super::{Level, LevelError, MAX_IDEA_CHARS, Problem, layout};

const VERSION: i64 = 1;

/// The version is read first, so that a newer file is refused for its version and not for an unknown key.
#[derive(Deserialize)]
struct Header {
    version: Option<Spanned<Value>>,
}

/// The values are checked by hand, as serde's messages would name Rust's types.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    #[serde(rename = "version")]
    _version: Option<Value>,
    name: Option<Spanned<Value>>,
    idea: Option<Spanned<Value>>,
    grid: Spanned<Value>,
}

pub(super) fn parse(text: &str) -> Result<Level, LevelError> {
    if text.len() > Level::MAX_FILE_BYTES {
        return Err(error_at(text, Level::MAX_FILE_BYTES, Problem::FileTooLong));
    }
    let malformed = |error: toml::de::Error| {
        let message = clean_text(error.message(), MAX_IDEA_CHARS);
        error_at(text, error.span().map_or(0, |span| span.start), Problem::Toml(message))
    };
    let Header { version } = toml::from_str(text).map_err(malformed)?;
    if let Some(version) = version {
        check_version(version.get_ref()).map_err(|problem| error_at(text, version.span().start, problem))?;
    }
    let file: File = toml::from_str(text).map_err(malformed)?;
    let level = layout::read(string(text, "grid", Some(&file.grid))?).map_err(|fault| {
        let literal = text.get(file.grid.span()).unwrap_or_default();
        let inside = fault.glyph.and_then(|glyph| find_glyph(literal, glyph)).unwrap_or(0);
        error_at(text, file.grid.span().start + inside, fault.problem)
    })?;
    Ok(level.titled(string(text, "name", file.name.as_ref())?, string(text, "idea", file.idea.as_ref())?))
}

fn check_version(version: &Value) -> Result<(), Problem> {
    let number = match version {
        Value::Integer(number) => Some(*number),
        Value::Float(number) if number.fract() == 0.0 => Some(*number as i64),
        Value::String(quoted) => quoted.trim().parse().ok(),
        _ => None,
    };
    match number {
        Some(0..=VERSION) => Ok(()),
        Some(number) if number > VERSION => Err(Problem::Newer),
        _ => Err(Problem::BadVersion),
    }
}

/// The string at `key` of the file `text`. It is empty if the file has no such key.
fn string<'a>(
    text: &str,
    key: &'static str,
    value: Option<&'a Spanned<Value>>,
) -> Result<&'a str, LevelError> {
    let Some(value) = value else { return Ok("") };
    value.get_ref().as_str().ok_or_else(|| error_at(text, value.span().start, Problem::NotText(key)))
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

use std::collections::BTreeMap;

use serde::Deserialize;

use super::*;

const KNOWN: [&str; 5] = ["version", "port", "room", "room.name", "room.seats"];

fn parse(text: &str) -> TomlDocument {
    TomlDocument::parse(text).unwrap()
}

#[test]
fn a_version_means_the_same_however_it_is_typed() {
    for (text, expected) in [
        ("", Ok(())),
        ("version = 1", Ok(())),
        ("version = ' 1'", Ok(())),
        ("version = 2", Err(VersionError::Newer)),
        ("version = 2.0", Err(VersionError::Newer)),
        ("version = '2'", Err(VersionError::Newer)),
        ("version = -1", Err(VersionError::Malformed)),
        ("version = 1.5", Err(VersionError::Malformed)),
        ("version = 'one'", Err(VersionError::Malformed)),
    ] {
        assert_eq!(parse(text).check_version(1), expected, "{text}");
    }
}

#[test]
fn the_first_unknown_key_in_the_text_is_refused_with_the_nearest_known_one() {
    for (text, start, end) in [
        ("prot = 1\nalso = 1", "line 1: prot: ", "nearest is port"),
        ("[[room]]\n[[room]]\nSeats = 1", "line 3: room[1].Seats: ", "nearest is room.seats"),
        ("[[room]]\nport = 1", "line 2: room[0].port: ", "port, which goes above the first [heading]"),
        ("'room.name' = 1", "line 1: room.name: ", "nearest is room"),
        ("\"port\\u200b\" = 1", "line 1: port\\u{200b}: ", "nearest is port"),
    ] {
        let error = parse(text).check_keys(&KNOWN).unwrap_err().to_string();
        assert!(error.starts_with(start) && error.ends_with(end), "{error}");
    }
    assert_eq!(parse("port.number = 1\nroom = [{ name = 'a' }]").check_keys(&KNOWN), Ok(()));
}

#[test]
fn a_key_is_traced_to_its_line_or_to_that_of_the_table_round_it() {
    let document = parse("port = 1\n[[room]]\n[[room]]\n  name = 'é'");
    let position = |key| document.error_at(key, "").position.map(|at| (at.line, at.column));
    assert_eq!(position("room[1].name"), Some((4, 3)));
    assert_eq!(position("room[1].seats"), Some((3, 1)));
    assert_eq!(position("version"), None);
    assert_eq!(&document.text()[document.value_span("room[1].name").unwrap()], "'é'");
    assert_eq!(document.value_span("room[1].seats"), None);
}

#[test]
fn a_syntax_error_is_one_line_with_its_column_and_a_hint() {
    let error = TomlDocument::parse("[\troom]\n[\troom]").err().unwrap().to_string();
    assert!(
        error.starts_with("line 2, column 3: ") && error.ends_with("write [[ room]] each time"),
        "{error}"
    );
}

#[test]
fn a_choice_ignores_case_and_may_carry_a_value() {
    #[derive(Debug, PartialEq, Deserialize)]
    enum Button {
        Left,
        Other(u8),
    }
    let decode =
        |text| parse(text).decode::<BTreeMap<String, Button>>().map(|mut all| all.remove("a").unwrap());
    assert_eq!(decode("a = ' LEFT'"), Ok(Button::Left));
    assert_eq!(decode("a = { other = '9' }"), Ok(Button::Other(9)));
    for text in ["a = 'secret'", "a = { secret = 1 }", "a = { left = 1 }", "a = {}", "a = 'other'"] {
        assert_eq!(decode(text).unwrap_err().cause, r#"it must be one of "Left", "Other""#, "{text}");
    }
}

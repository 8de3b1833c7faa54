//! Fuzzes the files that a host edits, from their text encoding and TOML through to the tuning tables and the
//! list of bans.

use std::collections::BTreeMap;
use std::fs;

use sortie_server::{Ban, ConfigError, TomlFile, Tunings};

const MAX_FILE_BYTES: usize = 256 << 10;

pub(super) fn run(bytes: &[u8]) {
    let file = tempfile::NamedTempFile::new().expect("there is a temporary folder");
    fs::write(&file, bytes).expect("the file is writable");
    let document = match TomlFile::read(file.path(), MAX_FILE_BYTES) {
        Ok(document) => document,
        Err(error) => return assert_is_one_line(&error),
    };
    let sample = serde_json::to_value(Tunings::default()).expect("the tables are plain data");
    let results = [
        document.check_version(1),
        document.check_keys(&sample),
        document.decode::<Tunings>().map(drop),
        document.decode::<BTreeMap<String, Vec<Ban>>>().map(drop),
    ];
    for error in results.into_iter().filter_map(Result::err) {
        assert_is_one_line(&error);
    }
}

fn assert_is_one_line(error: &ConfigError) {
    assert!(!error.to_string().contains(char::is_control), "{error:?}");
}

pub(super) fn seeds() -> Vec<Vec<u8>> {
    let tuning = toml::to_string(&Tunings::default()).expect("the tables are plain data");
    let bans = "\u{feff}[[ban]]\r\naddress = '::ffff:192.0.2.0/120'\r\nuntil = \"2030-01-01T00:00:00Z\"\r\n";
    let utf_16 = bans.encode_utf16().flat_map(u16::to_le_bytes).collect();
    vec![tuning.into_bytes(), bans.into(), utf_16, b"difficulty = 'Hard'\nflight.lives = \"5\"".to_vec()]
}

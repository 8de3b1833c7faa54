//! Tests of the settings that no client is sent, and so no test of the running server can see.

use std::collections::BTreeMap;
use std::path::Path;

use sortie_server::Tunings;
use toml::{Table, Value};

use super::Settings;

/// How many tuning keys version 1 had, over all its tables.
const VERSION_1_TUNING_KEYS: usize = 154;

/// Every number and switch under a value, by its dotted key, as the games hold it.
fn leaves(key: &str, value: &Value) -> BTreeMap<String, String> {
    match value {
        Value::Table(table) => {
            table.iter().flat_map(|(name, it)| leaves(&format!("{key}.{name}"), it)).collect()
        }
        Value::Float(number) => [(key.into(), (*number as f32).to_string())].into(),
        other => [(key.into(), other.to_string())].into(),
    }
}

#[test]
fn each_tuning_key_of_version_1_sets_its_own_value_and_no_other() -> anyhow::Result<()> {
    let file = Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/version-1/server/tuned.toml");
    let written = leaves("", &std::fs::read_to_string(&file)?.parse::<Table>()?["tuning"]);
    assert_eq!(written.len(), VERSION_1_TUNING_KEYS);

    let loaded = Settings::of_file(&file)?.first_tunings()?;
    let mut expected = leaves("", &Value::try_from(Tunings::default())?);
    expected.extend(written);
    assert_eq!(leaves("", &Value::try_from(&loaded)?), expected);
    assert_eq!(loaded.score_limit, None, "it would come before the file's `kill_limit`");
    Ok(())
}

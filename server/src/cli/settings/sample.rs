//! What the `config` subcommand prints.

use std::collections::BTreeMap;

use serde::Serialize;

#[derive(Default, Serialize)]
struct DefaultTuning {
    shooter: sortie_shooter::Tuning,
    flight: sortie_flight::Tuning,
}

/// The sample config file. Its tuning tables are generated from the games' defaults, so they cannot go out of
/// date.
pub(crate) fn sample() -> Result<String, toml::ser::Error> {
    let tuning = toml::to_string(&BTreeMap::from([("tuning", DefaultTuning::default())]))?;
    let commented = |line: &str| if line.is_empty() { "\n".into() } else { format!("#{line}\n") };
    Ok(format!("{}\n{}", include_str!("sample.toml"), tuning.lines().map(commented).collect::<String>()))
}

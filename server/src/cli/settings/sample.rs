//! What the `config` subcommand prints.

use std::collections::BTreeMap;

use serde::Serialize;

#[derive(Default, Serialize)]
struct Games {
    shooter: sortie_shooter::Tuning,
    flight: sortie_flight::Tuning,
}

/// It ends with the games' own tables, which so cannot fall behind.
pub(crate) fn sample() -> Result<String, toml::ser::Error> {
    let tuning = toml::to_string(&BTreeMap::from([("tuning", Games::default())]))?;
    let commented = |line: &str| if line.is_empty() { "\n".into() } else { format!("#{line}\n") };
    Ok(format!("{}\n{}", include_str!("sample.toml"), tuning.lines().map(commented).collect::<String>()))
}

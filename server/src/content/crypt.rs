//! Builds the playlist of the `crypt` mode.

use std::path::Path;
use std::sync::Arc;

use sortie_crypt::{Crypt, Level};

use super::levels::load_levels;
use super::modes::in_turn;
use crate::{ConfigError, Playlist};

/// Finds a built-in level's index by its id, or by the title that room lists show.
pub(super) fn builtin_level_index(name: &str) -> Option<usize> {
    let is_match = |known: &str| known.eq_ignore_ascii_case(name.trim());
    sortie_crypt::builtin().iter().position(|it| is_match(it.id) || is_match(it.level.name()))
}

/// A round for each level: those in a file or a folder, or all the shipped ones from the one that `map` names.
pub(super) fn playlist(map: Option<&str>) -> Result<Playlist, ConfigError> {
    let shipped = sortie_crypt::builtin();
    let first = map.map_or(Some(0), builtin_level_index);
    let levels = match (first, map) {
        (None, Some(name)) if matches!(Path::new(name).try_exists(), Ok(false)) => {
            let nearest = shipped.iter().map(|it| it.id).min_by_key(|id| strsim::levenshtein(id, name));
            let nearest = nearest.unwrap_or_default();
            let cause =
                format!("there is no such file, folder or shipped level; the nearest level is {nearest}");
            return Err(ConfigError::file(name, cause));
        }
        (None, Some(path)) => load_levels(Path::new(path))?,
        _ => shipped
            .iter()
            .cycle()
            .skip(first.unwrap_or(0))
            .take(shipped.len())
            .map(|it| it.level.clone())
            .collect(),
    };
    let stage = |level: Arc<Level>| {
        let name = level.name().to_owned();
        Ok(Playlist::of("crypt", &name, move |_| Crypt::new(level.clone())))
    };
    in_turn(levels.into_iter().map(stage))
}

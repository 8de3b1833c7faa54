//! The shooter's playlists.

use sortie_games::{ModeName, ScoreLimit, bot_skill_name};
use sortie_shooter::{Endless, MapChoice, Rules, Setup, Shooter};

use super::maps::{HostedMap, choose_maps};
use super::modes::in_turn;
use crate::{ConfigError, MapImporter, MapRequest, Playlist, Tunings};

/// The built-in map with which the rotation of a mode in teams begins, as it is the same for both.
const FIRST_TEAM_MAP: &str = "citadel";

impl Playlist {
    /// An endless assault against that many guards in the yard, for benchmarks.
    pub fn endless(guards: u16) -> Result<Self, ConfigError> {
        Self::endless_in(ModeName::Assault, "yard", guards)
    }

    /// An endless round of one of the shooter's modes on a built-in map, with that many guards, for benchmarks.
    pub fn endless_in(mode: ModeName, map_name: &str, guards: u16) -> Result<Self, ConfigError> {
        let endless = Endless::new(guards).map_err(|error| ConfigError::Setting(error.0))?;
        let setup = setup(rules_of(mode)?, map_name.into(), &Tunings::default());
        let map = setup.load().map_err(|error| ConfigError::Setting(error.0))?;
        map.occluders.build();
        Ok(Self::of(mode.as_str(), map_name, move |round| {
            Shooter::endless(map.clone(), setup.clone(), endless, round.seed)
        }))
    }
}

/// A round of one of the shooter's modes on the map that is asked for, or a rotation of a folder's maps or of the
/// built-in ones.
pub(super) fn playlist(
    mode: ModeName,
    map: MapRequest,
    tunings: &Tunings,
    importer: &MapImporter,
) -> Result<Playlist, ConfigError> {
    let rules = rules_of(mode)?;
    let mut maps = choose_maps(map, importer)?;
    if map.name.is_none() && rules.has_teams() {
        maps.sort_by_key(|map| map.choice.name != FIRST_TEAM_MAP);
    }
    in_turn(maps.into_iter().map(|map| round_on(map, mode, rules, tunings))).map(Playlist::rotation)
}

fn round_on(
    HostedMap { choice, download }: HostedMap,
    mode: ModeName,
    rules: Rules,
    tunings: &Tunings,
) -> Result<Playlist, ConfigError> {
    let name = choice.name.clone();
    let mut setup = setup(rules, choice, tunings);
    let map = setup.load().map_err(|error| ConfigError::Setting(error.0))?;
    let suits = rules.players_suited(&map.markers);
    let usual_limit = setup.tuning.score_limit_on(rules, suits.min);
    let score_limit = usual_limit.map(|usual| tunings.score_limit.map_or(usual, ScoreLimit::get));
    if let Some(limit) = score_limit {
        setup.tuning.set_score_limit(rules, limit);
    }
    let playlist =
        Playlist::of(mode.as_str(), &name, move |round| Shooter::new(map.clone(), setup.clone(), round.seed))
            .showing(bot_skill_name(tunings.bot_skill), score_limit)
            .suiting(suits.min.into()..=suits.max.into());
    Ok(match download {
        Some((id, bytes)) => playlist.serving(id, bytes),
        None => playlist,
    })
}

fn rules_of(mode: ModeName) -> Result<Rules, ConfigError> {
    mode.rules()
        .ok_or_else(|| ConfigError::Setting(format!("{} is not one of the shooter's modes", mode.as_str())))
}

fn setup(rules: Rules, map: MapChoice, tunings: &Tunings) -> Setup {
    let tuning = tunings.shooter.clone();
    Setup { map, rules, difficulty: tunings.difficulty, bot_skill: tunings.bot_skill, tuning, chapter: None }
}

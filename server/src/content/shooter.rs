//! The shooter's playlists.

use std::ops::RangeInclusive;
use std::sync::Arc;

use sortie_core::FileId;
use sortie_games::{ModeName, ScoreLimit, bot_skill_name};
use sortie_map::Map;
use sortie_shooter::{Chapter, Endless, MapChoice, Rules, Setup, Shooter};

use super::maps::{HostedMap, choose_maps};
use super::modes::in_turn;
use super::playlist::RoundParameters;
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
    let round_on = |map| Ok(Arena::load(map, mode, tunings)?.playlist(|_| None));
    in_turn(maps.into_iter().map(round_on)).map(Playlist::rotation)
}

/// A loaded map, with the settings of one mode's rounds on it.
pub(super) struct Arena {
    mode: ModeName,
    setup: Arc<Setup>,
    map: Arc<Map>,
    download: Option<(FileId, Arc<[u8]>)>,
    suits: RangeInclusive<usize>,
    score_limit: Option<u16>,
}

impl Arena {
    pub(super) fn load(
        HostedMap { choice, download }: HostedMap,
        mode: ModeName,
        tunings: &Tunings,
    ) -> Result<Self, ConfigError> {
        let rules = rules_of(mode)?;
        let mut setup = setup(rules, choice, tunings);
        let map = setup.load().map_err(|error| ConfigError::Setting(error.0))?;
        let suits = rules.players_suited(&map.markers);
        let usual_limit = setup.tuning.score_limit_on(rules, suits.min);
        let score_limit = usual_limit.map(|usual| tunings.score_limit.map_or(usual, ScoreLimit::get));
        if let Some(limit) = score_limit {
            setup.tuning.set_score_limit(rules, limit);
        }
        let suits = suits.min.into()..=suits.max.into();
        Ok(Self { mode, setup: Arc::new(setup), map, download, suits, score_limit })
    }

    pub(super) fn name(&self) -> &str {
        &self.setup.map.name
    }

    /// A playlist of one round here. `chapter` says what a campaign brings into that round.
    pub(super) fn playlist(
        &self,
        chapter: impl Fn(RoundParameters) -> Option<Chapter> + Send + Sync + 'static,
    ) -> Playlist {
        let map = self.map.clone();
        let setup = self.setup.clone();
        let start = move |round: RoundParameters| {
            Shooter::new(map.clone(), Setup { chapter: chapter(round), ..Setup::clone(&setup) }, round.seed)
        };
        let playlist = Playlist::of(self.mode.as_str(), self.name(), start)
            .showing(bot_skill_name(self.setup.bot_skill), self.score_limit)
            .suiting(self.suits.clone());
        match self.download.clone() {
            Some((id, bytes)) => playlist.serving(id, bytes),
            None => playlist,
        }
    }
}

fn rules_of(mode: ModeName) -> Result<Rules, ConfigError> {
    mode.rules()
        .ok_or_else(|| ConfigError::Setting(format!("{} is not one of the shooter's modes", mode.as_str())))
}

fn setup(rules: Rules, map: MapChoice, tunings: &Tunings) -> Setup {
    let tuning = tunings.shooter.clone();
    Setup { map, rules, difficulty: tunings.difficulty, bot_skill: tunings.bot_skill, tuning, chapter: None }
}

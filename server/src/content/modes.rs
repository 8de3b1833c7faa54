//! Builds the playlist that each mode's name stands for.

use serde::{Deserialize, Serialize};
use sortie_flight::{Flight, Goal};
use sortie_games::{ChapterNumber, MatchOptions, ModeName, ScoreLimit};
use sortie_shooter::{BotSkill, Difficulty};

use super::crypt::{self, builtin_level_index};
use super::{campaign, shooter};
use crate::{ConfigError, MapImporter, MapRequest, Playlist, RoomConfig};

/// The map name that room lists show for flight. A host may therefore give it as flight's map.
pub(super) const FLIGHT_MAP: &str = "sky";
/// The maps of a fight that names none, in a host's own campaign. Each is a stage of its own, so they are those that suit any party.
const CAMPAIGN_MAPS: [&str; 2] = ["yard", "foundry"];

/// The tuning values of all the games.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Tunings {
    /// How hard the shooter's guards are.
    pub difficulty: Difficulty,
    /// How well the shooter's bots play.
    #[serde(skip)]
    pub bot_skill: BotSkill,
    /// The kills or the captures that win any of the shooter's contests, in place of the limits in its table.
    #[serde(skip)]
    pub score_limit: Option<ScoreLimit>,
    /// The chapter at which the built-in campaign begins.
    #[serde(skip)]
    pub chapter: ChapterNumber,
    /// The shooter's tuning table.
    pub shooter: sortie_shooter::Tuning,
    /// Flight's tuning table.
    pub flight: sortie_flight::Tuning,
}

impl Tunings {
    /// These values, with those that a host has chosen in their place.
    pub fn with(&self, options: MatchOptions) -> Self {
        Self {
            bot_skill: options.bot_skill.unwrap_or(self.bot_skill),
            score_limit: options.score_limit.or(self.score_limit),
            chapter: options.chapter.unwrap_or(self.chapter),
            ..self.clone()
        }
    }
}

impl RoomConfig {
    /// A room for this mode. It loads and checks all that its rounds will need, which can take seconds.
    pub fn load(
        mode: ModeName,
        map: MapRequest,
        tunings: &Tunings,
        importer: &MapImporter,
    ) -> Result<Self, ConfigError> {
        Self::with_goal(mode, Goal::HighScore, map, tunings, importer)
    }

    /// Like [`load`](Self::load), but for a stage of a host's own campaign, where flight has a goal to reach.
    pub fn load_campaign_stage(
        mode: ModeName,
        map: MapRequest,
        tunings: &Tunings,
        importer: &MapImporter,
    ) -> Result<Self, ConfigError> {
        Self::with_goal(mode, Goal::Campaign, map, tunings, importer)
    }

    /// Like [`load`](Self::load), for a map that needs no scale and no cache on disk.
    pub fn for_mode(mode: ModeName, map: Option<&str>, tunings: &Tunings) -> Result<Self, ConfigError> {
        Self::load(mode, MapRequest::unscaled(map), tunings, &MapImporter::default())
    }

    fn with_goal(
        mode: ModeName,
        goal: Goal,
        map: MapRequest,
        tunings: &Tunings,
        importer: &MapImporter,
    ) -> Result<Self, ConfigError> {
        map.check_scale(mode)?;
        let fight = |mode, map| shooter::playlist(mode, map, tunings, importer);
        let playlist = match mode {
            _ if mode.rules().is_some() && goal == Goal::Campaign && map.name.is_none() => {
                in_turn(CAMPAIGN_MAPS.into_iter().map(|name| fight(mode, MapRequest::unscaled(Some(name)))))?
            }
            ModeName::Assault
            | ModeName::Deathmatch
            | ModeName::TeamDeathmatch
            | ModeName::Ctf
            | ModeName::Survival => fight(mode, map)?,
            ModeName::Flight if map.name.is_some_and(|it| !it.trim().eq_ignore_ascii_case(FLIGHT_MAP)) => {
                return Err(ConfigError::Setting("flight has no maps; name none".into()));
            }
            ModeName::Flight => flight(goal, tunings)?,
            ModeName::Crypt => crypt::playlist(map.name)?,
            ModeName::Campaign => campaign::playlist(map, tunings, importer)?,
        };
        Ok(Self { bots: mode.usual_bots(), ..Self::new(mode.as_str(), playlist) })
    }
}

/// Whether `map` names a built-in map or level. A built-in one takes priority over a file of the same name.
pub fn is_built_in_map(map: &str) -> bool {
    let name = map.trim().to_lowercase();
    name == FLIGHT_MAP || sortie_map::Builtin::named(&name).is_some() || builtin_level_index(&name).is_some()
}

fn flight(goal: Goal, tunings: &Tunings) -> Result<Playlist, ConfigError> {
    let tuning = tunings.flight;
    tuning.validate().map_err(ConfigError::Setting)?;
    Ok(Playlist::of("flight", FLIGHT_MAP, move |round| Flight::new(tuning, round.seed, goal)))
}

pub(super) fn in_turn(
    parts: impl Iterator<Item = Result<Playlist, ConfigError>>,
) -> Result<Playlist, ConfigError> {
    let parts: Vec<Playlist> = parts.collect::<Result<_, _>>()?;
    parts.into_iter().reduce(Playlist::then).ok_or_else(|| ConfigError::Setting("a playlist is empty".into()))
}

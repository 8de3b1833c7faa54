//! Builds the playlist that each mode's name stands for.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use sortie_crypt::{Crypt, Level};
use sortie_flight::{Flight, Goal};
use sortie_games::{MatchOptions, ModeName, ScoreLimit};
use sortie_shooter::{BotSkill, Difficulty};

use super::crypt::{self, builtin_level_index};
use super::playlist::RoundParameters;
use super::shooter;
use crate::{ConfigError, MapImporter, MapRequest, Playlist, RoomConfig};

/// The map name that room lists show for flight. A host may therefore give it as flight's map.
const FLIGHT_MAP: &str = "sky";
/// The maps of a campaign's stage that names none. Each is a stage of its own, so they are those that suit any party.
const CAMPAIGN_MAPS: [&str; 2] = ["yard", "foundry"];
/// The campaign's crypt is a level of at least this par, where there is one for the party.
const CAMPAIGN_MIN_PAR: u32 = 14;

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
            ModeName::Assault | ModeName::Deathmatch | ModeName::TeamDeathmatch | ModeName::Ctf => {
                fight(mode, map)?
            }
            ModeName::Flight if map.name.is_some_and(|it| !it.trim().eq_ignore_ascii_case(FLIGHT_MAP)) => {
                return Err(ConfigError::Setting("flight has no maps; name none".into()));
            }
            ModeName::Flight => flight(goal, tunings)?,
            ModeName::Crypt => crypt::playlist(map.name)?,
            ModeName::Campaign => flight(Goal::Campaign, tunings)?
                .then(fight(ModeName::Assault, MapRequest { name: map.name.or(Some("yard")), ..map })?)
                .then(Playlist::of("crypt", "by party", |round| Crypt::new(campaign_level(round))))
                .campaign(),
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

/// Picks the campaign's crypt level. A party of up to four gets a hero each, and a larger one races. Each lap
/// of the playlist moves on to the next suitable level.
fn campaign_level(round: RoundParameters) -> Arc<Level> {
    let heroes = if round.party <= Level::MAX_HEROES { round.party.max(1) } else { 1 };
    let shipped = sortie_crypt::builtin().iter().map(|it| &it.level);
    let is_hard_enough = |level: &Level| heroes > 1 || level.par() >= Some(CAMPAIGN_MIN_PAR);
    let suited: Vec<_> =
        shipped.filter(|level| level.hero_count() == heroes && is_hard_enough(level)).collect();
    suited[round.lap % suited.len()].clone()
}

pub(super) fn in_turn(
    parts: impl Iterator<Item = Result<Playlist, ConfigError>>,
) -> Result<Playlist, ConfigError> {
    let parts: Vec<Playlist> = parts.collect::<Result<_, _>>()?;
    parts.into_iter().reduce(Playlist::then).ok_or_else(|| ConfigError::Setting("a playlist is empty".into()))
}

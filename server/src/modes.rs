//! The list of games, and the playlist that each mode's name stands for.

use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use sortie_core::{Attachment, FileId, clean_text};
use sortie_crypt::{Crypt, Level};
use sortie_flight::{Flight, Goal};
use sortie_netclient::Games;
use sortie_protocol::MAX_NAME_CHARS;
use sortie_shooter::{Difficulty, MapChoice, Rules, Setup, Shooter};

use crate::levels::load_levels;
use crate::maps::{is_path, read_map};
use crate::playlist::Deal;
use crate::{ConfigError, Playlist, RoomConfig};

const DEATHMATCH_BOTS: u8 = 6;
/// What lists of rooms show for flight, and so what a host may type back.
const FLIGHT_MAP: &str = "sky";
/// The campaign's crypt is a level of at least this par, where there is one for the party.
const CAMPAIGN_MIN_PAR: u32 = 14;

/// Every game, for a client to play.
pub fn games() -> Games {
    Games::default().with::<Shooter>().with::<Flight>().with::<Crypt>()
}

/// What a host can ask for by name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, clap::ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ModeName {
    /// Together against waves of guards
    Assault,
    /// Everyone for themselves
    Deathmatch,
    /// One button, stars and bombs
    Flight,
    /// A turn-based puzzle
    Crypt,
    /// Flight, assault and crypt, with one running score
    Campaign,
}

/// The numbers that the games are played by.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Tunings {
    /// How hard the shooter's guards are.
    pub difficulty: Difficulty,
    /// The shooter's table.
    pub shooter: sortie_shooter::Tuning,
    /// Flight's table.
    pub flight: sortie_flight::Tuning,
}

impl ModeName {
    /// Every mode, in the order of a default server's rooms.
    pub const ALL: [Self; 5] = [Self::Assault, Self::Deathmatch, Self::Flight, Self::Crypt, Self::Campaign];

    /// Its name in flags, and that of its default room.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Assault => "assault",
            Self::Deathmatch => "deathmatch",
            Self::Flight => "flight",
            Self::Crypt => "crypt",
            Self::Campaign => "campaign",
        }
    }

    /// A room for this mode. It loads and checks all that its rounds will need, which can take seconds.
    ///
    /// For the shooter and the campaign, `map` is a built-in map or a glTF file. For the crypt it is a
    /// built-in level to begin at, a level file, or a folder of them.
    pub fn room(self, map: Option<&str>, tunings: &Tunings) -> Result<RoomConfig, ConfigError> {
        self.room_with(Goal::HighScore, map, tunings)
    }

    /// The same for a part of a host's own campaign, where flight has a goal to reach.
    pub fn campaign_stage(self, map: Option<&str>, tunings: &Tunings) -> Result<RoomConfig, ConfigError> {
        self.room_with(Goal::Campaign, map, tunings)
    }

    /// Whether that names a map or a level that ships, which comes before a file of the same name.
    pub fn is_built_in(map: &str) -> bool {
        let name = map.trim().to_lowercase();
        name == FLIGHT_MAP || sortie_map::Builtin::named(&name).is_some() || shipped_level(&name).is_some()
    }

    fn room_with(self, goal: Goal, map: Option<&str>, tunings: &Tunings) -> Result<RoomConfig, ConfigError> {
        let playlist = match self {
            Self::Assault => shooter(Rules::Assault, map, tunings)?,
            Self::Deathmatch => shooter(Rules::Deathmatch, map, tunings)?,
            Self::Flight if map.is_some_and(|map| !map.trim().eq_ignore_ascii_case(FLIGHT_MAP)) => {
                return Err(ConfigError::Setting("flight has no maps; name none".into()));
            }
            Self::Flight => flight(goal, tunings)?,
            Self::Crypt => crypt(map)?,
            Self::Campaign => flight(Goal::Campaign, tunings)?
                .then(shooter(Rules::Assault, map.or(Some("yard")), tunings)?)
                .then(Playlist::of("crypt", "by party", |deal| Crypt::new(campaign_level(deal))))
                .campaign(),
        };
        let bots = if self == Self::Deathmatch { DEATHMATCH_BOTS } else { 0 };
        Ok(RoomConfig { bots, ..RoomConfig::new(self.as_str(), playlist) })
    }
}

impl Playlist {
    /// An endless fight against that many guards in the yard, for benchmarks.
    pub fn endless(guards: u16) -> Result<Self, ConfigError> {
        shooter(Rules::Endless { guards }, Some("yard"), &Tunings::default())
    }
}

/// On one map, or on each built-in one in turn.
fn shooter(rules: Rules, map: Option<&str>, tunings: &Tunings) -> Result<Playlist, ConfigError> {
    let mode = if rules == Rules::Deathmatch { "deathmatch" } else { "assault" };
    let on_map = |map: MapChoice| {
        let name = map.name.clone();
        let setup = Setup { map, rules, difficulty: tunings.difficulty, tuning: tunings.shooter.clone() };
        let field = setup.load().map_err(|error| ConfigError::Setting(error.0))?;
        Ok(Playlist::of(mode, &name, move |deal| Shooter::new(field.clone(), setup.clone(), deal.seed)))
    };
    match map {
        Some(path) if is_path(path) => {
            let file = read_map(Path::new(path))?;
            let (id, bytes) = (FileId::of(&file.bytes), file.bytes.clone());
            file.map.warnings.iter().for_each(|warning| tracing::warn!(map = path, "{warning}"));
            let stem = Path::new(path).file_stem().unwrap_or_default().to_string_lossy();
            let (name, file) = (clean_text(&stem, MAX_NAME_CHARS), Attachment::new(id, Arc::new(file)));
            Ok(on_map(MapChoice { name, file: Some(file) })?.serving(id, bytes))
        }
        Some(name) => on_map(name.trim().to_lowercase().as_str().into()),
        None => in_turn(sortie_map::Builtin::all().iter().map(|map| on_map(map.name.into()))),
    }
}

fn flight(goal: Goal, tunings: &Tunings) -> Result<Playlist, ConfigError> {
    let tuning = tunings.flight;
    tuning.validate().map_err(ConfigError::Setting)?;
    Ok(Playlist::of("flight", FLIGHT_MAP, move |deal| Flight::new(tuning, deal.seed, goal)))
}

/// By its id, or by the title that lists of rooms show.
fn shipped_level(name: &str) -> Option<usize> {
    let is_it = |known: &str| known.eq_ignore_ascii_case(name.trim());
    sortie_crypt::builtin().iter().position(|it| is_it(it.id) || is_it(it.level.name()))
}

fn crypt(map: Option<&str>) -> Result<Playlist, ConfigError> {
    let shipped = sortie_crypt::builtin();
    let first = map.map_or(Some(0), shipped_level);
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

/// A party of up to four gets a hero each, and a larger one races. Each lap brings the next such level.
fn campaign_level(deal: Deal) -> Arc<Level> {
    let heroes = if deal.party <= Level::MAX_HEROES { deal.party.max(1) } else { 1 };
    let shipped = sortie_crypt::builtin().iter().map(|it| &it.level);
    let is_worthy = |level: &Level| heroes > 1 || level.par() >= Some(CAMPAIGN_MIN_PAR);
    let suited: Vec<_> = shipped.filter(|level| level.hero_count() == heroes && is_worthy(level)).collect();
    suited[deal.lap % suited.len()].clone()
}

fn in_turn(parts: impl Iterator<Item = Result<Playlist, ConfigError>>) -> Result<Playlist, ConfigError> {
    let parts: Vec<Playlist> = parts.collect::<Result<_, _>>()?;
    parts.into_iter().reduce(Playlist::then).ok_or_else(|| ConfigError::Setting("a playlist is empty".into()))
}

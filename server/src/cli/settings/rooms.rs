//! The rooms that the settings ask for, with their playlists and tuning.

use std::collections::BTreeMap;
use std::num::NonZeroU8;
use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use sortie_core::{clean_text, is_same_name};
use sortie_games::{ChapterNumber, MapScale, MatchOptions, ModeName, ScoreLimit};
use sortie_protocol::MAX_NAME_CHARS;
use sortie_server::{ConfigError, MapImporter, MapRequest, RoomConfig, RoomFactory, Tunings};
use sortie_shooter::{BotSkill, Difficulty};
use sortie_toml::join_keys;
use toml::{Table, Value};

use super::playlist::{EntryTable, PlaylistEntry};
use super::{Layers, Settings, paths};
use crate::cli::bake_progress::ProgressOutput;

const MAX_ROOMS: usize = 128;
const SCALE_BESIDE_MAP: &str = "a scale is for one map, so put it beside that `map`";

/// A `[[room]]` of the file. Flags and variables override what it sets, and it overrides the file's top
/// level.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct RoomEntry {
    name: Option<String>,
    mode: Option<ModeName>,
    map: Option<String>,
    #[serde(alias = "map_scale")]
    scale: Option<MapScale>,
    playlist: Vec<PlaylistEntry>,
    campaign: bool,
    max_players: Option<NonZeroU8>,
    bots: Option<u8>,
    bot_skill: Option<BotSkill>,
    score_limit: Option<ScoreLimit>,
    chapter: Option<ChapterNumber>,
    difficulty: Option<Difficulty>,
    tuning: Table,
}

/// A round of a playlist.
struct RoundEntry<'a> {
    /// The key of its table within the room, which is empty for the room's own `mode` and `map`.
    table_key: String,
    mode: ModeName,
    map: MapRequest<'a>,
}

/// Everything about a room except what it plays. It is kept when an admin changes the mode or the map.
struct RoomSettings {
    name: String,
    max_players: u8,
    bots: Option<u8>,
    tunings: Tunings,
}

impl RoomSettings {
    fn apply_to(&self, RoomConfig { playlist, bots, .. }: RoomConfig) -> RoomConfig {
        RoomConfig {
            name: self.name.clone(),
            playlist,
            max_players: self.max_players,
            bots: self.bots.unwrap_or(bots),
            has_lobby: false,
        }
    }
}

impl Layers {
    /// Loads every room. Also returns the function that builds a room again when an admin changes its mode.
    pub(super) fn rooms(
        &self,
        importer: &MapImporter,
    ) -> anyhow::Result<(Vec<RoomConfig>, Arc<RoomFactory>)> {
        let mut rooms: Vec<RoomConfig> = Vec::new();
        let mut settings_by_room = BTreeMap::new();
        for (key, entry) in self.room_entries()? {
            let (first, rest) = self.rounds(key.as_deref(), &entry)?;
            let settings = self.room_settings(key.as_deref(), &entry, first.mode)?;
            if rooms.iter().any(|room| is_same_name(&room.name, &settings.name)) {
                let cause = format!("another room is called {:?}; give each its own name", settings.name);
                return Err(self.room_error(key.as_deref(), "name", cause).into());
            }
            rooms.push(self.load_room(key.as_deref(), entry.campaign, &first, &rest, &settings, importer)?);
            settings_by_room.insert(settings.name.clone(), settings);
        }
        // Once the server runs, its log would write over a bar.
        let importer = importer.clone().observed_by(Arc::new(ProgressOutput::Log));
        let room_factory = move |name: &str, mode: ModeName, map: MapRequest, options: MatchOptions| {
            let settings = &settings_by_room[name];
            Ok(settings.apply_to(RoomConfig::load(mode, map, &settings.tunings.with(options), &importer)?))
        };
        Ok((rooms, Arc::new(room_factory)))
    }

    /// The tunings of the first room.
    #[cfg(test)]
    pub(super) fn first_tunings(&self) -> anyhow::Result<Tunings> {
        let (key, entry) = self.room_entries()?.remove(0);
        let (first, _) = self.rounds(key.as_deref(), &entry)?;
        Ok(self.room_settings(key.as_deref(), &entry, first.mode)?.tunings)
    }

    /// The rooms to run, each with its key if it comes from the file. The empty key is the file's top level.
    fn room_entries(&self) -> Result<Vec<(Option<String>, RoomEntry)>, ConfigError> {
        let Self { flags, file, .. } = self;
        let single_room = |mode: Option<ModeName>, map: Option<String>, scale: Option<MapScale>| RoomEntry {
            mode: mode.or(Some(ModeName::Assault)),
            map,
            scale,
            ..RoomEntry::default()
        };
        let flags_name_a_room = flags.mode.is_some() || flags.map.is_some();
        let file_names_a_room = file.mode.is_some() || file.map.is_some();
        // A `--mode` that only repeats the file's leaves the file's map in force.
        let flags_repeat_the_file =
            file_names_a_room && file.room.is_empty() && flags.map.is_none() && flags.mode == file.mode;
        if flags_name_a_room && !flags_repeat_the_file {
            // The scale beside the file's map is for that map alone.
            let scale = flags.map_scale.or(file.map_scale.filter(|_| file.map.is_none()));
            return Ok(vec![(None, single_room(flags.mode.or(file.mode), flags.map.clone(), scale))]);
        }
        if file_names_a_room {
            if !file.room.is_empty() {
                return Err(self
                    .source
                    .error_at("room", "`mode` or `map` above asks for one room; drop one"));
            }
            let scale = flags.map_scale.or(file.map_scale);
            return Ok(vec![(Some(String::new()), single_room(file.mode, file.map.clone(), scale))]);
        }
        if is_scaled(flags.map_scale) {
            let cause =
                "--map-scale is for the file that --map names; in a config file, put `scale` beside `map`";
            return Err(ConfigError::Setting(cause.into()));
        }
        if is_scaled(file.map_scale) {
            return Err(self.source.error_at("scale", SCALE_BESIDE_MAP));
        }
        if file.room.is_empty() {
            return Ok(ModeName::ALL.map(|mode| (None, single_room(Some(mode), None, None))).into());
        }
        if file.room.len() > MAX_ROOMS {
            return Err(self.source.error_at("room", format!("a server may have at most {MAX_ROOMS} rooms")));
        }
        let keys = (0..).map(|index| Some(format!("room[{index}]")));
        Ok(keys.zip(file.room.iter().cloned()).collect())
    }

    /// A room's first round, and the rest of them.
    fn rounds<'a>(
        &self,
        key: Option<&str>,
        entry: &'a RoomEntry,
    ) -> Result<(RoundEntry<'a>, Vec<RoundEntry<'a>>), ConfigError> {
        if entry.playlist.is_empty() {
            let mode = entry
                .mode
                .ok_or_else(|| self.room_error(key, "mode", "a room needs a mode or a playlist"))?;
            let map = MapRequest { name: entry.map.as_deref(), scale: entry.scale.unwrap_or_default() };
            return Ok((RoundEntry { table_key: String::new(), mode, map }, Vec::new()));
        }
        let is_mode_unused = entry.mode.is_some() && entry.playlist.iter().all(PlaylistEntry::has_own_mode);
        if entry.map.is_some() || is_mode_unused {
            return Err(self.room_error(key, "playlist", "a room has either a mode and map, or a playlist"));
        }
        if is_scaled(entry.scale) {
            let cause = format!(r#"{SCALE_BESIDE_MAP}, as in {{ map = "pit.glb", scale = 0.01 }}"#);
            return Err(self.room_error(key, "scale", cause));
        }
        let mut rounds = Vec::new();
        for (index, listed) in entry.playlist.iter().enumerate() {
            let at = format!("playlist[{index}]");
            let Some((mode, name)) = listed.resolve(entry.mode) else {
                return Err(self.room_error(
                    key,
                    &at,
                    "it names no mode; for a list of maps, give the room a `mode`",
                ));
            };
            if mode == ModeName::Campaign {
                let cause = "a campaign is a playlist of its own; list its rounds, and set `campaign = true`";
                return Err(self.room_error(key, &format!("{at}.mode"), cause));
            }
            let map = MapRequest { name, scale: listed.scale().unwrap_or_default() };
            rounds.push(RoundEntry { table_key: at, mode, map });
        }
        Ok((rounds.remove(0), rounds))
    }

    fn room_settings(
        &self,
        key: Option<&str>,
        entry: &RoomEntry,
        first_mode: ModeName,
    ) -> anyhow::Result<RoomSettings> {
        let name = clean_text(entry.name.as_deref().unwrap_or(first_mode.as_str()), usize::MAX);
        if !(1..=MAX_NAME_CHARS).contains(&name.chars().count()) {
            return Err(self
                .room_error(key, "name", format!("it must have 1 to {MAX_NAME_CHARS} characters"))
                .into());
        }
        let Self { flags, file, .. } = self;
        let tunings = self.apply_tuning(&Tunings::default(), Some(""), &file.tuning)?;
        let mut tunings = self.apply_tuning(&tunings, key, &entry.tuning)?;
        tunings.difficulty = flags.difficulty.or(entry.difficulty).or(file.difficulty).unwrap_or_default();
        tunings.bot_skill = flags.bot_skill.or(entry.bot_skill).or(file.bot_skill).unwrap_or_default();
        tunings.score_limit = flags.score_limit.or(entry.score_limit).or(file.score_limit);
        tunings.chapter = flags.chapter.or(entry.chapter).or(file.chapter).unwrap_or_default();
        let seats = flags.max_players.or(entry.max_players).or(file.max_players);
        let max_players = seats.map_or(RoomConfig::DEFAULT_MAX_PLAYERS, NonZeroU8::get);
        Ok(RoomSettings { name, max_players, bots: flags.bots.or(entry.bots).or(file.bots), tunings })
    }

    /// Loads the maps and levels of a room's rounds. The room gets as many bots as the round that wants the
    /// most.
    fn load_room(
        &self,
        key: Option<&str>,
        is_campaign: bool,
        first: &RoundEntry,
        rest: &[RoundEntry],
        settings: &RoomSettings,
        importer: &MapImporter,
    ) -> Result<RoomConfig, ConfigError> {
        let load = |round: &RoundEntry| {
            let [map_key, scale_key] = ["map", "scale"].map(|name| join_keys(&round.table_key, name));
            let name = round.map.name.map(|name| self.resolve_map(key, &map_key, name)).transpose()?;
            let map = MapRequest { name: name.as_deref(), ..round.map };
            map.check_scale(round.mode).map_err(|cause| self.room_error(key, &scale_key, cause))?;
            let build = if is_campaign { RoomConfig::load_campaign_stage } else { RoomConfig::load };
            let room = build(round.mode, map, &settings.tunings, importer);
            room.map(|room| settings.apply_to(room)).map_err(|cause| self.room_error(key, &map_key, cause))
        };
        let mut room = load(first)?;
        for round in rest {
            let next = load(round)?;
            room.playlist = room.playlist.then(next.playlist);
            room.bots = room.bots.max(next.bots);
        }
        if is_campaign {
            room.playlist = room.playlist.campaign();
        }
        Ok(room)
    }

    /// Resolves a `map` setting. A path in the file starts from the file's folder, never the working one. A
    /// word that names no file in either folder stays as it was typed, as it is a built-in name or a
    /// misspelling of one.
    fn resolve_map(&self, room: Option<&str>, map_key: &str, map: &str) -> Result<String, ConfigError> {
        let Some(room) = room else { return Ok(paths::with_native_separators(map)) };
        let typed = map.trim();
        let beside = paths::resolve(&self.source, &join_keys(room, map_key), typed)?;
        let is_path = map.contains(['.', '/', '\\']) || beside.exists() || Path::new(typed).exists();
        Ok(if is_path && !sortie_server::is_built_in_map(map) {
            beside.display().to_string()
        } else {
            map.into()
        })
    }

    /// Applies `changes`, which is the `tuning` table under `key`, to `base` and validates the result.
    fn apply_tuning(&self, base: &Tunings, key: Option<&str>, changes: &Table) -> anyhow::Result<Tunings> {
        let at = join_keys(key.unwrap_or_default(), "tuning");
        let mut table = Table::try_from(base)?;
        overlay(&mut table, changes.clone());
        let tunings: Tunings = self.source.decode_at(&at, table)?;
        let flight = || tunings.flight.validate().map_err(|error| format!("flight.{error}"));
        tunings.shooter.validate().and_then(|()| flight()).map_err(|error| {
            let (name, cause) = error.split_once(' ').unwrap_or((&error, ""));
            self.source.error_at(&join_keys(&at, name), format!("it {cause}"))
        })?;
        Ok(tunings)
    }

    /// An error in a room's setting `name`. It has a line if the room comes from the file.
    fn room_error(&self, room: Option<&str>, name: &str, cause: impl std::fmt::Display) -> ConfigError {
        match room {
            Some(room) => self.source.error_at(&join_keys(room, name), cause),
            None => ConfigError::Setting(cause.to_string()),
        }
    }
}

/// A sample of the settings that has every key that a file may have.
pub(super) fn every_key() -> anyhow::Result<serde_json::Value> {
    let mut tuning = Table::try_from(Tunings::default())?;
    tuning.remove("difficulty");
    let playlist = vec![PlaylistEntry::Table(EntryTable::default())];
    let room = vec![RoomEntry { playlist, tuning: tuning.clone(), ..RoomEntry::default() }];
    let mut sample = serde_json::to_value(Settings { tuning, room, ..Settings::default() })?;
    // Every other key is named after its flag, so that name serves for `scale` too.
    sample["map_scale"] = serde_json::Value::Null;
    sample["room"][0]["map_scale"] = serde_json::Value::Null;
    sample["room"][0]["playlist"][0]["map_scale"] = serde_json::Value::Null;
    Ok(sample)
}

/// Whether a scale is given that would change a map.
fn is_scaled(scale: Option<MapScale>) -> bool {
    scale.unwrap_or_default() != MapScale::default()
}

/// Merges `changes` into `base`, table by table.
fn overlay(base: &mut Table, changes: Table) {
    for (key, change) in changes {
        match (base.get_mut(&key), change) {
            (Some(Value::Table(base)), Value::Table(changes)) => overlay(base, changes),
            (_, change) => _ = base.insert(key, change),
        }
    }
}

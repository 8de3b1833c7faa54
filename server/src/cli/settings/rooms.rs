//! The rooms that the settings ask for, with their playlists and tuning.

use std::collections::BTreeMap;
use std::num::NonZeroU8;
use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use sortie_core::{clean_text, is_same_name};
use sortie_games::ModeName;
use sortie_protocol::MAX_NAME_CHARS;
use sortie_server::{ConfigError, RoomConfig, RoomFactory, Tunings};
use sortie_shooter::Difficulty;
use toml::{Table, Value};

use super::playlist::{EntryTable, PlaylistEntry};
use super::{Layers, Settings, paths};

const MAX_ROOMS: usize = 128;

/// A `[[room]]` of the file. What it sets comes after flags and variables, and before the rest of the file.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct RoomEntry {
    name: Option<String>,
    mode: Option<ModeName>,
    map: Option<String>,
    playlist: Vec<PlaylistEntry>,
    campaign: bool,
    max_players: Option<NonZeroU8>,
    bots: Option<u8>,
    difficulty: Option<Difficulty>,
    tuning: Table,
}

/// A round that a room plays, and the key of the room that asks for its map.
struct Round<'a> {
    map_key: String,
    mode: ModeName,
    map: Option<&'a str>,
}

/// All of a room but what it plays, which stays when an operator changes that.
struct Fittings {
    name: String,
    max_players: u8,
    bots: Option<u8>,
    tunings: Tunings,
}

impl Fittings {
    fn fit(&self, RoomConfig { playlist, bots, .. }: RoomConfig) -> RoomConfig {
        let (name, max_players) = (self.name.clone(), self.max_players);
        RoomConfig { name, playlist, max_players, bots: self.bots.unwrap_or(bots) }
    }
}

impl Layers {
    pub(super) fn rooms(&self) -> anyhow::Result<(Vec<RoomConfig>, Arc<RoomFactory>)> {
        let (mut rooms, mut fitted) = (Vec::<RoomConfig>::new(), BTreeMap::new());
        for (key, entry) in self.entries()? {
            let (first, rest) = self.rounds(key.as_deref(), &entry)?;
            let fittings = self.fittings(key.as_deref(), &entry, first.mode)?;
            if rooms.iter().any(|room| is_same_name(&room.name, &fittings.name)) {
                let cause = format!("another room is called {:?}; give each its own name", fittings.name);
                return Err(self.fault(key.as_deref(), "name", cause).into());
            }
            rooms.push(self.room(key.as_deref(), entry.campaign, &first, &rest, &fittings)?);
            fitted.insert(fittings.name.clone(), fittings);
        }
        let room_factory = move |name: &str, mode: ModeName, map: Option<&str>| {
            let fittings = &fitted[name];
            Ok(fittings.fit(RoomConfig::for_mode(mode, map, &fittings.tunings)?))
        };
        Ok((rooms, Arc::new(room_factory)))
    }

    /// Each room, with its key if it is from the file. The empty key is the file's top.
    fn entries(&self) -> Result<Vec<(Option<String>, RoomEntry)>, ConfigError> {
        let one = |mode: Option<ModeName>, map: Option<String>| RoomEntry {
            mode: mode.or(Some(ModeName::Assault)),
            map,
            ..RoomEntry::default()
        };
        let (given, file) = (&self.given, &self.file);
        let names_one = |settings: &Settings| settings.mode.is_some() || settings.map.is_some();
        let files_one = || vec![(Some(String::new()), one(file.mode, file.map.clone()))];
        match (names_one(given), names_one(file), file.room.len()) {
            (true, true, 0) if given.map.is_none() && given.mode == file.mode => Ok(files_one()),
            (true, ..) => Ok(vec![(None, one(given.mode.or(file.mode), given.map.clone()))]),
            (_, true, 0) => Ok(files_one()),
            (_, true, _) => {
                Err(self.document.fault("room", "`mode` or `map` above asks for one room; drop one"))
            }
            (.., 0) => Ok(ModeName::ALL.map(|mode| (None, one(Some(mode), None))).into()),
            (.., ..=MAX_ROOMS) => {
                Ok((0..).map(|at| Some(format!("room[{at}]"))).zip(file.room.iter().cloned()).collect())
            }
            _ => Err(self.document.fault("room", format!("a server may have at most {MAX_ROOMS} rooms"))),
        }
    }

    /// A room's first round, and the rest of them.
    fn rounds<'a>(
        &self,
        key: Option<&str>,
        entry: &'a RoomEntry,
    ) -> Result<(Round<'a>, Vec<Round<'a>>), ConfigError> {
        if entry.playlist.is_empty() {
            let mode =
                entry.mode.ok_or_else(|| self.fault(key, "mode", "a room needs a mode or a playlist"))?;
            return Ok((Round { map_key: "map".into(), mode, map: entry.map.as_deref() }, Vec::new()));
        }
        let is_mode_unused = entry.mode.is_some() && entry.playlist.iter().all(PlaylistEntry::has_own_mode);
        if entry.map.is_some() || is_mode_unused {
            return Err(self.fault(key, "playlist", "a room has either a mode and map, or a playlist"));
        }
        let mut rounds = Vec::new();
        for (index, listed) in entry.playlist.iter().enumerate() {
            let at = format!("playlist[{index}]");
            let Some((mode, map)) = listed.resolve(entry.mode) else {
                return Err(self.fault(
                    key,
                    &at,
                    "it names no mode; for a list of maps, give the room a `mode`",
                ));
            };
            if mode == ModeName::Campaign {
                let cause = "a campaign is a playlist of its own; list its rounds, and set `campaign = true`";
                return Err(self.fault(key, &format!("{at}.mode"), cause));
            }
            rounds.push(Round { map_key: format!("{at}.map"), mode, map });
        }
        Ok((rounds.remove(0), rounds))
    }

    fn fittings(
        &self,
        key: Option<&str>,
        entry: &RoomEntry,
        first_mode: ModeName,
    ) -> anyhow::Result<Fittings> {
        let name = clean_text(entry.name.as_deref().unwrap_or(first_mode.as_str()), usize::MAX);
        if !(1..=MAX_NAME_CHARS).contains(&name.chars().count()) {
            return Err(self
                .fault(key, "name", format!("it must have 1 to {MAX_NAME_CHARS} characters"))
                .into());
        }
        let (given, file) = (&self.given, &self.file);
        let tunings = self.tuned(&Tunings::default(), Some(""), &file.tuning)?;
        let mut tunings = self.tuned(&tunings, key, &entry.tuning)?;
        tunings.difficulty = given.difficulty.or(entry.difficulty).or(file.difficulty).unwrap_or_default();
        let seats = given.max_players.or(entry.max_players).or(file.max_players);
        let max_players = seats.map_or(RoomConfig::DEFAULT_MAX_PLAYERS, NonZeroU8::get);
        Ok(Fittings { name, max_players, bots: given.bots.or(entry.bots).or(file.bots), tunings })
    }

    /// It has as many bots as the round that wants the most.
    fn room(
        &self,
        key: Option<&str>,
        is_campaign: bool,
        first: &Round,
        rest: &[Round],
        fittings: &Fittings,
    ) -> Result<RoomConfig, ConfigError> {
        let load = |round: &Round| {
            let map = round.map.map(|map| self.locate_map(key, &round.map_key, map)).transpose()?;
            let room = if is_campaign { RoomConfig::for_campaign_stage } else { RoomConfig::for_mode };
            let room = room(round.mode, map.as_deref(), &fittings.tunings);
            room.map(|room| fittings.fit(room)).map_err(|it| self.fault(key, &round.map_key, it))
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

    /// A path in the file starts from the file's folder, never the working one. A word that is in neither
    /// stays as it was typed: it is a built-in name, or a slip in one.
    fn locate_map(&self, room: Option<&str>, map_key: &str, map: &str) -> Result<String, ConfigError> {
        let Some(room) = room else { return Ok(paths::with_native_separators(map)) };
        let typed = map.trim();
        let beside = paths::locate(&self.document, &within(room, map_key), typed)?;
        let is_path = map.contains(['.', '/', '\\']) || beside.exists() || Path::new(typed).exists();
        Ok(if is_path && !sortie_server::is_built_in_map(map) {
            beside.display().to_string()
        } else {
            map.into()
        })
    }

    /// `base`, with the changes of the table `tuning` under `key`.
    fn tuned(&self, base: &Tunings, key: Option<&str>, changes: &Table) -> anyhow::Result<Tunings> {
        let at = within(key.unwrap_or_default(), "tuning");
        let mut table = Table::try_from(base)?;
        overlay(&mut table, changes.clone());
        let tunings: Tunings = self.document.decode_at(&at, table)?;
        let flight = || tunings.flight.validate().map_err(|fault| format!("flight.{fault}"));
        tunings.shooter.validate().and_then(|()| flight()).map_err(|fault| {
            let (name, cause) = fault.split_once(' ').unwrap_or((&fault, ""));
            self.document.fault(&within(&at, name), format!("it {cause}"))
        })?;
        Ok(tunings)
    }

    fn fault(&self, room: Option<&str>, name: &str, cause: impl std::fmt::Display) -> ConfigError {
        match room {
            Some(room) => self.document.fault(&within(room, name), cause),
            None => ConfigError::Setting(cause.to_string()),
        }
    }
}

/// Settings in which every key that a file may have is present.
pub(super) fn every_key() -> anyhow::Result<serde_json::Value> {
    let mut tuning = Table::try_from(Tunings::default())?;
    tuning.remove("difficulty");
    let playlist = vec![PlaylistEntry::Table(EntryTable::default())];
    let room = vec![RoomEntry { playlist, tuning: tuning.clone(), ..RoomEntry::default() }];
    Ok(serde_json::to_value(Settings { tuning, room, ..Settings::default() })?)
}

fn within(table: &str, name: &str) -> String {
    format!("{table}.{name}").trim_start_matches('.').into()
}

fn overlay(base: &mut Table, changes: Table) {
    for (key, change) in changes {
        match (base.get_mut(&key), change) {
            (Some(Value::Table(base)), Value::Table(changes)) => overlay(base, changes),
            (_, change) => _ = base.insert(key, change),
        }
    }
}

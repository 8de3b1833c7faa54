//! The entries of a room's `playlist`.

use std::fmt;

use clap::ValueEnum;
use serde::de::value::MapAccessDeserializer;
use serde::de::{self, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};
use sortie_games::{MapScale, ModeName};

/// An entry of a playlist, as it is written in the file.
#[derive(Clone, Serialize)]
#[serde(untagged)]
pub(super) enum PlaylistEntry {
    /// A map in a room that has a `mode`, and a mode in one that has not.
    Name(String),
    Table(EntryTable),
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct EntryTable {
    mode: Option<ModeName>,
    map: Option<String>,
    #[serde(alias = "map_scale")]
    scale: Option<MapScale>,
}

impl PlaylistEntry {
    /// The entry's mode and map, in a room whose own mode is `room_mode`. It is `None` if neither names a
    /// mode.
    pub(super) fn resolve(&self, room_mode: Option<ModeName>) -> Option<(ModeName, Option<&str>)> {
        match (self, room_mode) {
            (Self::Name(map), Some(mode)) => Some((mode, Some(map))),
            (Self::Name(mode), None) => Some((ModeName::from_str(mode.trim(), true).ok()?, None)),
            (Self::Table(table), _) => Some((table.mode.or(room_mode)?, table.map.as_deref())),
        }
    }

    pub(super) fn scale(&self) -> Option<MapScale> {
        match self {
            Self::Name(_) => None,
            Self::Table(table) => table.scale,
        }
    }

    pub(super) fn has_own_mode(&self) -> bool {
        matches!(self, Self::Table(EntryTable { mode: Some(_), .. }))
    }
}

/// This is written by hand, as an untagged enum's derived code would lose the key and the cause of an error
/// inside the table.
impl<'de> Deserialize<'de> for PlaylistEntry {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_any(EntryVisitor)
    }
}

struct EntryVisitor;

impl<'de> Visitor<'de> for EntryVisitor {
    type Value = PlaylistEntry;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(r#"a name in quotes, or a table such as { mode = "assault", map = "yard" }"#)
    }

    fn visit_str<E: de::Error>(self, name: &str) -> Result<PlaylistEntry, E> {
        Ok(PlaylistEntry::Name(name.into()))
    }

    fn visit_map<A: MapAccess<'de>>(self, table: A) -> Result<PlaylistEntry, A::Error> {
        EntryTable::deserialize(MapAccessDeserializer::new(table)).map(PlaylistEntry::Table)
    }
}

//! The JSON documents with which a replay begins and ends. None has a place for an address, a key or chat.

use serde::{Deserialize, Serialize};
use sortie_core::{Field, FileId, Outcome, PlayerId, PlayerKind, Score, TICK_HZ, Tick, clean_text};

use crate::limits::{MAX_FIELDS, MAX_FINAL_SCORES, MAX_TEXT_CHARS};
use crate::{FORMAT_VERSION, ReplayError};

/// What a replay is of.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Header {
    /// The [`FORMAT_VERSION`] in which it is written.
    pub format: u32,
    /// The game's [`NAME`](sortie_core::Game::NAME).
    pub game: String,
    /// The mode's name.
    pub mode: String,
    /// The map or level.
    pub map: String,
    /// The room's name.
    pub room: String,
    /// In a campaign, which stage this is, from 1, and of how many.
    pub stage: Option<(u8, u8)>,
    /// When play began, in seconds since 1970.
    pub started: i64,
    /// Whether the server had a password. One that has none does not give the replay out.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub locked: bool,
    /// The host's own map, if the round was played on one.
    pub map_file: Option<MapId>,
    /// The names of the numbers in each frame.
    pub schema: Schema,
}

/// A map's [`FileId`], in the form in which it is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct MapId {
    /// The hash of the file.
    #[serde(with = "hex")]
    pub sha256: [u8; 32],
    /// Its length in bytes.
    pub size: u64,
}

/// The columns of a frame's two tables.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Schema {
    /// The numbers of an entity.
    pub entity: Vec<Field>,
    /// The numbers of a player's [seat](crate::Seat).
    pub seat: Vec<Field>,
}

/// Someone who has a seat.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Player {
    /// Their seat.
    pub id: PlayerId,
    /// Their name.
    pub name: String,
    /// Person or bot.
    pub kind: PlayerKind,
    /// The number of the colour that they wear.
    #[serde(default)]
    pub colour: u8,
    /// Their running score in a campaign. In an [`Ending`] it includes this round, if that counted.
    #[serde(default)]
    pub campaign_total: u32,
}

/// How a round ended. A replay that was cut short has none.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Ending {
    /// The result. A round has none if it was abandoned: everyone left, or the host changed it or stopped.
    pub outcome: Option<Outcome>,
    /// How many steps the game took.
    pub length: Tick,
    /// The scoreboard, with the best first.
    pub scores: Vec<FinalScore>,
}

/// A line of the final scoreboard.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FinalScore {
    /// Whose line it is.
    pub player: Player,
    /// Their score at the end, or when they left.
    pub score: Score,
    /// Whether they left before the end.
    #[serde(default)]
    pub has_left: bool,
}

impl Header {
    /// Checks a header that was read, and cleans its text.
    pub(crate) fn validate(mut self) -> Result<Self, ReplayError> {
        if self.format > FORMAT_VERSION {
            return Err(ReplayError::TooNew(self.format));
        }
        let is_too_long = |field: &Field| field.choices.len() > MAX_FIELDS || field.flags.len() > 32;
        for fields in [&self.schema.entity, &self.schema.seat] {
            if fields.len() > MAX_FIELDS || fields.iter().any(is_too_long) {
                return Err(ReplayError::damaged("its header names too many fields"));
            }
        }
        for text in [&mut self.game, &mut self.mode, &mut self.map, &mut self.room] {
            *text = clean_text(text, MAX_TEXT_CHARS);
        }
        Ok(self)
    }
}

impl Player {
    pub(crate) fn clean(&mut self) {
        self.name = clean_text(&self.name, MAX_TEXT_CHARS);
    }
}

impl Ending {
    /// The round's length.
    pub fn seconds(&self) -> f64 {
        f64::from(self.length.0) / f64::from(TICK_HZ)
    }

    /// Cuts an ending that was read to its limit, and cleans its text.
    pub(crate) fn cleaned(mut self) -> Self {
        self.scores.truncate(MAX_FINAL_SCORES);
        for line in &mut self.scores {
            line.player.clean();
        }
        self
    }
}

impl From<FileId> for MapId {
    fn from(FileId { sha256, size }: FileId) -> Self {
        Self { sha256, size }
    }
}

impl From<MapId> for FileId {
    fn from(MapId { sha256, size }: MapId) -> Self {
        Self { sha256, size }
    }
}

//! A level that is known to be well formed. Only the solver can tell whether it can be won.

mod error;
mod file;
mod layout;

use arrayvec::ArrayVec;
use serde::{Deserialize, Serialize};
use sortie_core::clean_text;

pub use error::{LevelError, Problem};

use crate::{Cell, Hero, Tile};

const MAX_NAME_CHARS: usize = 48;
const MAX_IDEA_CHARS: usize = 160;

/// A room, and where everything in it starts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Level {
    name: String,
    idea: String,
    par: Option<u32>,
    width: usize,
    tiles: Vec<Tile>,
    /// The periods of the spikes, each once.
    periods: Vec<u8>,
    /// For the cell of each enemy and burst floor, the index of the bit that a board sets when it is removed.
    /// Enemies have the lowest indices.
    removal_bits: Vec<u16>,
    enemy_count: usize,
    removable_count: usize,
    heroes: ArrayVec<Hero, { Self::MAX_HEROES }>,
    door: Cell,
}

/// A level as it crosses the network. The receiver checks it as it would a file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct LevelText {
    name: String,
    idea: String,
    grid: String,
    par: Option<u32>,
}

impl Level {
    /// The most rows, and the most columns.
    pub(crate) const MAX_SIDE: usize = 64;
    /// The most heroes.
    pub const MAX_HEROES: usize = 4;
    /// The size of the longest file. A reader can stop one byte past this.
    pub const MAX_FILE_BYTES: usize = 64 * 1024;

    /// Reads a level file. The level has no par until it is [rated](crate::rate).
    pub fn parse(file: &str) -> Result<Self, LevelError> {
        file::parse(file)
    }

    /// The level's title, cleaned so that it is safe to print.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// A line for the player about what the level teaches. It may be empty.
    pub fn idea(&self) -> &str {
        &self.idea
    }

    /// The fewest turns that win the level, if that is known.
    pub fn par(&self) -> Option<u32> {
        self.par
    }

    /// How many columns the grid has.
    pub fn width(&self) -> usize {
        self.width
    }

    /// How many rows the grid has.
    pub fn height(&self) -> usize {
        self.tiles.len() / self.width
    }

    /// How many heroes the level has. One makes a race, and more a co-operative level.
    pub fn hero_count(&self) -> usize {
        self.heroes.len()
    }

    /// Where the door is.
    pub fn door(&self) -> Cell {
        self.door
    }

    /// What `cell` holds at the start. A hero stands on floor.
    pub fn tile(&self, cell: Cell) -> Tile {
        self.index(cell).and_then(|index| self.tiles.get(index)).copied().unwrap_or(Tile::Pit)
    }

    /// Every cell of the grid, in reading order.
    pub fn tiles(&self) -> impl Iterator<Item = (Cell, Tile)> {
        let cell = |index: usize| Cell { x: (index % self.width) as i8, y: (index / self.width) as i8 };
        self.tiles.iter().enumerate().map(move |(index, tile)| (cell(index), *tile))
    }

    /// The grid in the glyphs of a level file.
    pub fn grid(&self) -> String {
        let mut text = String::new();
        for (cell, tile) in self.tiles() {
            let hero = self.heroes.iter().find(|hero| hero.cell == cell);
            text.push(hero.map_or(tile.glyph(), |hero| hero.facing.glyph()));
            if cell.x as usize + 1 == self.width {
                text.push('\n');
            }
        }
        text
    }

    pub(crate) fn with_par(self, par: Option<u32>) -> Self {
        Self { par, ..self }
    }

    /// Sets the name and the idea, cleaned and cut to length.
    fn titled(self, name: &str, idea: &str) -> Self {
        let name = Some(clean_text(name, MAX_NAME_CHARS)).filter(|name| !name.is_empty());
        Self {
            name: name.unwrap_or_else(|| "Untitled".into()),
            idea: clean_text(idea, MAX_IDEA_CHARS),
            ..self
        }
    }

    pub(crate) fn heroes(&self) -> &ArrayVec<Hero, { Self::MAX_HEROES }> {
        &self.heroes
    }

    pub(crate) fn enemy_count(&self) -> usize {
        self.enemy_count
    }

    pub(crate) fn removable_count(&self) -> usize {
        self.removable_count
    }

    /// The index of the removal bit for the enemy or burst floor on `cell`.
    pub(crate) fn removal_bit(&self, cell: Cell) -> usize {
        self.removal_bits[cell.y as usize * self.width + cell.x as usize].into()
    }

    /// The periods of the level's spikes, each once.
    pub(crate) fn periods(&self) -> impl Iterator<Item = u8> {
        self.periods.iter().copied()
    }

    fn index(&self, cell: Cell) -> Option<usize> {
        let x = usize::from(cell.x as u8);
        let y = usize::from(cell.y as u8);
        (x < self.width).then_some(y * self.width + x)
    }

    pub(crate) fn to_text(&self) -> LevelText {
        LevelText { name: self.name.clone(), idea: self.idea.clone(), grid: self.grid(), par: self.par }
    }

    pub(crate) fn from_text(text: &LevelText) -> Result<Self, Problem> {
        Self::read_text(text, layout::read)
    }

    /// The level of a replay, which this release's rules might not allow.
    pub(crate) fn from_recorded_text(text: &LevelText) -> Result<Self, Problem> {
        Self::read_text(text, layout::read_recorded)
    }

    fn read_text(text: &LevelText, read: fn(&str) -> Result<Self, layout::Fault>) -> Result<Self, Problem> {
        if text.grid.len() > Self::MAX_FILE_BYTES {
            return Err(Problem::FileTooLong);
        }
        let level = read(&text.grid).map_err(|fault| fault.problem)?;
        Ok(level.titled(&text.name, &text.idea).with_par(text.par))
    }
}

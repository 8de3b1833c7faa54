//! Cells, directions, and the tiles that a level puts in cells.

use std::ops::Add;

use serde::{Deserialize, Serialize};

/// A cell on the grid or just off it. `x` grows east and `y` south.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Cell {
    /// The column, from 0.
    pub x: i8,
    /// The row, from 0.
    pub y: i8,
}

/// A way to face or to step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Direction {
    /// Up the grid.
    North,
    /// To the right on the grid.
    East,
    /// Down the grid.
    South,
    /// To the left on the grid.
    West,
}

impl Direction {
    /// Clockwise from north.
    pub const ALL: [Self; 4] = [Self::North, Self::East, Self::South, Self::West];

    /// The change in `x` and `y` of one step.
    pub fn offset(self) -> (i8, i8) {
        [(0, -1), (1, 0), (0, 1), (-1, 0)][self as usize]
    }

    /// A quarter turn anticlockwise.
    pub fn left(self) -> Self {
        Self::ALL[(self as usize + 3) % 4]
    }

    /// A quarter turn clockwise.
    pub fn right(self) -> Self {
        Self::ALL[(self as usize + 1) % 4]
    }

    /// The glyph of a hero who faces this way.
    pub(crate) fn glyph(self) -> char {
        ['^', '>', 'v', '<'][self as usize]
    }
}

impl Add<Direction> for Cell {
    type Output = Self;

    fn add(self, direction: Direction) -> Self {
        let (x, y) = direction.offset();
        Self { x: self.x.saturating_add(x), y: self.y.saturating_add(y) }
    }
}

/// A kind of enemy. Neither moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Skeleton {
    /// Kills a hero on any of its four neighbouring cells.
    Wooden,
    /// Blocks its cell, and is harmless.
    Iron,
}

/// What a cell holds when a level begins.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tile {
    /// Stops bodies and swords.
    Wall,
    /// Lets bodies and swords enter.
    Floor,
    /// Stops bodies only. Everything off the grid is pit.
    Pit,
    /// Strikes on every turn whose number is a multiple of this period.
    Spikes(u8),
    /// Holds a hero for one turn, and then becomes a pit.
    Burst,
    /// An enemy, on floor.
    Enemy(Skeleton),
    /// The way out. It is a wall while any enemy lives.
    Door,
}

impl Tile {
    /// The tile of a lower-case glyph.
    pub(crate) fn from_glyph(glyph: char) -> Option<Self> {
        Some(match glyph {
            '#' => Self::Wall,
            '.' => Self::Floor,
            '~' | ' ' | '\t' => Self::Pit,
            '2'..='5' => Self::Spikes(glyph as u8 - b'0'),
            'b' => Self::Burst,
            'w' => Self::Enemy(Skeleton::Wooden),
            'i' => Self::Enemy(Skeleton::Iron),
            'd' => Self::Door,
            _ => return None,
        })
    }

    pub(crate) fn glyph(self) -> char {
        match self {
            Self::Wall => '#',
            Self::Floor => '.',
            Self::Pit => '~',
            Self::Spikes(period) => char::from(b'0' + period),
            Self::Burst => 'B',
            Self::Enemy(Skeleton::Wooden) => 'W',
            Self::Enemy(Skeleton::Iron) => 'I',
            Self::Door => 'D',
        }
    }
}

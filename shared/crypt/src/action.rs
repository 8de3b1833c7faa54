//! A hero's actions, and their notation in a written solution.

use serde::{Deserialize, Serialize};

use crate::Direction;

/// One action by a hero, which is one key press. There is no action for waiting.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Action {
    /// Steps that way and keeps the facing, or attacks an enemy beyond the sword's point.
    Step(Direction),
    /// Turns a quarter anticlockwise.
    Left,
    /// Turns a quarter clockwise.
    Right,
}

impl Action {
    /// Every action, in the order in which the solver tries them.
    pub const ALL: [Self; 6] = [
        Self::Step(Direction::North),
        Self::Step(Direction::East),
        Self::Step(Direction::South),
        Self::Step(Direction::West),
        Self::Left,
        Self::Right,
    ];

    /// The action's letter in a written solution.
    pub fn letter(self) -> char {
        match self {
            Self::Step(direction) => ['N', 'E', 'S', 'W'][direction as usize],
            Self::Left => 'L',
            Self::Right => 'R',
        }
    }
}

/// What a legal action turns out to be on a given board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum ActionKind {
    Step,
    Turn,
    Attack,
}

/// An action by one hero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Move {
    /// Which hero, from 0 in reading order. Players and written solutions count from 1.
    pub hero: u8,
    /// What the hero does.
    pub action: Action,
}

impl Move {
    /// Writes moves as `EERS`, or as `1E2R1E` on a level with several `heroes`.
    pub fn write(moves: &[Self], heroes: usize) -> String {
        let number = |hero: u8| char::from_digit(u32::from(hero) + 1, 10).filter(|_| heroes > 1);
        moves
            .iter()
            .flat_map(|hero_move| [number(hero_move.hero), Some(hero_move.action.letter())])
            .flatten()
            .collect()
    }

    /// Parses what [`Self::write`] writes. A hero's number applies until the next number.
    pub fn read(text: &str) -> Option<Vec<Self>> {
        let mut hero = 0;
        let mut moves = Vec::new();
        for letter in text.chars() {
            match letter {
                '1'..='4' => hero = letter as u8 - b'1',
                _ => {
                    let action = Action::ALL.into_iter().find(|action| action.letter() == letter)?;
                    moves.push(Self { hero, action });
                }
            }
        }
        Some(moves)
    }
}

//! The two sides of a round that is played in teams.

use std::ops::{Index, IndexMut};

use serde::{Deserialize, Serialize};

/// One of two teams. The names are not colours, as every player sees their own team in the same one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Team {
    /// The first team.
    Sun,
    /// The second team.
    Moon,
}

impl Team {
    /// Both teams.
    pub const ALL: [Self; 2] = [Self::Sun, Self::Moon];

    /// The opposing team.
    pub fn other(self) -> Self {
        match self {
            Self::Sun => Self::Moon,
            Self::Moon => Self::Sun,
        }
    }

    /// The name that players see.
    pub fn name(self) -> &'static str {
        match self {
            Self::Sun => "Sun",
            Self::Moon => "Moon",
        }
    }
}

/// A pair holds one value for each team, in the order of [`Team::ALL`].
impl<T> Index<Team> for [T; 2] {
    type Output = T;

    fn index(&self, team: Team) -> &T {
        &self[team as usize]
    }
}

impl<T> IndexMut<Team> for [T; 2] {
    fn index_mut(&mut self, team: Team) -> &mut T {
        &mut self[team as usize]
    }
}

/// Why a player cannot change to the team that they asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum TeamRefusal {
    /// The round is not played in teams.
    NoTeams,
    /// That team would have two players more than the other.
    Unbalanced,
    /// The player has changed teams a moment ago.
    TooSoon,
    /// The round has ended.
    RoundOver,
}

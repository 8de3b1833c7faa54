//! How each player has done in a round, and the awards at its end.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};
use sortie_core::PlayerId;

use super::SEATS;

/// Fewer shots than this say nothing about a player's aim.
const MIN_SHOTS_FOR_AWARD: u32 = 20;
const MIN_STREAK_FOR_AWARD: u32 = 3;

/// What one player has done in a round, beyond their score.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Performance {
    /// The times that the player fired a weapon.
    pub shots: u32,
    /// The shots that hurt an enemy, with any pellet or with their blast.
    pub hits: u32,
    /// The most kills in one life.
    pub best_streak: u32,
    /// The kills with a shot to the head.
    pub head_kills: u32,
    /// The kills with a strike.
    pub melee_kills: u32,
    /// The kills with a rocket, a grenade or a barrel.
    pub blast_kills: u32,
    /// The flags that the player has brought home.
    pub captures: u32,
    /// The times that the player has returned their own flag.
    pub returns: u32,
    /// The team-mates whom the player has revived.
    pub revives: u32,
}

impl Performance {
    /// The share of the player's shots that hit, if they fired any.
    pub fn accuracy_percent(&self) -> Option<u32> {
        let percent = (u64::from(self.hits) * 100).checked_div(self.shots.into())?;
        Some(percent.min(100) as u32)
    }
}

/// A distinction for the player who did one thing best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Award {
    /// The most captures.
    FlagRunner,
    /// The most returns.
    Defender,
    /// The most revives.
    Medic,
    /// The longest streak.
    Unstoppable,
    /// The best accuracy.
    Sharpshooter,
    /// The most kills with blasts.
    Demolisher,
    /// The most kills with shots to the head.
    Headhunter,
    /// The most kills with strikes.
    Brawler,
}

impl Award {
    /// Every award, the most important first.
    pub const ALL: [Self; 8] = [
        Self::FlagRunner,
        Self::Defender,
        Self::Medic,
        Self::Unstoppable,
        Self::Sharpshooter,
        Self::Demolisher,
        Self::Headhunter,
        Self::Brawler,
    ];

    /// The number that the award is judged by. It is 0 for a player who does not qualify.
    pub fn figure(self, performance: &Performance) -> u32 {
        match self {
            Self::FlagRunner => performance.captures,
            Self::Defender => performance.returns,
            Self::Medic => performance.revives,
            Self::Unstoppable if performance.best_streak >= MIN_STREAK_FOR_AWARD => performance.best_streak,
            Self::Sharpshooter if performance.shots >= MIN_SHOTS_FOR_AWARD => {
                performance.accuracy_percent().unwrap_or(0)
            }
            Self::Unstoppable | Self::Sharpshooter => 0,
            Self::Demolisher => performance.blast_kills,
            Self::Headhunter => performance.head_kills,
            Self::Brawler => performance.melee_kills,
        }
    }
}

/// The performances in a round that has ended, each with its player's seat. A player who has left since has none,
/// so that whoever takes the seat does not get their figures.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Summary(pub(crate) Vec<(Option<PlayerId>, Performance)>);

impl Summary {
    /// A player's performance, if they were there at the end.
    pub fn of(&self, player: PlayerId) -> Option<&Performance> {
        self.0.iter().find(|(seat, _)| *seat == Some(player)).map(|(_, performance)| performance)
    }

    /// Each award that someone has earned, with its winner and their figure. A tie goes to the earlier row. An award
    /// whose winner has left goes to nobody else.
    pub fn awards(&self) -> impl Iterator<Item = (Award, PlayerId, u32)> {
        Award::ALL.into_iter().filter_map(|award| {
            let figures = self.0.iter().map(|(seat, performance)| (*seat, award.figure(performance)));
            let (seat, figure) =
                figures.filter(|&(_, figure)| figure > 0).min_by_key(|&(_, figure)| Reverse(figure))?;
            Some((award, seat?, figure))
        })
    }

    /// The summary with no more rows than there are seats. Only a hostile server or file has more.
    pub(crate) fn truncated(mut self) -> Self {
        self.0.truncate(SEATS);
        self
    }

    pub(crate) fn row_of(&self, player: PlayerId) -> Option<u8> {
        self.0.iter().position(|(seat, _)| *seat == Some(player)).map(|row| row as u8)
    }

    /// Changes the seat of a row, if there is such a row.
    pub(crate) fn set_seat(&mut self, row: u8, seat: Option<PlayerId>) {
        if let Some((old, _)) = self.0.get_mut(usize::from(row)) {
            *old = seat;
        }
    }
}

//! How a round went, in terms that every game shares.

use serde::{Deserialize, Serialize};

use crate::Team;

/// One player's line on the scoreboard.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Score {
    /// What the standings are sorted by. More is better.
    pub points: i32,
    /// Two more columns, whose meaning is the game's: kills and deaths, say.
    pub tallies: [u32; 2],
    /// What the round adds to a campaign's running score, from 0 to [`Self::MAX_CAMPAIGN_SCORE`].
    pub campaign_score: u8,
    /// The player's team, in a round that is played in teams.
    pub team: Option<Team>,
}

impl Score {
    /// The most that one round adds to a campaign's running score.
    pub const MAX_CAMPAIGN_SCORE: u8 = 100;
}

/// How a round ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Outcome {
    /// The party reached its goal.
    Won,
    /// The party failed.
    Lost,
    /// A contest between players: the standings name the winner.
    Ranked,
    /// A contest between teams, which this one won.
    TeamWon(Team),
    /// A contest between teams that ended level.
    Drawn,
}

//! What travels on the reliable channel: a player's commands, and the changes that no replica may miss.

use serde::{Deserialize, Serialize};
use sortie_core::{Coarse, PlayerId, TICK_HZ, Tick};

use crate::{Fighter, GuardPlan, Hostility, Mission, Summary, Upgrade};

/// A player's reliable request.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Command {
    /// Marks a place or an enemy for the player's own side. From a downed player, it is a call for help.
    Mark {
        /// The place, or where the player saw the enemy.
        at: Coarse,
        /// The enemy, if the mark is on one.
        enemy: Option<Fighter>,
    },
    /// Takes one of the upgrades that are [on offer](crate::Status::offer).
    Pick(Upgrade),
    /// Answers a team-mate's ping. Bots do this.
    Answer(Answer),
    /// Calls for help without marking anything. It does nothing unless the player is downed.
    Call,
}

/// What a player can say to a ping.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Answer {
    /// They are going to the marked place.
    OnMyWay,
    /// They are going for the marked enemy.
    Attacking,
    /// They are coming to revive whoever called.
    Reviving,
}

/// A change of a round's state.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Event {
    /// The guards' states and paths, if the host reveals them.
    GuardPlans(Vec<GuardPlan>),
    /// The teams, their scores or their flags have changed.
    Teams(Teams),
    /// Someone on the player's own side has marked something.
    Mark(Mark),
    /// The round has ended.
    Summary(Summary),
    /// A player who is in the summary has left, or has come back.
    SummarySeat {
        /// The player's row in the summary.
        row: u8,
        /// The seat that they have come back to.
        seat: Option<PlayerId>,
    },
    /// The pace, the objective or the dropped supplies have changed.
    Mission(Mission),
    /// Someone on the player's own side has answered a ping.
    Answer(PlayerId, Answer),
}

/// All that everyone may know about the sides of a round.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Teams {
    /// Who is on which side.
    pub hostility: Hostility,
    /// Each [team](sortie_core::Team)'s kills or captures, in a round that is played in teams.
    pub scores: [u16; 2],
    /// Each team's own flag, in a round that has flags.
    pub flags: Option<[Flag; 2]>,
}

/// Where a flag is. It is always in exactly one of these states, so it can be neither lost nor doubled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Flag {
    /// It stands at its base.
    Home,
    /// A player of the other team has it.
    Carried {
        /// The carrier.
        by: PlayerId,
        /// From this tick on, the carrier's position is sent to everyone, so that nobody can hide with a flag.
        exposed_at: Tick,
    },
    /// It lies on the floor.
    Dropped {
        /// The place.
        at: Coarse,
        /// When it goes home by itself.
        returns_at: Tick,
    },
}

impl Flag {
    /// The player who has the flag, if anyone does.
    pub fn carrier(self) -> Option<PlayerId> {
        if let Self::Carried { by, .. } = self { Some(by) } else { None }
    }
}

/// A ping. It holds only what its sender claimed, so it tells nobody more than the sender knew.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mark {
    /// The player who made it. Their next mark replaces it.
    pub by: PlayerId,
    /// The place, or where they saw the enemy.
    pub at: Coarse,
    /// The enemy, if the mark is on one.
    pub enemy: Option<Fighter>,
    /// Whether it is a downed player's call for help. Its place is then where they lie.
    pub is_call: bool,
    /// When it was made.
    pub made_at: Tick,
}

impl Mark {
    /// How long a mark is shown.
    pub const LASTS_TICKS: u32 = 6 * TICK_HZ;
}

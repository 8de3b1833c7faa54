//! The moments of a round that are worth watching, in terms that every game shares.

use serde::{Deserialize, Serialize};

use crate::PlayerId;

/// Something that a timeline marks, and that a camera looks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Highlight {
    /// What happened.
    pub kind: HighlightKind,
    /// The player through whose eyes it is best seen.
    pub player: PlayerId,
    /// The player to whom it was done, if any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub other: Option<PlayerId>,
}

/// The kinds of [`Highlight`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum HighlightKind {
    /// The player killed another.
    Kill,
    /// The player killed a guard.
    GuardKill,
    /// The player died, went down or crashed out, and no other player is credited.
    Death,
    /// The player revived another.
    Revive,
    /// The player picked up a flag.
    FlagTaken,
    /// The player captured a flag.
    Capture,
    /// The player earned a bonus.
    Bonus,
    /// The player finished a level.
    Finish,
}

impl HighlightKind {
    /// How much a viewer would want to see it, beside the other kinds.
    pub fn weight(self) -> u32 {
        match self {
            Self::GuardKill | Self::Death => 1,
            Self::Bonus | Self::FlagTaken | Self::Revive => 2,
            Self::Kill => 3,
            Self::Finish => 5,
            Self::Capture => 8,
        }
    }
}

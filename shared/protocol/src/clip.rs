//! A clip: a few seconds of the current round, which a client plays in place of it.

use serde::{Deserialize, Serialize};
use sortie_core::{Highlight, HighlightKind, PlayerId, TICK_HZ};

/// The most bytes in a clip's replay. That is a 64th of what a link may have waiting.
pub const MAX_CLIP_BYTES: usize = 16 << 10;
/// The most ticks from a clip's first frame to its last.
pub const MAX_CLIP_TICKS: u32 = 5 * TICK_HZ;
/// The most entities in one frame of a clip.
pub const MAX_CLIP_ENTITIES: usize = 48;

/// Why a clip is shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ClipKind {
    /// It is the player's own death, through their killer's seat.
    KillCam,
    /// It is the best moment of the round that has just ended.
    BestMoment,
}

/// A clip as it travels. It spells out its [`Highlight`], whose stored form leaves out an empty field, as the wire cannot.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct EncodedClip {
    /// Why it is shown.
    pub kind: ClipKind,
    /// What happens in it.
    pub highlight_kind: HighlightKind,
    /// Who does that. Theirs is the clip's only seat.
    pub player: PlayerId,
    /// The player to whom it is done, if any.
    pub other: Option<PlayerId>,
    /// A replay with one keyframe, no map and no ending.
    pub replay: Vec<u8>,
}

impl EncodedClip {
    /// A clip of that highlight.
    pub fn new(kind: ClipKind, highlight: Highlight, replay: Vec<u8>) -> Self {
        Self {
            kind,
            highlight_kind: highlight.kind,
            player: highlight.player,
            other: highlight.other,
            replay,
        }
    }

    /// What the clip is of.
    pub fn highlight(&self) -> Highlight {
        Highlight { kind: self.highlight_kind, player: self.player, other: self.other }
    }
}

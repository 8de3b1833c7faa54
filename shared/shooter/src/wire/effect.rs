//! The effects that clients show and play sounds for.

use serde::{Deserialize, Serialize};
use sortie_core::{Coarse, PlayerId};

use crate::{Fighter, Gun, Gunfire, Shot};

/// Something that happened in one tick.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Effect {
    /// Someone fired.
    Shot(Shot),
    /// A bullet hit someone. Only the shooter and the victim are told.
    Hit {
        /// Who fired.
        by: Fighter,
        /// Who was hit.
        victim: Fighter,
        /// Whether it was a head shot.
        head: bool,
        /// The point of impact.
        at: Coarse,
        /// The [coarse](sortie_core::Angle::from_coarse) yaw toward where the bullet came from.
        from_yaw: i8,
    },
    /// Someone died.
    Kill {
        /// Who fired. After a fall out of the map, it is the victim.
        by: Fighter,
        /// Who died.
        victim: Fighter,
        /// The gun that killed them, unless they fell.
        gun: Option<Gun>,
    },
    /// A player took the map's pickup of that index. Only that player is told.
    Pickup(PlayerId, u8),
    /// A downed player was revived.
    Revive {
        /// The team-mate who helped.
        by: PlayerId,
        /// The player who got up.
        player: PlayerId,
    },
    /// A player fired who is hidden from the listener.
    Gunfire(Gunfire),
}

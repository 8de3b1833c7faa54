//! The effects that clients show and play sounds for.

use serde::{Deserialize, Serialize};
use sortie_core::{Coarse, PlayerId, Team};

use crate::{Bearing, Blast, Fighter, Gun, Gunfire, Mark, Shot, Weapon};

/// Something that happened in one tick.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Effect {
    /// Someone fired.
    Shot(Shot),
    /// Someone was hurt. Only the attacker and the victim are told, who are the same after a player's own blast.
    Hit {
        /// Who attacked.
        by: Fighter,
        /// Who was hit.
        victim: Fighter,
        /// What hurt them.
        cause: Cause,
        /// Whether it was a head shot.
        head: bool,
        /// The point of impact. For a blast it is the centre, as the victim may be hidden from the attacker.
        at: Coarse,
        /// The [coarse](sortie_core::Angle::from_coarse) yaw toward where the attack came from.
        from_yaw: i8,
    },
    /// Someone died.
    Kill {
        /// Who is credited. After a fall or a player's own blast, it is whoever had just hurt them, or else the
        /// victim.
        by: Fighter,
        /// Who died.
        victim: Fighter,
        /// What killed them.
        cause: Cause,
    },
    /// A player took the map's pickup of that index. Only that player is told, unless it is the overdrive.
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
    /// Something exploded.
    Blast(Blast),
    /// An enemy's explosive went off that way, out of the listener's sight.
    Rumble(Bearing),
    /// Something happened to that team's own flag.
    Flag(Team, FlagChange),
    /// Someone on the player's own side has marked something. A replica makes this from an event.
    Mark(Mark),
}

/// What hurts or kills.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Cause {
    /// A bullet, or the launcher's rocket and its blast.
    Gun(Gun),
    /// A strike.
    Melee,
    /// A grenade's blast.
    Grenade,
    /// A barrel's blast.
    Barrel,
    /// A fall out of the map.
    Fall,
    /// A change of team just after an enemy's hit, which gives that enemy the kill.
    Conceded,
}

impl Cause {
    /// Whether it is a rocket, a grenade or a barrel.
    pub fn is_explosive(self) -> bool {
        matches!(self, Self::Grenade | Self::Barrel | Self::Gun(Gun::Weapon(Weapon::Launcher)))
    }
}

/// What can happen to a flag.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum FlagChange {
    /// That player picked it up.
    Taken(PlayerId),
    /// That player lost it.
    Dropped(PlayerId),
    /// It went home, by that player's touch or by itself.
    Returned(Option<PlayerId>),
    /// That player brought it to their own base, and it went home.
    Captured(PlayerId),
}

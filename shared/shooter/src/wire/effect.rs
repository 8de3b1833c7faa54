//! The effects that clients show and play sounds for.

use serde::{Deserialize, Serialize};
use sortie_core::{Coarse, PlayerId, Team};

use sortie_map::Supply;

use crate::{Answer, Bearing, Blast, BossAttack, Fighter, Gun, Gunfire, Mark, Shot, Upgrade, Weapon};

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
    /// A guard has called out what it is doing.
    Callout {
        /// The guard's [number](Fighter::Guard).
        guard: u16,
        /// What it said.
        callout: Callout,
        /// Where its feet were.
        at: Coarse,
    },
    /// A shield or the boss's armour has turned a player's attack. Only that player is told.
    Blocked {
        /// Who attacked.
        by: PlayerId,
        /// The point of impact.
        at: Coarse,
    },
    /// One of the boss's attacks has landed.
    BossAttack(BossAttack),
    /// A player has taken one of the director's supplies. Only that player is told.
    Collected(PlayerId, Supply),
    /// One of a player's upgrades has just acted, at that place.
    UpgradeActed(PlayerId, Upgrade, Coarse),
    /// A team-mate has answered a ping. A replica makes this from an event.
    Answer(PlayerId, Answer),
}

/// What a guard can call out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Callout {
    /// It has spotted a player.
    Contact,
    /// It is running for cover.
    TakingCover,
    /// It is going round the side.
    Flanking,
    /// It is firing so that another can move.
    CoveringFire,
    /// It is about to throw a grenade.
    Grenade,
    /// It is hurt or alone, and is retreating.
    FallingBack,
    /// It is a medic, and is on its way to a patient.
    Healing,
    /// It has lost sight of its enemy.
    LostThem,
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
    /// A slam, a shell or a charge of the boss.
    Boss,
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

//! The replicated state of an entity, and who that entity is.

use glam::Vec3;
use serde::{Deserialize, Serialize};
use sortie_core::{Angle, Coarse, Field, Fields, PlayerId, Record, record};

use crate::{Height, Look, Stance, Weapon};

/// A player, a guard or a prop, as others see it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Body {
    /// The position of the feet, or of a prop's centre.
    pub position: Coarse,
    /// The way that the body faces, as a [coarse angle](sortie_core::Angle::from_coarse). With the pitch, it
    /// gives the direction of a projectile's flight, and of a barrel's axis.
    pub yaw: i8,
    /// The pitch of its aim, as a [coarse angle](sortie_core::Angle::from_coarse).
    pub pitch: i8,
    /// The health that is left. It is 0 only for the dead.
    pub health_percent: u8,
    /// What the entity is.
    pub kind: EntityKind,
    /// What the body is doing.
    pub stance: Stance,
    /// The weapon in a player's hands.
    pub weapon: Weapon,
    /// How tall the body stands.
    pub height: Height,
}
record!(Body { position, yaw, pitch, health_percent, kind, stance, weapon, height } moving { position, yaw, pitch });

impl Body {
    /// Whose body this is, unless it is a prop.
    #[inline]
    pub fn fighter(&self) -> Option<Fighter> {
        match self.kind {
            EntityKind::Player(player) => Some(Fighter::Player(player)),
            EntityKind::Guard(number, _) => Some(Fighter::Guard(number)),
            EntityKind::Grenade(_)
            | EntityKind::Rocket(_)
            | EntityKind::Barrel(_)
            | EntityKind::GuardGrenade => None,
        }
    }

    /// The unit vector along the body's yaw and pitch.
    pub fn direction(&self) -> Vec3 {
        Look { yaw: Angle::from_coarse(self.yaw), pitch: Angle::from_coarse(self.pitch) }.forward()
    }

    /// Whether the body is neither dead nor downed.
    pub fn is_alive(&self) -> bool {
        !self.stance.contains(Stance::DEAD)
    }
}

/// What an entity is. It never changes during an entity's life, so it is sent only as the entity appears.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum EntityKind {
    /// The player in that seat.
    Player(PlayerId),
    /// The guard of that [number](Fighter::Guard).
    Guard(u16, GuardKind),
    /// A grenade that the player in that seat has thrown.
    Grenade(PlayerId),
    /// A rocket that the player in that seat has fired.
    Rocket(PlayerId),
    /// The map's barrel of that index. Its entity changes as it comes [loose](Stance::LOOSE), and for a moment a
    /// viewer may be sent both.
    Barrel(u8),
    /// A grenade that a guard has thrown.
    GuardGrenade,
}

impl EntityKind {
    /// The tag of the first kind of guard. Those below it are for players and props.
    const GUARD_TAG: i32 = 5;
    const TAGS: i32 = Self::GUARD_TAG + GuardKind::ALL.len() as i32;

    /// The player whose grenade or rocket this is, if it is one.
    pub fn launched_by(self) -> Option<PlayerId> {
        if let Self::Grenade(by) | Self::Rocket(by) = self { Some(by) } else { None }
    }

    /// Whether the entity is a player.
    pub fn is_player(self) -> bool {
        matches!(self, Self::Player(_))
    }
}

impl Default for EntityKind {
    fn default() -> Self {
        Self::Player(PlayerId(0))
    }
}

/// A kind travels as one field: the seat or the number times `TAGS`, plus the tag.
impl Record for EntityKind {
    #[inline]
    fn store(&self, fields: &mut Fields) {
        let (number, tag) = match *self {
            Self::Player(player) => (player.0.into(), 0),
            Self::Grenade(by) => (by.0.into(), 1),
            Self::Rocket(by) => (by.0.into(), 2),
            Self::Barrel(number) => (number.into(), 3),
            Self::GuardGrenade => (0, 4),
            Self::Guard(number, kind) => (i32::from(number), Self::GUARD_TAG + kind as i32),
        };
        fields.push(number * Self::TAGS + tag);
    }

    fn load(fields: &mut impl Iterator<Item = i32>) -> Self {
        let field = i32::load(fields);
        let number = field.div_euclid(Self::TAGS);
        match field.rem_euclid(Self::TAGS) {
            0 => Self::Player(PlayerId(number as u8)),
            1 => Self::Grenade(PlayerId(number as u8)),
            2 => Self::Rocket(PlayerId(number as u8)),
            3 => Self::Barrel(number as u8),
            4 => Self::GuardGrenade,
            tag => Self::Guard(number as u16, GuardKind::ALL[(tag - Self::GUARD_TAG) as usize]),
        }
    }

    fn describe(&self, path: &str, fields: &mut Vec<Field>) {
        let others: [&str; Self::GUARD_TAG as usize] =
            ["player", "grenade", "rocket", "barrel", "guard_grenade"];
        fields.push(Field::choice(path, others.into_iter().chain(GuardKind::ALL.map(GuardKind::key))));
    }
}

/// The kinds of guard.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum GuardKind {
    /// Keeps its distance and fires single shots.
    Rifleman,
    /// Frail and fast, with a short-range blast.
    Rusher,
    /// Slow and tough, with a stream of slow bullets.
    Heavy,
    /// Advances behind a shield that stops bullets from the front.
    ShieldBearer,
    /// Fires from afar, after aiming along a beam that everyone sees.
    Sniper,
    /// Stays behind the others, and heals them.
    Medic,
    /// A small machine that bites. It dies of one hit, and comes by the hundred.
    Swarmer,
    /// The boss.
    Warden,
}

impl GuardKind {
    /// Every kind.
    pub const ALL: [Self; 8] = [
        Self::Rifleman,
        Self::Rusher,
        Self::Heavy,
        Self::ShieldBearer,
        Self::Sniper,
        Self::Medic,
        Self::Swarmer,
        Self::Warden,
    ];

    /// Its table in the tuning.
    pub(crate) fn key(self) -> &'static str {
        ["rifleman", "rusher", "heavy", "shield_bearer", "sniper", "medic", "swarmer", "warden"]
            [self as usize]
    }
}

/// Anyone who can shoot or be shot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Fighter {
    /// A player.
    Player(PlayerId),
    /// A guard, by its index in the round's list of guards.
    Guard(u16),
}

//! The replicated state of an entity, and who that entity is.

use serde::{Deserialize, Serialize};
use sortie_core::{Coarse, Fields, PlayerId, Record, record};

use crate::{Height, Stance, Weapon};

/// A player or a guard, as others see it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Body {
    /// The position of the feet.
    pub position: Coarse,
    /// The way that the body faces, as a [coarse angle](sortie_core::Angle::from_coarse).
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
    /// Whose body this is.
    #[inline]
    pub fn fighter(&self) -> Fighter {
        match self.kind {
            EntityKind::Player(player) => Fighter::Player(player),
            EntityKind::Guard(number, _) => Fighter::Guard(number),
        }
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
}

impl EntityKind {
    /// One tag for players, and one for each kind of guard.
    const TAGS: i32 = 1 + GuardKind::ALL.len() as i32;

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

/// A kind travels as one field: the seat or the guard's number times `TAGS`, plus the tag.
impl Record for EntityKind {
    #[inline]
    fn store(&self, fields: &mut Fields) {
        fields.push(match *self {
            Self::Player(player) => i32::from(player.0) * Self::TAGS,
            Self::Guard(number, kind) => i32::from(number) * Self::TAGS + 1 + kind as i32,
        });
    }

    fn load(fields: &mut impl Iterator<Item = i32>) -> Self {
        let field = i32::load(fields);
        let number = field.div_euclid(Self::TAGS);
        match field.rem_euclid(Self::TAGS) as usize {
            0 => Self::Player(PlayerId(number as u8)),
            tag => Self::Guard(number as u16, GuardKind::ALL[tag - 1]),
        }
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
}

impl GuardKind {
    /// Every kind.
    pub const ALL: [Self; 3] = [Self::Rifleman, Self::Rusher, Self::Heavy];
}

/// Anyone who can shoot or be shot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Fighter {
    /// A player.
    Player(PlayerId),
    /// A guard, by its index in the round's list of guards.
    Guard(u16),
}

//! What the server tells clients about a round.

use serde::{Deserialize, Serialize};
use sortie_core::{Angle, Coarse, EntityId, PlayerId, Tick, record};

use crate::{Avatar, Difficulty, Gun, Gunfire, MapChoice, Shot, Stance, Tuning, Weapon};

/// Players take the entity slots below this, and guards those from it on.
const FIRST_GUARD_SLOT: u16 = 256;

/// A round's unchanging facts.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Setup {
    /// Where it is played.
    pub map: MapChoice,
    /// What the round is about.
    pub rules: Rules,
    /// How hard the guards are.
    pub difficulty: Difficulty,
    /// The host's table.
    pub tuning: Tuning,
}

/// The kinds of round.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Rules {
    /// Together against growing waves.
    Assault,
    /// Everyone for themselves.
    Deathmatch,
    /// Together against a fixed number of guards, and all the dead return at once: a steady load.
    Endless {
        /// How many.
        guards: u16,
    },
}

/// A player's own state.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Own {
    /// The part that is predicted.
    pub avatar: Avatar,
    /// The part that only the server changes.
    pub status: Status,
}
record!(Own { avatar, status });

/// How the round stands for one player.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Status {
    /// The way that this life began facing, for the camera to take up.
    pub spawn_yaw: Angle,
    /// Until when bullets do no harm.
    pub protected_until: Tick,
    /// When a dead player returns; 0 if that is not known.
    pub respawn_at: Tick,
    /// How far along a revive is, of this player or by them.
    pub revive_percent: u8,
    /// The wave, from 1; 0 before the first.
    pub wave: u8,
    /// Guards of this wave that are alive or still to come.
    pub guards_left: u16,
    /// When the next wave comes, during a break; otherwise 0.
    pub next_wave_at: Tick,
    /// One bit for each of the map's pickups that is known to be gone.
    pub(crate) taken: [u32; 2],
}
record!(Status {
    spawn_yaw,
    protected_until,
    respawn_at,
    revive_percent,
    wave,
    guards_left,
    next_wave_at,
    taken
});

impl Status {
    /// The most pickups that a round has. A map's further markers are ignored.
    pub(crate) const MAX_PICKUPS: usize = 64;

    /// Whether the map's pickup of that index is there to be taken.
    pub fn has_pickup(&self, index: usize) -> bool {
        self.taken.get(index / 32).is_some_and(|bits| bits >> (index % 32) & 1 == 0)
    }
}

/// A player or a guard, as others see it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Body {
    /// The feet.
    pub position: Coarse,
    /// A [coarse angle](Angle::from_coarse).
    pub yaw: i8,
    /// A [coarse angle](Angle::from_coarse).
    pub pitch: i8,
    /// 0 only when dead.
    pub health_percent: u8,
    /// Who or what it is.
    pub figure: Figure,
    /// What it is doing.
    pub stance: Stance,
    /// What a player holds.
    pub weapon: Weapon,
}
record!(Body { position, yaw, pitch, health_percent, figure, stance, weapon } moving { position, yaw, pitch });

/// The shapes that a [`Body`] comes in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Figure {
    /// A player.
    #[default]
    Trooper,
    /// A guard.
    Guard(GuardKind),
}

impl sortie_core::Record for Figure {
    fn store(&self, fields: &mut sortie_core::Fields) {
        fields.push(if let Self::Guard(kind) = self { 1 + *kind as i32 } else { 0 });
    }

    fn load(fields: &mut impl Iterator<Item = i32>) -> Self {
        let number = fields.next();
        GuardKind::ALL
            .into_iter()
            .find(|kind| number == Some(1 + *kind as i32))
            .map_or(Self::Trooper, Self::Guard)
    }
}

/// The kinds of guard.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum GuardKind {
    /// Stands off and fires single shots.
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
    /// A guard, by its place in the round's list.
    Guard(u16),
}

impl Fighter {
    /// Who an entity is.
    pub fn of(id: EntityId) -> Self {
        id.index.checked_sub(FIRST_GUARD_SLOT).map_or(Self::Player(PlayerId(id.index as u8)), Self::Guard)
    }

    pub(crate) fn entity(self, generation: u8) -> EntityId {
        let index = match self {
            Self::Player(player) => player.0.into(),
            Self::Guard(guard) => FIRST_GUARD_SLOT + guard,
        };
        EntityId { index, generation }
    }
}

/// A moment to show.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Effect {
    /// Someone fired.
    Shot(Shot),
    /// A bullet found its mark. Only the two concerned are told.
    Hit {
        /// Who fired.
        by: Fighter,
        /// Who was hit.
        victim: Fighter,
        /// Whether in the head.
        head: bool,
        /// Where.
        at: Coarse,
        /// The [coarse](Angle::from_coarse) yaw toward where the bullet came from.
        from_yaw: i8,
    },
    /// Someone died.
    Kill {
        /// Who fired; the victim, after a fall out of the world.
        by: Fighter,
        /// Who died.
        victim: Fighter,
        /// With what.
        gun: Option<Gun>,
    },
    /// A player took the map's pickup of that index. Only they are told.
    Pickup(PlayerId, u8),
    /// A player was helped up.
    Revive {
        /// By whom.
        by: PlayerId,
        /// Who.
        player: PlayerId,
    },
    /// Someone fired who is out of sight.
    Gunfire(Gunfire),
}

//! A player: their input, their predicted avatar, and the rest of what the server keeps for them.

mod arsenal;
mod avatar;
mod intent;

pub use arsenal::{Arsenal, Weapon};
pub use avatar::Avatar;
use glam::Vec3;
pub use intent::Intent;
use sortie_core::{Angle, Coarse, EntityId, PlayerId, Tick};
use sortie_map::Spawn;

use crate::combat::{Pose, PoseHistory};
use crate::wire::percent;
use crate::{Body, ClientTuning, EntityKind, Height, Look, Stance};

/// The number of possible player ids.
pub(crate) const SEATS: usize = 1 << u8::BITS;

/// A seated player, as the server keeps them.
#[derive(Clone, Debug)]
pub(crate) struct Player {
    pub(crate) avatar: Avatar,
    /// The view angles that other players are shown.
    pub(crate) look: Look,
    pub(crate) history: PoseHistory,
    pub(crate) spawn_yaw: Angle,
    pub(crate) protected_until: Tick,
    pub(crate) died_at: Tick,
    pub(crate) points: i32,
    pub(crate) kills: u32,
    pub(crate) deaths: u32,
    /// Whether nobody seems to be at the controls.
    pub(crate) is_idle: bool,
}

/// The state of a player who has left, kept in case they come back.
pub struct SavedTrooper {
    pub(crate) player: Player,
    pub(crate) entity: EntityId,
    pub(crate) left_at: Tick,
}

impl SavedTrooper {
    /// Returns the player in the same place, with the same health, and facing the same way. They get no new
    /// spawn protection.
    pub(crate) fn into_player(self, now: Tick) -> Player {
        let mut player = self.player;
        player.avatar.discard_presses(&Intent::default());
        player.spawn_yaw = player.look.yaw;
        player.is_idle = false;
        if now > self.left_at {
            player.restart_history(now);
        }
        player
    }
}

impl Player {
    /// A player who is dead until they are spawned. `life` keeps them from being taken for the seat's last
    /// player.
    pub(crate) fn new(life: u8) -> Self {
        let mut avatar = Avatar::default();
        avatar.life = life;
        Self {
            avatar,
            look: Look::default(),
            history: PoseHistory::new(Tick(0), Pose::new(Vec3::ZERO, Height::STANDING)),
            spawn_yaw: Angle(0),
            protected_until: Tick(0),
            died_at: Tick(0),
            points: 0,
            kills: 0,
            deaths: 0,
            is_idle: false,
        }
    }

    pub(crate) fn feet(&self) -> Vec3 {
        self.avatar.position.get()
    }

    pub(crate) fn pose(&self) -> Pose {
        Pose::new(self.feet(), self.avatar.height)
    }

    pub(crate) fn is_alive(&self) -> bool {
        self.avatar.is_alive()
    }

    pub(crate) fn spawn(&mut self, spawn: Spawn, now: Tick, tuning: &ClientTuning) {
        self.avatar.respawn(spawn.position, tuning);
        self.spawn_yaw = spawn.yaw;
        self.look = Look::level(spawn.yaw);
        self.restart_history(now);
    }

    /// Gets a downed player up where they fell.
    pub(crate) fn revive(&mut self, health: u8, now: Tick) {
        self.avatar.health = health;
        self.restart_history(now);
    }

    pub(crate) fn die(&mut self, now: Tick) {
        self.avatar.health = 0;
        self.died_at = now;
        self.deaths += 1;
    }

    /// The player as others see them.
    pub(crate) fn body(&self, id: PlayerId, now: Tick, tuning: &ClientTuning) -> Body {
        let avatar = &self.avatar;
        Body {
            position: Coarse::new(self.feet()),
            yaw: self.look.yaw.to_coarse(),
            pitch: self.look.pitch.to_coarse(),
            health_percent: percent(avatar.health.into(), tuning.player.health.into()),
            kind: EntityKind::Player(id),
            stance: Stance::of_player(avatar, now < self.protected_until),
            weapon: avatar.arsenal.held(),
            height: avatar.height,
        }
    }

    /// Keeps lag compensation from rewinding the player to before `now`.
    fn restart_history(&mut self, now: Tick) {
        self.history = PoseHistory::new(now, self.pose());
    }
}

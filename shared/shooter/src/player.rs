//! A seated player, as the server keeps it.

use glam::Vec3;
use sortie_core::{Angle, Coarse, Tick};
use sortie_map::Spawn;

use crate::hitbox::Trail;
use crate::{Avatar, Body, Figure, Intent, Look, Stance, Tuning};

/// How many ids a player can have.
pub(crate) const SEATS: usize = 1 << u8::BITS;

#[derive(Clone, Debug)]
pub(crate) struct Player {
    pub(crate) avatar: Avatar,
    pub(crate) look: Look,
    pub(crate) trail: Trail,
    pub(crate) spawn_yaw: Angle,
    pub(crate) protected_until: Tick,
    pub(crate) died_at: Tick,
    pub(crate) points: i32,
    pub(crate) kills: u32,
    pub(crate) deaths: u32,
    /// Whether nobody seems to be at the controls.
    pub(crate) is_idle: bool,
}

/// A player who has left, and may come back.
pub struct Absent {
    player: Player,
    since: Tick,
}

impl Absent {
    /// In the same place, with the same health and no protection, facing the same way.
    pub(crate) fn rejoin(self, now: Tick) -> Player {
        let mut player = self.player;
        player.avatar.ignore(&Intent::default());
        player.spawn_yaw = player.look.yaw;
        player.is_idle = false;
        if now > self.since {
            player.trail = Trail::new(now, player.feet());
        }
        player
    }
}

impl Player {
    /// Dead until it is spawned. `life` keeps it from being taken for the seat's last player.
    pub(crate) fn new(life: u8) -> Self {
        let mut avatar = Avatar::default();
        avatar.life = life;
        Self {
            avatar,
            look: Look::default(),
            trail: Trail::new(Tick(0), Vec3::ZERO),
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

    pub(crate) fn is_alive(&self) -> bool {
        self.avatar.is_alive()
    }

    pub(crate) fn spawn(&mut self, spawn: Spawn, now: Tick, tuning: &Tuning) {
        self.avatar.respawn(spawn.position, tuning);
        (self.spawn_yaw, self.look) = (spawn.yaw, Look::level(spawn.yaw));
        self.trail = Trail::new(now, self.feet());
    }

    /// Stands up where it fell. No bullet may look back to before then.
    pub(crate) fn revive(&mut self, health: u8, now: Tick) {
        self.avatar.health = health;
        self.trail = Trail::new(now, self.feet());
    }

    pub(crate) fn leave(self, now: Tick) -> Absent {
        Absent { player: self, since: now }
    }

    pub(crate) fn die(&mut self, now: Tick) {
        self.avatar.health = 0;
        self.died_at = now;
        self.deaths += 1;
    }

    pub(crate) fn body(&self, now: Tick, tuning: &Tuning) -> Body {
        let avatar = &self.avatar;
        Body {
            position: Coarse::new(self.feet()),
            yaw: self.look.yaw.to_coarse(),
            pitch: self.look.pitch.to_coarse(),
            health_percent: percent(avatar.health.into(), tuning.player.health.into()),
            figure: Figure::Trooper,
            stance: Stance::of_player(avatar, now < self.protected_until),
            weapon: avatar.arsenal.held(),
        }
    }
}

/// Rounded up, so that only nothing is 0.
pub(crate) fn percent(part: u16, whole: u16) -> u8 {
    (u32::from(part) * 100).div_ceil(whole.into()).min(100) as u8
}

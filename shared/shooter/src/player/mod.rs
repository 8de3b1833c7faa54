//! A player: their input, their predicted avatar, and the rest of what the server keeps for them.

mod arsenal;
mod avatar;
mod hands;
mod intent;
#[cfg(test)]
mod long_runs;
mod movement;
mod performance;
mod upgrades;

pub use arsenal::{Arsenal, Weapon};
pub use avatar::Avatar;
pub(crate) use avatar::{Attack, StepContext};
use glam::Vec3;
pub use hands::{HandAction, Hands};
pub(crate) use hands::{STRIKE_WIND_UP_TICKS, THROW_RECOVERY_TICKS, THROW_WIND_UP_TICKS};
pub use intent::Intent;
pub use movement::Gait;
pub use performance::{Award, Performance, Summary};
use sortie_core::{Angle, Coarse, EntityId, PlayerId, PlayerKind, Team, Tick};
use sortie_map::Spawn;
pub(crate) use upgrades::DIG_IN_ARMOUR;

use crate::combat::{Pose, PoseHistory};
use crate::wire::percent;
use crate::world::{LiveExplosives, PlayerUpgrades};
use crate::{Body, ClientTuning, EntityKind, Height, Look, Stance};

/// The number of possible player ids.
pub(crate) const SEATS: usize = 1 << u8::BITS;

/// A seated player, as the server keeps them.
#[derive(Clone, Debug)]
pub(crate) struct Player {
    pub(crate) kind: PlayerKind,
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
    /// The kills in this life.
    pub(crate) streak: u32,
    pub(crate) performance: Performance,
    /// When the latest shot that hit was fired.
    last_hit_fired_at: Tick,
    /// The enemy who last hurt the player in this life, and when.
    pub(crate) last_attacker: Option<(PlayerId, Tick)>,
    /// When the player last changed teams during play, or 0 if they have not.
    pub(crate) changed_team_at: Tick,
    /// Whether the player's position is sent to everyone, wherever they are.
    pub(crate) is_exposed: bool,
    /// What the server keeps for the upgrades, which are themselves in the avatar.
    pub(crate) upgrades: PlayerUpgrades,
    /// Whether the player is reviving someone, or being revived.
    pub(crate) revive_stance: Stance,
    /// Whether nobody seems to be at the controls.
    pub(crate) is_idle: bool,
}

/// The state of a player who has left, kept in case they come back.
pub struct SavedTrooper {
    pub(crate) player: Player,
    pub(crate) entity: EntityId,
    pub(crate) team: Option<Team>,
    pub(crate) explosives: LiveExplosives,
    pub(crate) left_at: Tick,
    /// The player's row in the [`Summary`], if they left after the round's end.
    pub(crate) summary_row: Option<u8>,
}

impl Player {
    /// A player who is dead until they are spawned. `life` keeps them from being taken for the seat's last
    /// player.
    pub(crate) fn new(seat: PlayerId, kind: PlayerKind, life: u8) -> Self {
        let mut avatar = Avatar::default();
        avatar.life = life;
        Self {
            kind,
            avatar,
            look: Look::default(),
            history: PoseHistory::new(Tick(0), Pose::new(Vec3::ZERO, Height::STANDING)),
            spawn_yaw: Angle(0),
            protected_until: Tick(0),
            died_at: Tick(0),
            points: 0,
            kills: 0,
            deaths: 0,
            streak: 0,
            performance: Performance::default(),
            last_hit_fired_at: Tick(0),
            last_attacker: None,
            changed_team_at: Tick(0),
            is_exposed: false,
            upgrades: PlayerUpgrades::new(seat),
            revive_stance: Stance::empty(),
            is_idle: false,
        }
    }

    /// Readies a player who comes back: in the same place, with the same health, and facing the same way. They
    /// get no new spawn protection.
    pub(crate) fn resume(&mut self, left_at: Tick, now: Tick) {
        self.avatar.discard_presses(&Intent::default());
        self.spawn_yaw = self.look.yaw;
        self.is_idle = false;
        if now > left_at {
            self.restart_history(now);
            self.avatar.disarm();
            self.upgrades.cancel_actions();
            self.last_attacker = None;
        }
    }

    pub(crate) fn feet(&self) -> Vec3 {
        self.avatar.position.get()
    }

    pub(crate) fn pose(&self) -> Pose {
        self.avatar.pose()
    }

    pub(crate) fn is_alive(&self) -> bool {
        self.avatar.is_alive()
    }

    pub(crate) fn spawn(&mut self, spawn: Spawn, now: Tick, tuning: &ClientTuning) {
        self.avatar.respawn(spawn.position, tuning);
        self.spawn_yaw = spawn.yaw;
        self.look = Look::level(spawn.yaw);
        self.last_attacker = None;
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
        self.streak = 0;
    }

    /// Takes damage, of which armour absorbs that share for as long as it lasts.
    pub(crate) fn take_damage(&mut self, damage: u16, armour_share: f32) {
        let avatar = &mut self.avatar;
        let absorbed = ((f32::from(damage) * armour_share).round() as u16).min(avatar.armour.into());
        avatar.armour -= absorbed as u8;
        avatar.health = u16::from(avatar.health).saturating_sub(damage - absorbed) as u8;
    }

    /// Counts a hit for the player's accuracy, unless that shot has been counted already.
    pub(crate) fn count_hit(&mut self, fired_at: Tick) {
        self.performance.hits +=
            u32::from(std::mem::replace(&mut self.last_hit_fired_at, fired_at) != fired_at);
    }

    /// The player as others see them.
    pub(crate) fn body(&self, id: PlayerId, now: Tick, tuning: &ClientTuning) -> Body {
        let avatar = &self.avatar;
        let possible = if avatar.is_alive() { Stance::HEALING } else { Stance::BEING_HEALED };
        Body {
            position: Coarse::new(self.feet()),
            yaw: self.look.yaw.to_coarse(),
            pitch: self.look.pitch.to_coarse(),
            health_percent: percent(avatar.health.into(), tuning.player.health.into()),
            kind: EntityKind::Player(id),
            stance: Stance::of_player(avatar, now < self.protected_until) | (self.revive_stance & possible),
            weapon: avatar.arsenal.held(),
            height: avatar.height,
        }
    }

    /// Keeps lag compensation from rewinding the player to before `now`.
    fn restart_history(&mut self, now: Tick) {
        self.history = PoseHistory::new(now, self.pose());
    }
}

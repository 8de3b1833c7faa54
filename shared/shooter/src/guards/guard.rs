//! One guard's body: its health, what clients see of it, and its flight from a blast.

use glam::Vec3;
use sortie_core::{Coarse, PlayerId, Tick};
use sortie_map::{Crossing, Spawn, Walker};

use super::GuardContext;
use super::behaviour::Behaviour;
use super::specialists::Bite;
use super::tactics::{Readiness, Tactic};
use super::thrown::Thrown;
use crate::combat::{Pose, PoseHistory};
use crate::route::Route;
use crate::wire::percent;
use crate::{Body, Callout, EntityKind, GuardKind, Height, Look, Stance, Weapon};

/// How long a dead guard's body stays in the round.
const FADE_TICKS: u32 = 300;
/// A swarmer's is gone sooner, to leave room for the next hundred.
const SWARMER_FADE_TICKS: u32 = 60;

#[derive(Clone, Debug)]
pub(crate) struct Guard {
    pub(crate) kind: GuardKind,
    pub(crate) feet: Vec3,
    pub(crate) history: PoseHistory,
    pub(crate) look: Look,
    pub(super) health: u16,
    pub(crate) full_health: u16,
    pub(super) behaviour: Behaviour,
    pub(super) route: Route,
    /// The jump or drop that the guard is in the middle of. Only a blast keeps it from finishing that.
    pub(super) crossing: Option<Crossing>,
    /// The flight of a guard that a blast has thrown. It does nothing else until it lands.
    pub(super) thrown: Option<Thrown>,
    /// The player who is hurting the guard, and when they last did.
    pub(super) threat: Option<(PlayerId, Tick)>,
    /// The player who last hurt the guard, who is credited if it falls out of the map.
    pub(crate) last_attacker: Option<PlayerId>,
    /// When the guard can next fire.
    pub(super) ready_at: Tick,
    /// What the guard is made to do, while the boss has taken its body over.
    pub(super) hold: Option<super::Hold>,
    /// Damage to the boss is divided by this, which stands for health beyond what `health` can count.
    pub(crate) toughness: f32,
    /// Counts the guard's shots, to seed their spread.
    pub(super) shots: u8,
    pub(super) height: Height,
    pub(super) tactic: Option<Tactic>,
    pub(super) readiness: Readiness,
    /// What the guard is waiting to call out, and since when.
    pub(super) unsaid: Option<(Callout, Tick)>,
    /// When a shield that has been knocked aside comes back.
    pub(super) staggered_until: Option<Tick>,
    pub(super) is_being_healed: bool,
    pub(super) bite: Option<Bite>,
    /// Whether a swarmer can run straight at its enemy.
    pub(super) has_open_run: bool,
}

impl Guard {
    pub(crate) fn new(kind: GuardKind, spawn: Spawn, context: &GuardContext) -> Self {
        let base_health = f32::from(context.tuning.guard(kind).health);
        let health = (base_health * context.difficulty.health_factor).ceil() as u16;
        Self {
            kind,
            feet: spawn.position,
            history: PoseHistory::new(context.now, Pose::new(spawn.position, Height::STANDING)),
            look: Look::level(spawn.yaw),
            health,
            full_health: health,
            behaviour: Behaviour::Patrol { waypoint: None },
            route: Route::default(),
            crossing: None,
            thrown: None,
            threat: None,
            last_attacker: None,
            ready_at: context.now,
            shots: 0,
            hold: None,
            toughness: 1.0,
            height: Height::STANDING,
            tactic: None,
            readiness: Readiness::default(),
            unsaid: None,
            staggered_until: None,
            is_being_healed: false,
            bite: None,
            has_open_run: false,
        }
    }

    pub(crate) fn is_alive(&self) -> bool {
        !matches!(self.behaviour, Behaviour::Dead { .. })
    }

    pub(crate) fn lost_health(&self) -> u16 {
        self.full_health.saturating_sub(self.health)
    }

    pub(super) fn health_share(&self) -> f32 {
        f32::from(self.health) / f32::from(self.full_health)
    }

    /// Whether the guard has been dead for so long that it is no longer sent to clients.
    pub(crate) fn has_faded(&self, now: Tick) -> bool {
        let fade_ticks = if self.kind == GuardKind::Swarmer { SWARMER_FADE_TICKS } else { FADE_TICKS };
        matches!(self.behaviour, Behaviour::Dead { since } if now.since(since) >= fade_ticks)
    }

    /// The guard as clients see it.
    pub(crate) fn body(&self, number: u16) -> Body {
        let mut stance = self.behaviour.stance() | self.tell();
        stance.set(Stance::SHIELDED, self.has_shield_up());
        stance.set(Stance::BEING_HEALED, self.is_being_healed);
        stance.set(Stance::STRIKING, self.bite.is_some());
        stance |= self.held_stance();
        stance.set(Stance::AIRBORNE, !self.walker().grounded);
        Body {
            position: Coarse::new(self.feet),
            yaw: self.look.yaw.to_coarse(),
            pitch: self.look.pitch.to_coarse(),
            health_percent: percent(self.health, self.full_health),
            kind: EntityKind::Guard(number, self.kind),
            stance,
            weapon: Weapon::default(),
            height: self.height,
        }
    }

    /// The guard as a moving body. A walking guard's velocity is not kept, and is given as zero.
    pub(crate) fn walker(&self) -> Walker {
        let airborne = self.thrown.map(|thrown| thrown.body).or(self.crossing.map(|crossing| crossing.body));
        airborne.unwrap_or(Walker { feet: self.feet, velocity: Vec3::ZERO, grounded: true })
    }

    /// Whether the guard is on its way over a jump or a drop.
    pub(crate) fn is_on_link(&self) -> bool {
        self.crossing.is_some()
    }

    /// Throws the guard into the air, or changes its flight. The boss is too heavy for that.
    pub(crate) fn throw(&mut self, change_mps: Vec3) {
        if self.kind == GuardKind::Warden {
            return;
        }
        self.tactic = None;
        self.bite = None;
        let body = self.walker();
        let start = self.crossing.take().map_or(self.feet, |crossing| crossing.link.to);
        self.thrown.get_or_insert(Thrown::new(body, start)).push(change_mps);
    }

    /// Kills a guard that has fallen out of the map, and returns the player who last hurt it.
    pub(crate) fn die_of_a_fall(&mut self, now: Tick) -> Option<PlayerId> {
        self.die(now);
        self.last_attacker
    }

    /// Kills the guard, which ends whatever it was doing.
    pub(super) fn die(&mut self, now: Tick) {
        self.health = 0;
        self.behaviour = Behaviour::Dead { since: now };
        self.set_tactic(None);
        self.bite = None;
        self.is_being_healed = false;
    }

    /// Moves a dead guard that is still in the air.
    pub(super) fn fall(&mut self, context: &GuardContext) {
        if !self.fly(context) {
            self.cross_link(context);
        }
    }

    /// Goes on with the flight from a blast, and returns whether there was one.
    pub(super) fn fly(&mut self, context: &GuardContext) -> bool {
        let is_alive = self.is_alive();
        let Some(thrown) = &mut self.thrown else { return false };
        let is_over = thrown.step(context.map, context.tuning.player.gravity_mps2);
        self.feet = if is_over && is_alive { thrown.landing(context.map) } else { thrown.body.feet };
        if is_over {
            self.thrown = None;
            self.route = Route::default();
        }
        true
    }
}

//! One guard's body: walking, turning and firing.

use glam::Vec3;
use sortie_core::{Angle, Coarse, PlayerId, TICK_S, Tick};
use sortie_map::{Spawn, Walker};

use super::Surroundings;
use super::mind::State;
use crate::grid::Grid;
use crate::hitbox::Trail;
use crate::player::percent;
use crate::route::Route;
use crate::{Body, Fighter, Figure, GuardKind, Gun, Look, Shot, Weapon, muzzle};

/// How long a body lies before it is gone.
const FADE_TICKS: u32 = 300;
/// Guards step away from anyone nearer than this.
const PERSONAL_SPACE_M: f32 = 1.2;
const SHOVE_MPS: f32 = 5.0;
const SCAN_RADIANS_PER_S: f32 = 1.6;

#[derive(Clone, Debug)]
pub(crate) struct Guard {
    pub(crate) kind: GuardKind,
    pub(crate) generation: u8,
    pub(crate) feet: Vec3,
    pub(crate) trail: Trail,
    pub(super) look: Look,
    pub(super) health: u16,
    full_health: u16,
    pub(super) state: State,
    pub(super) route: Route,
    /// Who is hurting it, and when they last did.
    pub(super) threat: Option<(PlayerId, Tick)>,
    pub(super) ready_at: Tick,
    shots: u8,
}

impl Guard {
    pub(super) fn new(kind: GuardKind, generation: u8, spawn: Spawn, around: &Surroundings) -> Self {
        let health =
            (f32::from(around.tuning.guard(kind).health) * around.difficulty.health_factor).ceil() as u16;
        Self {
            kind,
            generation,
            feet: spawn.position,
            trail: Trail::new(around.now, spawn.position),
            look: Look::level(spawn.yaw),
            health,
            full_health: health,
            state: State::Patrol { waypoint: None },
            route: Route::default(),
            threat: None,
            ready_at: around.now,
            shots: 0,
        }
    }

    pub(crate) fn is_alive(&self) -> bool {
        !matches!(self.state, State::Dead { .. })
    }

    pub(crate) fn has_faded(&self, now: Tick) -> bool {
        matches!(self.state, State::Dead { since } if now.since(since) >= FADE_TICKS)
    }

    pub(crate) fn body(&self) -> Body {
        Body {
            position: Coarse::new(self.feet),
            yaw: self.look.yaw.to_coarse(),
            pitch: self.look.pitch.to_coarse(),
            health_percent: percent(self.health, self.full_health),
            figure: Figure::Guard(self.kind),
            stance: self.state.stance(),
            weapon: Weapon::default(),
        }
    }

    /// Searches for a path if it needs one, and says whether it did.
    pub(super) fn plan(&mut self, around: &Surroundings) -> bool {
        let goal =
            self.state.destination().filter(|&goal| self.route.is_outdated(self.feet, goal, around.now));
        goal.inspect(|&goal| self.route.plan(&around.map.navmesh, self.feet, goal, around.now)).is_some()
    }

    /// `crowd` is where everyone alive stands, and this guard's number in it is `me`.
    pub(super) fn walk(&mut self, crowd: &Grid<(usize, Vec3)>, me: usize, around: &Surroundings) {
        let row = around.tuning.guard(self.kind);
        let speed = if matches!(self.state, State::Patrol { .. }) { row.walk_mps } else { row.run_mps };
        let heading = self.state.destination().and_then(|_| self.route.heading(self.feet, around.now));
        let course = heading.unwrap_or_default();
        let velocity =
            (course * speed + elbow_room(crowd, me, self.feet, course) * SHOVE_MPS).clamp_length_max(speed);
        if velocity.length_squared() > 0.01
            && let Some(place) = around.map.navmesh.nearest(self.feet + velocity * TICK_S)
        {
            // The navmesh keeps it off walls and drops, but is only roughly at the height of the floor.
            self.feet =
                place.with_y(Walker::floor(&around.map.solid, place.with_y(self.feet.y)).unwrap_or(place.y));
        }
        self.turn(heading, around);
        self.trail.record(around.now, self.feet);
    }

    fn turn(&mut self, heading: Option<Vec3>, around: &Surroundings) {
        let to_quarry = self.state.quarry().map(|quarry| Look::along(quarry.place - self.feet));
        let scanning = Angle::from_radians(self.look.yaw.radians() + SCAN_RADIANS_PER_S * TICK_S);
        let yaw =
            heading.map(|way| Look::along(way).yaw).or(to_quarry.map(|look| look.yaw)).unwrap_or(scanning);
        let most = around.tuning.guard(self.kind).turn_degps.to_radians() * TICK_S;
        self.look.yaw = self.look.yaw.turned_toward(yaw, most);
        self.look.pitch = self.look.pitch.turned_toward(to_quarry.unwrap_or_default().pitch, most);
    }

    /// Fires at where its quarry is now. The bullet is slow, so whoever moves is missed.
    pub(super) fn shoot(&mut self, index: u16, around: &Surroundings) -> Option<Shot> {
        let quarry = self.state.quarry().filter(|_| around.now >= self.ready_at)?;
        let exposed_m = quarry.exposed_m?;
        let target = around.players.get(&quarry.player).filter(|player| player.is_alive())?.feet();
        let gun = &around.tuning.guard(self.kind).gun;
        let off_axis = self.look.yaw.radians_to(Look::along(target - self.feet).yaw).abs();
        if off_axis > around.tuning.senses.firing_cone_deg.to_radians() / 2.0
            || target.distance(self.feet) > gun.range_m
        {
            return None;
        }
        self.ready_at = around.now + gun.cadence_ticks.into();
        self.shots = self.shots.wrapping_add(1);
        let origin = muzzle(self.feet, self.look.yaw);
        Some(Shot {
            by: Fighter::Guard(index),
            gun: Gun::Guard(self.kind),
            seed: self.shots,
            origin: Coarse::new(origin),
            aim: Look::along(target + Vec3::Y * exposed_m - origin),
        })
    }
}

/// A push away from those too near. Whoever is ahead is passed on the right, so two who meet head on
/// never stand and shove.
fn elbow_room(crowd: &Grid<(usize, Vec3)>, me: usize, feet: Vec3, course: Vec3) -> Vec3 {
    let mut push = Vec3::ZERO;
    crowd.visit([feet; 2], PERSONAL_SPACE_M, |(number, other)| {
        if number != me && other.distance_squared(feet) < PERSONAL_SPACE_M * PERSONAL_SPACE_M {
            let tie_break = if number < me { Vec3::X } else { Vec3::NEG_X };
            let away = (feet - other).with_y(0.0).normalize_or(tie_break);
            let sidestep = course.cross(Vec3::Y) * (-away.dot(course)).max(0.0);
            push += (away + sidestep) * (1.0 - other.distance(feet) / PERSONAL_SPACE_M);
        }
    });
    push
}

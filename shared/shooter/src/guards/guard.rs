//! One guard's body: walking, turning and firing.

use glam::Vec3;
use sortie_core::{Angle, Coarse, PlayerId, TICK_S, Tick};
use sortie_map::{Crossing, Map, Spawn, Walker};

use super::GuardContext;
use super::behaviour::Behaviour;
use super::thrown::Thrown;
use crate::combat::{Pose, PoseHistory};
use crate::grid::Grid;
use crate::route::Route;
use crate::wire::percent;
use crate::{
    Body, EntityKind, Fighter, GuardKind, Gun, Height, Look, Shot, Shoulder, Stance, Weapon, muzzle,
};

/// How long a dead guard's body stays in the round.
const FADE_TICKS: u32 = 300;
/// Guards step away from anyone who is nearer than this.
const SEPARATION_M: f32 = 1.2;
/// The speed of that step, for two who stand on the same spot.
const SEPARATION_MPS: f32 = 5.0;
/// A guard that is this near to the start of its link lets nobody push it aside, and this near it sets off.
const NEAR_LINK_M: f32 = 1.2;
const AT_LINK_M: f32 = 0.11;
/// A wall pushes a guard no further than this in a tick.
const MAX_WALL_PUSH_M: f32 = 0.09;
/// A guard that is no deeper than this in a wall only brushes it. Only a crowd presses one in further.
const BRUSH_M: f32 = 0.06;
/// How fast a guard turns while it stands and looks around.
const SCAN_RADIANS_PER_S: f32 = 1.6;

#[derive(Clone, Debug)]
pub(crate) struct Guard {
    pub(crate) kind: GuardKind,
    pub(crate) feet: Vec3,
    pub(crate) history: PoseHistory,
    pub(crate) look: Look,
    pub(super) health: u16,
    pub(super) full_health: u16,
    pub(super) behaviour: Behaviour,
    pub(super) route: Route,
    /// The jump or drop that the guard is in the middle of. Only a blast keeps it from finishing that.
    crossing: Option<Crossing>,
    /// The flight of a guard that a blast has thrown. It does nothing else until it lands.
    thrown: Option<Thrown>,
    /// The player who is hurting the guard, and when they last did.
    pub(super) threat: Option<(PlayerId, Tick)>,
    /// The player who last hurt the guard, who is credited if it falls out of the map.
    pub(crate) last_attacker: Option<PlayerId>,
    /// When the guard can next fire.
    pub(super) ready_at: Tick,
    /// Counts the guard's shots, to seed their spread.
    shots: u8,
    /// What the guard is made to do, while the boss has taken its body over.
    pub(super) hold: Option<super::Hold>,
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
        }
    }

    pub(crate) fn is_alive(&self) -> bool {
        !matches!(self.behaviour, Behaviour::Dead { .. })
    }

    /// Whether the guard has been dead for so long that it is no longer sent to clients.
    pub(crate) fn has_faded(&self, now: Tick) -> bool {
        matches!(self.behaviour, Behaviour::Dead { since } if now.since(since) >= FADE_TICKS)
    }

    /// The guard as clients see it.
    pub(crate) fn body(&self, number: u16) -> Body {
        let mut stance = self.behaviour.stance() | self.held_stance();
        stance.set(Stance::AIRBORNE, !self.walker().grounded);
        Body {
            position: Coarse::new(self.feet),
            yaw: self.look.yaw.to_coarse(),
            pitch: self.look.pitch.to_coarse(),
            health_percent: percent(self.health, self.full_health),
            kind: EntityKind::Guard(number, self.kind),
            stance,
            weapon: Weapon::default(),
            height: Height::STANDING,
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
        let body = self.walker();
        let start = self.crossing.take().map_or(self.feet, |crossing| crossing.link.to);
        self.thrown.get_or_insert(Thrown::new(body, start)).push(change_mps);
    }

    /// Kills a guard that has fallen out of the map, and returns the player who last hurt it.
    pub(crate) fn die_of_a_fall(&mut self, now: Tick) -> Option<PlayerId> {
        self.health = 0;
        self.behaviour = Behaviour::Dead { since: now };
        self.last_attacker
    }

    /// Moves a dead guard that is still in the air.
    pub(super) fn fall(&mut self, context: &GuardContext) {
        if !self.fly(context) {
            self.cross_link(context);
        }
    }

    /// Goes on with the flight from a blast, and returns whether there was one.
    fn fly(&mut self, context: &GuardContext) -> bool {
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

    /// Searches for a path if the guard needs a new one, and returns whether it did.
    pub(super) fn search_path_if_needed(&mut self, context: &GuardContext) -> bool {
        let Some(goal) = self.behaviour.destination() else { return false };
        let is_needed = self.crossing.is_none()
            && self.thrown.is_none()
            && self.route.is_outdated(self.feet, goal, context.now);
        if is_needed {
            self.route.plan(&context.map.navmesh, self.feet, goal, context.now);
        }
        is_needed
    }

    /// Moves along the route. `me` is this guard's index in `crowd`.
    pub(super) fn advance(&mut self, crowd: &Grid<(usize, Vec3)>, me: usize, context: &GuardContext) {
        if self.follow_hold(context.now) {
            return;
        }
        if !self.fly(context) {
            if self.crossing.is_none() && self.behaviour.destination().is_some() {
                self.crossing = self.route.link_within(self.feet, AT_LINK_M).map(Crossing::new);
            }
            let heading = self.cross_link(context).or_else(|| self.walk(crowd, me, context));
            self.turn(heading, context);
        }
        self.history.record(context.now, Pose::new(self.feet, Height::STANDING));
    }

    /// Goes on with a jump or a drop, if the guard is in one, and returns the way that it leads.
    fn cross_link(&mut self, context: &GuardContext) -> Option<Vec3> {
        let crossing = self.crossing.as_mut()?;
        crossing.step(&context.map.solid);
        let Crossing { link, body, .. } = *crossing;
        self.feet = body.feet;
        if crossing.is_over() {
            self.crossing = None;
            self.route.finish_link(link, context.now);
            if !link.is_crossed_by(&body) {
                self.feet = link.to;
            }
        }
        Some((link.to - link.from).with_y(0.0).normalize_or(Vec3::X))
    }

    /// Steps toward the next corner and away from neighbours, and returns the way to that corner.
    fn walk(&mut self, crowd: &Grid<(usize, Vec3)>, me: usize, context: &GuardContext) -> Option<Vec3> {
        let tuning = context.tuning.guard(self.kind);
        let is_patrolling = matches!(self.behaviour, Behaviour::Patrol { .. });
        let speed_mps = if is_patrolling { tuning.walk_mps } else { tuning.run_mps };
        let heading = self.behaviour.destination().and_then(|_| self.route.heading(self.feet, context.now));
        let course = heading.unwrap_or_default();
        let is_near_link = heading.is_some() && self.route.link_within(self.feet, NEAR_LINK_M).is_some();
        let push = if is_near_link { Vec3::ZERO } else { separation(crowd, me, self.feet, course) };
        let velocity = (course * speed_mps + push * SEPARATION_MPS).clamp_length_max(speed_mps);
        if velocity.length_squared() > 0.01 {
            self.step_to(self.feet + velocity * TICK_S, course, context.map);
        }
        heading
    }

    fn step_to(&mut self, wanted: Vec3, course: Vec3, map: &Map) {
        // The edge of the navmesh has small notches, which would catch a guard that is only following its path.
        let mut place = wanted;
        if !self.route.is_on_course(wanted) {
            let Some(on_navmesh) = map.navmesh.nearest(wanted) else { return };
            place = self.feet.move_towards(on_navmesh.with_y(self.feet.y), wanted.distance(self.feet));
        }
        let Some(settled) = Walker::settle(&map.solid, place) else {
            self.feet = map.navmesh.nearest(wanted).unwrap_or(self.feet);
            return;
        };
        // A wall that the guard only brushes pushes it aside but never back, so that the navmesh alone says where it
        // can go.
        let mut push = (settled - place).with_y(0.0);
        if push.length() <= BRUSH_M {
            push -= course * push.dot(course).min(0.0);
        }
        self.feet = place.with_y(settled.y) + push.clamp_length_max(MAX_WALL_PUSH_M);
    }

    /// Turns the way that the guard walks. A guard that stands turns to its enemy, or looks around if it has
    /// none.
    fn turn(&mut self, heading: Option<Vec3>, context: &GuardContext) {
        let to_enemy = self.behaviour.enemy().map(|enemy| Look::along(enemy.place - self.feet));
        let yaw = match (heading, to_enemy) {
            (Some(heading), _) => Look::along(heading).yaw,
            (None, Some(to_enemy)) => to_enemy.yaw,
            (None, None) => Angle::from_radians(self.look.yaw.radians() + SCAN_RADIANS_PER_S * TICK_S),
        };
        let max_radians = context.tuning.guard(self.kind).turn_degps.to_radians() * TICK_S;
        self.look.yaw = self.look.yaw.turned_toward(yaw, max_radians);
        self.look.pitch = self.look.pitch.turned_toward(to_enemy.unwrap_or_default().pitch, max_radians);
    }

    /// Fires at where the enemy is now, if the guard can. The bullet is slow, so it misses a player who
    /// moves.
    pub(super) fn shoot(&mut self, number: u16, context: &GuardContext) -> Option<Shot> {
        if self.hold.is_some() {
            return None;
        }
        let enemy =
            self.behaviour.enemy().filter(|_| context.now >= self.ready_at && self.thrown.is_none())?;
        let aim_height_m = enemy.visible_height_m?;
        let target = context.players.get(&enemy.player).filter(|player| player.is_alive())?.feet();
        let gun = &context.tuning.guard(self.kind).gun;
        let off_axis = self.look.yaw.radians_to(Look::along(target - self.feet).yaw).abs();
        if off_axis > context.tuning.senses.firing_cone_deg.to_radians() / 2.0
            || target.distance(self.feet) > gun.range_m
        {
            return None;
        }
        self.ready_at = context.now + gun.cadence_ticks.into();
        self.shots = self.shots.wrapping_add(1);
        let origin = muzzle(self.feet, self.look.yaw, Height::STANDING, Shoulder::Right);
        Some(Shot {
            by: Fighter::Guard(number),
            gun: Gun::Guard(self.kind),
            seed: self.shots,
            origin: Coarse::new(origin),
            aim: Look::along(target + Vec3::Y * aim_height_m - origin),
        })
    }
}

/// The steering push away from neighbours who are too near. Whoever is ahead is passed on the right, so two
/// guards that meet head on never block each other.
fn separation(crowd: &Grid<(usize, Vec3)>, me: usize, feet: Vec3, course: Vec3) -> Vec3 {
    let mut push = Vec3::ZERO;
    crowd.visit([feet; 2], SEPARATION_M, |(index, other)| {
        if index != me && other.distance_squared(feet) < SEPARATION_M * SEPARATION_M {
            let tie_break = if index < me { Vec3::X } else { Vec3::NEG_X };
            let away = (feet - other).with_y(0.0).normalize_or(tie_break);
            let sidestep = course.cross(Vec3::Y) * (-away.dot(course)).max(0.0);
            push += (away + sidestep) * (1.0 - other.distance(feet) / SEPARATION_M);
        }
    });
    push
}

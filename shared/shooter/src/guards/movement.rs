//! Walking a guard along its course, keeping it apart from others, and turning it.

use glam::Vec3;
use sortie_core::{Angle, TICK_S, Tick};
use sortie_map::{Crossing, Map, Walker};

use super::behaviour::Behaviour;
use super::tactics::{Course, Tactic};
use super::{Guard, GuardContext};
use crate::combat::Pose;
use crate::grid::Grid;
use crate::{GuardKind, Look};

/// Guards step away from anyone who is nearer than this.
const SEPARATION_M: f32 = 1.2;
/// Swarmers pack this tightly, and other guards wade through them.
const SWARM_SEPARATION_M: f32 = 0.6;
/// The speed of that step, for two who stand on the same spot.
const SEPARATION_MPS: f32 = 5.0;
/// A guard that is this near to the start of its link lets nobody push it aside, and this near it sets off.
const NEAR_LINK_M: f32 = 1.2;
const AT_LINK_M: f32 = 0.11;
/// A wall pushes a guard no further than this in a tick.
const MAX_WALL_PUSH_M: f32 = 0.09;
/// A guard that is no deeper than this in a wall only brushes it. Only a crowd presses one in further.
const BRUSH_M: f32 = 0.06;
/// A guard that runs straight to a place stops within this distance of it.
const AT_PLACE_M: f32 = 0.1;
/// How fast a guard turns while it stands and looks around.
const SCAN_RADIANS_PER_S: f32 = 1.6;

/// A living guard or player, as the guards that steer round it know it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Neighbour {
    /// Its place in the order of the crowd.
    pub(super) index: usize,
    pub(super) feet: Vec3,
    pub(super) is_swarmer: bool,
}

impl Guard {
    /// The place that the guard is bound for, if it needs a new path to get there.
    pub(super) fn goal_in_need_of_path(&self, now: Tick) -> Option<Vec3> {
        let Course::Path(goal) = self.course() else { return None };
        let is_on_foot = self.crossing.is_none() && self.thrown.is_none();
        (is_on_foot && self.route.is_outdated(self.feet, goal, now)).then_some(goal)
    }

    /// Moves along the course. `me` is this guard's index in `crowd`.
    pub(super) fn advance(&mut self, crowd: &Grid<Neighbour>, me: usize, context: &GuardContext) {
        if self.follow_hold(context.now) {
            return;
        }
        if !self.fly(context) {
            let course = self.course();
            if self.crossing.is_none() && matches!(course, Course::Path(_)) {
                self.crossing = self.route.link_within(self.feet, AT_LINK_M).map(Crossing::new);
            }
            let heading = self.cross_link(context).or_else(|| self.walk(course, crowd, me, context));
            self.turn(heading, context);
        }
        self.height = self.height.step_toward(self.wanted_height());
        self.history.record(context.now, Pose::new(self.feet, self.height));
    }

    /// Goes on with a jump or a drop, if the guard is in one, and returns the way that it leads.
    pub(super) fn cross_link(&mut self, context: &GuardContext) -> Option<Vec3> {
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
    fn walk(
        &mut self,
        course: Course,
        crowd: &Grid<Neighbour>,
        me: usize,
        context: &GuardContext,
    ) -> Option<Vec3> {
        let tuning = context.tuning.guard(self.kind);
        let is_patrolling = matches!(self.behaviour, Behaviour::Patrol { .. }) && self.tactic.is_none();
        let speed_mps = if is_patrolling { tuning.walk_mps } else { tuning.run_mps };
        let heading = match course {
            Course::Stand => None,
            Course::Path(_) => self.route.heading(self.feet, context.now),
            Course::Straight(place) => {
                let (way, distance_m) = (place - self.feet).with_y(0.0).normalize_and_length();
                (distance_m > AT_PLACE_M).then_some(way)
            }
        };
        let is_near_link = heading.is_some() && self.route.link_within(self.feet, NEAR_LINK_M).is_some();
        let course = heading.unwrap_or_default();
        let me = Neighbour { index: me, feet: self.feet, is_swarmer: self.kind == GuardKind::Swarmer };
        let push = if is_near_link { Vec3::ZERO } else { separation(crowd, me, course) };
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

    /// Turns to the guard's focus, or else the way that it walks. A guard that stands turns to its enemy, or looks
    /// around if it has none.
    fn turn(&mut self, heading: Option<Vec3>, context: &GuardContext) {
        if let Some(Tactic::Aim(aim)) = self.tactic {
            self.look = Look::along(aim.point - self.muzzle(self.look, context.tuning));
            return;
        }
        let focus = self.focus();
        let heading = heading.filter(|_| focus.is_none());
        let watched = focus.or(self.behaviour.enemy().map(|enemy| enemy.place));
        let to_enemy = watched.map(|place| Look::along(place - self.feet));
        let yaw = match (heading, to_enemy) {
            (Some(heading), _) => Look::along(heading).yaw,
            (None, Some(to_enemy)) => to_enemy.yaw,
            (None, None) => Angle::from_radians(self.look.yaw.radians() + SCAN_RADIANS_PER_S * TICK_S),
        };
        let max_radians = context.tuning.guard(self.kind).turn_degps.to_radians() * TICK_S;
        self.look.yaw = self.look.yaw.turned_toward(yaw, max_radians);
        self.look.pitch = self.look.pitch.turned_toward(to_enemy.unwrap_or_default().pitch, max_radians);
    }
}

/// The steering push away from neighbours who are too near. Whoever is ahead is passed on the right, so two
/// guards that meet head on never block each other.
fn separation(crowd: &Grid<Neighbour>, me: Neighbour, course: Vec3) -> Vec3 {
    let room_m = if me.is_swarmer { SWARM_SEPARATION_M } else { SEPARATION_M };
    let mut push = Vec3::ZERO;
    crowd.visit([me.feet; 2], room_m, |other| {
        if other.feet.distance_squared(me.feet) < room_m * room_m
            && other.index != me.index
            && (me.is_swarmer || !other.is_swarmer)
        {
            let tie_break = if other.index < me.index { Vec3::X } else { Vec3::NEG_X };
            let away = (me.feet - other.feet).with_y(0.0).normalize_or(tie_break);
            let sidestep = course.cross(Vec3::Y) * (-away.dot(course)).max(0.0);
            push += (away + sidestep) * (1.0 - other.feet.distance(me.feet) / room_m);
        }
    });
    push
}

//! Following a navmesh path, for guards and bots alike.

use glam::{Vec3, Vec3Swizzles};
use sortie_core::Tick;
use sortie_map::{Link, Moves, Navmesh, PathStep};

/// The shortest time between two searches for a path to a moving goal.
const REPLAN_TICKS: u32 = 30;
/// With no progress for this long, the walker has been pushed off its path.
const STUCK_TICKS: u32 = 45;
/// A corner is reached within this distance.
const AT_CORNER_M: f32 = 0.2;
/// A walker that has only just reached a corner is still on course for the next.
const ON_COURSE_M: f32 = AT_CORNER_M + 0.01;
/// In a crowd not everyone can touch a corner, so one that was passed within this distance is reached too.
const PAST_CORNER_M: f32 = 0.9;
/// A corner this far above or below is on another floor. That happens to a walker who is pushed off a ramp.
const OTHER_FLOOR_M: f32 = 1.5;
/// A way is still straight at a corner whose turn has at least this cosine.
const STRAIGHT_COSINE: f32 = 0.93;

#[derive(Clone, Debug, Default)]
pub(crate) struct Route {
    goal: Option<Vec3>,
    /// The steps still to come, in reverse order.
    steps: Vec<PathStep>,
    /// Where the walk to the next corner began.
    leg_start: Vec3,
    planned_at: Tick,
    /// The least distance to the next corner so far.
    closest_m: f32,
    /// When the walker last came closer to the next corner.
    progressed_at: Tick,
}

impl Route {
    /// Whether a new search is needed to get from `from` to `goal`.
    pub(crate) fn is_outdated(&self, from: Vec3, goal: Vec3, now: Tick) -> bool {
        let Some(planned) = self.goal else { return true };
        // From afar, a goal that has shifted a little is still reached by much the same way.
        let has_moved = planned.distance(goal) > (0.2 * from.distance(goal)).max(1.0);
        (has_moved || self.is_stuck(now)) && now.since(self.planned_at) >= REPLAN_TICKS
    }

    /// Whether the walker has come no nearer to its next corner for a while.
    pub(crate) fn is_stuck(&self, now: Tick) -> bool {
        !self.steps.is_empty() && now.since(self.progressed_at) > STUCK_TICKS
    }

    /// Searches for a path. A goal far off the navmesh gives a route that is already finished.
    pub(crate) fn plan(&mut self, navmesh: &Navmesh, from: Vec3, goal: Vec3, now: Tick) {
        self.plan_using(Moves::BASIC, navmesh, from, goal, now);
    }

    /// Like [`Self::plan`], for a walker who has those moves.
    pub(crate) fn plan_using(&mut self, moves: Moves, navmesh: &Navmesh, from: Vec3, goal: Vec3, now: Tick) {
        let mut steps = navmesh.path_using(moves, from, goal).unwrap_or_default();
        steps.reverse();
        *self = Self {
            goal: Some(goal),
            steps,
            leg_start: navmesh.nearest(from).unwrap_or(from),
            planned_at: now,
            closest_m: f32::INFINITY,
            progressed_at: now,
        };
    }

    /// Where the route ends, unless the walker is there already.
    pub(crate) fn end(&self) -> Option<Vec3> {
        self.steps.first().map(|step| step.end())
    }

    /// Whether the walker has got as near to `goal` as it can.
    pub(crate) fn has_reached(&self, goal: Vec3) -> bool {
        self.steps.is_empty() && self.goal.is_some_and(|planned| planned.distance(goal) <= 1.0)
    }

    /// The corners still to come, the next one first.
    pub(crate) fn ahead(&self) -> impl Iterator<Item = Vec3> {
        self.steps.iter().rev().map(|step| step.end())
    }

    /// The two ends of each straight walk that is still to come, the next one first.
    pub(crate) fn legs(&self) -> impl Iterator<Item = [Vec3; 2]> {
        let starts = [self.leg_start].into_iter().chain(self.ahead());
        starts.zip(self.steps.iter().rev()).map(|(start, step)| [start, step.corner()])
    }

    /// This route from one of its [legs](Self::legs) on, for another walker whose goal is much the same.
    pub(crate) fn joined_at(&self, leg: usize, goal: Vec3, now: Tick) -> Self {
        Self {
            goal: Some(goal),
            steps: self.steps[..self.steps.len() - leg].to_vec(),
            leg_start: self.legs().nth(leg).map_or(self.leg_start, |[start, _]| start),
            planned_at: now,
            closest_m: f32::INFINITY,
            progressed_at: now,
        }
    }

    /// Whether a point is on the straight way to the next corner, or so near it that no wall can be between.
    pub(crate) fn is_on_course(&self, point: Vec3) -> bool {
        self.steps.last().is_some_and(|step| {
            let [leg, offset] = [step.corner(), point].map(|end| (end - self.leg_start).xz());
            let share = (offset.dot(leg) / leg.length_squared()).clamp(0.0, 1.0);
            offset.distance(leg * share) <= ON_COURSE_M
        })
    }

    /// How far the way runs on with no sharp turn and no link. It looks no further than two corners.
    pub(crate) fn straight_m(&self, from: Vec3) -> f32 {
        let mut steps = self.steps.iter().rev();
        let Some(&next) = steps.next() else { return 0.0 };
        let (direction, distance_m) = (next.corner() - from).xz().normalize_and_length();
        let onward = steps.next().filter(|_| matches!(next, PathStep::Walk(_)));
        let onward = onward.map(|step| (step.corner() - next.corner()).xz());
        distance_m
            + onward
                .filter(|leg| leg.dot(direction) >= STRAIGHT_COSINE * leg.length())
                .map_or(0.0, |leg| leg.length())
    }

    /// Drops the next corner if the walker must keep away from it. The start of a link is never dropped.
    pub(crate) fn skip_corner_if(&mut self, is_barred: impl Fn(Vec3) -> bool, from: Vec3, now: Tick) {
        if self.steps.pop_if(|step| matches!(*step, PathStep::Walk(corner) if is_barred(corner))).is_some() {
            self.start_leg(from, now);
        }
    }

    /// The link that comes next, if it starts within that distance of the walker.
    pub(crate) fn link_within(&self, from: Vec3, distance_m: f32) -> Option<Link> {
        let &PathStep::Cross(link) = self.steps.last()? else { return None };
        let way = link.from - from;
        (way.with_y(0.0).length() <= distance_m && way.y.abs() <= OTHER_FLOOR_M).then_some(link)
    }

    /// Goes on to the step after a link that the walker has crossed. The route may have changed meanwhile.
    pub(crate) fn finish_link(&mut self, link: Link, now: Tick) {
        self.steps.pop_if(|step| *step == PathStep::Cross(link));
        self.start_leg(link.to, now);
    }

    fn start_leg(&mut self, from: Vec3, now: Tick) {
        self.leg_start = from;
        self.closest_m = f32::INFINITY;
        self.progressed_at = now;
    }

    /// Drops the corners that have been reached, and returns the level unit vector toward the next one, if
    /// any. The start of a link is never passed: see [`Self::link_within`].
    pub(crate) fn heading(&mut self, from: Vec3, now: Tick) -> Option<Vec3> {
        loop {
            let (&step, later) = self.steps.split_last()?;
            let corner = step.corner();
            let way = (corner - from).with_y(0.0);
            let distance = way.length();
            let is_past =
                later.last().is_none_or(|next| has_rounded([self.leg_start, corner, next.corner()], from));
            let is_near = distance <= if is_past { PAST_CORNER_M } else { AT_CORNER_M };
            if matches!(step, PathStep::Cross(_)) || !is_near || (corner.y - from.y).abs() > OTHER_FLOOR_M {
                if distance < self.closest_m - 0.1 {
                    self.closest_m = distance;
                    self.progressed_at = now;
                }
                return Some(way.normalize_or(Vec3::X));
            }
            self.steps.pop();
            self.start_leg(corner, now);
        }
    }
}

/// Whether a walker near the middle one of three points can head for the last without cutting the corner.
fn has_rounded([before, corner, after]: [Vec3; 3], walker: Vec3) -> bool {
    let [inbound, outbound, offset] = [corner - before, after - corner, walker - corner].map(Vec3::xz);
    let is_outside_of_turn = inbound.perp_dot(outbound) * outbound.perp_dot(offset) < 0.0;
    let is_beyond_corner = offset.dot(inbound) > 0.0 && offset.dot(outbound) > 0.0;
    is_outside_of_turn || is_beyond_corner
}

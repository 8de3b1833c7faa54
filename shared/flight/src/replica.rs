//! A round on a client: prediction, and what the renderer needs to know about the course.

use glam::Vec3;
use serde::{Deserialize, Serialize};
use sortie_core::{AvatarPlace, PlayerId, Replica, SetupError, Tick};

use crate::course::{Column, Course, to_m};
use crate::recorded_course::Landing;
use crate::step::step;
use crate::tuning::ClientTuning;
use crate::{Button, Destination, Effect, Event, Flight, Goal, Pilot, RecordedCourse, Tuning};

/// How many columns exist at once, however long the run.
pub const POOL_COLUMNS: usize = 10;

/// The set-up document: all that a client needs besides its own [`Pilot`], which holds its place on the
/// course.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Setup {
    /// The host's tuning. [`Tuning::grace_ticks`] is not sent, since only the server uses it, and reads as 0.
    #[serde(with = "ClientTuning")]
    pub tuning: Tuning,
    /// The seed that generates the course.
    pub seed: u64,
    /// How the round is won.
    pub goal: Goal,
    /// Where the planes land, if they do.
    pub destination: Option<Destination>,
    /// In a replay, the course as it was. A watcher takes nothing of the course from the seed or the tuning.
    pub recorded: Option<RecordedCourse>,
}

/// A column as one pilot sees it. [`Tuning::rungs`] lists what it holds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PoolColumn {
    /// The column's index in the pool, below [`POOL_COLUMNS`]. It keeps that until it is recycled.
    pub slot: usize,
    /// The column's number on the course.
    pub number: u32,
    /// How far ahead of the planes the column is. This is negative once it is behind them.
    pub ahead_m: f32,
    /// The height of the column's star above the start.
    pub centre_m: f32,
    /// Whether this pilot can still touch the column.
    pub is_touchable: bool,
    /// The rung that this pilot took or set off, if this is the last column that they met.
    pub touched_rung: Option<i8>,
}

/// Which way a pilot is off course.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OffCourse {
    /// Too high.
    Above,
    /// Too low.
    Below,
}

/// A flight round as one player knows it.
///
/// Where a method takes `ticks`, that is the time to draw: a tick plus a fraction.
#[derive(Clone, Debug)]
pub struct FlightReplica {
    course: Course,
    recorded: Option<RecordedCourse>,
    goal: Goal,
    destination: Option<Destination>,
    me: PlayerId,
}

impl FlightReplica {
    /// The host's tuning.
    pub fn tuning(&self) -> &Tuning {
        &self.course.tuning
    }

    /// How the round is won.
    pub fn goal(&self) -> Goal {
        self.goal
    }

    /// Where the planes land, if they do.
    pub fn destination(&self) -> Option<&Destination> {
        self.destination.as_ref()
    }

    /// The tick after which the planes land by themselves, if they do.
    pub fn lands_after(&self) -> Option<Tick> {
        self.landing().map(|landing| landing.after)
    }

    /// How much of the landing is over, from 0 to 1, once it has begun.
    pub fn landed_share(&self, ticks: f64) -> Option<f32> {
        let landing = self.landing()?;
        let share = (ticks - f64::from(landing.after.0)) / f64::from(landing.ticks.max(1));
        (share >= 0.0).then_some(share.min(1.0) as f32)
    }

    /// The [`POOL_COLUMNS`] columns of the pool, from the rearmost. Before a landing there are fewer, as the course
    /// ends.
    pub fn pool(&self, own: &Pilot, ticks: f64) -> impl Iterator<Item = PoolColumn> + use<'_> {
        let own = *own;
        let upcoming = own.upcoming_column().number;
        let last = if self.destination.is_some() { self.tuning().goal_column } else { u32::MAX };
        let rear = self.recorded.as_ref().map_or(Some(own.rear), |it| it.column_from(own.rear.number));
        let columns = std::iter::successors(rear, |column| self.column_after(*column)).take(POOL_COLUMNS);
        columns.take_while(move |column| column.number <= last).map(move |column| PoolColumn {
            slot: column.number as usize % POOL_COLUMNS,
            number: column.number,
            ahead_m: self.ahead_m(column.number, ticks),
            centre_m: to_m(column.centre_mm) as f32,
            is_touchable: own.is_flying() && column.number >= upcoming,
            touched_rung: own.last.rung().filter(|_| upcoming.checked_sub(1) == Some(column.number)),
        })
    }

    /// How far a column lies ahead of the planes. It is as precise at any column as at the first.
    pub fn ahead_m(&self, column: u32, ticks: f64) -> f32 {
        let column_m = match &self.recorded {
            Some(recorded) => recorded.column_m(column, self.tuning().column_spacing_m),
            None => self.course.column_m(column),
        };
        (column_m - self.flown_m(ticks)) as f32
    }

    /// How far the planes have flown, for scrolling scenery. Wrap it before narrowing it to `f32`.
    pub fn flown_m(&self, ticks: f64) -> f64 {
        self.recorded.as_ref().map_or_else(|| self.course.flown_m(ticks), |it| it.flown_m(ticks))
    }

    /// Which way the pilot is off course, if they are so far from the next star's height that they should be
    /// warned.
    pub fn off_course(&self, own: &Pilot) -> Option<OffCourse> {
        let above_m = to_m(own.height_mm.saturating_sub(own.upcoming_column().centre_mm));
        let is_off_course = own.is_flying() && above_m.abs() > self.tuning().stray_warning_m;
        is_off_course.then_some(if above_m > 0.0 { OffCourse::Above } else { OffCourse::Below })
    }

    fn landing(&self) -> Option<Landing> {
        self.recorded.as_ref().map_or_else(|| Landing::of(&self.course), |recorded| recorded.landing)
    }

    fn column_after(&self, column: Column) -> Option<Column> {
        match &self.recorded {
            Some(recorded) => recorded.column_from(column.number.checked_add(1)?),
            None => Some(self.course.column_after(column)),
        }
    }
}

impl Replica<Flight> for FlightReplica {
    fn open(setup: Setup, me: PlayerId) -> Result<Self, SetupError> {
        let Setup { tuning, seed, goal, destination, recorded } = setup;
        tuning.validate().map_err(|why| SetupError(format!("in the server's flight tuning, {why}")))?;
        if recorded.as_ref().is_some_and(|course| !course.is_valid()) {
            return Err(SetupError("the recorded course is not valid".into()));
        }
        Ok(Self { course: Course::new(tuning, seed, destination.is_some()), recorded, goal, destination, me })
    }

    fn apply(&mut self, event: Event, effects: &mut Vec<Effect>) {
        let Some(recorded) = &mut self.recorded else { return };
        match event {
            Event::Column(column) => recorded.push(column),
            Event::Practised(effect) => effects.push(effect),
        }
    }

    fn predict(&self, own: &mut Pilot, input: &Button, tick: Tick, effects: &mut Vec<Effect>) {
        step(&self.course, self.me, own, *input, tick, effects);
    }

    /// Only the height can be mispredicted, so the position has no other component.
    fn avatar_place(&self, own: &Pilot) -> Option<AvatarPlace> {
        own.is_flying().then(|| AvatarPlace { life: 0, position: Vec3::Y * own.height_m() })
    }
}

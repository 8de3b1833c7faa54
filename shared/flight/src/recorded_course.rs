//! The course as a replay holds it: where the columns were and how the planes moved, without the rules that made it so.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};
use sortie_core::{TICK_HZ, Tick};

use crate::course::{Column, Course};
use crate::{LANDING_TICKS, POOL_COLUMNS, Tuning};

/// This many columns are kept on either side of the pool, as a watcher draws a moment between two frames.
const SPARE_COLUMNS: usize = 2;
const KEPT_COLUMNS: usize = POOL_COLUMNS + 2 * SPARE_COLUMNS;
/// The most legs and columns in a course from a file. They leave room for other rules and a larger pool.
const MAX_LEGS: usize = 1024;
const MAX_RECORDED_COLUMNS: usize = 64;
/// No number of a course is larger, so that nothing that is drawn from one is infinite.
const MAX_MAGNITUDE: f64 = 1e12;

/// The part of the course that is round the planes at one moment, and their motion along all of it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RecordedCourse {
    /// In order of time. The last has no end.
    legs: Vec<Leg>,
    /// From the rearmost.
    columns: VecDeque<RecordedColumn>,
    pub(crate) landing: Option<Landing>,
}

/// A stretch of time in which the planes gain speed at a steady rate.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Leg {
    start_s: f64,
    start_m: f64,
    start_speed_mps: f64,
    gain_mps2: f64,
}

/// Where a column stood.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct RecordedColumn {
    number: u32,
    distance_m: f64,
    centre_mm: i32,
}

/// When the planes land by themselves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Landing {
    pub(crate) after: Tick,
    pub(crate) ticks: u32,
}

impl Landing {
    pub(crate) fn of(course: &Course) -> Option<Self> {
        course.lands_after.map(|after| Self { after, ticks: LANDING_TICKS })
    }
}

impl RecordedColumn {
    fn of(column: Column, course: &Course) -> Self {
        Self {
            number: column.number,
            distance_m: course.column_m(column.number),
            centre_mm: column.centre_mm,
        }
    }

    fn column(&self) -> Column {
        Column { number: self.number, centre_mm: self.centre_mm }
    }
}

impl RecordedCourse {
    /// The course as it is before the first tick.
    pub(crate) fn at_start(course: &Course) -> Self {
        let Tuning { start_speed_mps, speed_gain_mps2, top_speed_mps, .. } = course.tuning;
        let gaining = Leg { start_s: 0.0, start_m: 0.0, start_speed_mps, gain_mps2: speed_gain_mps2 };
        let start_s = course.gaining_s();
        let steady = Leg {
            start_s,
            start_m: gaining.flown_m(start_s),
            start_speed_mps: top_speed_mps,
            gain_mps2: 0.0,
        };
        let columns = course.columns_from(Column::FIRST).take(KEPT_COLUMNS);
        Self {
            legs: vec![gaining, steady],
            columns: columns.map(|column| RecordedColumn::of(column, course)).collect(),
            landing: Landing::of(course),
        }
    }

    /// Adds the next column and returns it, if the pool that begins at `rear` has come near enough to need it.
    pub(crate) fn extend(&mut self, course: &Course, rear: Column) -> Option<RecordedColumn> {
        let front = self.columns.back()?.column();
        if front.number.saturating_sub(rear.number) as usize + 1 >= POOL_COLUMNS + SPARE_COLUMNS {
            return None;
        }
        let next = RecordedColumn::of(course.column_after(front), course);
        self.push(next);
        Some(next)
    }

    /// Adds a column at the front, and forgets the rearmost.
    pub(crate) fn push(&mut self, column: RecordedColumn) {
        if is_drawable(column.distance_m) {
            self.columns.push_back(column);
            self.columns.drain(..self.columns.len().saturating_sub(KEPT_COLUMNS));
        }
    }

    /// Whether a course from a file is within the limits.
    pub(crate) fn is_valid(&self) -> bool {
        let motion =
            self.legs.iter().flat_map(|it| [it.start_s, it.start_m, it.start_speed_mps, it.gain_mps2]);
        (1..=MAX_LEGS).contains(&self.legs.len())
            && (1..=MAX_RECORDED_COLUMNS).contains(&self.columns.len())
            && motion.chain(self.columns.iter().map(|column| column.distance_m)).all(is_drawable)
    }

    /// How far the planes had flown at the time `ticks`.
    pub(crate) fn flown_m(&self, ticks: f64) -> f64 {
        let seconds = ticks / f64::from(TICK_HZ);
        let leg = self.legs.iter().rfind(|leg| leg.start_s <= seconds).or(self.legs.first());
        leg.map_or(0.0, |leg| leg.flown_m(seconds).clamp(-MAX_MAGNITUDE, MAX_MAGNITUDE))
    }

    /// How far from the start a column stood. One that is not kept is out of sight, and is placed by `spacing_m`.
    pub(crate) fn column_m(&self, number: u32, spacing_m: f64) -> f64 {
        let nearest = self.columns.iter().min_by_key(|column| column.number.abs_diff(number));
        nearest.map_or(0.0, |it| it.distance_m + spacing_m * (f64::from(number) - f64::from(it.number)))
    }

    /// The first kept column whose number is at least that.
    pub(crate) fn column_from(&self, number: u32) -> Option<Column> {
        self.columns.iter().map(RecordedColumn::column).find(|column| column.number >= number)
    }
}

impl Leg {
    fn flown_m(&self, seconds: f64) -> f64 {
        let elapsed_s = seconds - self.start_s;
        self.start_m + (self.start_speed_mps + self.gain_mps2 * elapsed_s / 2.0) * elapsed_s
    }
}

fn is_drawable(number: f64) -> bool {
    number.abs() <= MAX_MAGNITUDE
}

//! A flight as a ghost repeats it.
//!
//! Every course has its columns at the same distances, and only their heights differ. So a run is stored as its height
//! above its own line of stars. Laid on another course's line, it meets each column as it met its own.

use std::collections::BTreeMap;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use sortie_core::TICK_HZ;
use sortie_flight::{FlightReplica, POOL_COLUMNS, PoolColumn, Tuning};

use crate::easing::ramp;
use crate::ghosts::{CourseId, Run};

/// The time between two stored heights.
const SAMPLE_TICKS: f64 = TICK_HZ as f64 / 10.0;
/// An hour of heights. The ghost of a longer run then keeps to the line of stars.
const MAX_SAMPLES: usize = 36_000;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct FlightRun {
    pub(super) points: i32,
    /// The columns that cost a life, in order. The run ended at the last, and took the star of every other before it.
    lives_lost_at: Vec<u32>,
    /// The height above the line of stars, ten times a second from the start.
    offsets_cm: Vec<i16>,
}

impl Run for FlightRun {
    const FILE: &str = "flight.json";
    const MAX_COURSES: usize = 4;

    fn beats(&self, other: &Self) -> bool {
        self.points > other.points
    }

    fn is_valid(&self) -> bool {
        self.points > 0
            && (1..=u8::MAX.into()).contains(&self.lives_lost_at.len())
            && self.lives_lost_at.is_sorted()
            && (1..=MAX_SAMPLES).contains(&self.offsets_cm.len())
    }
}

impl FlightRun {
    /// The column at which the run ended.
    pub(super) fn last_column(&self) -> u32 {
        self.lives_lost_at.last().copied().unwrap_or_default()
    }

    pub(super) fn took_star(&self, column: u32) -> bool {
        column < self.last_column() && !self.lives_lost_at.contains(&column)
    }

    /// How far the plane was above its line of stars at that time.
    pub(super) fn offset_m(&self, ticks: f64) -> f32 {
        let sample_m = |index: usize| {
            let offset_cm = self.offsets_cm.get(index).or(self.offsets_cm.last());
            offset_cm.map_or(0.0, |&offset_cm| f32::from(offset_cm) / 100.0)
        };
        let samples = ticks.max(0.0) / SAMPLE_TICKS;
        let index = samples as usize;
        sample_m(index).lerp(sample_m(index.saturating_add(1)), samples.fract() as f32)
    }
}

/// Identifies the values that decide how a run goes and what it scores.
pub(super) fn course_id(tuning: &Tuning) -> CourseId {
    let values = [
        tuning.fall_mps2,
        tuning.lift_mps2,
        tuning.start_speed_mps,
        tuning.speed_gain_mps2,
        tuning.top_speed_mps,
        tuning.first_column_m,
        tuning.column_spacing_m,
        tuning.centre_limit_m,
        tuning.max_step_m,
        tuning.first_step_share,
        tuning.full_step_column.into(),
        tuning.step_spread_share,
        tuning.bombs_per_side.into(),
        tuning.bomb_spacing_m,
        tuning.contact_m2,
        tuning.lives.into(),
        tuning.star_points.into(),
        tuning.bonus_points.into(),
        tuning.stars_per_bonus.into(),
    ];
    CourseId::of(values.map(f64::to_le_bytes).as_flattened())
}

/// A smooth line through the stars near the planes, which is level at each.
#[derive(Default)]
pub(super) struct StarLine {
    /// The stars' heights, by column.
    heights_m: BTreeMap<u32, f32>,
}

impl StarLine {
    /// Takes in the pool's columns. The last that have left the pool are remembered, as the line still runs from them.
    pub(super) fn extend(&mut self, pool: &[PoolColumn]) {
        self.heights_m.extend(pool.iter().map(|column| (column.number, column.centre_m)));
        while self.heights_m.len() > POOL_COLUMNS + 2 {
            self.heights_m.pop_first();
        }
    }

    /// The line's height where the planes are at that time.
    pub(super) fn height_m(&self, replica: &FlightReplica, ticks: f64) -> f32 {
        let tuning = replica.tuning();
        let columns = ((replica.flown_m(ticks) - tuning.first_column_m) / tuning.column_spacing_m).max(0.0);
        let star_m = |column: u32| self.heights_m.range(column..).next().map_or(0.0, |(_, star_m)| *star_m);
        let behind = columns as u32;
        star_m(behind).lerp(star_m(behind.saturating_add(1)), ramp(0.0, 1.0, columns.fract() as f32))
    }
}

/// Notes the player's flight, from frames that come at any rate.
#[derive(Default)]
pub(super) struct FlightRecorder {
    run: FlightRun,
    /// The time and the offset of the last frame.
    last_frame: (f64, f32),
}

impl FlightRecorder {
    /// Notes that the plane is `offset_m` above the line of stars.
    pub(super) fn note_offset(&mut self, ticks: f64, offset_m: f32) {
        let (last_ticks, last_offset_m) = self.last_frame;
        if ticks <= last_ticks {
            return;
        }
        let samples = &mut self.run.offsets_cm;
        for index in samples.len()..MAX_SAMPLES.min((ticks / SAMPLE_TICKS) as usize + 1) {
            let share = (index as f64 * SAMPLE_TICKS - last_ticks) / (ticks - last_ticks);
            let offset_cm = (100.0 * last_offset_m.lerp(offset_m, share as f32)).round() as i16;
            samples.push(if index + 1 < MAX_SAMPLES { offset_cm } else { 0 });
        }
        self.last_frame = (ticks, offset_m);
    }

    /// Notes how many lives are gone, now that `next_column` is the next to count.
    pub(super) fn note_losses(&mut self, lives_lost: u8, next_column: u32) {
        self.run.lives_lost_at.resize(lives_lost.into(), next_column.saturating_sub(1));
    }

    /// The run, given the result that the server has announced. No frame need have shown the last life go.
    pub(super) fn finish(mut self, tuning: &Tuning, stars: u32) -> FlightRun {
        self.note_losses(tuning.lives, stars.saturating_add(tuning.lives.into()));
        FlightRun { points: tuning.points(stars), ..self.run }
    }
}

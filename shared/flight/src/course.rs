//! The endless course, and how far along it the planes are.
//!
//! Distances from the start are `f64`, which still tells micrometres apart at the last tick. They use
//! only operations that IEEE 754 rounds exactly, so every platform gets the same bits.

use sortie_core::{Rng, TICK_HZ, Tick, record};

use crate::Tuning;
use crate::mission::last_steered_tick;

/// Converts a height or a rate of climb to the whole millimetres in which it is stored.
pub(crate) fn to_mm(metres: f64) -> i32 {
    libm::round(metres * 1000.0) as i32
}

pub(crate) fn to_m(millimetres: i32) -> f64 {
    f64::from(millimetres) / 1000.0
}

/// One column of the course. The next column is computed from this one alone, so nobody has to generate the
/// course from its start.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Column {
    pub(crate) number: u32,
    pub(crate) centre_mm: i32,
}
record!(Column { number, centre_mm });

impl Column {
    /// The first column is level with the start, so that a new player only has to stay up to take its star.
    pub(crate) const FIRST: Self = Self { number: 0, centre_mm: 0 };
}

/// Generates the course for one seed.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Course {
    pub(crate) tuning: Tuning,
    pub(crate) seed: u64,
    /// The last tick in which pilots steer, if the course ends in a landing.
    pub(crate) lands_after: Option<Tick>,
}

impl Course {
    /// More columns than valid tuning lets a plane pass in a tick. It bounds the work that a corrupt snapshot
    /// can cause.
    pub(crate) const MAX_COLUMNS_PER_TICK: usize = 8;

    pub(crate) fn new(tuning: Tuning, seed: u64, has_landing: bool) -> Self {
        let endless = Self { tuning, seed, lands_after: None };
        Self { lands_after: has_landing.then(|| last_steered_tick(&endless)), ..endless }
    }

    /// How far the planes have flown at the time `ticks`, which may lie between two ticks. A replay's
    /// [legs](crate::RecordedCourse) must describe the same motion.
    pub(crate) fn flown_m(&self, ticks: f64) -> f64 {
        let Tuning { start_speed_mps, speed_gain_mps2, top_speed_mps, .. } = self.tuning;
        let seconds = ticks / f64::from(TICK_HZ);
        let gaining_s = seconds.min(self.gaining_s());
        (start_speed_mps + speed_gain_mps2 * gaining_s / 2.0) * gaining_s
            + top_speed_mps * (seconds - gaining_s)
    }

    /// How long the planes take to reach their top speed.
    pub(crate) fn gaining_s(&self) -> f64 {
        (self.tuning.top_speed_mps - self.tuning.start_speed_mps) / self.tuning.speed_gain_mps2
    }

    /// How far column `number` lies ahead of the planes at the time `ticks`.
    pub(crate) fn ahead_m(&self, number: u32, ticks: f64) -> f64 {
        self.column_m(number) - self.flown_m(ticks)
    }

    /// The column that follows `column`.
    pub(crate) fn column_after(&self, column: Column) -> Column {
        let number = column.number.saturating_add(1);
        let mut rng = Rng::keyed(self.seed, number.into());
        let shortfall = self.tuning.step_spread_share * f64::from(rng.between(0.0, 1.0));
        let size_mm = to_mm(self.longest_step_m(number) * (1.0 - shortfall));
        let step_mm = if rng.chance(0.5) { size_mm } else { -size_mm };
        // At the height limit the step is reversed, because clamping would give a run of level stars.
        let onward_mm = column.centre_mm.saturating_add(step_mm);
        let fits = onward_mm.saturating_abs() <= to_mm(self.tuning.centre_limit_m);
        Column { number, centre_mm: if fits { onward_mm } else { column.centre_mm.saturating_sub(step_mm) } }
    }

    /// An endless iterator over `first` and the columns that follow it.
    pub(crate) fn columns_from(&self, first: Column) -> impl Iterator<Item = Column> + use<'_> {
        std::iter::successors(Some(first), |column| Some(self.column_after(*column)))
    }

    /// The rearmost column in the pool at `tick`, given `rear`, the rearmost at the tick before.
    pub(crate) fn rear_column_at(&self, mut rear: Column, tick: Tick) -> Column {
        for _ in 0..Self::MAX_COLUMNS_PER_TICK {
            if self.ahead_m(rear.number, tick.0.into()) > -self.tuning.recycle_behind_m {
                break;
            }
            rear = self.column_after(rear);
        }
        rear
    }

    pub(crate) fn column_m(&self, number: u32) -> f64 {
        self.tuning.first_column_m + self.tuning.column_spacing_m * f64::from(number)
    }

    /// When the planes reach a column.
    fn arrival_s(&self, number: u32) -> f64 {
        self.seconds_to(self.column_m(number))
    }

    /// When the planes have flown that far: the inverse of [`Self::flown_m`].
    pub(crate) fn seconds_to(&self, distance_m: f64) -> f64 {
        let Tuning { start_speed_mps: start, speed_gain_mps2: gain, top_speed_mps: top, .. } = self.tuning;
        let gaining_m = distance_m.min((top * top - start * start) / (2.0 * gain));
        (libm::sqrt(start * start + 2.0 * gain * gaining_m) - start) / gain + (distance_m - gaining_m) / top
    }

    /// The most that the height of column `number` may differ from the one before. `number` must not be 0.
    fn longest_step_m(&self, number: u32) -> f64 {
        let Tuning { fall_mps2: fall, lift_mps2: lift, first_step_share: first, .. } = self.tuning;
        let seconds = self.arrival_s(number) - self.arrival_s(number - 1);
        // This is how far a plane can climb when it starts and ends level, so that reaching a star never
        // depends on how the last one was taken.
        let manageable_m = seconds * seconds * fall * lift / (2.0 * (fall + lift));
        let progress = (f64::from(number) / f64::from(self.tuning.full_step_column)).min(1.0);
        (manageable_m * (first + (1.0 - first) * progress)).min(self.tuning.max_step_m)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn course(seed: u64) -> Course {
        Course::new(Tuning::default(), seed, false)
    }

    #[test]
    fn speed_grows_from_6_to_14_and_stays_exact_to_the_last_tick() {
        let speed = |ticks: f64| (course(0).flown_m(ticks + 0.5) - course(0).flown_m(ticks - 0.5)) * 60.0;
        for (ticks, expected) in [(0.0, 6.0), (600.0, 9.6), (1400.0, 14.0), (u32::MAX.into(), 14.0)] {
            assert!((speed(ticks) - expected).abs() < 1e-4, "{} m/s at tick {ticks}", speed(ticks));
        }
    }

    #[test]
    fn planes_reach_each_column_at_its_arrival_time() {
        for number in (0..20).chain([100_000]) {
            assert!(course(0).ahead_m(number, course(0).arrival_s(number) * 60.0).abs() < 1e-6);
        }
    }

    #[test]
    fn steps_grow_from_two_fifths_of_what_a_plane_manages_to_all_of_it() {
        for seed in 0..20 {
            let course = course(seed);
            let columns: Vec<_> = course.columns_from(Column::FIRST).take(1000).collect();
            for pair in columns.windows(2) {
                let seconds = course.arrival_s(pair[1].number) - course.arrival_s(pair[0].number);
                let share = to_m(pair[1].centre_mm - pair[0].centre_mm).abs() / (0.9 * seconds * seconds);
                let expected = match pair[1].number {
                    1 => 0.3..0.43,
                    2..30 => 0.3..1.0,
                    _ => 0.749..1.001,
                };
                assert!(expected.contains(&share), "{share} at {pair:?}");
                assert!(pair[1].centre_mm.abs() <= 15_000);
            }
        }
    }

    #[test]
    fn slow_planes_still_get_no_step_over_8_m() {
        let course = Course::new(Tuning { top_speed_mps: 6.0, ..Tuning::default() }, 1, false);
        let steps = course
            .columns_from(Column::FIRST)
            .map(|column| course.column_after(column).centre_mm - column.centre_mm);
        assert!(steps.take(500).all(|step_mm| (6000..=8000).contains(&step_mm.abs())));
    }
}

//! The flight's tuning values.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

/// The tuning of a flight round. A host may override any value; a key left out keeps its default.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Tuning {
    /// Downward acceleration with the button released.
    pub fall_mps2: f64,
    /// Upward acceleration with the button held.
    pub lift_mps2: f64,
    /// Forward speed at the start.
    pub start_speed_mps: f64,
    /// How fast forward speed grows.
    pub speed_gain_mps2: f64,
    /// The highest forward speed.
    pub top_speed_mps: f64,

    /// The distance from the start to column 0.
    pub first_column_m: f64,
    /// The distance from one column to the next.
    pub column_spacing_m: f64,
    /// How far a star may lie above or below the starting height.
    pub centre_limit_m: f64,
    /// The most by which one star's height differs from the last.
    pub max_step_m: f64,
    /// The height difference between the first stars, as a share of what a plane can climb between two
    /// columns.
    pub first_step_share: f64,
    /// The column by which that share has grown to 1.
    pub full_step_column: u32,
    /// The largest share by which a height difference is reduced at random.
    pub step_spread_share: f64,
    /// Bombs above each star, and as many below.
    pub bombs_per_side: u8,
    /// The distance from the star to the nearest bomb, and from bomb to bomb.
    pub bomb_spacing_m: f64,
    /// The square of the distance within which a plane touches a star or a bomb.
    pub contact_m2: f64,
    /// How far behind the planes a column is moved to the front.
    pub recycle_behind_m: f64,
    /// A pilot this far above or below the coming star is warned.
    pub stray_warning_m: f64,

    /// How many bombs and misses put a pilot out.
    pub lives: u8,
    /// The points for a star.
    pub star_points: u16,
    /// The extra points for a bonus.
    pub bonus_points: u16,
    /// How many stars earn a bonus.
    pub stars_per_bonus: u16,
    /// The column to pass in a campaign.
    pub goal_column: u32,

    /// How long a late joiner's plane keeps level by itself, unless the button is pressed sooner.
    pub grace_ticks: u16,
    /// The least time from the end of that grace, or the start of practice, to the first column.
    pub run_up_ticks: u16,
}

/// The part of a [`Tuning`] that is sent to clients: what they need to generate the course, predict a plane
/// and draw the HUD. A new value must be listed here too, and skipped if only the server uses it. A replay holds
/// it too, so an unknown key is ignored and a missing one takes its default.
#[derive(Serialize, Deserialize)]
#[serde(remote = "Tuning", default = "Tuning::default")]
pub(crate) struct ClientTuning {
    fall_mps2: f64,
    lift_mps2: f64,
    start_speed_mps: f64,
    speed_gain_mps2: f64,
    top_speed_mps: f64,
    first_column_m: f64,
    column_spacing_m: f64,
    centre_limit_m: f64,
    max_step_m: f64,
    first_step_share: f64,
    full_step_column: u32,
    step_spread_share: f64,
    bombs_per_side: u8,
    bomb_spacing_m: f64,
    contact_m2: f64,
    recycle_behind_m: f64,
    stray_warning_m: f64,
    lives: u8,
    star_points: u16,
    bonus_points: u16,
    stars_per_bonus: u16,
    goal_column: u32,
    /// The server puts this into a late joiner's own state, where prediction counts it down.
    #[serde(skip, default)]
    grace_ticks: u16,
    run_up_ticks: u16,
}

impl Default for Tuning {
    fn default() -> Self {
        Self {
            fall_mps2: 3.6,
            lift_mps2: 3.6,
            start_speed_mps: 6.0,
            speed_gain_mps2: 0.36,
            top_speed_mps: 14.0,
            first_column_m: 50.0,
            column_spacing_m: 30.0,
            centre_limit_m: 15.0,
            max_step_m: 8.0,
            first_step_share: 0.4,
            full_step_column: 30,
            step_spread_share: 0.25,
            bombs_per_side: 3,
            bomb_spacing_m: 2.5,
            contact_m2: 5.0,
            recycle_behind_m: 20.0,
            stray_warning_m: 8.0,
            lives: 3,
            star_points: 1,
            bonus_points: 3,
            stars_per_bonus: 3,
            goal_column: 20,
            grace_ticks: 180,
            run_up_ticks: 60,
        }
    }
}

impl Tuning {
    /// Checks that a round can be played with these values. The error names the first invalid key.
    pub fn validate(&self) -> Result<(), String> {
        { *self }.bring_into_range().map_or(Ok(()), Err)
    }

    /// Moves each value to the nearest that is valid. Returns what was wrong with the first that it moved.
    pub(crate) fn bring_into_range(&mut self) -> Option<String> {
        let mut first_fault = None;
        macro_rules! check {
            ($key:ident, $range:expr $(, $why:literal)?) => {
                let range: RangeInclusive<f64> = $range;
                let value = f64::from(self.$key);
                if let Err(fault) = within(stringify!($key), value, &range, concat!("" $(, " (", $why, ")")?)) {
                    first_fault.get_or_insert(fault);
                    self.$key = value.max(*range.start()).min(*range.end()) as _;
                }
            };
        }

        check!(fall_mps2, 0.5..=100.0);
        check!(lift_mps2, 0.5..=100.0);
        check!(start_speed_mps, 1.0..=1000.0);
        check!(speed_gain_mps2, 0.001..=100.0, "for a steady speed, set top_speed_mps to start_speed_mps");
        check!(top_speed_mps, self.start_speed_mps..=1000.0, "no less than start_speed_mps");
        check!(contact_m2, 0.01..=100.0);
        let touch_m = self.contact_m().ceil();
        check!(first_column_m, touch_m + 1.0..=1000.0, "beyond the reach of contact_m2");
        check!(column_spacing_m, (2.0 * touch_m).max(5.0)..=1000.0, "twice the reach of contact_m2, or more");
        check!(centre_limit_m, 0.0..=1000.0);
        check!(max_step_m, 0.0..=self.centre_limit_m, "no more than centre_limit_m");
        check!(first_step_share, 0.0..=1.0);
        check!(full_step_column, 1.0..=1e6);
        check!(step_spread_share, 0.0..=1.0);
        check!(bombs_per_side, 0.0..=16.0);
        check!(bomb_spacing_m, 0.1..=100.0);
        check!(recycle_behind_m, 0.0..=4.0 * self.column_spacing_m, "at most four times column_spacing_m");
        check!(stray_warning_m, 0.1..=1000.0);
        check!(lives, 1.0..=255.0);
        check!(star_points, 1.0..=1000.0);
        check!(bonus_points, 0.0..=1000.0);
        check!(stars_per_bonus, 1.0..=1000.0);
        check!(goal_column, 1.0..=1e6);
        check!(grace_ticks, 0.0..=600.0);
        check!(run_up_ticks, 0.0..=600.0);
        first_fault
    }

    /// The score for that many stars.
    pub fn points(&self, stars: u32) -> i32 {
        let bonuses = stars.checked_div(self.stars_per_bonus.into()).unwrap_or(0);
        let points = i64::from(stars) * i64::from(self.star_points)
            + i64::from(bonuses) * i64::from(self.bonus_points);
        points.try_into().unwrap_or(i32::MAX)
    }

    /// The rungs of a column, from the bottom. A rung is a vertical position: rung 0 holds the star, and each
    /// of the others a bomb.
    pub fn rungs(&self) -> RangeInclusive<i8> {
        let top = i8::try_from(self.bombs_per_side).unwrap_or(i8::MAX);
        -top..=top
    }

    /// How far a rung lies above its column's star.
    pub fn rung_m(&self, rung: i8) -> f64 {
        f64::from(rung) * self.bomb_spacing_m
    }

    pub(crate) fn contact_m(&self) -> f64 {
        libm::sqrt(self.contact_m2)
    }
}

fn within(key: &str, value: f64, range: &RangeInclusive<f64>, why: &str) -> Result<(), String> {
    if range.contains(&value) {
        return Ok(());
    }
    Err(format!("{key} is {value}, but must be from {} to {}{why}", range.start(), range.end()))
}

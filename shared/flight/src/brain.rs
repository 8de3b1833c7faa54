//! The flight's bot.

use sortie_core::{Brain, Decision, Observation, Rng, TICK_HZ};

use crate::course::to_m;
use crate::{Button, Flight, Pilot, Tuning};

/// The standard deviation of a bot's error in judging a star's height at the start, for the best bot and the
/// worst.
const AIM_ERROR_M: [f32; 2] = [0.38, 0.6];
/// After this many stars that error has doubled, so that no bot keeps a round going for ever.
const TIRING_STARS: f32 = 35.0;
/// How long a bot keeps the button in one state, for the best bot and the worst.
const TAP_TICKS: [f32; 2] = [4.0, 8.0];

/// A bot that flies to the height at which it judges each star to be. Like a person, it misjudges heights,
/// taps at a limited rate, and tires.
#[derive(Clone, Debug)]
pub struct FlightBrain {
    rng: Rng,
    aim_error_m: f32,
    tap_ticks: u32,
    /// The column that `column_error_m` was drawn for.
    column: Option<u32>,
    /// The bot's error in judging the height of that column's star.
    column_error_m: f32,
    button: Button,
    /// The ticks until the bot may change the button again.
    hold_ticks_left: u32,
}

impl FlightBrain {
    /// A bot that makes no errors, which shows that a course can be flown.
    pub fn perfect() -> Self {
        Self { aim_error_m: 0.0, tap_ticks: 1, ..Self::new(0) }
    }

    fn draw_aim_error(&mut self, own: &Pilot) {
        // The sum of three uniform draws is a bell curve with a standard deviation of 1 and no extreme
        // values.
        let bell: f32 = (0..3).map(|_| self.rng.between(-1.0, 1.0)).sum();
        self.column_error_m = bell * self.aim_error_m * (1.0 + own.stars as f32 / TIRING_STARS);
        self.column = Some(own.upcoming_column().number);
    }

    /// The height at which the plane would level off if the pilot began to brake after the next tap.
    fn stopping_height_m(&self, tuning: &Tuning, own: &Pilot) -> f64 {
        let climb_mps = to_m(own.climb_mm_s);
        let braking = if climb_mps > 0.0 { tuning.fall_mps2 } else { tuning.lift_mps2 };
        let tap_s = f64::from(self.tap_ticks) / f64::from(TICK_HZ);
        to_m(own.height_mm) + climb_mps * (tap_s + climb_mps.abs() / (2.0 * braking))
    }
}

impl Brain<Flight> for FlightBrain {
    fn new(seed: u64) -> Self {
        let mut rng = Rng::new(seed);
        let clumsiness = rng.between(0.0, 1.0);
        let by_skill = |[best, worst]: [f32; 2]| best + (worst - best) * clumsiness;
        Self {
            rng,
            aim_error_m: by_skill(AIM_ERROR_M),
            tap_ticks: by_skill(TAP_TICKS).round() as u32,
            column: None,
            column_error_m: 0.0,
            button: Button::default(),
            hold_ticks_left: 0,
        }
    }

    fn think(&mut self, observation: &Observation<'_, Flight>) -> Decision<Flight> {
        let own = observation.own;
        if self.column != Some(own.upcoming_column().number) {
            self.draw_aim_error(own);
        }
        if self.hold_ticks_left == 0 {
            let aim_m = to_m(own.upcoming_column().centre_mm) + f64::from(self.column_error_m);
            self.button.held =
                own.is_flying() && self.stopping_height_m(observation.replica.tuning(), own) < aim_m;
            self.hold_ticks_left = self.tap_ticks;
        }
        self.hold_ticks_left -= 1;
        Decision { input: self.button, command: None }
    }
}

//! A bot pilot.

use sortie_core::{Brain, Decision, Observation, Rng, TICK_HZ};

use crate::course::to_m;
use crate::{Button, Flight, Pilot, Tuning};

/// A bot's first misjudgements of a star's height, as a standard deviation, from the best bot to the worst.
const AIM_ERROR_M: [f32; 2] = [0.38, 0.6];
/// The stars after which that error has doubled, so that no bot holds a room for ever.
const TIRING_STARS: f32 = 35.0;
/// How long a bot keeps the button as it is, from the best bot to the worst.
const TAP_TICKS: [f32; 2] = [4.0, 8.0];

/// Flies level to where it takes each star to be. Like a person, it misjudges heights, taps at a
/// limited rate, and tires.
#[derive(Clone, Debug)]
pub struct FlightBrain {
    rng: Rng,
    aim_error_m: f32,
    tap_ticks: u32,
    /// The column that `misjudged_m` was drawn for.
    column: Option<u32>,
    misjudged_m: f32,
    button: Button,
    committed_ticks: u32,
}

impl FlightBrain {
    /// A pilot without faults, which shows that a course can be flown.
    pub fn perfect() -> Self {
        Self { aim_error_m: 0.0, tap_ticks: 1, ..Self::new(0) }
    }

    fn size_up_column(&mut self, own: &Pilot) {
        // Three even draws make a bell curve with a standard deviation of 1, and no wild tail.
        let bell: f32 = (0..3).map(|_| self.rng.between(-1.0, 1.0)).sum();
        self.misjudged_m = bell * self.aim_error_m * (1.0 + own.stars as f32 / TIRING_STARS);
        self.column = Some(own.coming().number);
    }

    /// Where the plane would level off if the pilot began to check it after the coming tap.
    fn levels_off_m(&self, tuning: &Tuning, own: &Pilot) -> f64 {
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
        let habit = |[best, worst]: [f32; 2]| best + (worst - best) * clumsiness;
        Self {
            rng,
            aim_error_m: habit(AIM_ERROR_M),
            tap_ticks: habit(TAP_TICKS).round() as u32,
            column: None,
            misjudged_m: 0.0,
            button: Button::default(),
            committed_ticks: 0,
        }
    }

    fn think(&mut self, sight: &Observation<'_, Flight>) -> Decision<Flight> {
        let own = sight.own;
        if self.column != Some(own.coming().number) {
            self.size_up_column(own);
        }
        if self.committed_ticks == 0 {
            let aim_m = to_m(own.coming().centre_mm) + f64::from(self.misjudged_m);
            self.button.held = own.is_flying() && self.levels_off_m(sight.replica.tuning(), own) < aim_m;
            self.committed_ticks = self.tap_ticks;
        }
        self.committed_ticks -= 1;
        Decision { input: self.button, command: None }
    }
}

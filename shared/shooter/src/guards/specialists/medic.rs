//! The medic, which goes to a hurt guard and heals it from a few metres off.

use glam::Vec3;
use sortie_core::{TICK_HZ, Tick};

use crate::combat::CHEST_M;
use crate::guards::tactics::{Course, Tactic};
use crate::guards::{Guard, GuardContext};

/// A medic checks its line to the patient, and gives a dose, this often.
const DOSE_EVERY_TICKS: u32 = 12;
/// A medic chooses again after this long, in case it cannot reach its patient or another needs it more.
const MAX_TICKS: u32 = 6 * TICK_HZ;

#[derive(Clone, Copy, Debug)]
pub(in crate::guards) struct Treatment {
    /// The patient's number, and its position at the last check.
    pub(in crate::guards) patient: usize,
    place: Vec3,
    /// Whether the patient is in reach and in sight.
    pub(in crate::guards) is_healing: bool,
    since: Tick,
}

impl Treatment {
    pub(in crate::guards) fn new(number: usize, patient: &Guard, now: Tick) -> Self {
        Self { patient: number, place: patient.feet, is_healing: false, since: now }
    }

    pub(in crate::guards) fn course(self) -> Course {
        if self.is_healing { Course::Stand } else { Course::Path(self.place) }
    }

    pub(in crate::guards) fn watched_place(self) -> Option<Vec3> {
        self.is_healing.then_some(self.place)
    }
}

/// Moves every medic's treatment on by a tick, and marks the guards that are being healed.
pub(in crate::guards) fn treat_patients(guards: &mut [Guard], context: &GuardContext) {
    let tuning = &context.tuning.specialists;
    for medic in 0..guards.len() {
        let Some(Tactic::Heal(mut treatment)) = guards[medic].tactic else { continue };
        let feet = guards[medic].feet;
        let patient = &mut guards[treatment.patient];
        let ticks = context.now.since(treatment.since);
        if !patient.is_alive() || !patient.is_soldier() || patient.lost_health() == 0 || ticks > MAX_TICKS {
            guards[medic].set_tactic(None);
            continue;
        }
        if ticks.is_multiple_of(DOSE_EVERY_TICKS) {
            // The line is low enough to reach a patient that crouches.
            let line = [feet + Vec3::Y * CHEST_M, patient.feet + Vec3::Y * CHEST_M / 2.0];
            let was_healing = treatment.is_healing;
            treatment.place = patient.feet;
            treatment.is_healing =
                feet.distance(patient.feet) <= tuning.heal_m && context.map.solid.is_clear(line[0], line[1]);
            if was_healing && treatment.is_healing {
                // Rounding the running total, and not each dose, keeps any rate exact.
                let given_by = |ticks: u32| u32::from(tuning.heal_per_s) * ticks / TICK_HZ;
                let dose = given_by(ticks) - given_by(ticks - DOSE_EVERY_TICKS);
                patient.health += patient.lost_health().min(dose as u16);
            }
        }
        patient.is_being_healed |= treatment.is_healing;
        guards[medic].tactic = Some(Tactic::Heal(treatment));
    }
}

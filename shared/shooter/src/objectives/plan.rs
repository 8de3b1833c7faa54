//! Which objective each wave has.

use sortie_core::Rng;

use crate::director::shuffle;
use crate::{Rules, Setup};

/// In survival the boss comes in each wave whose number is a multiple of this.
const SURVIVAL_BOSS_WAVES: u32 = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ObjectiveKind {
    Hold,
    Sabotage,
    Carry,
    Extract,
    /// The round's boss of that number, from 1.
    Boss(u32),
    Clear,
}

/// The order of an assault's first objectives. A long assault goes through them again.
pub(crate) struct Plan([ObjectiveKind; 3]);

impl Plan {
    pub(crate) fn new(rng: &mut Rng) -> Self {
        let mut order = [ObjectiveKind::Hold, ObjectiveKind::Sabotage, ObjectiveKind::Carry];
        shuffle(&mut order, rng);
        Self(order)
    }

    /// The objective of the wave of that number, from 1.
    pub(crate) fn objective(&self, setup: &Setup, wave: u32) -> ObjectiveKind {
        if setup.rules == Rules::Survival {
            let has_boss = wave.is_multiple_of(SURVIVAL_BOSS_WAVES);
            return if has_boss {
                ObjectiveKind::Boss(wave / SURVIVAL_BOSS_WAVES)
            } else {
                ObjectiveKind::Clear
            };
        }
        match u32::from(setup.tuning.assault.waves).saturating_sub(wave) {
            0 => ObjectiveKind::Boss(1),
            1 => ObjectiveKind::Extract,
            _ => self.0[(wave as usize - 1) % self.0.len()],
        }
    }
}

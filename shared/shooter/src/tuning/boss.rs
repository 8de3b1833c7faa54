//! The numbers of the boss's fight. Its body, its health and its gun are in the warden's section, like any guard's.

use serde::{Deserialize, Serialize};

use super::ranges;
use super::sections::sections;

sections! {
    BossTuning {
        /// The factors on the damage that it takes through its armour, while it stands open, and in its core.
        armour_factor: f32 = ranges::SHARE,
        open_factor: f32 = 0.1..=10.0,
        core_factor: f32 = 0.1..=10.0,
        /// A tell lasts as long as a player takes to run out of it, and this much longer.
        warning_ticks: u16 = 0..=600,
        /// How long it stands open after an attack, and after a charge into a wall.
        open_ticks: u16 = 1..=3600,
        stunned_ticks: u16 = 1..=3600,
        /// The least time from the end of that to the next tell.
        pause_ticks: u16 = 1..=3600,
        /// Each phase after the first multiplies the warning and the pause by this.
        haste_factor: f32 = 0.1..=1.0,
        /// When it has had nobody to slam for this long, it shells them, even in the first phase.
        patience_ticks: u16 = 1..=3600,
        slam_m: f32 = ranges::BLAST_M,
        slam_damage: u8,
        shell_m: f32 = ranges::BLAST_M,
        shell_damage: u8,
        /// Half the width of a charge's lane.
        charge_m: f32 = ranges::BLAST_M,
        charge_mps: f32 = 2.0..=25.0,
        charge_damage: u8,
    }
}

impl Default for BossTuning {
    fn default() -> Self {
        Self {
            armour_factor: 0.15,
            open_factor: 1.0,
            core_factor: 1.5,
            warning_ticks: 60,
            open_ticks: 150,
            stunned_ticks: 300,
            pause_ticks: 220,
            haste_factor: 0.8,
            patience_ticks: 600,
            slam_m: 5.5,
            slam_damage: 45,
            shell_m: 3.0,
            shell_damage: 35,
            charge_m: 1.8,
            charge_mps: 15.0,
            charge_damage: 50,
        }
    }
}

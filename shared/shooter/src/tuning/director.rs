//! The numbers of the director and of the objectives.

use serde::{Deserialize, Serialize};

use super::ranges;
use super::sections::sections;

sections! {
    DirectorTuning {
        /// The usual length of a build-up. Each is up to a quarter longer or shorter.
        build_up_ticks: u16 = 1..=65_535,
        /// A peak whose guards have all come ends after this, however many of them still live.
        peak_ticks: u16,
        /// The longest rest within a wave. A party that is calm gets half of it.
        rest_ticks: u16,
        /// No guard enters while the party's intensity is above this.
        max_intensity: f32 = ranges::SHARE,
        /// The size of a swarm for one player. With 0 there are no swarms.
        swarm_guards: u16 = 0..=400,
        /// Once an objective has taken this long, the wave grows by its own size in each such time.
        overtime_ticks: u16 = 60..=65_535,
        /// The share that each chapter of the campaign after the first adds to a wave and to the boss's health.
        chapter_factor: f32 = 0.0..=4.0,
        /// The share that each player after the first adds to the boss's health.
        boss_party_factor: f32 = 0.0..=4.0,
        /// The factor on the damage that guards do to a player who has nobody to revive them. A party of four is
        /// spared half as much.
        lone_damage_factor: f32 = ranges::SHARE,
        /// In survival, each wave after the fifth multiplies the damage that guards do by this.
        survival_damage_factor: f32 = 1.0..=2.0,
        /// The least time between two drops of health for one player.
        supply_ticks: u16,
    }
    ObjectiveTuning {
        /// How long players must stand in the zone, at each machine, and at the landing zone.
        hold_ticks: u16 = 1..=65_535,
        sabotage_ticks: u16 = 1..=65_535,
        extract_ticks: u16 = 1..=65_535,
        /// The longest that a player at the landing zone waits for the others.
        gather_ticks: u16,
        /// An objective that the party has come no nearer to for this long moves toward them.
        stall_ticks: u16 = 60..=65_535,
    }
}

impl DirectorTuning {
    pub(super) const DEFAULT: Self = Self {
        build_up_ticks: 1080,
        peak_ticks: 1200,
        rest_ticks: 600,
        max_intensity: 0.85,
        swarm_guards: 100,
        overtime_ticks: 5400,
        chapter_factor: 0.1,
        boss_party_factor: 1.2,
        lone_damage_factor: 0.49,
        survival_damage_factor: 1.12,
        supply_ticks: 1200,
    };
}

impl ObjectiveTuning {
    pub(super) const DEFAULT: Self = Self {
        hold_ticks: 2700,
        sabotage_ticks: 600,
        extract_ticks: 2100,
        gather_ticks: 900,
        stall_ticks: 3600,
    };
}

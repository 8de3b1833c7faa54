//! The tuning of guards' teamwork, and of what the special kinds of guard can do.

use serde::{Deserialize, Serialize};

use super::ranges;
use super::sections::{check, sections};

sections! {
    TacticsTuning {
        /// Each of these five switches one tactic on or off.
        take_cover: bool,
        flank: bool,
        throw_grenades: bool,
        fall_back: bool,
        call_out: bool,
        /// Guards within this distance of each other fight as a team.
        team_m: f32 = ranges::DISTANCE_M,
        /// A guard in cover stays down for about the first time, and then fires for about the second.
        hide_ticks: u16 = 1..=600,
        peek_ticks: u16 = 1..=600,
        /// The largest share of a team that flanks at once.
        flank_share: f32 = ranges::SHARE,
        /// A player who is thought to have stayed within `camp_m` of one place for `camp_ticks` draws a grenade.
        camp_m: f32 = ranges::DISTANCE_M,
        camp_ticks: u16,
        /// The least time between two grenades at one place.
        grenade_every_ticks: u16 = 60..=65_535,
        /// The damage at the centre of a guard's grenade. Its reach is that of a player's.
        grenade_damage: u8,
        /// A guard falls back when it has no more than this share of its health left.
        hurt_share: f32 = ranges::SHARE,
    }
    SpecialistTuning {
        /// The whole angle that a shield covers.
        shield_deg: f32 = 0.0..=270.0,
        /// How long a blast or a strike knocks a shield aside for.
        shield_down_ticks: u16,
        /// How long a sniper's beam shows before the shot, and for how much of that time it is locked.
        aim_ticks: u16 = 1..=600,
        lock_ticks: u16,
        /// A sniper or a medic backs away from a player who is nearer than this.
        keep_off_m: f32 = 0.0..=400.0,
        /// How far a medic heals, and the health that it gives in a second.
        heal_m: f32 = ranges::DISTANCE_M,
        heal_per_s: u8 = ranges::COUNT,
        /// A swarmer's wind-up before a bite.
        bite_ticks: u16 = 1..=600,
        /// The most swarmers that wind up to bite one player at once.
        max_biters: u8 = ranges::COUNT,
    }
}

impl Default for TacticsTuning {
    fn default() -> Self {
        Self {
            take_cover: true,
            flank: true,
            throw_grenades: true,
            fall_back: true,
            call_out: true,
            team_m: 25.0,
            hide_ticks: 55,
            peek_ticks: 140,
            flank_share: 0.5,
            camp_m: 2.5,
            camp_ticks: 240,
            grenade_every_ticks: 360,
            grenade_damage: 80,
            hurt_share: 0.4,
        }
    }
}

impl Default for SpecialistTuning {
    fn default() -> Self {
        Self {
            shield_deg: 130.0,
            shield_down_ticks: 150,
            aim_ticks: 100,
            lock_ticks: 30,
            keep_off_m: 11.0,
            heal_m: 7.0,
            heal_per_s: 30,
            bite_ticks: 27,
            max_biters: 3,
        }
    }
}

impl SpecialistTuning {
    /// Checks each value, and that a beam is locked for no longer than it shows.
    pub(super) fn validate_together(&self, section: &str) -> Result<(), String> {
        self.validate(section)?;
        check(section, "lock_ticks", self.lock_ticks, 0..=self.aim_ticks)
    }
}

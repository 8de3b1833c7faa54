//! The sections of the tuning, and the valid range of each number.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::ranges;

/// Declares sections of the tuning. A value whose type allows too much has its valid range after an `=`.
macro_rules! sections {
    ($($section:ident { $($(#[$doc:meta])* $key:ident: $type:ty $(= $range:expr)?,)+ })+) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
        #[serde(deny_unknown_fields)]
        pub(crate) struct $section {
            $($(#[$doc])* pub(crate) $key: $type,)+
        }

        impl $section {
            pub(super) fn validate(&self, section: &str) -> Result<(), String> {
                $($($crate::tuning::sections::check(section, stringify!($key), self.$key, $range)?;)?)+
                Ok(())
            }

            /// Moves each value to the nearest that is valid.
            #[allow(dead_code, reason = "only the sections that a replay holds need it")]
            pub(super) fn bring_into_range(&mut self) {
                $($($crate::tuning::sections::clamp(&mut self.$key, $range);)?)+
            }
        }
    )+};
}
pub(super) use sections;

sections! {
    PlayerTuning {
        health: u8 = ranges::COUNT,
        run_mps: f32 = 0.5..=20.0,
        /// The time from rest to full speed, and from full speed to rest.
        spin_up_ticks: u8 = ranges::COUNT,
        backward_factor: f32 = ranges::SHARE,
        /// This slows a player while the trigger is held, and until the weapon is ready after a shot or a
        /// switch.
        firing_factor: f32 = ranges::SHARE,
        /// The share of their acceleration that a player keeps in the air.
        air_factor: f32 = ranges::SHARE,
        jump_mps: f32 = 0.0..=20.0,
        gravity_mps2: f32 = 1.0..=100.0,
        /// The time that a change of weapon takes.
        switch_ticks: u8,
    }
    MovementTuning {
        /// The speeds of a sprint, a crouch and a fresh slide, as multiples of a run's.
        sprint_factor: f32 = 1.0..=3.0,
        crouch_factor: f32 = ranges::SHARE,
        slide_factor: f32 = 1.0..=3.0,
        slide_friction_mps2: f32 = 0.5..=100.0,
        /// A slide gains speed only this long after the last that did.
        slide_rest_ticks: u16,
        /// The time from the end of a sprint or a mantle to the first shot.
        raise_ticks: u8,
        /// How far above their feet a player in the air can grab a ledge.
        mantle_m: f32 = 0.0..=3.0,
    }
    GunTuning {
        /// The time from one shot to the next.
        cadence_ticks: u16 = ranges::CADENCE_TICKS,
        pellets: u8 = ranges::PELLETS,
        /// The half-angle of the cone that pellets leave in.
        spread_deg: f32 = ranges::SPREAD_DEG,
        speed_mps: f32 = ranges::BULLET_MPS,
        range_m: f32 = ranges::DISTANCE_M,
        /// The damage of each pellet.
        damage: u8,
        head_factor: f32 = 0.0..=10.0,
    }
    WeaponTuning {
        gun: GunTuning,
        magazine: u8 = ranges::COUNT,
        /// The most rounds that a player carries outside the magazine.
        reserve: u16,
        reload_ticks: u16 = ranges::RELOAD_TICKS,
    }
    BlastTuning {
        radius_m: f32 = ranges::BLAST_M,
        /// The damage and the push at the centre. Both fall to nothing at the radius.
        damage: u8,
        push_mps: f32 = ranges::PUSH_MPS,
        /// The share of the damage that a player takes from their own blast.
        self_factor: f32 = ranges::SHARE,
    }
    LauncherTuning {
        cadence_ticks: u16 = ranges::CADENCE_TICKS,
        magazine: u8 = ranges::COUNT,
        reserve: u16,
        reload_ticks: u16 = ranges::RELOAD_TICKS,
        speed_mps: f32 = ranges::BULLET_MPS,
        range_m: f32 = ranges::DISTANCE_M,
        /// The damage of a direct hit, on top of the blast's.
        damage: u8,
        blast: BlastTuning,
    }
    GrenadeTuning {
        /// The grenades that a life begins with, which is also the most that a player carries.
        carried: u8,
        fuse_ticks: u16 = ranges::FUSE_TICKS,
        throw_mps: f32 = ranges::THROW_MPS,
        blast: BlastTuning,
    }
    MeleeTuning {
        /// The time from the start of a strike to the next attack.
        cadence_ticks: u16 = ranges::STRIKE_TICKS,
        reach_m: f32 = ranges::STRIKE_M,
        damage: u8,
        back_factor: f32 = 0.0..=10.0,
    }
    BarrelTuning {
        health: u16 = 1..=10_000,
        /// How long a barrel burns before it explodes, which is the pace of a chain.
        fuse_ticks: u16 = 1..=600,
        /// The time until a barrel that has exploded is back. It must be over `fuse_ticks`.
        return_ticks: u16,
        blast: BlastTuning,
    }
    ArmourTuning {
        /// The damage that one pickup absorbs, and that a player's armour absorbs at most.
        points: u8,
        max_points: u8,
        /// The share of each hit that armour absorbs.
        share: f32 = ranges::SHARE,
    }
    OverdriveTuning {
        damage_factor: f32 = 1.0..=10.0,
        lasts_ticks: u16,
        /// It appears at half of this, and then at this interval whenever it was taken, so everyone knows when.
        every_ticks: u16 = 2..=65_535,
    }
    PickupTuning {
        reach_m: f32 = 0.1..=10.0,
        health: u8,
        /// The share of each full reserve that ammunition gives.
        ammo_share: f32 = ranges::SHARE,
        /// The time until a pickup that was taken respawns.
        return_ticks: u16,
    }
    SenseTuning {
        /// How far a guard on patrol sees.
        sight_m: f32 = 0.0..=400.0,
        /// How far a guard sees while it searches, chases or attacks.
        alert_sight_m: f32 = 0.0..=400.0,
        /// The whole angle of a guard's field of view.
        sight_cone_deg: f32 = 0.0..=360.0,
        /// The whole angle, round the way that a guard faces, within which it fires.
        firing_cone_deg: f32 = 1.0..=360.0,
        /// How far away a guard hears a shot.
        hearing_m: f32 = 0.0..=400.0,
        /// A guard that spots a player alerts the guards within this distance.
        call_m: f32 = 0.0..=400.0,
        /// The time without sight of the player after which a chase becomes a search.
        lose_ticks: u16,
        /// The time that a guard looks around for before it gives up a search.
        search_ticks: u16,
    }
    GuardTuning {
        health: u16 = 1..=10_000,
        /// The size of the hitbox, where a player's is 1.
        scale: f32 = ranges::GUARD_SCALE,
        walk_mps: f32 = 0.5..=10.0,
        run_mps: f32 = 0.5..=10.0,
        turn_degps: f32 = 30.0..=3600.0,
        /// The guard stops to attack a player who is nearer than this.
        attack_m: f32 = ranges::DISTANCE_M,
        /// An attacking guard gives chase again when the player is farther than this.
        release_m: f32 = ranges::DISTANCE_M,
        /// The time from seeing a player to the first shot.
        reaction_ticks: u16,
        /// The score for killing the guard.
        points: u8,
        gun: GunTuning,
    }
    DifficultyTuning {
        count_factor: f32 = 0.1..=10.0,
        health_factor: f32 = 0.1..=5.0,
        damage_factor: f32 = 0.0..=10.0,
        reaction_factor: f32 = 0.0..=10.0,
    }
    AssaultTuning {
        waves: u8 = ranges::COUNT,
        /// The guards of one build-up and its peak in the first wave, for one player.
        first_wave_guards: u8 = ranges::COUNT,
        /// Each wave has this many more guards than the last.
        added_guards: u8,
        /// The share that each player after the first adds to a wave.
        party_factor: f32 = 0.0..=4.0,
        /// On a map whose spawns are on average nearer to each other than this, waves shrink in proportion,
        /// down to half. On such a map guards cannot be picked off as they come.
        roomy_m: f32 = ranges::DISTANCE_M,
        /// Swarmers and the boss do not count toward this.
        max_living_guards: u16 = 1..=512,
        /// The pause between two waves.
        break_ticks: u16,
        /// After this long out of the fight, a guard is called to the latest contact. With none, it is told where a
        /// player is, once in each such interval.
        rally_ticks: u16 = 1..=65_535,
        revive_m: f32 = 0.5..=20.0,
        revive_ticks: u16 = 1..=3600,
        revive_health: u8 = ranges::COUNT,
        revive_points: u8,
        /// A downed player whom nobody has revived respawns after this, unless the wave ends first.
        respawn_ticks: u16,
    }
    DeathmatchTuning {
        kill_limit: u16 = ranges::SCORE_LIMIT,
        time_limit_ticks: u32 = ranges::TIME_LIMIT_TICKS,
        respawn_ticks: u16,
        /// The length of spawn protection. An attack ends it early.
        protection_ticks: u16,
    }
    FlagTuning {
        capture_limit: u16 = ranges::SCORE_LIMIT,
        time_limit_ticks: u32 = ranges::TIME_LIMIT_TICKS,
        respawn_ticks: u16,
        protection_ticks: u16,
        /// How near a player must come to touch a flag.
        reach_m: f32 = 0.5..=10.0,
        /// The time until a dropped flag goes home by itself.
        return_ticks: u16,
        /// A carrier is shown to everyone once the flag has been away from its base for this long.
        hidden_ticks: u16,
    }
}

pub(super) fn check<T: PartialOrd + ToString>(
    section: &str,
    key: &str,
    value: T,
    range: RangeInclusive<T>,
) -> Result<(), String> {
    if range.contains(&value) {
        return Ok(());
    }
    let [value, low, high] = [&value, range.start(), range.end()].map(T::to_string);
    Err(format!("{section}.{key} is {value}, but must be from {low} to {high}"))
}

pub(super) fn clamp<T: PartialOrd + Copy>(value: &mut T, range: RangeInclusive<T>) {
    if !range.contains(value) {
        *value = if *value > *range.end() { *range.end() } else { *range.start() };
    }
}

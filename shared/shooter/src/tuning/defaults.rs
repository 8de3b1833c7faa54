//! The default tuning. `docs/balance.md` has the matches that it was set from.

use super::{
    ArmourTuning, AssaultTuning, BarrelTuning, BlastTuning, DeathmatchTuning, DifficultyTuning, FlagTuning,
    GrenadeTuning, GuardTuning, GunTuning, LauncherTuning, MeleeTuning, MovementTuning, OverdriveTuning,
    PickupTuning, PlayerTuning, SenseTuning, Tuning, WeaponTuning,
};

impl Default for Tuning {
    #[rustfmt::skip]
    fn default() -> Self {
        let gun = |cadence_ticks, pellets, spread_deg, speed_mps, range_m, damage, head_factor| GunTuning {
            cadence_ticks, pellets, spread_deg, speed_mps, range_m, damage, head_factor,
        };
        let weapon = |magazine, reserve, reload_ticks, gun| WeaponTuning { gun, magazine, reserve, reload_ticks };
        let guard = |health, scale, walk_mps, run_mps, turn_degps, attack_m, release_m, reaction_ticks, points, gun| GuardTuning {
            health, scale, walk_mps, run_mps, turn_degps, attack_m, release_m, reaction_ticks, points, gun,
        };
        let difficulty = |count_factor, health_factor, damage_factor, reaction_factor| DifficultyTuning {
            count_factor, health_factor, damage_factor, reaction_factor,
        };
        Self {
            max_rewind_ms: 400,
            reveal_guards: false,
            player: PlayerTuning {
                health: 100, run_mps: 5.0, spin_up_ticks: 10, backward_factor: 0.75, firing_factor: 0.8,
                air_factor: 0.4, jump_mps: 6.3, gravity_mps2: 18.0, switch_ticks: 18,
            },
            movement: MovementTuning {
                sprint_factor: 1.45, crouch_factor: 0.5, slide_factor: 2.0, slide_friction_mps2: 6.0,
                slide_rest_ticks: 90, raise_ticks: 7, mantle_m: 1.3,
            },
            //            magazine reserve reload  cadence pellets spread  speed  range damage head
            rifle:    weapon(   30,    180,    96, gun(  7,      1,   0.9, 240.0, 150.0,    14, 1.6)),
            shotgun:  weapon(    6,     30,   126, gun( 42,      9,   6.0, 120.0,  40.0,    15, 1.2)),
            marksman: weapon(    8,     24,   132, gun( 60,      1,   0.0, 600.0, 300.0,    60, 2.0)),
            launcher: LauncherTuning {
                cadence_ticks: 45, magazine: 3, reserve: 6, reload_ticks: 132, speed_mps: 38.0, range_m: 120.0,
                damage: 25, blast: BlastTuning { radius_m: 4.0, damage: 85, push_mps: 8.0, self_factor: 0.4 },
            },
            grenade: GrenadeTuning {
                carried: 2, fuse_ticks: 150, throw_mps: 17.0,
                blast: BlastTuning { radius_m: 5.5, damage: 120, push_mps: 8.0, self_factor: 1.0 },
            },
            melee: MeleeTuning { cadence_ticks: 40, reach_m: 2.0, damage: 50, back_factor: 2.0 },
            barrel: BarrelTuning {
                health: 25, fuse_ticks: 18, return_ticks: 1800,
                blast: BlastTuning { radius_m: 6.0, damage: 130, push_mps: 9.0, self_factor: 1.0 },
            },
            armour: ArmourTuning { points: 50, max_points: 100, share: 0.5 },
            overdrive: OverdriveTuning { damage_factor: 2.0, lasts_ticks: 1200, every_ticks: 3600 },
            pickups: PickupTuning { reach_m: 1.2, health: 50, ammo_share: 0.5, return_ticks: 1200 },
            senses: SenseTuning {
                sight_m: 20.0, alert_sight_m: 50.0, sight_cone_deg: 120.0, firing_cone_deg: 10.0,
                hearing_m: 30.0, call_m: 15.0, lose_ticks: 120, search_ticks: 240,
            },
            tactics: Default::default(),
            specialists: Default::default(),
            //             health scale walk  run   turn attack release react points  gun as above
            rifleman: guard(   56, 1.00, 2.0, 4.0, 360.0,  10.0,   12.0,   30,    10, gun(36, 1, 2.0, 22.0, 60.0, 25, 1.0)),
            rusher:   guard(   40, 0.95, 2.5, 6.0, 540.0,   4.0,    6.0,   24,    15, gun(54, 5, 7.0, 26.0, 12.0,  5, 1.0)),
            heavy:    guard(  200, 1.15, 1.5, 2.4, 150.0,  16.0,   19.0,   45,    30, gun(12, 1, 4.0, 15.0, 60.0,  8, 1.0)),
            shield_bearer:
                      guard(   80, 1.05, 1.8, 2.8,  60.0,   4.0,    6.0,   36,    25, gun(54, 1, 3.0, 22.0, 30.0, 14, 1.0)),
            sniper:   guard(   40, 1.00, 2.0, 4.0, 240.0,  32.0,   40.0,   30,    25, gun(100, 1, 0.0, 300.0, 80.0, 45, 1.0)),
            medic:    guard(   56, 1.00, 2.0, 3.8, 360.0,  18.0,   21.0,   36,    20, gun(60, 1, 3.0, 22.0, 40.0, 10, 1.0)),
            swarmer:  guard(    5, 0.45, 3.0, 5.6, 720.0,   1.0,    1.2,   12,     1, gun(60, 1, 0.0, 20.0,  1.7,  3, 1.0)),

            warden:   guard( 3600, 1.70, 1.8, 3.4,  90.0,   3.5,    4.5,   45,   200, gun(14, 1, 5.0, 16.0, 60.0,  6, 1.0)),
            boss: super::BossTuning::default(),

            //                count health damage react
            easy:   difficulty(0.75,  0.8,   0.6,  1.6),
            normal: difficulty(1.00,  1.0,   1.0,  1.0),
            hard:   difficulty(1.15,  1.1,   1.15, 0.8),
            assault: AssaultTuning {
                waves: 5, first_wave_guards: 3, added_guards: 2, party_factor: 0.9, roomy_m: 36.0,
                max_living_guards: 48, break_ticks: 480, rally_ticks: 240,
                revive_m: 2.0, revive_ticks: 120, revive_health: 50, revive_points: 20, respawn_ticks: 1200,
            },
            director: super::DirectorTuning::DEFAULT,
            objectives: super::ObjectiveTuning::DEFAULT,
            deathmatch: DeathmatchTuning {
                kill_limit: 20, time_limit_ticks: 18_000, respawn_ticks: 180, protection_ticks: 120,
            },
            team_deathmatch: DeathmatchTuning {
                kill_limit: 50, time_limit_ticks: 28_800, respawn_ticks: 180, protection_ticks: 120,
            },
            ctf: FlagTuning {
                capture_limit: 3, time_limit_ticks: 36_000, respawn_ticks: 300, protection_ticks: 120,
                reach_m: 1.3, return_ticks: 1500, hidden_ticks: 1200,
            },
        }
    }
}

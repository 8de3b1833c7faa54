//! Tests that no input gets more out of a sprint, a slide, a mantle, a strike, a grenade, the launcher, a barrel
//! or a pickup than the rules give, or reaches a flag through a wall.

use glam::Vec3;
use serde_json::json;
use sortie_core::{Game, PlayerId, Record, Rng, TICK_HZ, TICK_S};
use sortie_games::ModeName;
use sortie_map::{JumpPad, Supply};
use sortie_map_import::Blockout;
use sortie_shooter::{Avatar, Flag, Gait, HandAction, Intent, Look, Shooter, Stance, Tuning, Weapon};
use sortie_tests::{Arena, Rogue, Sim, packet};

use super::{EXTREMES, INTENT_FIELDS, next_tick};
use crate::range::feet;
use crate::{avatar, tunings};

/// The first of an input's fields that holds a button: before it are the run, the yaw and the aim.
const FIRST_BUTTON: usize = 5;
const WEAPON_FIELD: usize = 9;

/// An input in which buttons take values that no honest client sends, and counters jump by any number of presses.
struct Masher {
    rng: Rng,
    fields: [i32; INTENT_FIELDS],
}

impl Masher {
    fn new(seed: u64) -> Self {
        Self { rng: Rng::new(seed), fields: [0; INTENT_FIELDS] }
    }

    /// Gives each of those fields a new value with that chance. Half of the values release a button.
    fn mash(&mut self, fields: impl IntoIterator<Item = usize>, chance: f32) {
        for index in fields {
            if self.rng.chance(chance) {
                self.fields[index] =
                    if self.rng.chance(0.5) { 0 } else { *self.rng.pick(&EXTREMES).unwrap() };
            }
        }
        self.fields[WEAPON_FIELD] = 1 + (self.fields[WEAPON_FIELD] & 3);
    }

    /// Sends the input for the coming tick, with the run, the yaw and the aim of `steering`, and plays that tick.
    fn send(&mut self, steering: Intent, rogue: &mut Rogue, sim: &mut Sim) {
        self.fields[..FIRST_BUTTON].copy_from_slice(&steering.fields()[..FIRST_BUTTON]);
        rogue.send_inputs(&packet(sim, next_tick(sim), &[self.fields]));
        rogue.run(sim, 1);
    }
}

fn running_along(way: Vec3) -> Intent {
    let mut intent = Intent::default();
    intent.yaw = Look::along(way).yaw;
    intent.set_run(0.0, 1.0);
    intent.set_aim(way);
    intent
}

fn own(sim: &Sim, me: PlayerId) -> Avatar {
    sim.game::<Shooter>().own(me).avatar
}

/// A number of the default tuning.
fn default_of(pointer: &str) -> f32 {
    serde_json::to_value(Tuning::default()).unwrap().pointer(pointer).unwrap().as_f64().unwrap() as f32
}

/// Tunings in which no blast hurts or throws its owner.
fn gentle_blasts(more: &[(&str, serde_json::Value)]) -> sortie_server::Tunings {
    let gentle = [
        ("/shooter/grenade/blast/self_factor", json!(0.0)),
        ("/shooter/grenade/blast/push_mps", json!(0.0)),
        ("/shooter/launcher/blast/self_factor", json!(0.0)),
        ("/shooter/launcher/blast/push_mps", json!(0.0)),
    ];
    tunings(&[&gentle, more].concat())
}

#[test]
fn no_input_outruns_a_slide_climbs_a_high_wall_ducks_in_no_time_or_takes_a_pad_from_afar() {
    const LEDGE_M: f32 = 2.0;
    const WALL_M: f32 = 2.6;
    // The yard has a ledge that can be mantled at one end, and a wall that is a little too high at the other.
    let blockout = Blockout::floor(40.0)
        .block([-20.0, 0.0, 14.0], [20.0, WALL_M, 20.0])
        .block([-20.0, 0.0, -20.0], [20.0, LEDGE_M, -14.0])
        .block([-20.0, 0.0, -20.0], [20.0, 20.0, -19.0]);
    let pad = JumpPad { position: Vec3::X * 1.5, target: Vec3::new(1.5, WALL_M, 16.0) };
    let arena = Arena::new(blockout, &[Vec3::ZERO], |markers| {
        markers.pads = vec![pad];
        markers.bases = [Vec3::X * 15.0, Vec3::X * -15.0];
    });
    let slide_mps = default_of("/player/run_mps") * default_of("/movement/slide_factor");
    for (seed, mode) in [(1, ModeName::TeamDeathmatch), (2, ModeName::Ctf)] {
        let mut sim = Sim::of(arena.room(mode, &gentle_blasts(&[])), seed);
        let mut rogue = Rogue::playing(&mut sim);
        let me = rogue.seat().unwrap();
        let mut masher = Masher::new(seed);
        let mut states = vec![own(&sim, me)];
        let mut way = Vec3::Z;
        let mut ticks_at_end = 0;
        for tick in 0..120 * TICK_HZ {
            // It runs up and down past the pad, and jumps for a while at each end. Sprinting and crouching change
            // often, or at every tick.
            ticks_at_end += u32::from(feet(&sim, me).dot(way) > 12.0);
            if ticks_at_end > 4 * TICK_HZ {
                (way, ticks_at_end) = (-way, 0);
            }
            masher.mash([10, 11, 12], if tick % 1000 < 100 { 1.0 } else { 0.05 });
            masher.mash([7], if ticks_at_end > 0 { 0.05 } else { 0.0 });
            masher.send(running_along(way), &mut rogue, &mut sim);
            states.push(own(&sim, me));
        }
        let steps = || states.windows(2).map(|pair| (pair[0], pair[1]));
        let strides =
            steps().map(|(from, to)| (to.position.get() - from.position.get()).with_y(0.0).length());
        let top_mps = strides.fold(0.0, f32::max) / TICK_S;
        assert!((slide_mps - 0.5..slide_mps + 0.1).contains(&top_mps), "{top_mps} m/s");

        let reached = |is_there: fn(Vec3) -> bool| states.iter().any(|it| is_there(it.position.get()));
        assert!(reached(|feet| feet.z < -14.5 && feet.y >= LEDGE_M - 0.01), "it never mantled the ledge");
        assert!(reached(|feet| feet.z > 13.5 && feet.y > 0.9), "it never jumped at the wall");
        assert!(!reached(|feet| feet.z > 14.0), "it got onto the wall");
        assert!(states.iter().all(|avatar| avatar.gait() != Gait::Launched));
        assert!(
            steps().all(|(from, to)| (to.height.crouch_share() - from.height.crouch_share()).abs() < 0.14)
        );
    }
}

#[test]
fn no_input_attacks_sooner_than_the_rules_allow_or_in_a_sprint_or_with_grenades_that_it_lacks() {
    const GRENADES: usize = 9;
    let arena = Arena::new(Blockout::floor(60.0), &[Vec3::ZERO], |markers| {
        markers.pickups = vec![(Supply::Launcher, Vec3::ZERO)];
    });
    let tunings = gentle_blasts(&[
        ("/shooter/grenade/carried", json!(GRENADES)),
        ("/shooter/launcher/magazine", json!(255)),
        ("/shooter/launcher/reserve", json!(0)),
    ]);
    let mut sim = Sim::of(arena.room(ModeName::TeamDeathmatch, &tunings), 1);
    let mut rogue = Rogue::playing(&mut sim);
    let me = rogue.seat().unwrap();
    let mut masher = Masher::new(3);
    let mut states = Vec::new();
    for tick in 0..120 * TICK_HZ {
        // A jump of a counter is a press in each of up to 255 ticks, so the buttons must also rest.
        masher.mash([5, WEAPON_FIELD, 10, 11, 12, 15], 0.03);
        masher.mash([6, 8, 13, 14], 0.002);
        let turn = tick as f32 / 60.0;
        masher.send(running_along(Vec3::new(turn.cos(), 0.0, turn.sin())), &mut rogue, &mut sim);
        states.push(own(&sim, me));
    }
    let ticks_of = |happened: &dyn Fn(&Avatar, &Avatar) -> bool| -> Vec<usize> {
        (1..states.len()).filter(|&tick| happened(&states[tick - 1], &states[tick])).collect()
    };
    let shots_of = |weapon| {
        let loaded = |avatar: &Avatar| avatar.arsenal.rounds(weapon).map_or(0, |(loaded, _)| loaded);
        ticks_of(&|from, to| loaded(to) < loaded(from))
    };
    let assert_spaced = |what: &str, ticks: &[usize], interval: f32| {
        assert!(ticks.len() >= 5, "{what} at {ticks:?}");
        assert!(ticks.windows(2).all(|pair| pair[1] - pair[0] >= interval as usize), "{what} at {ticks:?}");
    };
    // One strike can follow another with no tick between, so each is known by the tick at which it began.
    let began_at = |avatar: &Avatar| avatar.hands.fields()[1];
    let strikes =
        ticks_of(&|from, to| to.hands.action() == HandAction::Striking && began_at(to) != began_at(from));
    assert_spaced("strikes", &strikes, default_of("/melee/cadence_ticks"));
    assert_spaced("rockets", &shots_of(Weapon::Launcher), default_of("/launcher/cadence_ticks"));
    assert_spaced("bullets", &shots_of(Weapon::Rifle), default_of("/rifle/gun/cadence_ticks"));
    let throws = ticks_of(&|from, to| {
        from.hands.action() == HandAction::Cooking && to.hands.action() != HandAction::Cooking
    });
    assert_spaced("grenades", &throws, 30.0);
    assert_eq!(throws.len(), GRENADES);

    assert!(states.iter().any(|avatar| avatar.gait() == Gait::Sprinting));
    let raise_ticks = default_of("/movement/raise_ticks") as usize;
    for shot in [shots_of(Weapon::Rifle), shots_of(Weapon::Launcher)].concat() {
        assert_eq!(states[shot].hands.action(), HandAction::Free);
        let just_before = &states[shot.saturating_sub(raise_ticks)..=shot];
        assert!(just_before.iter().all(|avatar| avatar.gait() != Gait::Sprinting), "a shot at {shot}");
    }
}

#[test]
fn from_either_shoulder_no_bullet_strike_rocket_or_grenade_hurts_a_player_behind_a_thin_wall() {
    let hurts_behind = |wall_m: f32| {
        let spawns = [Vec3::Z * 3.0, Vec3::NEG_Z * 3.0];
        let blockout = Blockout::floor(30.0).block([-15.0, 0.0, -0.025], [15.0, wall_m, 0.025]);
        let arena = Arena::new(blockout, &spawns, |markers| {
            markers.pickups = spawns.map(|place| (Supply::Launcher, place)).into();
        });
        let tunings = gentle_blasts(&[
            ("/shooter/grenade/carried", json!(255)),
            ("/shooter/launcher/reserve", json!(1000)),
            ("/shooter/deathmatch/protection_ticks", json!(0)),
        ]);
        let mut sim = Sim::of(arena.room(ModeName::Deathmatch, &tunings), 1);
        let target = sim.join(arena.guest("Target"));
        let mut rogue = Rogue::playing(&mut sim);
        let me = rogue.seat().unwrap();
        let mut masher = Masher::new(4);
        let mut rng = Rng::new(4);
        for _ in 0..60 * TICK_HZ {
            // Both press against the wall. The rogue faces any way meanwhile, which swings its muzzle round.
            let way = avatar(&sim, target).position.get() - feet(&sim, me);
            sim[target].set_input::<Shooter>(|intent| *intent = running_along(-way));
            let mut steering = running_along(Vec3::new(rng.between(-1.0, 1.0), 0.0, rng.between(-1.0, 1.0)));
            let facing = Look::level(steering.yaw);
            steering.set_run(
                way.dot(facing.right()).clamp(-1.0, 1.0),
                way.dot(facing.forward()).clamp(-1.0, 1.0),
            );
            steering.set_aim(way);
            masher.mash([5, WEAPON_FIELD, 11, 12, 15], 0.03);
            masher.mash([13, 14], 0.002);
            masher.send(steering, &mut rogue, &mut sim);
        }
        let hurts = sim[target].stats().stat_counts.hurts;
        let gap_m = feet(&sim, me).distance(avatar(&sim, target).position.get());
        assert!(
            hurts > 0 || (gap_m < 1.0 && own(&sim, me).hands.grenades() < 250),
            "they are {gap_m} m apart"
        );
        hurts
    };
    assert!(hurts_behind(0.9) > 10, "the same attacks hurt over a low wall");
    assert_eq!(hurts_behind(40.0), 0);
}

#[test]
fn no_input_takes_a_flag_from_behind_a_thin_wall() {
    let takes_flag_behind = |wall_m: f32| {
        let blockout = Blockout::floor(30.0).block([-15.0, 0.0, -0.025], [15.0, wall_m, 0.025]);
        let bases = [-2.0, 2.0].map(|x| Vec3::new(x, 0.0, -0.45));
        let spawns = bases.map(|base| base.with_z(2.0));
        let arena = Arena::new(blockout, &spawns, |markers| markers.bases = bases);
        let mut sim = Sim::of(arena.room(ModeName::Ctf, &gentle_blasts(&[])), 1);
        let mut rogue = Rogue::playing(&mut sim);
        let me = rogue.seat().unwrap();
        let enemies = sim.game::<Shooter>().score(me).team.unwrap().other();
        let mut masher = Masher::new(5);
        let mut ticks_in_reach = 0;
        for _ in 0..10 * TICK_HZ {
            // It presses toward the flag, and sprints, slides, jumps and swaps shoulders.
            let way = bases[enemies] - feet(&sim, me);
            ticks_in_reach += u32::from(way.length() < default_of("/ctf/reach_m"));
            masher.mash([10, 11, 12], 0.05);
            masher.mash([7], 0.002);
            masher.send(running_along(way.with_y(0.0)), &mut rogue, &mut sim);
            if sim.game::<Shooter>().setup(me).teams.flags.unwrap()[enemies] != Flag::Home {
                return true;
            }
        }
        assert!(ticks_in_reach > TICK_HZ, "{ticks_in_reach}");
        false
    };
    assert!(takes_flag_behind(0.6), "the flag is in reach over a low wall");
    assert!(!takes_flag_behind(40.0));
}

#[test]
fn no_input_shoves_a_barrel_through_a_thin_wall_or_hurries_its_fuse_or_its_return() {
    const RETURN_TICKS: usize = 120;
    const SHOVING_TICKS: u32 = 5 * TICK_HZ;
    let [home, spawn] = [Vec3::Z * 1.5, Vec3::Z * 6.0];
    let blockout = Blockout::floor(30.0).block([-15.0, 0.0, -0.025], [15.0, 40.0, 0.025]);
    let arena = Arena::new(blockout, &[spawn], |markers| {
        markers.barrels = vec![home];
        markers.pickups = vec![(Supply::Launcher, spawn)];
    });
    let tunings = gentle_blasts(&[
        ("/shooter/barrel/blast/self_factor", json!(0.0)),
        ("/shooter/barrel/blast/push_mps", json!(0.0)),
        ("/shooter/barrel/return_ticks", json!(RETURN_TICKS)),
    ]);
    let mut sim = Sim::of(arena.room(ModeName::Deathmatch, &tunings), 1);
    let mut rogue = Rogue::playing(&mut sim);
    let me = rogue.seat().unwrap();
    let mut masher = Masher::new(6);
    let mut least_z = home.z;
    let mut is_burning = Vec::new();
    for tick in 0..SHOVING_TICKS + 25 * TICK_HZ {
        let mut bodies = sim.game::<Shooter>().entities().map(|(_, body)| body);
        let loose = bodies.find(|body| body.stance.contains(Stance::LOOSE));
        drop(bodies);
        let barrel = loose.map_or(home + Vec3::Y * 0.5, |body| body.position.get());
        least_z = least_z.min(barrel.z);
        is_burning.push(loose.is_some_and(|body| body.stance.contains(Stance::BURNING)));
        // At first it only runs at the barrel. Then it stands back, and attacks it in every way.
        let mut steering = running_along((barrel - feet(&sim, me)).with_y(0.0));
        if tick < SHOVING_TICKS {
            masher.mash([10, 11], 0.05);
        } else {
            steering.set_run(0.0, (feet(&sim, me).distance(home) - 3.0).clamp(-1.0, 1.0));
            steering.set_aim(barrel - own(&sim, me).muzzle(&steering));
            masher.mash([5, WEAPON_FIELD, 10, 11, 15], 0.05);
            masher.mash([6, 13, 14], 0.002);
        }
        masher.send(steering, &mut rogue, &mut sim);
    }
    assert!((0.3..0.5).contains(&least_z), "the barrel came to {least_z} m from the wall");
    let spells: Vec<_> = is_burning.chunk_by(|a, b| a == b).collect();
    let whole_spells = &spells[1..spells.len() - 1];
    assert!(whole_spells.len() >= 5, "{} spells", whole_spells.len());
    for spell in whole_spells {
        let least_ticks = if spell[0] { default_of("/barrel/fuse_ticks") as usize } else { RETURN_TICKS };
        assert!(spell.len() >= least_ticks, "burning was {} for {} ticks", spell[0], spell.len());
    }
}

#[test]
fn no_input_gets_more_armour_or_overdrive_than_the_pickups_give() {
    const EVERY_TICKS: u32 = 300;
    const LASTS_TICKS: u32 = 100;
    let arena = Arena::new(Blockout::floor(30.0), &[Vec3::ZERO], |markers| {
        markers.pickups = vec![(Supply::Armour, Vec3::ZERO), (Supply::Overdrive, Vec3::ZERO)];
    });
    let tunings = gentle_blasts(&[
        ("/shooter/pickups/return_ticks", json!(EVERY_TICKS)),
        ("/shooter/overdrive/every_ticks", json!(EVERY_TICKS)),
        ("/shooter/overdrive/lasts_ticks", json!(LASTS_TICKS)),
    ]);
    let mut sim = Sim::of(arena.room(ModeName::Deathmatch, &tunings), 1);
    let mut rogue = Rogue::playing(&mut sim);
    let me = rogue.seat().unwrap();
    let mut masher = Masher::new(7);
    let mut overdrive_ticks = 0;
    for tick in 0..3 * EVERY_TICKS {
        // It stays on both pickups, and presses every button but the jump.
        masher.mash((FIRST_BUTTON..INTENT_FIELDS).filter(|&field| field != 7), 0.05);
        masher.send(Intent::default(), &mut rogue, &mut sim);
        let armour = default_of("/armour/points") * (1 + tick / EVERY_TICKS) as f32;
        assert_eq!(
            f32::from(own(&sim, me).armour),
            armour.min(default_of("/armour/max_points")),
            "at {tick}"
        );
        overdrive_ticks += u32::from(own(&sim, me).has_overdrive());
    }
    assert_eq!(overdrive_ticks, 3 * LASTS_TICKS);
}

//! Tests that a client predicts its own sprints, slides, mantles, flights, rocket jumps and grenades exactly.

use std::collections::BTreeMap;

use glam::Vec3;
use serde_json::json;
use sortie_core::{Angle, Game, Rng, Tick};
use sortie_games::ModeName;
use sortie_netclient::View;
use sortie_server::Tunings;
use sortie_shooter::{Effect, EntityKind, Explosive, Gait, Intent, Look, OwnProjectiles, Shooter, Weapon};
use sortie_tests::{Peer, Sim};

use crate::course::{COURSE, Runner, assert_ran_the_course};
use crate::{avatar, tunings};

const ROUND_TRIP_MS: u64 = 150;

fn on_the_course(mode: ModeName, tunings: &Tunings, seed: u64) -> (Sim, Peer) {
    let mut sim = Sim::of(COURSE.room(mode, tunings), seed);
    let runner = sim.join(COURSE.guest("Runner").round_trip_ms(ROUND_TRIP_MS));
    sim.until_playing();
    sim.run(0.5);
    (sim, runner)
}

/// The tick of the newest state that a client has predicted.
fn predicted_tick(view: &View<Shooter>) -> Tick {
    Tick((view.tick + 1.0 - f64::from(view.own.fraction)).round() as u32)
}

/// Turns and runs at random, and now and then changes how.
fn wander(intent: &mut Intent, rng: &mut Rng) {
    match rng.below(100) {
        0 | 1 => intent.yaw = Angle(rng.seed() as i16),
        2 | 3 => intent.set_run(rng.between(-0.6, 0.6), 1.0),
        4..7 => intent.jumps.press(),
        7..10 => intent.sprinting = rng.chance(0.8),
        10..14 => intent.crouching = rng.chance(0.25),
        14 => intent.shoulder = intent.shoulder.other(),
        _ => {}
    }
}

#[test]
fn at_150_ms_a_player_who_sprints_slides_mantles_takes_a_pad_and_rocket_jumps_is_never_corrected() {
    let modes = [ModeName::Deathmatch, ModeName::TeamDeathmatch, ModeName::Ctf];
    for (seed, mode) in (0..6).zip(modes.into_iter().cycle()) {
        let (mut sim, peer) = on_the_course(mode, &Tunings::default(), seed);
        let mut runner = Runner::heading(Angle(100 * (seed as i16 - 3)));
        let mut states = Vec::new();
        sim.until(12.0, |sim| {
            let intent = runner.steer(&sim.view::<Shooter>(peer).own.to.avatar);
            sim[peer].set_input::<Shooter>(|old| *old = intent);
            states.push(avatar(sim, peer));
            runner.is_done()
        });
        sim.run(1.0);
        assert_ran_the_course(states.iter().copied());
        assert_eq!(sim[peer].stats().corrections, 0, "{mode:?}, seed {seed}");
        assert_eq!(sim.view::<Shooter>(peer).own.to.avatar, avatar(&sim, peer));
    }
}

#[test]
fn at_150_ms_no_mixture_of_those_moves_is_corrected_either() {
    let tunings = tunings(&[
        ("/shooter/launcher/blast/self_factor", json!(0.0)),
        ("/shooter/launcher/magazine", json!(255)),
    ]);
    let (mut sim, peer) = on_the_course(ModeName::Deathmatch, &tunings, 1);
    let mut rng = Rng::new(1);
    let mut gaits = vec![Gait::Running];
    for _ in 0..240 * 60 {
        sim[peer].set_input::<Shooter>(|intent| {
            wander(intent, &mut rng);
            intent.set_weapon(Weapon::Launcher);
            intent.set_aim(Look::level(intent.yaw).forward() * rng.between(-1.0, 1.0) - Vec3::Y);
            match rng.below(600) {
                0 | 1 => intent.triggers.press(),
                2 => intent.strikes.press(),
                _ => {}
            }
        });
        sim.run_a_tick();
        gaits.push(avatar(&sim, peer).gait());
    }
    gaits.dedup();
    for gait in
        [Gait::Sprinting, Gait::Crouching, Gait::Sliding, Gait::Mantling, Gait::Launched, Gait::Thrown]
    {
        let count = gaits.iter().filter(|&&it| it == gait).count();
        assert!(count >= 2, "the player was {gait:?} {count} times");
    }
    let stats = sim[peer].stats();
    assert!(stats.stat_counts.shots >= 20 && stats.corrections == 0, "{stats:?}");
}

#[test]
fn ones_own_grenade_flies_before_the_server_has_it_and_explodes_where_and_when_the_servers_does() {
    // A push from a grenade is not predicted, and would move the player's next throw.
    let tunings = tunings(&[
        ("/shooter/grenade/carried", json!(255)),
        ("/shooter/grenade/blast/self_factor", json!(0.0)),
        ("/shooter/grenade/blast/push_mps", json!(0.0)),
    ]);
    let (mut sim, peer) = on_the_course(ModeName::Deathmatch, &tunings, 2);
    let replica = sim[peer].replica::<Shooter>().unwrap().clone();
    let mut rng = Rng::new(2);
    let mut projectiles = OwnProjectiles::default();
    let mut velocities = BTreeMap::new();
    let mut bounces = 0;
    let mut predicted = Vec::new();
    let mut reported = Vec::new();
    const THROWING_TICKS: u32 = 40 * 60;
    for tick in 0..THROWING_TICKS + 2 * replica.fuse_ticks() {
        sim[peer].set_input::<Shooter>(|intent| {
            wander(intent, &mut rng);
            intent.set_aim(Look::level(intent.yaw).forward() + Vec3::Y * rng.between(-1.0, 1.0));
            if tick < THROWING_TICKS && tick % 70 == 0 {
                intent.throws.press();
                intent.cooking = true;
            }
            intent.cooking &= tick < THROWING_TICKS && !rng.chance(0.06);
        });
        sim.run_a_tick();

        let view = sim.view::<Shooter>(peer);
        let now = predicted_tick(&view);
        predicted.extend(
            projectiles
                .update(&replica, &view.own.to.avatar, &view.others, now)
                .into_iter()
                .map(|it| (now, it)),
        );
        for grenade in projectiles.iter(1.0) {
            match velocities.insert(grenade.launched_at, grenade.velocity) {
                Some(before) => bounces += u32::from(before.distance(grenade.velocity) > 3.0),
                None => {
                    let server_tick = sim.inspect().phase.game_tick_at(sim.inspect().now).unwrap();
                    assert!(server_tick < grenade.launched_at, "the grenade was shown late");
                }
            }
        }
        assert!(view.others.iter().all(|(_, body)| body.to.kind != EntityKind::Grenade(replica.me)));
        for (at, effect) in sim[peer].take_effects::<Shooter>() {
            let Effect::Blast(blast) = effect else { continue };
            assert!(!projectiles.confirm(&replica, &blast), "{blast:?} would be shown twice");
            reported.push((at, blast));
        }
    }
    assert!(reported.len() >= 25 && bounces >= 25, "{} blasts after {bounces} bounces", reported.len());
    assert_eq!(predicted.len(), reported.len());
    for ((predicted_at, predicted), (at, blast)) in predicted.into_iter().zip(reported) {
        assert_eq!((predicted, predicted.explosive), (blast, Explosive::Grenade));
        // The test looks once in each of the server's ticks, and the client's clock may pass two meanwhile.
        assert!((at..=at + 1).contains(&predicted_at), "{predicted_at:?} for {at:?}");
    }
    assert_eq!(sim.game::<Shooter>().entities().count(), 1);
}

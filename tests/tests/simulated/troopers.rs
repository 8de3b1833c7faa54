//! Tests of what a trooper keeps across a reconnection, what others see of it, and what its client cannot
//! predict.

use std::sync::LazyLock;

use glam::Vec3;
use sortie_core::{Angle, Game, PlayerId, Replica, Tick};
use sortie_games::ModeName;
use sortie_map::Supply;
use sortie_map_import::Blockout;
use sortie_netclient::Faults;
use sortie_server::Tunings;
use sortie_shooter::{Body, Effect, Fighter, Intent, Look, Own, Shooter, ShooterReplica, Stance, Weapon};
use sortie_tests::{Arena, Guest, Peer, Sim};

use crate::range::{Walk, feet};
use crate::room;

fn deathmatch() -> Sim {
    Sim::of(room(ModeName::Deathmatch, Some("yard")), 1)
}

/// A bare floor with two spawns, which both face along +x.
static FLOOR: LazyLock<Arena> = LazyLock::new(|| {
    Arena::new(Blockout::floor(30.0), &[Vec3::Z * 5.0, Vec3::NEG_Z * 5.0], |markers| {
        for spawn in &mut markers.spawns {
            spawn.yaw = Look::along(Vec3::X).yaw;
        }
    })
});

fn deathmatch_on_a_bare_floor() -> Sim {
    Sim::of(FLOOR.room(ModeName::Deathmatch, &Tunings::default()), 1)
}

/// The body that the server shows to others, while the player is in the round.
fn body(sim: &Sim, player: PlayerId) -> Option<Body> {
    let mut bodies = sim.game::<Shooter>().entities().map(|(_, body)| body);
    bodies.find(|body| body.fighter() == Some(Fighter::Player(player)))
}

fn walk_to(sim: &mut Sim, peer: Peer, goal: Vec3) {
    let replica = sim[peer].replica::<Shooter>().unwrap();
    let mut walk = Walk::new(replica, feet(sim, replica.me), goal);
    sim.until(60.0, |sim| {
        let at = sim.view::<Shooter>(peer).own.to.avatar.position.get();
        let mut has_arrived = false;
        sim[peer].set_input::<Shooter>(|intent| has_arrived = walk.steer(at, intent));
        has_arrived
    });
}

#[test]
fn a_resumed_player_holds_the_same_weapon_and_looks_the_same_way_at_every_tick() {
    let mut sim = deathmatch();
    let ada = sim.join(Guest::person("Ada").resuming());
    sim.until_playing();
    let replica = sim[ada].replica::<Shooter>().unwrap().clone();
    let &(_, shotgun) = replica.map.markers.pickups.iter().find(|it| it.0 == Supply::Shotgun).unwrap();
    walk_to(&mut sim, ada, shotgun);
    let look = Look { yaw: Angle::from_radians(2.0), pitch: Angle::from_radians(0.5) };
    sim[ada].set_input::<Shooter>(|intent| {
        intent.set_weapon(Weapon::Shotgun);
        intent.yaw = look.yaw;
        intent.set_aim(look.forward());
    });
    sim.run(1.0);
    let before = body(&sim, replica.me).unwrap();
    assert_eq!((before.weapon, before.yaw), (Weapon::Shotgun, look.yaw.to_coarse()));

    sim.set_faults(ada, Faults { loss: 1.0, ..Faults::default() });
    sim.run(6.0);
    sim.set_faults(ada, Faults::default());
    sim.until(3.0, |sim| body(sim, replica.me).is_some());
    sim.play(2.0, |sim| assert_eq!(body(sim, replica.me), Some(before)));
    assert_eq!(sim[ada].stats().resumes, 1);
    assert_eq!(sim.view::<Shooter>(ada).own.to.avatar.arsenal.held(), Weapon::Shotgun);
}

#[test]
fn a_player_faces_the_way_of_their_spawn_until_their_first_input() {
    let mut sim = deathmatch_on_a_bare_floor();
    let first = sim.join(FLOOR.guest("First"));
    sim.until_playing();
    let late = sim.join(FLOOR.guest("Late").round_trip_ms(200));
    sim.run(1.0);
    for peer in [first, late] {
        let spawn_yaw = sim.view::<Shooter>(peer).own.to.status.spawn_yaw.to_coarse();
        assert_ne!(spawn_yaw, 0);
        assert_eq!(body(&sim, sim[peer].room().me).unwrap().yaw, spawn_yaw);
    }
}

/// Runs for two seconds, in which the player jumps once. Returns how many times their stance came to have all
/// of `flags`.
fn count_onsets_during_jump(sim: &mut Sim, peer: Peer, flags: Stance) -> usize {
    let me = sim[peer].room().me;
    let mut history = vec![false];
    for tick in 0..120 {
        if tick == 15 {
            sim[peer].set_input::<Shooter>(|intent| intent.jumps.press());
        }
        sim.run_a_tick();
        history.push(body(sim, me).unwrap().stance.contains(flags));
    }
    history.windows(2).filter(|pair| pair == &[false, true]).count()
}

#[test]
fn a_protected_player_is_seen_to_jump() {
    let mut sim = deathmatch();
    let ada = sim.join(Guest::person("Ada"));
    sim.until_playing();
    assert_eq!(count_onsets_during_jump(&mut sim, ada, Stance::AIRBORNE | Stance::PROTECTED), 1);
}

#[test]
fn a_reload_is_seen_to_begin_once_though_the_player_jumps() {
    let mut sim = deathmatch();
    let ada = sim.join(Guest::person("Ada"));
    sim.until_playing();
    sim[ada].set_input::<Shooter>(|intent| intent.triggers.press());
    sim.run(0.5);
    sim[ada].set_input::<Shooter>(|intent| intent.reloads.press());
    assert_eq!(count_onsets_during_jump(&mut sim, ada, Stance::RELOADING), 1);
}

/// The direction of the bullet that a client predicts for its next shot along `aim`.
fn predicted_bullet(replica: &ShooterReplica, mut own: Own, aim: Vec3, tick: Tick) -> Vec3 {
    let mut intent = Intent::default();
    intent.firing = true;
    intent.set_aim(aim);
    let mut effects = Vec::new();
    replica.predict(&mut own, &intent, tick, &mut effects);
    let [Effect::Shot(shot)] = effects[..] else { panic!("{effects:?}") };
    replica.pellets(shot).next().unwrap().direction
}

/// Fires a magazine. Returns each bullet's deviation on the server, in degrees, as a bystander's client
/// receives it.
fn deviations_deg(cancels_spread: bool) -> Vec<f32> {
    let mut sim = deathmatch_on_a_bare_floor();
    let [shooter, bystander] = ["Shooter", "Bystander"].map(|name| sim.join(FLOOR.guest(name)));
    sim.until_playing();
    let replica = sim[shooter].replica::<Shooter>().unwrap().clone();
    let mark = Vec3::new(0.0, 0.6, -0.8);
    for _ in 0..30 {
        let view = sim.view::<Shooter>(shooter);
        let deviation = predicted_bullet(&replica, view.own.to, mark, Tick(view.tick as u32 + 2)) - mark;
        sim[shooter].set_input::<Shooter>(|intent| {
            intent.set_aim(if cancels_spread { mark - deviation } else { mark });
            intent.triggers.press();
        });
        sim.run(0.25);
    }
    let mut deviations = Vec::new();
    for (_, effect) in sim[bystander].take_effects::<Shooter>() {
        if let Effect::Shot(shot) = effect {
            deviations.extend(replica.pellets(shot).map(|it| it.direction.distance(mark).to_degrees()));
        }
    }
    assert_eq!(deviations.len(), 30);
    deviations
}

#[test]
fn aiming_against_the_predicted_spread_shoots_no_straighter_than_honest_aim() {
    let [honest, cancelled] = [false, true].map(deviations_deg);
    // The default rifle's spread is 0.9°.
    assert!(honest.iter().all(|&deviation| deviation < 0.92), "{honest:?}");
    let [honest, cancelled] = [honest, cancelled].map(|deviations| deviations.iter().sum::<f32>() / 30.0);
    println!("mean stray: {honest:.2}° honestly, {cancelled:.2}° when cancelling");
    assert!(honest > 0.3 && cancelled > honest, "{cancelled}° against {honest}°");
}

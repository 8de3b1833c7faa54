//! Which explosives hurt a victim where their attacker saw them, and which only where they are.

use glam::Vec3;
use sortie_core::PlayerId;

use super::explosives::{BARREL, blasts, gunner_at, sandbox};
use crate::combat::CHEST_M;
use crate::testing::{TestRound, at};
use crate::{Rules, Weapon};

const LAG_TICKS: f32 = 12.0;
/// A victim dodges this long before a blast, so that a lagging attacker still sees them beside it.
const DODGE_TICKS: u32 = 6;
/// A place that no blast of these tests reaches.
const SAFETY: Vec3 = Vec3::new(30.0, 0.0, 30.0);

/// Whether a victim is hurt by the blast of an attack from `feet`, in three cases: they stay beside it, they dodge it,
/// and they dodge it while the attacker lags.
fn is_hurt_by(feet: Vec3, attack: impl Fn(&mut TestRound, PlayerId)) -> [bool; 3] {
    let begin = |lag_ticks, place| {
        let mut round = sandbox(Rules::Deathmatch);
        round.lag_ticks = lag_ticks;
        let victim = round.player_at(place);
        let attacker = gunner_at(&mut round, feet);
        attack(&mut round, attacker);
        (round, victim)
    };
    // A rehearsal shows when and where the blast will be.
    let (mut round, _) = begin(0.0, SAFETY);
    round.until(600, |round| !blasts(round).is_empty());
    let (tick, blast) = blasts(&round)[0];
    [(false, LAG_TICKS), (true, 0.0), (true, LAG_TICKS)].map(|(dodges, lag_ticks)| {
        let (mut round, victim) = begin(lag_ticks, blast.at.get().with_y(0.0) + Vec3::X * 1.5);
        round.run(tick - DODGE_TICKS - round.now());
        if dodges {
            round.teleport(victim, SAFETY);
        }
        round.run(DODGE_TICKS);
        assert_eq!(blasts(&round).len(), 1);
        round.player(victim).avatar.health < 100
    })
}

#[test]
fn a_rocket_hits_a_body_where_the_attacker_saw_it() {
    for (lag_ticks, health) in [(0.0, 100), (LAG_TICKS, 75)] {
        let mut round = sandbox(Rules::Deathmatch);
        round.lag_ticks = lag_ticks;
        round.tuning().launcher.blast.damage = 0;
        let victim = round.player_at(at(0.0, 5.0));
        let attacker = gunner_at(&mut round, Vec3::ZERO);
        round.fire_at(attacker, at(0.0, 5.0).with_y(CHEST_M));
        round.teleport(victim, SAFETY);
        round.run(20);
        assert_eq!(round.player(victim).avatar.health, health);
    }
}

#[test]
fn a_rockets_blast_hurts_a_victim_where_the_attacker_saw_them() {
    let fire = |round: &mut TestRound, id| round.fire_at(id, at(0.0, 15.0));
    assert_eq!(is_hurt_by(Vec3::ZERO, fire), [true, false, true]);
}

#[test]
fn a_grenade_in_flight_hurts_a_victim_where_the_attacker_saw_them() {
    let throw = |round: &mut TestRound, id| {
        round.tuning().grenade.fuse_ticks = 45;
        round.intent(id).throws.press();
    };
    assert_eq!(is_hurt_by(Vec3::ZERO, throw), [true, false, true]);
}

#[test]
fn a_grenade_at_rest_spares_a_victim_who_has_run_from_it() {
    let drop = |round: &mut TestRound, id| {
        round.tuning().grenade.fuse_ticks = 400;
        round.intent(id).set_aim(Vec3::new(0.0, -1.0, -0.5));
        round.intent(id).throws.press();
    };
    assert_eq!(is_hurt_by(Vec3::ZERO, drop), [true, false, false]);
}

#[test]
fn a_barrel_spares_a_victim_who_has_run_from_it() {
    let shoot = |round: &mut TestRound, id| {
        round.tuning().rifle.gun.damage = 50;
        round.intent(id).set_weapon(Weapon::Rifle);
        round.run(30);
        round.fire_at(id, BARREL + Vec3::Y * 0.5);
    };
    assert_eq!(is_hurt_by(BARREL + Vec3::Z * 10.0, shoot), [true, false, false]);
}

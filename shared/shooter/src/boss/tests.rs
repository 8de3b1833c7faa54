//! The boss's phases, tells and weak points, against players who do only what a test tells them to.

use std::f32::consts::TAU;
use std::sync::{Arc, LazyLock};

use glam::Vec3;
use sortie_core::{Angle, PlayerId, Rng, TICK_HZ};
use sortie_map::{Map, Spawn};
use sortie_map_import::Blockout;

use super::Boss;
use crate::testing::{TestRound, WALL, at, range};
use crate::{BossAttack, Cause, Effect, Fighter, GuardKind, Look, Rules, Stance, Tell};

/// The top of a pillar that nobody can walk up.
const LEDGE: Vec3 = Vec3::new(0.0, 4.0, -12.0);

/// A boss with no gun, which faces along −z, and a player whose health is topped up.
struct Fight {
    round: TestRound,
    boss: Boss,
    player: PlayerId,
}

impl Fight {
    fn new(boss: Vec3, player: Vec3) -> Self {
        Self::on(range(), boss, player)
    }

    fn on(map: Arc<Map>, boss: Vec3, player: Vec3) -> Self {
        let mut round = TestRound::sandbox_on(map, Rules::Assault);
        round.tuning().warden.gun.range_m = 1.0;
        round.tuning().warden.health = 1000;
        let player = round.player_at(player);
        let boss = Boss::spawn(&mut round.game.world, Spawn { position: boss, yaw: Angle(0) }, 1.0).unwrap();
        Self { round, boss, player }
    }

    /// Hurts the boss so that it is in that phase.
    fn in_phase(mut self, phase: u8) -> Self {
        self.wound(350 * u16::from(phase - 1));
        self
    }

    fn wound(&mut self, damage: u16) {
        let now = self.round.game.world.now;
        let from = self.round.player(self.player).feet();
        self.round.guard(self.boss.number).take_damage(damage, self.player, from, now);
    }

    fn step(&mut self) {
        for player in self.round.game.world.players.values_mut() {
            player.avatar.health = 100;
        }
        let earlier = self.round.log.len();
        self.round.run(1);
        let mut effects: Vec<Effect> = self.round.log.drain(earlier..).map(|(_, effect)| effect).collect();
        self.boss.step(&mut self.round.game.world, &mut effects);
        let now = self.round.now();
        self.round.log.extend(effects.into_iter().map(|effect| (now, effect)));
    }

    fn run(&mut self, ticks: u32) {
        for _ in 0..ticks {
            self.step();
        }
    }

    /// Runs until something holds, and returns how many ticks that took.
    #[track_caller]
    fn until(&mut self, most_s: u32, mut holds: impl FnMut(&mut Self) -> bool) -> u32 {
        let held = (1..=most_s * TICK_HZ).find(|_| {
            self.step();
            holds(self)
        });
        held.expect("it did not happen in time")
    }

    #[track_caller]
    fn next_tell(&mut self) -> Tell {
        let old = self.boss.state().tell;
        self.until(20, |fight| fight.boss.state().tell.is_some_and(|tell| Some(tell) != old));
        self.boss.state().tell.unwrap()
    }

    fn is_open(&mut self) -> bool {
        self.round.guard(self.boss.number).body(0).stance.contains(Stance::EXPOSED)
    }

    fn health_percent(&mut self) -> u8 {
        self.round.guard(self.boss.number).body(0).health_percent
    }

    /// The ticks at which an attack has hurt that player.
    fn blows_on(&self, id: PlayerId) -> Vec<u32> {
        let is_blow = |effect: &Effect| matches!(*effect, Effect::Hit { victim, cause: Cause::Boss, .. } if victim == Fighter::Player(id));
        self.round.log.iter().filter(|(_, effect)| is_blow(effect)).map(|&(tick, _)| tick).collect()
    }

    /// Fires ten shots at the boss's chest, and returns the damage in percent, the weak-point hits and the blocks.
    fn burst(&mut self) -> (u8, usize, usize) {
        let before = self.health_percent();
        self.round.log.clear();
        for _ in 0..10 {
            let chest = self.round.guard(self.boss.number).feet + Vec3::Y * 1.7;
            self.round.fire_at(self.player, chest);
            self.run(8);
        }
        let blocks = self.round.log.iter().filter(|(_, it)| matches!(it, Effect::Blocked { .. })).count();
        let hits = self.round.hits().into_iter().filter(|(victim, ..)| matches!(victim, Fighter::Guard(_)));
        let weak_hits = hits.inspect(|&(_, is_head, _)| assert!(is_head)).count();
        (before - self.health_percent(), weak_hits, blocks)
    }
}

fn name(attack: BossAttack) -> &'static str {
    match attack {
        BossAttack::Slam(_) => "slam",
        BossAttack::Barrage(_) => "barrage",
        BossAttack::Charge { .. } => "charge",
    }
}

/// A fight in which the boss has just begun the tell of the attack that its phase adds.
fn at_first_tell(phase: u8) -> (Fight, Tell) {
    let mut fight = Fight::new(Vec3::ZERO, at(0.0, if phase == 1 { 1.5 } else { 10.0 })).in_phase(phase);
    let tell = fight.next_tell();
    assert_eq!(name(tell.attack), ["slam", "barrage", "charge"][usize::from(phase - 1)]);
    (fight, tell)
}

#[test]
fn each_phase_adds_an_attack_and_quickens_the_slam() {
    let mut slam_ticks = Vec::new();
    for (phase, expected) in
        [(1, &["slam"][..]), (2, &["barrage", "slam"]), (3, &["barrage", "charge", "slam"])]
    {
        let mut fight = Fight::new(Vec3::ZERO, at(0.0, 5.0)).in_phase(phase);
        let mut names = Vec::new();
        for _ in 0..4 {
            fight.until(20, |fight| {
                let ahead = fight.round.guard(fight.boss.number).feet + at(0.0, 5.0);
                fight.round.teleport(fight.player, ahead);
                fight.boss.state().tell.is_some()
            });
            let tell = fight.boss.state().tell.unwrap();
            names.push(name(tell.attack));
            if name(tell.attack) == "slam" && slam_ticks.len() < phase.into() {
                slam_ticks.push(tell.lands_at.since(tell.since));
            }
            fight.until(5, Fight::is_open);
        }
        names.sort_unstable();
        names.dedup();
        assert_eq!((fight.boss.state().phase, &names[..]), (phase, expected));
    }
    assert!(slam_ticks[0] > slam_ticks[1] && slam_ticks[1] > slam_ticks[2], "{slam_ticks:?}");
}

#[test]
fn it_calls_for_help_once_at_each_new_phase_even_if_one_hit_skips_a_phase() {
    for wounds in [&[(300, 0), (50, 1), (300, 0), (50, 1)][..], &[(900, 2)]] {
        let mut fight = Fight::new(Vec3::ZERO, at(0.0, 30.0));
        for &(damage, calls) in wounds {
            fight.wound(damage);
            fight.run(2);
            assert_eq!((0..5).filter(|_| fight.boss.take_call_for_help()).count(), calls);
        }
    }
}

#[test]
fn an_attack_hurts_everyone_in_its_tell_once_and_nobody_else_and_never_early() {
    for phase in 1..=3 {
        let (mut fight, tell) = at_first_tell(phase);
        let mut rng = Rng::new(phase.into());
        let middle = fight.round.player(fight.player).feet();
        let places: Vec<Vec3> =
            (0..80).map(|_| middle + at(rng.between(-8.0, 8.0), rng.between(-12.0, 12.0))).collect();
        let crowd: Vec<PlayerId> = places.iter().map(|&place| fight.round.player_at(place)).collect();
        fight.until(5, Fight::is_open);
        for (id, place) in crowd.into_iter().zip(places).chain([(fight.player, middle)]) {
            let blows = fight.blows_on(id);
            assert_eq!(blows.len(), usize::from(tell.attack.covers(place)), "phase {phase}, at {place}");
            assert!(blows.iter().all(|&tick| tick >= tell.lands_at.0));
        }
        assert!(fight.round.log.contains(&(tell.lands_at.0, Effect::BossAttack(tell.attack))));
    }
}

#[test]
fn a_player_who_takes_half_a_second_to_react_outruns_the_quickest_tells() {
    let mut rng = Rng::new(1);
    for expected in ["charge", "barrage", "slam"].repeat(2) {
        let (mut fight, mut tell) = at_first_tell(3);
        while name(tell.attack) != expected {
            fight.until(5, Fight::is_open);
            let beside = fight.round.guard(fight.boss.number).feet + Vec3::X;
            fight.run(TICK_HZ);
            fight.round.teleport(fight.player, beside);
            tell = fight.next_tell();
        }
        let any_way = Look::level(Angle::from_radians(rng.between(0.0, TAU))).forward();
        let (start, way) = match tell.attack {
            BossAttack::Slam(zone) | BossAttack::Barrage([zone, ..]) => (zone.centre.get(), any_way),
            BossAttack::Charge { .. } => (at(0.0, 3.0), Vec3::X),
        };
        fight.round.teleport(fight.player, start);
        fight.round.log.clear();
        fight.run(TICK_HZ / 2);
        fight.round.intent(fight.player).yaw = Look::along(way).yaw;
        fight.round.intent(fight.player).set_run(0.0, 1.0);
        fight.until(5, |fight| {
            if !tell.attack.covers(fight.round.player(fight.player).feet()) {
                fight.round.intent(fight.player).set_run(0.0, 0.0);
            }
            fight.is_open()
        });
        assert_eq!(fight.blows_on(fight.player), [0; 0], "{expected}");
    }
}

#[test]
fn armour_turns_fire_from_the_front_until_an_attack_opens_it_and_never_covers_the_core() {
    let (mut fight, _) = at_first_tell(1);
    let feet = fight.round.guard(fight.boss.number).feet;
    fight.round.teleport(fight.player, feet + at(0.0, 8.0));
    assert_eq!(fight.burst(), (2, 0, 10));
    fight.until(5, Fight::is_open);
    assert_eq!(fight.burst(), (14, 10, 0));
    fight.until(5, |fight| !fight.is_open());
    assert_eq!(fight.burst(), (2, 0, 10));

    // It turns to a lone player who has got behind it, but not from one who is nearer.
    let (mut fight, _) = at_first_tell(1);
    fight.round.teleport(fight.player, feet + at(2.0, -6.5));
    assert!(fight.burst().1 <= 3);
    let (mut fight, _) = at_first_tell(1);
    fight.round.player_at(feet + at(0.0, 3.0));
    fight.round.teleport(fight.player, feet + at(2.0, -6.5));
    assert_eq!(fight.burst(), (21, 10, 0));
    assert!(!fight.is_open());
}

#[test]
fn a_charge_into_a_wall_leaves_it_open_for_longer() {
    let open_ticks = |player: Vec3| {
        let mut fight = Fight::new(player + at(0.0, -10.0), player).in_phase(3);
        assert_eq!(name(fight.next_tell().attack), "charge");
        fight.until(5, Fight::is_open);
        let ticks = fight.until(10, |fight| !fight.is_open());
        assert!(fight.round.guard(fight.boss.number).feet.z > player.z - 6.5);
        ticks
    };
    let tuning = crate::Tuning::default().boss;
    assert_eq!(open_ticks(Vec3::ZERO), u32::from(tuning.open_ticks));
    assert_eq!(open_ticks(WALL + at(0.0, -2.0)), u32::from(tuning.stunned_ticks));
}

#[test]
fn neither_a_blast_nor_its_own_charge_takes_it_off_the_map() {
    let edge = at(0.0, 59.0);
    let mut fight = Fight::new(edge + at(0.0, -10.0), edge).in_phase(3);
    assert_eq!(name(fight.next_tell().attack), "charge");
    fight.round.teleport(fight.player, at(8.0, 50.0));
    fight.until(5, Fight::is_open);
    fight.round.guard(fight.boss.number).throw(Vec3::new(0.0, 20.0, -20.0));
    fight.run(2 * TICK_HZ);
    let feet = fight.round.guard(fight.boss.number).feet;
    assert!(feet.y.abs() < 0.1 && feet.distance(edge) < 1.0, "{feet}");
    assert_eq!(name(fight.next_tell().attack), "barrage");
}

#[test]
fn it_shells_a_player_on_a_ledge_that_it_cannot_reach_even_in_the_first_phase() {
    static PILLAR: LazyLock<Arc<Map>> = LazyLock::new(|| {
        Arc::new(Blockout::floor(40.0).block([-1.0, 0.0, -13.0], [1.0, LEDGE.y, -11.0]).build().unwrap())
    });
    let mut fight = Fight::on(PILLAR.clone(), Vec3::ZERO, LEDGE);
    fight.until(15, |fight| !fight.blows_on(fight.player).is_empty());
    assert_eq!(fight.boss.state().phase, 1);
}

#[test]
fn it_attacks_nobody_whom_it_has_neither_seen_nor_heard() {
    let hideout = WALL + at(0.0, 2.0);
    let post = WALL + at(0.0, -12.0);
    let mut fight = Fight::new(post, hideout).in_phase(2);
    let stand = |fight: &mut Fight| {
        fight.round.guard(fight.boss.number).feet = post;
        fight.step();
        fight.boss.state().tell
    };
    assert_eq!((0..12 * TICK_HZ).find_map(|_| stand(&mut fight)), None);
    fight.round.fire_along(fight.player, Vec3::NEG_Z);
    let tell = (0..TICK_HZ).find_map(|_| stand(&mut fight)).unwrap();
    assert!(tell.attack.covers(hideout));
}

#[test]
fn its_death_ends_its_tell_and_outlasts_its_body() {
    let (mut fight, _) = at_first_tell(1);
    fight.wound(1000);
    fight.run(6 * TICK_HZ);
    assert_eq!(fight.round.guard_at(GuardKind::Warden, at(30.0, 30.0)), fight.boss.number);
    assert!(fight.boss.is_dead(&fight.round.game.world));
    assert_eq!((fight.boss.state().tell, fight.blows_on(fight.player).len()), (None, 0));
}

#[test]
fn its_health_goes_on_growing_with_a_very_large_party() {
    let damage = [50.0, 65.535 * 3.0].map(|health_factor| {
        let mut fight = Fight::new(at(30.0, 30.0), at(0.0, -10.0));
        let spawn = Spawn { position: Vec3::ZERO, yaw: Angle(0) };
        fight.boss = Boss::spawn(&mut fight.round.game.world, spawn, health_factor).unwrap();
        fight.round.fire_at(fight.player, Vec3::Y * 1.7);
        fight.run(6);
        fight.round.guard(fight.boss.number).lost_health()
    });
    assert_eq!(damage, [21, 7]);
}

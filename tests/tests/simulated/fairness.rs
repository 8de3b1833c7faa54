//! Tests that play stays fair for an honest player on a bad link. `-- --nocapture` prints the figures.

use std::collections::BTreeMap;
use std::sync::LazyLock;
use std::time::Duration;

use glam::Vec3;
use serde_json::json;
use sortie_core::{Angle, Between, Coarse, Rng, TICK_HZ, TICK_S, Tick};
use sortie_games::ModeName;
use sortie_map_import::Blockout;
use sortie_netclient::{Faults, View};
use sortie_server::{Playlist, RoomConfig};
use sortie_shooter::{Body, CatchUp, Effect, Fighter, Look, Pellet, Shooter, ShooterReplica};
use sortie_tests::{Arena, Guest, Sim};

use crate::range::{CHEST_M, Duel, HEAD_M, feet, fire_at, first_fighter, range};
use crate::{HOME_WIFI, tunings};

/// The speed of the default rifle's bullets.
const BULLET_MPS: f32 = 240.0;

fn link(round_trip_ms: u64, loss: f32) -> Faults {
    Faults { latency: Duration::from_millis(round_trip_ms), loss, ..Faults::default() }
}

fn name(link: Faults) -> String {
    format!("at {:?} and {:.0}% loss", link.latency, 100.0 * link.loss)
}

/// Returns the share of shots that hit a strafing target. The shooter aims `height_m` up the target as it is
/// drawn, and leads it by the bullet's flight time. Both players are on `link`.
fn hit_rate(link: Faults, height_m: f32, changes: &[(&str, serde_json::Value)]) -> f64 {
    let mut sim = range(changes);
    let [shooter, target] = ["Shooter", "Target"].map(|name| sim.join(Guest::person(name).over(link)));
    sim.until_playing();
    let mut duel = Duel::new(&sim, sim[shooter].room().me, target);
    while duel.turns < 44 {
        let view = sim.view::<Shooter>(shooter);
        let from = view.own.to.avatar.position.get();
        let mut intent = duel.set_target_input(&mut sim, from);
        if duel.turns >= 4 {
            let seen = first_fighter(&view).unwrap();
            let aim_point = seen.lerp(|body| body.position.get()) + Vec3::Y * height_m;
            // Lost snapshots put the two states further apart, but the target is no faster, so its speed is
            // clamped.
            let velocity = (seen.to.position.get() - seen.from.position.get()) / (2.0 * TICK_S);
            let lead = velocity.clamp_length_max(5.0) * aim_point.distance(from) / BULLET_MPS;
            fire_at(&mut intent, from, aim_point + lead);
        }
        sim[shooter].set_input::<Shooter>(|old| *old = intent);
        sim.run_a_tick();
    }
    sim[shooter].set_input::<Shooter>(|intent| intent.firing = false);
    sim.run(1.5);
    let stat_counts = sim[shooter].stats().stat_counts;
    println!(
        "{} of {} shots at {height_m} m hit {}, with {changes:?}",
        stat_counts.hits,
        stat_counts.shots,
        name(link)
    );
    assert!(
        stat_counts.shots >= 1000 && sim[target].stats().stat_counts.hurts == stat_counts.hits,
        "{stat_counts:?}"
    );
    stat_counts.hits as f64 / stat_counts.shots as f64
}

#[test]
fn true_aim_hits_99_percent_as_often_at_200_ms_and_5_percent_loss_as_at_none() {
    for height_m in [CHEST_M, HEAD_M] {
        let [perfect, bad] = [link(0, 0.0), link(200, 0.05)].map(|link| hit_rate(link, height_m, &[]));
        assert!(perfect > 0.99 && bad >= 0.99 * perfect, "{bad} against {perfect}");
    }
}

#[test]
fn without_the_rewind_most_of_those_shots_miss() {
    assert!(hit_rate(link(200, 0.05), CHEST_M, &[("/shooter/max_rewind_ms", json!(0))]) < 0.33);
}

/// A guard's bullet, as its target's renderer draws it.
struct Incoming {
    pellet: Pellet,
    fired: Tick,
    catch_up: CatchUp,
    /// Whether the bullet was drawn before it reached the player.
    was_in_time: bool,
    /// The smallest gap so far between the bullet and the player. It is negative if the bullet was inside the
    /// player.
    gap_m: f32,
    has_hit: bool,
}

impl Incoming {
    fn new(pellet: Pellet, fired: Tick, view: &View<Shooter>) -> Self {
        let late_s = age_s(fired, view.tick);
        let me = view.own.to.avatar.position.get();
        let was_in_time = pellet.speed_mps * late_s < pellet.origin.distance(me) - 1.0;
        let catch_up = CatchUp::new(&pellet, late_s, me);
        Self { pellet, fired, catch_up, was_in_time, gap_m: f32::INFINITY, has_hit: false }
    }

    fn draw(&mut self, replica: &ShooterReplica, view: &View<Shooter>) {
        let flown_m = self.pellet.speed_mps * self.catch_up.shown_age_s(age_s(self.fired, view.tick));
        let place = self.pellet.after(flown_m.min(self.pellet.reach_m));
        let position = Coarse::new(view.own.lerp(|own| own.avatar.position.get()) + view.correction);
        let me = replica.hit_shapes(&Between::at(Body { position, ..Body::default() })).unwrap();
        let to_body = place.distance(place.clamp(me.body[0], me.body[1])) - me.body_radius_m;
        self.gap_m = self.gap_m.min(to_body).min(place.distance(me.head) - me.head_radius_m);
    }

    fn distance_at(&self, tick: Tick, from: Vec3) -> f32 {
        self.pellet.after(self.pellet.speed_mps * age_s(self.fired, tick.0.into())).distance(from)
    }
}

fn age_s(fired: Tick, now: f64) -> f32 {
    (now - f64::from(fired.0)) as f32 * TICK_S
}

/// Returns the bullets that a harmless rifleman fires at a player who dodges from side to side.
fn bullets_at_dodging_player(seed: u64, link: Faults) -> Vec<Incoming> {
    static FIELD: LazyLock<Arena> =
        LazyLock::new(|| Arena::new(Blockout::floor(120.0), &[Vec3::Z * 12.0, Vec3::NEG_Z * 12.0], |_| {}));
    let tunings = tunings(&[
        ("/shooter/assault/first_wave_guards", json!(1)),
        ("/shooter/assault/rally_ticks", json!(1)),
        ("/shooter/rifleman/gun/damage", json!(0)),
        ("/shooter/tactics/throw_grenades", json!(false)),
    ]);
    let mut sim = Sim::of(FIELD.room(ModeName::Assault, &tunings), seed);
    let ada = sim.join(FIELD.guest("Ada").over(link));
    sim.until_playing();
    let replica = sim[ada].replica::<Shooter>().unwrap().clone();
    let mut rng = Rng::new(seed);
    let mut bullets = Vec::<Incoming>::new();
    let mut right = 0.0;
    sim.play(60.0, |sim| {
        let view = sim.view::<Shooter>(ada);
        for (tick, effect) in sim[ada].take_effects::<Shooter>() {
            match effect {
                Effect::Shot(shot) => {
                    bullets.extend(replica.pellets(shot).map(|it| Incoming::new(it, tick, &view)));
                }
                Effect::Hit { at, .. } => {
                    let culprit = bullets.iter_mut().rev().find(|it| it.distance_at(tick, at.get()) < 0.5);
                    culprit.unwrap_or_else(|| panic!("no bullet explains {effect:?}")).has_hit = true;
                }
                _ => {}
            }
        }
        for bullet in bullets.iter_mut().rev().take(3) {
            bullet.draw(&replica, &view);
        }
        let at = view.own.to.avatar.position.get();
        right = if rng.chance(0.02) { rng.below(3) as f32 - 1.0 } else { right };
        sim[ada].set_input::<Shooter>(|intent| {
            if let Some(guard) = first_fighter(&view) {
                intent.yaw = Look::along(guard.to.position.get() - at).yaw;
                intent.set_run(right, 0.0);
            }
        });
    });
    // The last two bullets may still be in the air.
    bullets.truncate(bullets.len().saturating_sub(2));
    bullets
}

#[test]
fn a_guards_bullet_that_is_dodged_on_screen_at_200_ms_is_a_miss_and_one_that_is_not_is_a_hit() {
    /// Positions are rounded, and a bullet crosses 8 cm between two frames.
    const GRAZE_M: f32 = 0.02;
    for link in [link(200, 0.0), link(200, 0.05)] {
        let all: Vec<_> = (0..10).flat_map(|seed| bullets_at_dodging_player(seed, link)).collect();
        let count = |gaps_m: std::ops::Range<f32>| {
            let those = || all.iter().filter(|it| it.was_in_time && gaps_m.contains(&it.gap_m));
            (those().count(), those().filter(|it| it.has_hit).count())
        };
        let [dodged, narrowly, struck] = [GRAZE_M..f32::MAX, GRAZE_M..0.25, -1.0..-GRAZE_M].map(count);
        let unseen = all.iter().filter(|it| !it.was_in_time).count();
        println!("{} bullets {}: {unseen} came too late to be drawn on their way", all.len(), name(link));
        println!("(drawn, hit): dodged {dodged:?}, of those narrowly {narrowly:?}; struck {struck:?}");
        assert!(narrowly.0 >= 15 && struck.0 >= 15);
        assert_eq!((dodged.1, struck.1), (0, struck.0));
    }
}

#[test]
fn at_150_ms_with_jitter_and_loss_corrections_are_rare_and_the_others_move_without_freezing() {
    const MINUTES: u64 = 4;
    let mut corrections = 0;
    let mut frames = 0;
    let mut frozen = 0;
    for seed in 0..MINUTES {
        let mut sim = Sim::of(RoomConfig::new("empty", Playlist::endless(0).unwrap()), seed);
        let [runner, watcher] =
            ["Runner", "Watcher"].map(|name| sim.join(Guest::person(name).over(HOME_WIFI)));
        sim.until_playing();
        let id = sim[runner].room().me;
        let mut rng = Rng::new(seed);
        let mut position_history = BTreeMap::new();
        let mut drawn = Vec3::ZERO;
        for tick in 0..60 * TICK_HZ {
            // The mouse never rests, so every input that is lost is a different one.
            sim[runner].set_input::<Shooter>(|intent| {
                intent.yaw = Angle(intent.yaw.0.wrapping_add(rng.below(400) as i16));
                match rng.below(60) {
                    0..3 => intent.set_run(rng.below(3) as f32 - 1.0, 1.0),
                    3 => intent.jumps.press(),
                    _ => {}
                }
            });
            sim.run_a_tick();
            position_history.insert(tick, feet(&sim, id));
            let others = sim.view::<Shooter>(watcher).others;
            let (_, seen) =
                others.iter().find(|(_, it)| it.to.fighter() == Some(Fighter::Player(id))).unwrap();
            let place = seen.lerp(|body| body.position.get());
            let stride_m = place.distance(std::mem::replace(&mut drawn, place));
            // A frame counts only if the server had the runner moving at every recent tick that the frame
            // might show.
            let recent_positions: Vec<Vec3> = position_history.values().rev().take(30).copied().collect();
            if tick >= 30 && recent_positions.windows(2).all(|pair| pair[0].distance(pair[1]) > 0.02) {
                frames += 1;
                frozen += u32::from(stride_m < 0.005);
            }
        }
        corrections += sim[runner].stats().corrections;
    }
    println!("{corrections} corrections in {MINUTES} minutes; {frozen} of {frames} frames frozen");
    assert!(corrections < 6 * MINUTES && frames > 10_000 && frozen * 100 <= frames);
}

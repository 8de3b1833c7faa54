//! Nobody sees through walls, and nobody pops in: what real clients show, judged by exact rays.

use glam::Vec3;
use sortie_core::{Angle, PlayerId};
use sortie_games::ModeName;
use sortie_netclient::View;
use sortie_server::RoomConfig;
use sortie_shooter::{Arena, Effect, Fighter, Look, Shooter, ShoulderCamera, is_in_sight, is_near};
use sortie_tests::{Guest, Sim};

use crate::room;

const CLIENTS: usize = 8;
/// How far to the side of someone, and over or under them, the camera points. It may be any way that has them
/// in the picture from where the server has the viewer; and any usual way from where their own screen does.
const ANY_GLANCE_DEG: [f32; 2] = [65.0, 30.0];
const USUAL_GLANCE_DEG: [f32; 2] = [46.0, 10.0];

/// Counts of an opponent at a moment on a client's screen.
#[derive(Debug, Default)]
struct Tally {
    in_sight: u32,
    /// In sight, and not shown.
    missing: u32,
    /// Neither in sight nor near.
    hidden: u32,
    withheld: u32,
    unseen_shots: u32,
}

/// Whether the head would see an opponent, or the camera at some glance up to that one.
fn could_see(arena: &Arena, feet: Vec3, [yaw_deg, pitch_deg]: [f32; 2], opponent: Vec3) -> bool {
    let (solid, toward) = (&arena.map.solid, Look::along(opponent - feet));
    let off = |angle: Angle, by: f32| Angle::from_radians(angle.radians() + by.to_radians());
    let mut looks = [-pitch_deg, 0.0, pitch_deg].into_iter().flat_map(|pitch| {
        let yaws = [0.0, -0.5, 0.5, -1.0, 1.0].map(|share| off(toward.yaw, share * yaw_deg));
        yaws.map(|yaw| Look { yaw, pitch: off(toward.pitch, pitch) })
    });
    looks.any(|look| is_in_sight(solid, &ShoulderCamera::new(solid, feet, look), opponent))
}

/// Where each client truly was, by the game's tick, as its own prediction had it.
type Trail = Vec<(f64, u8, Vec3)>;

fn judge(map: &str, round_trip_ms: u64, seconds: f64, seed: u64) -> Tally {
    let mut sim = Sim::of(RoomConfig { bots: 0, ..room(ModeName::Deathmatch, Some(map)) }, seed);
    let peers = [(); CLIENTS].map(|()| sim.join(Guest::bot().round_trip_ms(round_trip_ms)));
    sim.until_playing();
    let arenas = peers.map(|peer| sim[peer].replica::<Shooter>().unwrap().clone());
    let (mut trails, mut tally): ([Trail; CLIENTS], Tally) = Default::default();
    let mut screens = Vec::new();
    for frame in 0..(seconds * 60.0) as usize {
        sim.run(1.0 / 70.0);
        for (index, &peer) in peers.iter().enumerate() {
            let view = sim.view::<Shooter>(peer);
            let (life, feet) = (view.own.to.avatar.life, view.own.lerp(|own| own.avatar.position.get()));
            trails[index].push((view.tick, life, feet));
            let effects = sim[peer].take_effects::<Shooter>();
            tally.unseen_shots +=
                effects.iter().filter(|it| matches!(it.1, Effect::Gunfire(_))).count() as u32;
            screens.extend((frame % 12 == index).then_some((index, view)));
        }
    }
    for (index, view) in screens {
        let opponents = arenas.iter().zip(&trails).filter(|(it, _)| it.me != arenas[index].me);
        for (opponent, trail) in opponents {
            tally.count(&arenas[index], (&view, &trails[index]), opponent.me, trail);
        }
    }
    println!("{map} at {round_trip_ms} ms: {} % withheld, {tally:?}", tally.withheld * 100 / tally.hidden);
    tally
}

/// The place at a tick, unless a respawn is near. That is a cut, which a client learns of late.
fn settled(trail: &Trail, tick: f64) -> Option<Vec3> {
    let index = |tick| trail.partition_point(|it| it.0 < tick);
    let (before, after) = (trail.get(index(tick).checked_sub(1)?)?, trail.get(index(tick))?);
    let is_settled = trail[index(tick - 4.0)].1 == trail.get(index(tick + 30.0))?.1;
    is_settled.then(|| before.2.lerp(after.2, ((tick - before.0) / (after.0 - before.0)) as f32))
}

impl Tally {
    fn count(&mut self, arena: &Arena, (view, mine): (&View<Shooter>, &Trail), who: PlayerId, trail: &Trail) {
        let (Some(then), Some(place)) = (settled(mine, view.others_tick), settled(trail, view.others_tick))
        else {
            return;
        };
        let is_shown = view.others.iter().any(|(id, _)| Fighter::of(*id) == Fighter::Player(who));
        let feet = view.own.lerp(|own| own.avatar.position.get());
        if could_see(arena, feet, USUAL_GLANCE_DEG, place) || could_see(arena, then, ANY_GLANCE_DEG, place) {
            self.in_sight += 1;
            if !is_shown {
                self.missing += 1;
                println!("{place} is not shown to {feet}, whom the server has at {then}");
            }
        } else if !is_near(then, place) {
            self.hidden += 1;
            self.withheld += u32::from(!is_shown);
        }
    }
}

fn check(seconds: f64, seed: u64) {
    let cases = ["yard", "foundry"].map(|map| [0, 200].map(|ms| judge(map, ms, seconds, seed)));
    for tally in cases.as_flattened() {
        assert!(tally.in_sight > 1000 && tally.hidden > 1000 && tally.unseen_shots > 50, "{tally:?}");
        assert!(tally.missing == 0 && 2 * tally.withheld >= tally.hidden, "{tally:?}");
    }
}

#[test]
fn everyone_in_sight_is_shown_and_at_least_half_of_the_hidden_are_withheld() {
    check(20.0, 1);
}

#[test]
#[ignore = "takes a minute; it gives the figures in the docs"]
fn the_same_holds_over_longer_matches() {
    check(120.0, 2);
}

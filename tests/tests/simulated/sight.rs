//! Tests that nobody sees through walls and nobody pops into view. They compare what real clients show with
//! exact ray casts.

use glam::Vec3;
use sortie_core::{Angle, PlayerId};
use sortie_games::ModeName;
use sortie_netclient::View;
use sortie_server::RoomConfig;
use sortie_shooter::{
    Effect, Fighter, Look, Shooter, ShooterReplica, Shoulder, ShoulderCamera, is_in_sight, is_near,
};
use sortie_tests::{Guest, Sim};

use crate::room;

const CLIENTS: usize = 8;
/// The largest yaw and pitch by which the camera may point away from an opponent and still have them on
/// screen. These angles are tested from the viewer's position on the server.
const WIDEST_VIEW_DEG: [f32; 2] = [65.0, 30.0];
/// The usual yaw and pitch between the camera and an opponent on screen. These angles are tested from the
/// viewer's predicted position.
const USUAL_VIEW_DEG: [f32; 2] = [46.0, 10.0];

/// Counts of samples. A sample is one opponent at one moment on one client's screen.
#[derive(Debug, Default)]
struct SightCounts {
    in_sight: u32,
    /// The opponent was in sight, and was not shown.
    missing: u32,
    /// The opponent was neither in sight nor near.
    hidden: u32,
    withheld: u32,
    unseen_shots: u32,
}

/// Whether the head would see an opponent, or the camera would while it points up to those angles away from
/// them.
fn could_see(
    replica: &ShooterReplica,
    (feet, shoulder): (Vec3, Shoulder),
    [yaw_deg, pitch_deg]: [f32; 2],
    opponent: Vec3,
) -> bool {
    let solid = &replica.map.solid;
    let toward = Look::along(opponent - feet);
    let off = |angle: Angle, by: f32| Angle::from_radians(angle.radians() + by.to_radians());
    let mut looks = [-pitch_deg, 0.0, pitch_deg].into_iter().flat_map(|pitch| {
        let yaws = [0.0, -0.5, 0.5, -1.0, 1.0].map(|share| off(toward.yaw, share * yaw_deg));
        yaws.map(|yaw| Look { yaw, pitch: off(toward.pitch, pitch) })
    });
    looks.any(|look| is_in_sight(solid, &ShoulderCamera::new(solid, feet, look, shoulder), opponent))
}

/// One client's predicted positions. Each entry holds the game's tick, the avatar's life number and its
/// position.
type PositionHistory = Vec<(f64, u8, Vec3)>;

fn measure(map: &str, round_trip_ms: u64, seconds: f64, seed: u64) -> SightCounts {
    let mut sim = Sim::of(RoomConfig { bots: 0, ..room(ModeName::Deathmatch, Some(map)) }, seed);
    let peers = [(); CLIENTS].map(|()| sim.join(Guest::bot().round_trip_ms(round_trip_ms)));
    sim.until_playing();
    let replicas = peers.map(|peer| sim[peer].replica::<Shooter>().unwrap().clone());
    let mut histories: [PositionHistory; CLIENTS] = Default::default();
    let mut counts = SightCounts::default();
    let mut screens = Vec::new();
    for frame in 0..(seconds * 60.0) as usize {
        sim.run(1.0 / 70.0);
        for (index, &peer) in peers.iter().enumerate() {
            let view = sim.view::<Shooter>(peer);
            let life = view.own.to.avatar.life;
            let feet = view.own.lerp(|own| own.avatar.position.get());
            histories[index].push((view.tick, life, feet));
            let effects = sim[peer].take_effects::<Shooter>();
            counts.unseen_shots +=
                effects.iter().filter(|it| matches!(it.1, Effect::Gunfire(_))).count() as u32;
            screens.extend((frame % 12 == index).then_some((index, view)));
        }
    }
    for (index, view) in screens {
        let opponents = replicas.iter().zip(&histories).filter(|(it, _)| it.me != replicas[index].me);
        for (opponent, history) in opponents {
            counts.count(&replicas[index], (&view, &histories[index]), opponent.me, history);
        }
    }
    println!("{map} at {round_trip_ms} ms: {} % withheld, {counts:?}", counts.withheld * 100 / counts.hidden);
    counts
}

/// The position at a tick, or `None` near a respawn, which a client learns of late.
fn settled(history: &PositionHistory, tick: f64) -> Option<Vec3> {
    let index = |tick| history.partition_point(|it| it.0 < tick);
    let before = history.get(index(tick).checked_sub(1)?)?;
    let after = history.get(index(tick))?;
    let is_settled = history[index(tick - 4.0)].1 == history.get(index(tick + 30.0))?.1;
    is_settled.then(|| before.2.lerp(after.2, ((tick - before.0) / (after.0 - before.0)) as f32))
}

impl SightCounts {
    fn count(
        &mut self,
        replica: &ShooterReplica,
        (view, mine): (&View<Shooter>, &PositionHistory),
        who: PlayerId,
        history: &PositionHistory,
    ) {
        let (Some(then), Some(place)) = (settled(mine, view.others_tick), settled(history, view.others_tick))
        else {
            return;
        };
        let is_shown = view.others.iter().any(|(_, body)| body.to.fighter() == Some(Fighter::Player(who)));
        let feet = view.own.lerp(|own| own.avatar.position.get());
        let shoulder = view.own.to.avatar.shoulder;
        if could_see(replica, (feet, shoulder), USUAL_VIEW_DEG, place)
            || could_see(replica, (then, shoulder), WIDEST_VIEW_DEG, place)
        {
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
    let cases = ["yard", "foundry"].map(|map| [0, 200].map(|ms| measure(map, ms, seconds, seed)));
    for counts in cases.as_flattened() {
        assert!(counts.in_sight > 1000 && counts.hidden > 1000 && counts.unseen_shots > 50, "{counts:?}");
        assert!(counts.missing == 0 && 2 * counts.withheld >= counts.hidden, "{counts:?}");
    }
}

#[test]
fn everyone_in_sight_is_shown_and_at_least_half_of_the_hidden_are_withheld() {
    check(20.0, 1);
}

#[test]
#[ignore = "takes some minutes"]
fn the_same_holds_over_longer_matches() {
    check(120.0, 2);
}

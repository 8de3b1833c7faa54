//! Tests that low cover protects a player who crouches behind it, however far back a shot is rewound.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use glam::Vec3;
use serde_json::json;
use sortie_core::{Game, PlayerId, Rng, TICK_HZ, Tick};
use sortie_games::ModeName;
use sortie_map_import::Blockout;
use sortie_protocol::InputPacket;
use sortie_shooter::{Height, Intent, Shooter};
use sortie_tests::{Arena, Peer, Rogue, Sim, packet};

use crate::range::{HEAD_M, feet, fire_at, harmless_rifle};

const COVER_M: f32 = 1.1;
/// The default `max_rewind_ms`.
const MAX_REWIND_TICKS: u32 = 24;

/// Two spawns face each other from 12 m, each just behind a low wall.
static TRENCHES: LazyLock<Arena> = LazyLock::new(|| {
    let blockout = Blockout::floor(20.0)
        .block([-3.0, 0.0, 5.0], [3.0, COVER_M, 5.3])
        .block([-3.0, 0.0, -5.3], [3.0, COVER_M, -5.0]);
    Arena::new(blockout, &[Vec3::Z * 5.8, Vec3::Z * -5.8], |_| {})
});

/// A player who crouches and stands up by turns, and how tall the server has had them at each tick of the game.
struct Target {
    peer: Peer,
    /// How long each crouch lasts, and each spell of standing.
    period_ticks: u32,
    heights: BTreeMap<Tick, Height>,
}

impl Target {
    fn join(sim: &mut Sim, round_trip_ms: u64, period_ticks: u32) -> Self {
        let peer = sim.join(TRENCHES.guest("Target").round_trip_ms(round_trip_ms));
        Self { peer, period_ticks, heights: BTreeMap::new() }
    }

    fn id(&self, sim: &Sim) -> PlayerId {
        sim[self.peer].room().me
    }

    /// Plays one tick, and returns the game's tick on the server.
    fn play(&mut self, sim: &mut Sim) -> Tick {
        let now = sim.inspect().phase.game_tick_at(sim.inspect().now).unwrap_or_default();
        self.heights.insert(now, sim.game::<Shooter>().own(self.id(sim)).avatar.height);
        let crouching = (now.0 / self.period_ticks).is_multiple_of(2);
        sim[self.peer].set_input::<Shooter>(|intent| intent.crouching = crouching);
        now
    }

    /// Whether the target had that height at every tick from `first` to `last`.
    fn had(&self, height: Height, first: Tick, last: Tick) -> bool {
        (first.0..=last.0).all(|tick| self.heights.get(&Tick(tick)) == Some(&height))
    }
}

fn trenches() -> Sim {
    let tunings = harmless_rifle(&[
        ("/shooter/rifle/gun/speed_mps", json!(2000.0)),
        ("/shooter/deathmatch/protection_ticks", json!(0)),
    ]);
    Sim::of(TRENCHES.room(ModeName::Deathmatch, &tunings), 1)
}

/// A height to aim at. A crouching target is sought from below the top of the cover to where a standing head is, and
/// most of all just over the cover.
fn aim_height_m(height: Height, rng: &mut Rng) -> f32 {
    match height {
        Height::STANDING => HEAD_M,
        _ if rng.chance(0.5) => rng.between(COVER_M - 0.1, COVER_M + 0.05),
        _ => rng.between(0.5, HEAD_M + 0.2),
    }
}

/// What came of the shots at a target that is drawn with some height.
#[derive(Debug)]
struct Volley {
    shots: u64,
    hits: u64,
    /// The ticks of firing in which the server already had the target at another height.
    rewound_ticks: u32,
}

/// Has a shooter fire for 20 s, but only while the target is drawn with that height.
fn fire_while_drawn(height: Height, round_trip_ms: u64) -> Volley {
    let mut sim = trenches();
    let mut target = Target::join(&mut sim, round_trip_ms, 45);
    let shooter = sim.join(TRENCHES.guest("Shooter").round_trip_ms(round_trip_ms));
    sim.until_playing();
    let [from, to] = [sim[shooter].room().me, target.id(&sim)].map(|id| feet(&sim, id));
    let mut rng = Rng::new(round_trip_ms);
    let mut rewound_ticks = 0;
    for _ in 0..20 * TICK_HZ {
        let now = target.play(&mut sim);
        // The input is for the next tick that is predicted, and its packet has one view time for two ticks.
        let drawn = Tick(sim.view::<Shooter>(shooter).others_tick as u32);
        let mut intent = Intent::default();
        fire_at(&mut intent, from, to + Vec3::Y * aim_height_m(height, &mut rng));
        intent.firing = target.had(height, drawn.back(1), (drawn + 3).min(now)) && drawn + 2 <= now;
        rewound_ticks += u32::from(intent.firing && !target.had(height, now, now));
        sim[shooter].set_input::<Shooter>(|old| *old = intent);
        sim.run_a_tick();
    }
    sim[shooter].set_input::<Shooter>(|intent| intent.firing = false);
    sim.run(1.0);
    let shots = sim[shooter].stats().stat_counts.shots;
    Volley { shots, hits: sim[target.peer].stats().stat_counts.hurts, rewound_ticks }
}

#[test]
fn a_player_who_is_seen_crouching_behind_low_cover_is_never_hit_even_if_they_have_stood_up_since() {
    for round_trip_ms in [30, 150, 250] {
        let volley = fire_while_drawn(Height::CROUCHED, round_trip_ms);
        assert!(volley.shots > 150 && volley.hits == 0, "at {round_trip_ms} ms: {volley:?}");
        assert!(round_trip_ms < 150 || volley.rewound_ticks > 50, "at {round_trip_ms} ms: {volley:?}");
    }
}

#[test]
fn a_player_who_is_seen_standing_behind_it_is_always_hit_even_if_they_have_crouched_since() {
    let volley = fire_while_drawn(Height::STANDING, 150);
    assert!(volley.shots > 150 && volley.hits == volley.shots && volley.rewound_ticks > 50, "{volley:?}");
}

#[test]
fn no_false_view_time_hits_a_player_who_has_crouched_for_longer_than_the_longest_rewind() {
    let hits_after = |crouched_ticks: u32| {
        let mut sim = trenches();
        let mut target = Target::join(&mut sim, 0, 60);
        let mut rogue = Rogue::playing(&mut sim);
        let [from, to] = [rogue.seat().unwrap(), target.id(&sim)].map(|id| feet(&sim, id));
        for _ in 0..10 * TICK_HZ {
            let now = target.play(&mut sim);
            let mut intent = Intent::default();
            fire_at(&mut intent, from, to + Vec3::Y * HEAD_M);
            intent.firing = target.had(Height::CROUCHED, now.back(crouched_ticks), now);
            let mut packet =
                InputPacket { view_lag_ticks: 50.0, ..packet(&sim, sim.inspect().now + 1, &[intent]) };
            packet.acks.newest = packet.acks.newest.back(45);
            rogue.send_inputs(&packet);
            rogue.run(&mut sim, 1);
        }
        sim[target.peer].stats().stat_counts.hurts
    };
    assert!(hits_after(1) > 0, "the feigned lag has no effect, so this tests nothing");
    assert_eq!(hits_after(MAX_REWIND_TICKS), 0);
}

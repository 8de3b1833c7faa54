//! End-to-end tests of the shooter, over the simulated network.

use sortie_core::{Game, TICK_HZ};
use sortie_games::ModeName;
use sortie_netclient::Stats;
use sortie_protocol::Phase;
use sortie_server::{Playlist, RoomConfig};
use sortie_shooter::Shooter;
use sortie_tests::{Guest, Sim};

use crate::{BAD_LINK, room, tunings};

#[test]
fn a_snapshot_of_a_25_player_deathmatch_averages_at_most_170_bytes() {
    let measure = |(map, round_trip_ms)| {
        let mut sim =
            Sim::of(RoomConfig { max_players: 25, bots: 25, ..room(ModeName::Deathmatch, Some(map)) }, 1);
        let bots = [(); 3].map(|()| sim.join(Guest::bot().round_trip_ms(round_trip_ms)));
        sim.until_playing();
        sim.run(5.0);
        let before = bots.map(|bot| sim[bot].stats());
        sim.run(30.0);
        let gained = |of: fn(&Stats) -> u64| {
            bots.iter().zip(&before).map(|(&bot, before)| of(&sim[bot].stats()) - of(before)).sum::<u64>()
        };
        let mean = gained(|it| it.snapshot_bytes) / gained(|it| it.snapshots);
        let [down, up] = [gained(|it| it.down_bytes), gained(|it| it.up_bytes)].map(|bytes| bytes / 90);
        println!("{map} at {round_trip_ms} ms: {mean} bytes a snapshot, {down} B/s down, {up} B/s up");
        assert!(
            matches!(sim[bots[0]].room().phase, Phase::Playing { .. })
                && gained(|it| it.stat_counts.shots) > 30
        );
        let places = |sim: &Sim| {
            let game = sim.inspect().game.unwrap().downcast_ref::<Shooter>().unwrap();
            game.entities()
                .filter(|(_, body)| body.kind.is_player())
                .map(|(_, body)| body.position)
                .collect::<Vec<_>>()
        };
        let earlier = places(&sim);
        sim.run(2.0 / 60.0);
        let moving = earlier.iter().zip(places(&sim)).filter(|(from, to)| *from != to).count();
        assert!(earlier.len() == 25 && moving >= 12, "{moving} are moving");
        mean
    };
    let means = [("yard", 0), ("yard", 60), ("yard", 150), ("foundry", 60)].map(measure);
    assert!(means.iter().all(|&mean| mean <= 170), "{means:?}");
}

#[test]
fn a_crowd_too_large_for_one_datagram_is_all_seen_and_never_half_a_second_stale() {
    let mut sim = Sim::of(RoomConfig::new("crowd", Playlist::endless(600).unwrap()), 1);
    let ada = sim.join(Guest::person("Ada").round_trip_ms(100));
    sim.until_playing();
    let mut stalest = 0;
    sim.play(3.0, |sim| stalest = stalest.max(sim.server.stalest_ticks()));
    let others = sim.view::<Shooter>(ada).others;
    assert_eq!(others.iter().filter(|(_, body)| body.to.fighter().is_some()).count(), 600);
    assert!((3..TICK_HZ / 2).contains(&stalest), "{stalest} ticks");
}

#[test]
fn the_same_seed_gives_the_same_match_and_another_seed_another() {
    let play = |seed| {
        let mut sim = Sim::of(RoomConfig { bots: 6, ..room(ModeName::Deathmatch, Some("foundry")) }, seed);
        let bots = [(); 3].map(|()| sim.join(Guest::bot().over(BAD_LINK)));
        sim.run(25.0);
        assert!(sim[bots[0]].room().standings()[0].1.score.points > 0);
        bots.map(|bot| {
            let view = sim.view::<Shooter>(bot);
            (sim[bot].room().clone(), sim[bot].stats(), view.own, view.others)
        })
    };
    let first = play(1);
    assert_eq!(first, play(1));
    assert_ne!(first, play(2));
}

#[test]
fn clicks_during_the_countdown_fire_nothing_when_play_begins() {
    let mut sim = Sim::of(RoomConfig::for_mode(ModeName::Assault, Some("yard"), &tunings(&[])).unwrap(), 0);
    let peer = sim.join(Guest::person("Eager"));
    let shots_after_a_click = |sim: &mut Sim| {
        sim[peer].set_input::<Shooter>(|intent| intent.triggers.press());
        sim.until_playing();
        sim.run(0.5);
        sim[peer].stats().stat_counts.shots
    };
    sim.until(5.0, |sim| matches!(sim[peer].room().phase, Phase::Countdown { .. }));
    assert_eq!([shots_after_a_click(&mut sim), shots_after_a_click(&mut sim)], [0, 1]);
}

#[test]
fn a_tap_shorter_than_a_frame_fires_once_at_any_frame_rate() {
    for frames_per_s in [2, 30, 240] {
        let mut sim = Sim::of(
            RoomConfig {
                bots: 0,
                ..RoomConfig::for_mode(ModeName::Deathmatch, Some("yard"), &tunings(&[])).unwrap()
            },
            0,
        );
        let peer = sim.join(Guest::person("Tapper").round_trip_ms(80));
        sim.until_playing();
        for frame in 0..5 * frames_per_s {
            // The trigger is pressed and released within one frame, so it is never seen held.
            sim[peer].set_input::<Shooter>(|intent| {
                if frame % frames_per_s == 0 {
                    intent.triggers.press();
                }
            });
            sim.run(1.0 / f64::from(frames_per_s));
        }
        let arsenal = sim.view::<Shooter>(peer).own.to.avatar.arsenal;
        assert_eq!(
            (sim[peer].stats().stat_counts.shots, arsenal.rounds(arsenal.held())),
            (5, Some((25, 180)))
        );
    }
}

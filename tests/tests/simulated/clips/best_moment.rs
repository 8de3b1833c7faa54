//! Which moment of a round is its best, who is sent it, and whether it is as the round's replay has it.

use std::fmt::Debug;

use serde_json::json;
use sortie_core::{Highlight, HighlightKind, Recorded, TICK_HZ, Tick};
use sortie_flight::{Flight, Goal, Tuning};
use sortie_games::ModeName;
use sortie_netclient::{Clip, ClipKind, View, Viewer};
use sortie_protocol::Phase;
use sortie_replay::Replay;
use sortie_server::{Playlist, RoomConfig};
use sortie_shooter::Shooter;
use sortie_tests::{Guest, Peer, Recordings, Sim};

use super::scripted::{Cue, Scripted};
use super::{Inbox, game_tick, is_over, play, seat, span, unpack};
use crate::{room, tunings};

/// The highlights of a whole replay that make up its first stretch of three seconds with the most weight.
fn best_stretch<G: Recorded>(replay: &[u8]) -> Vec<(Tick, Highlight)> {
    let frames = unpack::<G>(replay).frames;
    let effects = frames.iter().flat_map(|frame| &frame.effects);
    let all: Vec<_> = effects.filter_map(|(tick, effect)| Some((*tick, G::highlight(effect)?))).collect();
    let ending_with = |index: usize| -> Vec<_> {
        let (end, last) = all[index];
        let is_in =
            |(tick, it): &&(Tick, Highlight)| it.player == last.player && end.since(*tick) <= 3 * TICK_HZ;
        all[..=index].iter().filter(is_in).copied().collect()
    };
    let weight =
        |stretch: &Vec<(Tick, Highlight)>| stretch.iter().map(|(_, it)| it.kind.weight()).sum::<u32>();
    (0..all.len()).rev().map(ending_with).max_by_key(weight).unwrap()
}

/// Plays a round with two people and a bot, and holds the clip to the round's own replay. `drawn` is what a renderer
/// takes from the replica.
fn check_round<G: Recorded, T: Debug + PartialEq>(
    room: RoomConfig,
    drawn: impl Fn(&G::Replica, &View<G>) -> T,
) {
    let (mut sim, mut recordings) = Recordings::sim_of(room, 3);
    let person = |name| Guest::person(name).on_autopilot();
    let peers = [person("Ada").round_trip_ms(80), person("Ben"), Guest::bot()].map(|guest| sim.join(guest));
    let inboxes = peers.map(|peer| Inbox::of(&mut sim, peer));
    sim.until(120.0, |sim| {
        recordings.collect();
        is_over(sim)
    });
    assert!(inboxes.iter().flat_map(Inbox::take).all(|clip| clip.kind == ClipKind::KillCam));
    sim.run(0.5);
    let [adas, bens, bots] = inboxes.map(|inbox| inbox.take());
    assert!(adas.len() == 1 && adas == bens && bots.is_empty());

    let replay = recordings.replays().remove(0);
    let stretch = best_stretch::<G>(&replay);
    let Clip { kind, mut viewer, highlight } = sim[peers[0]].take_clip().unwrap();
    assert_eq!((kind, viewer.seat()), (ClipKind::BestMoment, Some(stretch[0].1.player)));
    assert_eq!(Some(highlight), stretch.iter().map(|(_, it)| *it).max_by_key(|it| it.kind.weight()));
    let effects = play::<G>(&mut viewer);
    let shown: Vec<_> =
        effects.iter().filter_map(|(tick, effect)| Some((*tick, G::highlight(effect)?))).collect();
    assert!(stretch.iter().all(|it| shown.contains(it)), "{stretch:?} is not in {shown:?}");

    let mut whole = Viewer::new(Replay::from_bytes(replay).unwrap(), &sortie_games::games()).unwrap();
    whole.follow(highlight.player).unwrap();
    let [first, last] = span(&viewer);
    assert!((280..=300).contains(&(last - first)), "{first} {last}");
    for tick in (first..=last).step_by(13) {
        let [clipped, recorded] = [&mut viewer, &mut whole].map(|viewer| {
            viewer.seek(tick.into()).unwrap();
            let view = viewer.view::<G>().unwrap();
            // At the very start, the others cannot be put back to where the player saw them.
            let others = if tick < first + 30 { Vec::new() } else { view.others.clone() };
            (view.own, view.input, others, drawn(viewer.replica::<G>().unwrap(), &view))
        });
        assert_eq!(clipped, recorded);
    }
}

fn short_room(mode: ModeName) -> RoomConfig {
    let tunings = tunings(&[
        ("/shooter/deathmatch/time_limit_ticks", json!(1200)),
        ("/shooter/ctf/time_limit_ticks", json!(1800)),
        ("/shooter/ctf/capture_limit", json!(1)),
    ]);
    RoomConfig { bots: 8, ..RoomConfig::for_mode(mode, Some("foundry"), &tunings).unwrap() }
}

#[test]
fn a_contests_best_moment_is_its_weightiest_stretch_with_the_scores_and_flags_of_that_time() {
    for mode in [ModeName::Deathmatch, ModeName::Ctf] {
        check_round::<Shooter, _>(short_room(mode), |replica, _| replica.setup.teams);
    }
}

#[test]
fn a_flights_best_moment_has_the_columns_of_that_time() {
    let race =
        Playlist::of("flight", "sky", |round| Flight::new(Tuning::default(), round.seed, Goal::Campaign));
    check_round::<Flight, _>(RoomConfig { bots: 5, ..RoomConfig::new("a", race) }, |replica, view| {
        format!("{:?}", replica.pool(&view.own.to, view.tick).collect::<Vec<_>>())
    });
}

#[test]
fn a_player_whom_guards_bring_down_is_sent_no_kill_cam() {
    let mut sim = Sim::of(room(ModeName::Survival, Some("foundry")), 1);
    let ada = sim.join(Guest::person("Ada"));
    let inbox = Inbox::of(&mut sim, ada);
    sim.until(80.0, |sim| is_over(sim));
    sim.run(0.5);
    let clips: Vec<_> = inbox.take().iter().map(|clip| (clip.kind, clip.highlight_kind)).collect();
    assert_eq!(clips, [(ClipKind::BestMoment, HighlightKind::Death)]);
    assert!(
        sim[ada].take_clip().unwrap().viewer.replica::<Shooter>().unwrap().setup.mission.objective.is_some()
    );
}

fn scripted_pair() -> (Sim, Peer, Peer) {
    let mut sim = Sim::of(Scripted::room(3), 1);
    let [ada, ben] = ["Ada", "Ben"].map(|name| sim.join(Scripted::guest(name)));
    sim.until_playing();
    sim.run(5.0);
    (sim, ada, ben)
}

/// Has a player earn highlights, each followed by that many seconds. Returns the tick of the last.
fn earn(sim: &mut Sim, peer: Peer, kinds: &[HighlightKind], seconds: f64) -> u32 {
    let mut last = 0;
    for &kind in kinds {
        sim[peer].command::<Scripted>(Cue::Earn(kind));
        last = game_tick(sim).unwrap().0;
        sim.run(seconds);
    }
    last
}

fn end(sim: &mut Sim, peer: Peer, is_seamless: bool) {
    sim[peer].command::<Scripted>(Cue::End { is_seamless });
    sim.run(0.5);
    assert!(is_over(sim));
}

#[test]
fn one_players_highlights_add_up_only_when_they_are_close_and_the_first_of_equals_stands() {
    use HighlightKind::{Bonus, Capture, Kill};
    let (mut sim, ada, ben) = scripted_pair();
    earn(&mut sim, ada, &[Capture], 4.0);
    earn(&mut sim, ben, &[Kill; 4], 1.6);
    let best_at = earn(&mut sim, ada, &[Kill, Capture, Bonus], 1.2);
    earn(&mut sim, ben, &[Capture, Kill, Bonus], 0.1);
    sim.run(8.0);
    end(&mut sim, ada, false);
    let clip = sim[ben].take_clip().unwrap();
    assert_eq!(clip.highlight, Highlight { kind: Capture, player: seat(&sim, ada), other: None });
    assert!((58..=66).contains(&(span(&clip.viewer)[1] - best_at)));
}

#[test]
fn the_best_moment_outlives_its_player_and_whoever_takes_their_seat_adds_nothing_to_it() {
    let (mut sim, ada, ben) = scripted_pair();
    earn(&mut sim, ada, &[HighlightKind::Capture], 0.3);
    sim.leave(ada);
    sim.run(0.1);
    let cy = sim.join(Scripted::guest("Cy"));
    assert_eq!(seat(&sim, cy), seat(&sim, ada));
    earn(&mut sim, cy, &[HighlightKind::Kill; 2], 0.5);
    end(&mut sim, ben, false);
    let clip = sim[cy].take_clip().unwrap();
    assert_eq!(clip.viewer.room().standings()[0].0.name, "Ada");
    let [first, last] = span(&clip.viewer);
    assert!(last - first > 4 * TICK_HZ - 20);
}

#[test]
fn none_is_sent_of_a_round_with_no_highlight_or_of_a_seamless_one() {
    for is_seamless in [false, true] {
        let (mut sim, ada, _) = scripted_pair();
        let inbox = Inbox::of(&mut sim, ada);
        earn(&mut sim, ada, if is_seamless { &[HighlightKind::Capture] } else { &[] }, 1.0);
        end(&mut sim, ada, is_seamless);
        sim.until(8.0, |sim| !is_over(sim));
        assert_eq!(inbox.take(), []);
    }
}

#[test]
fn a_clip_that_is_not_taken_goes_with_its_round_and_an_abandoned_round_sends_none() {
    let (mut sim, ada, _) = scripted_pair();
    let inbox = Inbox::of(&mut sim, ada);
    earn(&mut sim, ada, &[HighlightKind::Capture], 1.0);
    end(&mut sim, ada, false);
    sim.until(12.0, |sim| matches!(sim[ada].room().phase, Phase::Playing { .. }));
    assert!(inbox.take().len() == 1 && sim[ada].take_clip().is_none());

    sim.run(2.0);
    earn(&mut sim, ada, &[HighlightKind::Capture], 2.0);
    sim.server.coordinator.restart_round(None).unwrap();
    sim.run(2.0);
    assert_eq!(inbox.take(), []);
}

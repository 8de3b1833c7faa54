//! A viewer's controls: speed, stepping, following and the camera that finds the action.

use std::collections::BTreeSet;
use std::time::Duration;

use sortie_core::{HighlightKind, Outcome, PlayerKind, TICK_HZ, Tick};
use sortie_netclient::{Camera, Speed};
use sortie_protocol::Phase;
use sortie_shooter::{Effect, Fighter, Shooter};

use super::{DEATHMATCH, FRAME, Unpacked, watch};

#[test]
fn each_speed_from_an_eighth_to_eight_moves_time_that_fast() {
    let mut viewer = watch(&DEATHMATCH);
    viewer.set_speed(Speed::SLOWEST.slower());
    let mut seen = Vec::new();
    for _ in 0..8 {
        viewer.seek(100.0).unwrap();
        viewer.advance(Duration::from_secs(2)).unwrap();
        seen.push(format!("{} {:.0}", viewer.speed(), viewer.position() - 100.0));
        viewer.set_speed(viewer.speed().faster());
    }
    assert_eq!(seen, ["1/8× 15", "1/4× 30", "1/2× 60", "1× 120", "2× 240", "4× 480", "8× 960", "8× 960"]);
}

#[test]
fn a_step_pauses_and_moves_one_frame_either_way_up_to_the_ends() {
    let mut viewer = watch(&DEATHMATCH);
    let mut steps_from = |position, steps: &[bool]| -> Vec<f64> {
        viewer.seek(position).unwrap();
        let step = |&is_forward: &bool| {
            viewer.step(is_forward).unwrap();
            viewer.advance(FRAME).unwrap();
            viewer.position()
        };
        steps.iter().map(step).collect()
    };
    assert_eq!(steps_from(360.5, &[true, false, false, true]), [362.0, 360.0, 358.0, 360.0]);
    assert_eq!(steps_from(2.0, &[false, false, true]), [1.0, 1.0, 2.0]);
    assert_eq!(steps_from(1498.0, &[true, true, false]), [1500.0, 1500.0, 1498.0]);
}

#[test]
fn a_seek_to_any_number_lands_inside_the_replay_and_the_end_shows_the_results() {
    let mut viewer = watch(&DEATHMATCH);
    for (asked, landed) in [(-5.0, 1.0), (f64::NAN, 1.0), (f64::INFINITY, 1500.0), (700.25, 700.25)] {
        viewer.seek(asked).unwrap();
        assert_eq!(viewer.position(), landed);
        let is_over = matches!(viewer.room().phase, Phase::Results { outcome: Outcome::Ranked, .. });
        assert_eq!((is_over, viewer.is_at_end()), (landed == 1500.0, landed == 1500.0));
    }
}

#[test]
fn a_viewer_begins_with_the_person_and_goes_round_every_seat_with_a_cut_each_time() {
    let mut viewer = watch(&DEATHMATCH);
    let first = viewer.seat().unwrap();
    assert_eq!(viewer.room().member(first).unwrap().kind, PlayerKind::Person);
    let cuts_before = viewer.cuts();
    let mut seats = BTreeSet::new();
    for _ in 0..6 {
        viewer.follow_neighbour(true).unwrap();
        assert_eq!(Some(viewer.replica::<Shooter>().unwrap().me), viewer.seat());
        seats.insert(viewer.seat());
    }
    assert_eq!((seats.len(), viewer.seat(), viewer.cuts() - cuts_before), (6, Some(first), 6));
}

#[test]
fn every_kill_is_marked_and_is_shown_once_at_any_speed() {
    for speed in [Speed::NORMAL, Speed::FASTEST] {
        let mut viewer = watch(&DEATHMATCH);
        viewer.set_speed(speed);
        let cuts = viewer.cuts();
        let mut kills = Vec::new();
        while !viewer.is_at_end() {
            viewer.advance(FRAME).unwrap();
            for (tick, effect) in viewer.take_effects::<Shooter>() {
                if let Effect::Kill { by: Fighter::Player(by), victim, .. } = effect
                    && victim != Fighter::Player(by)
                {
                    kills.push((tick, by));
                }
            }
        }
        let marks = viewer.replay().highlights().iter().filter(|(_, it)| it.kind == HighlightKind::Kill);
        assert_eq!(kills, marks.map(|(tick, it)| (*tick, it.player)).collect::<Vec<_>>());
        let scored: u32 = viewer.room().standings().iter().map(|(_, it)| it.score.tallies[0]).sum();
        assert!(scored >= 5 && scored == kills.len() as u32, "{scored} kills");
        assert_eq!(viewer.cuts(), cuts);
    }
}

#[test]
fn a_followed_player_aims_where_their_shots_go_and_sees_the_others_as_late_as_they_did() {
    let mut viewer = watch(&DEATHMATCH);
    let me = Fighter::Player(viewer.seat().unwrap());
    let mut shots = 0;
    while !viewer.is_at_end() {
        viewer.step(true).unwrap();
        let view = viewer.view::<Shooter>().unwrap();
        for (tick, effect) in viewer.take_effects::<Shooter>() {
            if let Effect::Shot(shot) = effect
                && (shot.by, tick) == (me, Tick(view.tick as u32))
            {
                assert_eq!(view.input.aim(), shot.aim);
                assert!(
                    (5.0..14.0).contains(&(view.tick - view.others_tick)),
                    "{}",
                    view.tick - view.others_tick
                );
                assert!(!view.input.firing, "no input but the aim is recorded");
                shots += 1;
            }
        }
    }
    assert!(shots > 3, "{shots}");
}

#[test]
fn the_auto_camera_is_on_more_kills_than_any_one_seat_and_does_not_flit() {
    let mut viewer = watch(&DEATHMATCH);
    viewer.set_camera(Camera::Auto);
    let mut seen = 0;
    let mut cuts = Vec::new();
    while !viewer.is_at_end() {
        let seat = viewer.seat().unwrap();
        viewer.advance(FRAME).unwrap();
        let is_its_kill = |(_, effect): &(Tick, Effect)| matches!(effect, Effect::Kill { by, .. } if *by == Fighter::Player(seat));
        seen += viewer.take_effects::<Shooter>().into_iter().filter(is_its_kill).count() as u32;
        if viewer.seat() != Some(seat) {
            cuts.push(viewer.position());
        }
    }
    let most = viewer.room().standings().iter().map(|(_, it)| it.score.tallies[0]).max().unwrap();
    assert!(seen > most, "it saw {seen} kills, and the best player made {most}");
    assert!(cuts.windows(2).all(|pair| pair[1] - pair[0] >= 1.5 * f64::from(TICK_HZ) - 1.0), "{cuts:?}");
}

#[test]
fn playing_across_lost_parts_starts_afresh_after_them() {
    let mut unpacked = Unpacked::of(&DEATHMATCH);
    unpacked.parts.drain(4..6);
    unpacked.parts[4].keyframe.as_mut().unwrap().follows_gap = true;
    let mut with_gap = watch(&unpacked.encode());
    let cuts = with_gap.cuts();
    while with_gap.position() < 800.0 {
        with_gap.advance(FRAME).unwrap();
    }
    let mut whole = watch(&DEATHMATCH);
    whole.seek(with_gap.position()).unwrap();
    assert_eq!(with_gap.view::<Shooter>().unwrap().others, whole.view::<Shooter>().unwrap().others);
    assert_eq!((with_gap.room(), with_gap.cuts()), (whole.room(), cuts + 1));
}

#[test]
fn a_followed_player_who_drops_out_is_followed_again_when_they_return() {
    let mut unpacked = Unpacked::of(&DEATHMATCH);
    let ada = watch(&DEATHMATCH).seat().unwrap();
    for frame in &mut unpacked.parts[1].frames {
        let others = frame.seats.rows().filter(|(id, _)| id.index != u16::from(ada.0));
        let (ids, rows): (Vec<_>, Vec<_>) = others.unzip();
        frame.seats = sortie_replay::Table { ids, numbers: rows.concat() };
    }
    let mut viewer = watch(&unpacked.encode());
    let is_on_ada = [1.0, 2.0, 2.0].map(|seconds| {
        viewer.advance(Duration::from_secs_f64(seconds)).unwrap();
        viewer.seat() == Some(ada)
    });
    assert_eq!(is_on_ada, [true, false, true]);
}

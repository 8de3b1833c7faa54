//! A viewer of a stream that is still being made.

use std::time::Duration;

use sortie_core::TICK_HZ;
use sortie_netclient::Viewer;
use sortie_protocol::Phase;
use sortie_replay::limits::MAX_LIVE_BYTES;
use sortie_replay::{PART_TICKS, Replay, encode_ending, encode_map, encode_opening};
use sortie_shooter::Shooter;

use super::{DEATHMATCH, Unpacked, watch};

const FRAMES_PER_S: u32 = 50;

fn tune_in(unpacked: &Unpacked) -> Viewer {
    Viewer::new(Replay::live(encode_opening(&unpacked.header)).unwrap(), &sortie_games::games()).unwrap()
}

/// Lets a second pass, and returns in how many of its frames time stood still.
fn play_a_second(viewer: &mut Viewer) -> usize {
    let stands_still = |_: &u32| {
        let before = viewer.position();
        viewer.advance(Duration::from_secs(1) / FRAMES_PER_S).unwrap();
        viewer.position() == before
    };
    (0..FRAMES_PER_S).filter(stands_still).count()
}

#[test]
fn a_stream_in_pieces_of_any_size_plays_smoothly_through_a_late_part_to_its_results() {
    let unpacked = Unpacked::of(&DEATHMATCH);
    let mut viewer = tune_in(&unpacked);
    let mut stored = watch(&DEATHMATCH);
    for (index, part) in unpacked.parts.iter().enumerate() {
        let is_late = index == 5;
        let mut stalls = if is_late { play_a_second(&mut viewer) } else { 0 };
        for piece in part.encode().chunks(1 + 97 * index) {
            viewer.replay_mut().append(piece).unwrap();
        }
        for _ in u32::from(is_late)..PART_TICKS / TICK_HZ {
            stalls += play_a_second(&mut viewer);
        }
        if index >= 2 {
            assert_eq!(stalls, 0, "in part {index}");
            stored.seek(viewer.position()).unwrap();
            assert_eq!(viewer.view::<Shooter>().unwrap().others, stored.view::<Shooter>().unwrap().others);
        }
    }
    viewer.replay_mut().append(&encode_ending(unpacked.ending.as_ref().unwrap())).unwrap();
    assert!(matches!(viewer.room().phase, Phase::Playing { .. }));
    for _ in 0..4 {
        play_a_second(&mut viewer);
    }
    assert!(matches!(viewer.room().phase, Phase::Results { .. }));
}

#[test]
fn a_spectator_who_falls_behind_skips_forward_and_the_stream_forgets_its_past() {
    let unpacked = Unpacked::of(&DEATHMATCH);
    let mut viewer = tune_in(&unpacked);
    let lap_ticks = 1502;
    for lap in 0..4 {
        for mut part in unpacked.parts.clone() {
            for frame in &mut part.frames {
                frame.tick = frame.tick + lap * lap_ticks;
            }
            viewer.replay_mut().append(&part.encode()).unwrap();
        }
        if lap == 0 {
            play_a_second(&mut viewer);
        }
    }
    play_a_second(&mut viewer);
    let (first, last) = (viewer.replay().first_tick().unwrap(), viewer.replay().last_tick().unwrap());
    assert!(last.since(first) < 40 * TICK_HZ, "{first:?} to {last:?}");
    assert!(f64::from(last.0) - viewer.position() <= f64::from(4 * TICK_HZ));
    assert!(viewer.view::<Shooter>().is_some());
}

#[test]
fn a_stream_of_zeros_or_of_endless_filler_is_refused() {
    let opening = encode_opening(&Unpacked::of(&DEATHMATCH).header);
    assert!(Replay::live(opening.clone()).unwrap().append(&[0; 100]).is_err());
    let filler = encode_map(&vec![0; 1 << 20]);
    let mut replay = Replay::live(opening).unwrap();
    assert_eq!((0..100).take_while(|_| replay.append(&filler).is_ok()).count(), (MAX_LIVE_BYTES >> 20) - 1);
}

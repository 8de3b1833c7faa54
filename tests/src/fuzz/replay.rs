//! Fuzzes the replay reader and the viewer.
//!
//! A fuzzer cannot guess a checksum, so most inputs stand for one chunk's unpacked payload. That is packed with the right
//! checksums, and put in its place in a short replay of one of the games.

use std::io::{Cursor, Read, Write};
use std::sync::LazyLock;
use std::time::Duration;

use flate2::read::DeflateDecoder;
use flate2::write::DeflateEncoder;
use flate2::{Compression, Crc};
use sortie_core::{Recorded, Tick};
use sortie_crypt::Crypt;
use sortie_flight::Flight;
use sortie_games::ModeName;
use sortie_netclient::{Camera, View, Viewer};
use sortie_protocol::MAX_NAME_CHARS;
use sortie_replay::limits::MAX_TEXT_CHARS;
use sortie_replay::{Replay, ReplayError, Summary};
use sortie_server::{RoomConfig, Tunings};
use sortie_shooter::{Effect, OwnProjectiles, Shooter};

use super::{assert_is_text, query_shooter};
use crate::{Guest, Recordings};

const SIGNATURE_BYTES: usize = 10;
const HEAD_BYTES: usize = 21;
/// The kind and the two ticks, with which a chunk's head begins.
pub(super) const LABEL_BYTES: usize = 9;
/// The first byte of an input that is a whole file.
const WHOLE_FILE: u8 = 255;

/// A short replay of each game.
static REPLAYS: LazyLock<[Vec<u8>; 3]> = LazyLock::new(|| {
    [(ModeName::Ctf, Some("foundry")), (ModeName::Flight, None), (ModeName::Crypt, None)].map(record)
});

pub(super) fn record((mode, map): (ModeName, Option<&str>)) -> Vec<u8> {
    let room = RoomConfig::for_mode(mode, map, &Tunings::default()).expect("the mode is built in");
    let (mut sim, mut recordings) = Recordings::sim_of(RoomConfig { bots: 2, ..room }, 1);
    sim.join(Guest::bot());
    sim.until_playing();
    sim.run(1.5);
    drop(sim);
    recordings.replays().remove(0)
}

pub(super) fn run(input: &[u8]) {
    let file = match *input {
        [WHOLE_FILE, ref file @ ..] => file.to_vec(),
        [game, place, ref chunk @ ..] if chunk.len() >= LABEL_BYTES => {
            with_chunk(&REPLAYS[usize::from(game) % REPLAYS.len()], place.into(), chunk)
        }
        _ => return,
    };
    if let Ok(summary) = Summary::read(Cursor::new(file.clone())) {
        assert_is_text(&summary.header.map, MAX_TEXT_CHARS);
        for line in summary.ending.iter().flat_map(|ending| &ending.scores) {
            assert_is_text(&line.player.name, MAX_TEXT_CHARS);
        }
    }
    for replay in [Replay::from_bytes(file.clone()), Replay::live(file)] {
        if let Err(refusal) = replay.and_then(play) {
            assert_is_text(&refusal.to_string(), 1000);
        }
    }
}

pub(super) fn seeds() -> Vec<Vec<u8>> {
    let mut seeds = vec![[&[WHOLE_FILE], &REPLAYS[1][..]].concat()];
    for (game, replay) in (0..).zip(&*REPLAYS) {
        for seed in unpacked_chunks(replay) {
            let played = Replay::from_bytes(with_chunk(replay, seed[0].into(), &seed[1..])).and_then(play);
            assert_eq!(played, Ok(()), "a seed is a replay that plays");
            seeds.push([&[game], &seed[..]].concat());
        }
    }
    seeds
}

/// Each of a replay's packed chunks as its place, its label and its unpacked payload.
pub(super) fn unpacked_chunks(replay: &[u8]) -> impl Iterator<Item = Vec<u8>> {
    (0..).zip(chunks(replay)).filter(|(_, chunk)| chunk[0] != b'T').filter_map(|(place, chunk)| {
        let mut seed = [&[place], &chunk[..LABEL_BYTES]].concat();
        DeflateDecoder::new(&chunk[HEAD_BYTES..]).read_to_end(&mut seed).ok()?;
        Some(seed)
    })
}

fn chunks(replay: &[u8]) -> impl Iterator<Item = &[u8]> {
    let mut rest = &replay[SIGNATURE_BYTES..];
    std::iter::from_fn(move || {
        let length = u32::from_le_bytes(*rest.get(LABEL_BYTES..)?.first_chunk()?);
        rest.split_off(..HEAD_BYTES + length as usize)
    })
}

/// The replay, with the chunk at `place` replaced by a label and an unpacked payload.
pub(super) fn with_chunk(replay: &[u8], place: usize, chunk: &[u8]) -> Vec<u8> {
    let crc = |bytes: &[u8]| {
        let mut crc = Crc::new();
        crc.update(bytes);
        crc.sum().to_le_bytes()
    };
    let (label, unpacked) = chunk.split_at(LABEL_BYTES);
    let mut encoder = DeflateEncoder::new(Vec::new(), Compression::none());
    let payload = encoder.write_all(unpacked).and_then(|()| encoder.finish()).expect("it writes to memory");
    let head = [label, &(payload.len() as u32).to_le_bytes(), &crc(&payload)].concat();
    let packed = [&head[..], &crc(&head), &payload].concat();

    let mut pieces: Vec<_> = chunks(replay).collect();
    let place = place % pieces.len();
    pieces[place] = &packed;
    [&replay[..SIGNATURE_BYTES], &pieces.concat()].concat()
}

fn play(replay: Replay) -> Result<(), ReplayError> {
    let mut viewer = Viewer::new(replay, &sortie_games::games())?;
    for camera in [Camera::Auto, Camera::Free] {
        viewer.set_camera(camera);
        for _ in 0..4 {
            draw(&mut viewer);
            viewer.advance(Duration::from_millis(410))?;
        }
        viewer.follow_neighbour(true)?;
        viewer.seek(30.5)?;
    }
    for is_forward in [false, true] {
        viewer.step(is_forward)?;
        draw(&mut viewer);
    }
    Ok(())
}

/// Asks what a renderer does.
pub(super) fn draw(viewer: &mut Viewer) {
    for (member, _) in viewer.room().standings() {
        assert_is_text(&member.name, MAX_NAME_CHARS);
    }
    let effects = viewer.take_effects::<Shooter>();
    if let Some((replica, view)) = view::<Shooter>(viewer) {
        query_shooter(
            replica,
            &mut OwnProjectiles::default(),
            &view.own.to,
            &view.input,
            Tick(view.tick as u32),
        );
        for (_, effect) in effects {
            if let Effect::Shot(shot) = effect {
                assert!(replica.pellets(shot).all(|pellet| pellet.reach_m.is_finite()));
            }
        }
    }
    if let Some((replica, view)) = view::<Flight>(viewer) {
        assert!(
            replica.pool(&view.own.to, view.tick).all(|it| it.ahead_m.is_finite() && it.centre_m.is_finite())
        );
    }
    if let Some((replica, _)) = view::<Crypt>(viewer) {
        let board = replica.board();
        assert_eq!(board.enemies().count(), board.enemies_left());
        assert_eq!(board.heroes().len(), replica.level().hero_count());
    }
}

fn view<G: Recorded>(viewer: &Viewer) -> Option<(&G::Replica, View<G>)> {
    let view = viewer.view::<G>()?;
    assert!(view.tick.is_finite() && view.others_tick.is_finite() && view.own.fraction.is_finite());
    assert!(view.others.iter().all(|(_, it)| (0.0..=1.0).contains(&it.fraction)));
    Some((viewer.replica::<G>()?, view))
}

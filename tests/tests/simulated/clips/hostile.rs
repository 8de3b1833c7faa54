//! A client drops a clip that is damaged or over a limit, and plays on.

use std::sync::LazyLock;

use sortie_core::{EntityId, FileId, Game, PlayerId, TICK, Tick};
use sortie_netclient::Client;
use sortie_protocol::{
    ClipKind, EncodedClip, MAX_CLIP_BYTES, MAX_CLIP_ENTITIES, RoundStart, ServerMessage, encode,
};
use sortie_replay::{Frame, Header, Keyframe, Part, encode_map, encode_opening};
use sortie_shooter::{MapChoice, Shooter};
use sortie_tests::Impostor;

use super::kill_cam::{Duel, FIELD};
use super::{Inbox, play, seat, unpack};

/// A real round's announcement, and a kill cam of it.
static SAMPLE: LazyLock<(RoundStart, EncodedClip)> = LazyLock::new(|| {
    let mut duel = Duel::new();
    let inbox = Inbox::of(&mut duel.sim, duel.ben);
    duel.kill();
    duel.sim.run(0.5);
    let setup = encode(&duel.sim.game::<Shooter>().setup(seat(&duel.sim, duel.ben)));
    (RoundStart { number: 1, game: Shooter::NAME.into(), stage: None, setup }, inbox.take().remove(0))
});

/// A client in the sample's round, and the server that it believes.
struct Session(Impostor, Client);

impl Session {
    fn loading() -> Self {
        let (server, client) = Impostor::with_client();
        let mut session = Self(server, client);
        session.send(&ServerMessage::Round(SAMPLE.0.clone()));
        session
    }

    fn open() -> Self {
        let mut session = Self::loading();
        session.1.supply_file(Ok(FIELD.guest("").cached_file.unwrap()));
        session
    }

    fn send(&mut self, message: &ServerMessage) {
        self.0.link.send_reliable(&encode(message));
        for _ in 0..2 {
            self.0.run(&mut self.1, TICK);
        }
    }

    /// Whether a clip opens. One that does is played to its end, and either way the round goes on.
    fn opens(&mut self, clip: EncodedClip) -> bool {
        self.send(&ServerMessage::Clip(clip));
        let effects = self.1.take_clip().map(|mut clip| play::<Shooter>(&mut clip.viewer));
        assert_eq!(self.1.ended(), None);
        effects.is_some()
    }
}

fn with_replay(replay: Vec<u8>) -> EncodedClip {
    EncodedClip { replay, ..SAMPLE.1.clone() }
}

/// The sample's first frame and its keyframe, at that tick and changed so.
fn part(tick: u32, change: impl FnOnce(&mut Keyframe<Shooter>, &mut Frame<Shooter>)) -> Part<Shooter> {
    let Part { keyframe, frames } = unpack::<Shooter>(&SAMPLE.1.replay);
    let mut keyframe = keyframe.unwrap();
    let mut frame = Frame { tick: Tick(tick), seats: frames[0].seats.clone(), ..Frame::default() };
    change(&mut keyframe, &mut frame);
    Part { keyframe: Some(keyframe), frames: vec![frame.into()] }
}

fn clip_of(header: Header, parts: impl IntoIterator<Item = Part<Shooter>>) -> EncodedClip {
    let parts = parts.into_iter().flat_map(|part| part.to_raw().encode());
    with_replay(encode_opening(&header).into_iter().chain(parts).collect())
}

/// A clip of two parts, whose second is changed so. A reader that looked only at the first would open it.
fn ending_in(tick: u32, change: impl FnOnce(&mut Frame<Shooter>)) -> EncodedClip {
    let second = Part { keyframe: None, ..part(tick, |_, frame| change(frame)) };
    clip_of(Header::of::<Shooter>(), [part(10, |_, _| {}), second])
}

#[test]
fn a_damaged_clip_is_dropped() {
    let sample = &SAMPLE.1.replay;
    assert!(Session::open().opens(with_replay(sample.clone())));
    for index in (0..sample.len()).step_by(97) {
        let mut flipped = sample.clone();
        flipped[index] ^= 4;
        let mut session = Session::open();
        assert!(!session.opens(with_replay(flipped)));
        assert!(!session.opens(with_replay(sample[..index].into())));
    }
}

#[test]
fn a_well_formed_clip_that_is_over_a_limit_or_is_not_of_this_round_is_dropped() {
    let entities =
        |count: usize| (0..count as u16).map(|index| (EntityId { index, generation: 0 }, <_>::default()));
    assert!(
        Session::open().opens(ending_in(310, |frame| frame.entities.extend(entities(MAX_CLIP_ENTITIES))))
    );

    let header = Header::of::<Shooter>;
    let other_file = sortie_core::Attachment::new(FileId::of(b"another"), std::sync::Arc::new(()));
    let other_map = MapChoice::from_file("another".into(), other_file);
    for (fault, clip) in [
        ("too long", ending_in(311, |_| {})),
        ("endless", ending_in(u32::MAX, |_| {})),
        ("crowded", ending_in(12, |frame| frame.entities.extend(entities(MAX_CLIP_ENTITIES + 1)))),
        ("empty", ending_in(12, |frame| frame.seats.clear())),
        ("two seats", ending_in(12, |frame| frame.seats.push((PlayerId(200), <_>::default())))),
        ("another seat", EncodedClip { player: PlayerId(200), ..SAMPLE.1.clone() }),
        ("too large", with_replay([SAMPLE.1.replay.clone(), encode_map(&[1; MAX_CLIP_BYTES])].concat())),
        ("two keyframes", clip_of(header(), [10, 12].map(|tick| part(tick, |_, _| {})))),
        ("another game", clip_of(Header { game: "flight".into(), ..header() }, [part(10, |_, _| {})])),
        ("another file", clip_of(header(), [part(10, |keyframe, _| keyframe.setup.map = other_map)])),
    ] {
        assert!(!Session::open().opens(clip), "{fault}");
    }
}

#[test]
fn a_client_keeps_only_the_newest_clip_and_shows_none_while_its_round_loads() {
    let mut session = Session::open();
    for kind in [ClipKind::KillCam, ClipKind::KillCam, ClipKind::BestMoment] {
        session.send(&ServerMessage::Clip(EncodedClip { kind, ..SAMPLE.1.clone() }));
    }
    assert_eq!(session.1.take_clip().unwrap().kind, ClipKind::BestMoment);
    assert!(session.1.take_clip().is_none());
    assert!(!Session::loading().opens(SAMPLE.1.clone()));
}

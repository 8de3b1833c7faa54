//! A real room's rounds, through the relay and a client's feed to its viewer.

use std::time::Duration;

use serde_json::json;
use sortie_core::{Loaded, SetupError, TICK_HZ};
use sortie_games::ModeName;
use sortie_netclient::{
    DownloadProgress, FeedError, FeedInput, LiveFeed, MAX_FETCH_BYTES, MapSource, ReplayFetch, RequiredFile,
    Viewer,
};
use sortie_protocol::Phase;
use sortie_protocol::feed::FeedMessage;
use sortie_replay::{Header, encode_ending, encode_map, encode_opening};
use sortie_server::{
    Config, RecordingItem, RecordingReceiver, Relay, RelayCursor, RoomConfig, recording_channel,
};
use sortie_shooter::Shooter;
use sortie_tests::{Guest, Sim};

use crate::tunings;

const DELAY: Duration = Duration::from_secs(6);
const FRAME: Duration = Duration::from_millis(100);

/// The rounds here are on built-in maps.
struct NoMaps;

impl MapSource for NoMaps {
    fn poll(&mut self, _: RequiredFile) -> Option<Result<Loaded, SetupError>> {
        panic!("the map is built in");
    }

    fn progress(&self) -> Option<DownloadProgress> {
        None
    }
}

/// A deathmatch of two, and one spectator.
struct Watched {
    sim: Sim,
    recordings: RecordingReceiver,
    relay: Relay,
    cursor: RelayCursor,
    input: FeedInput,
    feed: LiveFeed,
    viewer: Option<Viewer>,
}

impl Watched {
    fn with_rounds_of(seconds: u32) -> Self {
        let tunings = tunings(&[("/shooter/deathmatch/time_limit_ticks", json!(seconds * TICK_HZ))]);
        let room = RoomConfig::for_mode(ModeName::Deathmatch, Some("foundry"), &tunings).unwrap();
        let (sender, recordings) = recording_channel();
        let config = Config::new(vec![RoomConfig { bots: 2, ..room }], 1);
        let mut sim = Sim::new(Config { recordings: Some(sender), ..config });
        sim.join(Guest::person("Ada").on_autopilot());
        let (feed, input) = LiveFeed::with_input(&sortie_games::games(), NoMaps);
        Self {
            sim,
            recordings,
            relay: Relay::new(DELAY),
            cursor: RelayCursor::default(),
            input,
            feed,
            viewer: None,
        }
    }

    /// Lets a frame pass on the server and on the spectator's connection.
    fn play_unseen(&mut self) {
        self.sim.run(FRAME.as_secs_f64());
        let now = self.sim.now();
        for (_, item) in self.recordings.try_iter() {
            match item {
                RecordingItem::Start(start) => {
                    self.relay.begin_round(now, &encode_opening(&start.header), None, start.has_secrets);
                }
                RecordingItem::Part(part) => {
                    let part = part.into_raw();
                    let last_tick = part.frames.last().unwrap().tick;
                    self.relay.add_part(now, &part.encode(), part.keyframe.is_some(), last_tick);
                }
                RecordingItem::End(ending) => self.relay.end_round(now, &encode_ending(&ending)),
            }
        }
        for piece in self.relay.read(now, &mut self.cursor).unwrap().concat().chunks(101) {
            assert!(self.input.receive(piece));
        }
    }

    /// Also draws the frame.
    fn play(&mut self) -> Option<&Viewer> {
        self.play_unseen();
        match &mut self.viewer {
            Some(viewer) => self.feed.update(viewer, FRAME).unwrap(),
            None => self.viewer = self.feed.take_viewer().unwrap(),
        }
        self.viewer.as_ref()
    }
}

#[test]
fn a_spectator_sees_a_whole_round_late_and_smoothly_then_its_results_and_then_the_next() {
    let mut watched = Watched::with_rounds_of(14);
    watched.sim.until_playing();
    let began_at = watched.sim.now();
    let mut positions = Vec::new();
    let mut results_frames = 0;
    while watched.play().is_none_or(|viewer| viewer.serial() == 1) {
        let played = watched.sim.now() - began_at;
        assert!(played.as_secs() < 60, "the second round never showed");
        let Some(viewer) = &watched.viewer else { continue };
        assert!(viewer.position() / f64::from(TICK_HZ) <= (played - DELAY).as_secs_f64());
        if matches!(viewer.room().phase, Phase::Results { .. }) {
            results_frames += 1;
        } else if viewer.position() > 1.0 {
            assert!(viewer.view::<Shooter>().is_some());
            positions.push(viewer.position());
        }
    }
    assert_eq!(watched.feed.delay(), DELAY);
    assert!(positions[0] < 10.0 && positions[positions.len() - 1] > 830.0, "{positions:?}");
    assert!(positions.windows(2).all(|pair| (pair[1] - pair[0] - 6.0).abs() < 0.01), "{positions:?}");
    assert!(results_frames >= 30, "{results_frames}");
}

#[test]
fn a_feed_that_nobody_draws_keeps_little_and_goes_on_from_the_present() {
    let mut watched = Watched::with_rounds_of(600);
    while watched.play().is_none() {}
    for _ in 0..450 {
        watched.play_unseen();
    }
    watched.play();
    let viewer = watched.play().unwrap();
    assert_eq!(viewer.serial(), 2, "what had piled up was dropped for a keyframe");
    assert!(viewer.position() > f64::from(40 * TICK_HZ), "{}", viewer.position());
    assert!(viewer.view::<Shooter>().is_some());
}

#[test]
fn a_server_that_sends_no_keyframe_cannot_fill_a_spectators_memory() {
    let (mut feed, mut input) = LiveFeed::with_input(&sortie_games::games(), NoMaps);
    let opening = FeedMessage::Opening { delay_ms: 0, bytes: encode_opening(&Header::of::<Shooter>()) };
    assert!(input.receive(&opening.encode()));
    let mebibyte = FeedMessage::Part { has_keyframe: true, bytes: encode_map(&vec![1; 1 << 20]) }.encode();
    assert_eq!((0..100).take_while(|_| input.receive(&mebibyte)).count(), 63);
    assert!(matches!(feed.take_viewer(), Err(FeedError::Unreadable(_))));
}

#[test]
fn a_fetch_reports_its_progress_and_takes_no_more_than_was_announced_or_is_allowed() {
    let fetch = |messages: &[FeedMessage]| {
        let (mut fetch, mut input) = ReplayFetch::with_input();
        input.receive(&messages.iter().flat_map(FeedMessage::encode).collect::<Vec<_>>());
        drop(input);
        (fetch.progress().map(|progress| progress.received), fetch.poll().unwrap())
    };
    let [size, half] = [FeedMessage::FileSize(4), FeedMessage::FileData(vec![7; 2])];
    assert!(
        matches!(fetch(&[size.clone(), half.clone(), half.clone()]), (Some(4), Ok(file)) if file == [7; 4])
    );
    assert!(matches!(fetch(&[size.clone(), half.clone()]), (Some(2), Err(FeedError::Lost))));
    assert!(matches!(fetch(&[size, FeedMessage::FileData(vec![7; 5])]).1, Err(FeedError::Unreadable(_))));
    assert!(matches!(fetch(&[half]).1, Err(FeedError::Unreadable(_))));
    let too_large = fetch(&[FeedMessage::FileSize(MAX_FETCH_BYTES + 1)]).1.unwrap_err().to_string();
    assert!(
        too_large.starts_with("That replay has 257 MiB, and the game fetches at most 256 MiB"),
        "{too_large}"
    );

    let (fetch, mut input) = ReplayFetch::with_input();
    drop(fetch);
    assert!(!input.receive(&FeedMessage::FileSize(4).encode()), "a fetch that is dropped hangs up");
}

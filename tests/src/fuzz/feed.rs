//! Fuzzes a watcher's two ends: the requests that a server reads, and the feed that a client does.

use std::time::Duration;

use serde_json::json;
use sortie_core::{Loaded, SetupError};
use sortie_games::ModeName;
use sortie_netclient::{DownloadProgress, FeedError, LiveFeed, MapSource, ReplayFetch, RequiredFile, Viewer};
use sortie_protocol::feed::{FeedMessage, FeedStatus, WatchDocument};
use sortie_protocol::{MAX_NOTICE_CHARS, Reason, VERSION};
use sortie_replay::{Ending, Replay, encode_ending, encode_opening};
use sortie_server::password_in;
use tungstenite::http::header::AUTHORIZATION;
use tungstenite::http::{HeaderMap, HeaderValue};

use super::assert_is_text;
use super::replay::record;
use super::script::{join, step, steps};

/// The next bytes of a feed, which is read both as a room's and as a replay's.
const FEED: u8 = 0;
/// A renderer's frame, which lasts for a tenth of a second for each of its bytes.
const FRAME: u8 = 1;
/// A watcher's sealed document.
const REQUEST: u8 = 2;
/// The value of an `Authorization` header.
const CREDENTIALS: u8 = 3;

/// A server that has none of the maps that it names.
struct MissingMaps;

impl MapSource for MissingMaps {
    fn poll(&mut self, _: RequiredFile) -> Option<Result<Loaded, SetupError>> {
        Some(Err(SetupError("its map cannot be downloaded".into())))
    }

    fn progress(&self) -> Option<DownloadProgress> {
        None
    }
}

pub(super) fn run(bytes: &[u8]) {
    let (mut fetch, mut fetch_input) = ReplayFetch::with_input();
    let (mut feed, mut feed_input) = LiveFeed::with_input(&sortie_games::games(), MissingMaps);
    let mut viewer = None;
    for (kind, body) in steps(bytes) {
        match kind {
            FEED => {
                feed_input.receive(body);
                fetch_input.receive(body);
            }
            FRAME => {
                let elapsed = Duration::from_millis(100 * body.len() as u64);
                if let Err(error) = draw(&mut feed, &mut viewer, elapsed) {
                    return assert_is_sentence(&error);
                }
            }
            REQUEST => _ = serde_json::from_slice::<WatchDocument>(body),
            CREDENTIALS => {
                let Ok(value) = HeaderValue::from_bytes(body) else { continue };
                let password = password_in(&HeaderMap::from_iter([(AUTHORIZATION, value)]));
                assert!(password.is_none_or(|password| password.len() < body.len()));
            }
            _ => {}
        }
    }
    drop(fetch_input);
    match fetch.poll().expect("a fetch ends with its connection") {
        Ok(file) => assert_eq!(Some(file.len() as u64), fetch.progress().map(|progress| progress.size)),
        Err(error) => assert_is_sentence(&error),
    }
}

fn draw(feed: &mut LiveFeed, viewer: &mut Option<Viewer>, elapsed: Duration) -> Result<(), FeedError> {
    match viewer {
        Some(viewer) => feed.update(viewer, elapsed)?,
        None => *viewer = feed.take_viewer()?,
    }
    assert!(viewer.as_ref().is_none_or(|viewer| viewer.position().is_finite()));
    Ok(())
}

fn assert_is_sentence(error: &FeedError) {
    assert_is_text(&error.to_string(), 2 * MAX_NOTICE_CHARS);
}

pub(super) fn seeds() -> Vec<Vec<u8>> {
    let file = record((ModeName::Flight, None));
    let mut replay = Replay::from_bytes(file.clone()).expect("it was just recorded");
    let mut place = replay.start_for(Default::default()).expect("it has a keyframe");
    let part = replay.next_part(&mut place).ok().flatten().expect("it has a part");
    let round = [
        FeedMessage::Status(FeedStatus::StartsIn { seconds: 3 }),
        FeedMessage::Opening { delay_ms: 20_000, bytes: encode_opening(replay.header()) },
        FeedMessage::Part { has_keyframe: true, bytes: part.encode() },
        FeedMessage::Ending(encode_ending(&Ending::default())),
    ];
    let with_frames = |messages: &[FeedMessage]| {
        let steps = messages.iter().flat_map(|message| [step(FEED, &message.encode()), step(FRAME, &[0; 9])]);
        join(&steps.collect::<Vec<_>>())
    };
    let request =
        json!({"watch": {"version": VERSION, "room": "ctf", "replay": "a.sortie", "password": "x"}});
    vec![
        with_frames(&[round.clone(), round].concat()),
        with_frames(&[FeedMessage::Refused(Reason::Kicked { note: "Go".into() }.into())]),
        join(
            &[FeedMessage::FileSize(file.len() as u64), FeedMessage::FileData(file)]
                .map(|it| step(FEED, &it.encode())),
        ),
        step(REQUEST, request.to_string().as_bytes()),
        step(CREDENTIALS, b"Basic OnNlc2FtZQ=="),
    ]
}

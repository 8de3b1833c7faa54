//! Who may spectate, and what they see.

use std::time::{Duration, Instant};

use serde_json::json;
use sortie_flight::Flight;
use sortie_netclient::{FeedStatus, FileFetcher, LiveFeed, Viewer};
use sortie_protocol::feed::{FeedMessage, FeedRequest};
use sortie_protocol::{Reason, VERSION};
use sortie_shooter::Shooter;
use sortie_tests::{Finished, Guest, Served, eventually, server_command};

use super::{PASSWORD, holds, play, request, serve_own_map, visit, watch_from};
use crate::admin::http;
use crate::dialler;

fn spectate(served: &Served, password: Option<&str>, files: FileFetcher) -> LiveFeed {
    dialler(served.address).contact().unwrap().spectate(None, password, &sortie_games::games(), files)
}

/// Draws frames until the condition holds of the viewer.
#[track_caller]
fn watch_until(feed: &mut LiveFeed, viewer: &mut Option<Viewer>, holds: impl Fn(&Viewer) -> bool) {
    let mut drawn_at = Instant::now();
    eventually(|| {
        let elapsed = std::mem::replace(&mut drawn_at, Instant::now()).elapsed();
        match viewer {
            Some(viewer) => feed.update(viewer, elapsed).unwrap(),
            None => *viewer = feed.take_viewer().unwrap(),
        }
        viewer.as_ref().is_some_and(&holds)
    });
}

#[test]
fn the_desktop_follows_a_full_locked_room_late_from_the_hosts_map_to_the_next_mode_until_it_is_banned() {
    let folder = tempfile::tempdir().unwrap();
    let args = format!("--max-players 1 --password {PASSWORD} --spectator-delay-seconds 2");
    let served = serve_own_map(folder.path(), &args);
    let mut feed = spectate(&served, Some(PASSWORD), FileFetcher::new(Some(folder.path())));
    eventually(|| feed.status() == Some(FeedStatus::NobodyPlaying));
    let status = served.admin("status --json").json(0);
    assert_eq!(status["spectators"], json!([{"room": "deathmatch", "address": "127.0.0.1"}]));
    assert_eq!(status["players"], json!([]));
    assert!(served.admin("status").stdout.contains("1 spectating, from 127.0.0.1"));
    let metrics = || http(served.admin, "GET /metrics", "").1;
    assert!(metrics().contains("sortie_spectators{room=\"deathmatch\"} 1"));

    let _ada = play(&served, "Ada");
    let mut viewer = None;
    watch_until(&mut feed, &mut viewer, |viewer| viewer.view::<Shooter>().is_some());
    assert_eq!(feed.delay(), Duration::from_secs(2));
    assert_eq!(folder.path().join("downloads").read_dir().unwrap().count(), 1);
    let mut latecomer = spectate(&served, Some(PASSWORD), FileFetcher::new(None));
    watch_until(&mut latecomer, &mut None, |viewer| {
        viewer.room().standings().iter().any(|(it, _)| it.name == "Ada")
    });
    drop(latecomer);
    eventually(|| metrics().contains("sortie_spectators{room=\"deathmatch\"} 1"));

    let map = viewer.as_ref().unwrap().replay().header().map_file.unwrap();
    served.admin("mode flight --json").json(0);
    assert_eq!(visit(&served, &format!("/v1/maps/{}", hex::encode(map.sha256))).status, 200);
    watch_until(&mut feed, &mut viewer, |viewer| viewer.view::<Flight>().is_some());
    assert_eq!(feed.delay(), Duration::ZERO);

    served.admin("ban 127.0.0.1 --json").json(0);
    let mut error = None;
    eventually(|| {
        error = feed.update(viewer.as_mut().unwrap(), Duration::ZERO).err();
        error.is_some()
    });
    assert_eq!(error.unwrap().to_string(), "You are banned from this server.");
    eventually(|| metrics().contains("sortie_spectators{room=\"deathmatch\"} 0"));
}

#[test]
fn by_default_a_deathmatch_is_held_back_and_a_listener_learns_no_password_and_nothing_of_the_feed() {
    let served = Served::start(&format!("--mode deathmatch --map foundry --bots 0 --password {PASSWORD}"));
    let _ada = play(&served, "Ada");
    let mut tab = watch_from(1, &served, request());
    let mut status = None;
    while status.is_none() {
        match tab.next_message().unwrap() {
            FeedMessage::Status(FeedStatus::StartsIn { seconds }) => status = Some(seconds),
            FeedMessage::Status(_) => {}
            early => panic!("{early:?}"),
        }
    }
    assert!(status <= Some(22), "{status:?}");
    let recording = tab.socket.0.get_ref().recording.clone();
    let wire = [recording.up, recording.down, recording.messages_up.concat()].concat();
    assert!(holds(&wire, b"/v1/play") && !holds(&wire, PASSWORD.as_bytes()) && !holds(&wire, b"starts_in"));
}

#[test]
fn a_spectator_meets_the_checks_of_a_join_and_the_caps() {
    let limits = "--max-spectators 2 --address-clients 1 --address-guesses 1";
    let served = Served::start(&format!("--mode flight --password {PASSWORD} {limits}"));
    let refusal = |host, request| watch_from(host, &served, request).refusal();
    let newer = FeedRequest { version: VERSION + 1, ..request() };
    assert_eq!(refusal(2, newer), Some(Reason::Version { client: VERSION + 1, server: VERSION }));
    assert_eq!(refusal(2, FeedRequest { password: None, ..request() }), Some(Reason::PasswordNeeded));
    let elsewhere = FeedRequest { room: Some("attic".into()), ..request() };
    assert!(matches!(refusal(2, elsewhere), Some(Reason::NoSuchRoom { .. })));
    served.admin("ban 127.0.0.9 --json").json(0);
    assert!(matches!(refusal(9, request()), Some(Reason::Banned { .. })));

    // A spectator's wrong guess is one that a player at that address no longer has.
    let mut guesser = spectate(&served, Some("guess"), FileFetcher::new(None));
    let mut error = None;
    eventually(|| {
        error = guesser.take_viewer().err();
        error.is_some()
    });
    assert_eq!(error.unwrap().refusal().unwrap().reason, Some(Reason::PasswordWrong));
    let mut join = Guest::person("Eve").request;
    join.password = Some(PASSWORD.into());
    let refused = dialler(served.address).join(&join).err().unwrap().to_string();
    assert!(refused.starts_with("Too many wrong passwords"), "{refused}");

    let mut first = watch_from(2, &served, request());
    assert_eq!(first.refusal(), None);
    assert_eq!(refusal(2, request()), Some(Reason::AddressSpectatorsFull { spectators: 1 }));
    let mut second = watch_from(3, &served, request());
    assert_eq!(second.refusal(), None);
    assert_eq!(refusal(4, request()), Some(Reason::SpectatorsFull { spectators: 2 }));

    // A spectator has nothing to say, and loses their place by trying.
    first.socket.send(b"chat");
    first.socket.until_closed();
    eventually(|| refusal(4, request()).is_none());
}

#[test]
fn a_host_can_turn_spectators_off_and_is_told_the_range_of_each_setting() {
    let served = Served::start("--mode flight --max-spectators 0");
    assert_eq!(watch_from(1, &served, request()).refusal(), Some(Reason::NoSpectators));
    let _ada = play(&served, "Ada");
    assert_eq!(visit(&served, "/v1/matches").json()["live"], json!([]));
    for (args, range) in [("--max-spectators 513", "0 to 512"), ("--spectator-delay-seconds -1", "0 to 600")]
    {
        assert!(Finished::of(&mut server_command(args)).stderr.contains(range), "{args}");
    }
}

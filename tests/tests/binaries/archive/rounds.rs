//! What a round leaves behind, however it ends.

use std::fs;
use std::io::Read;
use std::net::Ipv4Addr;
use std::path::Path;

use flate2::read::DeflateDecoder;
use serde_json::{Value, json};
use sortie_games::ModeName;
use sortie_netclient::Notice;
use sortie_protocol::Phase;
use sortie_replay::{ReplayFolder, ReplayState, open_file};
use sortie_server::{ArchiveSettings, Config, Host, Listen, RoomConfig, Server, Tunings, hosted_data_dir};
use sortie_tests::{Guest, Served, eventually, server_command, write_map};

use super::{LONG_ROUND, matches, read_replay, recording_in, replay_of, wait_for_play, watch};
use crate::admin::{CLEANED_NAME, HOSTILE_NAME, http};
use crate::{dialler, join, number, wait_for};

/// A replay's bytes, and then every payload that is packed in them.
fn unpacked(file: &Path) -> Vec<u8> {
    const SIGNATURE_BYTES: usize = 10;
    const HEAD_BYTES: usize = 21;
    let bytes = fs::read(file).unwrap();
    let (mut all, mut rest) = (bytes.clone(), &bytes[SIGNATURE_BYTES..]);
    while let Some(head) = rest.split_off(..HEAD_BYTES) {
        let payload = rest.split_off(..u32::from_le_bytes(head[9..13].try_into().unwrap()) as usize).unwrap();
        if head[0] != b'T' {
            DeflateDecoder::new(payload).read_to_end(&mut all).unwrap();
        }
    }
    all
}

fn line_of<'a>(record: &'a Value, name: &str) -> &'a Value {
    record["players"].as_array().unwrap().iter().find(|line| line["name"] == name).unwrap()
}

#[test]
fn a_round_leaves_a_replay_and_a_record_that_agree_with_what_its_player_saw() {
    let served = Served::start("--mode deathmatch --map foundry --bots 8 --score-limit 1");
    let player = join(served.address, Guest::person(HOSTILE_NAME));
    let mut shown = Vec::new();
    wait_for(&player, |client| {
        let line = |(member, it): &(sortie_protocol::Member, sortie_protocol::Standing)| {
            json!([member.name, it.score.points, it.score.tallies])
        };
        shown = client.room().standings().into_iter().map(line).collect();
        matches!(client.room().phase, Phase::Results { .. })
    });
    drop(player);

    let record = matches(&served, 1).remove(0);
    let line =
        |it: &Value| json!([it["name"], it["points"], [it["tallies"]["kills"], it["tallies"]["deaths"]]]);
    assert_eq!(record["players"].as_array().unwrap().iter().map(line).collect::<Vec<_>>(), shown);
    let winner = if shown[0][1] == shown[1][1] { &Value::Null } else { &shown[0][0] };
    assert_eq!((&record["winner"], &line_of(&record, CLEANED_NAME)["kind"]), (winner, &json!("person")));
    let time = record["started"].as_str().unwrap().replace('T', "-").replace([':', 'Z'], "");
    assert_eq!(record["replay"], format!("{time}-deathmatch-foundry.sortie"));

    let file = replay_of(&served, &record);
    let report = read_replay(&file).json(0);
    for field in ["room", "mode", "map", "started", "seconds", "result", "winner", "replay", "players"] {
        assert!(report.get(field).is_some() && report[field] == record[field], "{field} in {report}");
    }
    assert!((watch(&file) - number(&record, "seconds")).abs() < 0.3 && report["cut_short"] == false);
    let metrics = http(served.admin, "GET /metrics", "").1;
    let bytes = format!("sortie_replay_bytes_total {}\n", file.metadata().unwrap().len());
    assert!(metrics.contains(&bytes) && metrics.contains("sortie_recording_failures_total 0\n"), "{metrics}");

    fs::remove_file(file).unwrap();
    assert_eq!([&record["replay_deleted"], &matches(&served, 1)[0]["replay_deleted"]], [false, true]);
    assert!(served.admin("matches").stdout.contains("which has since been deleted"));
}

#[test]
fn sigterm_ends_the_files_properly_and_they_hold_no_address_password_key_or_chat() {
    let [password, chat] = ["open-sesame-91", "meet me by the furnace"];
    let mut served = Served::start(&format!("{LONG_ROUND} --password {password}"));
    let [ada, bob] = ["Ada", "Bob"].map(|name| {
        let mut guest = Guest::person(name).resuming();
        guest.request.password = Some(password.into());
        join(served.address, guest)
    });
    let file = recording_in(&served.data_dir).path;
    wait_for_play(&bob);
    bob.with(|client, _| client.say(chat));
    let is_chat = |notice: &Notice| format!("{notice:?}").contains(chat);
    wait_for(&ada, |client| client.take_notices().iter().any(is_chat));
    drop(bob);
    wait_for(&ada, |client| client.room().standings().iter().all(|(member, _)| member.name != "Bob"));
    // A client shows its key only when it tries to come back.
    let resume = ada.with(|client, now| {
        client.on_carrier_closed();
        client.update(now, |_| {});
        client.take_resume_request()
    });
    served.process.signal("TERM");
    assert_eq!(served.process.finish().code, Some(0));

    let stored = fs::read(served.data_dir.join("matches.jsonl")).unwrap();
    let record: Value = serde_json::from_slice(&stored).unwrap();
    assert_eq!((&record["result"], replay_of(&served, &record)), (&json!("abandoned"), file.clone()));
    assert_eq!(["Ada", "Bob"].map(|name| &line_of(&record, name)["left_early"]), [false, true]);
    let report = read_replay(&file).json(0);
    assert_eq!((&report["players"], &report["cut_short"]), (&record["players"], &json!(false)));

    let contents = [unpacked(&file), stored].concat();
    let holds = |text: &[u8]| contents.windows(text.len()).any(|window| window == text);
    assert!(unpacked(&file).windows(5).any(|window| window == b"\"Ada\""), "it has been unpacked");
    let key = resume.unwrap().resume.unwrap();
    let token = fs::read_to_string(served.data_dir.join("admin.token")).unwrap();
    for secret in [password, chat, "127.0.0.1", &key, token.trim()] {
        assert!(!holds(secret.as_bytes()), "{secret}");
    }
    assert!(!holds(&hex::decode(key).unwrap()));
}

#[test]
fn after_kill_9_a_replay_plays_up_to_its_last_seconds_and_can_be_kept() {
    let mut served = Served::start(LONG_ROUND);
    let _ada = join(served.address, Guest::person("Ada"));
    let recording = recording_in(&served.data_dir);
    let keep = format!("keep {}", recording.name);
    assert!(served.admin(&keep).complaint().ends_with("its round is still being played."));
    // Each part reaches the disk as it is made, and not when a buffer fills or the round ends.
    let last_tick = || open_file(&recording.path).unwrap().last_tick().unwrap();
    let first = last_tick();
    eventually(|| last_tick() > first);
    let written_s = f64::from(last_tick().0) / f64::from(sortie_core::TICK_HZ);
    served.restart();

    let report = read_replay(&recording.path).json(0);
    assert_eq!((&report["cut_short"], &report["result"]), (&json!(true), &json!("unknown")));
    assert!(number(&report, "seconds") > written_s - 0.01 && watch(&recording.path) > written_s - 0.3);
    assert_eq!(report["players"].as_array().unwrap().len(), 3);
    assert_eq!(line_of(&report, "Ada")["left_early"], false);
    let state = || ReplayFolder::of(&served.data_dir).list().unwrap()[0].state;
    assert_eq!(state(), ReplayState::Recorded);
    assert!(served.admin(&keep).stdout.starts_with("Kept "));
    assert_eq!(state(), ReplayState::Kept);
}

#[test]
fn a_replay_on_a_hosts_own_map_plays_beside_that_map_and_once_it_is_kept_anywhere() {
    let folder = tempfile::tempdir().unwrap();
    let map = write_map(folder.path());
    let served = Served::by(server_command("--bind 127.0.0.1 --port 0 --mode deathmatch --map").arg(&map));
    let ada = join(served.address, Guest::person("Ada"));
    let file = recording_in(&served.data_dir).path;
    drop(ada);
    assert!(matches(&served, 1)[0]["replay"].as_str().unwrap().ends_with("-deathmatch-open-field.sortie"));
    assert!(watch(&file) > 1.0);
    fs::remove_file(map).unwrap();

    let copy = folder.path().join("copy.sortie");
    fs::copy(&file, &copy).unwrap();
    assert_eq!([&file, &copy].map(|file| read_replay(file).json(0)["map_missing"].take()), [false, true]);
    assert!(served.admin(&format!("keep {}", copy.display())).complaint().contains("no such replay"));
    served.admin(&format!("keep --json {}", file.display())).json(0);
    fs::copy(&file, &copy).unwrap();
    assert_eq!(watch(&copy), watch(&file));
}

#[test]
fn solo_play_and_a_hosted_game_share_the_players_replays_and_each_have_their_own_records() {
    let data = tempfile::tempdir().unwrap();
    let start = |data_dir| {
        let room = RoomConfig::for_mode(ModeName::Crypt, None, &Tunings::default()).unwrap();
        let archive = Some(ArchiveSettings::new(data.path().into(), 1));
        let listen =
            Listen { bind: Some(Ipv4Addr::LOCALHOST.into()), data_dir, archive, ..Listen::default() };
        Host::start(Server::recorded(Config::new(vec![room], 1)).unwrap(), &listen).unwrap()
    };
    let hosts = [None, Some(hosted_data_dir(data.path()))].map(start);
    let hosts = hosts.map(|host| (join(host.local_address(), Guest::person("Ada")), host));
    let folder = ReplayFolder::of(data.path());
    eventually(|| folder.list().unwrap().len() == 2);
    for (player, host) in hosts {
        // A solo game is paused while its menu is open, which is where its player quits.
        host.set_paused(true);
        drop(host);
        drop(player);
    }

    let names = [data.path().into(), hosted_data_dir(data.path())].map(|folder| {
        let record: Value = serde_json::from_slice(&fs::read(folder.join("matches.jsonl")).unwrap()).unwrap();
        record["replay"].as_str().unwrap().to_owned()
    });
    let listed = folder.list().unwrap();
    for name in &names {
        let entry = listed.iter().find(|entry| entry.name == *name).unwrap();
        assert!(entry.state == ReplayState::Recorded && entry.summary.as_ref().unwrap().ending.is_some());
    }

    // The guests of a hosted game are given its replays, and none of what its host plays alone.
    let host = start(Some(hosted_data_dir(data.path())));
    let is_given = |name: String| {
        let mut fetch = dialler(host.local_address()).contact().unwrap().fetch_replay(&name, None);
        let mut answer = None;
        eventually(|| {
            answer = fetch.poll();
            answer.is_some()
        });
        answer.unwrap().is_ok()
    };
    assert_eq!(names.map(is_given), [false, true]);
}

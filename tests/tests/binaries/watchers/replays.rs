//! Which replays a server gives out, and to whom.

use std::fs;

use sortie_netclient::FeedError;
use sortie_protocol::Reason;
use sortie_protocol::feed::{FeedMessage, FeedRequest};
use sortie_replay::Replay;
use sortie_tests::{Served, eventually, server_command};

use super::{PASSWORD, abandon_round, holds, play, request, serve_own_map, visit, watch_from};
use crate::dialler;
use crate::downloads::https;

fn fetch(served: &Served, name: &str, password: Option<&str>) -> Result<Vec<u8>, FeedError> {
    let mut fetch = dialler(served.address).contact().unwrap().fetch_replay(name, password);
    let mut result = None;
    eventually(|| {
        result = fetch.poll();
        result.is_some()
    });
    result.unwrap()
}

#[test]
fn only_a_finished_replay_in_the_folder_is_given_out_and_it_carries_the_hosts_map() {
    let folder = tempfile::tempdir().unwrap();
    let served = serve_own_map(folder.path(), "--bots 0");
    let _ada = play(&served, "Ada");
    let replays = served.data_dir.join("replays");
    let mut name = String::new();
    eventually(|| {
        let names =
            replays.read_dir().into_iter().flatten().map(|it| it.unwrap().file_name().into_string().unwrap());
        name = names.filter(|name| name.ends_with(".sortie")).collect();
        !name.is_empty()
    });
    let route = format!("/v1/replays/{name}");
    assert_eq!(visit(&served, &route).json()["code"], "no_such_replay");
    assert_eq!(
        fetch(&served, &name, None).unwrap_err().refusal().unwrap().reason,
        Some(Reason::NoSuchReplay)
    );
    assert!(!visit(&served, "/matches").text().contains(&name));

    assert_eq!(abandon_round(&served)["replay"], name);
    eventually(|| visit(&served, &route).status == 200);
    let answer = visit(&served, &route);
    assert_eq!(answer.header("content-disposition"), "attachment");
    assert_eq!(fetch(&served, &name, None).unwrap(), answer.body);
    let replay = Replay::from_bytes(answer.body.clone()).unwrap();
    assert!(replay.carries_map() && replay.ending().is_some());

    fs::write(served.data_dir.join("outside.sortie"), &answer.body).unwrap();
    std::os::unix::fs::symlink("../outside.sortie", replays.join("link.sortie")).unwrap();
    fs::write(replays.join("copy.txt"), &answer.body).unwrap();
    fs::write(replays.join("notes.sortie"), "This is no replay.").unwrap();
    let absolute = served.data_dir.join("outside.sortie").display().to_string();
    for name in
        ["../outside.sortie", &absolute, "../admin.token", "link.sortie", "copy.txt", "notes.sortie", "\0"]
    {
        let escaped: String = name.bytes().map(|byte| format!("%{byte:02x}")).collect();
        assert_eq!(visit(&served, &format!("/v1/replays/{escaped}")).status, 404, "{name}");
        let request = FeedRequest { replay: Some(name.into()), ..request() };
        assert_eq!(watch_from(1, &served, request).refusal(), Some(Reason::NoSuchReplay), "{name}");
    }
    served.admin("ban 127.0.0.1 --json").json(0);
    assert_eq!(visit(&served, &route).json()["code"], "banned");
}

#[test]
fn a_locked_server_gives_a_replay_only_for_a_password_that_no_listener_can_read() {
    let served = Served::start(&format!("--mode flight --password {PASSWORD}"));
    let _ada = play(&served, "Ada");
    let name = abandon_round(&served)["replay"].as_str().unwrap().to_owned();
    eventually(|| fetch(&served, &name, Some(PASSWORD)).is_ok());
    let file = fs::read(served.data_dir.join("replays").join(&name)).unwrap();
    let reason = |password| fetch(&served, &name, password).unwrap_err().refusal().unwrap().reason.clone();
    assert_eq!([None, Some("guess")].map(reason), [Reason::PasswordNeeded, Reason::PasswordWrong].map(Some));

    let download = || https().get(format!("https://{}/v1/replays/{name}", served.address));
    assert_eq!(download().send().unwrap().status(), 401);
    assert_eq!(download().basic_auth("", Some(PASSWORD)).send().unwrap().bytes().unwrap(), file);
    let overheard = visit(&served, &format!("/v1/replays/{name}"));
    assert_eq!((overheard.status, overheard.header("www-authenticate")), (403, ""));

    let mut tab = watch_from(2, &served, FeedRequest { replay: Some(name), ..request() });
    assert_eq!(tab.next_message(), Some(FeedMessage::FileSize(file.len() as u64)));
    let mut fetched = Vec::new();
    while let Some(FeedMessage::FileData(bytes)) = tab.next_message() {
        fetched.extend(bytes);
    }
    assert_eq!(fetched, file);
    let recording = tab.socket.0.get_ref().recording.clone();
    let wire = [recording.down, recording.messages_up.concat()].concat();
    assert!(!holds(&wire, PASSWORD.as_bytes()) && !holds(&wire, &file[..32]));
}

#[test]
fn an_open_server_shows_only_its_admin_what_was_played_behind_a_password_in_the_same_folder() {
    let locked = Served::start(&format!("--mode flight --password {PASSWORD}"));
    let mut command = server_command("--bind 127.0.0.1 --port 0 --mode crypt --data-dir");
    let mut open = Served::by(command.arg(&locked.data_dir));
    open.data_dir.clone_from(&locked.data_dir);
    let _players = [play(&open, "Bob"), play(&locked, "Ada")];
    let public = abandon_round(&open)["replay"].as_str().unwrap().to_owned();
    locked.admin("restart --json").json(0);
    let mut private = String::new();
    eventually(|| {
        let listed = open.admin("matches --json").json(0);
        let record = listed["matches"].as_array().unwrap().iter().find(|record| record["locked"] == true);
        private = record.and_then(|record| record["replay"].as_str()).unwrap_or_default().into();
        !private.is_empty()
    });

    for route in ["/v1/matches", "/matches"] {
        let answer = visit(&open, route);
        let text = answer.text();
        assert!(text.contains(&public) && !text.contains(&private) && !text.contains("Ada"), "{text}");
    }
    assert_eq!(visit(&open, &format!("/v1/replays/{private}")).json()["code"], "no_such_replay");
    let refused = fetch(&open, &private, Some(PASSWORD)).unwrap_err();
    assert_eq!(refused.refusal().unwrap().reason, Some(Reason::NoSuchReplay));
    assert!(fetch(&open, &public, None).is_ok() && fetch(&locked, &private, Some(PASSWORD)).is_ok());

    // The mark is in the file, so it holds for a copy that no record names.
    let replays = open.data_dir.join("replays");
    fs::copy(replays.join(private), replays.join("copy.sortie")).unwrap();
    assert_eq!(visit(&open, "/v1/replays/copy.sortie").status, 404);
}

//! Bans, and the file that stores them.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::sync::Mutex;

use sortie_netclient::Ended;
use sortie_protocol::RefusalCode;
use sortie_tests::{Guest, Served, eventually, server_command};

use crate::admin::{http_with, refusal};
use crate::{join, wait_for};

/// Starts a second server on the same data folder.
fn beside(first: &Served) -> Served {
    let mut command = server_command("--bind 127.0.0.1 --port 0 --mode flight --data-dir");
    let mut second = Served::by(command.arg(&first.data_dir));
    second.data_dir = first.data_dir.clone();
    second
}

#[test]
fn a_ban_outlives_a_kill_until_it_is_lifted() {
    let mut served = Served::start("--mode flight");
    let eve = join(served.address, Guest::person("Eve"));
    assert_eq!(served.admin("ban eve --reason Spam").stdout, "Banned 127.0.0.1/32, and kicked [\"Eve\"].\n");
    let notice = "You are banned from this server: Spam";
    wait_for(&eve, |client| client.ended() == Some(&Ended::Goodbye(notice.into())));
    assert!(served.admin("ban 192.0.2.0/24 --for 7days").stdout.starts_with("Banned 192.0.2.0/24 until 2"));
    assert!(served.admin("unban 192.0.2.7").complaint().ends_with("192.0.2.0/24 still covers it."));
    served.admin("ban 192.0.2.7 --json").json(0);
    assert!(served.admin("unban 192.0.2.7").stdout.ends_with("192.0.2.0/24 still covers it.\n"));

    served.restart();
    assert_eq!(refusal(&served), Some((RefusalCode::Banned, notice.into())));
    assert_eq!(served.admin("bans").stdout.lines().count(), 2);
    assert!(served.admin("unban Ada").complaint().contains("No ban"));
    served.admin("unban Eve --json").json(0);
    served.restart();
    assert_eq!(refusal(&served), None);
    assert!(served.admin("bans --json").json(0)["bans"][0]["until"].is_string());
}

#[test]
fn a_player_whose_game_has_died_is_listed_as_away_and_can_be_banned_by_name() {
    let served = Served::start("--mode flight");
    let bot = served.bots("");
    eventually(|| served.admin("status").stdout.contains("Rivet"));
    drop(bot);
    eventually(|| served.admin("status").stdout.contains(" away "));
    assert_eq!(served.admin("ban rivet").stdout, "Banned 127.0.0.1/32, and kicked [\"Rivet\"].\n");
    assert!(!served.admin("status").stdout.contains("Rivet"));
}

#[test]
fn a_ban_writes_over_neither_another_servers_nor_an_unfinished_edit() {
    let first = Served::start("--mode flight");
    let second = beside(&first);
    first.admin("ban 192.0.2.1 --json").json(0);
    second.admin("ban 192.0.2.2 --json").json(0);
    first.admin("unban 192.0.2.1 --json").json(0);
    let file = first.data_dir.join("bans.toml");
    let stored = std::fs::read_to_string(&file).unwrap();
    assert!(stored.contains("192.0.2.2") && !stored.contains("192.0.2.1"), "{stored}");

    std::fs::write(&file, "[[ban").unwrap();
    assert!(first.admin("ban 192.0.2.3").complaint().contains("bans.toml: line 1"));
    assert_eq!(std::fs::read(file).unwrap(), b"[[ban");
}

#[test]
fn a_shorter_ban_leaves_a_longer_one_as_it_is_and_says_so() {
    let served = Served::start("--mode flight");
    served.admin("ban 192.0.2.1 --reason Spam --json").json(0);
    assert!(
        served.admin("ban 192.0.2.1 --for 2s").stdout.starts_with("192.0.2.1/32 is banned already for ever")
    );
    let kept = serde_json::json!([{"address": "192.0.2.1/32", "name": "", "reason": "Spam", "until": null}]);
    assert_eq!(served.admin("bans --json").json(0)["bans"], kept);
}

#[test]
fn two_servers_on_one_data_folder_keep_every_ban_and_each_enforces_the_others() {
    let first = Served::start("--mode flight");
    let second = beside(&first);
    let token = std::fs::read_to_string(first.data_dir.join("admin.token")).unwrap();
    std::thread::scope(|scope| {
        for (network, admin) in [first.admin, second.admin].into_iter().enumerate() {
            let token = token.trim();
            scope.spawn(move || {
                for host in 0..100 {
                    let body = format!("{{\"target\": \"10.0.{network}.{host}\"}}");
                    assert_eq!(http_with(admin, "POST /v1/admin/ban", token, &body).0, 200);
                }
            });
        }
    });
    let stored = std::fs::read_to_string(first.data_dir.join("bans.toml")).unwrap();
    assert_eq!(stored.matches("[[ban]]").count(), 200);

    let eve = join(second.address, Guest::person("Eve"));
    first.admin("ban 127.0.0.1 --json").json(0);
    wait_for(&eve, |client| matches!(client.ended(), Some(Ended::Goodbye(why)) if why.contains("banned")));
    first.admin("unban 127.0.0.1 --json").json(0);
    eventually(|| refusal(&second).is_none());
}

#[test]
fn a_kill_while_bans_are_being_written_loses_none_that_was_confirmed() {
    let mut served = Served::start("--mode flight");
    let token = std::fs::read_to_string(served.data_dir.join("admin.token")).unwrap();
    let confirmed = Mutex::new(Vec::new());
    for lap in 0..5 {
        let admin = served.admin;
        let ban = |target: &String| {
            let (mut stream, mut answer) = (TcpStream::connect(admin).ok()?, String::new());
            let body = format!("{{\"target\": \"{target}\"}}");
            let head = format!("Authorization: Bearer {}\r\nContent-Length: {}", token.trim(), body.len());
            write!(stream, "POST /v1/admin/ban HTTP/1.1\r\n{head}\r\n\r\n{body}").ok()?;
            stream.read_to_string(&mut answer).ok().filter(|_| answer.contains("Banned"))
        };
        std::thread::scope(|scope| {
            for writer in 0..4 {
                let targets = (0..=255).map(move |last| format!("10.{lap}.{writer}.{last}/32"));
                let (ban, confirmed) = (&ban, &confirmed);
                scope.spawn(move || {
                    for it in targets.take_while(|it| ban(it).is_some()) {
                        confirmed.lock().unwrap().push(it);
                    }
                });
            }
            eventually(|| confirmed.lock().unwrap().len() > 20 * (lap + 1));
            served.process.signal("KILL");
        });
        served.restart();
        let kept = served.admin("bans").stdout;
        assert!(confirmed.lock().unwrap().iter().all(|target| kept.contains(target)));
        let files = served.data_dir.read_dir().unwrap().map(|file| file.unwrap());
        assert_eq!(
            files.filter(|file| file.metadata().unwrap().len() > 0).count(),
            3,
            "a draft is left over"
        );
    }
}

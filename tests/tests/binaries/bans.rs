//! Bans, and the file that keeps them.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::sync::Mutex;

use sortie_netclient::Ended;
use sortie_protocol::RefusalCode;
use sortie_tests::{Guest, Served, eventually, server_command};

use crate::admin::refusal;
use crate::{join, wait_for};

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
    let mut command = server_command("--bind 127.0.0.1 --port 0 --mode flight --data-dir");
    let mut second = Served::by(command.arg(&first.data_dir));
    second.data_dir = first.data_dir.clone();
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
                    targets
                        .take_while(|it| ban(it).is_some())
                        .for_each(|it| confirmed.lock().unwrap().push(it));
                });
            }
            eventually(|| confirmed.lock().unwrap().len() > 20 * (lap + 1));
            served.process.signal("KILL");
        });
        served.restart();
        let kept = served.admin("bans").stdout;
        assert!(confirmed.lock().unwrap().iter().all(|target| kept.contains(target)));
    }
}

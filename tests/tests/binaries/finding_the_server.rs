//! `admin --config` reaches the server that was started with that file, and no other.

use std::fs;
use std::net::{IpAddr, TcpListener};
use std::path::Path;

use sortie_tests::{Finished, Running, Served, server_command};

use crate::write;

/// The text of a config file with its own admin port and data folder.
fn config(name: &str) -> String {
    // Other tests take their free ports on 127.0.0.1, so one on this address stays free.
    let bind = IpAddr::from(if cfg!(target_os = "linux") { [127, 0, 0, 77] } else { [127, 0, 0, 1] });
    let port = TcpListener::bind((bind, 0)).unwrap().local_addr().unwrap().port();
    format!("name = '{name}'\nadmin_bind = '{bind}'\nadmin_port = {port}\ndata_dir = '{name}'\n")
}

/// A server command, as run by a user whose home folder is `home`.
fn as_user(home: &Path, args: &str, file: &Path) -> std::process::Command {
    let mut sortie = server_command(args);
    sortie.arg("--config").arg(file);
    let mut command = std::process::Command::new("env");
    command.args(["-u", "SORTIE_ADMIN_PORT", "-u", "XDG_DATA_HOME"]).arg(format!("HOME={}", home.display()));
    command.arg(sortie.get_program()).args(sortie.get_args());
    for (name, _) in sortie.get_envs() {
        command.env_remove(name);
    }
    command
}

fn serve(home: &Path, file: &Path) -> Served {
    Served::by(&mut as_user(home, "--bind 127.0.0.1 --port 0 --mode flight", file))
}

fn admin(home: &Path, args: &str, file: &Path) -> Finished {
    Running::start(&mut as_user(home, &format!("admin --json {args}"), file)).finish()
}

#[test]
fn whatever_happens_to_the_file_admin_reaches_its_server() {
    let folder = tempfile::tempdir().unwrap();
    let home = folder.path();
    let (ours, theirs) = (config("Ours"), config("Theirs"));
    let file = write(&folder, "ours.toml", &ours);
    let _servers = [serve(home, &file), serve(home, &write(&folder, "theirs.toml", &theirs))];
    let broken = format!("greeting = \"Hello\n{ours}[[room");
    for text in [Some(&*broken), Some(""), Some(&ours[..ours.len() / 2]), Some(&theirs), None] {
        match text {
            Some(text) => fs::write(&file, text).unwrap(),
            None => fs::remove_file(&file).unwrap(),
        }
        assert_eq!(admin(home, "health", &file).json(0)["healthy"], true, "{text:?}");
        let same_file = home.join("Ours/../ours.toml");
        assert_eq!(admin(home, "status", &same_file).json(0)["name"], "Ours", "{text:?}");
    }
}

#[test]
fn the_record_of_a_killed_server_is_not_followed_and_a_broken_file_is_not_guessed_at() {
    let folder = tempfile::tempdir().unwrap();
    let (home, other_home) = (folder.path(), &folder.path().join("other"));
    let text = config("Ours");
    let file = write(&folder, "ours.toml", &text);
    drop(serve(home, &file));
    let stranger = serve(other_home, &write(&folder, "theirs.toml", &text));
    fs::write(&file, "admin_port 7").unwrap();
    let refused = admin(home, "health", &file);
    assert!(refused.complaint().contains("ours.toml: line 1"), "{refused:?}");

    let flags = format!("--admin-bind {} --admin-port {}", stranger.admin.ip(), stranger.admin.port());
    assert_eq!(admin(home, &format!("health {flags}"), &file).json(0)["healthy"], true);
    assert!(admin(home, &format!("status {flags}"), &file).complaint().ends_with("and --data-dir"));
}

#[test]
fn of_two_servers_that_were_started_with_one_file_admin_takes_the_one_that_it_names_now() {
    let folder = tempfile::tempdir().unwrap();
    let home = folder.path();
    let file = write(&folder, "s.toml", config("First"));
    let _first = serve(home, &file);
    fs::write(&file, config("Second")).unwrap();
    let _second = serve(home, &file);
    assert_eq!(admin(home, "status", &file).json(0)["name"], "Second");
    fs::write(&file, "").unwrap();
    assert!(admin(home, "status", &file).complaint().starts_with("Several servers were started with"));
}

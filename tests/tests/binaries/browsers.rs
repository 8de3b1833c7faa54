//! Third-party server query tools, against the real server. `make test` installs them.

use std::process::Command;

use serde_json::{Value, json};
use sortie_netclient::ClientThread;
use sortie_tests::{Finished, Guest, Served, skip};

use crate::join;

/// Enough players with long names for their list to be split over several datagrams.
const CROWD: usize = 16;

fn names() -> Vec<String> {
    let crowd = (1..CROWD).map(|number| format!("{number:02}{}", "🦀".repeat(18)));
    crowd.chain(["Zoë <b>\"%s\"".into()]).collect()
}

fn crowded_server() -> (Served, Vec<ClientThread>) {
    let served = Served::start("--name Zoë's --mode deathmatch --map foundry --bots 17 --max-players 20");
    let players = names().iter().map(|name| join(served.address, Guest::person(name))).collect();
    (served, players)
}

fn is_installed(program: &str, args: &[&str], package: &str) -> bool {
    let is_installed = Command::new(program).args(args).output().is_ok_and(|it| it.status.success());
    if !is_installed {
        skip(&format!("{package} is not installed; run `make test`"));
    }
    is_installed
}

#[test]
fn qstat_reads_the_name_the_map_the_rooms_and_the_players() {
    if !is_installed("sh", &["-c", "command -v quakestat"], "Debian's qstat") {
        return;
    }
    let (served, _players) = crowded_server();
    let mut qstat = Command::new("quakestat");
    qstat.args("-P -R -nh -nnx -raw | -interval 20 -a2s".split(' ')).arg(served.address.to_string());
    let printed = Finished::of(&mut qstat).stdout;
    let lines: Vec<Vec<_>> = printed.trim().lines().map(|line| line.split('|').collect()).collect();
    assert_eq!(lines[0][2..6], ["Zoë's", "foundry", "20", "17"], "{printed}");
    assert!(
        ["bots=1", "room_deathmatch=deathmatch foundry 16/20"].iter().all(|it| lines[1].contains(it)),
        "{printed}"
    );
    let players: Vec<_> = lines[2..].iter().map(|line| line[0]).collect();
    assert!(players.len() == 17 && names().iter().all(|name| players.contains(&&**name)), "{printed}");
}

#[test]
fn python_a2s_reads_the_name_the_map_the_rooms_and_the_players() {
    let python = std::env::var("TEST_PYTHON").unwrap_or("python3".into());
    if !is_installed(&python, &["-c", "import a2s"], "python-a2s") {
        return;
    }
    let (served, _players) = crowded_server();
    let script = "import a2s, json, sys
at = ('127.0.0.1', int(sys.argv[1]))
it = a2s.info(at, 60)
info = [it.server_name, it.map_name, it.folder, it.player_count, it.max_players, it.bot_count]
print(json.dumps([info, a2s.rules(at, 60), [player.name for player in a2s.players(at, 60)]]))";
    let read =
        Finished::of(Command::new(python).args(["-c", script, &served.address.port().to_string()])).json(0);
    assert_eq!(read[0], json!(["Zoë's", "foundry", "sortie", 17, 20, 1]));
    assert_eq!(read[1], json!({"room_deathmatch": "deathmatch foundry 16/20"}));
    let players = read[2].as_array().unwrap();
    assert!(
        players.len() == 17 && names().into_iter().all(|name| players.contains(&Value::from(name))),
        "{read}"
    );
}

#[test]
fn a_test_that_lacks_its_tool_is_skipped_but_fails_in_ci() {
    let empty = tempfile::tempdir().unwrap();
    for test in ["browsers::qstat_reads", "browsers::python_a2s_reads", "lan::a_search_finds"] {
        let run = |ci| {
            let mut command = Command::new(std::env::current_exe().unwrap());
            Finished::of(command.arg(test).env("PATH", empty.path()).env_remove("TEST_PYTHON").env("CI", ci))
        };
        let (at_home, in_ci) = (run(""), run("1"));
        assert!(at_home.code == Some(0) && at_home.stderr.contains("skipped"), "{at_home:?}");
        assert!(in_ci.code == Some(101) && format!("{in_ci:?}").contains("skipped in CI"), "{in_ci:?}");
    }
}

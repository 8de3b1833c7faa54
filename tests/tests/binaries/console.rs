//! The admin commands that a game's host gives, in process and over the admin port.

use std::path::Path;
use std::sync::Arc;

use sortie_games::{MatchOptions, ModeName};
use sortie_protocol::Phase;
use sortie_server::{AdminCommand, Config, Console, Host, Listen, MapRequest, RoomConfig, Server, Tunings};
use sortie_tests::{Finished, Guest, Island, Running, Served, eventually, server_command};

use crate::{join, wait_for};

/// A server as the game's menu starts it.
fn hosted(data_dir: &Path, bind: [u8; 4]) -> (Host, Console) {
    let room = |name: &str, mode, map: MapRequest, options| {
        Ok(RoomConfig {
            name: name.into(),
            has_lobby: true,
            ..RoomConfig::for_mode(mode, map.name, &Tunings::default().with(options))?
        })
    };
    let config = Config {
        host_plays: true,
        ..Config::new(
            vec![room("lobby", ModeName::Flight, MapRequest::default(), MatchOptions::default()).unwrap()],
            1,
        )
    };
    let listen = Listen { bind: Some(bind.into()), data_dir: Some(data_dir.into()), ..Listen::default() };
    let host = Host::start(Server::new(config).unwrap(), &listen).unwrap();
    let console = host.console(Arc::new(room));
    (host, console)
}

fn ban(target: &str) -> AdminCommand {
    AdminCommand::Ban { target: target.into(), reason: None, length: None }
}

#[test]
fn an_operator_gathers_a_room_in_a_lobby_changes_its_bots_starts_it_and_restarts_it() {
    let served = Served::start("--mode flight");
    let ada = join(served.address, Guest::person("Ada"));
    assert!(served.admin("start").complaint().ends_with("is not in its lobby."));
    assert_eq!(served.admin("lobby").stdout, "The room \"flight\" now waits in its lobby.\n");
    assert!(served.admin("status").stdout.contains("waiting in its lobby"));
    for (command, players) in [("bots 3", 3), ("mode deathmatch --map foundry --bots 2", 2), ("bots 200", 16)]
    {
        served.admin(&format!("{command} --json")).json(0);
        wait_for(&ada, |client| {
            client.room().phase == Phase::Lobby && client.room().standings().len() == players
        });
    }
    served.admin("start --json").json(0);
    assert_eq!(served.admin("status --json").json(0)["rooms"][0]["lobby"], false);
    wait_for(&ada, |client| client.room().phase != Phase::Lobby);
    let round = ada.with(|client, _| client.room().round);
    assert_eq!(served.admin("restart").stdout, "The room \"flight\" now plays deathmatch on \"foundry\".\n");
    wait_for(&ada, |client| client.room().round != round);
}

#[test]
fn a_host_cannot_ban_their_own_address_and_a_stored_ban_does_not_lock_them_out() {
    let data = tempfile::tempdir().unwrap();
    std::fs::write(data.path().join("bans.toml"), "version = 1\n[[ban]]\naddress = \"0.0.0.0/0\"\n").unwrap();
    let (host, console) = hosted(data.path(), [127, 0, 0, 1]);
    let _ada = join(host.local_address(), Guest::person("Ada"));
    eventually(|| console.players().len() == 1);
    assert!(console.shares_hosts_address(&console.players()[0]));
    for target in ["Ada", "127.0.0.2", "64.0.0.0/2"] {
        assert!(console.run(ban(target)).unwrap_err().to_string().contains("your own address"), "{target}");
    }
    assert_eq!((console.bans().len(), console.players().len()), (1, 1));
}

#[test]
fn a_hosts_ban_names_all_whom_it_takes_and_lasts_until_it_is_lifted() {
    let Some(island) = Island::enter("") else { return };
    let neighbour = island.neighbour(1);
    let data = tempfile::tempdir().unwrap();
    let bots = |host: &Host, args: &str| {
        neighbour.runs(&server_command(&format!("bots --connect 10.0.1.1:{} {args}", host.address().port())))
    };
    let (host, console) = hosted(data.path(), [0, 0, 0, 0]);
    let _guests = Running::start(&mut bots(&host, "--count 2"));
    eventually(|| console.players().len() == 2);
    assert!(console.run(ban("10.0.1.1")).unwrap_err().to_string().contains("your own address"));
    let players = console.players();
    assert!(!console.shares_hosts_address(&players[0]));
    let answer = console.run(ban(&players[0].id.unwrap().to_string())).unwrap();
    let mut kicked: Vec<String> = serde_json::from_value(answer["kicked"].clone()).unwrap();
    kicked.sort_by_key(|name| *name != players[0].name);
    assert_eq!(kicked, [&*players[0].name, &*players[1].name]);
    drop((host, console));

    let (host, console) = hosted(data.path(), [0, 0, 0, 0]);
    assert!(Finished::of(&mut bots(&host, "--seconds 1")).complaint().contains("banned"));
    console.run(AdminCommand::Unban { target: console.bans()[0].address.to_string() }).unwrap();
    assert_eq!(Finished::of(&mut bots(&host, "--seconds 1 --json")).json(0)["joined"], 1);
}

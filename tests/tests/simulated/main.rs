//! Tests that play whole matches on a virtual clock and a seeded network. The harness checks that no datagram
//! exceeds 1,232 bytes.
#![cfg(test)]

mod admin;
mod admission;
mod bad_input;
mod campaign;
mod chat;
mod cheats;
mod clips;
mod course;
mod cover;
mod crypt;
mod fairness;
mod faults;
mod flags;
mod flight;
mod fuzzed;
mod hostile_server;
mod idling;
mod limits;
mod lobby;
mod maps;
mod nonces;
mod overload;
mod poses;
mod predicted_rules;
mod prediction;
mod prediction_of_verbs;
mod queries;
mod range;
mod recording;
mod replays;
mod resume;
mod rooms;
mod rotation;
mod seats;
mod shooting;
mod sight;
mod spectators;
mod storm;
mod stream;
mod survival;
mod tally;
mod team_secrets;
mod teams;
mod troopers;
mod tunnels;
mod wire;

use std::net::{IpAddr, Ipv4Addr};
use std::time::Duration;

use sortie_core::{Game, Team};
use sortie_games::ModeName;
use sortie_netclient::Faults;
use sortie_server::{RoomConfig, Tunings};
use sortie_shooter::{Avatar, Shooter};
use sortie_tests::{Peer, Sim};

/// The address that guests join from by default.
const HOME: IpAddr = IpAddr::V4(Ipv4Addr::LOCALHOST);

/// A link that is worse than anyone should have to play on.
const BAD_LINK: Faults = Faults {
    latency: Duration::from_millis(120),
    jitter: Duration::from_millis(40),
    loss: 0.15,
    burst: Duration::ZERO,
    duplication: 0.1,
    reordering: 0.0,
};

/// A poor but ordinary link, on which play must still be smooth.
const HOME_WIFI: Faults = Faults {
    latency: Duration::from_millis(150),
    jitter: Duration::from_millis(30),
    loss: 0.05,
    duplication: 0.0,
    ..BAD_LINK
};

/// Returns a room for the mode, with no fill-in bots.
fn room(mode: ModeName, map: Option<&str>) -> RoomConfig {
    RoomConfig { bots: 0, ..RoomConfig::for_mode(mode, map, &Tunings::default()).unwrap() }
}

/// Returns the default tuning tables, with the value at each JSON pointer replaced.
fn tunings(changes: &[(&str, serde_json::Value)]) -> Tunings {
    let mut tables = serde_json::to_value(Tunings::default()).unwrap();
    for (pointer, value) in changes {
        *tables.pointer_mut(pointer).unwrap() = value.clone();
    }
    serde_json::from_value(tables).unwrap()
}

/// Returns the sorted names of everyone whom a client believes to be in its room.
fn names(sim: &Sim, peer: Peer) -> Vec<String> {
    let mut names: Vec<_> = sim[peer].room().standings().iter().map(|(it, _)| it.name.clone()).collect();
    names.sort();
    names
}

/// Returns a client's avatar in the shooter, as the server has it.
fn avatar(sim: &Sim, peer: Peer) -> Avatar {
    sim.game::<Shooter>().own(sim[peer].room().me).avatar
}

/// Returns a client's team in the shooter, as the server has it.
fn team(sim: &Sim, peer: Peer) -> Team {
    sim.game::<Shooter>().score(sim[peer].room().me).team.unwrap()
}

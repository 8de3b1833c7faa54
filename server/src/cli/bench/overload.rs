//! Measures a flight room beside a room that needs three times its tick. The server is a real one on loopback, with
//! two threads and the real clock.

use std::net::{Ipv4Addr, SocketAddr};
use std::num::NonZeroUsize;
use std::path::Path;
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, ensure};
use serde::Serialize;
use sortie_core::TICK;
use sortie_games::ModeName;
use sortie_netclient::{Client, ClientThread, Dialler, UdpClient};
use sortie_protocol::{JoinRequest, VERSION};
use sortie_server::{
    Admin, AdminStatus, Config, ConfigError, Host, Listen, Playlist, RoomConfig, Server, Tunings,
};

use super::ballast::Ballast;
use crate::cli::{plain_http, rounded};

const HEAVY_ROOM: &str = "heavy";
const FLIGHT_ROOM: &str = "flight";
const HEAVY_ROOM_LOAD: u32 = 3;
/// The countdown, after which the heavy room begins to step.
const WARM_UP: Duration = Duration::from_secs(4);
/// A status and a join to each room are timed this often.
const PROBE_INTERVAL: Duration = Duration::from_secs(1);
const JOIN_TIMEOUT: Duration = Duration::from_secs(10);

#[derive(Serialize)]
pub(super) struct OverloadReport {
    /// As the last status gave it.
    heavy_load: f64,
    heavy_snapshots_per_s: f64,
    flight_snapshots_per_s: f64,
    status_ms_max: f64,
    /// From the first byte of TLS to the first snapshot.
    join_ms_max: f64,
}

pub(super) fn run(seconds: u32, seed: u64) -> anyhow::Result<OverloadReport> {
    let data_dir = tempfile::tempdir()?;
    let host = start_host(data_dir.path(), seed)?;
    let status_url =
        format!("http://{}/v1/admin/status", host.admin_address().context("it has an admin port")?);
    let token = std::fs::read_to_string(data_dir.path().join(Admin::TOKEN_FILE))?;
    let http = plain_http()?;
    let get_status = || http.get(&status_url).bearer_auth(token.trim()).send()?.json::<AdminStatus>();

    let heavy_client = join(host.address(), HEAVY_ROOM, seed)?;
    let flight_client = join(host.address(), FLIGHT_ROOM, seed)?;
    thread::sleep(WARM_UP);
    let began = Instant::now();
    let heavy_before = snapshots(&heavy_client);
    let flight_before = snapshots(&flight_client);
    let mut slowest_status = Duration::ZERO;
    let mut slowest_join = Duration::ZERO;
    while began.elapsed() < Duration::from_secs(seconds.into()) {
        let asked = Instant::now();
        get_status()?;
        slowest_status = slowest_status.max(asked.elapsed());
        for room in [HEAVY_ROOM, FLIGHT_ROOM] {
            let asked = Instant::now();
            join(host.address(), room, seed)?;
            slowest_join = slowest_join.max(asked.elapsed());
        }
        thread::sleep(PROBE_INTERVAL);
    }

    let per_second = |count: u64| rounded(count as f64 / began.elapsed().as_secs_f64());
    Ok(OverloadReport {
        heavy_snapshots_per_s: per_second(snapshots(&heavy_client) - heavy_before),
        flight_snapshots_per_s: per_second(snapshots(&flight_client) - flight_before),
        heavy_load: get_status()?.rooms[0].load,
        status_ms_max: rounded(slowest_status.as_secs_f64() * 1000.0),
        join_ms_max: rounded(slowest_join.as_secs_f64() * 1000.0),
    })
}

fn start_host(data_dir: &Path, seed: u64) -> anyhow::Result<Host> {
    let ballast = Playlist::of("ballast", "none", |_| Ballast { step_takes: TICK * HEAVY_ROOM_LOAD });
    let flight = RoomConfig::for_mode(ModeName::Flight, None, &Tunings::default())?;
    let rooms = vec![RoomConfig::new(HEAVY_ROOM, ballast), RoomConfig { name: FLIGHT_ROOM.into(), ..flight }];
    let admin = Admin {
        address: (Ipv4Addr::LOCALHOST, 0).into(),
        room_factory: Arc::new(|_, _, _, _| {
            Err(ConfigError::Setting("a benchmark's rooms are fixed".into()))
        }),
    };
    let listen = Listen {
        bind: Some(Ipv4Addr::LOCALHOST.into()),
        data_dir: Some(data_dir.into()),
        admin: Some(admin),
        threads: NonZeroUsize::new(2),
        ..Listen::default()
    };
    Ok(Host::start(Server::new(Config::new(rooms, seed))?, &listen)?)
}

/// Joins a room as a bot, and waits for its first snapshot.
fn join(server: SocketAddr, room: &str, seed: u64) -> anyhow::Result<ClientThread> {
    let request =
        JoinRequest { version: VERSION, room: Some(room.into()), bot: true, ..JoinRequest::default() };
    let ticket = Dialler::new(server.into()).join(&request)?;
    let client = Client::new(ticket, sortie_games::games().with::<Ballast>(), Duration::ZERO);
    let client = ClientThread::spawn(UdpClient::new(client.with_autopilot(seed), server)?)?;
    let began = Instant::now();
    while snapshots(&client) == 0 {
        ensure!(began.elapsed() < JOIN_TIMEOUT, "No snapshot came from the room {room:?}.");
        thread::sleep(Duration::from_millis(2));
    }
    Ok(client)
}

fn snapshots(client: &ClientThread) -> u64 {
    client.with(|client, _| client.stats().snapshots)
}

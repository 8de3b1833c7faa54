//! Times the real tick. Real clients play against it in the same thread, on a virtual clock and with no
//! sockets; only the server's side is timed.

mod ballast;
mod overload;
mod replay;

use std::collections::BTreeMap;
use std::net::{Ipv4Addr, SocketAddr};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context, ensure};
use serde::Serialize;
use sortie_core::{TICK, TICK_HZ};
use sortie_games::ModeName;
use sortie_netclient::{Client, Stats, Ticket};
use sortie_protocol::{JoinRequest, VERSION};
use sortie_server::{
    Config, LockstepPool, Playlist, RecordingSender, RoomConfig, Server, TickPhase, printable_path,
};
use sortie_shooter::Shooter;

use super::rounded;

/// The warm-up covers the handshake, the countdown, and time for the fight to spread over the map.
const WARM_UP_TICKS: u32 = 8 * TICK_HZ;
const ASSAULT_GUARDS: u16 = 64;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// One of the shooter's modes: assault, survival, deathmatch, team-deathmatch or ctf
    #[arg(
        long,
        value_name = "MODE",
        default_value = "assault",
        ignore_case = true,
        hide_possible_values = true
    )]
    mode: ModeName,
    /// A built-in map
    #[arg(long, value_name = "NAME", default_value = "yard")]
    map: String,
    /// Clients in each room
    #[arg(long, value_name = "N", default_value_t = 32, value_parser = clap::value_parser!(u8).range(1..))]
    players: u8,
    /// Guards in each room [default: 64 in assault and survival, 0 elsewhere]
    #[arg(long, value_name = "N")]
    npcs: Option<u16>,
    /// Rooms
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..=1024))]
    rooms: u16,
    /// Threads to spread the rooms over [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
    /// Seconds of play to time
    #[arg(long, value_name = "S", default_value_t = 20, value_parser = clap::value_parser!(u32).range(1..=3600))]
    seconds: u32,
    /// Picks the match
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// In place of the tick, measure a flight room beside a room that needs three times its tick
    #[arg(long, conflicts_with_all = ["mode", "map", "players", "npcs", "rooms", "threads"])]
    overload: bool,
    /// Record the match to a new file, and measure what that adds to the tick
    #[arg(long, value_name = "FILE", conflicts_with_all = ["rooms", "overload"])]
    record: Option<PathBuf>,
    /// In place of the tick, measure how quickly that replay opens, seeks and plays
    #[arg(long, value_name = "FILE", conflicts_with_all = ["mode", "map", "players", "npcs", "rooms", "threads", "seconds", "overload", "record"])]
    seek: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct TickReport {
    tick_ms_mean: f64,
    tick_ms_p99: f64,
    /// The mean time of each phase, in milliseconds.
    phases: BTreeMap<&'static str, f64>,
    shots: u64,
    kills: u64,
    /// The mean number of living guards in one room.
    living_npcs_mean: f64,
    /// The mean rate at which one client receives.
    down_bytes_per_s: f64,
    stale_ms_max: f64,
}

/// A server and its clients. The port of a client's address is its index in `clients`.
struct Bench {
    server: Server,
    pool: LockstepPool,
    clients: Vec<Client>,
    now: Duration,
}

pub(crate) fn run(args: &Args) -> anyhow::Result<()> {
    if args.overload {
        return super::print(&overload::run(args.seconds, args.seed)?, args.json);
    }
    if let Some(path) = &args.record {
        return super::print(&replay::record(args, path)?, args.json);
    }
    if let Some(path) = &args.seek {
        return super::print(
            &replay::seek(path, args.seed).with_context(|| printable_path(path))?,
            args.json,
        );
    }
    let mut bench = Bench::new(args, None)?;
    for _ in 0..WARM_UP_TICKS {
        _ = bench.tick();
    }
    let before: Vec<Stats> = bench.clients.iter().map(Client::stats).collect();

    let ticks = args.seconds * TICK_HZ;
    let mut totals = Vec::new();
    let mut phases = BTreeMap::new();
    let mut living = 0.0;
    let mut stalest = 0;
    for _ in 0..ticks {
        let times = bench.tick();
        totals.push(times.iter().map(|(_, ms)| ms).sum::<f64>());
        for (phase, ms) in times {
            *phases.entry(phase).or_insert(0.0) += ms / f64::from(ticks);
        }
        living += bench.living_guards(args);
        stalest = stalest.max(bench.server.stalest_ticks());
    }
    bench.check_clients()?;

    totals.sort_by(f64::total_cmp);
    let gained = |of: fn(&Stats) -> u64| {
        bench.clients.iter().zip(&before).map(|(now, then)| of(&now.stats()) - of(then)).sum::<u64>()
    };
    let report = TickReport {
        tick_ms_mean: rounded(phases.values().sum()),
        tick_ms_p99: rounded(totals[totals.len() * 99 / 100]),
        phases: phases.into_iter().map(|(phase, ms)| (phase.as_str(), rounded(ms))).collect(),
        shots: gained(|stats| stats.stat_counts.shots),
        kills: gained(|stats| stats.stat_counts.kills),
        living_npcs_mean: rounded(living / f64::from(ticks)),
        down_bytes_per_s: (gained(|stats| stats.down_bytes) as f64
            / bench.clients.len() as f64
            / f64::from(args.seconds))
        .round(),
        stale_ms_max: ((TICK * stalest).as_secs_f64() * 1000.0).round(),
    };
    super::print(&report, args.json)
}

impl Bench {
    /// Returns the mean number of living guards in a room, as the first client in each room sees it.
    fn living_guards(&self, args: &Args) -> f64 {
        let first_clients = self.clients.iter().step_by(args.players.into());
        let views = first_clients.filter_map(|client| client.view::<Shooter>(self.now));
        views.map(|view| f64::from(view.own.to.status.guards_left)).sum::<f64>() / f64::from(args.rooms)
    }

    fn check_clients(&self) -> anyhow::Result<()> {
        ensure!(
            self.clients.iter().all(|client| client.ended().is_none()),
            "A client dropped, so the figures are void."
        );
        Ok(())
    }

    fn new(args: &Args, recordings: Option<RecordingSender>) -> anyhow::Result<Self> {
        let guards = args.npcs.unwrap_or(if args.mode.has_guards() { ASSAULT_GUARDS } else { 0 });
        let playlist = Playlist::endless_in(args.mode, &args.map.trim().to_lowercase(), guards)?;
        let room = |index: u16| RoomConfig {
            max_players: args.players,
            ..RoomConfig::new(&index.to_string(), playlist.clone())
        };
        let config = Config::new((0..args.rooms).map(room).collect(), args.seed);
        let mut server = Server::new(Config { recordings, ..config })?;
        let mut clients = Vec::new();
        let mut rng = sortie_core::Rng::new(args.seed);
        for room in (0..args.rooms).flat_map(|room| std::iter::repeat_n(room, args.players.into())) {
            let request = JoinRequest {
                version: VERSION,
                room: Some(room.to_string()),
                bot: true,
                ..JoinRequest::default()
            };
            let ticket = Ticket::new(&server.coordinator.join(&request, address(0).ip())?, address(0))?;
            clients
                .push(Client::new(ticket, sortie_games::games(), Duration::ZERO).with_autopilot(rng.seed()));
        }
        Ok(Self {
            server,
            pool: LockstepPool::new(args.threads, args.rooms.into())?,
            clients,
            now: Duration::ZERO,
        })
    }

    /// Runs one tick, and returns the milliseconds that each phase took.
    fn tick(&mut self) -> Vec<(TickPhase, f64)> {
        self.now += TICK;
        let mut up = Vec::new();
        let mut down = Vec::new();
        for (index, client) in self.clients.iter_mut().enumerate() {
            client.update(self.now, |datagram| up.push((address(index), datagram.to_vec())));
        }

        let mut send = |to: SocketAddr, datagram: &[u8]| down.push((to, datagram.to_vec()));
        let began = Instant::now();
        for (from, datagram) in &mut up {
            self.server.coordinator.receive(*from, datagram, &mut send);
        }
        let routing = began.elapsed();
        let mut times = self.server.tick_on(&self.pool, &mut send);
        times[TickPhase::Receive as usize] += routing;

        for (to, datagram) in &mut down {
            self.clients[usize::from(to.port())].receive(datagram);
        }
        TickPhase::ALL.into_iter().zip(times.map(|time| time.as_secs_f64() * 1000.0)).collect()
    }
}

fn address(index: usize) -> SocketAddr {
    (Ipv4Addr::LOCALHOST, index as u16).into()
}

//! Sends a running server a command, over its admin port.

use std::io::Write;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::time::Duration;

use anyhow::{Context, anyhow, ensure};
use reqwest::blocking::{RequestBuilder, Response};
use serde_json::Value;
use sortie_core::{Team, clean_text};
use sortie_protocol::{MAX_NOTICE_CHARS, RoomInfo};
use sortie_server::{Admin, AdminCommand, AdminStatus, Ban, ListedMatch, TransportKind};

use super::matches;
use super::settings::Settings;

/// Long enough for the server to load a map, or to solve a folder of levels.
const COMMAND_TIMEOUT: Duration = Duration::from_secs(120);
const HEALTH_TIMEOUT: Duration = Duration::from_secs(3);
const MAX_TOKEN_BYTES: usize = 8 << 10;

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(subcommand)]
    command: Command,
    /// Print one JSON object
    #[arg(long, global = true)]
    json: bool,
}

#[derive(clap::Subcommand)]
enum Command {
    #[command(flatten)]
    Admin(AdminCommand),
    /// Exit 0 if the server is ticking. It needs no token
    Health,
}

pub(crate) fn run(args: Args, settings: Settings) -> anyhow::Result<()> {
    let needs_token = matches!(args.command, Command::Admin(_));
    let settings = settings.layered_for_admin(needs_token)?;
    let address = reachable(settings.admin_address());
    let http = super::plain_http()?;
    let Command::Admin(mut command) = args.command else {
        let response = send(http.get(format!("http://{address}/healthz")).timeout(HEALTH_TIMEOUT), address)?;
        ensure!(response.status().is_success(), "The server at {address} has stopped ticking.");
        return super::print(&serde_json::json!({"healthy": true}), args.json);
    };
    // The server has a working folder of its own.
    if let AdminCommand::Mode { map: Some(map), .. } = &mut command
        && !sortie_server::is_built_in_map(map)
        && let Ok(path) = std::fs::canonicalize(&map)
    {
        *map = path.display().to_string();
    }
    if let AdminCommand::Keep { file } = &mut command
        && file.contains(std::path::is_separator)
    {
        *file = std::path::absolute(&file)?.display().to_string();
    }
    let file = settings.data_dir()?.join(Admin::TOKEN_FILE);
    let token = sortie_storage::read_text(&file, MAX_TOKEN_BYTES).map_err(|cause| {
        let advice = "start the server, be its user, and give its --data-dir or --config";
        anyhow!("Cannot read {} ({cause}); {advice}.", file.display())
    })?;
    let named = serde_json::to_value(&command)?;
    let (name, fields) = named.as_object().and_then(|it| it.iter().next()).context("a command has a name")?;
    let request =
        http.post(format!("http://{address}/v1/admin/{name}")).timeout(COMMAND_TIMEOUT).json(fields);
    let response = send(request.bearer_auth(token.trim()), address)?;
    let is_done = response.status().is_success();
    let not_a_server = |_| anyhow!("What answers at {address} is not a Sortie server's admin port.");
    let answer: Value = response.json().map_err(not_a_server)?;
    if args.json {
        super::print(&answer, true)?;
    }
    let message = answer["message"].as_str().unwrap_or_default();
    ensure!(is_done, clean_text(message, MAX_NOTICE_CHARS));
    let text = match command {
        _ if args.json => return Ok(()),
        AdminCommand::Status {} => status(&serde_json::from_value(answer)?),
        AdminCommand::Bans {} => bans(&serde_json::from_value::<Vec<Ban>>(answer["bans"].clone())?),
        AdminCommand::Matches { .. } => {
            matches::list(&serde_json::from_value::<Vec<ListedMatch>>(answer["matches"].clone())?)
        }
        _ => format!("{message}\n"),
    };
    Ok(std::io::stdout().write_all(text.as_bytes())?)
}

fn reachable(mut address: SocketAddr) -> SocketAddr {
    if address.ip().is_unspecified() {
        address.set_ip(if address.is_ipv4() {
            Ipv4Addr::LOCALHOST.into()
        } else {
            Ipv6Addr::LOCALHOST.into()
        });
    }
    address
}

fn send(request: RequestBuilder, address: SocketAddr) -> anyhow::Result<Response> {
    request.send().map_err(|error| {
        let error = anyhow::Error::from(error);
        anyhow!(
            "Cannot reach {address} ({}); check that the server runs, and its --admin-port.",
            error.root_cause()
        )
    })
}

/// The status as a table. A name comes last on its line, so that it cannot pass for another column.
fn status(status: &AdminStatus) -> String {
    let mut text = format!("{}, version {}\n", status.name, status.release);
    for room in &status.rooms {
        let RoomInfo { name, mode, map, players, max_players, .. } = &room.info;
        text += &format!("\n{name}: {mode} on {map}, {players} of {max_players} seats\n");
        if room.lobby {
            text += "  waiting in its lobby\n";
        }
        let spectators = status.spectators.iter().filter(|spectator| spectator.room == *name);
        let addresses: Vec<_> = spectators.map(|spectator| spectator.address.to_string()).collect();
        if !addresses.is_empty() {
            text += &format!("  {} spectating, from {}\n", addresses.len(), addresses.join(", "));
        }
        if room.overloaded {
            let percent = (room.load * 100.0).round();
            text += &format!("  overloaded: it needs {percent}% of a thread, and has halved its snapshots\n");
        }
        let players: Vec<_> = status.players.iter().filter(|player| player.room == *name).collect();
        let has_teams = players.iter().any(|player| player.team.is_some());
        let team_column = |name: &str| if has_teams { format!("{name:<4}  ") } else { String::new() };
        if !players.is_empty() {
            let team = team_column("team");
            text +=
                &format!("     id  kind     points  ping  minutes  transport  address          {team}name\n");
        }
        for player in players {
            let kind = matches::kind_name(player.kind);
            let (id, address) = (or_dash(player.id), or_dash(player.address));
            let ping = match (player.away, player.idle) {
                (true, _) => "away".into(),
                (false, true) => "idle".into(),
                (false, false) => or_dash(player.ping_ms),
            };
            let transport = or_dash(player.transport.map(TransportKind::as_str));
            let team = team_column(player.team.map_or("-", Team::name));
            let (points, minutes, name) = (player.points, player.seconds / 60, &player.name);
            text += &format!(
                "{id:>7}  {kind:<7} {points:>7} {ping:>5} {minutes:>8}  {transport:<9}  {address:<15}  {team}{name}\n"
            );
        }
    }
    text
}

fn bans(bans: &[Ban]) -> String {
    let line = |ban: &Ban| {
        let until = ban.until.map(|time| format!("until {time}"));
        let (address, until) = (ban.address.to_string(), until.unwrap_or("for ever".into()));
        // JSON's quoting leaves joiners and accents as they are, so the name can be pasted into `unban`.
        let name = or_dash((!ban.name.is_empty()).then(|| Value::from(ban.name.as_str())));
        format!("{address:<18}  {until:<26}  {name}  {}", ban.reason).trim_end().to_owned() + "\n"
    };
    if bans.is_empty() { "Nobody is banned.\n".into() } else { bans.iter().map(line).collect() }
}

fn or_dash(value: Option<impl ToString>) -> String {
    value.map_or("-".into(), |value| value.to_string())
}

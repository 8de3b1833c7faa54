//! Opens the session that the command line asks for.

use std::time::Duration;

use anyhow::ensure;
use bevy::platform::time::Instant;
use bevy::prelude::*;
use bevy::tasks::block_on;
use sortie_games::{MatchOptions, ModeName};

use super::{
    CAN_HOST, CANNOT_HOST, FetchProgress, MapImport, OpenedSession, PlayerProfile, Session, SessionRequest,
    SoloOptions, TargetServer, WatchRequest, WatchSession, WatchStart,
};
use crate::args::Args;
use crate::platform::{self, BackgroundTask};
use crate::settings::{DataDir, Settings};

/// If a map is still being baked after this long, the window opens to show its progress. A map that breaks a
/// limit is refused sooner.
const MAX_WAIT_FOR_BAKE: Duration = Duration::from_secs(2);
/// The same for a replay that is still being downloaded.
const MAX_WAIT_FOR_DOWNLOAD: Duration = Duration::from_secs(2);

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Last, finish_opening.run_if(resource_exists::<PendingSession>));
}

/// The session that the command line asks for, while its map is baked or its replay is downloaded behind the loading
/// screen.
#[derive(Resource)]
pub(crate) struct PendingSession {
    task: BackgroundTask<anyhow::Result<OpenedSession>>,
    pub(crate) download: FetchProgress,
}

/// Opens a session if `--connect`, `--solo` or `--replay` was given. An error is one sentence for the player.
pub(crate) fn join_from_args(app: &mut App) -> anyhow::Result<()> {
    let args = app.world().resource::<Args>();
    ensure!(CAN_HOST || !args.needs_hosting(), CANNOT_HOST);
    if let Some(request) = watch_request(args)? {
        return watch(request, app);
    }
    let request = match (target_server(args), args.solo) {
        (Some(server), _) => SessionRequest::Join { server, room: args.room.clone() },
        (None, Some(mode)) => SessionRequest::Solo(solo_options(mode, args)?),
        (None, None) if args.hosts_for_screen() => SessionRequest::Host(default()),
        (None, None) => return Ok(()),
    };
    let player = PlayerProfile::new(args, app.world().resource::<Settings>());
    let data = app.world().resource::<DataDir>().clone();
    let import = MapImport::default();
    app.insert_resource(import.clone());
    let watched = import.clone();
    let task = BackgroundTask::spawn(async move || {
        Ok(OpenedSession::Play(Session::open(request, player, &data, &import).await?.into()))
    });
    let pending = PendingSession { task, download: default() };
    wait_for(pending, app, |waited| waited >= MAX_WAIT_FOR_BAKE && watched.bake().is_some())
}

fn watch(request: WatchRequest, app: &mut App) -> anyhow::Result<()> {
    let start = WatchStart::take_from(&mut app.world_mut().resource_mut::<Args>());
    let data = app.world().resource::<DataDir>().clone();
    let download = FetchProgress::default();
    let [reported, watched] = [download.clone(), download.clone()];
    let task = BackgroundTask::spawn(async move || {
        Ok(OpenedSession::Watch(WatchSession::open(request, start, &data, &reported).await?.into()))
    });
    let pending = PendingSession { task, download };
    wait_for(pending, app, |waited| waited >= MAX_WAIT_FOR_DOWNLOAD && watched.get().is_some())
}

/// Waits for the session, unless after some time it `has_progress_to_show` in a window.
fn wait_for(
    mut pending: PendingSession,
    app: &mut App,
    has_progress_to_show: impl Fn(Duration) -> bool,
) -> anyhow::Result<()> {
    let began = Instant::now();
    while !has_progress_to_show(began.elapsed()) {
        if let Some(opened) = pending.task.poll() {
            opened?.apply(app.world_mut());
            return Ok(());
        }
        block_on(platform::sleep(Duration::from_millis(2)));
    }
    app.insert_resource(pending);
    Ok(())
}

fn target_server(args: &Args) -> Option<TargetServer> {
    let address = args.connect.as_ref()?.address.clone();
    let mut server = TargetServer::new(address, args.password.clone().or_else(password_variable));
    server.accepted_certificate = args.trust;
    Some(server)
}

/// What the flags ask to watch, if anything. A link can ask too, so these rules are beyond the parser of flags.
fn watch_request(args: &Args) -> anyhow::Result<Option<WatchRequest>> {
    let linked_replay = args.connect.as_ref().and_then(|link| link.replay.clone());
    let request = match (target_server(args), linked_replay) {
        (Some(server), Some(name)) => Some(WatchRequest::Replay { server, name }),
        (Some(server), None) => args.spectate.then(|| WatchRequest::Live { server, room: args.room.clone() }),
        (None, _) => args.replay.clone().map(WatchRequest::File),
    };
    let is_replay = request.as_ref().is_some_and(|request| !matches!(request, WatchRequest::Live { .. }));
    ensure!(
        is_replay || (args.at.is_none() && !args.paused),
        "--at and --paused are for a replay; name one with --replay."
    );
    ensure!(
        request.is_some() || (args.follow.is_none() && args.camera.is_none()),
        "--follow and --camera are for watching; add --replay or --spectate."
    );
    ensure!(request.is_none() || !args.autopilot, "A watcher has no seat for --autopilot to play.");
    Ok(request)
}

fn solo_options(mode: ModeName, args: &Args) -> anyhow::Result<SoloOptions> {
    let name = mode.as_str();
    ensure!(args.score_limit.is_none() || mode.has_score_limit(), "The mode {name} has no score limit.");
    ensure!(args.team.is_none() || mode.has_teams(), "The mode {name} has no teams.");
    ensure!(args.chapter.is_none() || mode == ModeName::Campaign, "The mode {name} has no chapters.");
    let usual = SoloOptions::new(mode, args.map.clone(), args.difficulty);
    Ok(SoloOptions {
        map_scale: args.map_scale.unwrap_or_default(),
        bots: args.bots.unwrap_or(usual.bots),
        match_options: MatchOptions {
            bot_skill: args.bot_skill,
            score_limit: args.score_limit,
            chapter: args.chapter,
        },
        team: args.team,
        ..usual
    })
}

/// A failure ends the program, as it does when it comes before the window has opened.
fn finish_opening(
    mut pending: ResMut<PendingSession>,
    mut exit: MessageWriter<AppExit>,
    mut commands: Commands,
) {
    match pending.task.poll() {
        Some(Ok(opened)) => {
            commands.queue(opened);
            commands.remove_resource::<PendingSession>();
        }
        Some(Err(cause)) => {
            platform::report_failure(&format!("{cause:#}"));
            exit.write(AppExit::error());
        }
        None => {}
    }
}

/// Reads `SORTIE_PASSWORD`. A value from a file that was saved on Windows ends in a carriage return, which is dropped.
fn password_variable() -> Option<String> {
    Some(std::env::var("SORTIE_PASSWORD").ok()?.trim_end_matches(['\r', '\n']).to_owned())
}

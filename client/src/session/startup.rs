//! Opens the session that the command line asks for.

use std::time::Duration;

use anyhow::ensure;
use bevy::platform::time::Instant;
use bevy::prelude::*;
use bevy::tasks::block_on;
use sortie_games::{MatchOptions, ModeName};

use super::{
    CAN_HOST, CANNOT_HOST, MapImport, PlayerProfile, Session, SessionRequest, SoloOptions, TargetServer,
};
use crate::args::Args;
use crate::platform::{self, BackgroundTask};
use crate::settings::{DataDir, Settings};

/// If a map is still being baked after this long, the window opens to show its progress. A map that breaks a
/// limit is refused sooner.
const MAX_WAIT_FOR_BAKE: Duration = Duration::from_secs(2);

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Last, finish_opening.run_if(resource_exists::<PendingSession>));
}

/// The session that the command line asks for, while its map is baked behind the loading screen.
#[derive(Resource)]
pub(crate) struct PendingSession(BackgroundTask<anyhow::Result<Session>>);

/// Opens a session if `--connect` or `--solo` was given. An error is one sentence for the player.
pub(crate) fn join_from_args(app: &mut App) -> anyhow::Result<()> {
    let args = app.world().resource::<Args>();
    ensure!(CAN_HOST || !args.needs_hosting(), CANNOT_HOST);
    let request = match (args.connect.clone(), args.solo) {
        (Some(link), _) => {
            let mut server =
                TargetServer::new(link.address, args.password.clone().or_else(password_variable));
            server.accepted_certificate = args.trust;
            SessionRequest::Join { server, room: args.room.clone() }
        }
        (None, Some(mode)) => SessionRequest::Solo(solo_options(mode, args)?),
        (None, None) if args.hosts_for_screen() => SessionRequest::Host(default()),
        (None, None) => return Ok(()),
    };
    let player = PlayerProfile::new(args, app.world().resource::<Settings>());
    let data = app.world().resource::<DataDir>().clone();
    let import = MapImport::default();
    app.insert_resource(import.clone());
    let watched = import.clone();
    let mut task = BackgroundTask::spawn(async move || Session::open(request, player, &data, &import).await);

    let began = Instant::now();
    while began.elapsed() < MAX_WAIT_FOR_BAKE || watched.bake().is_none() {
        if let Some(session) = task.poll() {
            app.insert_resource(session?);
            return Ok(());
        }
        block_on(platform::sleep(Duration::from_millis(2)));
    }
    app.insert_resource(PendingSession(task));
    Ok(())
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
    match pending.0.poll() {
        Some(Ok(session)) => {
            commands.insert_resource(session);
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

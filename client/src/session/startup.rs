//! Opens the session that the command line asks for.

use anyhow::ensure;
use bevy::prelude::*;
use bevy::tasks::block_on;

use super::{CAN_HOST, CANNOT_HOST, PlayerProfile, Session, SessionRequest, TargetServer};
use crate::args::Args;
use crate::settings::Settings;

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
        (None, Some(mode)) => {
            SessionRequest::Solo { mode, map: args.map.clone(), difficulty: args.difficulty }
        }
        (None, None) if args.hosts_for_screen() => SessionRequest::Host(default()),
        (None, None) => return Ok(()),
    };
    let player = PlayerProfile::new(args, app.world().resource::<Settings>());
    let session = block_on(Session::open(request, player, app.world().resource()))?;
    app.insert_resource(session);
    Ok(())
}

/// Reads `SORTIE_PASSWORD`. A value from a file that was saved on Windows ends in a carriage return, which is dropped.
fn password_variable() -> Option<String> {
    Some(std::env::var("SORTIE_PASSWORD").ok()?.trim_end_matches(['\r', '\n']).to_owned())
}

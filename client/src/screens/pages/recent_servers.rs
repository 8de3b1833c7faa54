//! Asks the servers that the player joined lately what they are playing now.

use sortie_core::clean_text;
use sortie_netclient::DialError;
use sortie_protocol::{MAX_TITLE_CHARS, ServerInfo};

use super::modes::game_and_map;
use crate::platform::{BackgroundTask, Dialler};

pub(super) struct RecentServers(Vec<RecentServer>);

/// A line of the join screen.
pub(super) struct RecentServer {
    pub(super) address: String,
    pub(super) summary: String,
    pub(super) details: String,
    pub(super) has_password: bool,
    query: Option<BackgroundTask<Result<ServerInfo, DialError>>>,
}

impl RecentServers {
    /// The requests hold no secret, so they check and store no certificate. Joining does that.
    pub(super) fn ask(addresses: &[String]) -> Self {
        let ask = |address: &String| RecentServer {
            address: address.clone(),
            summary: "Asking…".into(),
            details: "You have played here before.".into(),
            has_password: false,
            query: address
                .parse()
                .ok()
                .map(|address| BackgroundTask::spawn(async move || Dialler::new(address).info().await)),
        };
        Self(addresses.iter().map(ask).collect())
    }

    /// The servers, with whatever they have answered so far.
    pub(super) fn poll(&mut self) -> &[RecentServer] {
        for server in &mut self.0 {
            match server.query.as_mut().and_then(BackgroundTask::poll) {
                Some(Ok(info)) => server.show(&info),
                Some(Err(cause)) => {
                    server.summary =
                        if matches!(cause, DialError::Refused(_)) { "Cannot join" } else { "No answer" }
                            .into();
                    server.details = cause.to_string();
                }
                None => {}
            }
        }
        &self.0
    }
}

impl RecentServer {
    fn show(&mut self, info: &ServerInfo) {
        self.summary = info.busiest_room().map_or("No rooms".into(), |room| {
            format!("{}  •  {} / {}", game_and_map(&room.mode, &room.map), room.players, room.max_players)
        });
        let password = if info.password { "  •  needs a password" } else { "" };
        self.details =
            format!("{}, where you have played before{password}", clean_text(&info.name, MAX_TITLE_CHARS));
        self.has_password = info.password;
    }
}

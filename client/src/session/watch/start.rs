//! Where a watcher begins, as `--at`, `--follow`, `--camera` and `--paused` say.

use std::time::Duration;

use anyhow::bail;
use sortie_core::{PlayerId, TICK_HZ, clean_text};
use sortie_netclient::{Camera, Viewer};
use sortie_protocol::MAX_NAME_CHARS;

use crate::args::{Args, StartCamera};

/// A message about a name that nobody has lists at most this many others.
const MAX_LISTED_NAMES: usize = 16;

#[derive(Clone, Default)]
pub(crate) struct WatchStart {
    at: Option<Duration>,
    follow: Option<String>,
    camera: Option<Camera>,
    is_paused: bool,
}

impl WatchStart {
    /// Takes the flags out of `args`, as they are for one replay and not for those that are watched after it.
    pub(crate) fn take_from(args: &mut Args) -> Self {
        let camera = args.camera.take().map(|camera| match camera {
            StartCamera::Follow => Camera::Follow,
            StartCamera::Auto => Camera::Auto,
            StartCamera::Free => Camera::Free,
        });
        let follow = args.follow.take().map(|name| clean_text(&name, MAX_NAME_CHARS));
        Self { at: args.at.take(), follow, camera, is_paused: std::mem::take(&mut args.paused) }
    }

    /// An error is the end of a sentence that names the replay.
    pub(super) fn apply_to_replay(&self, viewer: &mut Viewer) -> anyhow::Result<()> {
        if let Some(at) = self.at {
            viewer.seek(at.as_secs_f64() * f64::from(TICK_HZ))?;
        }
        if let Some(name) = &self.follow {
            let players = players_of(viewer);
            let Some(seat) = seat_named(&players, name) else {
                bail!("nobody in it is called {name}; its players are {}", list_names(&players));
            };
            viewer.follow(seat)?;
        }
        viewer.set_camera(self.camera.unwrap_or_default());
        viewer.set_paused(self.is_paused);
        Ok(())
    }

    /// The camera with which a spectator begins.
    pub(super) fn live_camera(&self) -> Camera {
        self.camera.unwrap_or(Camera::Auto)
    }

    /// Follows the named player once they are in a live room, unless the spectator has taken over the camera.
    pub(super) fn follow_on_arrival(&mut self, viewer: &mut Viewer) -> anyhow::Result<()> {
        let Some(name) = &self.follow else { return Ok(()) };
        if viewer.camera() != self.live_camera() {
            self.follow = None;
        } else if let Some(seat) = seat_named(&players_of(viewer), name) {
            viewer.follow(seat)?;
            viewer.set_camera(self.camera.unwrap_or_default());
            self.follow = None;
        }
        Ok(())
    }
}

/// Those who are there at this moment, and then those who come later or have left.
fn players_of(viewer: &Viewer) -> Vec<(PlayerId, String)> {
    let room = viewer.room();
    let mut players: Vec<_> = room.standings().iter().map(|(it, _)| (it.id, it.name.clone())).collect();
    for line in viewer.replay().ending().into_iter().flat_map(|ending| &ending.scores) {
        if players.iter().all(|(_, name)| *name != line.player.name) {
            players.push((line.player.id, line.player.name.clone()));
        }
    }
    players
}

/// The seat of the player with just that name, or else with that name in any case of letters.
fn seat_named(players: &[(PlayerId, String)], wanted: &str) -> Option<PlayerId> {
    let exact = players.iter().find(|(_, name)| name == wanted);
    let similar = || players.iter().find(|(_, name)| name.to_lowercase() == wanted.to_lowercase());
    exact.or_else(similar).map(|(seat, _)| *seat)
}

fn list_names(players: &[(PlayerId, String)]) -> String {
    let names: Vec<&str> = players.iter().take(MAX_LISTED_NAMES).map(|(_, name)| name.as_str()).collect();
    match players.len() - names.len() {
        0 => names.join(", "),
        more => format!("{} and {more} more", names.join(", ")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_matched_exactly_before_it_is_matched_in_any_case() {
        let players =
            [(1, "ada"), (2, "Ada"), (3, "Ольга")].map(|(id, name)| (PlayerId(id), name.to_owned()));
        let found = ["Ada", "ADA", "ольга", "Ad"].map(|name| seat_named(&players, name).map(|seat| seat.0));
        assert_eq!(found, [Some(2), Some(1), Some(3), None]);
    }
}

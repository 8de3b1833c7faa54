//! The game's side of a web page's front, which in a browser takes the place of the title and the join screens.
//!
//! The game tells the page its `status` whenever that changes. The page answers `ready` with one of its `requests`: for a
//! seat, or for something to watch.

mod requests;
mod status;
#[cfg(test)]
mod tests;

use std::time::Duration;

use bevy::prelude::*;
use bevy::winit::{UpdateMode, WinitSettings};
use sortie_netclient::{DialError, Ended};
use sortie_protocol::{RESUME_WITHIN_S, RefusalCode, TIMEOUT_S};

use self::status::{GameState, Status};
use super::ScreenSystems;
use super::pages::Connect;
use crate::camera::MainCamera;
use crate::session::{AnySession, Session, WatchRequest, WatchSession};

/// While it waits for a request, the game does nothing more often than this.
const IDLE_INTERVAL: Duration = Duration::from_millis(100);
/// A gap between frames of this length means that the tab was hidden or frozen, or that the device slept.
const MIN_ABSENCE: Duration = Duration::from_secs(TIMEOUT_S as u64);
/// A connection that is lost this soon after an absence was lost to it. A player's client tries to resume for most of
/// this time.
const REJOIN_WITHIN: Duration = Duration::from_secs(RESUME_WITHIN_S as u64 + 15);

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Front>();
    app.add_systems(PreUpdate, note_absence);
    let follow = (
        handle_lost_connection.run_if(resource_exists::<Session>),
        requests::require_name.run_if(resource_exists::<WatchSession>),
        requests::take_request,
    );
    app.add_systems(Update, follow.chain().before(ScreenSystems::Navigate));
    app.add_systems(PostUpdate, (status::update_state, status::report, rest_while_covered).chain());
}

#[derive(Resource, Default)]
pub(super) struct Front {
    state: GameState,
    /// What the page was last told. There is none after a request, which is answered even if it changes nothing.
    reported: Option<Status>,
    /// Why the last request was refused or the last game ended, and the code if it was a refusal.
    failure: Option<(String, Option<RefusalCode>)>,
    /// How long ago the player came back from an absence.
    since_return: Option<Duration>,
}

impl Front {
    /// Gives the page the reason why a request has failed.
    pub(super) fn show_failure(&mut self, cause: &anyhow::Error) {
        let code = match (cause.downcast_ref(), cause.downcast_ref()) {
            (Some(DialError::Refused(refusal)), _) | (_, Some(Ended::Refused(refusal))) => Some(refusal.code),
            _ => None,
        };
        self.failure = Some((cause.to_string(), code));
    }

    /// Gives the page the reason why watching has stopped. A spectator who lost the room only by being away watches it
    /// again instead, once for each absence.
    pub(super) fn end_watch(
        &mut self,
        cause: &anyhow::Error,
        request: &WatchRequest,
        commands: &mut Commands,
    ) {
        if self.take_absence() && matches!(request, WatchRequest::Live { .. }) {
            commands.write_message(Connect::Watch(request.clone()));
        } else {
            self.show_failure(cause);
        }
    }

    /// Whether the player has just come back from an absence, which then counts no more.
    fn take_absence(&mut self) -> bool {
        self.since_return.take().is_some_and(|since| since < REJOIN_WITHIN)
    }
}

fn note_absence(time: Res<Time<Real>>, mut front: ResMut<Front>) {
    // Bevy dates a frame by the end of the one before, so its delta shows a gap a frame late. The absence
    // counts in both frames, which at worst allows a second try.
    let gap = time.last_update().map(|then| then.elapsed()).unwrap_or_default();
    if gap.max(time.delta()) >= MIN_ABSENCE {
        front.since_return = Some(Duration::ZERO);
    } else if let Some(since) = &mut front.since_return {
        *since += time.delta();
    }
}

/// Goes back to the front when the connection has ended. A player who lost the seat only by being away joins the
/// same room again, once for each absence.
fn handle_lost_connection(
    session: Res<Session>,
    mut front: ResMut<Front>,
    mut connect: MessageWriter<Connect>,
    mut commands: Commands,
) {
    let (ended, has_lost_seat) =
        session.network.with(|client, _| (client.ended().cloned(), client.has_lost_seat()));
    let Some(ended) = ended else { return };
    // The client leaves as the page is put away, and the browser's Back button may bring that same page back.
    if (front.take_absence() && has_lost_seat) || ended == Ended::Left {
        connect.write_batch(session.rejoin_request().map(Connect::Play));
    } else {
        front.show_failure(&ended.into());
    }
    commands.remove_resource::<Session>();
}

/// Draws nothing behind the front, until there is a scene whose shaders must be compiled.
fn rest_while_covered(
    front: Res<Front>,
    session: AnySession,
    mut camera: Single<&mut Camera, With<MainCamera>>,
    mut was_idle: Local<bool>,
    mut commands: Commands,
) {
    let is_drawn = session.is_open() || front.state.hides_front();
    if camera.is_active != is_drawn {
        camera.is_active = is_drawn;
    }
    let is_idle = matches!(front.state, GameState::Ready | GameState::Failed);
    if std::mem::replace(&mut *was_idle, is_idle) != is_idle {
        let slow = UpdateMode::Reactive {
            wait: IDLE_INTERVAL,
            react_to_device_events: false,
            react_to_user_events: false,
            react_to_window_events: false,
        };
        let idle = WinitSettings { focused_mode: slow, unfocused_mode: slow };
        commands.insert_resource(if is_idle { idle } else { WinitSettings::continuous() });
    }
}

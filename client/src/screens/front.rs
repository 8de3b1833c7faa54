//! The game's side of a web page's front, which in a browser takes the place of the title and the join screens.
//!
//! The game tells the page its [`Status`] whenever that changes, and the page answers `ready` with a [`JoinEvent`].

use std::time::Duration;

use bevy::prelude::*;
use bevy::winit::{UpdateMode, WinitSettings};
use serde::{Deserialize, Serialize};
use sortie_core::clean_text;
use sortie_netclient::{DialError, Ended};
use sortie_protocol::{MAX_NAME_CHARS, Phase, RESUME_WITHIN_S, RefusalCode, TIMEOUT_S};

use super::ScreenSystems;
use super::pages::{Connect, ConnectAttempt};
use crate::args::Args;
use crate::assets::Loading;
use crate::camera::MainCamera;
use crate::platform::WebPage;
use crate::round::SceneStatus;
use crate::session::{Room, Session, SessionRequest, TargetServer};
use crate::settings::Settings;

/// While it waits for a join, the game does nothing more often than this.
const IDLE_INTERVAL: Duration = Duration::from_millis(100);
/// A gap between frames of this length means that the tab was hidden or frozen, or that the device slept.
const MIN_ABSENCE: Duration = Duration::from_secs(TIMEOUT_S as u64);
/// A seat that is lost this soon after an absence was lost to it. The client tries to resume for most of this time.
const REJOIN_WITHIN: Duration = Duration::from_secs(RESUME_WITHIN_S as u64 + 15);

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Front>();
    let watch = (note_absence, handle_lost_connection.run_if(resource_exists::<Session>), take_join);
    app.add_systems(Update, watch.chain().before(ScreenSystems::Navigate));
    app.add_systems(PostUpdate, (report_status, rest_while_covered).chain());
}

#[derive(Resource, Default)]
pub(super) struct Front {
    state: GameState,
    /// Why the last join was refused or the last game ended, and the code if it was a refusal.
    failure: Option<(String, Option<RefusalCode>)>,
    /// When the player last came back from an absence.
    returned_at: Option<Duration>,
}

impl Front {
    /// Gives the page the reason why a join has failed.
    pub(super) fn show_failure(&mut self, cause: &anyhow::Error) {
        let code = match (cause.downcast_ref(), cause.downcast_ref()) {
            (Some(DialError::Refused(refusal)), _) | (_, Some(Ended::Refused(refusal))) => Some(refusal.code),
            _ => None,
        };
        self.failure = Some((cause.to_string(), code));
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
enum GameState {
    #[default]
    Loading,
    Ready,
    Joining,
    /// The first round has been drawn. The front stays away from then on, between rounds and rooms too.
    Playing,
    Failed,
}

/// The detail of a `sortie:status` event.
#[derive(Default, PartialEq, Serialize)]
struct Status {
    state: GameState,
    /// Of the assets while loading, and of a host's own map while that downloads.
    progress: f32,
    name: String,
    room: Option<String>,
    game: Option<&'static str>,
    phase: Option<&'static str>,
    message: Option<String>,
    code: Option<RefusalCode>,
}

/// The detail of a `sortie:join` event. An empty field counts as missing.
#[derive(Default, Deserialize)]
#[serde(default)]
struct JoinEvent {
    name: Option<String>,
    room: Option<String>,
    password: Option<String>,
    autopilot: bool,
    /// Whether the name goes into the settings. One that came in a link is for this time only.
    remember_name: bool,
}

fn take_join(
    page: Res<WebPage>,
    mut front: ResMut<Front>,
    mut args: ResMut<Args>,
    mut settings: ResMut<Settings>,
    mut connect: MessageWriter<Connect>,
) {
    let Some(json) = page.take_join().filter(|_| front.state == GameState::Ready) else { return };
    let join: JoinEvent = match serde_json::from_str(&json) {
        Ok(join) => join,
        Err(cause) => {
            return front.show_failure(&anyhow::anyhow!("The page's join cannot be read: {cause}."));
        }
    };
    let given = |field: Option<String>| field.filter(|text| !text.is_empty());
    args.autopilot = join.autopilot;
    args.name = given(join.name.map(|name| clean_text(&name, MAX_NAME_CHARS)));
    if let Some(name) = args.name.take_if(|_| join.remember_name) {
        settings.name = name;
    }
    front.failure = None;
    let server = TargetServer::new(page.server(), given(join.password));
    connect.write(Connect::Play(SessionRequest::Join { server, room: given(join.room) }));
}

fn note_absence(time: Res<Time<Real>>, mut front: ResMut<Front>) {
    if time.delta() >= MIN_ABSENCE {
        front.returned_at = Some(time.elapsed());
    }
}

/// Goes back to the front when the connection has ended. A player who lost the seat only by being away joins the
/// same room again, once for each absence.
fn handle_lost_connection(
    session: Res<Session>,
    time: Res<Time<Real>>,
    mut front: ResMut<Front>,
    mut connect: MessageWriter<Connect>,
    mut commands: Commands,
) {
    let (ended, has_lost_seat) =
        session.network.with(|client, _| (client.ended().cloned(), client.has_lost_seat()));
    let Some(ended) = ended else { return };
    let was_away = front.returned_at.take().is_some_and(|then| time.elapsed() - then < REJOIN_WITHIN);
    // The client leaves as the page is put away, and the browser's Back button may bring that same page back.
    if (has_lost_seat && was_away) || ended == Ended::Left {
        connect.write_batch(session.rejoin_request().map(Connect::Play));
    } else {
        front.show_failure(&ended.into());
    }
    commands.remove_resource::<Session>();
}

#[expect(clippy::too_many_arguments, reason = "the status sums up the whole game")]
fn report_status(
    page: Res<WebPage>,
    loading: Res<Loading>,
    scene: Res<SceneStatus>,
    room: Res<Room>,
    settings: Res<Settings>,
    session: Option<Res<Session>>,
    attempt: Option<Res<ConnectAttempt>>,
    mut front: ResMut<Front>,
    mut reported: Local<Option<Status>>,
) {
    front.state = match front.state {
        _ if loading.failure.is_some() => GameState::Failed,
        _ if !loading.is_done => GameState::Loading,
        _ if session.is_none() && attempt.is_none() => GameState::Ready,
        GameState::Playing => GameState::Playing,
        _ if session.is_some() && scene.is_ready() => GameState::Playing,
        _ => GameState::Joining,
    };
    let mut status = Status { state: front.state, progress: 1.0, name: settings.name.clone(), ..default() };
    match front.state {
        GameState::Loading => status.progress = loading.progress,
        GameState::Failed => status.message.clone_from(&loading.failure),
        GameState::Ready => {
            let (message, code) = front.failure.clone().unzip();
            status = Status { message, code: code.flatten(), ..status };
        }
        GameState::Joining | GameState::Playing => {
            if let Some(round) = room.round {
                status.room = Some(room.room.clone());
                status.game = Some(round.game);
                status.phase = Some(phase_name(room.phase));
            }
            if let Some(download) = session.and_then(|session| session.network.download_progress()) {
                status.progress = download.received as f32 / download.size.max(1) as f32;
            }
        }
    }
    if reported.as_ref() != Some(&status) {
        page.send_status(&serde_json::to_string(&status).unwrap_or_default());
        *reported = Some(status);
    }
}

fn phase_name(phase: Phase) -> &'static str {
    match phase {
        Phase::Lobby => "lobby",
        Phase::Waiting => "waiting",
        Phase::Countdown { .. } => "countdown",
        Phase::Playing { .. } => "playing",
        Phase::Results { .. } => "results",
    }
}

/// Draws nothing behind the front, until there is a scene whose shaders must be compiled.
fn rest_while_covered(
    front: Res<Front>,
    session: Option<Res<Session>>,
    mut camera: Single<&mut Camera, With<MainCamera>>,
    mut was_idle: Local<bool>,
    mut commands: Commands,
) {
    let is_drawn = session.is_some() || front.state == GameState::Playing;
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

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};
    use sortie_protocol::Reason;

    use super::*;
    use crate::platform::FakePage;

    fn start() -> (App, FakePage) {
        let mut app = App::new();
        let page = FakePage::add_to(&mut app);
        app.add_plugins(plugin).add_message::<Connect>();
        app.init_resource::<Args>().init_resource::<Settings>().init_resource::<Time<Real>>();
        app.init_resource::<Loading>().init_resource::<SceneStatus>().init_resource::<Room>();
        app.world_mut().spawn((MainCamera, Camera::default()));
        (app, page)
    }

    fn finish_loading(app: &mut App) {
        app.world_mut().resource_mut::<Loading>().is_done = true;
        app.update();
    }

    /// Sends the event, and returns the password and the room of the join that it causes.
    fn join(app: &mut App, page: &FakePage, event: Value) -> Option<(Option<String>, Option<String>)> {
        page.state().join = Some(event.to_string());
        app.update();
        match app.world_mut().resource_mut::<Messages<Connect>>().drain().last()? {
            Connect::Play(SessionRequest::Join { server, room }) => Some((server.password, room)),
            _ => panic!("a page only joins"),
        }
    }

    #[test]
    fn the_page_hears_of_each_change_once_and_nothing_is_drawn_behind_it() {
        let (mut app, page) = start();
        app.update();
        app.update();
        finish_loading(&mut app);
        let refusal = DialError::Refused(Reason::PasswordWrong.into());
        app.world_mut().resource_mut::<Front>().show_failure(&refusal.into());
        app.update();
        app.update();

        let statuses: Vec<Value> = page.state().statuses.iter().map(|it| it.parse().unwrap()).collect();
        let states: Vec<_> = statuses.iter().map(|status| json!([status["state"], status["code"]])).collect();
        assert_eq!(states, [json!(["loading", null]), json!(["ready", null]), json!(["ready", "password"])]);
        assert_eq!(statuses[2]["message"], Reason::PasswordWrong.to_string());
        assert!(!app.world_mut().query::<&Camera>().single(app.world()).unwrap().is_active);
    }

    #[test]
    fn a_join_is_taken_only_when_ready_and_a_name_from_a_link_is_not_kept() {
        let (mut app, page) = start();
        let names = |app: &App| {
            (app.world().resource::<Args>().name.clone(), app.world().resource::<Settings>().name.clone())
        };
        assert_eq!(join(&mut app, &page, json!({"name": "Early"})), None);
        finish_loading(&mut app);

        let linked = json!({"name": "Guest", "room": "flight", "password": "", "autopilot": true});
        assert_eq!(join(&mut app, &page, linked), Some((None, Some("flight".into()))));
        assert_eq!(names(&app), (Some("Guest".into()), String::new()));
        assert!(app.world().resource::<Args>().autopilot);

        let typed = json!({"name": "Ada\u{202e}", "room": null, "password": "sesame", "remember_name": true});
        assert_eq!(join(&mut app, &page, typed), Some((Some("sesame".into()), None)));
        assert_eq!(names(&app), (None, "Ada".into()));

        assert_eq!(join(&mut app, &page, json!({"name": 7})), None);
        assert!(page.state().statuses.last().unwrap().contains("cannot be read"));
    }
}

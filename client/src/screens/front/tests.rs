use serde_json::{Value, json};
use sortie_netclient::FeedError;
use sortie_protocol::Reason;

use super::*;
use crate::args::Args;
use crate::assets::Loading;
use crate::platform::{FakePage, PageRequest};
use crate::round::SceneStatus;
use crate::screens::stack::ScreenStack;
use crate::session::{Room, SessionRequest, TargetServer};
use crate::settings::Settings;

fn start() -> (App, FakePage) {
    let mut app = App::new();
    let page = FakePage::add_to(&mut app);
    app.add_plugins(plugin).add_message::<Connect>();
    app.init_resource::<Args>().init_resource::<Settings>().init_resource::<Time<Real>>();
    app.init_resource::<Loading>().init_resource::<SceneStatus>().init_resource::<Room>();
    app.init_resource::<ScreenStack>();
    app.world_mut().spawn((MainCamera, Camera::default()));
    (app, page)
}

fn finish_loading(app: &mut App) {
    app.world_mut().resource_mut::<Loading>().is_done = true;
    app.update();
}

/// Runs a frame, and returns the session that it asks for.
fn next_connect(app: &mut App) -> Option<Connect> {
    app.update();
    app.world_mut().resource_mut::<Messages<Connect>>().drain().last()
}

/// Sends the event, and returns the password and the room of the join that it causes.
fn join(app: &mut App, page: &FakePage, event: Value) -> Option<(Option<String>, Option<String>)> {
    page.state().request = Some(PageRequest::Join(event.to_string()));
    match next_connect(app)? {
        Connect::Play(SessionRequest::Join { server, room }) => Some((server.password, room)),
        _ => panic!("a join asks for a seat"),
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

#[test]
fn a_watch_names_a_replay_a_room_or_a_file_and_any_moment_is_safe() {
    let (mut app, page) = start();
    finish_loading(&mut app);
    let mut watch = |event: Value, bytes| {
        page.state().request = Some(PageRequest::Watch { json: event.to_string(), bytes });
        let Some(Connect::Watch(request)) = next_connect(&mut app) else { panic!("{event}") };
        let password = request.server().and_then(|server| server.password.clone());
        let at = app.world().resource::<Args>().at.map(|at| at.as_secs());
        match request {
            WatchRequest::Replay { name, .. } => json!(["replay", name, password, at]),
            WatchRequest::Live { room, .. } => json!(["live", room, password]),
            WatchRequest::Bytes { name, bytes } => json!(["file", name, bytes.len()]),
            WatchRequest::File(_) => panic!("a page has no paths"),
        }
    };
    for (at, seconds) in [(12.5, 12), (-1.0, 0), (1e300, u64::MAX)] {
        let event = json!({"replay": "one.sortie", "at": at, "password": "sesame"});
        assert_eq!(watch(event, None), json!(["replay", "one.sortie", "sesame", seconds]));
    }
    assert_eq!(watch(json!({"room": "flight", "password": ""}), None), json!(["live", "flight", null]));
    assert_eq!(watch(json!({"file": "mine.sortie"}), Some(vec![0; 3])), json!(["file", "mine.sortie", 3]));
}

#[test]
fn a_spectator_who_was_away_watches_again_once_and_is_otherwise_told() {
    let (mut app, page) = start();
    finish_loading(&mut app);
    let request =
        WatchRequest::Live { server: TargetServer::new("localhost".parse().unwrap(), None), room: None };
    let mut is_reopened_after = |frames: &[Duration]| {
        for &length in frames {
            app.world_mut().resource_mut::<Time<Real>>().advance_by(length);
            app.update();
        }
        app.world_mut().resource_mut::<Time<Real>>().advance_by(Duration::ZERO);
        app.world_mut().resource_scope(|world, mut front: Mut<Front>| {
            front.end_watch(&FeedError::Lost.into(), &request, &mut world.commands());
        });
        app.world_mut().flush();
        next_connect(&mut app).is_some()
    };
    let second = Duration::from_secs(1);
    assert!(is_reopened_after(&[MIN_ABSENCE, second]));
    assert!(!page.state().statuses.last().unwrap().contains("lost"));
    assert!(!is_reopened_after(&[second]));
    assert!(page.state().statuses.last().unwrap().contains("lost"));
    let long_ago = [vec![MIN_ABSENCE], vec![second; REJOIN_WITHIN.as_secs() as usize]].concat();
    assert!(!is_reopened_after(&long_ago));
}

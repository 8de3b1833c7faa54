//! Opening a session off the main thread, with a way to give up.

use bevy::prelude::*;
use sortie_netclient::DialError;
use sortie_protocol::RefusalCode;

use super::certificate::{CertificatePrompt, Interrupted};
use super::password::PasswordPrompt;
use super::route_by_session;
use crate::args::Args;
use crate::round::ActiveGame;
use crate::screens::Step;
use crate::screens::alert::Alerts;
use crate::screens::menu::{Frame, Menu};
use crate::screens::trail::{Screen, Trail, on};
use crate::session::{Errand, Plan, Player, Session};
use crate::settings::{DataDir, Settings};

pub(super) fn plugin(app: &mut App) {
    app.add_message::<Connect>();
    let attempt = (begin, finish.run_if(resource_exists::<Attempt>));
    app.add_systems(Update, attempt.chain().in_set(Step::Route).before(route_by_session));
    let is_seen = on(Screen::Connecting).and_then(resource_exists::<Attempt>);
    app.add_systems(Update, show.in_set(Step::Declare).run_if(is_seen));
}

/// Asks for a game.
#[derive(Message)]
pub(crate) struct Connect(pub(crate) Plan);

/// Dropping it hangs up, if the call gets through after all.
#[derive(Resource)]
struct Attempt {
    /// The server, unless it is our own.
    address: Option<String>,
    plan: Plan,
    errand: Errand<anyhow::Result<Session>>,
    opened: Option<Session>,
}

fn begin(
    mut requests: MessageReader<Connect>,
    (args, settings, data): (Res<Args>, Res<Settings>, Res<DataDir>),
    mut trail: ResMut<Trail>,
    mut commands: Commands,
) {
    let Some(Connect(plan)) = requests.read().last() else { return };
    let address = match plan {
        Plan::Join { venue, .. } => Some(venue.address.to_string()),
        Plan::Solo { .. } | Plan::Host(_) => None,
    };
    let (wanted, player, data) = (plan.clone(), Player::new(&args, &settings), data.clone());
    let errand = Errand::start(move || Session::open(wanted, player, &data));
    commands.insert_resource(Attempt { address, plan: plan.clone(), errand, opened: None });
    trail.open(Screen::Connecting);
}

/// The old room is left only once the new one has let us in, and its scene is gone before the new one's comes.
fn finish(
    (mut attempt, game, old): (ResMut<Attempt>, Res<State<ActiveGame>>, Option<Res<Session>>),
    (mut trail, mut alerts): (ResMut<Trail>, ResMut<Alerts>),
    mut commands: Commands,
) {
    match attempt.errand.result() {
        Some(Ok(session)) => attempt.opened = Some(session),
        Some(Err(cause)) => {
            trail.close(Screen::Connecting);
            show_failure(&cause, attempt.plan.clone(), &mut trail, &mut alerts, &mut commands);
            commands.remove_resource::<Attempt>();
        }
        None => {}
    }
    if attempt.opened.is_some() && old.is_some() {
        commands.remove_resource::<Session>();
    } else if let Some(session) = attempt.opened.take_if(|_| **game == ActiveGame::NONE) {
        commands.insert_resource(session);
        commands.remove_resource::<Attempt>();
    }
}

/// Asks the player for what the join lacked, or else says why it failed.
fn show_failure(
    cause: &anyhow::Error,
    plan: Plan,
    trail: &mut Trail,
    alerts: &mut Alerts,
    commands: &mut Commands,
) {
    let Plan::Join { venue, room } = plan else { return alerts.raise("Cannot start", cause) };
    match cause.downcast_ref() {
        Some(DialError::Changed(change)) => {
            let interrupted = Interrupted::Joining { room };
            CertificatePrompt { change: change.clone(), venue, interrupted }.open(trail, commands);
        }
        Some(DialError::Refused(refusal)) if refusal.code == RefusalCode::Password => {
            let refusal = venue.password.is_some().then(|| refusal.message.clone());
            PasswordPrompt::new(venue, room, refusal).open(trail, commands);
        }
        // A server that is restarting may be up at the next try.
        Some(DialError::Unreachable { .. } | DialError::HungUp(_)) => {
            alerts.offer("Cannot join", cause, Some(Plan::Join { venue, room }));
        }
        Some(_) | None => alerts.raise("Cannot join", cause),
    }
}

fn show(attempt: Res<Attempt>, (mut menu, mut trail): (ResMut<Menu>, ResMut<Trail>), mut commands: Commands) {
    menu.begin(Frame::Narrow, if attempt.address.is_some() { "Connecting…" } else { "Starting…" });
    menu.text(attempt.address.as_deref().unwrap_or("The game is being set up."));
    if menu.way_back("Cancel") {
        commands.remove_resource::<Attempt>();
        trail.back();
    }
}

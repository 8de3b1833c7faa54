//! Bad news, with its reason and a way back.

use std::collections::VecDeque;

use bevy::prelude::*;

use super::Step;
use super::menu::{Frame, Menu};
use super::pages::Connect;
use super::trail::{Screen, Trail, on, turn_page};
use crate::args::Args;
use crate::session::{Plan, Session};
use crate::settings::FileTroubles;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Alerts>();
    let watch = (report_files, report_lost_connection.run_if(resource_exists::<Session>));
    app.add_systems(Update, (watch.before(Step::Route), bring_to_front.after(Step::Route).before(turn_page)));
    app.add_systems(Update, show.in_set(Step::Declare).run_if(on(Screen::Alert)));
}

struct Alert {
    heading: &'static str,
    message: String,
    rejoin: Option<Plan>,
}

/// What the player has yet to dismiss.
#[derive(Resource, Default)]
pub(super) struct Alerts(VecDeque<Alert>);

impl Alerts {
    pub(super) fn raise(&mut self, heading: &'static str, message: impl ToString) {
        self.offer(heading, message, None);
    }

    /// With a button that joins again, if there is somewhere to.
    pub(super) fn offer(&mut self, heading: &'static str, message: impl ToString, rejoin: Option<Plan>) {
        self.0.push_back(Alert { heading, message: message.to_string(), rejoin });
    }
}

fn report_files(mut troubles: ResMut<FileTroubles>, mut alerts: ResMut<Alerts>) {
    for trouble in troubles.0.drain(..) {
        alerts.raise("About your saved files", trouble);
    }
}

fn report_lost_connection(
    (session, args): (Res<Session>, Res<Args>),
    mut alerts: ResMut<Alerts>,
    mut exit: MessageWriter<AppExit>,
    mut commands: Commands,
) {
    let Some(ended) = session.online.with(|client, _| client.ended().cloned()) else { return };
    if args.connect.is_some() || args.screenshot.is_some() {
        crate::stderr::print(&ended);
    }
    if args.screenshot.is_some() {
        exit.write(AppExit::error());
    }
    alerts.offer("Disconnected", ended, session.way_back());
    commands.remove_resource::<Session>();
}

fn bring_to_front(alerts: Res<Alerts>, mut trail: ResMut<Trail>) {
    if alerts.0.is_empty() { trail.close(Screen::Alert) } else { trail.open(Screen::Alert) }
}

fn show(mut menu: ResMut<Menu>, mut alerts: ResMut<Alerts>, mut connect: MessageWriter<Connect>) {
    let Some(Alert { heading, message, rejoin }) = alerts.0.front() else { return };
    menu.begin(Frame::Card, *heading);
    menu.text(message);
    let rejoin = rejoin.clone().filter(|_| menu.button("Join again"));
    if menu.way_back("OK") || rejoin.is_some() {
        connect.write_batch(rejoin.map(Connect));
        alerts.0.pop_front();
    }
}

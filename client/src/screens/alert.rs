//! Shows error messages, such as why the connection was lost, one at a time.

use std::collections::VecDeque;

use bevy::prelude::*;

use super::ScreenSystems;
use super::menu::{Menu, PageLayout};
use super::pages::Connect;
use super::stack::{Screen, ScreenStack, is_showing, show_top_screen};
use crate::args::Args;
use crate::platform::IS_BROWSER;
use crate::session::Session;
use crate::settings::FileWarnings;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Alerts>();
    // A private window may store nothing on any visit, so in a browser that news waits for the settings screen. The
    // page's front reports a lost connection.
    let watch = (
        report_files.run_if(|screens: Res<ScreenStack>| !IS_BROWSER || screens.contains(Screen::Settings)),
        report_lost_connection.run_if(resource_exists::<Session>).run_if(|| !IS_BROWSER),
    );
    app.add_systems(
        Update,
        (
            watch.before(ScreenSystems::Navigate),
            bring_to_front.after(ScreenSystems::Navigate).before(show_top_screen),
        ),
    );
    app.add_systems(Update, show.in_set(ScreenSystems::BuildMenu).run_if(is_showing(Screen::Alert)));
}

struct Alert {
    heading: &'static str,
    message: String,
    /// A button's label, and the session that it opens.
    offer: Option<(&'static str, Connect)>,
}

/// The alerts that the player has not yet dismissed, oldest first.
#[derive(Resource, Default)]
pub(super) struct Alerts(VecDeque<Alert>);

impl Alerts {
    /// What the first alert's button offers.
    #[cfg(test)]
    pub(super) fn offer(&self) -> Option<&(&'static str, Connect)> {
        self.0.front()?.offer.as_ref()
    }

    pub(super) fn raise(&mut self, heading: &'static str, message: impl ToString) {
        self.0.push_back(Alert { heading, message: message.to_string(), offer: None });
    }

    /// Raises an alert, which has a button to try again if `retry` is given.
    pub(super) fn raise_with_retry(
        &mut self,
        heading: &'static str,
        message: impl ToString,
        retry: Option<Connect>,
    ) {
        match retry {
            Some(retry @ Connect::Play(_)) => self.raise_with_offer(heading, message, "Join again", retry),
            Some(retry @ Connect::Watch(_)) => self.raise_with_offer(heading, message, "Try again", retry),
            None => self.raise(heading, message),
        }
    }

    /// Raises an alert with a button that opens a session.
    pub(super) fn raise_with_offer(
        &mut self,
        heading: &'static str,
        message: impl ToString,
        label: &'static str,
        request: Connect,
    ) {
        self.0.push_back(Alert { heading, message: message.to_string(), offer: Some((label, request)) });
    }
}

fn report_files(mut warnings: ResMut<FileWarnings>, mut alerts: ResMut<Alerts>) {
    for warning in warnings.0.drain(..) {
        alerts.raise("About your saved files", warning);
    }
}

fn report_lost_connection(
    session: Res<Session>,
    args: Res<Args>,
    mut alerts: ResMut<Alerts>,
    mut exit: MessageWriter<AppExit>,
    mut commands: Commands,
) {
    let Some(ended) = session.network.with(|client, _| client.ended().cloned()) else { return };
    if args.connect.is_some() || args.screenshot.is_some() {
        crate::stderr::print(&ended);
    }
    if args.screenshot.is_some() {
        exit.write(AppExit::error());
    }
    alerts.raise_with_retry("Disconnected", ended, session.rejoin_request().map(Connect::Play));
    commands.remove_resource::<Session>();
}

fn bring_to_front(alerts: Res<Alerts>, mut screens: ResMut<ScreenStack>) {
    if alerts.0.is_empty() {
        screens.close(Screen::Alert);
    } else {
        screens.open(Screen::Alert);
    }
}

fn show(mut menu: ResMut<Menu>, mut alerts: ResMut<Alerts>, mut connect: MessageWriter<Connect>) {
    let Some(Alert { heading, message, offer }) = alerts.0.front() else { return };
    menu.begin(PageLayout::Card, *heading);
    menu.text(message);
    let accepted = offer.as_ref().filter(|(label, _)| menu.button(label)).map(|(_, request)| request.clone());
    if menu.back_button("OK") || accepted.is_some() {
        connect.write_batch(accepted);
        alerts.0.pop_front();
    }
}

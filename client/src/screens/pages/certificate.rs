//! Shows that a server's certificate has changed, and lets the player trust the new one.

use bevy::prelude::*;
use sortie_netclient::{CertificateChange, Fingerprint};

use super::connecting::Connect;
use super::rooms::RoomBrowser;
use crate::screens::ScreenSystems;
use crate::screens::menu::{Menu, PageLayout};
use crate::screens::stack::{Screen, ScreenStack, is_showing};
use crate::session::TargetServer;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        Update,
        forget_when_closed.after(ScreenSystems::ReadInput).before(ScreenSystems::BuildMenu),
    );
    let is_open = is_showing(Screen::Certificate).and_then(resource_exists::<CertificatePrompt>);
    app.add_systems(Update, show.in_set(ScreenSystems::BuildMenu).run_if(is_open));
}

/// The changed certificate that the player is being asked about.
#[derive(Resource)]
pub(super) struct CertificatePrompt {
    pub(super) change: CertificateChange,
    pub(super) server: TargetServer,
    pub(super) interrupted: InterruptedAction,
}

/// The action that the prompt interrupted. It resumes if the player trusts the certificate.
#[derive(Clone)]
pub(super) enum InterruptedAction {
    Connecting(Connect),
    Browsing { joins_busiest_room: bool },
}

impl CertificatePrompt {
    pub(super) fn open(self, screens: &mut ScreenStack, commands: &mut Commands) {
        commands.insert_resource(self);
        screens.open(Screen::Certificate);
    }
}

/// Drops the prompt with its screen, because it may hold a password.
fn forget_when_closed(
    screens: Res<ScreenStack>,
    prompt: Option<Res<CertificatePrompt>>,
    mut commands: Commands,
) {
    if prompt.is_some() && !screens.contains(Screen::Certificate) {
        commands.remove_resource::<CertificatePrompt>();
    }
}

/// The "Back" button comes first and has the focus, so that a stray press of Enter trusts nothing.
fn show(
    prompt: Res<CertificatePrompt>,
    mut menu: ResMut<Menu>,
    mut screens: ResMut<ScreenStack>,
    mut connect: MessageWriter<Connect>,
    mut commands: Commands,
) {
    let CertificateChange { address, old, new } = &prompt.change;
    menu.begin(PageLayout::Card, "Certificate changed");
    menu.text(format!(
        "{address} has a new certificate. Its host may have reinstalled it, or this may be an impostor, who \
         would learn any password that you give. Ask the host before you trust it.\n\nNow\n{}\nBefore\n{}",
        in_groups(*new),
        in_groups(*old)
    ));
    menu.side_by_side(2);
    if menu.back_button("Back") {
        screens.back();
    }
    if menu.button("Trust it") {
        let mut server = prompt.server.clone();
        server.accepted_certificate = Some(*new);
        // A password that was given to the old certificate is asked for again.
        server.password = None;
        screens.back();
        match prompt.interrupted.clone() {
            InterruptedAction::Connecting(mut request) => {
                if let Some(target) = request.server_mut() {
                    *target = server;
                }
                connect.write(request);
            }
            InterruptedAction::Browsing { joins_busiest_room } => {
                let browser =
                    if joins_busiest_room { RoomBrowser::joining_busiest_room } else { RoomBrowser::new };
                commands.insert_resource(browser(server));
                screens.open(Screen::Rooms);
            }
        }
    }
}

/// Formats a fingerprint as two lines of four groups, so that it can be read aloud.
fn in_groups(fingerprint: Fingerprint) -> String {
    let digits: Vec<char> = fingerprint.to_string().chars().collect();
    let groups: Vec<_> = digits.chunks(8).map(String::from_iter).collect();
    groups.chunks(4).map(|line| line.join(" ")).collect::<Vec<_>>().join("\n")
}

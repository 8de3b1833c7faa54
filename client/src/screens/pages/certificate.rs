//! Shows that a server's certificate has changed, and lets the player trust the new one.

use bevy::prelude::*;
use sortie_netclient::{CertificateChange, Fingerprint};

use super::connecting::Connect;
use super::rooms::Browse;
use crate::screens::Step;
use crate::screens::menu::{Frame, Menu};
use crate::screens::trail::{Screen, Trail, on};
use crate::session::{Plan, Venue};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, forget_when_closed.after(Step::Listen).before(Step::Declare));
    let is_seen = on(Screen::Certificate).and_then(resource_exists::<CertificatePrompt>);
    app.add_systems(Update, show.in_set(Step::Declare).run_if(is_seen));
}

/// The change that the player is asked about.
#[derive(Resource)]
pub(super) struct CertificatePrompt {
    pub(super) change: CertificateChange,
    pub(super) venue: Venue,
    pub(super) interrupted: Interrupted,
}

/// What the player was doing, which goes on if they trust the certificate.
#[derive(Clone)]
pub(super) enum Interrupted {
    Joining { room: Option<String> },
    Browsing { joins_busiest_room: bool },
}

impl CertificatePrompt {
    pub(super) fn open(self, trail: &mut Trail, commands: &mut Commands) {
        commands.insert_resource(self);
        trail.open(Screen::Certificate);
    }
}

/// The prompt may hold a password.
fn forget_when_closed(trail: Res<Trail>, prompt: Option<Res<CertificatePrompt>>, mut commands: Commands) {
    if prompt.is_some() && !trail.has(Screen::Certificate) {
        commands.remove_resource::<CertificatePrompt>();
    }
}

/// The way back comes first and has the focus, so that a stray press of Enter trusts nothing.
fn show(
    prompt: Res<CertificatePrompt>,
    mut menu: ResMut<Menu>,
    mut trail: ResMut<Trail>,
    mut connect: MessageWriter<Connect>,
    mut commands: Commands,
) {
    let CertificateChange { address, old, new } = &prompt.change;
    menu.begin(Frame::Card, "Certificate changed");
    menu.text(format!(
        "{address} has a new certificate. Its host may have reinstalled it, or this may be an impostor, who \
         would learn any password that you give. Ask the host before you trust it.\n\nNow\n{}\nBefore\n{}",
        in_groups(*new),
        in_groups(*old)
    ));
    menu.side_by_side(2);
    if menu.way_back("Back") {
        trail.back();
    }
    if menu.button("Trust it") {
        let mut venue = prompt.venue.clone();
        venue.accepted_certificate = Some(*new);
        // A password that was given to the old certificate is asked for again.
        venue.password = None;
        trail.back();
        match prompt.interrupted.clone() {
            Interrupted::Joining { room } => _ = connect.write(Connect(Plan::Join { venue, room })),
            Interrupted::Browsing { joins_busiest_room } => {
                let browse = if joins_busiest_room { Browse::joining_busiest_room } else { Browse::new };
                commands.insert_resource(browse(venue));
                trail.open(Screen::Rooms);
            }
        }
    }
}

/// In two lines of four groups, which can be read out.
fn in_groups(fingerprint: Fingerprint) -> String {
    let digits: Vec<char> = fingerprint.to_string().chars().collect();
    let groups: Vec<_> = digits.chunks(8).map(String::from_iter).collect();
    groups.chunks(4).map(|line| line.join(" ")).collect::<Vec<_>>().join("\n")
}

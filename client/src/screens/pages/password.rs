//! Asks for a server's password, before a join or after one that was refused.

use bevy::prelude::*;

use super::MAX_PASSWORD_CHARS;
use super::connecting::Connect;
use crate::screens::Step;
use crate::screens::menu::{Frame, Menu};
use crate::screens::trail::{Screen, Trail, on};
use crate::session::{Plan, Venue};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, forget_when_closed.after(Step::Listen).before(Step::Declare));
    app.add_systems(Update, show.in_set(Step::Declare).run_if(on(Screen::Password)));
}

/// The join that waits for a password.
#[derive(Resource)]
pub(super) struct PasswordPrompt {
    venue: Venue,
    room: Option<String>,
    /// What the server said of the last password that was tried.
    refusal: Option<String>,
    typed: String,
}

impl PasswordPrompt {
    pub(super) fn new(venue: Venue, room: Option<String>, refusal: Option<String>) -> Self {
        Self { venue, room, refusal, typed: String::new() }
    }

    pub(super) fn open(self, trail: &mut Trail, commands: &mut Commands) {
        commands.insert_resource(self);
        trail.open(Screen::Password);
    }
}

/// The prompt may hold a password, and keep a hosted server running.
fn forget_when_closed(trail: Res<Trail>, prompt: Option<Res<PasswordPrompt>>, mut commands: Commands) {
    if prompt.is_some() && !trail.has(Screen::Password) {
        commands.remove_resource::<PasswordPrompt>();
    }
}

/// There is no prompt when `--screen` has opened the page for a picture.
fn show(
    mut prompt: Option<ResMut<PasswordPrompt>>,
    mut menu: ResMut<Menu>,
    mut trail: ResMut<Trail>,
    mut connect: MessageWriter<Connect>,
) {
    menu.begin(Frame::Card, "Password");
    menu.text("This server needs one. Its host can tell you.");
    if let Some(refusal) = prompt.as_ref().and_then(|prompt| prompt.refusal.as_ref()) {
        menu.warn(refusal);
    }
    let mut nothing = String::new();
    let typed = prompt.as_mut().map_or(&mut nothing, |prompt| &mut prompt.typed);
    let is_entered = menu.secret("Password", typed, MAX_PASSWORD_CHARS);
    menu.side_by_side(2);
    if (menu.primary("Join") || is_entered)
        && let Some(mut prompt) = prompt
    {
        let mut venue = prompt.venue.clone();
        venue.password = Some(std::mem::take(&mut prompt.typed));
        connect.write(Connect(Plan::Join { venue, room: prompt.room.clone() }));
    }
    if menu.way_back("Back") {
        trail.back();
    }
}

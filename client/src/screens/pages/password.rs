//! Asks for a server's password, before a join or after one that was refused.

use bevy::prelude::*;

use super::MAX_PASSWORD_CHARS;
use super::connecting::Connect;
use crate::screens::ScreenSystems;
use crate::screens::menu::{Menu, PageLayout};
use crate::screens::stack::{Screen, ScreenStack, is_showing};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        Update,
        forget_when_closed.after(ScreenSystems::ReadInput).before(ScreenSystems::BuildMenu),
    );
    app.add_systems(Update, show.in_set(ScreenSystems::BuildMenu).run_if(is_showing(Screen::Password)));
}

/// The request that waits for a password.
#[derive(Resource)]
pub(super) struct PasswordPrompt {
    request: Connect,
    /// The server's message about the last password that was tried.
    refusal: Option<String>,
    typed: String,
}

impl PasswordPrompt {
    pub(super) fn new(request: Connect, refusal: Option<String>) -> Self {
        Self { request, refusal, typed: String::new() }
    }

    pub(super) fn open(self, screens: &mut ScreenStack, commands: &mut Commands) {
        commands.insert_resource(self);
        screens.open(Screen::Password);
    }
}

/// Drops the prompt with its screen, because it may hold a password or keep a hosted server running.
fn forget_when_closed(
    screens: Res<ScreenStack>,
    prompt: Option<Res<PasswordPrompt>>,
    mut commands: Commands,
) {
    if prompt.is_some() && !screens.contains(Screen::Password) {
        commands.remove_resource::<PasswordPrompt>();
    }
}

/// The prompt is absent when `--screen` has opened this screen for a screenshot.
fn show(
    mut prompt: Option<ResMut<PasswordPrompt>>,
    mut menu: ResMut<Menu>,
    mut screens: ResMut<ScreenStack>,
    mut connect: MessageWriter<Connect>,
) {
    menu.begin(PageLayout::Card, "Password");
    menu.text("This server needs one. Its host can tell you.");
    if let Some(refusal) = prompt.as_ref().and_then(|prompt| prompt.refusal.as_ref()) {
        menu.warn(refusal);
    }
    let mut nothing = String::new();
    let typed = prompt.as_mut().map_or(&mut nothing, |prompt| &mut prompt.typed);
    let is_entered = menu.secret("Password", typed, MAX_PASSWORD_CHARS);
    let is_to_watch = prompt.as_ref().is_some_and(|prompt| matches!(prompt.request, Connect::Watch(_)));
    menu.side_by_side(2);
    if (menu.primary(if is_to_watch { "Watch" } else { "Join" }) || is_entered)
        && let Some(mut prompt) = prompt
    {
        let mut request = prompt.request.clone();
        if let Some(server) = request.server_mut() {
            server.password = Some(std::mem::take(&mut prompt.typed));
        }
        connect.write(request);
    }
    if menu.back_button("Back") {
        screens.back();
    }
}

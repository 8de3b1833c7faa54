//! The screen that starts a server for others to join, inside this process.

use std::num::NonZeroU16;

use bevy::prelude::*;
use sortie_protocol::DEFAULT_PORT;

use super::MAX_PASSWORD_CHARS;
use super::connecting::Connect;
use super::game_choice::{choose_chapter, choose_mode};
use super::modes::{DIFFICULTIES, describe_difficulty, describe_mode};
use crate::screens::ScreenSystems;
use crate::screens::menu::{Menu, PageLayout};
use crate::screens::stack::{Screen, ScreenStack, is_showing};
use crate::session::{GameChoice, HostOptions, SessionRequest};
use crate::settings::{GameKind, Progress};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, show.in_set(ScreenSystems::BuildMenu).run_if(is_showing(Screen::Host)));
}

struct HostForm {
    options: HostOptions,
    port: String,
    password: String,
}

impl Default for HostForm {
    fn default() -> Self {
        Self { options: default(), port: DEFAULT_PORT.to_string(), password: String::new() }
    }
}

fn show(
    mut form: Local<HostForm>,
    progress: Res<Progress>,
    mut menu: ResMut<Menu>,
    mut screens: ResMut<ScreenStack>,
    mut connect: MessageWriter<Connect>,
) {
    let HostForm { options, port, password } = &mut *form;
    // There is no focus yet in a screen's first frame.
    let mode_before = menu.focus().map(|_| options.game.mode);
    if mode_before.is_none() {
        options.game = GameChoice::last(GameKind::Hosted, &progress);
    }
    menu.begin(PageLayout::Card, "Host a game");
    menu.note("You get a link to send to friends, and wait for them in a lobby. The game ends for all when you leave.");
    choose_mode(&mut menu, GameKind::Hosted, &mut options.game, &progress);
    if options.game.chapter.is_some() && mode_before != Some(options.game.mode) {
        options.difficulty = progress.campaign_difficulty();
    }
    menu.help(format!("{} The lobby has the map and the bots.", describe_mode(options.game.mode)));
    choose_chapter(&mut menu, &mut options.game, &progress);
    menu.choice(
        "Rooms",
        &mut options.has_all_rooms,
        &[(false, "Only yours"), (true, "Also one for each game")],
    );
    menu.help("Friends can play in the other rooms without you, and those have no lobby.");
    menu.choice("Difficulty", &mut options.difficulty, &DIFFICULTIES);
    menu.help(describe_difficulty(options.difficulty));
    menu.choice("Open to", &mut options.is_local, &[(false, "The network"), (true, "This computer only")]);
    menu.field("Port", port, 5);
    menu.help("For friends beyond your router, forward this port for both TCP and UDP.");
    menu.secret("Password", password, MAX_PASSWORD_CHARS);
    menu.help("With none, anyone who can reach this computer can join.");
    menu.side_by_side(2);
    match (menu.primary("Open the lobby"), port.trim().parse::<NonZeroU16>()) {
        (true, Ok(port)) => {
            let password = Some(password.clone()).filter(|it| !it.is_empty());
            connect.write(Connect::Play(SessionRequest::Host(HostOptions {
                port: port.get(),
                password,
                ..options.clone()
            })));
        }
        (false, Ok(_)) => {}
        (_, Err(_)) => menu.warn("The port must be a number from 1 to 65535."),
    }
    if menu.back_button("Back") {
        screens.back();
    }
}

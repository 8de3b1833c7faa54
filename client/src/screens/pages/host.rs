//! Hosting a game for others, inside this process.

use std::num::NonZeroU16;

use bevy::prelude::*;
use sortie_games::ModeName;
use sortie_protocol::DEFAULT_PORT;

use super::MAX_PASSWORD_CHARS;
use super::connecting::Connect;
use super::modes::{DIFFICULTIES, MODES, guards_at, pitch};
use crate::screens::Step;
use crate::screens::menu::{Frame, Menu};
use crate::screens::trail::{Screen, Trail, on};
use crate::session::{Hosting, Plan};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, show.in_set(Step::Declare).run_if(on(Screen::Host)));
}

struct Form {
    hosting: Hosting,
    port: String,
    password: String,
}

impl Default for Form {
    fn default() -> Self {
        let hosting = Hosting {
            mode: ModeName::Campaign,
            has_all_rooms: true,
            difficulty: default(),
            is_local: false,
            port: DEFAULT_PORT,
            password: None,
        };
        Self { hosting, port: DEFAULT_PORT.to_string(), password: String::new() }
    }
}

fn show(
    mut form: Local<Form>,
    (mut menu, mut trail): (ResMut<Menu>, ResMut<Trail>),
    mut connect: MessageWriter<Connect>,
) {
    let Form { hosting, port, password } = &mut *form;
    menu.begin(Frame::Card, "Host a game");
    menu.note("Friends on your network see it listed, and others need your address. It ends for all when you leave.");
    menu.choice("Game", &mut hosting.mode, &MODES);
    menu.explain(pitch(hosting.mode));
    menu.choice(
        "Rooms",
        &mut hosting.has_all_rooms,
        &[(true, "One for each game"), (false, "This game only")],
    );
    menu.choice("Difficulty", &mut hosting.difficulty, &DIFFICULTIES);
    menu.explain(guards_at(hosting.difficulty));
    menu.choice("Open to", &mut hosting.is_local, &[(false, "The network"), (true, "This computer only")]);
    menu.field("Port", port, 5);
    menu.explain("For friends beyond your router, forward this port for both TCP and UDP.");
    menu.secret("Password", password, MAX_PASSWORD_CHARS);
    menu.explain("With none, anyone who can reach this computer can join.");
    menu.side_by_side(2);
    match (menu.primary("Start"), port.trim().parse::<NonZeroU16>()) {
        (true, Ok(port)) => {
            let password = Some(password.clone()).filter(|it| !it.is_empty());
            connect.write(Connect(Plan::Host(Hosting { port: port.get(), password, ..hosting.clone() })));
        }
        (false, Ok(_)) => {}
        (_, Err(_)) => menu.warn("The port must be a number from 1 to 65535."),
    }
    if menu.way_back("Back") {
        trail.back();
    }
}

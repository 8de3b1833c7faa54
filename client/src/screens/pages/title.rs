//! The title, and the scene and music behind every menu outside a game.

use bevy::prelude::*;

use crate::assets::Loading;
use crate::audio::Looping;
use crate::flight::Backdrop;
use crate::round::ActiveGame;
use crate::screens::Step;
use crate::screens::menu::{Frame, Menu};
use crate::screens::trail::{Screen, Trail, on};
use crate::session::Session;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, (show.run_if(on(Screen::Title)), set_scene).in_set(Step::Declare));
}

#[derive(Component)]
struct Scenery;

fn show(mut menu: ResMut<Menu>, mut trail: ResMut<Trail>, mut exit: MessageWriter<AppExit>) {
    menu.begin(Frame::Title, "");
    let ways = [
        ("Play solo", Screen::Solo),
        ("Join a game", Screen::Join),
        ("Host a game", Screen::Host),
        ("Settings", Screen::Settings),
    ];
    for (label, screen) in ways {
        if menu.button(label) {
            trail.open(screen);
        }
    }
    if menu.button("Quit") {
        exit.write(AppExit::Success);
    }
}

fn set_scene(
    (loading, game, trail): (Res<Loading>, Res<State<ActiveGame>>, Res<Trail>),
    session: Option<Res<Session>>,
    scenery: Query<Entity, With<Scenery>>,
    mut commands: Commands,
) {
    if session.is_some() {
        scenery.iter().for_each(|entity| commands.entity(entity).despawn());
    } else if scenery.is_empty()
        && loading.is_done
        && **game == ActiveGame::NONE
        && !trail.has(Screen::Connecting)
    {
        commands.spawn((Scenery, Backdrop));
        commands.spawn((Scenery, Looping::music("title_music")));
    }
}

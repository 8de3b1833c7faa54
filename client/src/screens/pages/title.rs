//! The title screen, and the scene and music behind every menu outside a game.

use bevy::prelude::*;

use crate::assets::Loading;
use crate::audio::Looping;
use crate::flight::Backdrop;
use crate::round::ActiveGame;
use crate::screens::ScreenSystems;
use crate::screens::menu::{Menu, PageLayout};
use crate::screens::stack::{Screen, ScreenStack, is_showing};
use crate::session::{AnySession, CAN_HOST, PendingSession};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        Update,
        (show.run_if(is_showing(Screen::Title)), update_scenery).in_set(ScreenSystems::BuildMenu),
    );
}

#[derive(Component)]
struct TitleScenery;

fn show(mut menu: ResMut<Menu>, mut screens: ResMut<ScreenStack>, mut exit: MessageWriter<AppExit>) {
    menu.begin(PageLayout::Title, "");
    if CAN_HOST && menu.button("Play solo") {
        screens.open(Screen::Solo);
    }
    if menu.button("Join a game") {
        screens.open(Screen::Join);
    }
    if CAN_HOST && menu.button("Host a game") {
        screens.open(Screen::Host);
    }
    if menu.button("Replays") {
        screens.open(Screen::Replays);
    }
    if menu.button("Settings") {
        screens.open(Screen::Settings);
    }
    if menu.button("Quit") {
        exit.write(AppExit::Success);
    }
}

/// Keeps the backdrop and the music while there is no session.
fn update_scenery(
    loading: Res<Loading>,
    game: Res<State<ActiveGame>>,
    screens: Res<ScreenStack>,
    session: AnySession,
    pending: Option<Res<PendingSession>>,
    scenery: Query<Entity, With<TitleScenery>>,
    mut commands: Commands,
) {
    if session.is_open() || pending.is_some() {
        for entity in &scenery {
            commands.entity(entity).despawn();
        }
    } else if scenery.is_empty()
        && loading.is_done
        && **game == ActiveGame::NONE
        && !screens.contains(Screen::Connecting)
    {
        commands.spawn((TitleScenery, Backdrop));
        commands.spawn((TitleScenery, Looping::music("title_music")));
    }
}

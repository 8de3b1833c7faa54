//! The menu inside a game. In solo play it stops time.

use bevy::prelude::*;
use bevy::window::WindowFocused;
use sortie_games::ModeName;

use super::Connect;
use crate::args::Args;
use crate::controls::{Action, Controls};
use crate::round::{ActiveGame, SceneStatus};
use crate::screens::Step;
use crate::screens::menu::{Frame, Menu};
use crate::screens::trail::{Screen, Trail, on};
use crate::session::{Plan, Session};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, open.in_set(Step::Route).run_if(resource_exists::<Session>));
    app.add_systems(
        Update,
        show.in_set(Step::Declare).run_if(on(Screen::Pause).and_then(resource_exists::<Session>)),
    );
    let is_played_alone = |session: Option<Res<Session>>, args: Res<Args>| {
        session.is_some_and(|it| it.solo().is_some()) && !args.autopilot && args.screenshot.is_none()
    };
    app.add_systems(Update, open_on_looking_away.in_set(Step::Route).run_if(is_played_alone));
    app.add_systems(Update, stop_time.in_set(Step::Draw));
}

fn open(controls: Res<Controls>, mut trail: ResMut<Trail>) {
    if controls.was_pressed(Action::Pause) && trail.seen().is_none() {
        trail.open(Screen::Pause);
    }
}

fn open_on_looking_away(mut changes: MessageReader<WindowFocused>, mut trail: ResMut<Trail>) {
    if changes.read().last().is_some_and(|change| !change.focused) && !trail.has(Screen::Pause) {
        trail.open(Screen::Pause);
    }
}

fn show(
    session: Res<Session>,
    (mut menu, mut trail): (ResMut<Menu>, ResMut<Trail>),
    mut connect: MessageWriter<Connect>,
    mut commands: Commands,
) {
    let (is_solo, hosted_port) = (session.solo().is_some(), session.venue().hosted_port());
    menu.begin(Frame::Narrow, if is_solo { "Paused" } else { "Menu" });
    match (is_solo, hosted_port) {
        (true, _) => {}
        (false, Some(port)) => menu.text(format!("You are hosting on port {port}, and the game goes on.")),
        (false, None) => menu.text("The game goes on."),
    }
    if menu.way_back("Resume") {
        trail.back();
    }
    if menu.button("Scores") {
        trail.open(Screen::Scoreboard);
    }
    if !is_solo && menu.button("Chat") {
        trail.back();
        trail.open(Screen::Chat);
    }
    if !is_solo && menu.button("Change room") {
        trail.open(Screen::Rooms);
    }
    if menu.button("Settings") {
        trail.open(Screen::Settings);
    }
    // The crypt has a key for this, which keeps to the level that the player has reached.
    let afresh = session.solo_plan().filter(|it| !matches!(it, Plan::Solo { mode: ModeName::Crypt, .. }));
    if let Some(plan) = afresh.filter(|_| menu.button("Start over")) {
        connect.write(Connect(plan.clone()));
    }
    if menu.button(if !is_solo && hosted_port.is_some() { "End the game for all" } else { "Leave the game" })
    {
        commands.remove_resource::<Session>();
    }
}

/// Behind a game's last results only the server stops, and the scene lives on. It also waits while a scene
/// is being built, as the autopilot would play the round unseen.
fn stop_time(
    trail: Res<Trail>,
    session: Option<Res<Session>>,
    (game, shown): (Res<State<ActiveGame>>, Res<SceneStatus>),
    mut was_held: Local<bool>,
    mut time: ResMut<Time<Virtual>>,
) {
    let solo = session.filter(|session| session.solo().is_some());
    let is_paused = solo.is_some() && (trail.has(Screen::Pause) || trail.has(Screen::Alert));
    if is_paused != time.is_paused() {
        if is_paused {
            time.pause();
        } else {
            time.unpause();
        }
    }
    let is_building = **game != ActiveGame::NONE && !shown.is_ready();
    let is_held = is_paused || (solo.is_some() && (is_building || trail.has(Screen::Ending)));
    if std::mem::replace(&mut *was_held, is_held) != is_held {
        solo.inspect(|session| session.set_paused(is_held));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn leaving_the_window_opens_the_menu_and_a_flicker_of_the_focus_does_not() {
        let mut app = App::new();
        app.init_resource::<Trail>().add_message::<WindowFocused>().add_systems(Update, open_on_looking_away);
        let mut is_open_after = |changes: &[bool]| {
            let change = |&focused| WindowFocused { window: Entity::PLACEHOLDER, focused };
            app.world_mut().write_message_batch(changes.iter().map(change));
            app.update();
            app.world().resource::<Trail>().has(Screen::Pause)
        };
        assert!(!is_open_after(&[false, true]));
        assert!(is_open_after(&[false]) && is_open_after(&[true]));
    }
}

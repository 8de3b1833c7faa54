//! The stack of open screens. Going back closes the top one.

use bevy::prelude::*;

use super::ScreenSystems::{BuildMenu, Draw, Navigate, ReadInput};
use super::menu::Menu;
use crate::assets::Loading;
use crate::session::PendingSession;

pub(super) fn plugin(app: &mut App) {
    app.configure_sets(Update, (Navigate, ReadInput, BuildMenu, Draw).chain());
    app.init_resource::<ScreenStack>().add_systems(Update, show_top_screen.after(Navigate).before(ReadInput));
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Screen {
    Title,
    Name,
    Solo,
    Levels,
    Host,
    Join,
    Rooms,
    Password,
    Certificate,
    Connecting,
    Settings,
    Keys,
    Replays,
    Replay,
    DeleteReplay,
    /// A spectator waits for a round.
    Waiting,
    Lobby,
    Invite,
    Players,
    Guest,
    ChangeGame,
    Pause,
    Scoreboard,
    Ending,
    Chat,
    Alert,
}

struct OpenScreen {
    screen: Screen,
    /// The item that had the focus when another screen covered this one.
    focus: Option<usize>,
}

/// The open screens, of which only the top one is visible. During play the stack is empty.
#[derive(Resource, Default)]
pub(super) struct ScreenStack {
    open: Vec<OpenScreen>,
    /// This follows the top of the stack only once a frame, so that two screens never list items in the same frame.
    visible: Option<Screen>,
}

impl ScreenStack {
    /// Puts a screen on top, even if it is already open further down.
    pub(super) fn open(&mut self, screen: Screen) {
        self.close(screen);
        self.open.push(OpenScreen { screen, focus: None });
    }

    /// Puts a screen under all the others, unless it is open already.
    pub(super) fn open_beneath(&mut self, screen: Screen) {
        if !self.contains(screen) {
            self.open.insert(0, OpenScreen { screen, focus: None });
        }
    }

    pub(super) fn close(&mut self, screen: Screen) {
        self.open.retain(|open| open.screen != screen);
    }

    /// Closes the visible screen.
    pub(super) fn back(&mut self) {
        if let Some(visible) = self.visible {
            self.close(visible);
        }
    }

    pub(super) fn close_all(&mut self) {
        self.open.clear();
    }

    pub(super) fn contains(&self, screen: Screen) -> bool {
        self.open.iter().any(|open| open.screen == screen)
    }

    pub(super) fn visible(&self) -> Option<Screen> {
        self.visible
    }
}

/// A run condition that holds while `screen` is the visible one.
pub(super) fn is_showing(screen: Screen) -> impl Fn(Res<ScreenStack>) -> bool + Clone {
    move |screens| screens.visible == Some(screen)
}

/// Makes the top screen visible, once the assets and any first map have loaded. A screen that is uncovered
/// gets its focus back.
pub(super) fn show_top_screen(
    loading: Res<Loading>,
    pending: Option<Res<PendingSession>>,
    mut screens: ResMut<ScreenStack>,
    mut menu: ResMut<Menu>,
) {
    let previous = screens.visible;
    let top = screens.open.last().filter(|_| loading.is_done && pending.is_none());
    let saved_focus = top.and_then(|top| top.focus);
    screens.visible = top.map(|top| top.screen);
    if screens.visible == previous {
        return;
    }
    if let Some(covered) = screens.open.iter_mut().find(|open| Some(open.screen) == previous) {
        covered.focus = menu.focus();
    }
    menu.reset(saved_focus, previous.is_some() && screens.visible.is_some());
}

//! Which screen is open, and the way back from it.

use bevy::prelude::*;

use super::Step;
use super::menu::Menu;
use crate::assets::Loading;

pub(super) fn plugin(app: &mut App) {
    app.configure_sets(Update, (Step::Route, Step::Listen, Step::Declare, Step::Draw).chain());
    app.init_resource::<Trail>().add_systems(Update, turn_page.after(Step::Route).before(Step::Listen));
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Screen {
    Title,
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
    Pause,
    Scoreboard,
    Ending,
    Chat,
    Alert,
}

/// The open screens, of which the last is seen. In play there are none.
#[derive(Resource, Default)]
pub(super) struct Trail {
    /// Each with the item that had the focus when another screen covered it.
    open: Vec<(Screen, Option<usize>)>,
    /// It changes only between frames, so that no frame has two screens' items.
    seen: Option<Screen>,
}

impl Trail {
    pub(super) fn open(&mut self, screen: Screen) {
        self.close(screen);
        self.open.push((screen, None));
    }

    pub(super) fn close(&mut self, screen: Screen) {
        self.open.retain(|it| it.0 != screen);
    }

    /// Closes the screen that is seen.
    pub(super) fn back(&mut self) {
        self.open.retain(|it| Some(it.0) != self.seen);
    }

    pub(super) fn close_all(&mut self) {
        self.open.clear();
    }

    pub(super) fn has(&self, screen: Screen) -> bool {
        self.open.iter().any(|it| it.0 == screen)
    }

    pub(super) fn seen(&self) -> Option<Screen> {
        self.seen
    }
}

/// Whether a screen is the one seen.
pub(super) fn on(screen: Screen) -> impl Fn(Res<Trail>) -> bool + Clone {
    move |trail| trail.seen == Some(screen)
}

pub(super) fn turn_page(loading: Res<Loading>, mut trail: ResMut<Trail>, mut menu: ResMut<Menu>) {
    let (old, top) = (trail.seen, trail.open.last().copied().filter(|_| loading.is_done));
    trail.seen = top.map(|(screen, _)| screen);
    if trail.seen != old {
        if let Some((_, focus)) = trail.open.iter_mut().find(|it| Some(it.0) == old) {
            *focus = menu.focus();
        }
        menu.turn_page(top.and_then(|(_, focus)| focus), old.is_some() && top.is_some());
    }
}

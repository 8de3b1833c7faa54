//! The bar of controls along the bottom of a replay or a live room.

mod hints;
mod icons;
mod view;

use std::time::Duration;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy::window::CursorMoved;
use sortie_netclient::Viewer;

use self::icons::BarIcons;
use self::view::{Bar, Buttons, PlayState, ShowBarButton, TimeControls};
use super::timeline::{MarksPicture, Scrubber, Timeline};
use crate::controls::{Action, ActionButton, Controls};
use crate::round::SceneStatus;
use crate::screens::ScreenSystems;
use crate::screens::stack::ScreenStack;
use crate::screens::ui_root::UiRoot;
use crate::session::{Room, WatchSession, Watching};
use crate::theme::WHITE;
use crate::ui::UiViewport;

/// How long a replay's notice stays above the bar. The menu has it for longer.
const NOTICE_TIME: Duration = Duration::from_secs(10);
/// How long the way back to a hidden bar shows after the mouse has moved.
const REMINDER_TIME: Duration = Duration::from_secs(3);

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<BarIcons>().init_resource::<BarState>();
    app.add_systems(Update, update_state.in_set(ScreenSystems::Navigate).run_if(super::has_round));
    app.add_systems(Update, (show, show_way_back).in_set(ScreenSystems::Draw));
    app.add_systems(First, reserve_room);
}

#[derive(Resource, Default)]
struct BarState {
    is_hidden: bool,
    /// For how much longer a hidden bar's button shows.
    reminder_left: Duration,
    /// For how long the round has been on screen.
    shown_for: Duration,
}

fn update_state(
    watching: Res<Watching>,
    controls: Res<Controls>,
    scene: Res<SceneStatus>,
    time: Res<Time<Real>>,
    mut cursor_moves: MessageReader<CursorMoved>,
    mut state: ResMut<BarState>,
) {
    if watching.is_added() {
        *state = BarState::default();
    }
    let toggles = controls.presses().iter().filter(|&&action| action == Action::ToggleBar).count();
    state.is_hidden ^= toggles % 2 == 1;
    state.reminder_left = state.reminder_left.saturating_sub(time.delta());
    // The mouse also moves as it turns the free camera.
    if toggles > 0 || (cursor_moves.read().count() > 0 && !controls.is_held(Action::FreeLook)) {
        state.reminder_left = REMINDER_TIME;
    }
    if scene.is_ready() {
        state.shown_for += time.delta();
    }
}

/// Tells the HUDs how much of the window the bar takes. It keeps that under a menu, so that they do not jump.
fn reserve_room(watch: Option<Res<WatchSession>>, state: Res<BarState>, mut viewport: ResMut<UiViewport>) {
    let shown = watch.filter(|_| !state.is_hidden);
    let bar_px = shown.map_or(0.0, |watch| view::height_px(*viewport, watch.is_live()));
    viewport.reborrow().map_unchanged(|viewport| &mut viewport.bar_px).set_if_neq(bar_px);
}

/// What both the bar and its stand-in are drawn from.
#[derive(SystemParam)]
struct BarContext<'w, 's> {
    watch: Option<Res<'w, WatchSession>>,
    watching: Option<Res<'w, Watching>>,
    scene: Res<'w, SceneStatus>,
    state: Res<'w, BarState>,
    screens: Res<'w, ScreenStack>,
    controls: Res<'w, Controls>,
    viewport: Res<'w, UiViewport>,
    icons: Res<'w, BarIcons>,
    interactions: Query<'w, 's, (&'static ActionButton, &'static Interaction)>,
}

impl BarContext<'_, '_> {
    /// What is watched, unless a menu covers it or it has yet to appear. The bar stays while a seek changes the scene,
    /// so that a drag goes on.
    fn uncovered(&self) -> Option<(&WatchSession, &Watching)> {
        let has_appeared = !self.state.shown_for.is_zero() && self.screens.visible().is_none();
        self.watch.as_deref().zip(self.watching.as_deref()).filter(|_| has_appeared)
    }

    fn buttons(&self) -> Buttons {
        let is_lit = |&(&ActionButton(action), interaction): &(&ActionButton, &Interaction)| match self
            .viewport
            .is_touch
        {
            true => self.controls.is_held(action),
            false => *interaction != Interaction::None,
        };
        let lit = self.interactions.iter().find(is_lit).map(|(button, _)| button.0);
        Buttons { icons: self.icons.clone(), viewport: *self.viewport, lit }
    }
}

fn show(
    context: BarContext,
    room: Res<Room>,
    scrubber: Res<Scrubber>,
    marks: Res<MarksPicture>,
    mut root: UiRoot<Bar>,
) {
    root.show(context.uncovered().filter(|_| !context.state.is_hidden).map(|(watch, watching)| {
        let viewer = watching.viewer();
        let time = match watch.is_live() {
            true => TimeControls::Live { delay_s: watch.delay().as_secs_f64().ceil() as u64 },
            false => TimeControls::Replay {
                timeline: Timeline::of(&viewer, &scrubber, &marks),
                state: play_state(&viewer),
                speed: viewer.speed(),
            },
        };
        let notice = viewer.notice().filter(|_| context.state.shown_for < NOTICE_TIME);
        let is_stalled = viewer.is_buffering() && context.scene.is_ready();
        let stall = watch.status().filter(|_| is_stalled).map(|status| status.to_string());
        let member = room.member(room.me);
        Bar {
            time,
            player: member.map_or((String::new(), WHITE), |it| (it.name.clone(), Room::colour_worn_by(it))),
            camera: viewer.camera(),
            hints: hints::list(&context.controls, viewer.camera(), watch.is_live()),
            message: stall.or(notice.map(Into::into)),
            buttons: context.buttons(),
        }
    }));
}

/// A finger has no key, so on a touch screen the button stays.
fn show_way_back(context: BarContext, mut root: UiRoot<ShowBarButton>) {
    let is_touch = context.viewport.is_touch;
    let is_wanted = context.state.is_hidden && (is_touch || !context.state.reminder_left.is_zero());
    root.show(context.uncovered().filter(|_| is_wanted).map(|_| ShowBarButton {
        key: (!is_touch).then(|| context.controls.prompt(Action::ToggleBar)),
        buttons: context.buttons(),
    }));
}

fn play_state(viewer: &Viewer) -> PlayState {
    match viewer.is_paused() {
        _ if viewer.is_at_end() => PlayState::Ended,
        true => PlayState::Paused,
        false => PlayState::Playing,
    }
}

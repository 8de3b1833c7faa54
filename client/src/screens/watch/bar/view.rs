//! Lays the bar out for the window and the device.

use bevy::prelude::*;
use sortie_netclient::{Camera, Speed};

use super::hints::{self, HINTS_PX, KeyHint};
use super::icons::{BarIcons, Icon};
use crate::controls::{Action, ActionButton};
use crate::screens::ScreenLayer;
use crate::screens::ui_root::ViewModel;
use crate::screens::watch::timeline::Timeline;
use crate::theme::{GOLD, INK, ORANGE, PANEL, SILVER, SLATE, SMALL, TEAL, WHITE};
use crate::ui::{Element, FINGER_PX, UiViewport, column, row};

const PADDING_PX: f32 = 3.0;
const MOUSE_BUTTON_PX: f32 = 30.0;
const ICON_PX: f32 = 17.0;
/// With less width than this beside a dozen buttons, the bar leaves out two of them.
const WORDS_PX: f32 = 300.0;

/// All that the bar shows.
#[derive(PartialEq)]
pub(super) struct Bar {
    pub(super) time: TimeControls,
    /// The name and colour of the player who is looked through.
    pub(super) player: (String, Color),
    pub(super) camera: Camera,
    pub(super) hints: Vec<KeyHint>,
    /// A sentence above the bar.
    pub(super) message: Option<String>,
    pub(super) buttons: Buttons,
}

#[derive(PartialEq)]
pub(super) enum TimeControls {
    Replay { timeline: Timeline, state: PlayState, speed: Speed },
    Live { delay_s: u64 },
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum PlayState {
    Playing,
    Paused,
    Ended,
}

/// What it takes to draw a button.
#[derive(PartialEq)]
pub(super) struct Buttons {
    pub(super) icons: BarIcons,
    pub(super) viewport: UiViewport,
    /// The action of the button that is under the mouse or is held.
    pub(super) lit: Option<Action>,
}

/// The button that brings a hidden bar back, with the key that does.
#[derive(PartialEq)]
pub(super) struct ShowBarButton {
    pub(super) key: Option<String>,
    pub(super) buttons: Buttons,
}

fn button_px(viewport: UiViewport) -> f32 {
    if viewport.is_touch { FINGER_PX } else { MOUSE_BUTTON_PX }
}

fn timeline_px(viewport: UiViewport) -> f32 {
    if viewport.is_touch { 32.0 } else { 24.0 }
}

/// The bar's height. A narrow window has a replay's buttons in two rows.
pub(super) fn height_px(viewport: UiViewport, is_live: bool) -> f32 {
    let replay_px = timeline_px(viewport) + if viewport.is_narrow() { button_px(viewport) } else { 0.0 };
    let hints_px = if viewport.is_touch { 0.0 } else { HINTS_PX };
    2.0 * PADDING_PX + button_px(viewport) + hints_px + if is_live { 0.0 } else { replay_px }
}

impl Buttons {
    /// An icon, which points the other way if it `is_reversed`.
    fn icon(&self, icon: Icon, is_reversed: bool, colour: Color) -> Element {
        let node = Node { width: px(ICON_PX), height: px(ICON_PX), flex_shrink: 0.0, ..default() };
        let flips = [is_reversed && icon != Icon::Hide, is_reversed && icon == Icon::Hide];
        Element::new(node).with_built((self.icons.get(icon), flips, colour), |(image, flips, colour)| {
            ImageNode {
                flip_x: flips[0],
                flip_y: flips[1],
                ..ImageNode::new(image.clone()).with_color(*colour)
            }
        })
    }

    /// A button with nothing in it yet, and the colour for what is to go in.
    fn frame(&self, action: Action, width_px: f32, usual: Color) -> (Element, Color) {
        let node = Node {
            width: px(width_px),
            height: px(button_px(self.viewport)),
            flex_shrink: 0.0,
            justify_content: JustifyContent::Center,
            border_radius: BorderRadius::all(px(7)),
            ..row(6.0)
        };
        let background = if self.lit == Some(action) { GOLD } else { usual };
        let frame =
            Element::new((node, BackgroundColor(background))).with_built(action, |&it| ActionButton(it));
        (frame, if [GOLD, TEAL].contains(&background) { INK } else { WHITE })
    }

    fn square(&self, action: Action, icon: Icon) -> Element {
        use Action::{PlayOrPause, PreviousMark, PreviousPlayer, SkipBack, StepBack};
        let usual = if action == PlayOrPause { SLATE } else { Color::NONE };
        let (frame, colour) = self.frame(action, button_px(self.viewport), usual);
        frame.child(self.icon(
            icon,
            matches!(action, PreviousMark | PreviousPlayer | SkipBack | StepBack),
            colour,
        ))
    }

    fn worded(&self, action: Action, icon: Icon, word: &str, width_px: f32, usual: Color) -> Element {
        let (frame, colour) = self.frame(action, width_px, usual);
        frame.child(self.icon(icon, false, colour)).child(Element::word(word, SMALL - 1.0, colour))
    }
}

impl Bar {
    /// The buttons that move through a replay. Where there is little room, a pause turns the skips into steps.
    fn transport(&self, state: PlayState, speed: Speed) -> Element {
        let buttons = &self.buttons;
        let size_px = button_px(buttons.viewport);
        let is_roomy = buttons.viewport.size.x >= 12.0 * size_px + WORDS_PX;
        let has_skips = is_roomy || state != PlayState::Paused;
        let has_steps = is_roomy || state == PlayState::Paused;
        let side = |[mark, skip, step]: [Action; 3]| {
            let kinds =
                [(mark, Icon::Mark, true), (skip, Icon::Skip, has_skips), (step, Icon::Step, has_steps)];
            kinds.into_iter().filter(|kind| kind.2).map(|(action, icon, _)| buttons.square(action, icon))
        };
        let back = side([Action::PreviousMark, Action::SkipBack, Action::StepBack]);
        let forward: Vec<_> =
            side([Action::NextMark, Action::SkipForward, Action::StepForward]).rev().collect();
        let middle = match state {
            PlayState::Playing => buttons.square(Action::PlayOrPause, Icon::Pause),
            PlayState::Paused => buttons.square(Action::PlayOrPause, Icon::Play),
            PlayState::Ended => {
                let width_px = ((1 + forward.len()) as f32 * size_px).max(124.0);
                buttons.worded(Action::PlayOrPause, Icon::Again, "Watch again", width_px, TEAL)
            }
        };
        let speed_colour = if speed == Speed::NORMAL { WHITE } else { GOLD };
        let speed = Element::new(Node { width: px(38), justify_content: JustifyContent::Center, ..row(0.0) })
            .child(Element::word(speed.to_string(), SMALL, speed_colour));
        let gap = Node { flex_grow: 1.0, width: px(if is_roomy { 8 } else { 0 }), ..default() };
        Element::new(Node { flex_shrink: 0.0, ..row(0.0) })
            .children(back)
            .child(middle)
            .children(forward.into_iter().filter(|_| state != PlayState::Ended))
            .child(Element::new(gap))
            .child(buttons.square(Action::Slower, Icon::Minus))
            .child(speed)
            .child(buttons.square(Action::Faster, Icon::Plus))
    }

    /// Whom the camera follows, which camera it is, and the ways out. A touch screen has its menu in the toolbar.
    fn view_controls(&self, leading: Option<Element>) -> Element {
        let buttons = &self.buttons;
        let viewport = buttons.viewport;
        let (name, colour) = &self.player;
        let colour = if self.camera == Camera::Free { SILVER.with_alpha(0.5) } else { *colour };
        let name_box = Node {
            flex_basis: px(150),
            flex_grow: if viewport.is_narrow() { 1.0 } else { 0.0 },
            min_width: px(0),
            justify_content: JustifyContent::Center,
            ..row(0.0)
        };
        let camera = match self.camera {
            Camera::Follow => "Follow",
            Camera::Auto => "Auto",
            Camera::Free => "Free",
        };
        Element::new(row(0.0))
            .children(leading)
            .children((!viewport.is_narrow()).then(|| Element::new(Node { flex_grow: 1.0, ..default() })))
            .child(buttons.square(Action::PreviousPlayer, Icon::Chevron))
            .child(Element::new(name_box).child(Element::word(name, SMALL + 1.0, colour).clipped()))
            .child(buttons.square(Action::NextPlayer, Icon::Chevron))
            .child(buttons.worded(Action::NextCamera, Icon::Camera, camera, 82.0, SLATE))
            .child(buttons.square(Action::ToggleBar, Icon::Hide))
            .children((!viewport.is_touch).then(|| buttons.square(Action::Pause, Icon::Menu)))
    }
}

fn live_badge(delay_s: u64, viewport: UiViewport) -> Element {
    let node = Node {
        flex_shrink: 0.0,
        margin: UiRect::left(px(4)),
        padding: UiRect::axes(px(7), px(2)),
        border_radius: BorderRadius::all(px(6)),
        ..row(0.0)
    };
    let (words, background, size) = match delay_s {
        0 => ("LIVE".into(), ORANGE, SMALL),
        _ => (format!("{delay_s} s behind"), GOLD, if viewport.is_narrow() { SMALL - 4.0 } else { SMALL }),
    };
    Element::new((node, BackgroundColor(background))).child(Element::word(words, size, INK))
}

fn message_above(message: &str) -> Element {
    let place = Node {
        position_type: PositionType::Absolute,
        bottom: percent(100),
        left: px(0),
        right: px(0),
        padding: UiRect::all(px(8)),
        justify_content: JustifyContent::Center,
        ..default()
    };
    let card = Node {
        max_width: px(520),
        padding: UiRect::axes(px(12), px(6)),
        border_radius: BorderRadius::all(px(8)),
        ..default()
    };
    Element::new(place)
        .child(Element::new((card, BackgroundColor(PANEL))).child(Element::paragraph(message, SMALL, GOLD)))
}

impl ViewModel for Bar {
    const LAYER: ScreenLayer = ScreenLayer::WatchBar;

    fn render(&self) -> Element {
        let viewport = self.buttons.viewport;
        let rows = match &self.time {
            TimeControls::Live { delay_s } => vec![self.view_controls(Some(live_badge(*delay_s, viewport)))],
            TimeControls::Replay { timeline, state, speed } => {
                let timeline = timeline.render(timeline_px(viewport));
                let transport = self.transport(*state, *speed);
                match viewport.is_narrow() {
                    true => vec![timeline, transport, self.view_controls(None)],
                    false => vec![timeline, self.view_controls(Some(transport))],
                }
            }
        };
        let node = Node {
            position_type: PositionType::Absolute,
            bottom: px(0),
            width: percent(100),
            height: px(height_px(viewport, matches!(self.time, TimeControls::Live { .. }))),
            padding: UiRect::axes(px(2.0 * PADDING_PX), px(PADDING_PX)),
            ..column(0.0)
        };
        Element::new((node, BackgroundColor(INK)))
            .children(rows)
            .children((!viewport.is_touch).then(|| hints::render(&self.hints)))
            .children(self.message.as_deref().map(message_above))
    }
}

impl ViewModel for ShowBarButton {
    const LAYER: ScreenLayer = ScreenLayer::WatchBar;

    fn render(&self) -> Element {
        let buttons = &self.buttons;
        let words = self.key.as_ref().map(|key| format!("{key}  shows the bar"));
        let width_px = words.as_ref().map_or(FINGER_PX, |words| 44.0 + 7.5 * words.chars().count() as f32);
        let (frame, colour) = buttons.frame(Action::ToggleBar, width_px, PANEL);
        let button = frame
            .child(buttons.icon(Icon::Hide, true, colour))
            .children(words.map(|words| Element::word(words, SMALL - 1.0, colour)));
        // The games keep their panels in the corners.
        let place = Node {
            position_type: PositionType::Absolute,
            bottom: px(PADDING_PX),
            width: percent(100),
            justify_content: JustifyContent::Center,
            ..default()
        };
        Element::new(place).child(button)
    }
}

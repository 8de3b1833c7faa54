//! Shows the recent lines of chat over a game.

use std::time::Duration;

use bevy::prelude::*;

use super::ChatAudience;
use super::history::{ChatHistory, ChatLine, collect_notices};
use crate::screens::menu::PageLayout;
use crate::screens::play::scoreboard::{self, ScoreboardBottom};
use crate::screens::stack::{Screen, ScreenStack};
use crate::screens::ui_root::{UiRoot, ViewModel};
use crate::screens::{ScreenLayer, ScreenSystems};
use crate::theme::{PANEL, TEAL};
use crate::ui::{Element, FINGER_PX, UiViewport, column};

/// A line that is older than this is shown only while the player is typing.
const LINE_LIFETIME: Duration = Duration::from_secs(10);

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, show.after(collect_notices).in_set(ScreenSystems::Draw));
}

#[derive(PartialEq)]
struct ChatLog {
    lines: Vec<ChatLine>,
    /// The scoreboard's lower edge while it is shown, as the log then moves under it.
    scoreboard_bottom: Option<f32>,
    viewport: UiViewport,
}

fn show(
    history: Res<ChatHistory>,
    screens: Res<ScreenStack>,
    time: Res<Time<Real>>,
    scoreboard_bottom: Res<ScoreboardBottom>,
    viewport: Res<UiViewport>,
    mut root: UiRoot<ChatLog>,
) {
    let is_visible =
        |line: &&ChatLine| screens.contains(Screen::Chat) || time.elapsed() < line.at + LINE_LIFETIME;
    root.show((!screens.contains(Screen::Lobby)).then(|| ChatLog {
        lines: history.lines().filter(is_visible).cloned().collect(),
        scoreboard_bottom: scoreboard_bottom.0,
        viewport: *viewport,
    }));
}

impl ChatLog {
    fn area(&self) -> Node {
        let absolute = Node { position_type: PositionType::Absolute, ..default() };
        let viewport = self.viewport;
        // A short window has no room under the scoreboard, so there the log stays in its place, over the board.
        if let Some(edge) = self.scoreboard_bottom.filter(|_| !viewport.is_short()) {
            let width_px = scoreboard::WIDTH_PX.min(viewport.size.x - 12.0);
            return Node {
                left: px((viewport.size.x - width_px) / 2.0),
                width: px(width_px),
                top: px(edge + 4.0),
                bottom: px(if viewport.is_touch { 64 } else { 57 }),
                ..absolute
            };
        }
        let bottom_px =
            PageLayout::strip_bottom_px(viewport) + FINGER_PX + if viewport.is_touch { 4.0 } else { 0.0 };
        Node {
            left: px(12),
            bottom: px(bottom_px),
            width: px(420),
            // In a small window it stops short of the crosshair.
            max_width: percent(if viewport.is_narrow() { 80 } else { 44 }),
            height: px((viewport.size.y - bottom_px - viewport.toolbar_px().y).min(216.0)),
            ..absolute
        }
    }
}

impl ViewModel for ChatLog {
    const LAYER: ScreenLayer = ScreenLayer::Chat;

    fn render(&self) -> Element {
        // The newest line is at the bottom. A line that does not fit wraps into a second column, which is clipped
        // away, so no line is ever cut in half.
        let node = Node {
            flex_direction: FlexDirection::ColumnReverse,
            flex_wrap: FlexWrap::Wrap,
            row_gap: px(3),
            overflow: Overflow::clip(),
            ..self.area()
        };
        let slot =
            Node { width: percent(100), flex_shrink: 0.0, align_items: AlignItems::Start, ..column(0.0) };
        let bubble = Node {
            max_width: percent(100),
            padding: UiRect::axes(px(8), px(3)),
            border_radius: BorderRadius::all(px(6)),
            ..column(0.0)
        };
        let lines = self.lines.iter().rev().map(|line| {
            // A name could imitate the word that marks a team's line, but not this edge.
            let edge_px = if line.audience == ChatAudience::Team { 4 } else { 0 };
            let bubble = Node { border: UiRect::left(px(edge_px)), ..bubble.clone() };
            let bubble = Element::new((bubble, BackgroundColor(PANEL), BorderColor::all(TEAL)));
            Element::new(slot.clone()).child(bubble.child(line.render()))
        });
        Element::new(node).children(lines)
    }
}

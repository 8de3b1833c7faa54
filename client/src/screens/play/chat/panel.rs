//! Shows the chat as a part of a menu, as the lobby does.

use bevy::prelude::*;

use super::history::{ChatHistory, ChatLine};
use crate::screens::menu::PanelView;
use crate::theme::{SILVER, SLATE, SMALL};
use crate::ui::{Element, column};

impl ChatHistory {
    /// The log as a part of a menu, with room for that many lines.
    pub(in crate::screens) fn panel(&self, rows: u8) -> ChatPanel {
        ChatPanel { lines: self.lines().cloned().collect(), rows }
    }
}

#[derive(Debug, PartialEq)]
pub(in crate::screens) struct ChatPanel {
    lines: Vec<ChatLine>,
    rows: u8,
}

impl PanelView for ChatPanel {
    fn render(&self) -> Element {
        const ROW_PX: f32 = 19.0;
        let frame = Node {
            padding: UiRect::axes(px(10), px(5)),
            border_radius: BorderRadius::all(px(7)),
            ..column(0.0)
        };
        // As in the log over a game, a line that does not fit wraps into a second column and is clipped away.
        let log = Node {
            flex_direction: FlexDirection::ColumnReverse,
            flex_wrap: FlexWrap::Wrap,
            height: px(ROW_PX * f32::from(self.rows)),
            overflow: Overflow::clip(),
            ..default()
        };
        let slot = Node { width: percent(100), flex_shrink: 0.0, ..default() };
        let lines = self.lines.iter().rev().map(|line| line.render().with(slot.clone()));
        let hint = self
            .lines
            .is_empty()
            .then(|| Element::word("Nobody has said anything yet.", SMALL - 1.0, SILVER.with_alpha(0.6)));
        Element::new((frame, BackgroundColor(SLATE.with_alpha(0.35))))
            .child(Element::new(log).children(lines).children(hint))
    }
}

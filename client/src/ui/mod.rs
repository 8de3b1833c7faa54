//! Layout that the menus and every game's HUD share.

mod element;
mod ellipsis;
mod viewport;
mod world_label;

use bevy::prelude::*;

pub(crate) use self::element::{Element, SpawnedElement};
use self::ellipsis::Ellipsis;
pub(crate) use self::viewport::{FINGER_PX, Responsive, UiViewport};
pub(crate) use self::world_label::WorldLabel;

pub(crate) fn plugin(app: &mut App) {
    app.add_plugins((ellipsis::plugin, viewport::plugin, world_label::plugin));
}

pub(crate) fn row(gap_px: f32) -> Node {
    Node { align_items: AlignItems::Center, column_gap: px(gap_px), ..default() }
}

pub(crate) fn column(gap_px: f32) -> Node {
    Node { flex_direction: FlexDirection::Column, row_gap: px(gap_px), ..default() }
}

/// A node that covers the window, and centres a column of children.
pub(crate) fn whole_window() -> Node {
    Node {
        position_type: PositionType::Absolute,
        width: percent(100),
        height: percent(100),
        justify_content: JustifyContent::Center,
        align_items: AlignItems::Center,
        ..column(0.0)
    }
}

/// One line of text that ends in an ellipsis rather than push its neighbours aside.
pub(crate) fn clipped(line: impl Bundle) -> impl Bundle {
    (line, Ellipsis::default(), Node { min_width: px(0), max_width: percent(100), ..default() })
}

// Bevy lays out or uploads every changed component again, so these three setters write only a value that differs.

pub(crate) fn set_text(text: &mut Mut<Text>, value: &str) {
    if text.0 != value {
        value.clone_into(&mut text.0);
    }
}

/// Shows or hides a node. Unlike with [`set_visible`], a hidden node takes no space in the layout.
pub(crate) fn set_shown(node: &mut Mut<Node>, is_shown: bool) {
    let display = if is_shown { Display::Flex } else { Display::None };
    node.reborrow().map_unchanged(|node| &mut node.display).set_if_neq(display);
}

pub(crate) fn set_visible(visibility: &mut Mut<Visibility>, is_visible: bool) {
    visibility.set_if_neq(if is_visible { Visibility::Inherited } else { Visibility::Hidden });
}

/// Formats a duration as minutes and seconds, such as "4:07".
pub(crate) fn clock(seconds: u32) -> String {
    format!("{}:{:02}", seconds / 60, seconds % 60)
}

/// The first `most` lines of a ranking, with the player's own in place of the last if it is further down.
pub(crate) fn shortlist<T>(
    ranking: impl IntoIterator<Item = T>,
    most: usize,
    is_mine: impl Fn(&T) -> bool,
) -> Vec<T> {
    let mut lines = Vec::from_iter(ranking);
    if let Some(mine) = lines.iter().position(is_mine).filter(|&mine| mine >= most) {
        lines.swap(mine, most - 1);
    }
    lines.truncate(most);
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_table_keeps_the_best_and_always_the_players_own_line() {
        let seen_by = |players, me| shortlist(0..players, 5, |&line| line == me);
        assert_eq!(seen_by(2, 1), [0, 1]);
        assert_eq!(seen_by(16, 2), [0, 1, 2, 3, 4]);
        assert_eq!(seen_by(16, 11), [0, 1, 2, 3, 11]);
    }
}

//! The row of awards on the results.

use bevy::prelude::*;

use super::table::name_colour;
use crate::round::RoundReport;
use crate::session::Room;
use crate::theme::{GOLD, SILVER, SLATE, SMALL};
use crate::ui::{Element, UiViewport, column, row};

/// The height that the row takes from the board, with the gap above it.
pub(super) const ROW_PX: f32 = 48.0;

#[derive(PartialEq)]
pub(super) struct AwardTile {
    title: &'static str,
    reason: String,
    winner: (String, Color),
}

/// As many of the round's awards as fit side by side.
pub(super) fn tiles(room: &Room, report: &RoundReport, viewport: UiViewport) -> Vec<AwardTile> {
    let most = match (viewport.is_narrow(), viewport.is_compact() || report.team_scores.is_none()) {
        (true, _) => 2,
        (false, true) => 3,
        (false, false) => 4,
    };
    let tiles = report.awards.iter().filter_map(|award| {
        let member = room.member(award.winner)?;
        let winner = (member.name.clone(), name_colour(room, member));
        Some(AwardTile { title: award.title, reason: award.reason.clone(), winner })
    });
    tiles.take(most).collect()
}

pub(super) fn render(tiles: &[AwardTile], viewport: UiViewport) -> Element {
    let size = if viewport.is_narrow() { SMALL - 4.0 } else { SMALL - 2.0 };
    let tiles = tiles.iter().map(|tile| {
        let node = Node {
            flex_grow: 1.0,
            flex_basis: px(0),
            min_width: px(0),
            padding: UiRect::axes(px(8), px(3)),
            border: UiRect::left(px(3)),
            border_radius: BorderRadius::right(px(6)),
            ..column(0.0)
        };
        let heading = Element::new(row(6.0))
            .child(Element::word(tile.title, size, GOLD))
            .child(Element::word(&tile.reason, size, SILVER).clipped());
        Element::new((node, BackgroundColor(SLATE.with_alpha(0.35)), BorderColor::all(GOLD)))
            .child(heading)
            .child(Element::word(&tile.winner.0, size + 3.0, tile.winner.1).clipped())
    });
    Element::new(row(6.0)).children(tiles)
}

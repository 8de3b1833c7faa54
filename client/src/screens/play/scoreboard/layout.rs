//! Fits the scoreboard's table to the window. As a room fills, the rows get denser, then flow into more columns, and
//! at last only the best are listed.

use crate::ui::UiViewport;

/// The width of a board with one list, and of one with two teams.
pub(in crate::screens::play) const WIDTH_PX: f32 = 700.0;
const TEAMS_WIDTH_PX: f32 = 1120.0;
/// The board keeps clear of a game's headline above it, and leaves room below for the chat and for buttons.
const ABOVE_PX: f32 = 60.0;
const BELOW_PX: f32 = 108.0;
pub(super) const MARGIN_PX: f32 = 6.0;
pub(super) const COLUMN_GAP_PX: f32 = 10.0;
const MIN_ROOMY_COLUMN_PX: f32 = 400.0;
const MIN_DENSE_COLUMN_PX: f32 = 290.0;
/// Dense columns are this wide if the window allows.
const DENSE_COLUMN_PX: f32 = 370.0;

/// The room that the board leaves above and below itself. A short window has room on one side only.
pub(super) fn clearances_px(viewport: UiViewport, is_over_menu: bool) -> (f32, f32) {
    let over_bar_px = viewport.bar_px + MARGIN_PX;
    match viewport.is_short() {
        false => (ABOVE_PX, BELOW_PX.max(over_bar_px)),
        true if is_over_menu || viewport.bar_px > 0.0 => (MARGIN_PX, ABOVE_PX.max(over_bar_px)),
        true => (ABOVE_PX, MARGIN_PX),
    }
}

/// The sizes of a row's parts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct RowStyle {
    pub(super) height_px: f32,
    pub(super) row_gap_px: f32,
    pub(super) cell_gap_px: f32,
    pub(super) rank_px: f32,
    pub(super) font_size: f32,
    pub(super) heading_size: f32,
}

impl RowStyle {
    pub(super) const ROOMY: Self = Self {
        height_px: 26.0,
        row_gap_px: 3.0,
        cell_gap_px: 8.0,
        rank_px: 24.0,
        font_size: 17.0,
        heading_size: 13.0,
    };
    pub(super) const DENSE: Self = Self {
        height_px: 19.0,
        row_gap_px: 2.0,
        cell_gap_px: 4.0,
        rank_px: 18.0,
        font_size: 14.0,
        heading_size: 11.0,
    };

    /// The width of the figures under a heading.
    pub(super) fn figure_px(self, heading: &str) -> f32 {
        ((heading.len() as f32).max(5.0) * self.heading_size * 0.6).ceil()
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct TableLayout {
    pub(super) style: RowStyle,
    /// Whether one team is under the other, for want of room beside it.
    pub(super) is_stacked: bool,
    /// How many columns each list has, and how many rows each of those.
    pub(super) columns: usize,
    pub(super) rows: usize,
    /// The height of the line of headings over each column.
    pub(super) header_px: f32,
    pub(super) card_px: f32,
    column_px: f32,
}

impl TableLayout {
    /// Lays out one list of players or two, of which the longer has `players`. The board needs `extra_px` of height
    /// for things other than the table, the headline and the footer.
    pub(super) fn new(viewport: UiViewport, lists: usize, players: usize, extra_px: f32) -> Self {
        let (card_height_px, padding_px) = if viewport.is_compact() { (86.0, 26.0) } else { (120.0, 46.0) };
        let subtitle_px = if viewport.is_narrow() { 22.0 } else { 0.0 };
        let (above_px, below_px) = clearances_px(viewport, false);
        let outside_px = above_px + below_px;
        let is_stacked = lists > 1 && viewport.is_narrow();
        let (across, down) = if is_stacked { (1, lists) } else { (lists, 1) };
        let header_px = if lists > 1 { 26.0 } else { 18.0 };
        let list_px = (viewport.size.y - outside_px - card_height_px - subtitle_px - extra_px) / down as f32
            - header_px;
        let widest_px = viewport.size.x - 2.0 * MARGIN_PX;

        let with = |style: RowStyle, columns: usize, wanted_px: f32| {
            let card_px = wanted_px.min(widest_px);
            let column_px =
                (card_px - padding_px + COLUMN_GAP_PX) / (across * columns) as f32 - COLUMN_GAP_PX;
            let rows = ((list_px / (style.height_px + style.row_gap_px)) as usize).max(2);
            Self { style, is_stacked, columns, rows, header_px, card_px, column_px }
        };
        let usual_px = if across > 1 { TEAMS_WIDTH_PX } else { WIDTH_PX };
        let roomy = with(RowStyle::ROOMY, 1, usual_px);
        if players <= roomy.rows && roomy.column_px >= MIN_ROOMY_COLUMN_PX {
            return roomy;
        }
        let mut dense = with(RowStyle::DENSE, 1, usual_px);
        while dense.capacity() < players {
            let columns = dense.columns + 1;
            let wider =
                with(RowStyle::DENSE, columns, (across * columns) as f32 * DENSE_COLUMN_PX + padding_px);
            if wider.column_px < MIN_DENSE_COLUMN_PX {
                break;
            }
            dense = wider;
        }
        // The columns are filled evenly.
        Self { rows: dense.rows.min(players.div_ceil(dense.columns)).max(2), ..dense }
    }

    /// The most rows in one list.
    pub(super) fn capacity(self) -> usize {
        self.columns * self.rows
    }

    /// Whether figures with those headings leave room for a name of about a dozen letters.
    pub(super) fn fits(self, headings: &[&str]) -> bool {
        let style = self.style;
        let figures_px: f32 =
            headings.iter().map(|heading| style.figure_px(heading) + style.cell_gap_px).sum();
        self.column_px - figures_px - style.rank_px - 3.0 * style.cell_gap_px >= 7.0 * style.font_size
    }
}

#[cfg(test)]
mod tests {
    use bevy::math::vec2;

    use super::super::awards;
    use super::*;

    fn layout(width: f32, height: f32, lists: usize, players: usize) -> TableLayout {
        TableLayout::new(
            UiViewport { size: vec2(width, height), is_touch: false, bar_px: 0.0 },
            lists,
            players,
            0.0,
        )
    }

    #[test]
    fn a_small_game_has_roomy_rows_and_all_of_64_players_fit_a_desktop_window() {
        for lists in [1, 2] {
            let small = layout(1280.0, 720.0, lists, 8);
            assert_eq!((small.style, small.columns), (RowStyle::ROOMY, 1));
            let desktop = UiViewport { size: vec2(1280.0, 720.0), is_touch: false, bar_px: 0.0 };
            let with_awards = TableLayout::new(desktop, lists, 64 / lists, awards::ROW_PX);
            assert!(with_awards.capacity() >= 64 / lists, "{with_awards:?}");
        }
    }

    #[test]
    fn every_window_lists_a_few_of_each_team_with_room_for_their_names() {
        for (width, height) in
            [(640.0, 340.0), (360.0, 560.0), (800.0, 600.0), (844.0, 390.0), (1920.0, 900.0)]
        {
            for (lists, players) in [(1, 5), (1, 128), (2, 4), (2, 32)] {
                let layout = layout(width, height, lists, players);
                assert!(layout.capacity() >= 4, "{layout:?} in {width}");
                assert!(layout.card_px <= width, "{layout:?} in {width}");
                assert!(layout.fits(&["Points", "Kills", "Deaths", "Ping"]), "{layout:?} in {width}");
                assert_eq!(layout.is_stacked, lists == 2 && width == 360.0);
            }
        }
    }
}

//! Where the HUD's parts go in a window, and the areas that they leave clear for the room.

use bevy::prelude::*;

use crate::ui::{Responsive, UiViewport};

/// The HUD's measurements for one viewport, in the interface's pixels.
#[derive(Clone, Copy)]
pub(in crate::crypt) struct HudLayout {
    pub(super) viewport: UiViewport,
    pub(super) margin_px: f32,
    /// The size of the group of buttons in each bottom corner. The turns and the roster have the same width.
    pub(super) corner_px: Vec2,
    /// The most racers that the roster lists.
    pub(super) max_racers: usize,
    /// Where the roster starts, under the turns.
    pub(super) roster_top_px: f32,
    /// The roster's height when all its lines are in use.
    roster_px: f32,
    banner_px: f32,
}

impl HudLayout {
    pub(in crate::crypt) fn of(viewport: UiViewport) -> Self {
        let full = Self {
            viewport,
            margin_px: 12.0,
            corner_px: vec2(192.0, 114.0),
            max_racers: 8,
            roster_top_px: 84.0,
            roster_px: 224.0,
            banner_px: 58.0,
        };
        if !viewport.is_compact() {
            return full;
        }
        Self {
            margin_px: 8.0,
            corner_px: vec2(162.0, 106.0),
            max_racers: 4,
            roster_top_px: 74.0,
            roster_px: 112.0,
            banner_px: 62.0,
            ..full
        }
    }

    /// Adjusts a node whenever the layout changes.
    pub(super) fn place(adjust: impl Fn(Self, &mut Node) + Send + Sync + 'static) -> Responsive<Node> {
        Responsive::node(move |viewport, node| adjust(Self::of(viewport), node))
    }

    /// The layout for a watcher, who has a bar along the bottom in place of the buttons. The room keeps clear of it
    /// even while it is hidden, so that the view does not jump.
    pub(in crate::crypt) fn for_watcher(mut self, bar_px: f32) -> Self {
        self.viewport.size.y -= bar_px;
        self.corner_px.y = if self.viewport.is_narrow() { 0.0 } else { self.banner_px };
        self
    }

    /// The three areas in which the room may be drawn: between the groups of buttons, or above them and either
    /// beside or below the roster. Any of them may be empty.
    pub(in crate::crypt) fn clear_areas(self, has_roster: bool) -> [Rect; 3] {
        let viewport = self.viewport;
        let corner = self.corner_px + self.margin_px;
        // In a compact layout, the level's name and idea run down the left side.
        let header_px = if viewport.is_compact() { viewport.toolbar_px().y + 100.0 } else { 78.0 };
        let between_top_px = if viewport.is_short() { 0.0 } else { header_px };
        let (roster_width_px, roster_bottom_px) =
            if has_roster { (corner.x, self.roster_top_px + self.roster_px) } else { (0.0, 0.0) };
        // In a narrow one, the banner is above the buttons.
        let foot_px = corner.y + if viewport.is_narrow() { self.banner_px + self.margin_px } else { 0.0 };
        let area = |left, top, right, bottom| Rect {
            min: vec2(left, top),
            max: viewport.size - vec2(right, bottom),
        };
        let between = area(corner.x, between_top_px, corner.x, self.banner_px);
        let beside = area(0.0, header_px, roster_width_px, foot_px);
        let below = area(0.0, header_px.max(roster_bottom_px), 0.0, foot_px);
        [between, beside, below].map(|area| area.inflate(-self.margin_px / 2.0))
    }
}

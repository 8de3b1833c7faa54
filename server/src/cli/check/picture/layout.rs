//! Chooses the part of the map to show, and the size and place of each panel.

use glam::{Vec2, Vec3, Vec3Swizzles};
use sortie_map::Map;
use sortie_map_import::Report;

use super::grid::Grid;

/// The view reaches past the floor in play by that floor's own size, or by this if it is more. It stops there
/// so that a backdrop does not shrink the map to a dot.
const MIN_SURROUNDINGS_M: f32 = 40.0;
const MARGIN_SHARE: f32 = 0.04;
/// A narrow map is given room at its sides, for its panel's caption.
const MAX_ASPECT: f32 = 2.2;
const MAX_PANEL_PX: f32 = 1000.0;
/// The bounds on all the panels together, and so on the time that they take.
const MAX_PANELS_PX: Vec2 = Vec2::new(2100.0, 1800.0);
/// The room round a panel, for its caption and axes.
const LEFT_PX: f32 = 64.0;
const TOP_PX: f32 = 44.0;
const BOTTOM_PX: f32 = 34.0;
const RIGHT_PX: f32 = 28.0;
/// The sheet has room for its legend.
const MIN_WIDTH_PX: f32 = 960.0;

/// The rectangle of x and z that each panel shows.
#[derive(Clone, Copy, Debug)]
pub(super) struct View {
    pub(super) low: Vec2,
    pub(super) high: Vec2,
}

impl View {
    pub(super) fn of(map: &Map, report: &Report) -> Self {
        let (low, high) = map.solid.bounds();
        // A marker that is over the map shows that its author meant that part to be played.
        let collision = Self::around(&[low, high]);
        let meant = report.unreachable_markers.iter().filter(|&&marker| collision.touches(&[marker]));
        let core = Self::around(map.navmesh.polygons().iter().flatten().chain(meant));
        let limit = core.grown(Vec2::splat(MIN_SURROUNDINGS_M.max(core.size_m().max_element())));
        let near = report.unreachable_markers.iter().filter(|&&marker| limit.touches(&[marker]));
        let wanted = Self::around([low, high].iter().chain(near));
        let view = Self { low: wanted.low.max(limit.low), high: wanted.high.min(limit.high) };
        let view = view.grown(Vec2::splat(MARGIN_SHARE * view.size_m().max_element()));
        let min_size_m = view.size_m().max_element() / MAX_ASPECT;
        view.grown((min_size_m - view.size_m()).max(Vec2::ZERO) / 2.0)
    }

    pub(super) fn size_m(self) -> Vec2 {
        self.high - self.low
    }

    /// Whether any of a polygon may be in view.
    pub(super) fn touches(self, corners: &[Vec3]) -> bool {
        let bounds = Self::around(corners);
        bounds.low.cmplt(self.high).all() && bounds.high.cmpgt(self.low).all()
    }

    fn around<'a>(points: impl IntoIterator<Item = &'a Vec3>) -> Self {
        let mut bounds = Self { low: Vec2::INFINITY, high: Vec2::NEG_INFINITY };
        for point in points {
            bounds.low = bounds.low.min(point.xz());
            bounds.high = bounds.high.max(point.xz());
        }
        bounds
    }

    fn grown(self, by_m: Vec2) -> Self {
        Self { low: self.low - by_m, high: self.high + by_m }
    }
}

/// The panels in rows, all at one scale.
#[derive(Clone, Copy)]
pub(super) struct Layout {
    /// The ground under each pixel of a panel.
    pub(super) pixels: Grid,
    panels: usize,
    columns: usize,
}

impl Layout {
    /// Takes the number of columns that lets the panels be largest.
    pub(super) fn new(view: View, panels: usize) -> Self {
        let size_m = view.size_m();
        let pixels_per_m = |columns: usize| {
            let counts = Vec2::new(columns as f32, panels.div_ceil(columns) as f32);
            ((MAX_PANELS_PX / counts).min(Vec2::splat(MAX_PANEL_PX)) / size_m).min_element()
        };
        let columns = (1..=panels).max_by(|&a, &b| pixels_per_m(a).total_cmp(&pixels_per_m(b))).unwrap_or(1);
        Self { pixels: Grid::covering(view.low, size_m, 1.0 / pixels_per_m(columns)), panels, columns }
    }

    /// The size of all the panels, with the room round them.
    pub(super) fn size_px(self) -> Vec2 {
        let counts = Vec2::new(self.columns as f32, self.panels.div_ceil(self.columns) as f32);
        let size = counts * self.pitch_px();
        size.with_x((size.x + RIGHT_PX).max(MIN_WIDTH_PX))
    }

    /// The top left corner of a panel.
    pub(super) fn corner_px(self, panel: usize) -> Vec2 {
        let place = Vec2::new((panel % self.columns) as f32, (panel / self.columns) as f32);
        place * self.pitch_px() + Vec2::new(LEFT_PX, TOP_PX)
    }

    fn pitch_px(self) -> Vec2 {
        self.pixels.size() + Vec2::new(LEFT_PX, TOP_PX + BOTTOM_PX)
    }
}

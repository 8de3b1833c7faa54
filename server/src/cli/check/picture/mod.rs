//! Draws a map from above, with a panel for each storey.
//!
//! `storeys` divides the floor, and `layout` gives each storey its place. `survey` finds a storey's walls
//! with rays, so that the time goes by the picture's size and not by the map's triangles. `plan` paints those
//! and the floor, and `symbols` draws the markers and links on top. `sheet` adds the title, legend and axes.

mod canvas;
mod grid;
mod layout;
mod legend;
mod plan;
mod sheet;
mod storeys;
mod survey;
mod symbols;

use sortie_map_import::ImportedMap;

use self::layout::{Layout, View};
use self::plan::PlanPainter;
use self::sheet::Sheet;
use self::storeys::FloorPolygon;

/// Returns the picture as a PNG file.
pub(super) fn draw(title: &str, imported: &ImportedMap) -> anyhow::Result<Vec<u8>> {
    let ImportedMap { file, report, .. } = imported;
    let view = View::of(&file.map, report);
    let unreachable = report.unreachable_floor.iter().filter(|corners| view.touches(corners));
    let mut floor: Vec<_> = unreachable.map(|corners| FloorPolygon::new(corners, false)).collect();
    floor.extend(file.map.navmesh.polygons().iter().map(|corners| FloorPolygon::new(corners, true)));
    let storeys = storeys::divide(floor, &report.unreachable_markers, view);

    let layout = Layout::new(view, storeys.len());
    let mut sheet = Sheet::new(&layout, title, &summary(imported));
    let mut painter = PlanPainter::new(&file.map, layout.pixels);
    for (index, storey) in storeys.iter().enumerate() {
        let mut panel = painter.paint(storey);
        sheet::draw_grid_lines(&mut panel, layout.pixels);
        symbols::draw_all(&mut panel, layout.pixels, storey, &file.map, report);
        sheet.add_panel(index, storey, &panel);
    }
    sheet.encode_png()
}

/// A map's main figures, in one line.
pub(super) fn summary(ImportedMap { file, report, .. }: &ImportedMap) -> String {
    let markers = &file.map.markers;
    let count = |count: usize, noun: &str| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
    format!(
        "{:.0} m² of floor, {} ({} from the file), {}, {}, {}",
        report.floor_m2,
        count(markers.all_spawns().count(), "spawn"),
        report.placed_spawns,
        count(markers.waypoints.len(), "waypoint"),
        count(markers.pickups.len(), "pickup"),
        count(report.warnings.len(), "warning"),
    )
}

//! The whole picture: a title, the legend, and each panel with its caption and axes.

use glam::Vec2;

use super::canvas::{Canvas, Colour, FAINT_INK, INK, TextStyle};
use super::grid::Grid;
use super::layout::Layout;
use super::legend::Legend;
use super::storeys::Storey;

const PAPER: Colour = [0xFA, 0xF9, 0xF5];
const TITLE: TextStyle = TextStyle { size_px: 36.0, is_bold: true, colour: INK };
const CAPTION: TextStyle = TextStyle { size_px: 23.0, is_bold: true, colour: INK };
const NOTE: TextStyle = TextStyle { size_px: 19.0, is_bold: false, colour: FAINT_INK };
const AXIS_NUMBER: TextStyle = TextStyle { size_px: 17.0, ..NOTE };
const AXES_NOTE: &str = "In metres, as in warnings: x runs right, z down the page, and y is height. \
                         In Blender they are x, -y and z.";

const MARGIN_PX: f32 = 64.0;
const LEGEND_TOP_PX: f32 = 112.0;
const MIN_TICK_GAP_PX: f32 = 56.0;
const GRID_LINE_OPACITY: u8 = 20;

pub(super) struct Sheet {
    canvas: Canvas,
    layout: Layout,
    /// The height of all that is above the panels.
    header_px: f32,
}

impl Sheet {
    pub(super) fn new(layout: &Layout, title: &str, summary: &str) -> Self {
        let size_px = layout.size_px();
        let legend = Legend::new(size_px.x - 1.5 * MARGIN_PX);
        let header_px = LEGEND_TOP_PX + legend.height_px;
        let mut canvas = Canvas::filled(size_px + Vec2::Y * header_px, PAPER);
        canvas.text(Vec2::new(MARGIN_PX, 36.0), title, TITLE);
        canvas.text(Vec2::new(MARGIN_PX, 70.0), summary, TextStyle { colour: INK, ..NOTE });
        canvas.text(Vec2::new(MARGIN_PX, 93.0), AXES_NOTE, NOTE);
        legend.draw(&mut canvas, Vec2::new(MARGIN_PX, LEGEND_TOP_PX));
        Self { canvas, layout: *layout, header_px }
    }

    pub(super) fn add_panel(&mut self, index: usize, storey: &Storey, panel: &Canvas) {
        let pixels = self.layout.pixels;
        let corner = self.layout.corner_px(index) + Vec2::Y * self.header_px;
        let end = self.canvas.text(corner - Vec2::Y * 16.0, &format!("Storey {}", index + 1), CAPTION);
        self.canvas.text(end + Vec2::new(12.0, 1.0), &describe(storey), NOTE);
        self.canvas.tint(corner - 1.0, pixels.size() + 2.0, FAINT_INK, u8::MAX);
        self.canvas.paste(panel, corner);

        for (x_px, metres) in ticks(pixels, 0) {
            let at = corner + Vec2::new(x_px, pixels.size().y);
            self.canvas.tint(at, Vec2::new(1.0, 6.0), FAINT_INK, u8::MAX);
            self.canvas.centred_text(at + Vec2::Y * 16.0, &metres.to_string(), AXIS_NUMBER);
        }
        for (z_px, metres) in ticks(pixels, 1) {
            let at = corner + Vec2::new(-6.0, z_px);
            let number = metres.to_string();
            self.canvas.tint(at, Vec2::new(6.0, 1.0), FAINT_INK, u8::MAX);
            self.canvas.text(at - Vec2::X * (AXIS_NUMBER.width_px(&number) + 4.0), &number, AXIS_NUMBER);
        }
        let axis_name = TextStyle { is_bold: true, ..NOTE };
        self.canvas.text(corner + pixels.size() + Vec2::new(7.0, -2.0), "x", axis_name);
        self.canvas.text(corner + Vec2::new(-15.0, -12.0), "z", axis_name);
    }

    pub(super) fn encode_png(&self) -> anyhow::Result<Vec<u8>> {
        Ok(self.canvas.encode_png()?)
    }
}

/// Draws a faint line across a panel from each tick of its axes.
pub(super) fn draw_grid_lines(panel: &mut Canvas, pixels: Grid) {
    for (x_px, _) in ticks(pixels, 0) {
        panel.tint(Vec2::X * x_px, pixels.size().with_x(1.0), INK, GRID_LINE_OPACITY);
    }
    for (z_px, _) in ticks(pixels, 1) {
        panel.tint(Vec2::Y * z_px, pixels.size().with_y(1.0), INK, GRID_LINE_OPACITY);
    }
}

fn describe(storey: &Storey) -> String {
    let (low, high) = storey.heights();
    // Adding zero turns -0.0 into 0.0.
    let [low, high] = [low, high].map(|y| (y * 10.0).round() / 10.0 + 0.0);
    let heights = if low == high { format!("y = {low:.1}") } else { format!("y = {low:.1} to {high:.1}") };
    match storey.area_in_play_m2() {
        0.0 => format!("{heights}, out of play"),
        ..1.0 => format!("{heights}, under 1 m² in play"),
        area_m2 => format!("{heights}, {area_m2:.0} m² in play"),
    }
}

/// The round numbers of metres along x (axis 0) or z (axis 1), each with its offset in the panel.
fn ticks(pixels: Grid, axis: usize) -> impl Iterator<Item = (f32, i32)> {
    let mut steps_m = [1, 2, 5, 10, 20, 50, 100].into_iter();
    let step_m = steps_m.find(|&step| step as f32 >= MIN_TICK_GAP_PX * pixels.cell_m).unwrap_or(200);
    let first = (pixels.origin[axis] / step_m as f32).ceil() as i32;
    let place =
        move |count: i32| (((count * step_m) as f32 - pixels.origin[axis]) / pixels.cell_m, count * step_m);
    (first..).map(place).take_while(move |&(offset_px, _)| offset_px < pixels.size()[axis])
}

//! An opaque image to draw shapes and text on. Positions are in pixels, from the top left.

use std::sync::LazyLock;

use ab_glyph::{Font, FontRef, ScaleFont};
use glam::Vec2;
use image::ImageEncoder;
use image::codecs::png::PngEncoder;
use tiny_skia::{FillRule, LineCap, LineJoin, Paint, PathBuilder, Pixmap, Stroke, Transform};

/// Red, green and blue.
pub(super) type Colour = [u8; 3];

pub(super) const INK: Colour = [0x1B, 0x1E, 0x2B];
pub(super) const FAINT_INK: Colour = [0x5A, 0x62, 0x78];
pub(super) const WHITE: Colour = [0xFF; 3];

const BYTES_PER_PIXEL: usize = tiny_skia::BYTES_PER_PIXEL;

static REGULAR: LazyLock<FontRef> = LazyLock::new(|| load_font(notosans::REGULAR_TTF));
static BOLD: LazyLock<FontRef> = LazyLock::new(|| load_font(notosans::BOLD_TTF));

fn load_font(bytes: &'static [u8]) -> FontRef<'static> {
    FontRef::try_from_slice(bytes).expect("the embedded font is valid")
}

/// The colour that is `share` 255ths of the way from one to another.
pub(super) fn mix(from: Colour, to: Colour, share: u8) -> Colour {
    match share {
        0 => from,
        u8::MAX => to,
        _ => {
            let share = u16::from(share);
            let channel = |i: usize| (u16::from(from[i]) * (255 - share) + u16::from(to[i]) * share) / 255;
            [channel(0) as u8, channel(1) as u8, channel(2) as u8]
        }
    }
}

/// Adds a closed outline to a path.
pub(super) fn add_polygon(path: &mut PathBuilder, corners: impl IntoIterator<Item = Vec2>) {
    add_line(path, corners);
    path.close();
}

fn add_line(path: &mut PathBuilder, points: impl IntoIterator<Item = Vec2>) {
    for (index, Vec2 { x, y }) in points.into_iter().enumerate() {
        if index == 0 {
            path.move_to(x, y);
        } else {
            path.line_to(x, y);
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct TextStyle {
    /// The height of a line.
    pub(super) size_px: f32,
    pub(super) is_bold: bool,
    pub(super) colour: Colour,
}

impl TextStyle {
    pub(super) fn width_px(self, text: &str) -> f32 {
        let font = self.font().as_scaled(self.size_px);
        text.chars().map(|letter| font.h_advance(font.glyph_id(letter))).sum()
    }

    fn font(self) -> &'static FontRef<'static> {
        if self.is_bold { &BOLD } else { &REGULAR }
    }
}

pub(super) struct Canvas(Pixmap);

impl Canvas {
    pub(super) fn filled(size_px: Vec2, [red, green, blue]: Colour) -> Self {
        let mut pixmap = Pixmap::new(size_px.x as u32, size_px.y as u32).expect("a canvas has pixels");
        pixmap.fill(tiny_skia::Color::from_rgba8(red, green, blue, u8::MAX));
        Self(pixmap)
    }

    /// An image of those pixels, row by row.
    pub(super) fn from_colours(width_px: usize, colours: &[Colour]) -> Self {
        let mut canvas = Self::filled(Vec2::new(width_px as f32, (colours.len() / width_px) as f32), WHITE);
        for (pixel, &[red, green, blue]) in canvas.0.data_mut().as_chunks_mut().0.iter_mut().zip(colours) {
            *pixel = [red, green, blue, u8::MAX];
        }
        canvas
    }

    pub(super) fn size_px(&self) -> Vec2 {
        Vec2::new(self.0.width() as f32, self.0.height() as f32)
    }

    /// Copies in another canvas, which must fit.
    pub(super) fn paste(&mut self, other: &Self, corner: Vec2) {
        let width_px = self.0.width() as usize;
        let rows = other.0.data().chunks_exact(other.0.width() as usize * BYTES_PER_PIXEL);
        for (y, row) in (corner.y as usize..).zip(rows) {
            let start = (y * width_px + corner.x as usize) * BYTES_PER_PIXEL;
            self.0.data_mut()[start..start + row.len()].copy_from_slice(row);
        }
    }

    /// Tints a rectangle of whole pixels, by an opacity out of 255.
    pub(super) fn tint(&mut self, corner: Vec2, size_px: Vec2, colour: Colour, opacity: u8) {
        let corner = corner.round().as_ivec2();
        let end = corner + size_px.round().as_ivec2();
        for y in corner.y..end.y {
            for x in corner.x..end.x {
                self.blend(x, y, colour, opacity);
            }
        }
    }

    /// Fills a polygon, inside an edge of another colour.
    pub(super) fn polygon(&mut self, corners: &[Vec2], fill: Colour, edge: Colour, edge_px: f32) {
        let mut path = PathBuilder::new();
        add_polygon(&mut path, corners.iter().copied());
        let Some(path) = path.finish() else { return };
        if edge_px > 0.0 {
            self.0.stroke_path(&path, &paint(edge), &stroke(2.0 * edge_px), Transform::identity(), None);
        }
        self.0.fill_path(&path, &paint(fill), FillRule::Winding, Transform::identity(), None);
    }

    pub(super) fn line(&mut self, from: Vec2, to: Vec2, colour: Colour, width_px: f32) {
        let mut path = PathBuilder::new();
        add_line(&mut path, [from, to]);
        if let Some(path) = path.finish() {
            self.0.stroke_path(&path, &paint(colour), &stroke(width_px), Transform::identity(), None);
        }
    }

    /// Writes a line that begins at `start`, with its capitals centred on that height. Returns where it ends.
    pub(super) fn text(&mut self, start: Vec2, text: &str, style: TextStyle) -> Vec2 {
        /// Half the height of Noto Sans's capitals, as a share of the height of a line.
        const HALF_CAPITAL: f32 = 0.262;
        let font = style.font().as_scaled(style.size_px);
        let baseline = (start.y + HALF_CAPITAL * style.size_px).round();
        let mut x = start.x;
        for letter in text.chars() {
            let mut glyph = font.scaled_glyph(letter);
            glyph.position = ab_glyph::point(x, baseline);
            x += font.h_advance(glyph.id);
            let Some(outline) = font.outline_glyph(glyph) else { continue };
            let corner = outline.px_bounds().min;
            outline.draw(|right, down, coverage| {
                let opacity = (coverage * 255.0) as u8;
                self.blend(
                    corner.x as i32 + right as i32,
                    corner.y as i32 + down as i32,
                    style.colour,
                    opacity,
                );
            });
        }
        start.with_x(x)
    }

    pub(super) fn centred_text(&mut self, centre: Vec2, text: &str, style: TextStyle) {
        self.text(centre - Vec2::X * style.width_px(text) / 2.0, text, style);
    }

    pub(super) fn encode_png(&self) -> image::ImageResult<Vec<u8>> {
        let mut png = Vec::new();
        // Every pixel is opaque, so its premultiplied colour is its plain one.
        let colour_type = image::ExtendedColorType::Rgba8;
        PngEncoder::new(&mut png).write_image(self.0.data(), self.0.width(), self.0.height(), colour_type)?;
        Ok(png)
    }

    fn blend(&mut self, x: i32, y: i32, colour: Colour, opacity: u8) {
        let width_px = self.0.width() as i32;
        if (0..width_px).contains(&x) && (0..self.0.height() as i32).contains(&y) {
            let pixel = &mut self.0.data_mut()[(y * width_px + x) as usize * BYTES_PER_PIXEL..][..3];
            let blended = mix([pixel[0], pixel[1], pixel[2]], colour, opacity);
            pixel.copy_from_slice(&blended);
        }
    }
}

fn paint([red, green, blue]: Colour) -> Paint<'static> {
    let mut paint = Paint::default();
    paint.set_color_rgba8(red, green, blue, u8::MAX);
    paint
}

fn stroke(width: f32) -> Stroke {
    Stroke { width, line_cap: LineCap::Round, line_join: LineJoin::Round, ..Stroke::default() }
}

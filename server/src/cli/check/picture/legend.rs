//! The legend, which says what each colour and symbol means.

use glam::Vec2;
use sortie_core::Team;
use sortie_map::Supply;

use super::canvas::{Canvas, Colour, INK, TextStyle, mix};
use super::plan::{
    HIGH_FLOOR, LEVEL_GROUND, LOW_FLOOR, LOWER_STOREY, LOWER_WALL, OBSTACLE, OTHER_STOREYS_FLOOR,
    unreachable_hatching,
};
use super::symbols::Symbol;

const LABEL: TextStyle = TextStyle { size_px: 19.0, is_bold: false, colour: INK };
const LINE_PX: f32 = 26.0;
const SWATCH_PX: [usize; 2] = [22, 14];
/// The room for a sample, before its label.
const SAMPLE_PX: f32 = 29.0;
const GAP_PX: f32 = 20.0;

#[derive(Clone, Copy)]
enum Sample {
    /// A patch, with the colour at each column and row.
    Swatch(fn(usize, usize) -> Colour),
    Wall,
    Symbol(Symbol),
}

pub(super) struct Legend {
    /// Each entry, with the middle of its left edge.
    entries: Vec<(Vec2, Sample, &'static str)>,
    pub(super) height_px: f32,
}

impl Legend {
    /// Lays the groups of entries out in lines of that width, which must have room for the longest group.
    pub(super) fn new(width_px: f32) -> Self {
        let entry_px = |label: &str| (SAMPLE_PX + LABEL.width_px(label) + GAP_PX).round();
        let mut entries = Vec::new();
        let mut place = Vec2::new(0.0, LINE_PX / 2.0);
        for group in groups() {
            if place.x + group.iter().map(|(_, label)| entry_px(label)).sum::<f32>() > width_px + GAP_PX {
                place = Vec2::new(0.0, place.y + LINE_PX);
            }
            for (sample, label) in group {
                entries.push((place, sample, label));
                place.x += entry_px(label);
            }
        }
        Self { entries, height_px: place.y + LINE_PX / 2.0 }
    }

    pub(super) fn draw(&self, canvas: &mut Canvas, corner: Vec2) {
        let [columns, rows] = SWATCH_PX;
        let across = Vec2::X * columns as f32;
        for &(place, sample, label) in &self.entries {
            let left = corner + place;
            match sample {
                Sample::Swatch(colour_at) => {
                    let pixels = (0..columns * rows).map(|pixel| colour_at(pixel % columns, pixel / columns));
                    let swatch = Canvas::from_colours(columns, &pixels.collect::<Vec<_>>());
                    canvas.paste(&swatch, left - Vec2::Y * rows as f32 / 2.0);
                }
                Sample::Wall => canvas.line(left, left + across, INK, 2.0),
                Sample::Symbol(link @ (Symbol::Jump | Symbol::Drop | Symbol::Mantle | Symbol::Pad)) => {
                    link.draw(canvas, left, across);
                }
                Sample::Symbol(marker) => marker.draw(canvas, left + across / 2.0, across),
            }
            canvas.text(left + Vec2::X * SAMPLE_PX, label, LABEL);
        }
    }
}

fn groups() -> [Vec<(Sample, &'static str)>; 5] {
    let slope = |column, _| mix(LOW_FLOOR, HIGH_FLOOR, (column * 255 / SWATCH_PX[0]) as u8);
    let floor = vec![
        (Sample::Swatch(slope), "Floor in play, darker where higher"),
        (Sample::Swatch(|_, _| OTHER_STOREYS_FLOOR), "In play, on another storey"),
        (Sample::Swatch(unreachable_hatching), "Unreachable floor"),
        (Sample::Symbol(Symbol::UnreachableMarker), "Unreachable marker"),
    ];
    let lower_storey = |column, row| if column == 8 || row == 8 { LOWER_WALL } else { LOWER_STOREY };
    let terrain = vec![
        (Sample::Wall, "Wall"),
        (Sample::Swatch(|_, _| OBSTACLE), "Low obstacle"),
        (Sample::Swatch(|_, _| LEVEL_GROUND), "No room to walk"),
        (Sample::Swatch(lower_storey), "Far below"),
    ];
    let links = vec![
        (Sample::Symbol(Symbol::Jump), "Jump"),
        (Sample::Symbol(Symbol::Drop), "Drop"),
        (Sample::Symbol(Symbol::Mantle), "Mantle"),
        (Sample::Symbol(Symbol::Pad), "Jump pad"),
    ];
    let markers = vec![
        (Sample::Symbol(Symbol::PlacedSpawn), "The file's spawn"),
        (Sample::Symbol(Symbol::AddedSpawn), "Added spawn"),
        (Sample::Symbol(Symbol::Waypoint), "Waypoint"),
        (Sample::Symbol(Symbol::Barrel), "Barrel"),
        (Sample::Symbol(Symbol::Base(Team::Sun)), "Sun's flag"),
        (Sample::Symbol(Symbol::Base(Team::Moon)), "Moon's flag"),
    ];
    let pickup = |supply| Sample::Symbol(Symbol::pickup(supply));
    let pickups = vec![
        (pickup(Supply::Health), "Health"),
        (pickup(Supply::Ammo), "Ammo"),
        (pickup(Supply::Shotgun), "Shotgun"),
        (pickup(Supply::Marksman), "Marksman"),
        (pickup(Supply::Launcher), "Launcher"),
        (pickup(Supply::Armour), "Armour"),
        (pickup(Supply::Overdrive), "Overdrive"),
    ];
    [floor, terrain, links, markers, pickups]
}

//! Draws the markers and the links of a storey.

use std::collections::BTreeSet;
use std::f32::consts::{FRAC_PI_4, PI};

use glam::{Vec2, Vec3};
use sortie_core::Team;
use sortie_map::{LinkKind, Map, Supply};
use sortie_map_import::Report;

use super::canvas::{Canvas, Colour, INK, TextStyle, WHITE};
use super::grid::Grid;
use super::storeys::Storey;

const BLUE: Colour = [0x1F, 0x5B, 0xE0];
const GOLD: Colour = [0xFF, 0xC2, 0x33];
const RED: Colour = [0xD8, 0x1E, 0x1E];
const VIOLET: Colour = [0x8E, 0x2D, 0xD8];
const BROWN: Colour = [0xA8, 0x6A, 0x1C];
const PICKUP_LETTER: TextStyle = TextStyle { size_px: 15.0, is_bold: true, colour: INK };
const PLACE_LABEL: TextStyle = TextStyle { size_px: 17.0, is_bold: true, colour: RED };

/// Of the symbols of one kind in a square of this side, only the first is drawn. The rest would be covered,
/// and this bounds the time that they take.
const CROWDING_PX: f32 = 12.0;
/// The unreachable markers of a storey that have their places written beside them.
const MAX_PLACE_LABELS: usize = 16;
/// An unreachable marker that is out of view is drawn this far inside the edge.
const EDGE_PX: f32 = 12.0;
const MIN_ARROW_PX: f32 = 8.0;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Symbol {
    Jump,
    Drop,
    Mantle,
    Pad,
    Waypoint,
    Barrel,
    /// It holds the pickup's letter.
    Pickup(char),
    Base(Team),
    AddedSpawn,
    PlacedSpawn,
    UnreachableMarker,
}

impl Symbol {
    pub(super) fn pickup(supply: Supply) -> Self {
        Self::Pickup(match supply {
            Supply::Health => 'H',
            Supply::Ammo => 'A',
            Supply::Shotgun => 'S',
            Supply::Marksman => 'M',
            Supply::Launcher => 'L',
            Supply::Armour => 'V',
            Supply::Overdrive => 'O',
        })
    }

    /// Draws the symbol. `heading` is the way that a spawn faces, or the way from a link's start to its end.
    pub(super) fn draw(self, canvas: &mut Canvas, at: Vec2, heading: Vec2) {
        let forward = heading.normalize_or(Vec2::NEG_Y);
        let square =
            |half_px: f32| [(-1., -1.), (1., -1.), (1., 1.), (-1., 1.)].map(|it| Vec2::from(it) * half_px);
        match self {
            Self::Jump | Self::Drop | Self::Mantle | Self::Pad => {
                let colour = match self {
                    Self::Jump => VIOLET,
                    Self::Drop => BROWN,
                    Self::Mantle => INK,
                    _ => BLUE,
                };
                let tip = at + forward * heading.length().max(MIN_ARROW_PX);
                let neck = tip - forward * 5.0;
                canvas.line(at, neck, colour, 1.2);
                let head = [tip, neck + forward.perp() * 2.6, neck - forward.perp() * 2.6];
                canvas.polygon(&head, colour, colour, 0.0);
            }
            Self::Waypoint => {
                let diamond = square(3.0).map(|corner| at + Vec2::from_angle(FRAC_PI_4).rotate(corner));
                canvas.polygon(&diamond, INK, WHITE, 1.0);
            }
            Self::Barrel => canvas.polygon(&disc(at, 4.0), INK, GOLD, 2.0),
            Self::Base(team) => {
                canvas.polygon(&disc(at.round(), 9.0), WHITE, INK, 2.5);
                canvas.centred_text(at.round(), &team.name()[..1], PICKUP_LETTER);
            }
            Self::Pickup(letter) => {
                let at = at.round();
                canvas.polygon(&square(6.0).map(|corner| at + corner), GOLD, INK, 1.0);
                canvas.centred_text(at, &letter.to_string(), PICKUP_LETTER);
            }
            Self::AddedSpawn => canvas.polygon(&pointer(at, forward, 4.5), WHITE, BLUE, 2.0),
            Self::PlacedSpawn => canvas.polygon(&pointer(at, forward, 6.5), BLUE, WHITE, 1.5),
            Self::UnreachableMarker => {
                let [a, b, c, d] = square(5.5).map(|corner| at + corner);
                for (colour, width_px) in [(WHITE, 7.0), (RED, 3.5)] {
                    canvas.line(a, c, colour, width_px);
                    canvas.line(b, d, colour, width_px);
                }
            }
        }
    }
}

fn disc(centre: Vec2, radius_px: f32) -> Vec<Vec2> {
    (0..18_i8).map(|step| centre + Vec2::from_angle(f32::from(step) * PI / 9.0) * radius_px).collect()
}

/// The outline of a disc that is drawn out to a point in front.
fn pointer(centre: Vec2, forward: Vec2, radius_px: f32) -> Vec<Vec2> {
    let on_rim = |step: i8| centre + Vec2::from_angle(f32::from(step) * PI / 9.0).rotate(forward) * radius_px;
    (3..=15).map(on_rim).chain([centre + forward * radius_px * 2.1]).collect()
}

/// Draws a storey's symbols, with those that matter most on top.
pub(super) fn draw_all(canvas: &mut Canvas, pixels: Grid, storey: &Storey, map: &Map, report: &Report) {
    let mut symbols = list_symbols(map, report);
    symbols.retain(|&(_, position, _)| storey.contains(position));
    symbols.sort_by_key(|&(symbol, ..)| symbol);
    let mut taken = BTreeSet::new();
    let mut labels = Vec::new();
    for (symbol, position, heading_m) in symbols {
        let mut at = pixels.project(position);
        if symbol == Symbol::UnreachableMarker {
            at = at.clamp(Vec2::splat(EDGE_PX), pixels.size() - EDGE_PX);
        }
        let is_in_view = at.cmpge(Vec2::ZERO).all() && at.cmplt(pixels.size()).all();
        if is_in_view && taken.insert((symbol, (at / CROWDING_PX).as_ivec2().to_array())) {
            symbol.draw(canvas, at, heading_m / pixels.cell_m);
            labels.extend((symbol == Symbol::UnreachableMarker).then_some((at, position)));
        }
    }
    label_places(canvas, &labels);
}

/// Each symbol of the map, with its position and its heading in x and z.
fn list_symbols(map: &Map, report: &Report) -> Vec<(Symbol, Vec3, Vec2)> {
    let mut symbols = Vec::new();
    for link in map.navmesh.links() {
        let way = link.to - link.from;
        let symbol = match link.kind {
            LinkKind::Drop => Symbol::Drop,
            LinkKind::Jump { .. } => Symbol::Jump,
            LinkKind::Mantle => Symbol::Mantle,
            LinkKind::Pad => Symbol::Pad,
        };
        symbols.push((symbol, link.from, Vec2::new(way.x, way.z)));
    }
    for (index, spawn) in map.markers.all_spawns().enumerate() {
        let symbol = if index < report.placed_spawns { Symbol::PlacedSpawn } else { Symbol::AddedSpawn };
        let (sine, cosine) = spawn.yaw.radians().sin_cos();
        symbols.push((symbol, spawn.position, Vec2::new(-sine, -cosine)));
    }
    symbols.extend(map.markers.waypoints.iter().map(|&place| (Symbol::Waypoint, place, Vec2::ZERO)));
    symbols
        .extend(map.markers.pickups.iter().map(|&(kind, place)| (Symbol::pickup(kind), place, Vec2::ZERO)));
    symbols.extend(map.markers.barrels.iter().map(|&place| (Symbol::Barrel, place, Vec2::ZERO)));
    symbols.extend(Team::ALL.map(|team| (Symbol::Base(team), map.markers.bases[team], Vec2::ZERO)));
    symbols.extend(report.unreachable_markers.iter().map(|&it| (Symbol::UnreachableMarker, it, Vec2::ZERO)));
    symbols
}

/// Writes each marker's position beside it, as the warning about it does. A label goes to the right, left,
/// top or bottom, wherever it first covers no marker and no other label, and is left out if there is no such
/// place.
fn label_places(canvas: &mut Canvas, markers: &[(Vec2, Vec3)]) {
    const MARKER_PX: Vec2 = Vec2::splat(20.0);
    // The middle and the size of each box that is taken.
    let mut taken: Vec<_> = markers.iter().map(|&(at, _)| (at, MARKER_PX)).collect();
    for &(at, position) in markers.iter().take(MAX_PLACE_LABELS) {
        let text = format!("{position:.1}");
        let size_px = Vec2::new(PLACE_LABEL.width_px(&text) + 6.0, PLACE_LABEL.size_px);
        let is_free = |middle: &Vec2| {
            let is_inside =
                middle.cmpge(size_px / 2.0).all() && (middle + size_px / 2.0).cmple(canvas.size_px()).all();
            let is_apart = |&(other, other_px): &(Vec2, Vec2)| {
                (middle - other).abs().cmpgt((size_px + other_px) / 2.0).any()
            };
            is_inside && taken.iter().all(is_apart)
        };
        let offset_px = (size_px + MARKER_PX) / 2.0 + 1.0;
        let places = [Vec2::X, Vec2::NEG_X, Vec2::NEG_Y, Vec2::Y].map(|side| at + side * offset_px);
        if let Some(middle) = places.into_iter().find(is_free) {
            taken.push((middle, size_px));
            canvas.tint(middle - size_px / 2.0, size_px, WHITE, 225);
            canvas.centred_text(middle, &text, PLACE_LABEL);
        }
    }
}

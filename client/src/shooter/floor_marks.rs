//! Draws rings and lanes on the floor. They are made of short pieces, so that they follow ramps and steps.

use std::f32::consts::TAU;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use sortie_shooter::Zone;

use super::ShooterRound;
use super::billboards::{BillboardShape, Billboards};
use crate::round::to_bevy;

/// A ring has a dash, and a lane a piece, for about this much of its length.
const PIECE_M: f32 = 1.0;
/// A ring has at least the first number of dashes. No ring or lane has more pieces than the second.
const PIECES: [f32; 2] = [20.0, 48.0];
/// A dash covers this share of its piece of a ring.
const DASH_SHARE: f32 = 0.72;
const LINE_WIDTH_M: f32 = 0.22;
/// The floor is looked for this far over and under a mark's own height.
const PROBE_M: f32 = 1.4;
/// A piece that would be steeper than this crosses a ledge, and is left out.
const MAX_RISE_PER_M: f32 = 1.1;

/// Draws marks on the floor, for this frame only.
#[derive(SystemParam)]
pub(super) struct FloorMarks<'w> {
    round: Res<'w, ShooterRound>,
    pub(super) billboards: Billboards<'w>,
}

impl FloorMarks<'_> {
    /// Draws a zone's edge in dashes. The first `lit_share` of them, clockwise, have the colour `lit` and a low curtain
    /// of light, which shows where the floor is seen edge on.
    pub(super) fn dashed_ring(&mut self, zone: Zone, lit_share: f32, lit: Color, unlit: Color) {
        for (share, [from, to]) in self.rim(zone, DASH_SHARE) {
            let length_m = from.distance(to);
            let colour = if share < lit_share { lit } else { unlit };
            self.billboards.lying(BillboardShape::Dash, colour, from, to, 0.42 * length_m);
            if share < lit_share {
                self.billboards.beam(lit.with_alpha(0.35), from.midpoint(to), 0.6, 1.3 * length_m);
            }
        }
    }

    /// Draws a zone's edge as a line of light, which is as wide from every side.
    pub(super) fn ring(&mut self, zone: Zone, colour: Color) {
        for (_, piece) in self.rim(zone, 1.0) {
            let [from, to] = piece.map(|end| end + Vec3::Y * LINE_WIDTH_M / 2.0);
            self.billboards.line(colour, from, to, LINE_WIDTH_M);
        }
    }

    /// The pieces of a zone's edge that lie on the floor, each cut to `length_share`, with how far round it is from 0
    /// to 1.
    fn rim(&self, zone: Zone, length_share: f32) -> Vec<(f32, [Vec3; 2])> {
        let centre = to_bevy(zone.centre.get());
        let count = (TAU * zone.radius_m() / PIECE_M).clamp(PIECES[0], PIECES[1]).round();
        let point =
            |piece: f32| centre + Quat::from_rotation_y(-TAU * piece / count) * Vec3::Z * zone.radius_m();
        let on_floor = |piece: f32| {
            Some(((piece + 0.5) / count, self.on_floor(point(piece), point(piece + length_share))?))
        };
        (0..count as u8).map(f32::from).filter_map(on_floor).collect()
    }

    /// Draws a row of `shape` from one place to another.
    pub(super) fn lane(
        &mut self,
        shape: BillboardShape,
        colour: Color,
        [start, end]: [Vec3; 2],
        width_m: f32,
    ) {
        let piece_m = if shape == BillboardShape::Strip { PIECE_M } else { width_m };
        let count = (start.distance(end) / piece_m).clamp(1.0, PIECES[1]).ceil();
        for piece in (0..count as u8).map(f32::from) {
            let [from, to] = [piece, piece + 1.0].map(|piece| start.lerp(end, piece / count));
            if let Some([from, to]) = self.on_floor(from, to) {
                self.billboards.lying(shape, colour, from, to, width_m);
            }
        }
    }

    /// The floor under both ends of a piece, if the piece can lie on it.
    fn on_floor(&self, from: Vec3, to: Vec3) -> Option<[Vec3; 2]> {
        let floor = |place: Vec3| self.round.ground_under(place + Vec3::Y * PROBE_M, 2.0 * PROBE_M);
        let [from, to] = [floor(from)?, floor(to)?];
        ((to.y - from.y).abs() < MAX_RISE_PER_M * from.xz().distance(to.xz())).then_some([from, to])
    }
}

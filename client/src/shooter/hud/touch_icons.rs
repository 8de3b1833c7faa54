//! The icons on the touch buttons, as signed distance functions.

use bevy::prelude::*;

use crate::glyph::{arrowhead, line, rounded_box};

/// A cartridge that points up and to the right.
pub(super) fn cartridge(at: Vec2) -> f32 {
    let at = Rot2::degrees(45.0) * at;
    let case = rounded_box(at - vec2(0.0, -0.3), vec2(0.34, 0.46), 0.05);
    let rim = rounded_box(at - vec2(0.0, -0.93), vec2(0.38, 0.09), 0.04);
    // The bullet is the overlap of two discs, cut off flat where it meets the case.
    let bullet = (vec2(at.x.abs(), at.y).distance(vec2(-1.0, 0.25)) - 1.32).max(0.25 - at.y);
    case.min(rim).min(bullet)
}

pub(super) fn scope(at: Vec2) -> f32 {
    let ring = (at.length() - 0.66).abs() - 0.09;
    let folded = vec2(at.abs().max_element(), at.abs().min_element());
    let ticks = rounded_box(folded - vec2(0.68, 0.0), vec2(0.3, 0.08), 0.06);
    ring.min(ticks).min(at.length() - 0.13)
}

pub(super) fn chevrons(at: Vec2) -> f32 {
    let chevron = |tip| line(vec2(at.x.abs(), at.y), vec2(0.0, tip), vec2(0.62, tip - 0.56));
    chevron(0.68).min(chevron(-0.06))
}

pub(super) fn opposed_arrows(at: Vec2) -> f32 {
    let arrow = |at: Vec2| {
        let at = (at - vec2(0.0, 0.44)) * 1.2;
        line(at, vec2(-0.85, 0.0), vec2(0.4, 0.0)).min(arrowhead(at, vec2(0.42, 0.0), Vec2::X)) / 1.2
    };
    arrow(at).min(arrow(-at))
}

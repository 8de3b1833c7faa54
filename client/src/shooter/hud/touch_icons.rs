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

pub(super) fn chevron_to_floor(at: Vec2) -> f32 {
    let chevron = line(vec2(at.x.abs(), at.y), vec2(0.0, -0.1), vec2(0.62, 0.5));
    chevron.min(line(at, vec2(-0.7, -0.62), vec2(0.7, -0.62)))
}

/// A round grenade with its lever and its ring.
pub(super) fn grenade(at: Vec2) -> f32 {
    let body = (at.distance(vec2(-0.05, -0.3)) - 0.62).max(0.06 - (at.y + 0.3).abs());
    let head = rounded_box(at - vec2(-0.05, 0.55), vec2(0.2, 0.24), 0.05);
    let lever =
        line(at, vec2(0.1, 0.7), vec2(0.52, 0.55)).min(line(at, vec2(0.52, 0.55), vec2(0.8, -0.1))) + 0.06;
    let ring = (at.distance(vec2(-0.52, 0.66)) - 0.22).abs() - 0.06;
    body.min(head).min(lever).min(ring)
}

/// A fist, seen from the front.
pub(super) fn fist(at: Vec2) -> f32 {
    let finger = |x| rounded_box(at - vec2(x, 0.42), vec2(0.17, 0.36), 0.17);
    let fingers = [-0.66, -0.22, 0.22, 0.66].map(finger).into_iter().fold(f32::MAX, f32::min);
    let thumb = rounded_box(at - vec2(0.35, -0.22), vec2(0.48, 0.17), 0.17);
    let palm = rounded_box(at - vec2(-0.05, -0.44), vec2(0.76, 0.4), 0.3).max(0.1 - thumb);
    fingers.min(thumb).min(palm)
}

/// A head and shoulders between two arrows.
pub(super) fn shoulders(at: Vec2) -> f32 {
    let head = at.distance(vec2(0.0, 0.3)) - 0.32;
    let chest = rounded_box(at - vec2(0.0, -0.5), vec2(0.62, 0.34), 0.28);
    let arrows = arrowhead(vec2(at.x.abs(), at.y - 0.3) * 1.5, vec2(0.82, 0.0), Vec2::X) / 1.5;
    head.min(chest).min(arrows)
}

pub(super) fn map_pin(at: Vec2) -> f32 {
    let from_middle = at.distance(vec2(0.0, 0.3));
    let point = (0.857 * at.x.abs() - 0.515 * (at.y + 0.9)).max(at.y);
    (from_middle - 0.62).min(point).max(0.25 - from_middle)
}

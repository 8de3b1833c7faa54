//! The HUD's icons. They are white, so that they can be tinted.

use std::f32::consts::TAU;

use bevy::prelude::*;

use crate::glyph;

#[derive(Resource)]
pub(super) struct Icons {
    pub(super) heart: Handle<Image>,
    pub(super) star: Handle<Image>,
    /// An arrow that points up.
    pub(super) arrow: Handle<Image>,
}

impl FromWorld for Icons {
    fn from_world(world: &mut World) -> Self {
        let [heart, star, arrow] = [heart, star, arrow].map(|shape| world.add_asset(glyph::icon(shape)));
        Self { heart, star, arrow }
    }
}

pub(super) fn icon(image: &Handle<Image>, size_px: f32, colour: Color) -> (ImageNode, Node) {
    let node = Node { width: px(size_px), height: px(size_px), ..default() };
    (ImageNode::new(image.clone()).with_color(colour), node)
}

// Signed distance functions: each gives the distance from `point` to a shape, and is negative inside it.

/// Each half of the heart is a round-ended stroke that rises from the tip.
fn heart(point: Vec2) -> f32 {
    let turned = Rot2::degrees(45.0) * Vec2::new(point.x.abs(), point.y + 0.88);
    let radius = 0.54;
    let length = 1.08;
    let across = (turned.x + radius).abs() - radius;
    if turned.y < length { across } else { turned.distance(Vec2::new(-radius, length)) - radius }
}

fn star(point: Vec2) -> f32 {
    let point = point + Vec2::Y * 0.08;
    let arm = TAU / 5.0;
    let from_tip = ((point.x.atan2(point.y) + arm / 2.0).rem_euclid(arm) - arm / 2.0).abs();
    let tip = Vec2::X;
    let notch = 0.52 * Vec2::from_angle(arm / 2.0);
    (point.length() * Vec2::from_angle(from_tip) - tip).perp_dot((notch - tip).normalize())
}

fn arrow(point: Vec2) -> f32 {
    let head = ((point.x.abs() + point.y - 0.92) * 0.7).max(-point.y);
    let shaft = (point.x.abs() - 0.33).max((point.y + 0.35).abs() - 0.55);
    head.min(shaft)
}

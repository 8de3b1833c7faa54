//! The white icons on buttons and on the floor. They are rasterised from distance functions at start-up.

use std::f32::consts::{PI, TAU};

use bevy::prelude::*;

use crate::glyph;

const SIDE_PX: u32 = 96;
/// Half the width of a line, where an icon spans −1 to 1.
const HALF_STROKE: f32 = 0.15;
/// The width of the black outline that keeps an icon legible over a lit floor or a sword.
const OUTLINE: f32 = 0.08;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Glyphs>();
}

#[derive(Resource)]
pub(super) struct Glyphs {
    /// An arrow that points up.
    pub(super) arrow: Handle<Image>,
    /// An arrow that curves a quarter turn clockwise, from up to right.
    pub(super) turn: Handle<Image>,
    pub(super) undo: Handle<Image>,
    pub(super) restart: Handle<Image>,
    pub(super) lamp: Handle<Image>,
    pub(super) ring: Handle<Image>,
    /// Slanting stripes in a square.
    pub(super) hazard: Handle<Image>,
    /// A soft disc that fades outward from the middle.
    pub(super) halo: Handle<Image>,
}

impl FromWorld for Glyphs {
    fn from_world(world: &mut World) -> Self {
        let mut images = world.resource_mut::<Assets<Image>>();
        let mut paint = |shade: &dyn Fn(Vec2) -> (f32, f32)| images.add(glyph::paint(SIDE_PX, shade));
        let halo = paint(&|at| (1.0, (1.0 - at.length()).max(0.0).powi(3)));
        let cover = |distance| glyph::cover(SIDE_PX, distance);
        let ring = paint(&|at| (1.0, cover((at.length() - 0.86).abs() - 0.07)));
        let hazard = paint(&|at| {
            let stripes = ((at.x + at.y).rem_euclid(0.6) - 0.3).abs() - 0.11;
            (1.0, cover(stripes.max(at.abs().max_element() - 0.85)))
        });
        let mut outlined = |shape: fn(Vec2) -> f32| {
            let distance = |at: Vec2| shape(at * (1.0 + 2.0 * OUTLINE));
            paint(&|at| (cover(distance(at)), cover(distance(at) - OUTLINE)))
        };
        Self {
            arrow: outlined(|at| {
                line(at, vec2(0.0, -0.7), Vec2::ZERO).min(arrowhead(at, vec2(0.0, 0.15), Vec2::Y))
            }),
            turn: outlined(|at| {
                arc(at, vec2(-0.65, -0.3), 0.95, 0.0, PI / 2.0).min(arrowhead(
                    at,
                    vec2(0.3, -0.3),
                    Vec2::NEG_Y,
                ))
            }),
            undo: outlined(|at| {
                let top = line(at, vec2(-0.2, 0.35), vec2(0.2, 0.35));
                let bottom = line(at, vec2(-0.3, -0.7), vec2(0.2, -0.7));
                let bend = arc(at, vec2(0.2, -0.175), 0.525, -PI / 2.0, PI);
                let tip = arrowhead(at, vec2(-0.2, 0.35), Vec2::NEG_X);
                top.min(bottom).min(bend).min(tip)
            }),
            restart: outlined(|at| {
                arc(at, vec2(0.0, -0.12), 0.62, PI / 2.0, 1.55 * PI).min(arrowhead(
                    at,
                    vec2(0.0, 0.47),
                    Vec2::X,
                ))
            }),
            lamp: outlined(|at| {
                let bulb = (at.distance(vec2(0.0, 0.32)) - 0.58)
                    .min(line(at, Vec2::ZERO, vec2(0.0, -0.25)) - HALF_STROKE);
                bulb.min(line(at, vec2(-0.13, -0.78), vec2(0.13, -0.78)))
            }),
            ring,
            hazard,
            halo,
        }
    }
}

// Signed distance functions: each gives the distance from `at` to a shape, and is negative inside it.

fn line(at: Vec2, from: Vec2, to: Vec2) -> f32 {
    let along = ((at - from).dot(to - from) / from.distance_squared(to)).clamp(0.0, 1.0);
    at.distance(from.lerp(to, along)) - HALF_STROKE
}

/// An arc that runs anticlockwise from the angle `start`.
fn arc(at: Vec2, middle: Vec2, radius: f32, start: f32, sweep: f32) -> f32 {
    let along = ((at - middle).to_angle() - start).rem_euclid(TAU).min(sweep);
    let to_point = |angle: f32| at.distance(middle + radius * Vec2::from_angle(start + angle));
    to_point(along).min(to_point(0.0)) - HALF_STROKE
}

fn arrowhead(at: Vec2, base: Vec2, toward: Vec2) -> f32 {
    let ahead = (at - base).dot(toward);
    let aside = (at - base).perp_dot(toward).abs();
    (0.65 * ahead + 0.76 * aside - 0.42).max(-ahead)
}

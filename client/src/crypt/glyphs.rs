//! The white icons on buttons and on the floor. They are rasterised from distance functions at start-up.

use std::f32::consts::PI;

use bevy::prelude::*;

use crate::glyph::{self, HALF_STROKE, arc, arrowhead, circling_arrow, line};

const SIDE_PX: u32 = 96;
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
    /// A disc with a soft edge.
    pub(super) blob: Handle<Image>,
}

impl FromWorld for Glyphs {
    fn from_world(world: &mut World) -> Self {
        let mut images = world.resource_mut::<Assets<Image>>();
        let mut paint = |shade: &dyn Fn(Vec2) -> (f32, f32)| images.add(glyph::paint(SIDE_PX, shade));
        let halo = paint(&|at| (1.0, (1.0 - at.length()).max(0.0).powi(3)));
        let blob = paint(&|at| (1.0, SmoothStepCurve.sample_clamped(1.4 * (1.0 - at.length()))));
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
            restart: outlined(circling_arrow),
            lamp: outlined(|at| {
                let bulb = (at.distance(vec2(0.0, 0.32)) - 0.58)
                    .min(line(at, Vec2::ZERO, vec2(0.0, -0.25)) - HALF_STROKE);
                bulb.min(line(at, vec2(-0.13, -0.78), vec2(0.13, -0.78)))
            }),
            ring,
            hazard,
            halo,
            blob,
        }
    }
}

//! The white shapes on buttons and on the floor, drawn from their outlines at the start.

use std::f32::consts::{PI, TAU};

use bevy::prelude::*;

use crate::glyph;

const SIDE_PX: u32 = 96;
/// Half the width of a line, where a glyph runs from −1 to 1.
const PEN: f32 = 0.15;
/// A black edge keeps a sign legible over a lit floor or a blade.
const OUTLINE: f32 = 0.08;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Glyphs>();
}

#[derive(Resource)]
pub(super) struct Glyphs {
    /// Points up.
    pub(super) arrow: Handle<Image>,
    /// A quarter turn clockwise, from up to right.
    pub(super) turn: Handle<Image>,
    pub(super) undo: Handle<Image>,
    pub(super) restart: Handle<Image>,
    pub(super) lamp: Handle<Image>,
    pub(super) ring: Handle<Image>,
    /// Slanting stripes in a square.
    pub(super) hazard: Handle<Image>,
    /// Fades outward from the middle.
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
        let mut solid = |shape: fn(Vec2) -> f32| {
            let distance = |at: Vec2| shape(at * (1.0 + 2.0 * OUTLINE));
            paint(&|at| (cover(distance(at)), cover(distance(at) - OUTLINE)))
        };
        Self {
            arrow: solid(|at| line(at, vec2(0.0, -0.7), Vec2::ZERO).min(head(at, vec2(0.0, 0.15), Vec2::Y))),
            turn: solid(|at| {
                arc(at, vec2(-0.65, -0.3), 0.95, 0.0, PI / 2.0).min(head(at, vec2(0.3, -0.3), Vec2::NEG_Y))
            }),
            undo: solid(|at| {
                let tails = line(at, vec2(-0.2, 0.35), vec2(0.2, 0.35)).min(line(
                    at,
                    vec2(-0.3, -0.7),
                    vec2(0.2, -0.7),
                ));
                arc(at, vec2(0.2, -0.175), 0.525, -PI / 2.0, PI).min(tails).min(head(
                    at,
                    vec2(-0.2, 0.35),
                    Vec2::NEG_X,
                ))
            }),
            restart: solid(|at| {
                arc(at, vec2(0.0, -0.12), 0.62, PI / 2.0, 1.55 * PI).min(head(at, vec2(0.0, 0.47), Vec2::X))
            }),
            lamp: solid(|at| {
                let bulb =
                    (at.distance(vec2(0.0, 0.32)) - 0.58).min(line(at, Vec2::ZERO, vec2(0.0, -0.25)) - PEN);
                bulb.min(line(at, vec2(-0.13, -0.78), vec2(0.13, -0.78)))
            }),
            ring,
            hazard,
            halo,
        }
    }
}

// Each of these is the distance from `at` to a shape, and is negative inside it.

fn line(at: Vec2, from: Vec2, to: Vec2) -> f32 {
    let along = ((at - from).dot(to - from) / from.distance_squared(to)).clamp(0.0, 1.0);
    at.distance(from.lerp(to, along)) - PEN
}

/// Runs anticlockwise from the angle `start`.
fn arc(at: Vec2, centre: Vec2, radius: f32, start: f32, sweep: f32) -> f32 {
    let along = ((at - centre).to_angle() - start).rem_euclid(TAU).min(sweep);
    let to_point = |angle: f32| at.distance(centre + radius * Vec2::from_angle(start + angle));
    to_point(along).min(to_point(0.0)) - PEN
}

fn head(at: Vec2, base: Vec2, toward: Vec2) -> f32 {
    let (ahead, aside) = ((at - base).dot(toward), (at - base).perp_dot(toward).abs());
    (0.65 * ahead + 0.76 * aside - 0.42).max(-ahead)
}

//! The icons on the bar's buttons.

use std::sync::Arc;

use bevy::prelude::*;

use crate::glyph::{arrowhead, circling_arrow, icon, line, rounded_box};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Icon {
    Play,
    Pause,
    Again,
    Skip,
    Step,
    Mark,
    Minus,
    Plus,
    Chevron,
    Camera,
    Hide,
    Menu,
}

impl Icon {
    #[rustfmt::skip]
    const ALL: [Self; 12] = [
        Self::Play, Self::Pause, Self::Again, Self::Skip, Self::Step, Self::Mark,
        Self::Minus, Self::Plus, Self::Chevron, Self::Camera, Self::Hide, Self::Menu,
    ];

    /// The signed distance from the icon. One that has a direction points to the right.
    fn distance(self, at: Vec2) -> f32 {
        let triangle =
            |left: f32, size: f32| size * arrowhead((at - vec2(left, 0.0)) / size, Vec2::ZERO, Vec2::X);
        let upright = |x: f32, half_width: f32| rounded_box(at - vec2(x, 0.0), vec2(half_width, 0.7), 0.08);
        let level = |y: f32| line(at, vec2(-0.6, y), vec2(0.6, y));
        let chevron = |at: Vec2| line(vec2(at.x, at.y.abs()), vec2(-0.25, 0.55), vec2(0.3, 0.0));
        match self {
            Self::Play => 1.7 * arrowhead(vec2((at.x + 0.55) * 0.78, at.y) / 1.7, Vec2::ZERO, Vec2::X),
            Self::Pause => upright(-0.4, 0.22).min(upright(0.4, 0.22)),
            Self::Again => circling_arrow(vec2(-at.x, at.y)),
            Self::Skip => triangle(-0.8, 1.3).min(triangle(0.04, 1.3)),
            Self::Step => upright(-0.5, 0.14).min(triangle(-0.12, 1.3)),
            Self::Mark => triangle(-0.92, 1.2).min((at.x - 0.45).abs() * 0.8 + at.y.abs() * 0.6 - 0.42),
            Self::Minus => level(0.0),
            Self::Plus => level(0.0).min(line(at, vec2(0.0, -0.6), vec2(0.0, 0.6))),
            Self::Chevron => chevron(at),
            Self::Camera => rounded_box(at + vec2(0.3, 0.0), vec2(0.62, 0.52), 0.14).min(arrowhead(
                at,
                vec2(0.95, 0.0),
                Vec2::NEG_X,
            )),
            Self::Hide => chevron(vec2(-at.y, at.x)),
            Self::Menu => level(0.55).min(level(0.0)).min(level(-0.55)),
        }
    }
}

#[derive(Resource, Clone, PartialEq)]
pub(super) struct BarIcons(Arc<[Handle<Image>]>);

impl BarIcons {
    pub(super) fn get(&self, icon: Icon) -> Handle<Image> {
        self.0[icon as usize].clone()
    }
}

impl FromWorld for BarIcons {
    fn from_world(world: &mut World) -> Self {
        Self(Icon::ALL.map(|it| world.add_asset(icon(|at| it.distance(at)))).into())
    }
}

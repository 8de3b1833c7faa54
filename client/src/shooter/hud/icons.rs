//! The HUD's icons. A symbol stands bare or on a plate, whose shape says whose the thing is, as its colour does.

use std::collections::HashMap;
use std::f32::consts::{FRAC_PI_2, FRAC_PI_3, FRAC_PI_4, PI, SQRT_2};

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use sortie_core::Team;

use super::touch_icons;
use crate::glyph::{arc, cover, line, paint, rounded_box};
use crate::theme::{ORANGE, TEAL};
use crate::ui::Element;

/// The width of the dark edge that keeps an icon legible over any scene, where an icon spans −1 to 1.
const EDGE: f32 = 0.14;
/// The lightness of the edge, and of a symbol on a plate.
const DARK: f32 = 0.12;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<IconCache>();
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Plate {
    Bare,
    /// The plate of a friend's things.
    Round,
    /// The plate of an enemy's things.
    Diamond,
    /// The plate of an objective.
    Square,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Symbol {
    Blank,
    Flag,
    Emblem(Team),
    Alert,
    Query,
    /// An arrow that points down to the floor.
    Dropped,
    /// An arrowhead that points up.
    Pointer,
    /// A short piece of a large circle, which bulges upward.
    Wave,
    Target,
    Cross,
    Bolt,
    Shield,
    Grenade,
    Cartridge,
    Chevrons,
    /// Two figures side by side.
    Party,
    Cog,
    Plane,
    Skull,
    Flame,
    Bell,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Icon(pub(super) Plate, pub(super) Symbol);

/// The plate and the colour of a friend's things, or else of an enemy's.
pub(super) fn side_style(is_friendly: bool) -> (Plate, Color) {
    if is_friendly { (Plate::Round, TEAL) } else { (Plate::Diamond, ORANGE) }
}

#[derive(Resource, Default)]
struct IconCache(HashMap<Icon, Handle<Image>>);

/// Rasterises each icon when it is first needed.
#[derive(SystemParam)]
pub(super) struct Icons<'w> {
    cache: ResMut<'w, IconCache>,
    images: ResMut<'w, Assets<Image>>,
}

impl Icons<'_> {
    pub(super) fn image(&mut self, icon: Icon) -> Handle<Image> {
        self.cache.0.entry(icon).or_insert_with(|| self.images.add(icon.rasterise())).clone()
    }

    /// An icon in the flow of its parent.
    pub(super) fn inline(&mut self, icon: Icon, size_px: f32, colour: Color) -> Element {
        let node = Node { width: px(size_px), height: px(size_px), flex_shrink: 0.0, ..default() };
        self.element(icon, node, colour)
    }

    /// An icon out of the flow, in the middle of a parent that centres its children.
    pub(super) fn floating(&mut self, icon: Icon, size_px: f32, colour: Color) -> Element {
        self.element(icon, super::square(size_px), colour)
    }

    /// A bare symbol that is turned to point along `direction`, `out_px` from its parent's middle. Down the screen
    /// is +y.
    pub(super) fn pointing(
        &mut self,
        symbol: Symbol,
        direction: Vec2,
        out_px: f32,
        size_px: f32,
        colour: Color,
    ) -> Element {
        let out = direction * out_px;
        let rotation = Rot2::radians(Vec2::NEG_Y.angle_to(direction));
        let transform = UiTransform { translation: Val2::px(out.x, out.y), rotation, ..default() };
        self.floating(Icon(Plate::Bare, symbol), size_px, colour).with(transform)
    }

    fn element(&mut self, icon: Icon, node: Node, colour: Color) -> Element {
        Element::new(node).with_built((self.image(icon), colour), |(image, colour)| {
            ImageNode::new(image.clone()).with_color(*colour)
        })
    }
}

impl Icon {
    fn rasterise(self) -> Image {
        let Self(plate, symbol) = self;
        // The images have no mipmaps, so a blank plate, which is always drawn small, is rasterised small.
        let side_px = if symbol == Symbol::Blank { 24 } else { 48 };
        paint(side_px, |at| {
            let symbol = |scale: f32| symbol.distance(at / scale) * scale;
            let (outline, cut_out) = match plate {
                Plate::Bare => (symbol(0.82), f32::MAX),
                Plate::Round => (at.length() - 0.78, symbol(0.56)),
                Plate::Diamond => ((at.abs().element_sum() - 0.8) / SQRT_2, symbol(0.44)),
                Plate::Square => (rounded_box(at, Vec2::splat(0.8), 0.22), symbol(0.62)),
            };
            let light = cover(side_px, outline.max(-cut_out));
            (DARK.lerp(1.0, light), cover(side_px, outline - EDGE))
        })
    }
}

impl Symbol {
    /// The signed distance to the symbol, which spans −1 to 1 with y up.
    fn distance(self, at: Vec2) -> f32 {
        let disc = |x, y, radius: f32| at.distance(vec2(x, y)) - radius;
        let block =
            |x, y, half_width, half_height| rounded_box(at - vec2(x, y), vec2(half_width, half_height), 0.08);
        let triangle = |corners: [(f32, f32); 3]| convex(at, &corners);
        match self {
            Self::Blank => 10.0,
            Self::Flag => {
                block(-0.45, 0.0, 0.16, 0.9).min(triangle([(-0.45, -0.25), (0.95, 0.3), (-0.45, 0.9)]))
            }
            Self::Emblem(Team::Sun) => {
                let nearest_ray = Vec2::from_angle((at.to_angle() / FRAC_PI_4).round() * FRAC_PI_4);
                disc(0.0, 0.0, 0.48).min(line(at, nearest_ray * 0.78, nearest_ray * 0.88))
            }
            Self::Emblem(Team::Moon) => disc(0.0, 0.0, 0.92).max(-disc(0.5, 0.3, 0.76)),
            Self::Alert => block(0.0, 0.35, 0.24, 0.65).min(disc(0.0, -0.76, 0.27)),
            Self::Query => {
                let hook = arc(at, vec2(0.0, 0.48), 0.42, -FRAC_PI_2, 1.4 * PI).min(line(
                    at,
                    vec2(0.0, 0.06),
                    vec2(0.0, -0.2),
                ));
                (hook - 0.05).min(disc(0.0, -0.8, 0.25))
            }
            Self::Dropped => {
                block(0.0, 0.45, 0.24, 0.5).min(triangle([(0.0, -0.95), (0.8, 0.05), (-0.8, 0.05)]))
            }
            Self::Pointer => {
                convex(vec2(at.x.abs(), at.y), &[(-0.3, -0.2), (0.75, -0.8), (0.0, 0.95), (-0.3, 0.95)])
            }
            Self::Wave => arc(at, vec2(0.0, -3.0), 3.1, FRAC_PI_2 - 0.29, 0.58),
            Self::Target => ((at.length() - 0.8).abs() - 0.15).min(disc(0.0, 0.0, 0.32)),
            Self::Cross => block(0.0, 0.0, 0.9, 0.3).min(block(0.0, 0.0, 0.3, 0.9)),
            Self::Bolt => {
                let half = |at| convex(at, &[(-0.7, -0.2), (0.15, -0.2), (0.3, 1.05)]);
                half(at).min(half(-at))
            }
            Self::Shield => {
                convex(at, &[(0.0, -1.0), (0.75, -0.3), (0.85, 0.7), (0.0, 1.0), (-0.85, 0.7), (-0.75, -0.3)])
            }
            Self::Grenade => disc(-0.05, -0.28, 0.68).min(block(-0.05, 0.6, 0.26, 0.3)).min(line(
                at,
                vec2(0.1, 0.8),
                vec2(0.72, 0.5),
            )),
            Self::Cartridge => touch_icons::cartridge(at),
            Self::Chevrons => touch_icons::chevrons(at) - 0.04,
            Self::Party => {
                let from_figure = vec2(at.x.abs() - 0.52, at.y);
                let head = from_figure.distance(vec2(0.0, 0.45)) - 0.34;
                head.min(rounded_box(from_figure - vec2(0.0, -0.42), vec2(0.45, 0.42), 0.28))
            }
            Self::Cog => {
                let nearest_tooth = Vec2::from_angle((at.to_angle() / FRAC_PI_3).round() * FRAC_PI_3);
                let teeth = line(at, nearest_tooth * 0.5, nearest_tooth * 0.78) - 0.07;
                disc(0.0, 0.0, 0.68).min(teeth).max(-disc(0.0, 0.0, 0.3))
            }
            Self::Plane => {
                let wings = triangle([(-1.0, -0.15), (1.0, -0.15), (0.0, 0.6)]);
                let tail = triangle([(-0.5, -0.95), (0.5, -0.95), (0.0, -0.5)]);
                (line(at, vec2(0.0, -0.7), vec2(0.0, 0.82)) - 0.03).min(wings).min(tail)
            }
            Self::Skull => {
                let eyes = disc(-0.36, 0.1, 0.26).min(disc(0.36, 0.1, 0.26));
                disc(0.0, 0.18, 0.85).min(block(0.0, -0.65, 0.45, 0.33)).max(-eyes)
            }
            Self::Flame => disc(0.0, -0.35, 0.62).min(triangle([(-0.56, -0.08), (0.56, -0.08), (0.1, 1.0)])),
            Self::Bell => {
                let body = convex(at, &[(-0.85, -0.5), (0.85, -0.5), (0.5, 0.4), (-0.5, 0.4)]);
                body.min(disc(0.0, 0.38, 0.51)).min(disc(0.0, -0.72, 0.24))
            }
        }
    }
}

/// The signed distance to the nearest edge's line, for a convex polygon whose corners run anticlockwise.
fn convex(at: Vec2, corners: &[(f32, f32)]) -> f32 {
    let edges = corners.iter().zip(corners.iter().cycle().skip(1));
    let beyond = edges.map(|(&from, &to)| {
        let from = Vec2::from(from);
        (at - from).perp_dot((Vec2::from(to) - from).normalize())
    });
    beyond.fold(f32::MIN, f32::max)
}

//! Shows the chosen crosshair on the settings screen, over a dark and a light background.

use bevy::prelude::*;

use crate::screens::menu::PanelView;
use crate::settings::{CrosshairStyle, Settings};
use crate::theme::{INK, SILVER, SLATE};
use crate::ui::{Element, row};

const HEIGHT_PX: f32 = 76.0;
/// The sizes of the parts, at the usual size of crosshair.
const ARM_PX: f32 = 10.0;
const ARM_OUT_PX: f32 = 12.0;
const RING_PX: f32 = 24.0;
const STROKE_PX: f32 = 2.0;

#[derive(Debug, PartialEq)]
pub(super) struct CrosshairPreview {
    style: CrosshairStyle,
    size: f32,
    colour: Color,
}

impl CrosshairPreview {
    pub(super) fn of(settings: &Settings) -> Self {
        Self {
            style: settings.crosshair_style,
            size: settings.crosshair_size,
            colour: settings.crosshair_colour.colour(),
        }
    }

    fn over(&self, background: Color) -> Element {
        let outline = Outline::new(px(1), px(0), INK);
        let part = |size: Vec2| Node {
            position_type: PositionType::Absolute,
            width: px(size.x),
            height: px(size.y),
            ..default()
        };
        let dash = |direction: Vec2| {
            let size = (direction.abs() * ARM_PX * self.size).max(Vec2::splat(STROKE_PX));
            let out = direction * ARM_OUT_PX * self.size;
            let place = UiTransform::from_translation(Val2::px(out.x, out.y));
            Element::new((part(size), place, BackgroundColor(self.colour), outline))
        };
        let round =
            |diameter_px: f32| Node { border_radius: BorderRadius::MAX, ..part(Vec2::splat(diameter_px)) };
        let arms = [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y].map(dash);
        let dot_px = if self.style.has_arms() { STROKE_PX } else { 2.0 * STROKE_PX };
        let dot =
            Element::new((round((dot_px * self.size).max(STROKE_PX)), BackgroundColor(self.colour), outline));
        let ring = Node { border: UiRect::all(px(STROKE_PX)), ..round(RING_PX * self.size) };
        let ring = Element::new((ring, BorderColor::all(self.colour), outline));
        let half = Node {
            flex_grow: 1.0,
            height: px(HEIGHT_PX),
            justify_content: JustifyContent::Center,
            border_radius: BorderRadius::all(px(7)),
            ..row(0.0)
        };
        Element::new((half, BackgroundColor(background)))
            .children(arms.into_iter().filter(|_| self.style.has_arms()))
            .children(self.style.has_dot().then_some(dot))
            .children(self.style.has_ring().then_some(ring))
    }
}

impl PanelView for CrosshairPreview {
    fn render(&self) -> Element {
        Element::new(row(6.0)).children([SLATE, SILVER].map(|background| self.over(background)))
    }
}

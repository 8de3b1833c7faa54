//! Draws the points of interest over the scene. An urgent one that is off screen waits at the edge, with an arrow.

use bevy::prelude::*;

use super::bindings::HudState;
use super::caption_layout::CaptionLayout;
use super::icons::{Icons, Plate, Symbol};
use super::points_of_interest::{PointOfInterest, PointsOfInterest, Prominence};
use super::projection::{ScreenProjection, offset_from_centre};
use super::slot::{Slot, SlotContent};
use super::{HudAudience, HudLayer, HudSystems, hud_root, square};
use crate::shooter::GAME;
use crate::theme::{PANEL, SMALL, WHITE};
use crate::ui::Element;

const ICON_PX: f32 = 25.0;
/// A marker is faint within the first distance of the middle of the screen, and solid beyond the second. Only a
/// solid one has a caption, unless it is a goal or speech.
const FADE_PX: [f32; 2] = [40.0, 110.0];
const FAINTEST: f32 = 0.5;
/// A caption's middle stays this far from the sides of the window.
const CAPTION_MARGIN_PX: f32 = 56.0;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<CaptionLayout>();
    app.add_systems(OnEnter(GAME), spawn);
    app.add_systems(Update, draw.in_set(HudSystems::WorldMarkers));
}

#[derive(Component)]
struct WorldMarkers;

fn spawn(mut commands: Commands) {
    let root = hud_root(HudLayer::Markers, HudAudience::Everyone, AlignItems::Center, JustifyContent::Center);
    commands.spawn((WorldMarkers, Slot::default(), root));
}

fn draw(
    hud: HudState,
    screen: ScreenProjection,
    points: Res<PointsOfInterest>,
    mut layout: ResMut<CaptionLayout>,
    mut icons: Icons,
    mut content: SlotContent<WorldMarkers>,
) {
    *layout = CaptionLayout::default();
    let shown = points.0.iter().filter(|_| hud.room.is_playing());
    let markers = shown.filter_map(|point| marker(point, &screen, &mut layout, &mut icons));
    content.show(Some(Element::new(square(0.0)).children(markers)));
}

fn marker(
    point: &PointOfInterest,
    screen: &ScreenProjection,
    layout: &mut CaptionLayout,
    icons: &mut Icons,
) -> Option<Element> {
    let on_screen = screen.project(point.place);
    let place = match point.prominence {
        Prominence::RadarOnly => return None,
        Prominence::Minor => on_screen?,
        _ => on_screen.unwrap_or_else(|| screen.project_or_pin(point.place)),
    };
    let has_icon = point.prominence != Prominence::Speech || on_screen.is_none();
    let keeps_caption = matches!(point.prominence, Prominence::Goal | Prominence::Speech);
    let foot_px = screen.to_pixels(place);
    let middle_px = foot_px + Vec2::Y * ICON_PX / 2.0;
    let solidity = ((middle_px.length() - FADE_PX[0]) / (FADE_PX[1] - FADE_PX[0])).clamp(0.0, 1.0);
    let alpha = FAINTEST.lerp(1.0, solidity);
    let colour = point.colour.with_alpha(alpha);
    // A diamond looks smaller than a disc of the same width.
    let scale = if point.icon.0 == Plate::Diamond { 1.2 } else { 1.0 };
    let size_px = match point.prominence {
        Prominence::Goal => 1.15 * scale * ICON_PX,
        Prominence::Urgent => scale * ICON_PX,
        _ => 0.8 * scale * ICON_PX,
    };
    let outward = vec2(foot_px.x, -foot_px.y).normalize_or(Vec2::Y);
    let arrow = on_screen
        .is_none()
        .then(|| icons.pointing(Symbol::Pointer, outward, size_px / 2.0 + 5.0, 14.0, colour));

    let furthest_px = (screen.to_pixels(Vec2::ONE).x - CAPTION_MARGIN_PX).max(0.0);
    let shift_px = foot_px.x.clamp(-furthest_px, furthest_px) - foot_px.x;
    let lift_px = if arrow.is_some() && outward.y < -0.3 { 10.0 } else { 0.0 };
    if point.prominence == Prominence::Speech && !layout.has_room_for_badge(foot_px) {
        return None;
    }
    let caption_foot = layout.add_badge(foot_px) + vec2(shift_px, lift_px);
    let has_caption = !point.caption.is_empty()
        && (solidity == 1.0 || keeps_caption)
        && layout.try_add_caption(&point.caption, caption_foot);
    if point.prominence == Prominence::Speech && !has_caption {
        return None;
    }
    let caption = has_caption.then(|| {
        let plate = Node {
            position_type: PositionType::Absolute,
            bottom: px(ICON_PX + 2.0 + lift_px),
            padding: UiRect::horizontal(px(5)),
            border_radius: BorderRadius::all(px(4)),
            ..default()
        };
        let ink = point.colour.mix(&WHITE, 0.5);
        Element::new((plate, BackgroundColor(PANEL.with_alpha(PANEL.alpha() * alpha.sqrt()))))
            .with(UiTransform::from_translation(Val2::px(shift_px, 0.0)))
            .child(Element::word(&point.caption, SMALL - 2.0, ink))
    });
    let node = Node { bottom: px(0), ..square(ICON_PX) };
    Some(
        Element::new((node, UiTransform::from_translation(offset_from_centre(place))))
            .children(has_icon.then(|| icons.floating(point.icon, size_px, colour)))
            .children(arrow)
            .children(caption),
    )
}

//! The free camera's touch controls: a stick on the left, dragging to look on the right, and buttons to rise and sink.

use bevy::prelude::*;

use super::{FreeCamera, FreeCameraSystems};
use crate::controls::{Action, ActionButton, Controls, TouchArea};
use crate::theme::{INK, PANEL, SMALL, WHITE};
use crate::ui::{Element, FINGER_PX, SpawnedElement, UiViewport, column, row};

/// The share of the window's width in which a thumb makes the stick.
const STICK_AREA_PERCENT: f32 = 42.0;
const STICK_PX: f32 = 96.0;
const KNOB_PX: f32 = 44.0;
/// While no thumb holds the stick, its middle is this far from the lower left corner of its area.
const STICK_INSET_PX: f32 = 72.0;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, show.after(FreeCameraSystems));
}

fn show(
    camera: Res<FreeCamera>,
    controls: Res<Controls>,
    viewport: Res<UiViewport>,
    scale: Res<UiScale>,
    mut spawned: Local<Option<SpawnedElement>>,
    mut commands: Commands,
) {
    let previous = spawned.take();
    if camera.0.is_none() || controls.is_in_menu() {
        if let Some(previous) = previous {
            previous.despawn(&mut commands);
        }
        return;
    }
    // The timeline keeps the lower edge.
    let height_px = viewport.size.y - viewport.bar_px;
    let rest = vec2(STICK_INSET_PX, height_px - STICK_INSET_PX);
    let (centre, tilt) =
        controls.thumbstick().map_or((rest, Vec2::ZERO), |it| (it.centre / scale.0, it.tilt));
    let node = Node {
        position_type: PositionType::Absolute,
        width: percent(100),
        height: px(height_px),
        ..default()
    };
    // The areas are there with any device, so that the very first touch already moves or looks.
    let root = Element::new(node)
        .child(area(STICK_AREA_PERCENT).with_built((), |()| TouchArea::Stick))
        .child(area(100.0 - STICK_AREA_PERCENT).with_built((), |()| TouchArea::Look))
        .children(viewport.is_touch.then(|| stick(centre, tilt)))
        .children(viewport.is_touch.then(buttons));
    *spawned = Some(SpawnedElement::reconcile(previous, root, &mut commands));
}

fn area(width_percent: f32) -> Element {
    Element::new(Node { width: percent(width_percent), ..default() })
}

fn disc(centre: Vec2, diameter_px: f32, colour: Color) -> Element {
    let corner = centre - diameter_px / 2.0;
    let node = Node {
        position_type: PositionType::Absolute,
        left: px(corner.x),
        top: px(corner.y),
        width: px(diameter_px),
        height: px(diameter_px),
        border_radius: BorderRadius::MAX,
        ..default()
    };
    Element::new((node, BackgroundColor(colour)))
}

fn stick(centre: Vec2, tilt: Vec2) -> Element {
    let knob = disc(STICK_PX / 2.0 * (1.0 + tilt), KNOB_PX, WHITE.with_alpha(0.55));
    disc(centre, STICK_PX, INK.with_alpha(0.4)).child(knob)
}

fn buttons() -> Element {
    let button = |(action, word): (Action, &str)| {
        let node = Node {
            width: px(1.4 * FINGER_PX),
            height: px(FINGER_PX),
            justify_content: JustifyContent::Center,
            border_radius: BorderRadius::all(px(10)),
            ..row(0.0)
        };
        Element::new((node, BackgroundColor(PANEL)))
            .with_built(action, |&action| ActionButton(action))
            .child(Element::word(word, SMALL, WHITE))
    };
    let corner = Node { position_type: PositionType::Absolute, right: px(12), bottom: px(16), ..column(8.0) };
    Element::new(corner).children([(Action::Rise, "Up"), (Action::Sink, "Down")].map(button))
}

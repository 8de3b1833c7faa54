//! Finds the part of a menu that is under the mouse or a finger, and queues the mouse's clicks, drags and hovers.

use std::time::Duration;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy::text::ComputedTextBlock;
use bevy::window::{PrimaryWindow, WindowEvent};

use super::UiEvent;
use super::field::{CaretMotion, FieldEdit, FieldText};
use super::input::{InputQueue, MenuInput};
use super::scroll::{ScrollArea, overflow_px};
use crate::controls::{Controls, Device};

/// A second press makes a double click if it is this soon after the first, and this near to it.
const DOUBLE_CLICK: Duration = Duration::from_millis(400);
const DOUBLE_CLICK_PX: f32 = 5.0;

/// Marks a node that the pointer can hit. If several are under the pointer, the narrowest is hit.
#[derive(Component, Clone, Debug, PartialEq)]
pub(super) struct HitTarget {
    pub(super) item: usize,
    /// The event that a hit sends. A slider's fraction or a caret's position is filled in from the pointer's position.
    pub(super) event: UiEvent,
}

impl HitTarget {
    /// Whether this is a slider's track or a field's text.
    pub(super) fn is_draggable(&self) -> bool {
        matches!(self.event, UiEvent::Slide(_) | UiEvent::Edit(FieldEdit::Move(_)))
    }

    /// Whether `earlier` is a step of the same drag, and so has no effect once this hit is applied.
    pub(super) fn supersedes(&self, earlier: &Self) -> bool {
        let is_same_drag = matches!(
            (&self.event, &earlier.event),
            (UiEvent::Slide(_), UiEvent::Slide(_))
                | (UiEvent::Edit(FieldEdit::Select(_)), UiEvent::Edit(FieldEdit::Select(_)))
        );
        self.item == earlier.item && is_same_drag
    }
}

/// Bevy's `Interaction` misses a tap that is shorter than a frame, and any touch while a mouse is in the
/// window, so the menu does its own hit testing.
#[derive(SystemParam)]
pub(super) struct HitTester<'w, 's> {
    window: Single<'w, 's, &'static Window, With<PrimaryWindow>>,
    mouse: Res<'w, ButtonInput<MouseButton>>,
    keys: Res<'w, ButtonInput<KeyCode>>,
    time: Res<'w, Time<Real>>,
    scroll_areas: Query<'w, 's, (&'static ComputedNode, &'static UiGlobalTransform), With<ScrollArea>>,
    targets: Query<'w, 's, (&'static HitTarget, &'static ComputedNode, &'static UiGlobalTransform)>,
    texts: Query<
        'w,
        's,
        (&'static FieldText, &'static ComputedTextBlock, &'static ComputedNode, &'static UiGlobalTransform),
    >,
}

impl HitTester<'_, '_> {
    pub(super) fn can_scroll(&self) -> bool {
        self.scroll_areas.iter().any(|(node, _)| overflow_px(node) > 0.0)
    }

    /// Converts a length from logical pixels.
    pub(super) fn to_interface_px(&self, length: f32) -> f32 {
        let inverse_scale =
            self.scroll_areas.iter().next().map_or(1.0, |(node, _)| node.inverse_scale_factor);
        length * self.window.scale_factor() * inverse_scale
    }

    pub(super) fn target_at(&self, point: Vec2) -> Option<HitTarget> {
        let physical = point * self.window.scale_factor();
        // What has scrolled out of sight cannot be hit.
        let hides = |(node, place): (&ComputedNode, &UiGlobalTransform)| {
            overflow_px(node) > 0.0 && !node.contains_point(*place, physical)
        };
        if self.scroll_areas.iter().any(hides) {
            return None;
        }
        let under = self.targets.iter().filter(|(_, node, place)| node.contains_point(**place, physical));
        let (target, ..) = under.min_by(|a, b| a.1.size.x.total_cmp(&b.1.size.x))?;
        self.resolve(target, point)
    }

    /// Fills in the part of a target's event that depends on where the pointer is.
    fn resolve(&self, target: &HitTarget, point: Vec2) -> Option<HitTarget> {
        let item = target.item;
        let physical = point * self.window.scale_factor();
        let event = match &target.event {
            UiEvent::Slide(_) => UiEvent::Slide(self.fraction_of_track(item, physical)?),
            UiEvent::Edit(FieldEdit::Move(_)) => {
                UiEvent::Edit(FieldEdit::Move(self.position_in_text(item, physical)?))
            }
            UiEvent::Edit(FieldEdit::Select(_)) => {
                UiEvent::Edit(FieldEdit::Select(self.position_in_text(item, physical)?))
            }
            other => other.clone(),
        };
        Some(HitTarget { item, event })
    }

    fn fraction_of_track(&self, item: usize, physical: Vec2) -> Option<f32> {
        let is_track = |target: &HitTarget| target.item == item && matches!(target.event, UiEvent::Slide(_));
        let (_, node, place) = self.targets.iter().find(|it| is_track(it.0))?;
        Some((node.normalize_point(*place, physical)?.x + 0.5).clamp(0.0, 1.0))
    }

    fn position_in_text(&self, item: usize, physical: Vec2) -> Option<CaretMotion> {
        let (text, block, node, place) = self.texts.iter().find(|it| it.0.item == item)?;
        let left = place.translation.x - node.size.x / 2.0;
        Some(CaretMotion::To(text.place_at(block, physical.x - left)))
    }
}

/// The state of the mouse or finger between frames.
#[derive(Default)]
pub(super) struct PointerState {
    cursor: Option<Vec2>,
    /// The slider or the text that is being dragged over.
    dragged: Option<HitTarget>,
    /// The time and position of the last press.
    last_press: Option<(Duration, Vec2)>,
}

impl PointerState {
    pub(super) fn press(&mut self, point: Vec2, hits: &HitTester) -> Option<MenuInput> {
        let now = hits.time.elapsed();
        let is_double = self.last_press.replace((now, point)).is_some_and(|(then, there)| {
            now - then < DOUBLE_CLICK && there.distance(point) < DOUBLE_CLICK_PX
        });
        self.dragged = None;
        let mut hit = hits.target_at(point)?;
        match hit.event {
            UiEvent::Slide(_) => self.dragged = Some(hit.clone()),
            UiEvent::Edit(FieldEdit::Move(CaretMotion::To(place))) if is_double => {
                hit.event = UiEvent::Edit(FieldEdit::SelectWord(place));
            }
            UiEvent::Edit(FieldEdit::Move(motion)) => {
                self.dragged =
                    Some(HitTarget { item: hit.item, event: UiEvent::Edit(FieldEdit::Select(motion)) });
                if hits.keys.any_pressed([KeyCode::ShiftLeft, KeyCode::ShiftRight]) {
                    hit.event = UiEvent::Edit(FieldEdit::Select(motion));
                }
            }
            _ => {}
        }
        Some(MenuInput::Hit(hit))
    }

    pub(super) fn drag(&mut self, point: Vec2, hits: &HitTester) -> Option<MenuInput> {
        let dragged = self.dragged.as_mut()?;
        let resolved = hits.resolve(dragged, point).filter(|resolved| resolved != dragged)?;
        dragged.clone_from(&resolved);
        Some(MenuInput::Hit(resolved))
    }
}

/// The mouse's events are taken in order, as a slow frame may hold the whole of a drag.
pub(super) fn read_pointer(
    hits: HitTester,
    controls: Res<Controls>,
    mut events: MessageReader<WindowEvent>,
    mut state: Local<PointerState>,
    mut inputs: ResMut<InputQueue>,
) {
    if controls.device == Device::Touch {
        // Any mouse events were made up from touches, which would count twice.
        events.clear();
        return;
    }
    let mut has_moved = false;
    for event in events.read() {
        match (event, state.cursor) {
            (WindowEvent::CursorMoved(moved), last) => {
                has_moved |= last.is_some_and(|last| last != moved.position);
                state.cursor = Some(moved.position);
            }
            (WindowEvent::MouseButtonInput(click), Some(point)) if click.button == MouseButton::Left => {
                has_moved = false;
                if click.state.is_pressed() {
                    inputs.extend(state.press(point, &hits));
                } else {
                    inputs.extend(state.drag(point, &hits));
                    state.dragged = None;
                }
            }
            _ => {}
        }
    }
    let held_at = state.cursor.filter(|_| hits.mouse.pressed(MouseButton::Left));
    if let Some(point) = held_at {
        inputs.extend(state.drag(point, &hits));
    } else if let Some(point) = state.cursor.filter(|_| has_moved) {
        inputs.extend(hits.target_at(point).map(|target| MenuInput::Hover(target.item)));
    }
}

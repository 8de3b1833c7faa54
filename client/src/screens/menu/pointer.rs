//! Which part of a menu the mouse or a finger is on.

use std::time::Duration;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy::text::ComputedTextBlock;
use bevy::window::{PrimaryWindow, WindowEvent};

use super::Poke;
use super::field::{Edit, FieldText, Span};
use super::input::{Input, Inputs};

/// A second press makes a double click if it is this soon after the first, and this near to it.
const DOUBLE_CLICK: Duration = Duration::from_millis(400);
const DOUBLE_CLICK_PX: f32 = 5.0;

/// On a node that answers to the pointer. Of several under it, the smallest is hit.
#[derive(Component, Clone, Debug, PartialEq)]
pub(super) struct Target {
    pub(super) item: usize,
    /// A slider's share, and a caret's place, are filled in from where the pointer is.
    pub(super) poke: Poke,
}

/// Bevy's `Interaction` misses a tap that is shorter than a frame, and any touch while a mouse is in the
/// window, so the kit finds what is hit by itself.
#[derive(SystemParam)]
pub(super) struct Pointer<'w, 's> {
    window: Single<'w, 's, &'static Window, With<PrimaryWindow>>,
    mouse: Res<'w, ButtonInput<MouseButton>>,
    keys: Res<'w, ButtonInput<KeyCode>>,
    time: Res<'w, Time<Real>>,
    touches: Res<'w, Touches>,
    targets: Query<'w, 's, (&'static Target, &'static ComputedNode, &'static UiGlobalTransform)>,
    texts: Query<
        'w,
        's,
        (&'static FieldText, &'static ComputedTextBlock, &'static ComputedNode, &'static UiGlobalTransform),
    >,
}

impl Pointer<'_, '_> {
    fn target_at(&self, point: Vec2) -> Option<Target> {
        let physical = point * self.window.scale_factor();
        let under = self.targets.iter().filter(|(_, node, place)| node.contains_point(**place, physical));
        let (target, ..) = under.min_by(|a, b| a.1.size.x.total_cmp(&b.1.size.x))?;
        self.aim(target, point)
    }

    /// Fills in the part of a target's poke that depends on where the pointer is.
    fn aim(&self, target: &Target, point: Vec2) -> Option<Target> {
        let item = target.item;
        let physical = point * self.window.scale_factor();
        let poke = match &target.poke {
            Poke::Slide(_) => Poke::Slide(self.share_of_track(item, physical)?),
            Poke::Edit(Edit::Move(_)) => Poke::Edit(Edit::Move(self.place_in_text(item, physical)?)),
            Poke::Edit(Edit::Select(_)) => Poke::Edit(Edit::Select(self.place_in_text(item, physical)?)),
            other => other.clone(),
        };
        Some(Target { item, poke })
    }

    fn share_of_track(&self, item: usize, physical: Vec2) -> Option<f32> {
        let is_track = |target: &Target| target.item == item && matches!(target.poke, Poke::Slide(_));
        let (_, node, place) = self.targets.iter().find(|it| is_track(it.0))?;
        Some((node.normalize_point(*place, physical)?.x + 0.5).clamp(0.0, 1.0))
    }

    fn place_in_text(&self, item: usize, physical: Vec2) -> Option<Span> {
        let (text, block, node, place) = self.texts.iter().find(|it| it.0.item == item)?;
        let left = place.translation.x - node.size.x / 2.0;
        Some(Span::To(text.place_at(block, physical.x - left)))
    }
}

/// What the mouse or a finger has been doing.
#[derive(Default)]
pub(super) struct Gesture {
    cursor: Option<Vec2>,
    /// The slider or the text that it is dragging over.
    dragged: Option<Target>,
    /// When and where it was last pressed.
    last_press: Option<(Duration, Vec2)>,
}

impl Gesture {
    fn press(&mut self, point: Vec2, pointer: &Pointer) -> Option<Input> {
        let now = pointer.time.elapsed();
        let is_double = self.last_press.replace((now, point)).is_some_and(|(then, there)| {
            now - then < DOUBLE_CLICK && there.distance(point) < DOUBLE_CLICK_PX
        });
        self.dragged = None;
        let mut hit = pointer.target_at(point)?;
        match hit.poke {
            Poke::Slide(_) => self.dragged = Some(hit.clone()),
            Poke::Edit(Edit::Move(Span::To(place))) if is_double => {
                hit.poke = Poke::Edit(Edit::SelectWord(place));
            }
            Poke::Edit(Edit::Move(span)) => {
                self.dragged = Some(Target { item: hit.item, poke: Poke::Edit(Edit::Select(span)) });
                if pointer.keys.any_pressed([KeyCode::ShiftLeft, KeyCode::ShiftRight]) {
                    hit.poke = Poke::Edit(Edit::Select(span));
                }
            }
            _ => {}
        }
        Some(Input::Hit(hit))
    }

    fn drag(&mut self, point: Vec2, pointer: &Pointer) -> Option<Input> {
        let dragged = self.dragged.as_mut()?;
        let aimed = pointer.aim(dragged, point).filter(|aimed| aimed != dragged)?;
        dragged.clone_from(&aimed);
        Some(Input::Hit(aimed))
    }
}

/// The mouse's events are taken in order, as a slow frame may hold the whole of a drag.
pub(super) fn read_pointer(
    pointer: Pointer,
    mut events: MessageReader<WindowEvent>,
    mut gesture: Local<Gesture>,
    mut inputs: ResMut<Inputs>,
) {
    let mut has_moved = false;
    for event in events.read() {
        match (event, gesture.cursor) {
            (WindowEvent::CursorMoved(moved), last) => {
                has_moved |= last.is_some_and(|last| last != moved.position);
                gesture.cursor = Some(moved.position);
            }
            (WindowEvent::MouseButtonInput(click), Some(point)) if click.button == MouseButton::Left => {
                has_moved = false;
                if click.state.is_pressed() {
                    inputs.extend(gesture.press(point, &pointer));
                } else {
                    inputs.extend(gesture.drag(point, &pointer));
                    gesture.dragged = None;
                }
            }
            _ => {}
        }
    }
    let held_at = gesture.cursor.filter(|_| pointer.mouse.pressed(MouseButton::Left));
    if let Some(touch) = pointer.touches.iter_just_pressed().next() {
        inputs.extend(gesture.press(touch.position(), &pointer));
    } else if let Some(point) = pointer.touches.first_pressed_position().or(held_at) {
        inputs.extend(gesture.drag(point, &pointer));
    } else if let Some(point) = gesture.cursor.filter(|_| has_moved) {
        inputs.extend(pointer.target_at(point).map(|target| Input::Hover(target.item)));
    }
}

//! Which part of a menu the mouse or a finger is on.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy::window::PrimaryWindow;

use super::Poke;
use super::input::{Input, Inputs};

/// On a node that answers to the pointer. Of several under it, the smallest is hit.
#[derive(Component, Clone, Debug, PartialEq)]
pub(super) struct Target {
    pub(super) item: usize,
    /// A [`Poke::Slide`] gets its share from where the pointer is.
    pub(super) poke: Poke,
}

/// Bevy's `Interaction` misses a tap that is shorter than a frame, and any touch while a mouse is in the
/// window, so the kit finds what is hit by itself.
#[derive(SystemParam)]
pub(super) struct Pointer<'w, 's> {
    window: Single<'w, 's, &'static Window, With<PrimaryWindow>>,
    mouse: Res<'w, ButtonInput<MouseButton>>,
    touches: Res<'w, Touches>,
    targets: Query<'w, 's, (&'static Target, &'static ComputedNode, &'static UiGlobalTransform)>,
}

impl Pointer<'_, '_> {
    fn pressed_at(&self) -> Option<Vec2> {
        let click = self.window.cursor_position().filter(|_| self.mouse.just_pressed(MouseButton::Left));
        self.touches.iter_just_pressed().next().map(|touch| touch.position()).or(click)
    }

    fn held_at(&self) -> Option<Vec2> {
        let held = self.window.cursor_position().filter(|_| self.mouse.pressed(MouseButton::Left));
        self.touches.first_pressed_position().or(held)
    }

    fn target_at(&self, point: Vec2) -> Option<Target> {
        let physical = point * self.window.scale_factor();
        let under = self.targets.iter().filter(|(_, node, place)| node.contains_point(**place, physical));
        let (target, ..) = under.min_by(|a, b| a.1.size.x.total_cmp(&b.1.size.x))?;
        match target.poke {
            Poke::Slide(_) => self.slide(target.item, point),
            _ => Some(target.clone()),
        }
    }

    fn slide(&self, item: usize, point: Vec2) -> Option<Target> {
        let is_track = |target: &Target| target.item == item && matches!(target.poke, Poke::Slide(_));
        let (_, node, place) = self.targets.iter().find(|it| is_track(it.0))?;
        let from_centre = node.normalize_point(*place, point * self.window.scale_factor())?;
        Some(Target { item, poke: Poke::Slide((from_centre.x + 0.5).clamp(0.0, 1.0)) })
    }
}

pub(super) fn read_pointer(
    pointer: Pointer,
    (mut last_cursor, mut dragged): (Local<Option<Vec2>>, Local<Option<usize>>),
    mut inputs: ResMut<Inputs>,
) {
    let cursor = pointer.window.cursor_position();
    let has_moved = std::mem::replace(&mut *last_cursor, cursor).is_some_and(|last| Some(last) != cursor);
    let input = if let Some(point) = pointer.pressed_at() {
        let hit = pointer.target_at(point);
        *dragged = hit.as_ref().filter(|hit| matches!(hit.poke, Poke::Slide(_))).map(|hit| hit.item);
        hit.map(Input::Hit)
    } else if let Some(point) = pointer.held_at() {
        dragged.and_then(|item| pointer.slide(item, point)).map(Input::Hit)
    } else {
        cursor
            .filter(|_| has_moved)
            .and_then(|point| pointer.target_at(point))
            .map(|it| Input::Hover(it.item))
    };
    input.into_iter().for_each(|input| inputs.push(input));
}

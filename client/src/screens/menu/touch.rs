//! Turns fingers on a menu into taps, drags of a slider or a selection, and scrolling.
//!
//! An item is pressed when the finger lifts, since until then the touch may turn into a scroll.

use bevy::input::touch::TouchPhase;
use bevy::prelude::*;
use bevy::window::{WindowEvent, WindowFocused};

use super::Menu;
use super::input::{InputQueue, MenuInput};
use super::pointer::{HitTarget, HitTester, PointerState};
use crate::controls::MAX_FINGERS;

/// A finger that strays further than this from where it landed is dragging.
const TAP_SLOP_PX: f32 = 10.0;

/// A finger that landed on the page that is open.
pub(super) struct MenuTouch {
    id: u64,
    start: Vec2,
    position: Vec2,
    /// What it landed on.
    target: Option<HitTarget>,
    gesture: Gesture,
}

#[derive(Clone, Copy, PartialEq)]
enum Gesture {
    Tap,
    Scroll,
    /// The finger moves a slider, or selects text.
    Drag,
}

impl MenuTouch {
    /// Moves the finger. Returns how far that scrolls the page, in logical pixels.
    fn move_to(
        &mut self,
        position: Vec2,
        hits: &HitTester,
        pointer: &mut PointerState,
        inputs: &mut InputQueue,
    ) -> f32 {
        let strayed = position - self.start;
        if self.gesture == Gesture::Tap && strayed.length() > TAP_SLOP_PX {
            let is_sideways = strayed.x.abs() > strayed.y.abs();
            if is_sideways && self.target.as_ref().is_some_and(HitTarget::is_draggable) {
                self.gesture = Gesture::Drag;
                inputs.extend(pointer.press(self.start, hits));
            } else if !is_sideways && hits.can_scroll() {
                self.gesture = Gesture::Scroll;
            }
        }
        let risen = self.position.y - position.y;
        self.position = position;
        if self.gesture == Gesture::Drag {
            inputs.extend(pointer.drag(position, hits));
        }
        if self.gesture == Gesture::Scroll { risen } else { 0.0 }
    }

    /// Whether the finger is still on the item that it landed on. Sliding off an item is the way to not press it.
    fn is_tap(&self, hits: &HitTester) -> bool {
        let item = |target: Option<&HitTarget>| target.map(|target| target.item);
        let is_near = self.position.distance(self.start) <= TAP_SLOP_PX;
        let under = hits.target_at(if is_near { self.start } else { self.position });
        self.gesture == Gesture::Tap && item(under.as_ref()) == item(self.target.as_ref())
    }
}

/// Follows every finger, since in quick typing one thumb lands before the other has lifted.
pub(super) fn read_touches(
    hits: HitTester,
    mut events: MessageReader<WindowEvent>,
    mut pointer: Local<PointerState>,
    mut inputs: ResMut<InputQueue>,
    mut menu: ResMut<Menu>,
) {
    if menu.page.items.is_empty() || menu.page.ignores_input {
        events.clear();
        return;
    }
    for event in events.read() {
        let touch = match event {
            WindowEvent::TouchInput(touch) => touch,
            WindowEvent::WindowFocused(WindowFocused { focused: false, .. }) => {
                menu.touches.clear();
                continue;
            }
            _ => continue,
        };
        let &TouchInput { id, phase, position, .. } = touch;
        let index = menu.touches.iter().position(|finger| finger.id == id);
        let finger = index.map(|index| menu.touches.swap_remove(index));
        match (phase, finger) {
            (TouchPhase::Started, _) if menu.touches.len() < MAX_FINGERS => {
                let target = hits.target_at(position);
                inputs.extend(target.as_ref().map(|target| MenuInput::Hover(target.item)));
                menu.touches.push(MenuTouch { id, start: position, position, target, gesture: Gesture::Tap });
            }
            (TouchPhase::Moved | TouchPhase::Ended, Some(mut finger)) => {
                let scrolled = finger.move_to(position, &hits, &mut pointer, &mut inputs);
                menu.scroll_px += hits.to_interface_px(scrolled);
                if phase == TouchPhase::Moved {
                    menu.touches.push(finger);
                } else if finger.is_tap(&hits) {
                    inputs.extend(pointer.press(finger.start, &hits));
                }
            }
            _ => {}
        }
    }
}

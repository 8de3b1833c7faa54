//! Follows each finger on a touch screen. Where a finger lands decides what it does, until it lifts.
//!
//! Bevy's `Interaction` follows only one finger, and its `Touches` lose the order of a frame's events. So this
//! module reads the window's events, and does its own hit testing.

mod finger;
#[cfg(test)]
mod tests;

use bevy::ecs::system::SystemParam;
use bevy::input::touch::TouchPhase;
use bevy::prelude::*;
use bevy::window::{WindowEvent, WindowFocused, WindowOccluded};

pub(crate) use self::finger::Thumbstick;
use self::finger::{Finger, FingerRole};
use super::{Action, ActionButton, TakesInput};

/// Further fingers are ignored.
pub(crate) const MAX_FINGERS: usize = 10;
/// A finger that misses a button by no more than this still presses it.
const BUTTON_SLOP_PX: f32 = 6.0;
/// Systems make up mouse events from touches, some of them after the finger has lifted. The mouse is ignored for
/// this long after a touch.
const MOUSE_EMULATION_S: f32 = 0.5;

/// Marks a UI node in which a finger does something other than press [`InputSource::Touch`].
/// An [`ActionButton`] comes before any area that it lies in.
///
/// [`InputSource::Touch`]: crate::settings::InputSource::Touch
#[derive(Component, Clone, Copy)]
pub(crate) enum TouchArea {
    /// The finger is a stick, whose centre is where it landed. Pushed forward past its rim, it holds Sprint.
    Stick,
    /// Dragging turns the view.
    Look,
    /// A swipe presses Forward, Back, Left or Right, once.
    Swipe,
}

/// Marks an [`ActionButton`] whose finger also turns the view as it drags.
#[derive(Component)]
pub(crate) struct AimsWhileHeld;

/// What the fingers have done in this frame.
#[derive(Default)]
pub(super) struct TouchFrame {
    /// Whether a finger has landed, anywhere.
    pub(super) has_landed: bool,
    /// Whether one has landed on no button and in no area.
    pub(super) is_surface_pressed: bool,
    /// The actions of the buttons that were pressed and of the swipes that were made, in order.
    pub(super) presses: Vec<Action>,
    /// How far fingers have dragged the view, in logical pixels: x is right and y is down.
    pub(super) drag: Vec2,
}

#[derive(Resource, Default)]
pub(super) struct TouchScreen {
    pub(super) frame: TouchFrame,
    fingers: Vec<Finger>,
    /// For how much longer a mouse event is taken to be an echo of a touch.
    emulation_left_s: f32,
    may_emulate_mouse: bool,
}

impl TouchScreen {
    /// Whether this frame's mouse events may have been made up from touches.
    pub(super) fn may_emulate_mouse(&self) -> bool {
        self.may_emulate_mouse
    }

    pub(super) fn is_surface_held(&self) -> bool {
        self.fingers.iter().any(|finger| finger.role == FingerRole::Surface)
    }

    pub(super) fn held_actions(&self) -> impl Iterator<Item = Action> {
        self.fingers.iter().filter_map(|finger| match finger.role {
            FingerRole::Button { action, .. } => Some(action),
            _ => finger.is_sprinting().then_some(Action::Sprint),
        })
    }

    pub(super) fn thumbstick(&self) -> Option<Thumbstick> {
        self.fingers.iter().find_map(Finger::thumbstick)
    }

    fn land(&mut self, touch: &TouchInput, role: FingerRole) {
        // A system that lost the end of a touch may use its id again.
        self.lift(touch.id);
        if self.fingers.len() >= MAX_FINGERS {
            return;
        }
        let is_second_stick = matches!(role, FingerRole::Stick { .. }) && self.thumbstick().is_some();
        let role = if is_second_stick { FingerRole::Look } else { role };
        self.frame.has_landed = true;
        match role {
            FingerRole::Surface => self.frame.is_surface_pressed = true,
            FingerRole::Button { action, .. } => self.frame.presses.push(action),
            _ => {}
        }
        self.fingers.push(Finger { id: touch.id, position: touch.position, role });
    }

    fn slide(&mut self, touch: &TouchInput) {
        if let Some(finger) = self.fingers.iter_mut().find(|finger| finger.id == touch.id) {
            finger.move_to(touch.position, &mut self.frame);
        }
    }

    /// Lifts a finger that has left the screen, and completes its tap if it was making one.
    fn release(&mut self, touch: &TouchInput) {
        self.slide(touch);
        let role = self.fingers.iter().find(|finger| finger.id == touch.id).map(|finger| finger.role);
        if let Some(FingerRole::Tap { action, .. }) = role {
            self.frame.presses.push(action);
        }
        self.lift(touch.id);
    }

    fn lift(&mut self, id: u64) {
        self.fingers.retain(|finger| finger.id != id);
    }
}

type Placed = (&'static ComputedNode, &'static UiGlobalTransform, &'static InheritedVisibility);

/// The buttons and areas that a finger can land on.
#[derive(SystemParam)]
pub(super) struct TouchTargets<'w, 's> {
    windows: Query<'w, 's, &'static Window>,
    buttons: Query<'w, 's, (&'static ActionButton, Has<AimsWhileHeld>, Placed)>,
    areas: Query<'w, 's, (&'static TouchArea, Placed)>,
}

impl TouchTargets<'_, '_> {
    fn role_at(&self, touch: &TouchInput) -> FingerRole {
        let scale_factor = self.windows.get(touch.window).map_or(1.0, Window::scale_factor);
        let point = touch.position * scale_factor;
        // Returns the distance from the node's middle, if the node is hit.
        let hit = |(node, place, visibility): (&ComputedNode, &UiGlobalTransform, &InheritedVisibility),
                   slop_px: f32| {
            let bounds = Rect::from_center_size(place.translation, node.size).inflate(slop_px * scale_factor);
            let is_hit = visibility.get() && !node.is_empty() && bounds.contains(point);
            is_hit.then(|| point.distance(place.translation))
        };
        let buttons = self.buttons.iter().filter_map(|(&ActionButton(action), aims, placed)| {
            // A pick cannot be taken back, and its card lies where fingers drag the view.
            let role = match Action::PICKS.contains(&action) {
                true => FingerRole::Tap { action, start: touch.position },
                false => FingerRole::Button { action, aims },
            };
            Some((hit(placed, BUTTON_SLOP_PX)?, role))
        });
        if let Some((_, nearest)) = buttons.min_by(|a, b| a.0.total_cmp(&b.0)) {
            return nearest;
        }
        match self.areas.iter().find(|&(_, placed)| hit(placed, 0.0).is_some()) {
            Some((TouchArea::Stick, _)) => FingerRole::Stick { centre: touch.position, is_sprinting: false },
            Some((TouchArea::Look, _)) => FingerRole::Look,
            Some((TouchArea::Swipe, _)) => FingerRole::Swipe { start: touch.position },
            None => FingerRole::Surface,
        }
    }
}

/// Applies the frame's touches in order, so that a tap or a swipe counts even if one slow frame holds all of it.
pub(super) fn track_fingers(
    mut events: MessageReader<WindowEvent>,
    targets: TouchTargets,
    menus: Query<(), With<TakesInput>>,
    time: Res<Time<Real>>,
    mut screen: ResMut<TouchScreen>,
) {
    screen.frame = TouchFrame::default();
    let mut is_in_use = !screen.fingers.is_empty();
    for event in events.read() {
        match event {
            WindowEvent::TouchInput(touch) => {
                is_in_use = true;
                match touch.phase {
                    TouchPhase::Started => screen.land(touch, targets.role_at(touch)),
                    TouchPhase::Moved => screen.slide(touch),
                    TouchPhase::Ended => screen.release(touch),
                    // A browser gives a cancelled touch no position, so it must not count as a move.
                    TouchPhase::Canceled => screen.lift(touch.id),
                }
            }
            WindowEvent::WindowFocused(WindowFocused { focused: false, .. })
            | WindowEvent::WindowOccluded(WindowOccluded { occluded: true, .. }) => screen.fingers.clear(),
            _ => {}
        }
    }
    if !menus.is_empty() {
        // Otherwise the finger that closes a menu would go on to fire or to climb.
        for finger in &mut screen.fingers {
            finger.role = FingerRole::Spent;
        }
    }
    // This is judged by the frame's start, as its events may have come at any time since the last one.
    screen.may_emulate_mouse = is_in_use || screen.emulation_left_s > 0.0;
    screen.emulation_left_s =
        if is_in_use { MOUSE_EMULATION_S } else { (screen.emulation_left_s - time.delta_secs()).max(0.0) };
}

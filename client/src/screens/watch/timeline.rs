//! A replay's timeline, which the mouse or a finger clicks or drags to seek.

use bevy::input::touch::TouchPhase;
use bevy::prelude::*;
use bevy::window::{PrimaryWindow, WindowEvent, WindowFocused};
use sortie_core::{PlayerId, TICK_HZ, Tick};
use sortie_netclient::Viewer;

use super::clock::WatchClock;
use super::commands::followed;
use super::failure::WatchFailure;
use super::marks::{self, MARKS_HEIGHT_PX};
use crate::screens::ScreenSystems;
use crate::session::{WatchSession, Watching};
use crate::theme::{GOLD, INK, PANEL, SILVER, SLATE, SMALL, WHITE};
use crate::ui::{Element, clock, row};

/// The knob is placed to one part in this many, so that it is not laid out again in every frame of a long replay.
const KNOB_STEPS: f64 = 4096.0;
const KNOB_PX: f32 = 12.0;
const GROOVE_PX: f32 = 4.0;
const MAX_MARKS_WIDTH_PX: f32 = 2048.0;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Scrubber>().init_resource::<MarksPicture>();
    let systems = (scrub, repaint_marks).in_set(ScreenSystems::ReadInput);
    app.add_systems(Update, systems.run_if(super::has_round));
}

#[derive(Component, Clone, PartialEq)]
struct Track;

#[derive(Clone, Copy, PartialEq)]
enum Pointer {
    Mouse,
    Finger(u64),
}

/// Follows the pointer that is on the timeline. Bevy's `Interaction` misses a tap that is shorter than a frame, so this
/// reads the window's events.
#[derive(Resource, Default)]
pub(super) struct Scrubber {
    cursor: Option<Vec2>,
    dragging: Option<Pointer>,
    /// How far along the timeline the mouse or the dragging finger is, from 0 to 1.
    pointed_at: Option<f32>,
}

impl Scrubber {
    /// Applies an event, and returns the share of the replay to seek to if it asks for one. `track` is in logical pixels.
    fn read(&mut self, event: &WindowEvent, track: Rect) -> Option<f32> {
        let (pointer, phase, point) = match event {
            WindowEvent::CursorMoved(moved) => {
                (Pointer::Mouse, TouchPhase::Moved, *self.cursor.insert(moved.position))
            }
            WindowEvent::MouseButtonInput(click) if click.button == MouseButton::Left => {
                let phase = if click.state.is_pressed() { TouchPhase::Started } else { TouchPhase::Ended };
                (Pointer::Mouse, phase, self.cursor?)
            }
            WindowEvent::TouchInput(touch) => (Pointer::Finger(touch.id), touch.phase, touch.position),
            WindowEvent::CursorLeft(_) if self.dragging.is_none() => return self.release(),
            WindowEvent::WindowFocused(WindowFocused { focused: false, .. }) => return self.release(),
            _ => return None,
        };
        let share = ((point.x - track.min.x) / track.width().max(1.0)).clamp(0.0, 1.0);
        // The knob overhangs the ends.
        let is_over =
            Rect::from_center_size(track.center(), track.size() + Vec2::X * KNOB_PX).contains(point);
        if phase == TouchPhase::Started && is_over {
            self.dragging = Some(pointer);
        }
        match phase {
            TouchPhase::Started | TouchPhase::Moved if self.dragging == Some(pointer) => {
                self.pointed_at = Some(share);
                return self.pointed_at;
            }
            TouchPhase::Ended | TouchPhase::Canceled if self.dragging == Some(pointer) => _ = self.release(),
            TouchPhase::Moved if self.dragging.is_none() => {
                self.pointed_at = (is_over && pointer == Pointer::Mouse).then_some(share);
            }
            _ => {}
        }
        None
    }

    fn release(&mut self) -> Option<f32> {
        self.dragging = None;
        self.pointed_at = None;
        None
    }
}

/// Seeks at most once a frame, however many moves the frame holds.
#[expect(clippy::too_many_arguments, reason = "it joins the window, the layout and the viewer")]
fn scrub(
    mut events: MessageReader<WindowEvent>,
    window: Single<&Window, With<PrimaryWindow>>,
    track: Option<Single<(&ComputedNode, &UiGlobalTransform), With<Track>>>,
    watch: Res<WatchSession>,
    watching: Res<Watching>,
    mut scrubber: ResMut<Scrubber>,
    mut clock: ResMut<WatchClock>,
    mut failures: MessageWriter<WatchFailure>,
) {
    let bounds = track.map(|track| {
        let (node, place) = *track;
        Rect::from_center_size(place.translation / window.scale_factor(), node.size / window.scale_factor())
    });
    let mut wanted = None;
    match bounds {
        Some(bounds) => {
            for event in events.read() {
                wanted = scrubber.read(event, bounds).or(wanted);
            }
        }
        None => {
            events.clear();
            *scrubber = Scrubber { cursor: window.cursor_position(), ..default() };
        }
    }
    clock.is_scrubbing = scrubber.dragging.is_some();
    let mut viewer = watching.viewer();
    let position = wanted.map(|share| f64::from(share) * f64::from(length(&viewer).0));
    if let Some(Err(cause)) = position.map(|position| viewer.seek(position)) {
        failures.write(WatchFailure(watch.request().failure(cause)));
    }
}

fn length(viewer: &Viewer) -> Tick {
    viewer.replay().last_tick().unwrap_or_default()
}

#[derive(Resource, Default)]
pub(super) struct MarksPicture {
    image: Option<Handle<Image>>,
    /// The followed player and the width for which it was drawn.
    drawn_for: Option<(Option<PlayerId>, u32)>,
}

fn repaint_marks(
    watching: Res<Watching>,
    track: Option<Single<&ComputedNode, With<Track>>>,
    mut picture: ResMut<MarksPicture>,
    mut images: ResMut<Assets<Image>>,
) {
    if watching.is_added() {
        *picture = MarksPicture::default();
    }
    let Some(track) = track else { return };
    let viewer = watching.viewer();
    let width_px = (track.size.x * track.inverse_scale_factor).round().clamp(1.0, MAX_MARKS_WIDTH_PX) as u32;
    let wanted = (followed(&viewer), width_px);
    if picture.drawn_for.replace(wanted) != Some(wanted) {
        let image = marks::paint(viewer.replay().highlights(), wanted.0, length(&viewer), width_px);
        picture.image = Some(images.add(image));
    }
}

/// All that the timeline shows.
#[derive(PartialEq)]
pub(super) struct Timeline {
    seconds: u32,
    length_s: u32,
    /// How far along it the replay is, from 0 to 1.
    share: f32,
    /// The place that is pointed at, and its time in seconds.
    pointed_at: Option<(f32, u32)>,
    marks: Option<Handle<Image>>,
}

impl Timeline {
    pub(super) fn of(viewer: &Viewer, scrubber: &Scrubber, picture: &MarksPicture) -> Self {
        let ticks = f64::from(length(viewer).0);
        let to_seconds = |ticks: f64| ticks as u32 / TICK_HZ;
        Self {
            seconds: to_seconds(viewer.position()),
            length_s: to_seconds(ticks),
            share: ((viewer.position() / ticks.max(1.0) * KNOB_STEPS).round() / KNOB_STEPS) as f32,
            pointed_at: scrubber.pointed_at.map(|share| (share, to_seconds(f64::from(share) * ticks))),
            marks: picture.image.clone(),
        }
    }

    pub(super) fn render(&self, height_px: f32) -> Element {
        let length = clock(self.length_s);
        // Both times have a fixed width, so that the track does not move under the pointer as the digits change.
        let time = |text: String, colour, justify_content| {
            let node = Node {
                width: px(8.0 * length.len() as f32 + 2.0),
                flex_shrink: 0.0,
                justify_content,
                ..row(0.0)
            };
            Element::new(node).child(Element::word(text, SMALL - 1.0, colour))
        };
        let layer = |left: Val, width: Val, own_height_px: f32| Node {
            position_type: PositionType::Absolute,
            left,
            width,
            top: px((height_px - own_height_px) / 2.0),
            height: px(own_height_px),
            ..default()
        };
        let rounded = |node, colour| {
            Element::new((Node { border_radius: BorderRadius::MAX, ..node }, BackgroundColor(colour)))
        };
        let along = percent(self.share * 100.0);
        let marks = self.marks.clone().map(|image| {
            Element::new(layer(px(0), percent(100), MARKS_HEIGHT_PX as f32))
                .with_built(image, |image| ImageNode::new(image.clone()).with_mode(NodeImageMode::Stretch))
        });
        let knob = Node { margin: UiRect::left(px(-KNOB_PX / 2.0)), ..layer(along, px(KNOB_PX), KNOB_PX) };
        let track = Element::new((Track, Node { flex_grow: 1.0, height: percent(100), ..default() }))
            .child(rounded(layer(px(0), percent(100), GROOVE_PX), SLATE.lighter(0.04)))
            .child(rounded(layer(px(0), along, GROOVE_PX), WHITE))
            .children(marks)
            .child(rounded(knob, WHITE).with(Outline::new(px(2), px(0), INK)))
            .children(self.pointed_at.map(|(share, seconds)| time_flag(share, seconds)));
        Element::new(Node { height: px(height_px), padding: UiRect::horizontal(px(4)), ..row(10.0) })
            .child(time(clock(self.seconds), WHITE, JustifyContent::End))
            .child(track)
            .child(time(length.clone(), SILVER, JustifyContent::Start))
    }
}

/// The time at the pointer, above the track.
fn time_flag(share: f32, seconds: u32) -> Element {
    const WIDTH_PX: f32 = 56.0;
    let node = Node {
        position_type: PositionType::Absolute,
        left: percent(share * 100.0),
        bottom: percent(100),
        width: px(WIDTH_PX),
        margin: UiRect::left(px(-WIDTH_PX / 2.0)).with_bottom(px(4)),
        justify_content: JustifyContent::Center,
        border_radius: BorderRadius::all(px(6)),
        ..default()
    };
    Element::new((node, BackgroundColor(PANEL))).child(Element::word(clock(seconds), SMALL, GOLD))
}

#[cfg(test)]
mod tests {
    use bevy::input::ButtonState;
    use bevy::input::mouse::MouseButtonInput;
    use bevy::window::CursorMoved;

    use super::*;

    const WINDOW: Entity = Entity::PLACEHOLDER;

    fn moved(x: f32, y: f32) -> WindowEvent {
        CursorMoved { window: WINDOW, position: vec2(x, y), delta: None }.into()
    }

    fn click(state: ButtonState) -> WindowEvent {
        MouseButtonInput { window: WINDOW, button: MouseButton::Left, state }.into()
    }

    fn touch(id: u64, phase: TouchPhase, x: f32, y: f32) -> WindowEvent {
        TouchInput { window: WINDOW, id, phase, position: vec2(x, y), force: None }.into()
    }

    /// The seeks that the events ask for, on a track that runs from 100 to 500.
    fn seeks(events: &[WindowEvent]) -> Vec<f32> {
        let mut scrubber = Scrubber::default();
        events
            .iter()
            .filter_map(|event| scrubber.read(event, Rect::new(100.0, 400.0, 500.0, 424.0)))
            .collect()
    }

    #[test]
    fn a_drag_seeks_only_if_it_began_on_the_track_and_goes_on_beyond_it() {
        let drag = |from: WindowEvent| {
            let [down, up] = [ButtonState::Pressed, ButtonState::Released].map(click);
            seeks(&[from, down, moved(300.0, 410.0), moved(900.0, 20.0), up, moved(400.0, 410.0)])
        };
        assert_eq!(drag(moved(200.0, 410.0)), [0.25, 0.5, 1.0]);
        assert!(drag(moved(200.0, 300.0)).is_empty());
    }

    #[test]
    fn only_the_finger_that_landed_on_the_track_seeks_and_a_cancelled_one_has_no_place() {
        use TouchPhase::{Canceled, Ended, Moved, Started};
        let events = [
            touch(1, Started, 200.0, 410.0),
            touch(2, Started, 450.0, 100.0),
            touch(2, Moved, 450.0, 410.0),
            touch(2, Ended, 450.0, 410.0),
            touch(1, Moved, 400.0, 390.0),
            touch(1, Canceled, 0.0, 0.0),
            touch(1, Moved, 300.0, 410.0),
        ];
        assert_eq!(seeks(&events), [0.25, 0.75]);
    }
}

//! Scales the interface to fit the window, and lets nodes adapt to the room that this leaves them.

use bevy::prelude::*;
use bevy::ui::UiSystems;
use bevy::window::PrimaryWindow;

use crate::controls::{Controls, Device};
use crate::settings::Settings;

/// The full layouts fit this size. In a window that has room for them, the scale is capped to keep that room.
const FULL_LAYOUT: Vec2 = Vec2::new(800.0, 600.0);
/// The compact layouts fit these: a small phone on its side and upright, less a browser's bars.
const SIDEWAYS_LAYOUT: Vec2 = Vec2::new(640.0, 340.0);
const UPRIGHT_LAYOUT: Vec2 = Vec2::new(360.0, 560.0);
/// In a window that is taller than this, the interface grows in proportion.
const NATURAL_HEIGHT: f32 = 900.0;

/// The least width and height of something that a finger has to hit.
pub(crate) const FINGER_PX: f32 = 44.0;
/// The top left corner that the HUDs leave free for the touch screen's menu, scores and chat buttons.
const TOOLBAR_PX: Vec2 = Vec2::new(152.0, 56.0);

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<UiViewport>();
    app.add_systems(PreUpdate, (scale_interface, measure_viewport).chain());
    app.add_systems(PostUpdate, (adapt::<Node>, adapt::<TextFont>).before(UiSystems::Prepare));
}

/// What a layout depends on.
#[derive(Resource, Clone, Copy, Debug, PartialEq)]
pub(crate) struct UiViewport {
    /// The window's size, in the interface's pixels.
    pub(crate) size: Vec2,
    /// Whether the player is using a touch screen.
    pub(crate) is_touch: bool,
    /// The height of a watcher's bar along the bottom edge, which a HUD keeps clear of. It is 0 with no bar.
    pub(crate) bar_px: f32,
}

impl Default for UiViewport {
    fn default() -> Self {
        Self { size: FULL_LAYOUT, is_touch: false, bar_px: 0.0 }
    }
}

impl UiViewport {
    /// Whether there is too little room for the full layouts.
    pub(crate) fn is_compact(self) -> bool {
        self.size.cmplt(FULL_LAYOUT).any()
    }

    /// Whether the window is as narrow as an upright phone.
    pub(crate) fn is_narrow(self) -> bool {
        self.size.x < SIDEWAYS_LAYOUT.x
    }

    /// Whether the window is as low as a phone on its side. It is never both short and narrow.
    pub(crate) fn is_short(self) -> bool {
        self.size.y < FULL_LAYOUT.y && !self.is_narrow()
    }

    /// The corner that the touch screen's buttons take. It is empty with any other device.
    pub(crate) fn toolbar_px(self) -> Vec2 {
        if self.is_touch { TOOLBAR_PX } else { Vec2::ZERO }
    }
}

/// Adjusts a node's `T`, which is its `Node` or its `TextFont`, when it is spawned and when the viewport changes.
#[derive(Component)]
pub(crate) struct Responsive<T: 'static>(Box<Adjustment<T>>);

type Adjustment<T> = dyn Fn(UiViewport, &mut T) + Send + Sync;

impl Responsive<Node> {
    pub(crate) fn node(adjust: impl Fn(UiViewport, &mut Node) + Send + Sync + 'static) -> Self {
        Self(Box::new(adjust))
    }
}

impl Responsive<TextFont> {
    /// Sets the font's size, for the full layouts and for the compact ones.
    pub(crate) fn font(full_px: f32, compact_px: f32) -> Self {
        Self(Box::new(move |viewport, font| {
            font.font_size = if viewport.is_compact() { compact_px } else { full_px }.into();
        }))
    }
}

fn adapt<T: Component<Mutability = bevy::ecs::component::Mutable>>(
    viewport: Res<UiViewport>,
    mut nodes: Query<(Ref<Responsive<T>>, &mut T)>,
) {
    for (responsive, mut value) in &mut nodes {
        if viewport.is_changed() || responsive.is_changed() {
            responsive.0(*viewport, &mut value);
        }
    }
}

fn scale_interface(
    settings: Res<Settings>,
    window: Single<&Window, With<PrimaryWindow>>,
    mouse: Res<ButtonInput<MouseButton>>,
    touches: Res<Touches>,
    mut scale: ResMut<UiScale>,
) {
    // Scaling would move the scale's own slider from under the pointer that drags it.
    let is_dragging = mouse.pressed(MouseButton::Left) || touches.iter().next().is_some();
    let wanted = interface_scale(window.size(), settings.interface_scale);
    if scale.0 != wanted && !is_dragging {
        scale.0 = wanted;
    }
}

fn measure_viewport(
    window: Single<&Window, With<PrimaryWindow>>,
    scale: Res<UiScale>,
    controls: Res<Controls>,
    mut viewport: ResMut<UiViewport>,
) {
    let size = (window.size() / scale.0).round();
    let measured = UiViewport { size, is_touch: controls.device == Device::Touch, ..*viewport };
    viewport.set_if_neq(measured);
}

fn interface_scale(window: Vec2, chosen: f32) -> f32 {
    let fitting = |layout: Vec2| (window / layout).min_element();
    let most = match fitting(FULL_LAYOUT) {
        full @ 1.0.. => full,
        // A minimised window has no size.
        _ => fitting(SIDEWAYS_LAYOUT).max(fitting(UPRIGHT_LAYOUT)).max(0.1),
    };
    (chosen * (window.y / NATURAL_HEIGHT).max(1.0)).min(most)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_interface_grows_with_the_window_and_always_fits_it() {
        let scales = [(320.0, 240.0, 1.0), (800.0, 600.0, 1.5), (1280.0, 720.0, 1.0), (3200.0, 1800.0, 1.25)];
        assert_eq!(
            scales.map(|(x, y, chosen)| interface_scale(Vec2::new(x, y), chosen)),
            [0.5, 1.0, 1.0, 2.5]
        );
    }

    #[test]
    fn nothing_is_shrunk_on_a_phone_either_way_up() {
        for size in [vec2(844.0, 390.0), vec2(667.0, 375.0), vec2(640.0, 360.0)] {
            assert_eq!([size, size.yx()].map(|window| interface_scale(window, 1.0)), [1.0, 1.0]);
        }
    }

    #[test]
    fn every_window_and_setting_leaves_room_for_the_layout_that_is_chosen() {
        let mut rng = sortie_core::Rng::new(1);
        for _ in 0..2000 {
            let window = vec2(rng.between(200.0, 1400.0), rng.between(200.0, 1400.0));
            let size = (window / interface_scale(window, rng.between(0.7, 1.5))).round();
            let viewport = UiViewport { size, is_touch: false, bar_px: 0.0 };
            let layout = match (viewport.is_compact(), viewport.is_narrow()) {
                (false, _) => FULL_LAYOUT,
                (true, false) => SIDEWAYS_LAYOUT,
                (true, true) => UPRIGHT_LAYOUT,
            };
            assert!(size.cmpge(layout).all(), "{window} is laid out as {size}");
        }
    }
}

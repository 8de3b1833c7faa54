//! Projects positions in the world onto the screen.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use sortie_core::Angle;
use sortie_shooter::Look;

use super::radar;
use crate::camera::Viewpoint;
use crate::round::to_bevy;
use crate::settings::Settings;
use crate::ui::UiViewport;

/// Pinned markers stay within this share of the way to each edge, which keeps them clear of the panels.
const PINNED_WITHIN: Vec2 = vec2(0.92, 0.5);
/// They also stay this far from the sides, so that a narrow window does not cut off a distance.
const PINNED_MARGIN_PX: f32 = 28.0;
/// A marker and its caption reach this far to the side of its foot, and above it.
const MARKER_REACH_PX: Vec2 = vec2(40.0, 46.0);

/// The height of the party's list under the radar, which pinned markers keep clear of.
#[derive(Resource, Default)]
pub(super) struct PartyListHeight(pub(super) f32);

/// Projects through the camera. Screen positions run from −1 to 1, rightward and upward from the middle of
/// the window.
#[derive(SystemParam)]
pub(super) struct ScreenProjection<'w, 's> {
    viewpoint: Res<'w, Viewpoint>,
    settings: Res<'w, Settings>,
    scale: Res<'w, UiScale>,
    viewport: Res<'w, UiViewport>,
    party_list: Res<'w, PartyListHeight>,
    window: Single<'w, 's, &'static Window>,
}

impl ScreenProjection<'_, '_> {
    /// The screen position of a place, or `None` if it is off screen.
    pub(super) fn project(&self, place: Vec3) -> Option<Vec2> {
        let clip = self.to_clip_space(place);
        (clip.xy().abs().max_element() < clip.z).then(|| clip.xy() / clip.z)
    }

    /// The screen position of a place. One that is off screen is pinned to the edge that is the shortest turn
    /// away.
    pub(super) fn project_or_pin(&self, place: Vec3) -> Vec2 {
        let place = pinned(self.to_clip_space(place));
        let furthest = (1.0 - PINNED_MARGIN_PX / self.to_pixels(Vec2::ONE).x).max(0.0);
        let place = place.with_x(place.x.clamp(-furthest, furthest));
        let to_corner_px = self.to_pixels(vec2(-1.0, 1.0));
        let flip = vec2(1.0, -1.0);
        let from_corner_px = (self.to_pixels(place) - to_corner_px) * flip;
        let from_corner_px = clear_of_radar(from_corner_px, *self.viewport, self.party_list.0);
        (from_corner_px * flip + to_corner_px) / self.to_pixels(Vec2::ONE).max(Vec2::ONE)
    }

    /// Converts a screen position to UI pixels, rightward and upward from the middle of the window.
    pub(super) fn to_pixels(&self, place: Vec2) -> Vec2 {
        place * self.window.size() / (2.0 * self.scale.0)
    }

    /// Converts a place to clip space. The screen's edges are where x or y is as large as z, the depth.
    fn to_clip_space(&self, place: Vec3) -> Vec3 {
        let Viewpoint { transform, field_of_view_deg } = *self.viewpoint;
        let half_height =
            (field_of_view_deg.unwrap_or(self.settings.field_of_view_deg).to_radians() / 2.0).tan();
        let half_width = half_height * self.window.width() / self.window.height().max(1.0);
        transform.rotation.inverse() * (place - transform.translation) / vec3(half_width, half_height, -1.0)
    }
}

fn pinned(clip: Vec3) -> Vec2 {
    // A place behind the camera slides down the side of the screen to the bottom, as it would on a map.
    let way = if clip.z > 0.0 { clip.xy() } else { vec2(clip.x, clip.y.min(0.0) + clip.z) };
    way / (way / PINNED_WITHIN).abs().max_element().max(clip.z).max(f32::EPSILON)
}

/// Moves a marker's foot, which is measured from the window's top left corner, out from under the radar and the
/// party's list. It goes down, or to the right in a window that is too short for that.
fn clear_of_radar(foot_px: Vec2, viewport: UiViewport, list_px: f32) -> Vec2 {
    let clear_px = radar::footprint_px(viewport) + Vec2::Y * list_px + MARKER_REACH_PX;
    match (foot_px.cmplt(clear_px).all(), viewport.is_short()) {
        (false, _) => foot_px,
        (true, false) => foot_px.with_y(clear_px.y),
        (true, true) => foot_px.with_x(clear_px.x),
    }
}

/// The translation that moves a node from the middle of the window to a screen position. It needs no new
/// layout.
pub(super) fn offset_from_centre(place: Vec2) -> Val2 {
    Val2::new(vw(50.0 * place.x), vh(-50.0 * place.y))
}

/// A way through the world as it looks from above, with `yaw` up the screen. Right is +x, and down is +y.
pub(super) fn from_above(way: Vec3, yaw: Angle) -> Vec2 {
    let look = Look::level(yaw);
    vec2(way.dot(to_bevy(look.right())), -way.dot(to_bevy(look.forward())))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pinned_marker_is_never_under_the_radar_and_is_left_alone_elsewhere() {
        for size in [vec2(1280.0, 720.0), vec2(640.0, 340.0), vec2(360.0, 560.0)] {
            let viewport = UiViewport { size, is_touch: true, bar_px: 0.0 };
            let moved = clear_of_radar(vec2(28.0, 130.0), viewport, 0.0);
            assert!(moved.cmpgt(radar::footprint_px(viewport)).any() && moved.cmplt(size).all(), "{moved}");
            assert_eq!(clear_of_radar(size / 2.0, viewport, 0.0), size / 2.0);
        }
    }

    #[test]
    fn from_above_what_is_ahead_is_up_and_what_is_to_the_right_is_right() {
        let facing_x = Look::along(glam::Vec3::X).yaw;
        assert!(from_above(vec3(10.0, 5.0, 2.0), facing_x).abs_diff_eq(vec2(2.0, -10.0), 1e-2));
    }

    #[test]
    fn a_marker_stays_on_what_is_in_view_and_otherwise_shows_the_way_to_turn() {
        assert_eq!(pinned(vec3(2.0, 1.0, 10.0)), vec2(0.2, 0.1));
        assert!(pinned(vec3(-30.0, 0.0, 1.0)).abs_diff_eq(vec2(-PINNED_WITHIN.x, 0.0), 1e-5));
        let behind = pinned(vec3(1.0, 0.5, -20.0));
        assert!(behind.x > 0.0 && (behind.y + PINNED_WITHIN.y).abs() < 1e-5, "{behind}");
    }
}

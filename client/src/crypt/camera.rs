//! The crypt's camera. It is placed so that the whole room fills the space that the HUD leaves free.

use bevy::prelude::*;
use sortie_crypt::{Crypt, Level, Tile};

use super::hud::{HudLayout, has_roster};
use super::{CryptSystems, GAME, cell_centre};
use crate::camera::Viewpoint;
use crate::free_camera::{FreeCameraLimits, FreeCameraSystems};
use crate::round::Round;
use crate::ui::UiViewport;

/// A narrow field of view keeps the far cells nearly as large as the near ones.
const FIELD_OF_VIEW_DEG: f32 = 28.0;
const PITCH_DEG: f32 = 54.0;
/// A room smaller than this is not magnified to fill the view.
const MIN_ROOM_SIZE_M: Vec3 = Vec3::new(7.0, 0.0, 5.0);
/// The heights to keep in view: the tip of a flame on the far wall, and the lit part of the near foundations.
const TOP_M: f32 = 1.1;
const BOTTOM_M: f32 = -0.4;
/// How far a sword reaches over the edge of a room with no wall there.
const OVERHANG_M: f32 = 0.85;
/// A free camera stays above the floor, and within this many of the room's lengths from it. The usual view is inside that.
const FREE_CAMERA_FLOOR_M: f32 = 0.3;
const FREE_CAMERA_REACH: f32 = 10.0;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<CameraFraming>();
    app.add_systems(Update, position_camera.in_set(CryptSystems::Logic).before(FreeCameraSystems));
    app.add_systems(OnEnter(GAME), limit_free_camera);
}

/// The camera's position and field of view, for projecting points to the screen.
#[derive(Resource, Clone, Copy, Default)]
pub(super) struct CameraFraming {
    position: Vec3,
    /// Half the width and half the height of what the camera sees one metre ahead.
    half_extent: Vec2,
}

/// The camera's rotation, which never changes.
pub(super) fn camera_rotation() -> Quat {
    Quat::from_rotation_x(-PITCH_DEG.to_radians())
}

impl CameraFraming {
    /// Where a point appears, from (0, 0) at the window's top left to (1, 1) at its bottom right.
    pub(super) fn project(&self, point: Vec3) -> Vec2 {
        let seen = camera_rotation().inverse() * (point - self.position);
        0.5 + Vec2::new(seen.x, -seen.y) / (-2.0 * seen.z * self.half_extent)
    }

    /// The closest view that shows all of `points` within `area` of a window of that size.
    fn fit(points: &[Vec3], area: Rect, window: Vec2) -> Self {
        let half_extent = (FIELD_OF_VIEW_DEG / 2.0).to_radians().tan() * window / window.y;
        let slope = |pixel: Vec2| (2.0 * pixel / window - 1.0) * half_extent * Vec2::new(1.0, -1.0);
        let Rect { min: low, max: high } = Rect::from_corners(slope(area.min), slope(area.max));
        // Each side of the area is a plane through the camera. Each plane is slid inward until it touches a
        // point.
        let mut upper = Vec2::MIN;
        let mut lower = Vec2::MAX;
        for point in points.iter().map(|&point| camera_rotation().inverse() * point) {
            upper = upper.max(point.xy() + high * point.z);
            lower = lower.min(point.xy() + low * point.z);
        }
        let distance = ((upper - lower) / (high - low)).max_element();
        Self {
            position: camera_rotation()
                * (upper - high * distance).midpoint(lower - low * distance).extend(distance),
            half_extent,
        }
    }

    /// The view of `level` in whichever of `areas` shows it largest.
    fn best(level: &Level, areas: &[Rect], window: Vec2) -> Option<Self> {
        let points = corners(level);
        let usable = areas.iter().filter(|area| !area.is_empty());
        usable
            .map(|&area| Self::fit(&points, area, window))
            .min_by(|a, b| a.position.y.total_cmp(&b.position.y))
    }
}

/// The extreme points of `level` that the view must include.
fn corners(level: &Level) -> Vec<Vec3> {
    let mut min = Vec3::MAX;
    let mut max = Vec3::MIN;
    for (cell, tile) in level.tiles().filter(|(_, tile)| *tile != Tile::Pit) {
        let reach = if matches!(tile, Tile::Wall | Tile::Door) { 0.5 } else { 0.5 + OVERHANG_M };
        min = min.min(cell_centre(cell) - reach);
        max = max.max(cell_centre(cell) + reach);
    }
    let slack = (MIN_ROOM_SIZE_M - (max - min)).max(Vec3::ZERO) / 2.0;
    let min = min - slack;
    let max = max + slack;
    let side =
        |x| [Vec3::new(x, TOP_M, min.z), Vec3::new(x, BOTTOM_M, max.z), Vec3::new(x, TOP_M / 2.0, max.z)];
    [min.x, max.x].into_iter().flat_map(side).collect()
}

fn limit_free_camera(round: Res<Round<Crypt>>, mut commands: Commands) {
    let level = round.replica.level();
    let length_m = MIN_ROOM_SIZE_M.x.max(level.width().max(level.height()) as f32);
    let reach = Vec3::splat(FREE_CAMERA_REACH * length_m);
    let area = Some([(-reach).with_y(FREE_CAMERA_FLOOR_M), reach]);
    commands.insert_resource(FreeCameraLimits { area, speed_mps: length_m });
}

fn position_camera(
    round: Res<Round<Crypt>>,
    viewport: Res<UiViewport>,
    mut last_bar_px: Local<f32>,
    mut current: ResMut<CameraFraming>,
    mut viewpoint: ResMut<Viewpoint>,
) {
    let level = round.replica.level();
    let size = viewport.size;
    let mut layout = HudLayout::of(*viewport);
    if round.watched.is_some() {
        *last_bar_px = if viewport.bar_px > 0.0 { viewport.bar_px } else { *last_bar_px };
        layout = layout.for_watcher(*last_bar_px);
    }
    let areas = layout.clear_areas(has_roster(&round.replica));
    let clear = CameraFraming::best(level, &areas, size);
    // A window too small for the HUD still shows the room, behind it.
    let Some(best) =
        clear.or_else(|| CameraFraming::best(level, &[Rect::from_corners(Vec2::ZERO, size)], size))
    else {
        return;
    };
    *current = best;
    let transform = Transform::from_translation(best.position).with_rotation(camera_rotation());
    *viewpoint = Viewpoint { transform, field_of_view_deg: Some(FIELD_OF_VIEW_DEG) };
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_room_fills_its_area_and_stays_inside_it_in_any_window() {
        let grid = |width: usize, height: usize| {
            let rows = format!("{}\n", ".".repeat(width)).repeat(height - 1);
            Level::parse(&format!("name = 'x'\ngrid = '''\n>.D\n{rows}'''")).unwrap()
        };
        let shipped = sortie_crypt::builtin().iter().map(|builtin| (*builtin.level).clone());
        for level in shipped.chain([grid(64, 64), grid(3, 64), grid(64, 2)]) {
            let sizes =
                [(1280, 720), (800, 600), (420, 900), (3440, 900), (844, 390), (667, 375), (390, 844)];
            for size in sizes.map(|size| UVec2::from(size).as_vec2()) {
                let areas = HudLayout::of(UiViewport { size, is_touch: true, bar_px: 0.0 }).clear_areas(true);
                assert!(areas.iter().any(|area| area.size().min_element() >= 290.0), "no room in {size}");
                for area in areas.into_iter().filter(|area| !area.is_empty()) {
                    let view = CameraFraming::best(&level, &[area], size).unwrap();
                    let pixel = |point| view.project(point) * size;
                    let mut cells = level.tiles().filter(|(_, tile)| *tile != Tile::Pit);
                    assert!(
                        cells.all(|(cell, _)| area.contains(pixel(cell_centre(cell)))),
                        "{}",
                        level.name()
                    );
                    let seen =
                        corners(&level).into_iter().map(pixel).fold(Rect::EMPTY, |r, p| r.union_point(p));
                    let filled = (seen.size() / area.size()).max_element();
                    assert!((0.99..1.01).contains(&filled), "{} fills {filled} of {area:?}", level.name());
                }
            }
        }
    }
}

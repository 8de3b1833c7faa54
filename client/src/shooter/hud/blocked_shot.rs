//! Marks the scenery that a shot would strike when the camera sees past it, as it does over low cover.

use bevy::prelude::*;

use super::bindings::HudState;
use super::projection::{ScreenProjection, offset_from_centre};
use super::{HudAudience, HudLayer, hud_root, square};
use crate::glyph::{icon, line};
use crate::shooter::input::AimPoint;
use crate::shooter::{GAME, ShooterSystems, is_played_by_hand};
use crate::theme::{INK, WHITE};
use crate::ui::set_visible;

const MARK_PX: f32 = 20.0;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(GAME), spawn.run_if(is_played_by_hand));
    app.add_systems(Update, place_mark.in_set(ShooterSystems::Draw));
}

#[derive(Component)]
struct BlockedMark;

/// A ring with a stroke through it.
fn no_entry(at: Vec2) -> f32 {
    let ring = (at.length() - 0.7).abs() - 0.11;
    ring.min(line(at, vec2(-0.45, -0.45), vec2(0.45, 0.45)) + 0.04)
}

fn spawn(mut images: ResMut<Assets<Image>>, mut commands: Commands) {
    let disc = Node { border_radius: BorderRadius::MAX, ..square(MARK_PX) };
    let sign = (ImageNode::new(images.add(icon(no_entry))).with_color(WHITE), square(MARK_PX));
    commands.spawn((
        hud_root(HudLayer::Markers, HudAudience::Player, AlignItems::Center, JustifyContent::Center),
        children![(
            BlockedMark,
            disc,
            BackgroundColor(INK.with_alpha(0.6)),
            Visibility::Hidden,
            children![sign]
        )],
    ));
}

fn place_mark(
    hud: HudState,
    aim: Res<AimPoint>,
    screen: ScreenProjection,
    mark: Single<(&mut UiTransform, &mut Visibility), With<BlockedMark>>,
) {
    let (mut transform, mut visibility) = mark.into_inner();
    let is_shown = aim.is_blocked && hud.is_alive() && hud.room.is_playing();
    let place = screen.project(aim.point).filter(|_| is_shown);
    if let Some(place) = place {
        transform.set_if_neq(UiTransform::from_translation(offset_from_centre(place)));
    }
    set_visible(&mut visibility, place.is_some());
}

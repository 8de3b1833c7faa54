//! Name tags over the planes.

use bevy::prelude::*;

use super::hud_root;
use crate::camera::{MainCamera, Viewpoint};
use crate::flight::lanes::FlownBy;
use crate::flight::{FlightSystems, InRound};
use crate::round::Room;
use crate::theme::INK;
use crate::ui::{set_text, set_visible};

/// How far a tag is above the centre of a full-size plane.
const ABOVE_M: f32 = 0.85;
const FONT_SIZE_PX: f32 = 13.0;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(spawn);
    app.add_systems(Update, position_tags.in_set(InRound).in_set(FlightSystems::Draw));
}

/// A name tag, with the plane that it belongs to.
#[derive(Component)]
struct NameTag(Entity);

fn spawn(added: On<Add, FlownBy>, mut commands: Commands) {
    let padding = UiRect::axes(px(7), px(1));
    let border_radius = BorderRadius::MAX;
    commands.spawn((
        NameTag(added.entity),
        hud_root(),
        ZIndex(-1),
        Text::default(),
        TextFont::from_font_size(FONT_SIZE_PX),
        TextColor(INK),
        TextLayout::no_wrap(),
        Node { position_type: PositionType::Absolute, padding, border_radius, ..default() },
        UiTransform::from_translation(Val2::percent(-50, -100)),
    ));
}

fn position_tags(
    room: Res<Room>,
    viewpoint: Res<Viewpoint>,
    camera: Single<&Camera, With<MainCamera>>,
    planes: Query<(&FlownBy, &Transform)>,
    mut tags: Query<(Entity, &NameTag, &mut Node, &mut Text, &mut BackgroundColor, &mut Visibility)>,
    mut commands: Commands,
) {
    let has_other_pilots = room.standings().len() > 1;
    // The camera's own transform is still that of the last frame, so the viewpoint is used instead.
    let camera_transform = GlobalTransform::from(viewpoint.transform);
    for (entity, NameTag(plane), mut node, mut text, mut colour, mut visibility) in &mut tags {
        let Ok((&FlownBy(player), plane)) = planes.get(*plane) else {
            commands.entity(entity).despawn();
            continue;
        };
        let ndc =
            camera.world_to_ndc(&camera_transform, plane.translation + Vec3::Y * ABOVE_M * plane.scale.y);
        let ndc = ndc.filter(|ndc| has_other_pilots && ndc.z > 0.0 && ndc.xy().abs().max_element() < 1.0);
        set_visible(&mut visibility, ndc.is_some());
        if let (Some(ndc), Some(member)) = (ndc, room.member(player)) {
            node.left = percent(50.0 + 50.0 * ndc.x);
            node.top = percent(50.0 - 50.0 * ndc.y);
            set_text(&mut text, &member.name);
            colour.set_if_neq(BackgroundColor(room.colour_of(player)));
        }
    }
}

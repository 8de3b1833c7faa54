//! Each pilot's name, over their plane.

use bevy::prelude::*;

use super::root;
use crate::camera::{MainCamera, Viewpoint};
use crate::flight::squadron::FlownBy;
use crate::flight::{InRound, Step};
use crate::round::Room;
use crate::theme::INK;
use crate::ui::{set_text, set_visible};

/// Over the centre of a plane of full size.
const ABOVE_M: f32 = 0.85;
const TYPE_PX: f32 = 13.0;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(spawn).add_systems(Update, place.in_set(InRound).in_set(Step::Draw));
}

/// Whose plane it hangs over.
#[derive(Component)]
struct Tag(Entity);

fn spawn(added: On<Add, FlownBy>, mut commands: Commands) {
    let (padding, border_radius) = (UiRect::axes(px(7), px(1)), BorderRadius::MAX);
    commands.spawn((
        Tag(added.entity),
        root(),
        ZIndex(-1),
        Text::default(),
        TextFont::from_font_size(TYPE_PX),
        TextColor(INK),
        TextLayout::no_wrap(),
        Node { position_type: PositionType::Absolute, padding, border_radius, ..default() },
        UiTransform::from_translation(Val2::percent(-50, -100)),
    ));
}

fn place(
    (room, viewpoint): (Res<Room>, Res<Viewpoint>),
    camera: Single<&Camera, With<MainCamera>>,
    planes: Query<(&FlownBy, &Transform)>,
    mut tags: Query<(Entity, &Tag, &mut Node, &mut Text, &mut BackgroundColor, &mut Visibility)>,
    mut commands: Commands,
) {
    let has_company = room.standings().len() > 1;
    // The camera's own transform is still that of the last frame.
    let eye = GlobalTransform::from(viewpoint.transform);
    for (entity, Tag(plane), mut node, mut text, mut colour, mut visibility) in &mut tags {
        let Ok((&FlownBy(player), plane)) = planes.get(*plane) else {
            commands.entity(entity).despawn();
            continue;
        };
        let place = camera.world_to_ndc(&eye, plane.translation + Vec3::Y * ABOVE_M * plane.scale.y);
        let place = place.filter(|it| has_company && it.z > 0.0 && it.xy().abs().max_element() < 1.0);
        set_visible(&mut visibility, place.is_some());
        if let (Some(place), Some(member)) = (place, room.member(player)) {
            (node.left, node.top) = (percent(50.0 + 50.0 * place.x), percent(50.0 - 50.0 * place.y));
            set_text(&mut text, &member.name);
            colour.set_if_neq(BackgroundColor(room.colour_of(player)));
        }
    }
}

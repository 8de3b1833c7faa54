//! Name tags over the planes.

use bevy::prelude::*;

use super::hud_root;
use crate::flight::lanes::FlownBy;
use crate::flight::{FlightSystems, InRound};
use crate::round::Room;
use crate::theme::INK;
use crate::ui::{WorldLabel, set_text};

/// How far a tag is above the centre of a full-size plane.
const ABOVE_M: f32 = 0.85;
const FONT_SIZE_PX: f32 = 13.0;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(spawn);
    app.add_systems(Update, update_tags.in_set(InRound).in_set(FlightSystems::Draw));
}

/// A name tag, with the plane that it belongs to.
#[derive(Component)]
struct NameTag(Entity);

/// A small label that stands on a point in the world.
pub(in crate::flight) fn world_tag(text: String, colour: Color, fill: Color) -> impl Bundle {
    let padding = UiRect::axes(px(7), px(1));
    let border_radius = BorderRadius::MAX;
    (
        WorldLabel::default(),
        hud_root(),
        ZIndex(-1),
        Text(text),
        TextFont::from_font_size(FONT_SIZE_PX),
        TextColor(colour),
        BackgroundColor(fill),
        TextLayout::no_wrap(),
        Node { position_type: PositionType::Absolute, padding, border_radius, ..default() },
        UiTransform::from_translation(Val2::percent(-50, -100)),
    )
}

fn spawn(added: On<Add, FlownBy>, mut commands: Commands) {
    commands.spawn((NameTag(added.entity), world_tag(String::new(), INK, Color::NONE)));
}

fn update_tags(
    room: Res<Room>,
    planes: Query<(&FlownBy, &Transform)>,
    mut tags: Query<(Entity, &NameTag, &mut WorldLabel, &mut Text, &mut BackgroundColor)>,
    mut commands: Commands,
) {
    let has_other_pilots = room.standings().len() > 1;
    for (entity, NameTag(plane), mut label, mut text, mut colour) in &mut tags {
        let Ok((&FlownBy(player), plane)) = planes.get(*plane) else {
            commands.entity(entity).despawn();
            continue;
        };
        let member = room.member(player).filter(|_| has_other_pilots);
        label.0 = member.map(|_| plane.translation + Vec3::Y * ABOVE_M * plane.scale.y);
        if let Some(member) = member {
            set_text(&mut text, &member.name);
            colour.set_if_neq(BackgroundColor(room.colour_of(player)));
        }
    }
}

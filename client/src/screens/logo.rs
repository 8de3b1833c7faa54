//! The game's name, as a raised, leaning word over three stripes: one for each game.

use bevy::prelude::*;
use bevy::text::FontStyle;

use crate::theme::{BODY, GOLD, INK, ORANGE, SMALL, TEAL, WHITE, label};
use crate::ui::{Responsive, column, row};

const SIZE_PX: f32 = 116.0;
const COMPACT_SIZE_PX: f32 = 88.0;
const DEPTH_PX: i8 = 7;

pub(super) fn plugin(app: &mut App) {
    let font = Font::from_bytes(notosans::BOLD_ITALIC_TTF.to_vec());
    let font = app.world_mut().resource_mut::<Assets<Font>>().add(font);
    app.insert_resource(LogoFont(font)).add_observer(spawn_logo);
}

/// Marks a node that is to be filled with the logo.
#[derive(Component, Clone, PartialEq)]
pub(super) struct Logo;

#[derive(Resource)]
struct LogoFont(Handle<Font>);

fn spawn_logo(added: On<Add, Logo>, logo_font: Res<LogoFont>, mut commands: Commands) {
    let font = TextFont { style: FontStyle::Italic, ..TextFont::from_font_size(SIZE_PX) }
        .with_font(logo_font.0.clone());
    let copy = |position_type, x: i8, y: i8, colour| {
        let node = Node { position_type, left: px(x), top: px(y), ..default() };
        let size = Responsive::font(SIZE_PX, COMPACT_SIZE_PX);
        (node, Text::new("SORTIE"), font.clone(), size, TextColor(colour), TextLayout::no_wrap())
    };
    let stripe = |colour, share: f32| {
        let node = Node { flex_grow: share, height: px(8), border_radius: BorderRadius::MAX, ..default() };
        (node, BackgroundColor(colour))
    };
    commands.spawn((ChildOf(added.entity), column(10.0))).with_children(|logo| {
        logo.spawn(Node { margin: UiRect::bottom(px(-16)), ..default() }).with_children(|word| {
            word.spawn(copy(PositionType::Absolute, DEPTH_PX + 3, DEPTH_PX + 4, INK));
            for depth in (1..=DEPTH_PX).rev() {
                word.spawn(copy(
                    PositionType::Absolute,
                    depth,
                    depth,
                    ORANGE.darker(f32::from(depth) * 0.018),
                ));
            }
            word.spawn(copy(PositionType::Absolute, -1, -2, WHITE));
            word.spawn(copy(PositionType::Relative, 0, 0, GOLD));
        });
        logo.spawn((row(6.0), children![stripe(TEAL, 1.0), stripe(ORANGE, 2.5), stripe(GOLD, 2.5)]));
        logo.spawn((
            label("Fly in. Storm the yard. Clear the crypt.", BODY, WHITE),
            Responsive::font(BODY + 1.0, SMALL),
        ));
    });
}

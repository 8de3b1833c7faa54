//! Badges over things in the room: the turns until spikes strike, each knight's number, and the ghost's label.

use bevy::prelude::*;
use bevy::window::PrimaryWindow;
use sortie_crypt::{Cell, Crypt, HeroState, Tile};

use super::{HudLayer, absolute, hud_root};
use crate::crypt::camera::CameraFraming;
use crate::crypt::delayed_board::DelayedBoard;
use crate::crypt::input::HeroInput;
use crate::crypt::scene::{GhostTag, Knight, colour_of};
use crate::crypt::{CryptSystems, GAME, GHOST_COLOUR, cell_centre};
use crate::round::{Room, Round};
use crate::theme;
use crate::ui::{WorldLabel, set_text};

/// A badge's width as a share of a cell's width, and its limits in pixels.
const WIDTH_CELLS: f32 = 0.34;
const WIDTH_PX: (f32, f32) = (10.0, 32.0);
/// A badge sits on the corner of the spikes' tile, clear of whoever stands on it.
const ON_SPIKES: Vec3 = Vec3::new(0.3, 0.0, 0.22);
const OVER_KNIGHT: Vec3 = Vec3::new(0.0, 1.25, 0.0);

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(GAME), spawn);
    app.add_systems(Update, (update_badges, size_badges).in_set(CryptSystems::Overlay));
}

#[derive(Clone, Copy)]
enum BadgeSubject {
    Spikes(Cell),
    Knight(u8),
}

#[derive(Component)]
struct Badge {
    subject: BadgeSubject,
    number_text: Entity,
}

fn spawn(round: Res<Round<Crypt>>, mut commands: Commands) {
    let level = round.replica.level();
    let spikes = level
        .tiles()
        .filter(|(_, tile)| matches!(tile, Tile::Spikes(_)))
        .map(|(cell, _)| BadgeSubject::Spikes(cell));
    let knights =
        (0..level.hero_count() as u8).filter(|_| !round.replica.is_race()).map(BadgeSubject::Knight);
    for subject in spikes.chain(knights) {
        let corner_percent = if matches!(subject, BadgeSubject::Knight(_)) { 25 } else { 50 };
        let node = Node {
            align_items: AlignItems::Center,
            justify_content: JustifyContent::Center,
            border: UiRect::all(px(2)),
            border_radius: BorderRadius::all(percent(corner_percent)),
            ..absolute()
        };
        let number_text = commands.spawn(Text::default()).id();
        let placement = (WorldLabel::default(), UiTransform::from_translation(Val2::percent(-50, -50)));
        commands
            .spawn((Badge { subject, number_text }, hud_root(HudLayer::Badges), node, placement))
            .add_child(number_text);
    }
    commands.spawn((
        (GhostTag, WorldLabel::default(), hud_root(HudLayer::Badges), absolute()),
        theme::label("Ghost", theme::SMALL - 2.0, GHOST_COLOUR),
        TextLayout::no_wrap(),
        UiTransform::from_translation(Val2::percent(-50, -100)),
    ));
}

fn update_badges(
    round: Res<Round<Crypt>>,
    board: Res<DelayedBoard>,
    room: Res<Room>,
    input: Res<HeroInput>,
    knights: Query<&Knight>,
    mut badges: Query<(&Badge, &mut WorldLabel, &mut BackgroundColor, &mut BorderColor)>,
    mut texts: Query<(&mut Text, &mut TextColor)>,
) {
    for (badge, mut label, mut background, mut border) in &mut badges {
        let (position, number, colour, is_filled) = match badge.subject {
            BadgeSubject::Spikes(cell) => {
                let turns = board.spike_countdown(cell).unwrap_or_default();
                let colour = if turns == 1 { theme::ORANGE } else { theme::WHITE };
                (Some(cell_centre(cell) + ON_SPIKES), turns, colour, turns == 1)
            }
            BadgeSubject::Knight(hero) => {
                let is_standing = board.heroes()[usize::from(hero)].state == HeroState::Standing;
                let position = knights
                    .iter()
                    .find(|knight| is_standing && knight.hero == hero)
                    .map(|knight| knight.position() + OVER_KNIGHT);
                (position, hero + 1, colour_of(hero, &round.replica, &room), input.hero == Some(hero))
            }
        };
        label.0 = position;
        background.set_if_neq(BackgroundColor(if is_filled { colour } else { theme::PANEL }));
        border.set_if_neq(BorderColor::all(if is_filled { theme::WHITE } else { colour }));
        if let Ok((mut text, mut text_colour)) = texts.get_mut(badge.number_text) {
            set_text(&mut text, &number.to_string());
            text_colour.set_if_neq(TextColor(if is_filled { theme::INK } else { colour }));
        }
    }
}

fn size_badges(
    framing: Res<CameraFraming>,
    round: Res<Round<Crypt>>,
    scale: Res<UiScale>,
    window: Single<&Window, With<PrimaryWindow>>,
    mut badges: Query<(&Badge, &mut Node)>,
    mut fonts: Query<&mut TextFont>,
) {
    let pixel = |point| framing.project(point) * window.size() / scale.0;
    let door = cell_centre(round.replica.level().door());
    let width =
        (WIDTH_CELLS * pixel(door).distance(pixel(door + Vec3::X))).clamp(WIDTH_PX.0, WIDTH_PX.1).round();
    for (badge, mut node) in &mut badges {
        node.set_if_neq(Node { width: px(width), height: px(width), ..node.clone() });
        if let Ok(font) = fonts.get_mut(badge.number_text) {
            font.map_unchanged(|font| &mut font.font_size).set_if_neq(FontSize::Px((0.68 * width).round()));
        }
    }
}

//! Numbers pinned to things in the room: the turns until spikes strike, and which knight is which.

use bevy::prelude::*;
use bevy::window::PrimaryWindow;
use sortie_crypt::{Cell, Crypt, HeroState, Tile};

use super::{Layer, absolute, root};
use crate::crypt::aftermath::Aftermath;
use crate::crypt::framing::Framing;
use crate::crypt::input::Hand;
use crate::crypt::scene::{Knight, colour_of};
use crate::crypt::{GAME, Step, centre};
use crate::round::Room;
use crate::round::Round;
use crate::theme::{self};
use crate::ui::{set_text, set_visible};

/// A pin's width as a share of a cell's, and its limits.
const WIDTH_CELLS: f32 = 0.34;
const WIDTH_PX: (f32, f32) = (10.0, 32.0);
/// The corner of a plate, clear of whoever stands on it.
const ON_SPIKES: Vec3 = Vec3::new(0.3, 0.0, 0.22);
const OVER_KNIGHT: Vec3 = Vec3::new(0.0, 1.25, 0.0);

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(GAME), build).add_systems(Update, (read, place).chain().in_set(Step::Label));
}

#[derive(Clone, Copy)]
enum Subject {
    Spikes(Cell),
    Knight(u8),
}

#[derive(Component)]
struct Pin {
    subject: Subject,
    /// None while it has nothing to show.
    place: Option<Vec3>,
    figure: Entity,
}

fn build(round: Res<Round<Crypt>>, mut commands: Commands) {
    let level = round.replica.level();
    let spikes = level.tiles().filter(|it| matches!(it.1, Tile::Spikes(_))).map(|it| Subject::Spikes(it.0));
    let knights = (0..level.hero_count() as u8).filter(|_| !round.replica.is_race()).map(Subject::Knight);
    for subject in spikes.chain(knights) {
        let node = Node {
            align_items: AlignItems::Center,
            justify_content: JustifyContent::Center,
            border: UiRect::all(px(2)),
            border_radius: BorderRadius::all(percent(if matches!(subject, Subject::Knight(_)) {
                25
            } else {
                50
            })),
            ..absolute()
        };
        let figure = commands.spawn(Text::default()).id();
        commands.spawn((Pin { subject, place: None, figure }, root(Layer::Pins), node)).add_child(figure);
    }
}

fn read(
    (round, board, room, hand): (Res<Round<Crypt>>, Res<Aftermath>, Res<Room>, Res<Hand>),
    knights: Query<&Knight>,
    mut pins: Query<(&mut Pin, &mut BackgroundColor, &mut BorderColor)>,
    mut figures: Query<(&mut Text, &mut TextColor)>,
) {
    for (mut pin, mut background, mut border) in &mut pins {
        let (place, number, colour, is_filled) = match pin.subject {
            Subject::Spikes(cell) => {
                let turns = board.spike_countdown(cell).unwrap_or_default();
                let colour = if turns == 1 { theme::ORANGE } else { theme::WHITE };
                (Some(centre(cell) + ON_SPIKES), turns, colour, turns == 1)
            }
            Subject::Knight(hero) => {
                let stands = board.heroes()[usize::from(hero)].state == HeroState::Standing;
                let place =
                    knights.iter().find(|it| stands && it.hero == hero).map(|it| it.place() + OVER_KNIGHT);
                (place, hero + 1, colour_of(hero, &round.replica, &room), hand.hero == Some(hero))
            }
        };
        pin.place = place;
        background.set_if_neq(BackgroundColor(if is_filled { colour } else { theme::PANEL }));
        border.set_if_neq(BorderColor::all(if is_filled { theme::WHITE } else { colour }));
        if let Ok((mut text, mut ink)) = figures.get_mut(pin.figure) {
            set_text(&mut text, &number.to_string());
            ink.set_if_neq(TextColor(if is_filled { theme::INK } else { colour }));
        }
    }
}

fn place(
    (framing, round, scale): (Res<Framing>, Res<Round<Crypt>>, Res<UiScale>),
    window: Single<&Window, With<PrimaryWindow>>,
    mut pins: Query<(&Pin, &mut Node, &mut Visibility)>,
    mut fonts: Query<&mut TextFont>,
) {
    let pixel = |point| framing.project(point) * window.size() / scale.0;
    let door = centre(round.replica.level().door());
    let width =
        (WIDTH_CELLS * pixel(door).distance(pixel(door + Vec3::X))).clamp(WIDTH_PX.0, WIDTH_PX.1).round();
    for (pin, mut node, mut visibility) in &mut pins {
        set_visible(&mut visibility, pin.place.is_some());
        if let Some(corner) = pin.place.map(|place| pixel(place) - width / 2.0) {
            let (left, top, side) = (px(corner.x), px(corner.y), px(width));
            node.set_if_neq(Node { left, top, width: side, height: side, ..node.clone() });
        }
        if let Ok(font) = fonts.get_mut(pin.figure) {
            font.map_unchanged(|font| &mut font.font_size).set_if_neq(FontSize::Px((0.68 * width).round()));
        }
    }
}

//! The buttons. Those that move lie as their keys do, under the left thumb; the aids are under the right.

use bevy::prelude::*;
use sortie_crypt::{Crypt, CryptReplica, Status};

use super::{CORNER_PX, Layer, MARGIN_PX, absolute, root};
use crate::controls::{Action, ActionButton, Controls, Device};
use crate::crypt::glyphs::Glyphs;
use crate::crypt::hint::{Advice, Hint};
use crate::crypt::input::{Hand, choices, control_for};
use crate::crypt::{GAME, Step};
use crate::round::Room;
use crate::round::Round;
use crate::theme::{self, label};
use crate::ui::{set_text, set_visible};

const GAP_PX: f32 = 6.0;
const BUTTON_PX: Vec2 = Vec2::new((CORNER_PX.x - 2.0 * GAP_PX) / 3.0, (CORNER_PX.y - GAP_PX) / 2.0);
const CAPTION_PX: f32 = 12.0;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(GAME), build)
        .add_systems(Update, (restyle, name_keys, make_way).in_set(Step::Label));
}

/// A corner's buttons.
#[derive(Component)]
struct Pad;

/// One of the crypt's buttons.
#[derive(Component)]
struct Key(Action);

/// The corner of a button, which names its key.
#[derive(Component)]
struct Prompt(Action);

fn button(action: Action, width_px: f32, face: impl Bundle) -> impl Bundle {
    let node = Node {
        width: px(width_px),
        height: px(BUTTON_PX.y),
        flex_direction: FlexDirection::Column,
        align_items: AlignItems::Center,
        justify_content: JustifyContent::Center,
        border: UiRect::all(px(2)).with_bottom(px(4)),
        border_radius: BorderRadius::all(px(10)),
        ..default()
    };
    let corner = Node { left: px(4), top: px(0), ..absolute() };
    let prompt = (Prompt(action), corner, label("", CAPTION_PX, theme::GOLD), TextLayout::no_wrap());
    (Key(action), ActionButton(action), node, children![face, prompt])
}

fn icon(image: ImageNode, side_px: f32) -> impl Bundle {
    (image, Node { width: px(side_px), height: px(side_px), ..default() })
}

fn build(round: Res<Round<Crypt>>, glyphs: Res<Glyphs>, mut commands: Commands) {
    let corner = Node {
        bottom: px(MARGIN_PX),
        // A little slack, so that rounding never wraps a row early.
        width: px(CORNER_PX.x + 1.0),
        flex_wrap: FlexWrap::Wrap,
        column_gap: px(GAP_PX),
        row_gap: px(GAP_PX),
        ..absolute()
    };
    let mover = |action, image, degrees| {
        button(action, BUTTON_PX.x, (icon(image, 32.0), UiTransform::from_rotation(Rot2::degrees(degrees))))
    };
    let (arrow, turn) = (ImageNode::new(glyphs.arrow.clone()), ImageNode::new(glyphs.turn.clone()));
    commands.spawn((
        Pad,
        root(Layer::Panels),
        Node { left: px(MARGIN_PX), ..corner.clone() },
        children![
            mover(Action::TurnLeft, turn.clone().with_flip_x(), 0.0),
            mover(Action::Forward, arrow.clone(), 0.0),
            mover(Action::TurnRight, turn, 0.0),
            mover(Action::Left, arrow.clone(), -90.0),
            mover(Action::Back, arrow.clone(), 180.0),
            mover(Action::Right, arrow, 90.0),
        ],
    ));

    let mut aids = commands.spawn((Pad, root(Layer::Panels), Node { right: px(MARGIN_PX), ..corner }));
    if !round.replica.is_race() {
        aids.with_child(button(
            Action::NextHero,
            CORNER_PX.x,
            label("Next knight", theme::SMALL, theme::WHITE),
        ));
    }
    for (action, glyph, caption) in [
        (Action::Undo, &glyphs.undo, "Undo"),
        (Action::Restart, &glyphs.restart, "Restart"),
        (Action::Hint, &glyphs.lamp, "Hint"),
    ] {
        let face = (
            Node {
                flex_direction: FlexDirection::Column,
                align_items: AlignItems::Center,
                top: px(2),
                ..default()
            },
            children![icon(ImageNode::new(glyph.clone()), 25.0), label(caption, CAPTION_PX, theme::WHITE)],
        );
        aids.with_child(button(action, BUTTON_PX.x, face));
    }
}

/// In a small window the results' own buttons need the room.
fn make_way(room: Res<Room>, mut pads: Query<&mut Visibility, With<Pad>>) {
    pads.iter_mut().for_each(|mut visibility| set_visible(&mut visibility, !room.is_over()));
}

fn is_of_use(action: Action, replica: &CryptReplica) -> bool {
    match action {
        Action::Undo | Action::Restart => replica.undo_command().is_some(),
        Action::NextHero => choices(replica).count() > 1,
        Action::Hint => replica.my_heroes().next().is_some() && replica.board().status() != Status::Won,
        _ => choices(replica).next().is_some() && replica.board().status() == Status::Playing,
    }
}

/// The button to press next: a hint's, or undo after a death.
fn suggested(advice: Option<Advice>, replica: &CryptReplica, hand: &Hand) -> Option<Action> {
    match advice {
        Some(Advice::Play(made)) if hand.hero == Some(made.hero) => control_for(made.action),
        Some(Advice::Play(made)) => {
            choices(replica).any(|hero| hero == made.hero).then_some(Action::NextHero)
        }
        Some(Advice::Undo(_)) => Some(Action::Undo),
        _ => (replica.board().status() == Status::Lost).then_some(Action::Undo),
    }
}

fn restyle(
    (round, hand, hint, controls): (Res<Round<Crypt>>, Res<Hand>, Res<Hint>, Res<Controls>),
    mut keys: Query<(Entity, &Key, &Interaction, &mut BackgroundColor, &mut BorderColor)>,
    children: Query<&Children>,
    mut faces: Query<AnyOf<(&mut ImageNode, &mut TextColor)>>,
) {
    let suggested = suggested(hint.advice(), &round.replica, &hand);
    for (entity, &Key(action), interaction, mut background, mut border) in &mut keys {
        let is_of_use = is_of_use(action, &round.replica);
        let (fill, edge) = match interaction {
            _ if !is_of_use => (theme::PANEL, theme::INK),
            _ if controls.is_held(action) || controls.was_pressed(action) => (theme::SLATE, theme::WHITE),
            _ if suggested == Some(action) => (theme::INK.mix(&theme::GOLD, 0.3), theme::GOLD),
            Interaction::None => (theme::PANEL, theme::SLATE),
            Interaction::Hovered | Interaction::Pressed => (theme::SLATE, theme::SLATE),
        };
        background.set_if_neq(BackgroundColor(fill));
        border.set_if_neq(BorderColor::all(edge));
        let alpha = if is_of_use { 1.0 } else { 0.2 };
        let mut faces = faces.iter_many_mut(children.iter_descendants(entity));
        while let Some((image, text)) = faces.fetch_next() {
            let image = image.map(|it| it.map_unchanged(|image| &mut image.color));
            if let Some(mut colour) = image.or(text.map(|it| it.map_unchanged(|text| &mut text.0))) {
                colour.set_if_neq(colour.with_alpha(alpha));
            }
        }
    }
}

fn name_keys(controls: Res<Controls>, mut prompts: Query<(&Prompt, &mut Text)>) {
    for (&Prompt(action), mut text) in &mut prompts {
        set_text(
            &mut text,
            &if controls.device == Device::Touch { String::new() } else { controls.prompt(action) },
        );
    }
}

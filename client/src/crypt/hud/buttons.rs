//! The on-screen buttons. The movement buttons are at the bottom left, laid out like their keys. Undo,
//! restart, hint and next knight are at the bottom right. A swipe anywhere else is a step. A watcher has none.

use bevy::prelude::*;
use sortie_crypt::{Crypt, CryptReplica, Status};

use super::{HudLayer, HudLayout, absolute, hud_root};
use crate::controls::{Action, ActionButton, Controls, Device, TouchArea};
use crate::crypt::glyphs::Glyphs;
use crate::crypt::hint::{Advice, Hint};
use crate::crypt::input::{HeroInput, control_for, selectable_heroes};
use crate::crypt::{CryptSystems, GAME};
use crate::round::{Room, Round};
use crate::theme::{self, label};
use crate::ui::{set_text, set_visible, whole_window};

const GAP_PX: f32 = 6.0;
const COLUMNS: f32 = 3.0;
const CAPTION_PX: f32 = 12.0;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(GAME), spawn);
    app.add_systems(
        Update,
        (style_buttons, update_key_labels, hide_during_results).in_set(CryptSystems::Overlay),
    );
}

/// The group of buttons in one corner.
#[derive(Component)]
struct ButtonGroup;

/// One of the crypt's buttons, with its action.
#[derive(Component)]
struct CryptButton(Action);

/// The label in a button's corner that names its key.
#[derive(Component)]
struct KeyLabel(Action);

/// A button that takes that many of its group's columns, and one of its two rows.
fn button(action: Action, columns: f32, content: impl Bundle) -> impl Bundle {
    let size = HudLayout::place(move |layout, node| {
        let cell = (layout.corner_px + GAP_PX) / vec2(COLUMNS, 2.0);
        node.width = px(columns * cell.x - GAP_PX);
        node.height = px(cell.y - GAP_PX);
    });
    let node = Node {
        flex_direction: FlexDirection::Column,
        align_items: AlignItems::Center,
        justify_content: JustifyContent::Center,
        border: UiRect::all(px(2)).with_bottom(px(4)),
        border_radius: BorderRadius::all(px(10)),
        ..default()
    };
    let corner = Node { left: px(4), top: px(0), ..absolute() };
    let prompt = (KeyLabel(action), corner, label("", CAPTION_PX, theme::GOLD), TextLayout::no_wrap());
    (CryptButton(action), ActionButton(action), node, size, children![content, prompt])
}

fn icon(image: ImageNode, side_px: f32) -> impl Bundle {
    (image, Node { width: px(side_px), height: px(side_px), ..default() })
}

/// A group of buttons in the bottom corner that `side` picks.
fn group(side: fn(&mut Node) -> &mut Val) -> impl Bundle {
    let node = Node { flex_wrap: FlexWrap::Wrap, column_gap: px(GAP_PX), row_gap: px(GAP_PX), ..absolute() };
    let place = HudLayout::place(move |layout, node| {
        *side(node) = px(layout.margin_px);
        node.bottom = px(layout.margin_px);
        // A little slack, so that rounding never wraps a row early.
        node.width = px(layout.corner_px.x + 1.0);
    });
    (ButtonGroup, hud_root(HudLayer::Panels), node, place)
}

fn spawn(round: Res<Round<Crypt>>, glyphs: Res<Glyphs>, mut commands: Commands) {
    if round.watched.is_some() {
        return;
    }
    commands.spawn((TouchArea::Swipe, hud_root(HudLayer::Badges), whole_window()));
    let move_button = |action, image, degrees| {
        button(action, 1.0, (icon(image, 32.0), UiTransform::from_rotation(Rot2::degrees(degrees))))
    };
    let arrow = ImageNode::new(glyphs.arrow.clone());
    let turn = ImageNode::new(glyphs.turn.clone());
    commands.spawn((
        group(|node| &mut node.left),
        children![
            move_button(Action::TurnLeft, turn.clone().with_flip_x(), 0.0),
            move_button(Action::Forward, arrow.clone(), 0.0),
            move_button(Action::TurnRight, turn, 0.0),
            move_button(Action::Left, arrow.clone(), -90.0),
            move_button(Action::Back, arrow.clone(), 180.0),
            move_button(Action::Right, arrow, 90.0),
        ],
    ));

    let mut right_group = commands.spawn(group(|node| &mut node.right));
    if !round.replica.is_race() {
        right_group.with_child(button(
            Action::NextHero,
            COLUMNS,
            label("Next knight", theme::SMALL, theme::WHITE),
        ));
    }
    for (action, glyph, caption) in [
        (Action::Undo, &glyphs.undo, "Undo"),
        (Action::Restart, &glyphs.restart, "Restart"),
        (Action::Hint, &glyphs.lamp, "Hint"),
    ] {
        let content = (
            Node {
                flex_direction: FlexDirection::Column,
                align_items: AlignItems::Center,
                top: px(2),
                ..default()
            },
            children![icon(ImageNode::new(glyph.clone()), 25.0), label(caption, CAPTION_PX, theme::WHITE)],
        );
        right_group.with_child(button(action, 1.0, content));
    }
}

/// Hides the buttons during the results, whose own buttons need the space in a small window.
fn hide_during_results(room: Res<Room>, mut groups: Query<&mut Visibility, With<ButtonGroup>>) {
    for mut visibility in &mut groups {
        set_visible(&mut visibility, !room.is_over());
    }
}

fn is_enabled(action: Action, replica: &CryptReplica) -> bool {
    match action {
        Action::Undo | Action::Restart => replica.undo_command().is_some(),
        Action::NextHero => selectable_heroes(replica).count() > 1,
        Action::Hint => replica.my_heroes().next().is_some() && replica.board().status() != Status::Won,
        _ => selectable_heroes(replica).next().is_some() && replica.board().status() == Status::Playing,
    }
}

/// The button to highlight: the one that a hint advises, or undo after a death.
fn suggested(advice: Option<Advice>, replica: &CryptReplica, input: &HeroInput) -> Option<Action> {
    match advice {
        Some(Advice::Play(hero_move)) if input.hero == Some(hero_move.hero) => control_for(hero_move.action),
        Some(Advice::Play(hero_move)) => {
            selectable_heroes(replica).any(|hero| hero == hero_move.hero).then_some(Action::NextHero)
        }
        Some(Advice::Undo(_)) => Some(Action::Undo),
        _ => (replica.board().status() == Status::Lost).then_some(Action::Undo),
    }
}

fn style_buttons(
    round: Res<Round<Crypt>>,
    input: Res<HeroInput>,
    hint: Res<Hint>,
    controls: Res<Controls>,
    mut buttons: Query<(Entity, &CryptButton, &Interaction, &mut BackgroundColor, &mut BorderColor)>,
    children: Query<&Children>,
    mut contents: Query<AnyOf<(&mut ImageNode, &mut TextColor)>>,
) {
    let suggested = suggested(hint.advice(), &round.replica, &input);
    for (entity, &CryptButton(action), interaction, mut background, mut border) in &mut buttons {
        let is_enabled = is_enabled(action, &round.replica);
        let (fill, edge) = match interaction {
            _ if !is_enabled => (theme::PANEL, theme::INK),
            _ if controls.is_held(action) || controls.was_pressed(action) => (theme::SLATE, theme::WHITE),
            _ if suggested == Some(action) => (theme::INK.mix(&theme::GOLD, 0.3), theme::GOLD),
            _ if controls.device == Device::Touch => (theme::PANEL, theme::SLATE),
            Interaction::None => (theme::PANEL, theme::SLATE),
            Interaction::Hovered | Interaction::Pressed => (theme::SLATE, theme::SLATE),
        };
        background.set_if_neq(BackgroundColor(fill));
        border.set_if_neq(BorderColor::all(edge));
        let alpha = if is_enabled { 1.0 } else { 0.2 };
        let mut contents = contents.iter_many_mut(children.iter_descendants(entity));
        while let Some((image, text)) = contents.fetch_next() {
            let image = image.map(|component| component.map_unchanged(|image| &mut image.color));
            if let Some(mut colour) =
                image.or(text.map(|component| component.map_unchanged(|text| &mut text.0)))
            {
                colour.set_if_neq(colour.with_alpha(alpha));
            }
        }
    }
}

fn update_key_labels(controls: Res<Controls>, mut prompts: Query<(&KeyLabel, &mut Text)>) {
    for (&KeyLabel(action), mut text) in &mut prompts {
        let key = if controls.device == Device::Touch { String::new() } else { controls.prompt(action) };
        set_text(&mut text, &key);
    }
}

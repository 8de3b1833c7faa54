//! The header: the level's name and idea, the turns against par, and what is left to do.

use bevy::prelude::*;
use sortie_crypt::Crypt;

use super::{HudLayer, HudLayout, absolute, hud_root};
use crate::crypt::ghost::GhostRace;
use crate::crypt::quest::Quest;
use crate::crypt::{CryptSystems, GAME, GHOST_COLOUR, has_relic};
use crate::round::{Room, Round};
use crate::theme::{self, label};
use crate::ui::{Responsive, set_shown, set_text};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(GAME), spawn);
    app.add_systems(Update, (update_header, update_ghost_caption).in_set(CryptSystems::Overlay));
}

#[derive(Component)]
enum HeaderText {
    Turns,
    Objective,
}

/// The line that says what the ghost did, and later who won.
#[derive(Component)]
struct GhostCaption;

/// The name and the idea go beside any toolbar, or under it in a compact layout.
fn place_title(layout: HudLayout, node: &mut Node) {
    let viewport = layout.viewport;
    let corner_px = layout.corner_px.x + layout.margin_px;
    let toolbar = viewport.toolbar_px();
    let indent = if viewport.is_compact() { toolbar.with_x(0.0) } else { toolbar.with_y(0.0) };
    node.left = px(indent.x + 1.5 * layout.margin_px);
    node.top = px(indent.y.max(6.0));
    // A short window gives the room its whole height, so the words keep to the column of the buttons.
    node.right =
        px(if viewport.is_short() { viewport.size.x - corner_px } else { corner_px + layout.margin_px });
}

fn spawn(round: Res<Round<Crypt>>, mut commands: Commands) {
    let level = round.replica.level();
    let small = || Responsive::font(theme::SMALL, theme::SMALL - 2.0);
    let large = Responsive::font(theme::LARGE, theme::BODY - 1.0);
    let medium = Responsive::font(theme::BODY, theme::SMALL - 1.0);
    let place = round
        .replica
        .run()
        .map(|run| (label(format!("Room {} of {}", run.room, run.rooms), theme::BODY, theme::TEAL), medium));
    let name = (label(level.name(), theme::LARGE, theme::WHITE), large);
    let ghost = (GhostCaption, label("", theme::SMALL, GHOST_COLOUR), small());
    let title =
        Node { flex_wrap: FlexWrap::Wrap, align_items: AlignItems::Center, column_gap: px(14), ..default() };
    let column = Node { flex_direction: FlexDirection::Column, ..absolute() };
    commands.spawn((
        hud_root(HudLayer::Panels),
        column.clone(),
        HudLayout::place(place_title),
        children![
            (title, Children::spawn((Spawn(name), SpawnIter(place.into_iter()), Spawn(ghost)))),
            (label(level.idea(), theme::SMALL, theme::SILVER), small())
        ],
    ));
    let par = level.par().map(|par| format!("par {par}")).unwrap_or_default();
    commands.spawn((
        hud_root(HudLayer::Panels),
        theme::panel(column),
        HudLayout::place(|layout, node| {
            node.right = px(layout.margin_px);
            node.top = px(layout.margin_px);
            node.width = px(layout.corner_px.x);
        }),
        children![
            (
                Node { align_items: AlignItems::Center, column_gap: px(8), height: px(28), ..default() },
                children![
                    (label("Turns", theme::SMALL, theme::WHITE), small()),
                    (
                        HeaderText::Turns,
                        label("", theme::LARGE, theme::GOLD),
                        Responsive::font(theme::LARGE, 22.0)
                    ),
                    (label(par, theme::SMALL, theme::SILVER), small())
                ],
            ),
            (HeaderText::Objective, label("", theme::SMALL, theme::SILVER), small()),
        ],
    ));
}

fn update_header(
    round: Res<Round<Crypt>>,
    room: Res<Room>,
    mut texts: Query<(&HeaderText, &mut Text, &mut TextColor)>,
) {
    let board = round.replica.board();
    let is_over_par = board.level().par().is_some_and(|par| board.turns() > par);
    for (kind, mut text, mut colour) in &mut texts {
        let (content, text_colour) = match (kind, board.enemies_left()) {
            (HeaderText::Turns, _) => {
                (board.turns().to_string(), if is_over_par { theme::ORANGE } else { theme::GOLD })
            }
            (HeaderText::Objective, 0) if has_relic(&round.replica) => {
                (Quest::of(&room).last_step.into(), theme::GOLD)
            }
            (HeaderText::Objective, 0) => ("The door is open".into(), theme::TEAL),
            (HeaderText::Objective, 1) => ("1 skeleton left".into(), theme::SILVER),
            (HeaderText::Objective, left) => (format!("{left} skeletons left"), theme::SILVER),
        };
        set_text(&mut text, &content);
        colour.set_if_neq(TextColor(text_colour));
    }
}

fn update_ghost_caption(race: Res<GhostRace>, line: Single<(&mut Text, &mut Node), With<GhostCaption>>) {
    let (mut text, mut node) = line.into_inner();
    let caption = race.caption();
    set_shown(&mut node, caption.is_some());
    set_text(&mut text, &caption.unwrap_or_default());
}

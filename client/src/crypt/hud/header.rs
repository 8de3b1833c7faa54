//! The header: the level's name and idea, the turns against par, and what is left to do.

use bevy::prelude::*;
use sortie_crypt::Crypt;

use super::{CORNER_PX, HudLayer, MARGIN_PX, absolute, hud_root};
use crate::crypt::{CryptSystems, GAME};
use crate::round::Round;
use crate::theme::{self, label};
use crate::ui::set_text;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(GAME), spawn);
    app.add_systems(Update, update_header.in_set(CryptSystems::Overlay));
}

#[derive(Component)]
enum HeaderText {
    Turns,
    Objective,
}

fn spawn(round: Res<Round<Crypt>>, mut commands: Commands) {
    let level = round.replica.level();
    let column = Node { flex_direction: FlexDirection::Column, ..absolute() };
    commands.spawn((
        hud_root(HudLayer::Panels),
        Node {
            left: px(1.5 * MARGIN_PX),
            right: px(CORNER_PX.x + 2.0 * MARGIN_PX),
            top: px(6),
            ..column.clone()
        },
        children![
            label(level.name(), theme::LARGE, theme::WHITE),
            label(level.idea(), theme::SMALL, theme::SILVER)
        ],
    ));
    let par = level.par().map(|par| format!("par {par}")).unwrap_or_default();
    commands.spawn((
        hud_root(HudLayer::Panels),
        theme::panel(Node { right: px(MARGIN_PX), top: px(MARGIN_PX), width: px(CORNER_PX.x), ..column }),
        children![
            (
                Node { align_items: AlignItems::Center, column_gap: px(8), height: px(28), ..default() },
                children![
                    label("Turns", theme::SMALL, theme::WHITE),
                    (HeaderText::Turns, label("", theme::LARGE, theme::GOLD)),
                    label(par, theme::SMALL, theme::SILVER)
                ],
            ),
            (HeaderText::Objective, label("", theme::SMALL, theme::SILVER)),
        ],
    ));
}

fn update_header(round: Res<Round<Crypt>>, mut texts: Query<(&HeaderText, &mut Text, &mut TextColor)>) {
    let board = round.replica.board();
    let is_over_par = board.level().par().is_some_and(|par| board.turns() > par);
    for (kind, mut text, mut colour) in &mut texts {
        let (content, text_colour) = match (kind, board.enemies_left()) {
            (HeaderText::Turns, _) => {
                (board.turns().to_string(), if is_over_par { theme::ORANGE } else { theme::GOLD })
            }
            (HeaderText::Objective, 0) => ("The door is open".into(), theme::TEAL),
            (HeaderText::Objective, 1) => ("1 skeleton left".into(), theme::SILVER),
            (HeaderText::Objective, left) => (format!("{left} skeletons left"), theme::SILVER),
        };
        set_text(&mut text, &content);
        colour.set_if_neq(TextColor(text_colour));
    }
}

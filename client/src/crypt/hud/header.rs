//! The level's name and idea, and the turns against par.

use bevy::prelude::*;
use sortie_crypt::Crypt;

use super::{CORNER_PX, Layer, MARGIN_PX, absolute, root};
use crate::crypt::{GAME, Step};
use crate::round::Round;
use crate::theme::{self, label};
use crate::ui::set_text;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(GAME), build).add_systems(Update, count.in_set(Step::Label));
}

#[derive(Component)]
enum Figure {
    Turns,
    Errand,
}

fn build(round: Res<Round<Crypt>>, mut commands: Commands) {
    let level = round.replica.level();
    let column = Node { flex_direction: FlexDirection::Column, ..absolute() };
    commands.spawn((
        root(Layer::Panels),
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
        root(Layer::Panels),
        theme::panel(Node { right: px(MARGIN_PX), top: px(MARGIN_PX), width: px(CORNER_PX.x), ..column }),
        children![
            (
                Node { align_items: AlignItems::Center, column_gap: px(8), height: px(28), ..default() },
                children![
                    label("Turns", theme::SMALL, theme::WHITE),
                    (Figure::Turns, label("", theme::LARGE, theme::GOLD)),
                    label(par, theme::SMALL, theme::SILVER)
                ],
            ),
            (Figure::Errand, label("", theme::SMALL, theme::SILVER)),
        ],
    ));
}

fn count(round: Res<Round<Crypt>>, mut figures: Query<(&Figure, &mut Text, &mut TextColor)>) {
    let board = round.replica.board();
    let is_over_par = board.level().par().is_some_and(|par| board.turns() > par);
    for (figure, mut text, mut colour) in &mut figures {
        let (words, ink) = match (figure, board.enemies_left()) {
            (Figure::Turns, _) => {
                (board.turns().to_string(), if is_over_par { theme::ORANGE } else { theme::GOLD })
            }
            (Figure::Errand, 0) => ("The door is open".into(), theme::TEAL),
            (Figure::Errand, 1) => ("1 skeleton left".into(), theme::SILVER),
            (Figure::Errand, left) => (format!("{left} skeletons left"), theme::SILVER),
        };
        set_text(&mut text, &words);
        colour.set_if_neq(TextColor(ink));
    }
}

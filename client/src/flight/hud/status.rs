//! The player's score and lives, and in a campaign the party's progress to the goal column.

use bevy::prelude::*;
use sortie_flight::{Flight, Goal, PICK_PRICES};

use super::icons::{Icons, icon};
use super::{HiddenDuringClip, centred_row, hud_root, margin_px};
use crate::flight::frame::FlightFrame;
use crate::flight::{FlightSystems, GAME, InRound, place_name};
use crate::round::Round;
use crate::theme::{self, GOLD, ORANGE, SLATE, TEAL, WHITE, label, panel};
use crate::ui::{Responsive, UiViewport, column, row, set_text};

/// The most icons in a row. If the host sets more lives, or more stars for a bonus, each icon stands for
/// several.
const MAX_PIPS: u32 = 8;
const UNLIT: Color = Color::srgba(1.0, 1.0, 1.0, 0.12);

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(GAME), (spawn_score, spawn_progress));
    app.add_systems(Update, (update_score, update_progress).in_set(InRound).in_set(FlightSystems::Draw));
}

#[derive(Component)]
struct ScoreText;

/// An icon that is lit while the player has more than that many lives, or stars toward the next bonus.
#[derive(Component, Clone, Copy)]
enum Pip {
    Lives(u32),
    StarsTowardBonus(u32),
}

#[derive(Component)]
struct ProgressText;

#[derive(Component)]
struct ProgressBar;

fn spawn_score(round: Res<Round<Flight>>, icons: Res<Icons>, mut commands: Commands) {
    let tuning = round.replica.tuning();
    let pips = |total: u32, kind: fn(u32) -> Pip, image| {
        let pip_count = total.min(MAX_PIPS);
        let size = || {
            Responsive::node(|viewport, node| {
                node.width = px(if viewport.is_compact() { 18 } else { 26 });
                node.height = node.width;
            })
        };
        let pip = |index| (kind(index * total / pip_count), icon(image, 0.0, UNLIT), size());
        (row(4.0), Children::spawn((0..pip_count).map(pip).collect::<Vec<_>>()))
    };
    commands.spawn((
        hud_root(),
        HiddenDuringClip,
        panel(Node { position_type: PositionType::Absolute, ..row(16.0) }),
        Responsive::node(place_score),
        children![
            (
                column(5.0),
                children![
                    pips(tuning.lives.into(), Pip::Lives, &icons.heart),
                    pips(tuning.stars_per_bonus.into(), Pip::StarsTowardBonus, &icons.star),
                ]
            ),
            (ScoreText, label("0", 46.0, GOLD), Responsive::font(46.0, 32.0)),
        ],
    ));
}

/// The score is at the top left, under any toolbar. In a narrow window it is across from the toolbar.
fn place_score(viewport: UiViewport, node: &mut Node) {
    let margin = px(margin_px(viewport));
    (node.left, node.right, node.top) = match viewport.is_narrow() {
        true => (Val::Auto, margin, margin),
        false => (margin, Val::Auto, px(margin_px(viewport).max(viewport.toolbar_px().y))),
    };
}

/// The progress is in the middle of the top edge. In a narrow window it is at the left, under any toolbar.
fn place_progress(viewport: UiViewport, node: &mut Node) {
    let margin_px = margin_px(viewport);
    node.padding.left = px(if viewport.is_narrow() { margin_px } else { 0.0 });
    (node.justify_content, node.top) = match viewport.is_narrow() {
        true => (JustifyContent::Start, px(margin_px.max(viewport.toolbar_px().y))),
        false => (JustifyContent::Center, px(margin_px)),
    };
}

fn spawn_progress(round: Res<Round<Flight>>, mut commands: Commands) {
    if round.replica.goal() != Goal::Campaign {
        return;
    }
    let bar = |width| Node { width, height: px(8), border_radius: BorderRadius::MAX, ..default() };
    commands.spawn((
        centred_row(Val::Auto),
        HiddenDuringClip,
        Responsive::node(place_progress),
        children![(
            panel(Node { align_items: AlignItems::Center, ..column(5.0) }),
            children![
                (ProgressText, label("", theme::SMALL, WHITE), Responsive::font(theme::SMALL, 13.0)),
                (
                    bar(Val::Auto),
                    Responsive::node(
                        |viewport, node| node.width = px(if viewport.is_compact() { 100 } else { 220 })
                    ),
                    BackgroundColor(SLATE),
                    children![(ProgressBar, bar(percent(0)), BackgroundColor(TEAL))]
                ),
            ],
        )],
    ));
}

fn update_score(
    round: Res<Round<Flight>>,
    mut score: Single<&mut Text, With<ScoreText>>,
    mut pips: Query<(&Pip, &mut ImageNode)>,
) {
    let own = &round.view.own.to;
    let tuning = round.replica.tuning();
    set_text(&mut score, &tuning.points(own.stars()).to_string());
    for (pip, mut image) in &mut pips {
        image.color = match *pip {
            Pip::Lives(more_than) if u32::from(own.lives()) > more_than => ORANGE,
            Pip::StarsTowardBonus(more_than)
                if own.stars() % u32::from(tuning.stars_per_bonus) > more_than =>
            {
                GOLD
            }
            Pip::Lives(_) | Pip::StarsTowardBonus(_) => UNLIT,
        };
    }
}

fn update_progress(
    round: Res<Round<Flight>>,
    frame: Res<FlightFrame>,
    mut text: Single<&mut Text, With<ProgressText>>,
    mut bar: Single<&mut Node, With<ProgressBar>>,
) {
    let goal = round.replica.tuning().goal_column;
    let share = 1.0 - round.replica.ahead_m(goal, frame.ticks) / round.replica.ahead_m(goal, 0.0);
    let next_column = frame.next_column.map_or(0, |column| column.number).min(goal);
    let own = &round.view.own.to;
    let next_price = PICK_PRICES.into_iter().find(|&price| price > own.stars()).filter(|_| own.lives() > 0);
    let line = match (round.replica.destination().map(place_name), next_price) {
        (None, _) => format!("Column {next_column} of {goal}"),
        (Some(place), _) if frame.landing.is_some() => format!("Landing at {place}"),
        (Some(_), Some(price)) => format!("Stars to an upgrade: {}", price - own.stars()),
        (Some(place), None) => format!("On to {place}"),
    };
    set_text(&mut text, &line);
    bar.width = percent(100.0 * share.clamp(0.0, 1.0));
}

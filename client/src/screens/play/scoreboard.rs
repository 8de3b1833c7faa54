//! The scoreboard. It is shown on request during a round, and as the round's results afterwards.

use bevy::prelude::*;
use bevy::ui::UiSystems;
use sortie_core::{Outcome, PlayerKind};
use sortie_protocol::Phase;

use super::CurrentRound;
use super::ending::SoloEnding;
use super::records::NewBest;
use crate::audio::Sound;
use crate::controls::{Action, Controls, Device};
use crate::screens::menu::{Menu, PageLayout};
use crate::screens::stack::{Screen, ScreenStack, is_showing};
use crate::screens::ui_root::{UiRoot, ViewModel};
use crate::screens::{ScreenLayer, ScreenSystems};
use crate::session::Room;
use crate::theme::{BODY, GOLD, LARGE, ORANGE, SILVER, SLATE, SMALL, TEAL, WHITE, card};
use crate::ui::{Element, UiViewport, column, row, shortlist, whole_window};

/// This many rows fit the full layout.
const MAX_ROWS: usize = 9;
const ROW_PX: f32 = 26.0;
const ROW_GAP_PX: f32 = 3.0;
/// The height that the rows cannot have in a short window: the rest of the board, and the buttons above or below it.
const SHORT_FRAME_PX: f32 = 188.0;
pub(super) const WIDTH_PX: f32 = 700.0;
/// The board keeps clear of a game's headline above it, and leaves room below for the chat and for buttons.
const ABOVE_PX: f32 = 56.0;
const BELOW_PX: f32 = 112.0;
/// Until it has been laid out, the board is taken to reach below any window.
const UNMEASURED_PX: f32 = 10_000.0;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        Update,
        show_back_button.in_set(ScreenSystems::BuildMenu).run_if(is_showing(Screen::Scoreboard)),
    );
    app.add_systems(Update, open_on_tap.in_set(ScreenSystems::Navigate));
    app.add_systems(Update, (show, play_result_sound).in_set(ScreenSystems::Draw));
    app.init_resource::<ScoreboardBottom>()
        .add_systems(Update, update_visibility.in_set(ScreenSystems::ReadInput));
    app.add_systems(PostUpdate, measure.after(UiSystems::Layout));
}

/// While the scoreboard is shown: how far its lower edge is from the window's top, in the interface's pixels.
#[derive(Resource, Default)]
pub(super) struct ScoreboardBottom(pub(super) Option<f32>);

#[derive(Component, Clone, PartialEq)]
struct ScoreboardCard;

/// Decides whether the scoreboard is shown. It runs before anything is drawn, so that the chat moves aside
/// in the board's first frame.
fn update_visibility(round: CurrentRound, controls: Res<Controls>, mut bottom: ResMut<ScoreboardBottom>) {
    let is_asked_for =
        controls.is_held(Action::Scores) || round.screens.visible() == Some(Screen::Scoreboard);
    let is_shown = round.is_uncovered() && (is_asked_for || round.room.is_over());
    bottom.0 = is_shown.then(|| bottom.0.unwrap_or(UNMEASURED_PX));
}

fn measure(
    card: Single<(&ComputedNode, &UiGlobalTransform), With<ScoreboardCard>>,
    mut bottom: ResMut<ScoreboardBottom>,
) {
    let (node, transform) = *card;
    bottom.0 = Some((transform.translation.y + node.size.y / 2.0) * node.inverse_scale_factor);
}

#[derive(PartialEq)]
struct Scoreboard {
    heading: (String, Color),
    subtitle: String,
    columns: Vec<&'static str>,
    rows: Vec<ScoreRow>,
    footer: String,
    is_new_best: bool,
    viewport: UiViewport,
    /// Whether a menu has buttons or a field under the board.
    is_over_menu: bool,
}

#[derive(PartialEq)]
struct ScoreRow {
    rank: usize,
    name: String,
    colour: Color,
    is_me: bool,
    is_bot: bool,
    figures: Vec<String>,
}

/// A finger would cover the board that it held open, so on a touch screen one tap opens it as a screen.
fn open_on_tap(controls: Res<Controls>, mut screens: ResMut<ScreenStack>) {
    if controls.device == Device::Touch && controls.was_pressed(Action::Scores) && screens.visible().is_none()
    {
        screens.open(Screen::Scoreboard);
    }
}

/// The pause menu opens the scoreboard as a screen, for players who have no key to hold. That screen is one button.
fn show_back_button(mut menu: ResMut<Menu>, mut screens: ResMut<ScreenStack>) {
    menu.begin(PageLayout::Foot, "");
    if menu.back_button("Back") {
        screens.back();
    }
}

fn show(
    round: CurrentRound,
    bottom: Res<ScoreboardBottom>,
    new_best: Res<NewBest>,
    ending: Res<SoloEnding>,
    mut root: UiRoot<Scoreboard>,
) {
    root.show(bottom.0.map(|_| build_scoreboard(&round, new_best.0, &ending)));
}

fn build_scoreboard(round: &CurrentRound, is_new_best: bool, ending: &SoloEnding) -> Scoreboard {
    let room = &*round.room;
    let stage = room.round.and_then(|round| round.stage);
    let [points, first, second] = round.labels.columns;
    let columns = [points, first, second, if stage.is_some() { "Campaign" } else { "" }];
    let standings = room.standings();
    let rows = standings.iter().map(|(member, standing)| {
        let score = standing.score.points;
        let [first, second] = standing.score.tallies;
        let figures = [i64::from(score), first.into(), second.into(), standing.total.into()];
        ScoreRow {
            rank: 1 + standings.iter().take_while(|it| it.1.score.points > score).count(),
            name: member.name.clone(),
            colour: room.colour_of(member.id),
            is_me: member.id == room.me,
            is_bot: member.kind != PlayerKind::Person,
            figures: columns
                .iter()
                .zip(figures)
                .filter(|it| !it.0.is_empty())
                .map(|it| it.1.to_string())
                .collect(),
        }
    });
    let (heading, footer) = match room.phase {
        Phase::Results { outcome, .. } if ending.is_reached() => (verdict(room, outcome), String::new()),
        Phase::Results { outcome, until, .. } => {
            let next = match (stage, outcome) {
                (Some(_), Outcome::Lost) => "Another try",
                (Some((stage, of)), _) if stage < of => "Next stage",
                _ => "Next round",
            };
            (verdict(room, outcome), format!("{next} in {}", round.seconds_until(until).max(1)))
        }
        _ => (("Scores".into(), WHITE), format!("{} in the room", standings.len())),
    };
    Scoreboard {
        heading,
        subtitle: round.subtitle(true),
        columns: columns.into_iter().filter(|it| !it.is_empty()).collect(),
        rows: shortlist(rows, rows_that_fit(*round.viewport), |row| row.is_me),
        footer,
        is_new_best,
        viewport: *round.viewport,
        is_over_menu: round.screens.visible().is_some(),
    }
}

fn rows_that_fit(viewport: UiViewport) -> usize {
    let frame_px = if viewport.is_short() { SHORT_FRAME_PX } else { SHORT_FRAME_PX + BELOW_PX };
    (((viewport.size.y - frame_px) / (ROW_PX + ROW_GAP_PX)) as usize).clamp(1, MAX_ROWS)
}

fn verdict(room: &Room, outcome: Outcome) -> (String, Color) {
    match (outcome, room.standings().as_slice()) {
        (Outcome::Won, _) if room.is_last_stage() => ("Campaign complete!".into(), GOLD),
        (Outcome::Won, _) => ("Victory!".into(), GOLD),
        (Outcome::Lost, _) => ("Defeat".into(), ORANGE),
        (Outcome::TeamWon(team), _) => (format!("{} wins", team.name()), WHITE),
        (Outcome::Drawn, _) => ("A draw".into(), WHITE),
        (Outcome::Ranked, [] | [_]) => ("Round over".into(), WHITE),
        (Outcome::Ranked, [first, second, ..]) if first.1.score.points == second.1.score.points => {
            ("A draw".into(), WHITE)
        }
        (Outcome::Ranked, [(winner, _), ..]) if winner.id == room.me => ("You win!".into(), GOLD),
        (Outcome::Ranked, [(winner, _), ..]) => (format!("{} wins", winner.name), room.colour_of(winner.id)),
    }
}

fn play_result_sound(room: Res<Room>, mut was_over: Local<bool>, mut sounds: MessageWriter<Sound>) {
    if let (Phase::Results { outcome, .. }, false) = (room.phase, *was_over) {
        let points = |player| room.standing(player).map(|it| it.score.points);
        let is_on_top = room.standings().first().is_some_and(|best| points(best.0.id) == points(room.me));
        let has_won = outcome == Outcome::Won || (outcome == Outcome::Ranked && is_on_top);
        sounds.write(Sound::new(if has_won { "win" } else { "lose" }));
    }
    *was_over = room.is_over();
}

impl ViewModel for Scoreboard {
    const LAYER: ScreenLayer = ScreenLayer::Round;

    fn render(&self) -> Element {
        let viewport = self.viewport;
        let (above_px, below_px) = match (viewport.is_short(), self.is_over_menu) {
            (false, _) => (ABOVE_PX, BELOW_PX),
            (true, false) => (ABOVE_PX, 4.0),
            (true, true) => (4.0, ABOVE_PX),
        };
        let padding = UiRect::horizontal(px(6)).with_top(px(above_px)).with_bottom(px(below_px));
        let (heading, colour) = &self.heading;
        let heading_size = match heading.chars().count() {
            _ if viewport.is_compact() => LARGE * 0.8,
            19.. => LARGE * 0.9,
            _ => LARGE * 1.3,
        };
        let name_size = if viewport.is_narrow() { SMALL - 4.0 } else { SMALL - 1.0 };
        let column_names = Element::new(Node { padding: UiRect::right(px(10)), ..row(8.0) })
            .child(name_cell())
            .children(self.columns.iter().map(|name| figure_cell(name, name_size, SILVER, viewport)));
        let footer = Element::new(Node { justify_content: JustifyContent::SpaceBetween, ..row(8.0) })
            .child(Element::word(if self.is_new_best { "A new best!" } else { "" }, BODY, GOLD))
            .child(Element::word(&self.footer, BODY - 2.0, SILVER));
        let card = Element::new((ScoreboardCard, card(WIDTH_PX, viewport.is_compact())))
            .child(Element::word(heading, heading_size, *colour).clipped())
            .child(Element::word(&self.subtitle, SMALL, TEAL).clipped())
            .child(column_names)
            .child(
                Element::new(column(ROW_GAP_PX)).children(self.rows.iter().map(|row| row.render(viewport))),
            )
            .child(footer);
        Element::new(Node { padding, ..whole_window() }).child(card)
    }
}

impl ScoreRow {
    fn render(&self, viewport: UiViewport) -> Element {
        let node = Node {
            height: px(ROW_PX),
            padding: UiRect::horizontal(px(10)),
            border_radius: BorderRadius::all(px(6)),
            ..row(8.0)
        };
        let background = if self.is_me { SLATE.lighter(0.02) } else { SLATE.with_alpha(0.35) };
        let rank =
            Element::word(self.rank.to_string(), BODY - 2.0, if self.rank == 1 { GOLD } else { SILVER })
                .with(Node { width: px(26), flex_shrink: 0.0, ..default() });
        let tag = match (self.is_me, self.is_bot) {
            (true, _) => "you",
            (false, true) => "bot",
            (false, false) => "",
        };
        let name = name_cell()
            .child(Element::word(&self.name, BODY - 2.0, self.colour).clipped())
            .child(Element::word(tag, SMALL - 2.0, SILVER));
        Element::new((node, BackgroundColor(background)))
            .child(rank)
            .child(name)
            .children(self.figures.iter().map(|figure| figure_cell(figure, BODY - 2.0, WHITE, viewport)))
    }
}

/// The cell that takes all the width that the others leave.
fn name_cell() -> Element {
    Element::new(Node { flex_grow: 1.0, flex_basis: px(0), min_width: px(0), ..row(8.0) })
}

fn figure_cell(text: &str, size: f32, colour: Color, viewport: UiViewport) -> Element {
    let width = px(if viewport.is_narrow() { 44 } else { 76 });
    let node = Node { width, flex_shrink: 0.0, justify_content: JustifyContent::End, ..default() };
    Element::new(node).child(Element::word(text, size, colour))
}

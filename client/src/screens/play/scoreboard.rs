//! The standings: on request during a round, and as its results after it.

use bevy::prelude::*;
use bevy::ui::UiSystems;
use sortie_core::{Outcome, PlayerKind};
use sortie_protocol::Phase;

use super::Playing;
use super::ending::Ending;
use super::records::NewBest;
use crate::audio::Sound;
use crate::controls::{Action, Controls};
use crate::screens::canvas::{Canvas, Drawing};
use crate::screens::menu::{Frame, Menu};
use crate::screens::trail::{Screen, Trail, on};
use crate::screens::{Layer, Step};
use crate::session::Room;
use crate::theme::{BODY, GOLD, LARGE, ORANGE, SILVER, SLATE, SMALL, TEAL, WHITE, card, word};
use crate::ui::{clipped, column, row, shortlist, whole_window};

/// As many as fit the smallest window.
const MAX_LINES: usize = 9;
pub(super) const WIDTH_PX: f32 = 700.0;
/// The board keeps clear of a game's headline above it, and leaves room below for the chat and for buttons.
const ABOVE_PX: f32 = 56.0;
const BELOW_PX: f32 = 112.0;
/// Until it has been laid out, the board is taken to reach below any window.
const UNMEASURED_PX: f32 = 10_000.0;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, hold_open.in_set(Step::Declare).run_if(on(Screen::Scoreboard)));
    app.add_systems(Update, (show, sound_result).in_set(Step::Draw));
    app.init_resource::<BoardBottom>().add_systems(Update, decide.in_set(Step::Listen));
    app.add_systems(PostUpdate, measure.after(UiSystems::Layout));
}

/// While the scoreboard is shown: how far its lower edge is from the window's top, in the interface's pixels.
#[derive(Resource, Default)]
pub(super) struct BoardBottom(pub(super) Option<f32>);

#[derive(Component)]
struct BoardCard;

/// It runs before any screen is drawn, so that the chat makes way in the board's first frame.
fn decide(playing: Playing, controls: Res<Controls>, mut bottom: ResMut<BoardBottom>) {
    let is_asked_for = controls.is_held(Action::Scores) || playing.trail.seen() == Some(Screen::Scoreboard);
    let is_shown = playing.is_in_view() && (is_asked_for || playing.room.is_over());
    bottom.0 = is_shown.then(|| bottom.0.unwrap_or(UNMEASURED_PX));
}

fn measure(
    card: Single<(&ComputedNode, &UiGlobalTransform), With<BoardCard>>,
    mut bottom: ResMut<BoardBottom>,
) {
    let (node, place) = *card;
    bottom.0 = Some((place.translation.y + node.size.y / 2.0) * node.inverse_scale_factor);
}

#[derive(Component, PartialEq)]
struct Board {
    heading: (String, Color),
    whereabouts: String,
    columns: Vec<&'static str>,
    lines: Vec<Line>,
    footer: String,
    is_new_best: bool,
}

#[derive(PartialEq)]
struct Line {
    rank: usize,
    name: String,
    colour: Color,
    is_me: bool,
    is_bot: bool,
    figures: Vec<String>,
}

/// The pause menu opens it for those who have no key to hold.
fn hold_open(mut menu: ResMut<Menu>, mut trail: ResMut<Trail>) {
    menu.begin(Frame::Foot, "");
    if menu.way_back("Back") {
        trail.back();
    }
}

fn show(
    playing: Playing,
    bottom: Res<BoardBottom>,
    new_best: Res<NewBest>,
    ending: Res<Ending>,
    mut canvas: Canvas<Board>,
) {
    canvas.show(bottom.0.map(|_| board(&playing, new_best.0, &ending)));
}

fn board(playing: &Playing, is_new_best: bool, ending: &Ending) -> Board {
    let (room, stage) = (&*playing.room, playing.room.round.and_then(|round| round.stage));
    let [points, first, second] = playing.legend.columns;
    let columns = [points, first, second, if stage.is_some() { "Campaign" } else { "" }];
    let standings = room.standings();
    let lines = standings.iter().map(|(member, standing)| {
        let (score, [first, second]) = (standing.score.points, standing.score.tallies);
        let figures = [i64::from(score), first.into(), second.into(), standing.total.into()];
        Line {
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
            (verdict(room, outcome), format!("{next} in {}", playing.seconds_until(until).max(1)))
        }
        _ => (("Scores".into(), WHITE), format!("{} in the room", standings.len())),
    };
    Board {
        heading,
        whereabouts: playing.whereabouts(true),
        columns: columns.into_iter().filter(|it| !it.is_empty()).collect(),
        lines: shortlist(lines, MAX_LINES, |line| line.is_me),
        footer,
        is_new_best,
    }
}

fn verdict(room: &Room, outcome: Outcome) -> (String, Color) {
    match (outcome, room.standings().as_slice()) {
        (Outcome::Won, _) if room.is_last_stage() => ("Campaign complete!".into(), GOLD),
        (Outcome::Won, _) => ("Victory!".into(), GOLD),
        (Outcome::Lost, _) => ("Defeat".into(), ORANGE),
        (Outcome::Ranked, [] | [_]) => ("Round over".into(), WHITE),
        (Outcome::Ranked, [first, second, ..]) if first.1.score.points == second.1.score.points => {
            ("A draw".into(), WHITE)
        }
        (Outcome::Ranked, [(winner, _), ..]) if winner.id == room.me => ("You win!".into(), GOLD),
        (Outcome::Ranked, [(winner, _), ..]) => (format!("{} wins", winner.name), room.colour_of(winner.id)),
    }
}

fn sound_result(room: Res<Room>, mut was_over: Local<bool>, mut sounds: MessageWriter<Sound>) {
    if let (Phase::Results { outcome, .. }, false) = (room.phase, *was_over) {
        let points = |player| room.standing(player).map(|it| it.score.points);
        let is_on_top = room.standings().first().is_some_and(|best| points(best.0.id) == points(room.me));
        let has_won = outcome == Outcome::Won || (outcome == Outcome::Ranked && is_on_top);
        sounds.write(Sound::new(if has_won { "win" } else { "lose" }));
    }
    *was_over = room.is_over();
}

impl Drawing for Board {
    const LAYER: Layer = Layer::Round;

    fn draw(&self, root: &mut EntityCommands) {
        let padding = UiRect::top(px(ABOVE_PX)).with_bottom(px(BELOW_PX));
        root.insert(Node { padding, ..whole_window() }).with_children(|root| {
            root.spawn((BoardCard, card(WIDTH_PX))).with_children(|card| {
                let (heading, colour) = &self.heading;
                let size = if heading.chars().count() > 18 { LARGE * 0.9 } else { LARGE * 1.3 };
                card.spawn(clipped(word(heading, size, *colour)));
                card.spawn(clipped(word(&self.whereabouts, SMALL, TEAL)));
                card.spawn(Node { padding: UiRect::right(px(10)), ..row(8.0) }).with_children(|head| {
                    head.spawn(stretch());
                    self.columns.iter().for_each(|name| _ = head.spawn(cell(name, SMALL - 1.0, SILVER)));
                });
                card.spawn(column(3.0)).with_children(|table| {
                    for line in &self.lines {
                        line.spawn(table);
                    }
                });
                let best = word(if self.is_new_best { "A new best!" } else { "" }, BODY, GOLD);
                let foot = Node { justify_content: JustifyContent::SpaceBetween, ..row(8.0) };
                card.spawn((foot, children![best, word(&self.footer, BODY - 2.0, SILVER)]));
            });
        });
    }
}

impl Line {
    fn spawn(&self, card: &mut ChildSpawnerCommands) {
        let node = Node {
            height: px(26),
            padding: UiRect::horizontal(px(10)),
            border_radius: BorderRadius::all(px(6)),
            ..row(8.0)
        };
        let ground = if self.is_me { SLATE.lighter(0.02) } else { SLATE.with_alpha(0.35) };
        card.spawn((node, BackgroundColor(ground))).with_children(|line| {
            let rank = word(&self.rank.to_string(), BODY - 2.0, if self.rank == 1 { GOLD } else { SILVER });
            line.spawn((Node { width: px(26), flex_shrink: 0.0, ..default() }, rank));
            let tag = word(
                if self.is_me {
                    "you"
                } else if self.is_bot {
                    "bot"
                } else {
                    ""
                },
                SMALL - 2.0,
                SILVER,
            );
            line.spawn((stretch(), children![clipped(word(&self.name, BODY - 2.0, self.colour)), tag]));
            self.figures.iter().for_each(|figure| _ = line.spawn(cell(figure, BODY - 2.0, WHITE)));
        });
    }
}

fn stretch() -> Node {
    Node { flex_grow: 1.0, flex_basis: px(0), min_width: px(0), ..row(8.0) }
}

fn cell(text: &str, size: f32, colour: Color) -> impl Bundle + use<> {
    let node = Node { width: px(76), flex_shrink: 0.0, justify_content: JustifyContent::End, ..default() };
    (node, children![word(text, size, colour)])
}

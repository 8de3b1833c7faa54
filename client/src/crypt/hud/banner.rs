//! The one thing that the player most needs to be told: a death, a hint, news, or the controls.

use bevy::prelude::*;
use sortie_crypt::{
    Action as Deed, Board, Crypt, CryptReplica, Death, Direction, Effect, HeroState, Move, Status,
};

use super::{CORNER_PX, Layer, MARGIN_PX, absolute, root};
use crate::controls::{Action, Controls, Device};
use crate::crypt::aftermath::Aftermath;
use crate::crypt::hint::{Advice, Hint};
use crate::crypt::input::choices;
use crate::crypt::{GAME, Step};
use crate::round::Room;
use crate::round::{GameEffect, Round};
use crate::theme::{self, label};
use crate::ui::{set_shown, set_text};

const NEWS_S: f32 = 3.0;
/// The controls are shown until the board is this many turns on.
const LESSON_TURNS: u32 = 4;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(GAME), build).add_systems(Update, (hear, tell).chain().in_set(Step::Label));
}

#[derive(Component, Default)]
struct Banner {
    news: String,
    news_left_s: f32,
}

#[derive(Component)]
struct Plaque;

#[derive(Component)]
enum Part {
    Headline,
    Detail,
}

struct Notice {
    headline: String,
    detail: String,
    colour: Color,
}

impl Notice {
    fn new(headline: impl Into<String>, detail: impl Into<String>, colour: Color) -> Self {
        Self { headline: headline.into(), detail: detail.into(), colour }
    }
}

fn build(mut commands: Commands) {
    let plaque = Node {
        flex_direction: FlexDirection::Column,
        align_items: AlignItems::Center,
        border: UiRect::all(px(2)),
        ..default()
    };
    let inset = px(CORNER_PX.x + 2.0 * MARGIN_PX);
    let centred = TextLayout::justify(Justify::Center);
    commands.spawn((
        Banner::default(),
        root(Layer::Panels),
        Node {
            left: inset,
            right: inset,
            bottom: px(MARGIN_PX),
            justify_content: JustifyContent::Center,
            ..absolute()
        },
        children![(
            Plaque,
            theme::panel(plaque),
            children![
                (Part::Headline, label("", theme::BODY, theme::WHITE), centred),
                (Part::Detail, label("", theme::SMALL, theme::SILVER), centred),
            ],
        )],
    ));
}

fn hear(
    (room, time): (Res<Room>, Res<Time>),
    mut happened: MessageReader<GameEffect<Crypt>>,
    mut banner: Single<&mut Banner>,
) {
    banner.news_left_s -= time.delta_secs();
    for happened in happened.read() {
        let of = |player, deed| (player != room.me).then(|| format!("{} {deed}", room.name_of(player)));
        let news = match happened.effect {
            Effect::Undone { by } => of(by, "undid a turn"),
            Effect::Restarted { by } => of(by, "restarted the level"),
            Effect::Hinted { by } => of(by, "took a hint"),
            Effect::Finished { player } => of(player, "is out"),
            Effect::Refused => Some("The board changed before your move".into()),
            _ => None,
        };
        if let Some(news) = news {
            **banner = Banner { news, news_left_s: NEWS_S };
        }
    }
}

fn obituary(board: &Board) -> Option<String> {
    (1..).zip(board.heroes()).find_map(|(number, hero)| {
        let HeroState::Dead(death) = hero.state else { return None };
        let who = if board.heroes().len() == 1 { "You".into() } else { format!("Knight {number}") };
        Some(match death {
            Death::Fall => format!("{who} fell with the floor"),
            Death::Spikes => format!("{who} died on the spikes"),
            Death::Skeleton(_) => format!("{who} died beside a wooden skeleton"),
        })
    })
}

fn ways_back(controls: &Controls) -> String {
    let [undo, restart] = [Action::Undo, Action::Restart].map(|action| controls.prompt(action));
    match controls.device {
        Device::Touch => "Undo the turn, or restart".into(),
        Device::Keyboard | Device::Gamepad => format!("Undo with {undo}, or restart with {restart}"),
    }
}

fn wording(made: Move, board: &Board) -> String {
    let deed = match made.action {
        Deed::Step(Direction::North) => "go up",
        Deed::Step(Direction::East) => "go right",
        Deed::Step(Direction::South) => "go down",
        Deed::Step(Direction::West) => "go left",
        Deed::Left => "turn anticlockwise",
        Deed::Right => "turn clockwise",
    };
    if board.heroes().len() == 1 {
        format!("Hint: {deed}")
    } else {
        format!("Hint: knight {}, {deed}", made.hero + 1)
    }
}

fn counsel(advice: Advice, board: &Board) -> Notice {
    let (headline, detail) = match advice {
        Advice::Thinking => ("Looking for a way out…".into(), ""),
        Advice::Play(made) => (wording(made, board), ""),
        Advice::Undo(1) => ("Hint: undo 1 turn".into(), "There is no way out from here"),
        Advice::Undo(turns) => (format!("Hint: undo {turns} turns"), "There is no way out from here"),
        Advice::Unsolvable => ("This level cannot be won".into(), ""),
        Advice::TooLarge => ("No hint".into(), "This level has too many positions to search"),
    };
    Notice::new(headline, detail, theme::GOLD)
}

fn lesson(replica: &CryptReplica, controls: &Controls) -> Notice {
    let keys = |actions: &[Action]| {
        let mut prompts: Vec<_> = actions.iter().map(|&action| controls.prompt(action)).collect();
        prompts.dedup();
        prompts.join(" ")
    };
    let headline = match controls.device {
        Device::Keyboard => format!(
            "Step with {}, turn with {}",
            keys(&[Action::Forward, Action::Left, Action::Back, Action::Right]),
            keys(&[Action::TurnLeft, Action::TurnRight])
        ),
        Device::Gamepad | Device::Touch => "Straight arrows step, curved ones turn".into(),
    };
    let detail = match (choices(replica).count(), controls.device) {
        (2.., Device::Touch) => "Next knight picks whom you move".into(),
        (2.., _) => format!("{} picks your next knight", keys(&[Action::NextHero])),
        _ if replica.board().door_is_open() => "Reach the glowing door".into(),
        _ => "Walk your sword's point into a skeleton to slay it".to_owned(),
    };
    Notice::new(headline, detail, theme::WHITE)
}

fn most_pressing(
    replica: &CryptReplica,
    seen: &Board,
    news: Option<&str>,
    controls: &Controls,
) -> Option<Notice> {
    let is_watching = replica.my_heroes().next().is_none();
    if let Some(obituary) = obituary(seen) {
        Some(Notice::new(
            obituary,
            if is_watching { String::new() } else { ways_back(controls) },
            theme::ORANGE,
        ))
    } else if let Some(news) = news {
        Some(Notice::new(news, "", theme::WHITE))
    } else if is_watching {
        Some(Notice::new("Watching", "Every knight is taken", theme::SILVER))
    } else if choices(replica).next().is_none() {
        let is_awaiting =
            seen.status() != Status::Won || replica.standings().iter().any(|it| it.1.finished.is_none());
        is_awaiting.then(|| Notice::new("You are out", "Waiting for the others", theme::TEAL))
    } else {
        (seen.turns() < LESSON_TURNS).then(|| lesson(replica, controls))
    }
}

fn tell(
    (round, aftermath, hint): (Res<Round<Crypt>>, Res<Aftermath>, Res<Hint>),
    (room, controls, banner): (Res<Room>, Res<Controls>, Single<&Banner>),
    mut plaque: Single<(&mut Node, &mut BorderColor), With<Plaque>>,
    mut parts: Query<(&Part, &mut Text, &mut TextColor, &mut Node), Without<Plaque>>,
) {
    let news = (banner.news_left_s > 0.0).then_some(banner.news.as_str());
    let notice = hint
        .advice()
        .map(|advice| counsel(advice, &aftermath))
        .or_else(|| most_pressing(&round.replica, &aftermath, news, &controls))
        .filter(|_| !room.is_over());
    set_shown(&mut plaque.0, notice.is_some());
    let Some(notice) = notice else { return };
    let is_plain = notice.colour == theme::WHITE;
    plaque.1.set_if_neq(BorderColor::all(if is_plain { theme::SLATE } else { notice.colour }));
    for (part, mut text, mut colour, mut node) in &mut parts {
        let (words, ink) = match part {
            Part::Headline => (&notice.headline, notice.colour),
            Part::Detail => (&notice.detail, theme::SILVER),
        };
        set_text(&mut text, words);
        colour.set_if_neq(TextColor(ink));
        set_shown(&mut node, !words.is_empty());
    }
}

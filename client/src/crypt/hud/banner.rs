//! The banner at the bottom of the screen. It shows the most important of: a hint, a death, news of another
//! player, the offer of a hint, and the controls. A watcher is told only what happens to the followed player's board.

use bevy::prelude::*;
use sortie_crypt::{
    Action as HeroAction, Board, Crypt, CryptReplica, Death, Direction, Effect, HeroState, Move, Status,
};

use super::{HudLayer, HudLayout, absolute, hud_root};
use crate::controls::{Action, Controls, Device};
use crate::crypt::delayed_board::DelayedBoard;
use crate::crypt::hint::{Advice, Hint};
use crate::crypt::input::selectable_heroes;
use crate::crypt::quest::Quest;
use crate::crypt::{CryptSystems, GAME, has_relic};
use crate::easing_clock::EasingClock;
use crate::round::{GameEffect, Room, Round};
use crate::theme::{self, label};
use crate::ui::{Responsive, set_shown, set_text};

const NEWS_S: f32 = 3.0;
/// The controls are shown until this many turns have been played.
const TUTORIAL_TURNS: u32 = 4;
/// After this long in one room, the banner says how to get a hint.
const STUCK_S: f32 = 45.0;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(GAME), spawn);
    app.add_systems(
        Update,
        (collect_news, choose_notice.pipe(show_notice)).chain().in_set(CryptSystems::Overlay),
    );
}

/// The banner's root node, with the latest news and how much longer it is shown.
#[derive(Component, Default)]
struct CryptBanner {
    news: String,
    news_left_s: f32,
    /// For how long the room has been in play.
    played_s: f32,
}

#[derive(Component)]
struct BannerPanel;

#[derive(Component)]
enum BannerLine {
    Headline,
    Detail,
}

/// What the banner says.
struct BannerNotice {
    headline: String,
    detail: String,
    colour: Color,
}

impl BannerNotice {
    fn new(headline: impl Into<String>, detail: impl Into<String>, colour: Color) -> Self {
        Self { headline: headline.into(), detail: detail.into(), colour }
    }
}

fn spawn(round: Res<Round<Crypt>>, mut commands: Commands) {
    let has_buttons = round.watched.is_none();
    let panel = Node {
        flex_direction: FlexDirection::Column,
        align_items: AlignItems::Center,
        border: UiRect::all(px(2)),
        ..default()
    };
    // The banner is between the groups of buttons, or above them in a narrow window.
    let place = HudLayout::place(move |layout, node| {
        let taken = if has_buttons { layout.corner_px + layout.margin_px } else { Vec2::ZERO };
        let inset = if layout.viewport.is_narrow() { taken.with_x(0.0) } else { taken.with_y(0.0) };
        node.left = px(inset.x + layout.margin_px);
        node.right = node.left;
        node.bottom = px(inset.y + layout.margin_px + layout.viewport.bar_px);
    });
    let centred = TextLayout::justify(Justify::Center);
    commands.spawn((
        CryptBanner::default(),
        hud_root(HudLayer::Panels),
        Node { justify_content: JustifyContent::Center, ..absolute() },
        place,
        children![(
            BannerPanel,
            theme::panel(panel),
            children![
                (
                    BannerLine::Headline,
                    label("", theme::BODY, theme::WHITE),
                    Responsive::font(theme::BODY, theme::SMALL),
                    centred
                ),
                (
                    BannerLine::Detail,
                    label("", theme::SMALL, theme::SILVER),
                    Responsive::font(theme::SMALL, theme::SMALL - 2.0),
                    centred
                ),
            ],
        )],
    ));
}

/// Turns what other players do, and the server's refusals, into news.
fn collect_news(
    round: Res<Round<Crypt>>,
    room: Res<Room>,
    clock: Res<EasingClock>,
    mut game_effects: MessageReader<GameEffect<Crypt>>,
    mut banner: Single<&mut CryptBanner>,
) {
    banner.news_left_s -= clock.delta_s;
    if room.is_playing() {
        banner.played_s += clock.delta_s;
    }
    for message in game_effects.read() {
        let describe = |player, what| {
            (player != room.me || round.watched.is_some()).then(|| format!("{} {what}", room.name_of(player)))
        };
        let news = match message.effect {
            Effect::Undone { by } => describe(by, "undid a turn"),
            Effect::Restarted { by } => describe(by, "restarted the level"),
            Effect::Hinted { by } => describe(by, "took a hint"),
            Effect::Finished { player } => describe(player, "is out"),
            Effect::Refused if round.watched.is_none() => Some("The board changed before your move".into()),
            _ => None,
        };
        if let Some(news) = news {
            banner.news = news;
            banner.news_left_s = NEWS_S;
        }
    }
}

/// Says how the first dead hero died, if there is one. `lone_hero` is what to call a board's only hero.
fn death_message(board: &Board, lone_hero: &str) -> Option<String> {
    (1..).zip(board.heroes()).find_map(|(number, hero)| {
        let HeroState::Dead(death) = hero.state else { return None };
        let who = if board.heroes().len() == 1 { lone_hero.into() } else { format!("Knight {number}") };
        Some(match death {
            Death::Fall => format!("{who} fell with the floor"),
            Death::Spikes => format!("{who} died on the spikes"),
            Death::Skeleton(_) => format!("{who} died beside a wooden skeleton"),
        })
    })
}

fn undo_prompt(controls: &Controls) -> String {
    let [undo, restart] = [Action::Undo, Action::Restart].map(|action| controls.prompt(action));
    match controls.device {
        Device::Touch => "Undo the turn, or restart".into(),
        Device::Keyboard | Device::Gamepad => format!("Undo with {undo}, or restart with {restart}"),
    }
}

fn describe_move(hero_move: Move, board: &Board) -> String {
    let instruction = match hero_move.action {
        HeroAction::Step(Direction::North) => "go up",
        HeroAction::Step(Direction::East) => "go right",
        HeroAction::Step(Direction::South) => "go down",
        HeroAction::Step(Direction::West) => "go left",
        HeroAction::Left => "turn anticlockwise",
        HeroAction::Right => "turn clockwise",
    };
    if board.heroes().len() == 1 {
        format!("Hint: {instruction}")
    } else {
        format!("Hint: knight {}, {instruction}", hero_move.hero + 1)
    }
}

fn hint_notice(advice: Advice, board: &Board) -> BannerNotice {
    let (headline, detail) = match advice {
        Advice::Thinking => ("Looking for a way out…".into(), ""),
        Advice::Play(hero_move) => (describe_move(hero_move, board), ""),
        Advice::Undo(1) => ("Hint: undo 1 turn".into(), "There is no way out from here"),
        Advice::Undo(turns) => (format!("Hint: undo {turns} turns"), "There is no way out from here"),
        Advice::Unsolvable => ("This level cannot be won".into(), ""),
        Advice::TooLarge => ("No hint".into(), "This level has too many positions to search"),
    };
    BannerNotice::new(headline, detail, theme::GOLD)
}

fn tutorial_notice(replica: &CryptReplica, room: &Room, controls: &Controls) -> BannerNotice {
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
        Device::Gamepad => "Straight arrows step, curved ones turn".into(),
        Device::Touch => "Swipe to step; curved arrows turn".into(),
    };
    let detail = match (selectable_heroes(replica).count(), controls.device) {
        (2.., Device::Touch) => "Next knight picks whom you move".into(),
        (2.., _) => format!("{} picks your next knight", keys(&[Action::NextHero])),
        _ if replica.board().door_is_open() && has_relic(replica) => Quest::of(room).last_step.into(),
        _ if replica.board().door_is_open() => "Reach the glowing door".into(),
        _ => "Walk your sword's point into a skeleton to slay it".to_owned(),
    };
    BannerNotice::new(headline, detail, theme::WHITE)
}

fn stuck_notice(controls: &Controls) -> BannerNotice {
    let headline = match controls.device {
        Device::Touch => "Stuck? Hint shows the next move".into(),
        Device::Keyboard | Device::Gamepad => {
            format!("Stuck? {} shows the next move", controls.prompt(Action::Hint))
        }
    };
    BannerNotice::new(headline, "Take as many hints as you need", theme::WHITE)
}

/// The most important notice other than a hint.
fn status_notice(
    replica: &CryptReplica,
    delayed_board: &Board,
    banner: &CryptBanner,
    room: &Room,
    controls: &Controls,
) -> Option<BannerNotice> {
    let is_partners = |hero| replica.holder(hero).is_some_and(|it| it.takes_help && it.player != room.me);
    let is_away = replica.my_heroes().next().is_none();
    if let Some(death_message) = death_message(delayed_board, "You") {
        let detail = if is_away { String::new() } else { undo_prompt(controls) };
        Some(BannerNotice::new(death_message, detail, theme::ORANGE))
    } else if banner.news_left_s > 0.0 {
        Some(BannerNotice::new(&banner.news, "", theme::WHITE))
    } else if is_away {
        Some(BannerNotice::new("You are away", "Press any key to take a knight again", theme::SILVER))
    } else if selectable_heroes(replica).next().is_none() {
        let is_awaiting = delayed_board.status() != Status::Won
            || replica.standings().iter().any(|(_, progress)| progress.finished.is_none());
        is_awaiting.then(|| BannerNotice::new("You are out", "Waiting for the others", theme::TEAL))
    } else if selectable_heroes(replica).all(is_partners) {
        Some(BannerNotice::new("Lend a hand", "You may now move the knights who are still in", theme::TEAL))
    } else if banner.played_s >= STUCK_S && !replica.hinted() {
        Some(stuck_notice(controls))
    } else {
        (delayed_board.turns() < TUTORIAL_TURNS).then(|| tutorial_notice(replica, room, controls))
    }
}

/// The notice for a watcher who follows the player of that name.
fn watcher_notice(delayed_board: &Board, banner: &CryptBanner, name: &str) -> Option<BannerNotice> {
    if let Some(death_message) = death_message(delayed_board, name) {
        Some(BannerNotice::new(death_message, "", theme::ORANGE))
    } else if banner.news_left_s > 0.0 {
        Some(BannerNotice::new(&banner.news, "", theme::WHITE))
    } else {
        (delayed_board.status() == Status::Won)
            .then(|| BannerNotice::new(format!("{name} is out"), "", theme::TEAL))
    }
}

fn choose_notice(
    round: Res<Round<Crypt>>,
    delayed_board: Res<DelayedBoard>,
    hint: Res<Hint>,
    room: Res<Room>,
    controls: Res<Controls>,
    banner: Single<&CryptBanner>,
) -> Option<BannerNotice> {
    let notice = match hint.advice() {
        _ if round.watched.is_some() => watcher_notice(&delayed_board, &banner, room.name_of(round.seat)),
        Some(advice) => Some(hint_notice(advice, &delayed_board)),
        None => status_notice(&round.replica, &delayed_board, &banner, &room, &controls),
    };
    notice.filter(|_| !room.is_over() && round.replica.leaves_at().is_none())
}

/// Shows the notice in the banner, or hides the banner if there is none.
fn show_notice(
    In(notice): In<Option<BannerNotice>>,
    panel: Single<(&mut Node, &mut BorderColor), With<BannerPanel>>,
    mut lines: Query<(&BannerLine, &mut Text, &mut TextColor, &mut Node), Without<BannerPanel>>,
) {
    let (mut panel_node, mut border) = panel.into_inner();
    set_shown(&mut panel_node, notice.is_some());
    let Some(notice) = notice else { return };
    let is_plain = notice.colour == theme::WHITE;
    border.set_if_neq(BorderColor::all(if is_plain { theme::SLATE } else { notice.colour }));
    for (line, mut text, mut colour, mut node) in &mut lines {
        let (content, text_colour) = match line {
            BannerLine::Headline => (&notice.headline, notice.colour),
            BannerLine::Detail => (&notice.detail, theme::SILVER),
        };
        set_text(&mut text, content);
        colour.set_if_neq(TextColor(text_colour));
        set_shown(&mut node, !content.is_empty());
    }
}

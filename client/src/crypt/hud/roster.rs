//! The race's standings and deadline, or who holds which hero.

use bevy::prelude::*;
use sortie_core::TICK_HZ;
use sortie_crypt::{Crypt, CryptReplica, HeroState, Progress, Status};

use super::{CORNER_PX, HEADER_PX, Layer, MARGIN_PX, absolute, has_roster, root};
use crate::crypt::input::Hand;
use crate::crypt::scene::colour_of;
use crate::crypt::{GAME, Step};
use crate::round::Room;
use crate::round::Round;
use crate::theme::{self, word};
use crate::ui::{clipped, clock, set_shown, shortlist};

/// The player's own line is among them, however far down it is.
const MAX_RACERS: usize = 8;
const URGENT_S: u32 = 15;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(GAME), build).add_systems(Update, list.in_set(Step::Label));
}

/// The lines that it shows.
#[derive(Component, Default)]
struct Roster(Vec<Line>);

#[derive(PartialEq)]
struct Line {
    name: String,
    colour: Color,
    note: String,
    is_marked: bool,
}

fn build(mut commands: Commands) {
    let layout = Node {
        right: px(MARGIN_PX),
        top: px(HEADER_PX + 6.0),
        width: px(CORNER_PX.x),
        flex_direction: FlexDirection::Column,
        row_gap: px(3),
        ..absolute()
    };
    commands.spawn((Roster::default(), root(Layer::Panels), theme::panel(layout)));
}

fn note_on(progress: Progress) -> String {
    match progress.status {
        Status::Won if progress.hinted => format!("hint · {}", progress.turns),
        Status::Won => format!("out · {}", progress.turns),
        Status::Lost => format!("dead · {}", progress.turns),
        Status::Playing => progress.turns.to_string(),
    }
}

fn racers(replica: &CryptReplica, room: &Room) -> Vec<Line> {
    let listed = shortlist((1_u32..).zip(replica.standings()), MAX_RACERS, |(_, it)| it.0 == room.me);
    let line = |(place, (player, progress))| Line {
        name: format!("{place}  {}", room.name_of(player)),
        colour: room.colour_of(player),
        note: note_on(progress),
        is_marked: player == room.me,
    };
    listed.into_iter().map(line).collect()
}

fn holders(replica: &CryptReplica, room: &Room, hand: &Hand) -> Vec<Line> {
    let line = |(hero, state): (u8, HeroState)| {
        let holder = replica.holder(hero);
        let note = match state {
            HeroState::Exited => "out",
            HeroState::Dead(_) => "dead",
            HeroState::Standing if holder.is_some_and(|it| it.away) => "away",
            HeroState::Standing if hand.hero == Some(hero) => "you",
            HeroState::Standing => "",
        };
        Line {
            name: format!("{}  {}", hero + 1, holder.map_or("Nobody", |it| room.name_of(it.player))),
            colour: colour_of(hero, replica, room),
            note: note.into(),
            is_marked: hand.hero == Some(hero),
        }
    };
    (0..).zip(replica.board().heroes().iter().map(|hero| hero.state)).map(line).collect()
}

fn time_left(round: &Round<Crypt>) -> Option<Line> {
    let left_s =
        ((f64::from(round.replica.deadline()?.0) - round.view.tick) / f64::from(TICK_HZ)).ceil() as u32;
    Some(Line {
        name: "Time left".into(),
        colour: if left_s <= URGENT_S { theme::ORANGE } else { theme::GOLD },
        note: clock(left_s),
        is_marked: true,
    })
}

fn entry(line: &Line) -> impl Bundle {
    let note_colour = if line.is_marked { theme::WHITE } else { theme::SILVER.with_alpha(0.7) };
    let (name, note) =
        (word(&line.name, theme::SMALL, line.colour), word(&line.note, theme::SMALL, note_colour));
    (
        Node { column_gap: px(6), justify_content: JustifyContent::SpaceBetween, ..default() },
        children![clipped(name), (Node { flex_shrink: 0.0, ..default() }, note)],
    )
}

fn list(
    (round, room, hand): (Res<Round<Crypt>>, Res<Room>, Res<Hand>),
    roster: Single<(Entity, &mut Roster, &mut Node)>,
    mut commands: Commands,
) {
    let (replica, (entity, mut roster, mut node)) = (&round.replica, roster.into_inner());
    set_shown(&mut node, has_roster(replica));
    let mut lines = if replica.is_race() { racers(replica, &room) } else { holders(replica, &room, &hand) };
    lines.extend(time_left(&round).filter(|_| room.is_playing()));
    if lines != roster.0 {
        commands.entity(entity).despawn_children().with_children(|rows| {
            for line in &lines {
                rows.spawn(entry(line));
            }
        });
        roster.0 = lines;
    }
}

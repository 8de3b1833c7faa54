//! The roster: a race's standings and time left, or on a co-operative level who holds each hero.

use bevy::prelude::*;
use sortie_core::TICK_HZ;
use sortie_crypt::{Crypt, CryptReplica, HeroState, RaceProgress, Status};

use super::{CORNER_PX, HEADER_PX, HudLayer, MARGIN_PX, absolute, has_roster, hud_root};
use crate::crypt::input::HeroInput;
use crate::crypt::scene::colour_of;
use crate::crypt::{CryptSystems, GAME};
use crate::round::{Room, Round};
use crate::theme::{self, word};
use crate::ui::{clipped, clock, set_shown, shortlist};

/// The most racers that are listed. The player is always among them, whatever their place.
const MAX_RACERS: usize = 8;
const URGENT_S: u32 = 15;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(GAME), spawn);
    app.add_systems(Update, update_roster.in_set(CryptSystems::Overlay));
}

/// The roster's panel, with the lines that it shows now.
#[derive(Component, Default)]
struct RosterPanel(Vec<RosterLine>);

#[derive(PartialEq)]
struct RosterLine {
    name: String,
    colour: Color,
    note: String,
    is_highlighted: bool,
}

fn spawn(mut commands: Commands) {
    let layout = Node {
        right: px(MARGIN_PX),
        top: px(HEADER_PX + 6.0),
        width: px(CORNER_PX.x),
        flex_direction: FlexDirection::Column,
        row_gap: px(3),
        ..absolute()
    };
    commands.spawn((RosterPanel::default(), hud_root(HudLayer::Panels), theme::panel(layout)));
}

fn progress_note(progress: RaceProgress) -> String {
    match progress.status {
        Status::Won if progress.hinted => format!("hint · {}", progress.turns),
        Status::Won => format!("out · {}", progress.turns),
        Status::Lost => format!("dead · {}", progress.turns),
        Status::Playing => progress.turns.to_string(),
    }
}

fn racer_lines(replica: &CryptReplica, room: &Room) -> Vec<RosterLine> {
    let ranked = (1_u32..).zip(replica.standings());
    let listed = shortlist(ranked, MAX_RACERS, |(_, (player, _))| *player == room.me);
    let line = |(place, (player, progress))| RosterLine {
        name: format!("{place}  {}", room.name_of(player)),
        colour: room.colour_of(player),
        note: progress_note(progress),
        is_highlighted: player == room.me,
    };
    listed.into_iter().map(line).collect()
}

fn holder_lines(replica: &CryptReplica, room: &Room, input: &HeroInput) -> Vec<RosterLine> {
    let line = |(hero, state): (u8, HeroState)| {
        let holder = replica.holder(hero);
        let note = match state {
            HeroState::Exited => "out",
            HeroState::Dead(_) => "dead",
            HeroState::Standing if holder.is_some_and(|holder| holder.away) => "away",
            HeroState::Standing if input.hero == Some(hero) => "you",
            HeroState::Standing => "",
        };
        RosterLine {
            name: format!("{}  {}", hero + 1, holder.map_or("Nobody", |holder| room.name_of(holder.player))),
            colour: colour_of(hero, replica, room),
            note: note.into(),
            is_highlighted: input.hero == Some(hero),
        }
    };
    (0..).zip(replica.board().heroes().iter().map(|hero| hero.state)).map(line).collect()
}

fn time_left(round: &Round<Crypt>) -> Option<RosterLine> {
    let left_s =
        ((f64::from(round.replica.deadline()?.0) - round.view.tick) / f64::from(TICK_HZ)).ceil() as u32;
    Some(RosterLine {
        name: "Time left".into(),
        colour: if left_s <= URGENT_S { theme::ORANGE } else { theme::GOLD },
        note: clock(left_s),
        is_highlighted: true,
    })
}

fn line_node(line: &RosterLine) -> impl Bundle {
    let note_colour = if line.is_highlighted { theme::WHITE } else { theme::SILVER.with_alpha(0.7) };
    let name = word(&line.name, theme::SMALL, line.colour);
    let note = word(&line.note, theme::SMALL, note_colour);
    (
        Node { column_gap: px(6), justify_content: JustifyContent::SpaceBetween, ..default() },
        children![clipped(name), (Node { flex_shrink: 0.0, ..default() }, note)],
    )
}

fn update_roster(
    round: Res<Round<Crypt>>,
    room: Res<Room>,
    input: Res<HeroInput>,
    roster: Single<(Entity, &mut RosterPanel, &mut Node)>,
    mut commands: Commands,
) {
    let replica = &round.replica;
    let (entity, mut roster, mut node) = roster.into_inner();
    set_shown(&mut node, has_roster(replica));
    let mut lines =
        if replica.is_race() { racer_lines(replica, &room) } else { holder_lines(replica, &room, &input) };
    lines.extend(time_left(&round).filter(|_| room.is_playing()));
    if lines != roster.0 {
        commands.entity(entity).despawn_children().with_children(|rows| {
            for line in &lines {
                rows.spawn(line_node(line));
            }
        });
        roster.0 = lines;
    }
}

//! The roster: a race's standings and time left, or on a co-operative level who holds each hero and how
//! the other boards stand.

use std::collections::BTreeSet;

use bevy::prelude::*;
use sortie_core::TICK_HZ;
use sortie_crypt::{Crypt, CryptReplica, HeroState, RaceProgress, Status};

use super::{HudLayer, HudLayout, absolute, has_roster, hud_root};
use crate::crypt::input::HeroInput;
use crate::crypt::scene::colour_of;
use crate::crypt::{CryptSystems, GAME};
use crate::round::{Room, Round};
use crate::theme::{self, word};
use crate::ui::{Responsive, UiViewport, clipped, clock, set_shown, shortlist};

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
    let layout = Node { flex_direction: FlexDirection::Column, row_gap: px(3), ..absolute() };
    let place = HudLayout::place(|layout, node| {
        node.right = px(layout.margin_px);
        node.top = px(layout.roster_top_px);
        node.width = px(layout.corner_px.x);
    });
    commands.spawn((RosterPanel::default(), hud_root(HudLayer::Panels), theme::panel(layout), place));
}

fn progress_note(progress: RaceProgress) -> String {
    match progress.status {
        Status::Won if progress.hinted => format!("hint · {}", progress.turns),
        Status::Won => format!("out · {}", progress.turns),
        Status::Lost => format!("dead · {}", progress.turns),
        Status::Playing => progress.turns.to_string(),
    }
}

/// The player is always among the `most` who are listed, whatever their place.
fn racer_lines(replica: &CryptReplica, room: &Room, most: usize) -> Vec<RosterLine> {
    let ranked = (1_u32..).zip(replica.standings());
    let listed = shortlist(ranked, most, |(_, (player, _))| *player == room.me);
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
        let is_followed = holder.is_some_and(|holder| holder.player == room.me && !holder.away);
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
            is_highlighted: input.hero.map_or(is_followed, |selected| selected == hero),
        }
    };
    (0..).zip(replica.board().heroes().iter().map(|hero| hero.state)).map(line).collect()
}

/// A line for each of the leading boards other than the player's own, under the name of one who plays on it.
fn other_board_lines(replica: &CryptReplica, room: &Room, most: usize) -> Vec<RosterLine> {
    let standings = replica.standings();
    let own = standings.iter().filter(|(player, _)| *player == room.me);
    let mut listed: BTreeSet<_> = own.map(|(_, progress)| progress.board).collect();
    let leaders = standings.iter().filter(|(_, progress)| listed.insert(progress.board));
    let line = |&(player, progress)| RosterLine {
        name: format!("{}'s board", room.name_of(player)),
        colour: theme::SILVER,
        note: progress_note(progress),
        is_highlighted: false,
    };
    leaders.take(most).map(line).collect()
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
    let size = || Responsive::font(theme::SMALL, theme::SMALL - 2.0);
    let name = (word(&line.name, theme::SMALL, line.colour), size());
    let note = (word(&line.note, theme::SMALL, note_colour), size());
    (
        Node { column_gap: px(6), justify_content: JustifyContent::SpaceBetween, ..default() },
        children![clipped(name), (Node { flex_shrink: 0.0, ..default() }, note)],
    )
}

fn update_roster(
    round: Res<Round<Crypt>>,
    room: Res<Room>,
    input: Res<HeroInput>,
    viewport: Res<UiViewport>,
    roster: Single<(Entity, &mut RosterPanel, &mut Node)>,
    mut commands: Commands,
) {
    let replica = &round.replica;
    let (entity, mut roster, mut node) = roster.into_inner();
    set_shown(&mut node, has_roster(replica));
    let most = HudLayout::of(*viewport).max_racers;
    let mut lines = if replica.is_race() {
        racer_lines(replica, &room, most)
    } else {
        let mut lines = holder_lines(replica, &room, &input);
        lines.extend(other_board_lines(replica, &room, most.saturating_sub(lines.len())));
        lines
    };
    lines.extend(time_left(&round).filter(|_| room.is_playing() && replica.leaves_at().is_none()));
    if lines != roster.0 {
        commands.entity(entity).despawn_children().with_children(|rows| {
            for line in &lines {
                rows.spawn(line_node(line));
            }
        });
        roster.0 = lines;
    }
}

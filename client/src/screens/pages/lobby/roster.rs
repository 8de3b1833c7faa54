//! The lobby's list of players.

use bevy::prelude::*;
use sortie_core::{PlayerKind, Team};
use sortie_protocol::{Lobby, Member};

use crate::screens::menu::PanelView;
use crate::session::Room;
use crate::theme::{GOLD, INK, SILVER, SLATE, SMALL, TEAL, WHITE};
use crate::ui::{Element, column, row, shortlist};

/// This many rows fit the smallest window. More players than that stand in two columns.
const MAX_ROWS: usize = 8;

#[derive(Debug, PartialEq)]
pub(super) struct RosterPanel {
    lines: Vec<RosterLine>,
    /// The clients for whom there is no line.
    unlisted: usize,
    fill_in_bots: usize,
    ready: usize,
    /// The people who are ready or are waited for.
    awaited: usize,
}

#[derive(Debug, PartialEq)]
struct RosterLine {
    name: String,
    colour: Color,
    is_me: bool,
    team: Option<Team>,
    status: PlayerStatus,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum PlayerStatus {
    Ready,
    NotReady,
    Idle,
    Bot,
}

impl RosterPanel {
    pub(super) fn new(room: &Room, lobby: &Lobby) -> Self {
        let mut members: Vec<&Member> = room.standings().into_iter().map(|(member, _)| member).collect();
        let everyone = members.len();
        members.retain(|member| member.kind != PlayerKind::FillIn);
        members.sort_by_key(|member| (room.team_of(member.id), member.kind != PlayerKind::Person, member.id));
        let line = |member: &&Member| RosterLine {
            name: member.name.clone(),
            colour: Room::colour_worn_by(member),
            is_me: member.id == room.me,
            team: room.team_of(member.id),
            status: match member.kind {
                PlayerKind::Person if lobby.ready.contains(&member.id) => PlayerStatus::Ready,
                PlayerKind::Person if lobby.idle.contains(&member.id) => PlayerStatus::Idle,
                PlayerKind::Person => PlayerStatus::NotReady,
                PlayerKind::Bot | PlayerKind::FillIn => PlayerStatus::Bot,
            },
        };
        let lines: Vec<_> = members.iter().map(line).collect();
        let count = |status| lines.iter().filter(|line| line.status == status).count();
        Self {
            unlisted: lines.len().saturating_sub(2 * MAX_ROWS),
            fill_in_bots: everyone - lines.len(),
            ready: count(PlayerStatus::Ready),
            awaited: count(PlayerStatus::Ready) + count(PlayerStatus::NotReady),
            lines: shortlist(lines, 2 * MAX_ROWS, |line| line.is_me),
        }
    }

    fn footer(&self) -> String {
        let bots = match self.fill_in_bots {
            0 => "No bots fill in".into(),
            1 => "1 bot fills in".into(),
            bots => format!("{bots} bots fill in"),
        };
        if self.unlisted > 0 { format!("{} more  •  {bots}", self.unlisted) } else { bots }
    }
}

impl PanelView for RosterPanel {
    fn render(&self) -> Element {
        let heading = Element::new(Node { justify_content: JustifyContent::SpaceBetween, ..row(8.0) })
            .child(Element::word("Players", SMALL + 1.0, WHITE))
            .child(Element::word(format!("{} of {} ready", self.ready, self.awaited), SMALL, TEAL));
        let is_crowded = self.lines.len() > MAX_ROWS;
        let grid = Node {
            display: Display::Grid,
            grid_template_columns: RepeatedGridTrack::flex(1 + u16::from(is_crowded), 1.0),
            row_gap: px(3),
            column_gap: px(3),
            ..default()
        };
        Element::new(column(4.0))
            .child(heading)
            .child(Element::new(grid).children(self.lines.iter().map(|line| line.render(is_crowded))))
            .child(Element::word(self.footer(), SMALL - 1.0, SILVER))
    }
}

impl RosterLine {
    fn render(&self, is_narrow: bool) -> Element {
        let (status, text_colour, background) = match self.status {
            PlayerStatus::Ready => ("Ready", INK, TEAL),
            PlayerStatus::NotReady if is_narrow => ("…", SILVER, Color::NONE),
            PlayerStatus::NotReady => ("Not ready", SILVER, Color::NONE),
            PlayerStatus::Idle => ("Idle", SILVER, Color::NONE),
            PlayerStatus::Bot => ("Bot", SILVER, Color::NONE),
        };
        let badge = Node {
            padding: UiRect::horizontal(px(7)),
            flex_shrink: 0.0,
            border_radius: BorderRadius::MAX,
            ..default()
        };
        let line = Node {
            height: px(25),
            min_width: px(0),
            padding: UiRect { left: px(8), right: px(4), ..default() },
            border_radius: BorderRadius::all(px(6)),
            ..row(6.0)
        };
        let dot = Element::new(Node { flex_shrink: 0.0, ..default() }).child(Element::pill(
            px(10),
            10.0,
            self.colour,
        ));
        let name = Element::word(&self.name, SMALL, if self.is_me { GOLD } else { WHITE }).clipped();
        Element::new((line, BackgroundColor(SLATE.with_alpha(0.55))))
            .child(dot)
            .child(Element::new(Node { flex_grow: 1.0, min_width: px(0), ..default() }).child(name))
            .children(self.team.map(|team| Element::word(team.name(), SMALL - 2.0, SILVER)))
            .child(Element::new((badge, BackgroundColor(background))).child(Element::word(
                status,
                SMALL - 2.0,
                text_colour,
            )))
    }
}

//! The scoreboard's table: one list of players, or one for each team, and the figures beside each name.

use std::f32::consts::FRAC_PI_4;

use bevy::prelude::*;
use sortie_core::{PlayerKind, Team};

use super::layout::{COLUMN_GAP_PX, RowStyle, TableLayout};
use crate::round::{Member, RoundReport, Standing};
use crate::session::Room;
use crate::theme::{GOLD, ORANGE, SILVER, SLATE, TEAL, WHITE};
use crate::ui::{Element, UiViewport, column, row, shortlist};

/// A ping is shown in gold from here on.
const HIGH_PING_MS: u16 = 150;

#[derive(PartialEq)]
pub(super) struct Table {
    pub(super) layout: TableLayout,
    headings: Vec<&'static str>,
    lists: Vec<PlayerList>,
}

#[derive(PartialEq)]
struct PlayerList {
    team: Option<TeamHeader>,
    rows: Vec<ScoreRow>,
    /// The number of players for whom there is no room.
    left_out: usize,
}

#[derive(PartialEq)]
struct TeamHeader {
    team: Team,
    score: u16,
    is_own: bool,
}

#[derive(PartialEq)]
struct ScoreRow {
    rank: usize,
    name: String,
    colour: Color,
    is_me: bool,
    /// A word after the name.
    tag: Option<(&'static str, Color)>,
    figures: Vec<(String, Color)>,
}

/// A column of figures.
#[derive(Clone, Copy)]
enum Figure {
    Points,
    Tally(usize),
    Campaign,
    Accuracy,
    Streak,
    Ping,
}

impl Figure {
    fn of(
        self,
        (member, standing): &(Member, Standing),
        room: &Room,
        report: &RoundReport,
    ) -> (String, Color) {
        let performance = report.players.get(&member.id);
        let text = match self {
            Self::Points => Some(standing.score.points.to_string()),
            Self::Tally(index) => Some(standing.score.tallies[index].to_string()),
            Self::Campaign => Some(standing.total.to_string()),
            Self::Accuracy => performance.and_then(|it| it.accuracy_percent).map(|share| format!("{share}%")),
            Self::Streak => performance.map(|it| it.best_streak.to_string()),
            Self::Ping if member.kind == PlayerKind::FillIn => return ("bot".into(), SILVER.with_alpha(0.5)),
            Self::Ping => {
                let colour = |ms| if ms < HIGH_PING_MS { SILVER } else { GOLD };
                return room
                    .ping_ms(member.id)
                    .map_or(("–".into(), SILVER), |ms| (ms.to_string(), colour(ms)));
            }
        };
        text.map_or(("–".into(), SILVER), |text| (text, WHITE))
    }
}

/// The columns that the game has, and those of the results too if there is room for them.
fn figures(
    names: [&'static str; 3],
    room: &Room,
    report: &RoundReport,
    layout: TableLayout,
    has_pings: bool,
) -> (Vec<Figure>, Vec<&'static str>) {
    let is_campaign = room.round.is_some_and(|round| round.stage.is_some());
    let listed = |with_results: bool| -> (Vec<_>, Vec<_>) {
        let columns = [
            (Figure::Points, names[0], true),
            (Figure::Tally(0), names[1], true),
            (Figure::Tally(1), names[2], true),
            (Figure::Accuracy, "Accuracy", with_results),
            (Figure::Streak, "Streak", with_results),
            (Figure::Campaign, "Campaign", is_campaign),
            (Figure::Ping, "Ping", has_pings),
        ];
        let shown = columns.into_iter().filter(|&(_, heading, is_shown)| is_shown && !heading.is_empty());
        shown.map(|(figure, heading, _)| (figure, heading)).unzip()
    };
    let widest = listed(!report.players.is_empty());
    if layout.fits(&widest.1) { widest } else { listed(false) }
}

/// The best rows that fit, always with the player's own, and the number that are left out. If any are, the last
/// place is kept for saying so.
fn best_that_fit<T>(rows: Vec<T>, capacity: usize, is_mine: impl Fn(&T) -> bool) -> (Vec<T>, usize) {
    let count = rows.len();
    let shown = shortlist(rows, if count > capacity { capacity - 1 } else { capacity }, is_mine);
    let left_out = count - shown.len();
    (shown, left_out)
}

impl Table {
    /// `names` are the game's [headings](crate::round::RoundLabels::columns), and `extra_px` is as in
    /// [`TableLayout::new`]. A watcher has no line of their own, and is told no pings.
    pub(super) fn new(
        room: &Room,
        report: &RoundReport,
        names: [&'static str; 3],
        viewport: UiViewport,
        extra_px: f32,
        is_watched: bool,
    ) -> Self {
        let headers = match (report.team_scores, room.team_of(room.me)) {
            (Some(scores), Some(own)) => [own, own.other()]
                .map(|team| Some(TeamHeader { team, score: scores[team], is_own: team == own }))
                .into(),
            _ => vec![None],
        };
        let members = |header: &Option<TeamHeader>| {
            let mut lines = room.standings();
            lines.retain(|(_, line)| header.as_ref().is_none_or(|it| line.score.team == Some(it.team)));
            lines
        };
        let longest = headers.iter().map(|header| members(header).len()).max().unwrap_or(0);
        let layout = TableLayout::new(viewport, headers.len(), longest, extra_px);
        let (figures, headings) = figures(names, room, report, layout, !is_watched);
        let lists = headers.into_iter().map(|team| {
            let lines = members(&team);
            let rows = lines.iter().map(|&line @ (member, standing)| ScoreRow {
                rank: 1 + lines.iter().take_while(|it| it.1.score.points > standing.score.points).count(),
                name: member.name.clone(),
                colour: name_colour(room, member),
                is_me: member.id == room.me,
                tag: match member.kind {
                    _ if member.id == room.me && !is_watched => Some(("you", GOLD)),
                    PlayerKind::Person => None,
                    // A fill-in bot says so in place of its ping.
                    PlayerKind::FillIn if !is_watched => None,
                    PlayerKind::FillIn | PlayerKind::Bot => Some(("bot", SILVER)),
                },
                figures: figures.iter().map(|figure| figure.of(line, room, report)).collect(),
            });
            let (rows, left_out) = best_that_fit(rows.collect(), layout.capacity(), |row| row.is_me);
            PlayerList { team, rows, left_out }
        });
        Self { layout, lists: lists.collect(), headings }
    }

    pub(super) fn render(&self) -> Element {
        let columns = self
            .lists
            .iter()
            .flat_map(|list| (0..self.layout.columns).map(move |index| self.column(list, index)));
        let node = match self.layout.is_stacked {
            true => column(0.0),
            false => Node { align_items: AlignItems::Start, ..row(COLUMN_GAP_PX) },
        };
        Element::new(node).children(columns)
    }

    fn column(&self, list: &PlayerList, index: usize) -> Element {
        let TableLayout { style, rows, columns, is_stacked, header_px, .. } = self.layout;
        let team = list.team.as_ref();
        let underline = team.map_or(Color::NONE, |team| side_colour(team.is_own));
        let header = Node {
            height: px(header_px),
            padding: UiRect::horizontal(px(style.cell_gap_px)),
            border: UiRect::bottom(px(if team.is_some() { 2 } else { 0 })),
            ..row(style.cell_gap_px)
        };
        let title = team.filter(|_| index == 0).map(TeamHeader::render);
        let headings =
            self.headings.iter().map(|it| figure_cell(it, style.figure_px(it), style.heading_size, SILVER));
        let header = Element::new((header, BorderColor::all(underline)))
            .child(name_cell(style).children(title))
            .children(headings);
        let lines =
            list.rows.iter().skip(index * rows).take(rows).map(|line| line.render(style, &self.headings));
        let rest = (list.left_out > 0 && index + 1 == columns).then(|| {
            let node =
                Node { height: px(style.height_px), justify_content: JustifyContent::Center, ..row(0.0) };
            Element::new(node).child(Element::word(
                format!("and {} more", list.left_out),
                style.font_size - 2.0,
                SILVER,
            ))
        });
        let flex_basis = if is_stacked { Val::Auto } else { px(0) };
        Element::new(Node { flex_grow: 1.0, flex_basis, min_width: px(0), ..column(style.row_gap_px) })
            .child(header)
            .children(lines)
            .children(rest)
    }
}

fn side_colour(is_own: bool) -> Color {
    if is_own { TEAL } else { ORANGE }
}

/// The colour of a player's name: that of their side in a round with teams, and otherwise their own.
pub(in crate::screens::play) fn name_colour(room: &Room, member: &Member) -> Color {
    match room.team_of(member.id).zip(room.team_of(room.me)) {
        Some((theirs, own)) => side_colour(theirs == own).mix(&WHITE, 0.25),
        None => Room::colour_worn_by(member),
    }
}

impl TeamHeader {
    /// As in the HUD, the player's own team has a disc and the other a diamond.
    fn render(&self) -> Element {
        let colour = side_colour(self.is_own);
        let (size_px, border_radius, turn) =
            if self.is_own { (13, BorderRadius::MAX, 0.0) } else { (11, BorderRadius::ZERO, FRAC_PI_4) };
        let shape =
            Node { width: px(size_px), height: px(size_px), flex_shrink: 0.0, border_radius, ..default() };
        let turned = UiTransform::from_rotation(Rot2::radians(turn));
        Element::new(row(7.0))
            .child(Element::new((shape, BackgroundColor(colour), turned)))
            .child(Element::word(self.team.name(), 17.0, colour.mix(&WHITE, 0.15)))
            .child(Element::word(self.score.to_string(), 20.0, WHITE))
    }
}

impl ScoreRow {
    fn render(&self, style: RowStyle, headings: &[&str]) -> Element {
        let node = Node {
            height: px(style.height_px),
            padding: UiRect::horizontal(px(style.cell_gap_px)),
            border_radius: BorderRadius::all(px(style.height_px / 4.5)),
            ..row(style.cell_gap_px)
        };
        let background = if self.is_me { SLATE.lighter(0.04) } else { SLATE.with_alpha(0.35) };
        let rank = Element::word(
            self.rank.to_string(),
            style.font_size - 1.0,
            if self.rank == 1 { GOLD } else { SILVER },
        )
        .with(Node { min_width: px(style.rank_px), flex_shrink: 0.0, ..default() });
        let name = name_cell(style)
            .child(Element::word(&self.name, style.font_size, self.colour).clipped())
            .children(self.tag.map(|(tag, colour)| Element::word(tag, style.heading_size, colour)));
        let figures = self.figures.iter().zip(headings).map(|((text, colour), heading)| {
            figure_cell(text, style.figure_px(heading), style.font_size, *colour)
        });
        Element::new((node, BackgroundColor(background))).child(rank).child(name).children(figures)
    }
}

/// The cell that takes all the width that the others leave.
fn name_cell(style: RowStyle) -> Element {
    Element::new(Node { flex_grow: 1.0, flex_basis: px(0), min_width: px(0), ..row(style.cell_gap_px) })
}

fn figure_cell(text: &str, width_px: f32, size: f32, colour: Color) -> Element {
    let node =
        Node { width: px(width_px), flex_shrink: 0.0, justify_content: JustifyContent::End, ..default() };
    Element::new(node).child(Element::word(text, size, colour))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_that_is_too_long_keeps_the_player_and_counts_the_rest() {
        let fit = |players| best_that_fit(Vec::from_iter(0..players), 4, |&row| row == 20);
        assert_eq!(fit(4), (vec![0, 1, 2, 3], 0));
        assert_eq!(fit(32), (vec![0, 1, 20], 29));
    }
}

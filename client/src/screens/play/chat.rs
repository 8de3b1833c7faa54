//! The chat: the last few lines, and a field to type in, to everyone or to the player's team.

use std::collections::VecDeque;
use std::time::Duration;

use bevy::prelude::*;
use sortie_core::PlayerKind;
use sortie_netclient::Notice;
use sortie_protocol::MAX_CHAT_CHARS;

use super::scoreboard::{self, ScoreboardBottom, name_colour};
use crate::audio::Sound;
use crate::controls::{Action, Controls, Device};
use crate::screens::menu::{Menu, PageLayout, PanelView};
use crate::screens::stack::{Screen, ScreenStack, is_showing};
use crate::screens::ui_root::{UiRoot, ViewModel};
use crate::screens::{ScreenLayer, ScreenSystems};
use crate::session::{Room, RoomNotice, Session};
use crate::theme::{GOLD, PANEL, SILVER, SLATE, SMALL, TEAL, WHITE};
use crate::ui::{Element, FINGER_PX, UiViewport, column};

const MAX_LINES: usize = 7;
/// A line that is older than this is shown only while the player is typing.
const LINE_LIFETIME: Duration = Duration::from_secs(10);

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<ChatHistory>().init_resource::<ChatAudience>();
    // Solo play has no chat, since a stray key would take the controls away while the game went on.
    let has_listeners = |session: Option<Res<Session>>| session.is_some_and(|it| it.solo().is_none());
    app.add_systems(Update, open.in_set(ScreenSystems::Navigate).run_if(has_listeners));
    let is_typing = is_showing(Screen::Chat).and_then(resource_exists::<Session>);
    app.add_systems(Update, type_line.in_set(ScreenSystems::BuildMenu).run_if(is_typing));
    app.add_systems(Update, (collect_notices, show).chain().in_set(ScreenSystems::Draw));
}

#[derive(Resource, Default)]
pub(in crate::screens) struct ChatHistory(VecDeque<ChatLine>);

/// Whom a line is for. As a resource, it is that of the line that the player is typing.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Eq)]
enum ChatAudience {
    #[default]
    Everyone,
    Team,
}

impl ChatAudience {
    /// This audience, or everyone if the player has no team to talk to.
    fn or_everyone(self, has_team: bool) -> Self {
        if has_team { self } else { Self::Everyone }
    }
}

#[derive(Clone, Debug, PartialEq)]
struct ChatLine {
    at: Duration,
    audience: ChatAudience,
    name: (String, Color),
    rest: (String, Color),
}

#[derive(PartialEq)]
struct ChatLog {
    lines: Vec<ChatLine>,
    /// The scoreboard's lower edge while it is shown, as the log then moves under it.
    scoreboard_bottom: Option<f32>,
    viewport: UiViewport,
}

fn open(controls: Res<Controls>, mut audience: ResMut<ChatAudience>, mut screens: ResMut<ScreenStack>) {
    let wants_team = controls.was_pressed(Action::TeamChat);
    if (wants_team || controls.was_pressed(Action::Chat)) && screens.visible().is_none() {
        *audience = if wants_team { ChatAudience::Team } else { ChatAudience::Everyone };
        screens.open(Screen::Chat);
    }
}

/// In a round with no teams a line goes to everyone, however the field was opened, and the field says so.
#[expect(clippy::too_many_arguments, reason = "the field depends on all of these")]
fn type_line(
    session: Res<Session>,
    room: Res<Room>,
    controls: Res<Controls>,
    scoreboard_bottom: Res<ScoreboardBottom>,
    mut audience: ResMut<ChatAudience>,
    mut draft: Local<String>,
    mut menu: ResMut<Menu>,
    mut screens: ResMut<ScreenStack>,
) {
    let has_team = room.team_of(room.me).is_some();
    *audience = audience.or_everyone(has_team);
    let (label, switch_label, other_audience) = match *audience {
        ChatAudience::Team => ("To team", "All", ChatAudience::Everyone),
        ChatAudience::Everyone => (if has_team { "To all" } else { "Say" }, "Team", ChatAudience::Team),
    };
    // A finger has no key for going back, and only a keyboard has one for each audience.
    let has_close = controls.device == Device::Touch;
    let has_switch = has_team && controls.device != Device::Keyboard;
    menu.begin(if scoreboard_bottom.0.is_some() { PageLayout::FootStrip } else { PageLayout::Strip }, "");
    menu.side_by_side(1 + usize::from(has_close) + usize::from(has_switch));
    let is_sent = menu.field(label, &mut draft, MAX_CHAT_CHARS);
    if has_switch && menu.button(switch_label) {
        *audience = other_audience;
    }
    let is_closed = has_close && menu.button("Close");
    if is_sent && !draft.trim().is_empty() {
        session.network.with(|client, _| match *audience {
            ChatAudience::Everyone => client.say(&draft),
            ChatAudience::Team => client.say_to_team(&draft),
        });
    }
    if is_sent || is_closed || menu.is_going_back() {
        draft.clear();
        screens.back();
    }
}

fn collect_notices(
    mut notices: MessageReader<RoomNotice>,
    room: Res<Room>,
    session: Option<Res<Session>>,
    time: Res<Time<Real>>,
    mut history: ResMut<ChatHistory>,
    mut sounds: MessageWriter<Sound>,
) {
    let mut sound = None;
    for RoomNotice(notice) in notices.read() {
        let audience = match notice {
            Notice::SaidToTeam(..) => ChatAudience::Team,
            _ => ChatAudience::Everyone,
        };
        let (member, rest) = match notice {
            Notice::Said(member, text) => (member, (format!(": {text}"), WHITE)),
            Notice::SaidToTeam(member, text) => (member, (format!(": {text}"), TEAL.mix(&WHITE, 0.6))),
            Notice::Joined(member) => (member, (" joined".into(), SILVER)),
            Notice::Left(member) => (member, (" left".into(), SILVER)),
            // A player's line always has a name and never goes on in gold, so it cannot imitate an announcement.
            Notice::Announced(text) => {
                let name = (String::new(), GOLD);
                history.0.push_back(ChatLine {
                    at: time.elapsed(),
                    audience,
                    name,
                    rest: (text.clone(), GOLD),
                });
                sound = Some(Sound::new("chat"));
                continue;
            }
        };
        if member.kind != PlayerKind::FillIn {
            let name = (member.name.clone(), name_colour(&room, member));
            history.0.push_back(ChatLine { at: time.elapsed(), audience, name, rest });
            sound = sound.or((member.id != room.me).then(|| Sound::new("chat")));
        }
    }
    sounds.write_batch(sound);
    let excess = history.0.len().saturating_sub(if session.is_some() { MAX_LINES } else { 0 });
    history.0.drain(..excess);
}

fn show(
    history: Res<ChatHistory>,
    screens: Res<ScreenStack>,
    time: Res<Time<Real>>,
    scoreboard_bottom: Res<ScoreboardBottom>,
    viewport: Res<UiViewport>,
    mut root: UiRoot<ChatLog>,
) {
    let is_visible =
        |line: &&ChatLine| screens.contains(Screen::Chat) || time.elapsed() < line.at + LINE_LIFETIME;
    root.show((!screens.contains(Screen::Lobby)).then(|| ChatLog {
        lines: history.0.iter().filter(is_visible).cloned().collect(),
        scoreboard_bottom: scoreboard_bottom.0,
        viewport: *viewport,
    }));
}

impl ChatLog {
    fn area(&self) -> Node {
        let absolute = Node { position_type: PositionType::Absolute, ..default() };
        let viewport = self.viewport;
        // A short window has no room under the scoreboard, so there the log stays in its place, over the board.
        if let Some(edge) = self.scoreboard_bottom.filter(|_| !viewport.is_short()) {
            let width_px = scoreboard::WIDTH_PX.min(viewport.size.x - 12.0);
            return Node {
                left: px((viewport.size.x - width_px) / 2.0),
                width: px(width_px),
                top: px(edge + 4.0),
                bottom: px(if viewport.is_touch { 64 } else { 57 }),
                ..absolute
            };
        }
        let bottom_px =
            PageLayout::strip_bottom_px(viewport) + FINGER_PX + if viewport.is_touch { 4.0 } else { 0.0 };
        Node {
            left: px(12),
            bottom: px(bottom_px),
            width: px(420),
            // In a small window it stops short of the crosshair.
            max_width: percent(if viewport.is_narrow() { 80 } else { 44 }),
            height: px((viewport.size.y - bottom_px - viewport.toolbar_px().y).min(216.0)),
            ..absolute
        }
    }
}

impl ViewModel for ChatLog {
    const LAYER: ScreenLayer = ScreenLayer::Chat;

    fn render(&self) -> Element {
        // The newest line is at the bottom. A line that does not fit wraps into a second column, which is clipped
        // away, so no line is ever cut in half.
        let node = Node {
            flex_direction: FlexDirection::ColumnReverse,
            flex_wrap: FlexWrap::Wrap,
            row_gap: px(3),
            overflow: Overflow::clip(),
            ..self.area()
        };
        let slot =
            Node { width: percent(100), flex_shrink: 0.0, align_items: AlignItems::Start, ..column(0.0) };
        let bubble = Node {
            max_width: percent(100),
            padding: UiRect::axes(px(8), px(3)),
            border_radius: BorderRadius::all(px(6)),
            ..column(0.0)
        };
        let lines = self.lines.iter().rev().map(|line| {
            // A name could imitate the word that marks a team's line, but not this edge.
            let edge_px = if line.audience == ChatAudience::Team { 4 } else { 0 };
            let bubble = Node { border: UiRect::left(px(edge_px)), ..bubble.clone() };
            let bubble = Element::new((bubble, BackgroundColor(PANEL), BorderColor::all(TEAL)));
            Element::new(slot.clone()).child(bubble.child(line.render()))
        });
        Element::new(node).children(lines)
    }
}

impl ChatLine {
    fn render(&self) -> Element {
        let Self { name, rest, .. } = self;
        let tag = if self.audience == ChatAudience::Team { "[Team] " } else { "" };
        Element::paragraph(tag, SMALL, TEAL)
            .child(Element::span(&name.0, SMALL, name.1))
            .child(Element::span(&rest.0, SMALL, rest.1))
    }
}

impl ChatHistory {
    /// The log as a part of a menu, with room for that many lines.
    pub(in crate::screens) fn panel(&self, rows: u8) -> ChatPanel {
        ChatPanel { lines: self.0.iter().cloned().collect(), rows }
    }
}

#[derive(Debug, PartialEq)]
pub(in crate::screens) struct ChatPanel {
    lines: Vec<ChatLine>,
    rows: u8,
}

impl PanelView for ChatPanel {
    fn render(&self) -> Element {
        const ROW_PX: f32 = 19.0;
        let frame = Node {
            padding: UiRect::axes(px(10), px(5)),
            border_radius: BorderRadius::all(px(7)),
            ..column(0.0)
        };
        // As in the log over a game, a line that does not fit wraps into a second column and is clipped away.
        let log = Node {
            flex_direction: FlexDirection::ColumnReverse,
            flex_wrap: FlexWrap::Wrap,
            height: px(ROW_PX * f32::from(self.rows)),
            overflow: Overflow::clip(),
            ..default()
        };
        let slot = Node { width: percent(100), flex_shrink: 0.0, ..default() };
        let lines = self.lines.iter().rev().map(|line| line.render().with(slot.clone()));
        let hint = self
            .lines
            .is_empty()
            .then(|| Element::word("Nobody has said anything yet.", SMALL - 1.0, SILVER.with_alpha(0.6)));
        Element::new((frame, BackgroundColor(SLATE.with_alpha(0.35))))
            .child(Element::new(log).children(lines).children(hint))
    }
}

#[cfg(test)]
mod tests {
    use super::ChatAudience::{Everyone, Team};

    #[test]
    fn a_line_is_for_the_team_only_while_the_player_has_one() {
        assert_eq!([true, false].map(|has_team| Team.or_everyone(has_team)), [Team, Everyone]);
        assert_eq!(Everyone.or_everyone(true), Everyone);
    }
}

//! The chat: the last few lines, and a field to type in.

use std::collections::VecDeque;
use std::time::Duration;

use bevy::prelude::*;
use sortie_core::PlayerKind;
use sortie_netclient::Notice;
use sortie_protocol::MAX_CHAT_CHARS;

use super::scoreboard::{self, BoardBottom};
use crate::audio::Sound;
use crate::controls::{Action, Controls};
use crate::screens::canvas::{Canvas, Drawing};
use crate::screens::menu::{Frame, Menu};
use crate::screens::trail::{Screen, Trail, on};
use crate::screens::{Layer, Step};
use crate::session::{Room, RoomNotice, Session};
use crate::theme::{GOLD, PANEL, SILVER, SMALL, WHITE, paragraph};
use crate::ui::column;

const MAX_LINES: usize = 7;
/// An older line is seen only while typing.
const FRESH_FOR: Duration = Duration::from_secs(10);

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<History>();
    // Alone, a stray key would only take the controls away while the game went on.
    let has_listeners = |session: Option<Res<Session>>| session.is_some_and(|it| it.solo().is_none());
    app.add_systems(Update, open.in_set(Step::Route).run_if(has_listeners));
    let is_typing = on(Screen::Chat).and_then(resource_exists::<Session>);
    app.add_systems(Update, type_line.in_set(Step::Declare).run_if(is_typing));
    app.add_systems(Update, (listen, show).chain().in_set(Step::Draw));
}

#[derive(Resource, Default)]
struct History(VecDeque<Line>);

#[derive(Clone, PartialEq)]
struct Line {
    at: Duration,
    name: (String, Color),
    rest: (String, Color),
}

#[derive(Component, PartialEq)]
struct Log {
    lines: Vec<Line>,
    /// The scoreboard's lower edge while it is shown, as the log then moves under it.
    board_bottom: Option<f32>,
}

fn open(controls: Res<Controls>, mut trail: ResMut<Trail>) {
    if controls.was_pressed(Action::Chat) && trail.seen().is_none() {
        trail.open(Screen::Chat);
    }
}

fn type_line(
    session: Res<Session>,
    board: Res<BoardBottom>,
    mut draft: Local<String>,
    mut menu: ResMut<Menu>,
    mut trail: ResMut<Trail>,
) {
    menu.begin(if board.0.is_some() { Frame::FootStrip } else { Frame::Strip }, "");
    let is_sent = menu.field("Say", &mut draft, MAX_CHAT_CHARS);
    if is_sent && !draft.trim().is_empty() {
        session.online.with(|client, _| client.say(&draft));
    }
    if is_sent || menu.is_backing_out() {
        draft.clear();
        trail.back();
    }
}

fn listen(
    mut notices: MessageReader<RoomNotice>,
    (room, session, time): (Res<Room>, Option<Res<Session>>, Res<Time<Real>>),
    mut history: ResMut<History>,
    mut sounds: MessageWriter<Sound>,
) {
    let mut sound = None;
    for RoomNotice(notice) in notices.read() {
        let (member, rest) = match notice {
            Notice::Said(member, text) => (member, (format!(": {text}"), WHITE)),
            Notice::Joined(member) => (member, (" joined".into(), SILVER)),
            Notice::Left(member) => (member, (" left".into(), SILVER)),
            // A player's line always begins with a name and goes on in white, so none can pass for this.
            Notice::Announced(text) => {
                let name = (String::new(), GOLD);
                history.0.push_back(Line { at: time.elapsed(), name, rest: (text.clone(), GOLD) });
                sound = Some(Sound::new("chat"));
                continue;
            }
        };
        if member.kind != PlayerKind::FillIn {
            let name = (member.name.clone(), Room::colour_worn_by(member));
            history.0.push_back(Line { at: time.elapsed(), name, rest });
            sound = sound.or((member.id != room.me).then(|| Sound::new("chat")));
        }
    }
    sounds.write_batch(sound);
    let excess = history.0.len().saturating_sub(if session.is_some() { MAX_LINES } else { 0 });
    history.0.drain(..excess);
}

fn show(
    history: Res<History>,
    trail: Res<Trail>,
    time: Res<Time<Real>>,
    board: Res<BoardBottom>,
    mut canvas: Canvas<Log>,
) {
    let is_seen = |line: &&Line| trail.has(Screen::Chat) || time.elapsed() < line.at + FRESH_FOR;
    canvas.show(Some(Log {
        lines: history.0.iter().filter(is_seen).cloned().collect(),
        board_bottom: board.0,
    }));
}

impl Log {
    fn area(&self) -> Node {
        let absolute = Node { position_type: PositionType::Absolute, ..default() };
        match self.board_bottom {
            Some(edge) => Node {
                left: percent(50),
                margin: UiRect::left(px(-scoreboard::WIDTH_PX / 2.0)),
                width: px(scoreboard::WIDTH_PX),
                top: px(edge + 4.0),
                bottom: px(57),
                ..absolute
            },
            // In a small window it stops short of the crosshair.
            None => Node {
                left: px(12),
                bottom: px(176),
                width: px(420),
                max_width: percent(44),
                height: px(216),
                ..absolute
            },
        }
    }
}

impl Drawing for Log {
    const LAYER: Layer = Layer::Chat;

    fn draw(&self, root: &mut EntityCommands) {
        // The newest line is at the bottom. One that has no room wraps into a column that is out of sight, and so
        // is never cut through its letters.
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
        root.insert(node).with_children(|log| {
            for Line { name, rest, .. } in self.lines.iter().rev() {
                let rest = (TextSpan::new(&rest.0), TextFont::from_font_size(SMALL), TextColor(rest.1));
                let text = (paragraph(&name.0, SMALL, name.1), children![rest]);
                log.spawn((
                    slot.clone(),
                    children![(bubble.clone(), BackgroundColor(PANEL), children![text])],
                ));
            }
        });
    }
}

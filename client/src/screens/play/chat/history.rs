//! Collects the last few lines of chat from the room's notices.

use std::collections::VecDeque;
use std::time::Duration;

use bevy::prelude::*;
use sortie_core::PlayerKind;
use sortie_netclient::Notice;

use super::ChatAudience;
use crate::audio::Sound;
use crate::screens::ScreenSystems;
use crate::screens::play::scoreboard::name_colour;
use crate::session::{Room, RoomNotice, Session};
use crate::theme::{GOLD, SILVER, SMALL, TEAL, WHITE};
use crate::ui::Element;

const MAX_LINES: usize = 7;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<ChatHistory>();
    app.add_systems(Update, collect_notices.in_set(ScreenSystems::Draw));
}

#[derive(Resource, Default)]
pub(in crate::screens) struct ChatHistory(VecDeque<ChatLine>);

impl ChatHistory {
    /// The lines, from the oldest.
    pub(super) fn lines(&self) -> impl Iterator<Item = &ChatLine> {
        self.0.iter()
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct ChatLine {
    pub(super) at: Duration,
    pub(super) audience: ChatAudience,
    name: (String, Color),
    rest: (String, Color),
}

impl ChatLine {
    pub(super) fn render(&self) -> Element {
        let Self { name, rest, .. } = self;
        let tag = if self.audience == ChatAudience::Team { "[Team] " } else { "" };
        Element::paragraph(tag, SMALL, TEAL)
            .child(Element::span(&name.0, SMALL, name.1))
            .child(Element::span(&rest.0, SMALL, rest.1))
    }
}

pub(super) fn collect_notices(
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

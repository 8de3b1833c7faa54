//! What the room tells a client, whatever the game, and chat.

use sortie_core::clean_text;
use sortie_protocol::{
    ClientMessage, MAX_CHAT_CHARS, MAX_NAME_CHARS, MAX_NOTICE_CHARS, ServerMessage, encode,
};

use super::{Client, cleaned, unplayable};
use crate::{Ended, Notice, RoomState};

impl Client {
    /// The room.
    pub fn room(&self) -> &RoomState {
        &self.lobby
    }

    /// Chat, arrivals and departures since the last call.
    pub fn take_notices(&mut self) -> Vec<Notice> {
        self.notices.0.drain(..).collect()
    }

    /// Says a line to the room.
    pub fn say(&mut self, text: &str) {
        self.connection.link.send_reliable(&encode(&ClientMessage::Chat(clean_text(text, MAX_CHAT_CHARS))));
    }

    pub(super) fn handle(&mut self, message: ServerMessage) -> Result<(), Ended> {
        match message {
            ServerMessage::Welcome { you, room, snapshot_interval } => {
                if self.outage.take().is_some() {
                    (self.lobby, self.clocks, self.round) = Default::default();
                    self.stats.resumes += 1;
                }
                (self.lobby.me, self.lobby.room) = (you, clean_text(&room, MAX_NAME_CHARS));
                self.clocks.snapshot_interval = snapshot_interval.into();
            }
            ServerMessage::Round(start) => self.begin(&start).map_err(unplayable)?,
            ServerMessage::Phase(phase) => self.lobby.phase = phase,
            ServerMessage::Joined(member) => self.notices.push(self.lobby.admit(member)),
            ServerMessage::Left(id) => self.notices.push(self.lobby.dismiss(id)),
            ServerMessage::Chat(id, text) => self.notices.push(self.lobby.hear(id, &text)),
            ServerMessage::Announcement(text) => {
                self.notices.push(Some(Notice::Announced(clean_text(&text, MAX_NOTICE_CHARS))));
            }
            ServerMessage::Standings(lines) => lines.into_iter().for_each(|line| self.lobby.score(line)),
            ServerMessage::Event(bytes) => self.on_event(bytes).map_err(unplayable)?,
            ServerMessage::SnapshotInterval(ticks) => self.clocks.snapshot_interval = ticks.into(),
            ServerMessage::Activity(activity) => self.lobby.activity = activity,
            ServerMessage::Refused(refusal) => return Err(Ended::Refused(cleaned(refusal))),
            ServerMessage::Goodbye(reason) => {
                return Err(Ended::Goodbye(clean_text(&reason, MAX_NOTICE_CHARS)));
            }
        }
        Ok(())
    }
}

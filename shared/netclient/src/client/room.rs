//! The client's methods that concern the room, whatever the game: the roster, the lobby, scenes, teams, chat and
//! idling.

use std::time::Duration;

use sortie_core::{Team, Tick, clean_text};
use sortie_protocol::{Activity, ClientMessage, MAX_CHAT_CHARS};

use super::Client;
use crate::{Notice, Outgoing, RoomState};

/// The least time between two reports that the player is active.
const ACTIVITY_REPORT_INTERVAL: Duration = Duration::from_secs(5);
/// The same, once the player has been warned for idling. It is short, so that the warning goes as soon as
/// they move.
const WARNED_ACTIVITY_REPORT_INTERVAL: Duration = Duration::from_millis(250);

impl Client {
    /// The room, its players and their scores.
    pub fn room(&self) -> &RoomState {
        self.state.room()
    }

    /// The room's tick as this viewer sees it, to count down to the ticks in a
    /// [`Phase`](sortie_protocol::Phase). It is the predicted tick for a player, and the tick on screen for
    /// a client with no predictor.
    pub fn room_tick(&self) -> Option<Tick> {
        let tick = match &self.predictor {
            Some(predictor) => predictor.lead_tick(self.now),
            None => self.state.view_clock().tick_at(self.now),
        };
        tick.map(|tick| Tick(tick as u32))
    }

    /// Chat, joins and departures since the last call.
    pub fn take_notices(&mut self) -> Vec<Notice> {
        self.state.take_notices()
    }

    /// Sends a line of chat to the room.
    pub fn say(&mut self, text: &str) {
        self.transport.send(Outgoing::Message(ClientMessage::Chat(clean_text(text, MAX_CHAT_CHARS))));
    }

    /// Sends a line of chat to the player's own team. In a round with no teams, nobody is sent it.
    pub fn say_to_team(&mut self, text: &str) {
        self.transport.send(Outgoing::Message(ClientMessage::TeamChat(clean_text(text, MAX_CHAT_CHARS))));
    }

    /// Asks to play in that team, now and in later rounds. A refusal comes back as a [`Notice::Announced`].
    pub fn choose_team(&mut self, team: Team) {
        self.transport.send(Outgoing::Message(ClientMessage::ChooseTeam(team)));
    }

    /// Tells the room whether the player is ready to leave the lobby. Outside the lobby the room ignores it.
    pub fn ready_up(&mut self, is_ready: bool) {
        if let Some(round) = self.room().round {
            self.transport.send(Outgoing::Message(ClientMessage::ReadyUp { round: round.number, is_ready }));
        }
    }

    /// Asks to skip the campaign's scene. It ends once every active person has asked.
    pub fn skip_scene(&mut self) {
        if let Some(round) = self.room().round {
            self.transport.send(Outgoing::Message(ClientMessage::SkipScene { round: round.number }));
        }
    }

    /// Notes that the player has touched a key, a button or the pointer. Call it as often as that happens.
    pub fn mark_active(&mut self) {
        let interval = match self.room().activity {
            Activity::Active => ACTIVITY_REPORT_INTERVAL,
            Activity::Warned | Activity::Idle => WARNED_ACTIVITY_REPORT_INTERVAL,
        };
        if self.now.saturating_sub(self.reported_active_at) >= interval {
            self.reported_active_at = self.now;
            self.transport.send(Outgoing::Message(ClientMessage::Active));
        }
    }
}

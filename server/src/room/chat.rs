//! Chat, within budgets that leaving and joining again does not refill.
//!
//! A line goes to those who may hear it as it arrives, and is not kept. So nobody who joins, resumes or changes
//! teams later can be sent it.

use std::time::Duration;

use sortie_core::{PlayerId, Rate, TICK, Team, TeamRefusal, clean_text};
use sortie_protocol::{MAX_CHAT_CHARS, ServerMessage, encode};

use super::Room;
use crate::AddressPrefix;
use crate::net::{ClientId, Outgoing};

const PLAYER_CHAT: Rate = Rate { burst: 5, interval: Duration::from_secs(1) };
/// It is under half of the room's, so that no two addresses can drown out the rest.
const ADDRESS_CHAT: Rate = Rate { burst: 10, interval: Duration::from_millis(500) };
const ROOM_CHAT: Rate = Rate { burst: 25, interval: Duration::from_millis(200) };

/// Each line is paid for from three budgets.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum ChatBudget {
    /// By the player's first client id.
    Player(ClientId),
    Address(AddressPrefix),
    Room,
}

/// Who is sent a line.
#[derive(Clone, Copy)]
pub(super) enum Listeners {
    Room,
    Team(Team),
}

impl Room {
    /// Passes a line on to the speaker's team. If a round without teams has begun meanwhile, nobody is sent it.
    pub(super) fn team_chat(&mut self, id: PlayerId, text: &str) {
        match self.team_of(id) {
            Some(team) => self.chat(id, text, Listeners::Team(team)),
            None => self.refuse_team(id, TeamRefusal::NoTeams),
        }
    }

    /// Passes a line on, unless it is over a budget.
    pub(super) fn chat(&mut self, id: PlayerId, text: &str, listeners: Listeners) {
        let Some(seat) = self.roster.seats.get(&id) else { return };
        let Some(speaker) = &seat.identity else { return };
        let budgets = [
            (ChatBudget::Player(speaker.first_id), PLAYER_CHAT),
            (ChatBudget::Address(AddressPrefix::of(speaker.address)), ADDRESS_CHAT),
            (ChatBudget::Room, ROOM_CHAT),
        ];
        let now = TICK * self.now.0;
        if !self.chat_budgets.try_spend_all(&budgets, now) {
            return;
        }
        self.chat_budgets.forget(now);
        let text = clean_text(text, MAX_CHAT_CHARS);
        if text.is_empty() {
            return;
        }
        let player = &seat.member.name;
        let (room, address) = (&self.config.name, speaker.address);
        match listeners {
            Listeners::Room => {
                tracing::info!(room, %address, player, text, "chat");
                self.roster.broadcast_chat(&ServerMessage::Chat(id, text));
            }
            Listeners::Team(team) => {
                tracing::info!(room, %address, player, team = team.name(), text, "chat");
                let bytes = encode(&ServerMessage::TeamChat(id, text));
                for member in self.members_of(team) {
                    self.roster.queue(member, Outgoing::Droppable(bytes.clone()));
                }
            }
        }
    }
}

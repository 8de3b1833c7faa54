//! Chat, within budgets that leaving and joining again does not refill.

use std::time::Duration;

use sortie_core::{PlayerId, Rate, TICK, clean_text};
use sortie_protocol::{MAX_CHAT_CHARS, ServerMessage};

use super::Room;
use crate::AddressPrefix;
use crate::net::ClientId;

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

impl Room {
    /// Passes a line on to the room, unless it is over a budget.
    pub(super) fn chat(&mut self, id: PlayerId, text: &str) {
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
        if !text.is_empty() {
            let player = &seat.member.name;
            tracing::info!(room = self.config.name, address = %speaker.address, player, text, "chat");
            self.roster.broadcast_chat(&ServerMessage::Chat(id, text));
        }
    }
}

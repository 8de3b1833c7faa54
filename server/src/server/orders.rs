//! What an operator can see of a running server, and do to it.

use std::net::IpAddr;

use serde::{Deserialize, Serialize};
use sortie_core::{PlayerKind, clean_text, is_same_name};
use sortie_protocol::{MAX_NAME_CHARS, MAX_NOTICE_CHARS, RoomInfo};

use crate::gateway::ClientId;
use crate::room::Room;
use crate::{RoomConfig, Server};

/// Someone in a room.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PlayerStatus {
    /// Unique on the server, and new for each connection. A fill-in bot has none.
    pub id: Option<u64>,
    /// Cleaned, and unique in the room.
    pub name: String,
    /// The room's name.
    pub room: String,
    /// Person or bot.
    pub kind: PlayerKind,
    /// In this round.
    pub points: i32,
    /// How long they have been in the room.
    pub seconds: u32,
    /// Where they joined from. A fill-in bot has none.
    pub address: Option<IpAddr>,
    /// The round trip as the server sees it, to within a tick or two.
    pub ping_ms: Option<u32>,
    /// Whether they have lost their connection, and may yet come back to their seat.
    pub away: bool,
    /// Whether they have done nothing for so long that they give way to a newcomer.
    #[serde(default)]
    pub idle: bool,
}

/// Why an order cannot be carried out, in a sentence.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum OrderError {
    /// It names something that is not there.
    #[error("{0}")]
    Missing(String),
    /// It is unsound or ambiguous.
    #[error("{0}")]
    Refused(String),
}

impl Server {
    /// Everyone, fill-in bots too, room by room.
    pub fn players(&self) -> Vec<PlayerStatus> {
        self.rooms().flat_map(Room::players).collect()
    }

    /// Those, and then all whose seats are kept while they are away.
    pub fn players_and_absentees(&self) -> Vec<PlayerStatus> {
        self.rooms().flat_map(Room::players).chain(self.rooms().flat_map(Room::absentees)).collect()
    }

    /// The client with that id, or else that name. Ids come first, so no name can stand in for one.
    pub fn find_player(&self, id_or_name: &str) -> Result<PlayerStatus, OrderError> {
        let wanted = clean_text(id_or_name, MAX_NAME_CHARS);
        let (mut clients, fill_ins): (Vec<_>, Vec<_>) =
            self.players_and_absentees().into_iter().partition(|player| player.id.is_some());
        if let Some(player) = clients.iter().find(|player| player.id == wanted.parse().ok()) {
            return Ok(player.clone());
        }
        clients.retain(|player| is_same_name(&player.name, &wanted));
        // Someone who has restarted their game is both here and expected back.
        let here: Vec<_> = clients.iter().filter(|it| !it.away).map(|it| it.address).collect();
        clients.retain(|player| !player.away || !here.contains(&player.address));
        match clients.as_slice() {
            [player] => Ok(player.clone()),
            [] if fill_ins.iter().any(|bot| is_same_name(&bot.name, &wanted)) => Err(OrderError::Refused(
                format!("{wanted:?} is a fill-in bot; the setting `bots` says how many play."),
            )),
            [] => Err(OrderError::Missing(format!(
                "No client has the id or name {wanted:?}; `status` lists them, and the log has the address of \
                 one who has left."
            ))),
            several => {
                let place = |it: &PlayerStatus| format!("{} in {}", it.id.unwrap_or_default(), it.room);
                let ids = several.iter().map(place).collect::<Vec<_>>().join(", ");
                Err(OrderError::Refused(format!("Several players are called {wanted:?}; give an id: {ids}.")))
            }
        }
    }

    /// Disconnects the client with that id, and tells it why. One that is away cannot come back, nor can a
    /// token that it has fetched in advance.
    pub fn kick(&mut self, id: u64, reason: &str) {
        let client = ClientId(id);
        for room in 0..self.wings.len() {
            let room = &mut self.wings[room].room;
            let Some(first_id) = room.player_with(client).map(|player| player.first_id) else { continue };
            room.contain(|room| {
                room.expel(client, reason);
                room.forget(client);
            });
            self.withdraw_tokens(|other| other.first_id == first_id);
        }
    }

    /// Disconnects all who joined from a barred address, and takes back its tokens and the seats kept for it.
    pub fn turn_away(&mut self, is_barred: impl Fn(IpAddr) -> bool, reason: &str) -> Vec<PlayerStatus> {
        self.withdraw_tokens(|newcomer| is_barred(newcomer.address));
        let mut barred = self.players_and_absentees();
        barred.retain(|player| player.address.is_some_and(&is_barred));
        barred.iter().filter_map(|player| player.id).for_each(|id| self.kick(id, reason));
        barred
    }

    /// Shows a line to one room, or with none named to all.
    pub fn announce(&mut self, room: Option<&str>, text: &str) -> Result<(), OrderError> {
        let text = clean_text(text, MAX_NOTICE_CHARS);
        if text.is_empty() {
            return Err(OrderError::Refused("There is nothing to say.".into()));
        }
        let only = room.map(|name| self.find_room(Some(name))).transpose()?;
        let wings = self.wings.iter_mut().enumerate();
        wings
            .filter(|(at, _)| only.is_none_or(|only| only == *at))
            .for_each(|(_, it)| it.room.announce(&text));
        Ok(())
    }

    /// The room of that name, or with none named the first.
    pub(crate) fn room(&self, room: Option<&str>) -> Result<RoomInfo, OrderError> {
        Ok(self.wings[self.find_room(room)?].room.info())
    }

    /// Drops a room's round for the next of its playlist.
    pub fn skip_round(&mut self, room: Option<&str>) -> Result<RoomInfo, OrderError> {
        let index = self.find_room(room)?;
        self.wings[index].room.contain(Room::skip_round);
        Ok(self.wings[index].room.info())
    }

    /// Gives the room of that name that playlist and those bots. Its seats and its players stay.
    pub fn replace_playlist(&mut self, config: RoomConfig) -> Result<RoomInfo, OrderError> {
        let index = self.find_room(Some(&config.name))?;
        self.wings[index].room.contain(|room| room.replace_playlist(config.playlist, config.bots));
        Ok(self.wings[index].room.info())
    }
}

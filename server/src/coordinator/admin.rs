//! What an operator can see of a running server, and do to it.

use std::net::IpAddr;

use serde::{Deserialize, Serialize};
use sortie_core::{TICK_HZ, clean_text, is_same_name};
use sortie_protocol::{MAX_NAME_CHARS, MAX_NOTICE_CHARS, Reason, RoomInfo};

use super::Coordinator;
use super::room_handle::RoomHandle;
use crate::config::is_hosts_address;
use crate::net::ClientId;
use crate::room::RoomCommand;
use crate::{PlayerStatus, RoomConfig};

/// A room, and how well it keeps up.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RoomStatus {
    /// What any client is told of it.
    #[serde(flatten)]
    pub info: RoomInfo,
    /// The share of one thread that it needs, as a mean over its last 120 ticks or so.
    pub load: f64,
    /// Whether it needs more time than it can have, and so has halved its snapshots.
    pub overloaded: bool,
    /// The snapshots that each client gets for a second of the room's own time.
    pub snapshot_rate: f64,
    /// Whether it is waiting in its lobby.
    pub lobby: bool,
}

/// A command that has been queued for a room. [`Coordinator::result_of`] says when the room has acted on it.
#[derive(Clone, Copy, Debug)]
pub struct PendingChange {
    room: usize,
    delivery: u64,
}

/// Why an admin command cannot be carried out, in a sentence.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum AdminError {
    /// It names something that is not there.
    #[error("{0}")]
    Missing(String),
    /// It is invalid or ambiguous.
    #[error("{0}")]
    Refused(String),
    /// The room of this name has stopped taking commands.
    #[error("The room {0:?} is not responding.")]
    Unresponsive(String),
    /// The room of this name has been sent the command, and has not acted on it in time.
    #[error("The room {0:?} is not responding; it will act on this command if it recovers.")]
    StillQueued(String),
}

impl Coordinator {
    /// Every room, as it last reported.
    pub fn room_statuses(&self) -> Vec<RoomStatus> {
        let status = |room: &RoomHandle| RoomStatus {
            info: RoomInfo { names: room.names(), ..room.info() },
            load: (f64::from(room.summary.load) * 1000.0).round() / 1000.0,
            overloaded: room.summary.is_shedding,
            snapshot_rate: f64::from(TICK_HZ) / f64::from(room.summary.snapshot_interval),
            lobby: room.summary.is_in_lobby,
        };
        self.rooms.iter().map(status).collect()
    }

    /// Everyone who is seated, fill-in bots too, room by room.
    pub fn players(&self) -> Vec<PlayerStatus> {
        self.player_statuses().filter(|player| !player.away).cloned().collect()
    }

    /// Everyone who is seated, and then all whose seats are kept while they are away.
    pub fn players_including_away(&self) -> Vec<PlayerStatus> {
        let mut players = self.players();
        players.extend(self.player_statuses().filter(|player| player.away).cloned());
        players
    }

    /// The client with that id, or else that name. Ids come first, so no name can stand in for one.
    pub fn find_player(&self, id_or_name: &str) -> Result<PlayerStatus, AdminError> {
        let wanted = clean_text(id_or_name, MAX_NAME_CHARS);
        let (mut clients, fill_ins): (Vec<_>, Vec<_>) =
            self.players_including_away().into_iter().partition(|player| player.id.is_some());
        if let Some(player) = clients.iter().find(|player| player.id == wanted.parse().ok()) {
            return Ok(player.clone());
        }
        clients.retain(|player| is_same_name(&player.name, &wanted));
        // Someone who has restarted their game is both here and expected back.
        let here: Vec<_> = clients.iter().filter(|it| !it.away).map(|it| it.address).collect();
        clients.retain(|player| !player.away || !here.contains(&player.address));
        match clients.as_slice() {
            [player] => Ok(player.clone()),
            [] if fill_ins.iter().any(|bot| is_same_name(&bot.name, &wanted)) => Err(AdminError::Refused(
                format!("{wanted:?} is a fill-in bot; the setting `bots` says how many play."),
            )),
            [] => Err(AdminError::Missing(format!(
                "No client has the id or name {wanted:?}; `status` lists them, and the log has the address of \
                 one who has left."
            ))),
            several => {
                let place = |it: &PlayerStatus| format!("{} in {}", it.id.unwrap_or_default(), it.room);
                let ids = several.iter().map(place).collect::<Vec<_>>().join(", ");
                Err(AdminError::Refused(format!("Several players are called {wanted:?}; give an id: {ids}.")))
            }
        }
    }

    /// Disconnects the client with that id, and tells it why. One that is away cannot resume, nor can it use a
    /// token that it has fetched in advance.
    pub fn kick(&mut self, id: u64, note: &str) {
        for room in 0..self.rooms.len() {
            let seat = self.rooms[room].seat_summaries().find(|seat| seat.status.id == Some(id));
            if let Some(first_id) = seat.and_then(|seat| seat.first_id) {
                self.remove_player(room, first_id, Reason::Kicked { note: note.into() });
            }
        }
    }

    /// Disconnects all who joined from the addresses that `is_banned` picks, revokes their tokens, and gives up the
    /// seats that are kept for them. Returns their names. A host who plays is spared.
    pub fn kick_addresses(&mut self, is_banned: impl Fn(IpAddr) -> bool, reason: &Reason) -> Vec<String> {
        let host_plays = self.host_plays;
        let is_banned = |address| is_banned(address) && !is_hosts_address(host_plays, address);
        self.revoke_tokens(|identity| is_banned(identity.address));
        let mut names = Vec::new();
        for room in 0..self.rooms.len() {
            let identities: Vec<_> =
                self.rooms[room].occupants().map(|occupant| occupant.identity.clone()).collect();
            for identity in identities {
                let seat =
                    self.rooms[room].seat_summaries().find(|seat| seat.first_id == Some(identity.first_id));
                // A player who is resuming from elsewhere is at both addresses, until the room has acted on that.
                let reported_address = seat.and_then(|seat| seat.status.address);
                if is_banned(identity.address) || reported_address.is_some_and(is_banned) {
                    // The room may have numbered the name that they asked for.
                    names.push(seat.map_or(identity.name, |seat| seat.status.name.clone()));
                    self.remove_player(room, identity.first_id, reason.clone());
                }
            }
        }
        names
    }

    /// Shows a line to one room or, with none named, to all that are responding.
    pub fn announce(&mut self, room: Option<&str>, text: &str) -> Result<(), AdminError> {
        let text = clean_text(text, MAX_NOTICE_CHARS);
        if text.is_empty() {
            return Err(AdminError::Refused("There is nothing to say.".into()));
        }
        if room.is_some() {
            return self.command_room(room, RoomCommand::Announce(text)).map(drop);
        }
        for room in self.rooms.iter_mut().filter(|room| !room.is_unresponsive()) {
            room.queue_command(RoomCommand::Announce(text.clone()));
        }
        Ok(())
    }

    /// Drops a room's round for the next of its playlist. No name means the first room.
    pub fn skip_round(&mut self, room: Option<&str>) -> Result<PendingChange, AdminError> {
        self.command_room(room, RoomCommand::SkipRound)
    }

    /// Plays a room's round again from its start.
    pub fn restart_round(&mut self, room: Option<&str>) -> Result<PendingChange, AdminError> {
        self.command_room(room, RoomCommand::RestartRound)
    }

    /// Ends a room's wait in its lobby, whoever is not ready.
    pub fn start_play(&mut self, room: Option<&str>) -> Result<PendingChange, AdminError> {
        let handle = &self.rooms[self.room_index(room)?];
        if !handle.summary.is_in_lobby {
            return Err(AdminError::Refused(format!("The room {:?} is not in its lobby.", handle.name)));
        }
        self.command_room(room, RoomCommand::StartPlay)
    }

    /// Drops a room's round, and has it wait in a lobby until its people are ready.
    pub fn return_to_lobby(&mut self, room: Option<&str>) -> Result<PendingChange, AdminError> {
        self.command_room(room, RoomCommand::ReturnToLobby)
    }

    /// Has bots fill a room up to that many players. Its round goes on.
    pub fn set_bots(&mut self, room: Option<&str>, bots: u8) -> Result<PendingChange, AdminError> {
        self.command_room(room, RoomCommand::SetBots(bots))
    }

    /// Gives the room of that name that playlist and those bots. Its seats and its players stay.
    pub fn replace_playlist(&mut self, config: RoomConfig) -> Result<PendingChange, AdminError> {
        let command = RoomCommand::ReplacePlaylist { playlist: config.playlist.clone(), bots: config.bots };
        let change = self.command_room(Some(&config.name), command)?;
        self.rooms[change.room].playlist = config.playlist;
        Ok(change)
    }

    /// The room as the change has left it, once it has reported that.
    pub fn result_of(&self, change: PendingChange) -> Option<RoomInfo> {
        let room = &self.rooms[change.room];
        (room.summary.deliveries_applied >= change.delivery).then(|| room.info())
    }

    /// Whether the server runs inside its host's game.
    pub(crate) fn host_plays(&self) -> bool {
        self.host_plays
    }

    /// Whether the host's own game joins from that address. No ban applies to it.
    pub(crate) fn is_hosts_address(&self, address: IpAddr) -> bool {
        is_hosts_address(self.host_plays, address)
    }

    /// The name of the room that an operator means. No name means the first.
    pub(crate) fn room_name(&self, typed: Option<&str>) -> Result<String, AdminError> {
        Ok(self.rooms[self.room_index(typed)?].name.clone())
    }

    pub(super) fn remove_player(&mut self, room: usize, first_id: ClientId, reason: Reason) {
        self.rooms[room].kick(first_id, reason);
        self.revoke_tokens(|other| other.first_id == first_id);
    }

    fn player_statuses(&self) -> impl Iterator<Item = &PlayerStatus> {
        self.rooms.iter().flat_map(RoomHandle::seat_summaries).map(|seat| &seat.status)
    }

    fn room_index(&self, name: Option<&str>) -> Result<usize, AdminError> {
        self.find_room(name).map_err(|reason| AdminError::Missing(reason.to_string()))
    }

    fn command_room(
        &mut self,
        name: Option<&str>,
        command: RoomCommand,
    ) -> Result<PendingChange, AdminError> {
        let room = self.room_index(name)?;
        if self.rooms[room].is_unresponsive() {
            return Err(AdminError::Unresponsive(self.rooms[room].name.clone()));
        }
        Ok(PendingChange { room, delivery: self.rooms[room].queue_command(command) })
    }
}

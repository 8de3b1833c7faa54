//! Admin commands for the program that a server runs in. They cross no socket, and so need no token.

use std::sync::Arc;

use jiff::Timestamp;
use serde_json::Value;

use super::{AdminCommand, RoomFactory};
use crate::host::Shared;
use crate::{AdminError, Ban, Host, PlayerStatus};

/// Runs the commands of `sortie-server admin` on a server in this process. Holding one does not keep the server
/// running.
#[derive(Clone)]
pub struct Console {
    shared: Arc<Shared>,
    room_factory: Arc<RoomFactory>,
}

impl Host {
    /// A console for this server. [`AdminCommand::Mode`] builds its rooms with `room_factory`.
    pub fn console(&self, room_factory: Arc<RoomFactory>) -> Console {
        Console { shared: self.shared.clone(), room_factory }
    }
}

impl Console {
    /// Runs a command, and returns the answer that its route would give. It may wait for seconds, on a room, a
    /// map or the disk.
    pub fn run(&self, command: AdminCommand) -> Result<Value, AdminError> {
        command.run(&self.shared, self.room_factory.as_ref()).map_err(AdminError::from)
    }

    /// Everyone who is seated or expected back. It waits for no room.
    pub fn players(&self) -> Vec<PlayerStatus> {
        self.shared.coordinator().players_including_away()
    }

    /// The bans in force. It does not wait for the disk.
    pub fn bans(&self) -> Vec<Ban> {
        self.shared.bans.list().in_force(Timestamp::now())
    }

    /// Whether a ban on this player would be refused, as it would cover the host.
    pub fn shares_hosts_address(&self, player: &PlayerStatus) -> bool {
        player
            .address
            .is_some_and(|address| super::bans::covers_host(&self.shared, super::bans::range_of(address)))
    }
}

//! The checks on those who only watch. They take no seat, and no room hears of them.

use std::net::IpAddr;

use sortie_protocol::feed::FeedRequest;
use sortie_protocol::{Reason, VERSION};

use super::Coordinator;
use crate::AddressPrefix;

impl Coordinator {
    /// Checks a spectator's request as it would a join, but for the seats. Gives the index of their room.
    pub(crate) fn admit_spectator(
        &mut self,
        request: &FeedRequest,
        address: IpAddr,
    ) -> Result<usize, Reason> {
        self.admission.count_join(AddressPrefix::of(address), self.clock())?;
        if request.version != VERSION {
            return Err(Reason::Version { client: request.version, server: VERSION });
        }
        self.check_password(request.password.as_deref(), address)?;
        self.find_room(request.room.as_deref())
    }

    /// A wrong password counts against the same limit as a join's.
    pub(crate) fn check_password(&mut self, given: Option<&str>, address: IpAddr) -> Result<(), Reason> {
        self.admission.check_password(given, address, self.clock())
    }

    pub(crate) fn has_clients(&self, room: usize) -> bool {
        self.rooms[room].info().players > 0
    }
}

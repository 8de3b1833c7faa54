//! The limits on seats, and who is evicted when a joining player would exceed one.

use std::cmp::Reverse;

use sortie_core::is_same_name;
use sortie_protocol::Reason;

use super::Coordinator;
use super::room_handle::Occupant;
use crate::AddressPrefix;
use crate::admission::{MAX_CLIENTS, PRESUMED_GONE_AFTER};
use crate::net::ClientId;
use crate::room::Identity;

/// A player who must give up their seat.
#[derive(Clone, Copy)]
pub(super) struct Eviction {
    room: usize,
    first_id: ClientId,
    cause: EvictionCause,
}

/// Why a player can be evicted. Earlier variants are evicted first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum EvictionCause {
    /// They have been idle for this many ticks.
    Idle(Reverse<u32>),
    /// They are a bot, and a person is joining.
    Bot,
    /// Their client has fallen silent, and whoever is joining has their address and their name.
    Silent,
}

impl Coordinator {
    /// Chooses who must go for the joining player to fit within the limits of their address, of the room and of
    /// the server. It changes nothing.
    pub(super) fn choose_evictions(&self, room: usize, joining: &Identity) -> Result<Vec<Eviction>, Reason> {
        let mut evictions = Vec::new();

        // The address comes first, as whoever is evicted for it may free a seat in the room too.
        let prefix = AddressPrefix::of(joining.address);
        let share = self.limits.of(prefix).clients.get();
        let has_same_prefix = |_, other: &Occupant| AddressPrefix::of(other.identity.address) == prefix;
        if (share as usize) < MAX_CLIENTS
            && !self.fit_under(share as usize, joining, has_same_prefix, &mut evictions)
        {
            return Err(Reason::AddressFull { seats: share });
        }

        let seats = self.rooms[room].seats;
        if !self.fit_under(seats.into(), joining, |other_room, _| other_room == room, &mut evictions) {
            return Err(Reason::RoomFull { room: self.rooms[room].name.clone(), seats });
        }
        if !self.fit_under(MAX_CLIENTS, joining, |_, _| true, &mut evictions) {
            return Err(Reason::ServerFull);
        }
        Ok(evictions)
    }

    pub(super) fn evict(&mut self, Eviction { room, first_id, cause }: Eviction) {
        match cause {
            EvictionCause::Idle(_) => self.remove_player(room, first_id, Reason::ReplacedWhileIdle),
            EvictionCause::Bot => self.remove_player(room, first_id, Reason::ReplacedByPerson),
            // If the client was only cut off from the network, it can still resume.
            EvictionCause::Silent => self.rooms[room].suspend(first_id),
        }
    }

    /// Makes the joining player fit under a limit, by adding an eviction if it must. Returns false if it cannot.
    /// `counts` says whether a player in a room counts toward the limit.
    fn fit_under(
        &self,
        limit: usize,
        joining: &Identity,
        counts: impl Fn(usize, &Occupant) -> bool,
        evictions: &mut Vec<Eviction>,
    ) -> bool {
        let stays =
            |first_id| first_id != joining.first_id && evictions.iter().all(|it| it.first_id != first_id);
        let counted = || {
            self.connected_players()
                .filter(|(room, occupant)| counts(*room, occupant) && stays(occupant.identity.first_id))
        };
        if counted().count() < limit {
            return true;
        }
        let candidates = counted().filter_map(|(room, occupant)| {
            let cause = self.cause_to_evict(occupant, joining)?;
            Some((Eviction { room, first_id: occupant.identity.first_id, cause }, occupant.client))
        });
        // Among equals, the newest connection goes.
        let chosen = candidates.min_by_key(|(eviction, client)| (eviction.cause, Reverse(*client)));
        let Some((eviction, _)) = chosen else { return false };
        evictions.push(eviction);
        true
    }

    /// Each with the index of their room.
    fn connected_players(&self) -> impl Iterator<Item = (usize, &Occupant)> {
        let rooms = self.rooms.iter().enumerate();
        let everyone =
            rooms.flat_map(|(index, room)| room.occupants().map(move |occupant| (index, occupant)));
        everyone.filter(|(_, occupant)| !occupant.is_away)
    }

    /// A person is never evicted for a bot.
    fn cause_to_evict(&self, occupant: &Occupant, joining: &Identity) -> Option<EvictionCause> {
        let player = &occupant.identity;
        if player.kind > joining.kind {
            return None;
        }
        if let Some(ticks) = occupant.idle_ticks.filter(|_| !self.is_hosts_address(player.address)) {
            return Some(EvictionCause::Idle(Reverse(ticks)));
        }
        if player.kind < joining.kind {
            return Some(EvictionCause::Bot);
        }
        let is_same_player = AddressPrefix::of(player.address) == AddressPrefix::of(joining.address)
            && is_same_name(&player.name, &joining.name);
        (is_same_player && occupant.silence >= PRESUMED_GONE_AFTER).then_some(EvictionCause::Silent)
    }
}

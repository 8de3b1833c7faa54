//! Whether there is a seat for a newcomer, and who must give theirs up.

use std::cmp::Reverse;

use sortie_core::is_same_name;
use sortie_protocol::{Refusal, RefusalCode};

use crate::door::refuse;
use crate::gateway::{ClientId, Outgoing};
use crate::limits::{MAX_CLIENTS, PRESUMED_GONE_AFTER};
use crate::room::Newcomer;
use crate::{AddressPrefix, Server};

/// A client that is to give up its seat.
#[derive(Clone, Copy)]
pub(super) struct Eviction {
    room: usize,
    client: ClientId,
    reason: Reason,
}

/// Why a client gives way. The least gives way first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Reason {
    /// It has been idle for this many ticks.
    Idle(Reverse<u32>),
    /// It is a bot, and the newcomer is a person.
    Bot,
    /// It has fallen silent, and the newcomer has its address and its name.
    Silent,
}

/// A seated client, other than the newcomer's own old connection.
struct Occupant<'a> {
    room: usize,
    client: ClientId,
    player: &'a Newcomer,
}

impl Server {
    /// Who must go for the newcomer to fit within the limits of their address, of the room and of the server.
    /// It changes nothing.
    pub(super) fn choose_evictions(
        &self,
        room: usize,
        newcomer: &Newcomer,
    ) -> Result<Vec<Eviction>, Refusal> {
        let mut evictions = Vec::new();
        // The address comes first, as whoever gives way there may free a seat in the room too.
        let site = AddressPrefix::of(newcomer.address);
        let share = self.limits.of(site).clients.get();
        let is_neighbour = |other: &Occupant| AddressPrefix::of(other.player.address) == site;
        if (share as usize) < MAX_CLIENTS
            && !self.make_room(newcomer, share as usize, is_neighbour, &mut evictions)
        {
            let message = format!("Your address has all the seats that one may have here ({share}).");
            return refuse(RefusalCode::TooMany, message);
        }
        let seats = self.wings[room].room.seats();
        if !self.make_room(newcomer, seats.into(), |other| other.room == room, &mut evictions) {
            let name = self.wings[room].room.name();
            let message = format!("The room {name:?} is full ({seats} of {seats}); try again later.");
            return refuse(RefusalCode::Full, message);
        }
        if !self.make_room(newcomer, MAX_CLIENTS, |_| true, &mut evictions) {
            return refuse(RefusalCode::Full, "The server is full; try again later.");
        }
        Ok(evictions)
    }

    pub(super) fn evict(&mut self, Eviction { room, client, reason }: Eviction) {
        match reason {
            Reason::Idle(_) => self.kick(client.0, "You were idle, and a newcomer has taken your seat."),
            Reason::Bot => self.kick(client.0, "A person has taken this bot's seat."),
            // If it was only cut off, it can still resume.
            Reason::Silent => {
                self.wings[room].gateway.post(client, Outgoing::Cut);
                self.wings[room].room.contain(|room| room.suspend(client));
            }
        }
    }

    /// Brings the number of occupants that `counts` picks under `limit`, by adding one to the evictions if it
    /// must. Returns false if none of them gives way.
    fn make_room(
        &self,
        newcomer: &Newcomer,
        limit: usize,
        counts: impl Fn(&Occupant) -> bool,
        evictions: &mut Vec<Eviction>,
    ) -> bool {
        let stays = |occupant: &Occupant| evictions.iter().all(|it| it.client != occupant.client);
        let counted = || self.occupants_besides(newcomer).filter(|it| counts(it) && stays(it));
        if counted().count() < limit {
            return true;
        }
        let candidates = counted().filter_map(|occupant| {
            let reason = self.reason_to_give_way(&occupant, newcomer)?;
            Some(Eviction { room: occupant.room, client: occupant.client, reason })
        });
        let chosen = candidates.min_by_key(|eviction| (eviction.reason, Reverse(eviction.client)));
        evictions.extend(chosen);
        chosen.is_some()
    }

    fn occupants_besides<'a>(&'a self, newcomer: &'a Newcomer) -> impl Iterator<Item = Occupant<'a>> {
        let everyone = self.rooms().enumerate().flat_map(|(room, it)| {
            it.clients().map(move |(client, player)| Occupant { room, client, player })
        });
        everyone.filter(|occupant| occupant.player.first_id != newcomer.first_id)
    }

    /// A person never gives way to a bot.
    fn reason_to_give_way(&self, occupant: &Occupant, newcomer: &Newcomer) -> Option<Reason> {
        let Occupant { room, client, player } = *occupant;
        let wing = &self.wings[room];
        let is_host = self.host_plays && player.address.is_loopback();
        if player.kind > newcomer.kind {
            return None;
        }
        if let Some(ticks) = wing.room.idle_ticks(client).filter(|_| !is_host) {
            return Some(Reason::Idle(Reverse(ticks)));
        }
        if player.kind < newcomer.kind {
            return Some(Reason::Bot);
        }
        let is_silent = || wing.gateway.silence(client).is_some_and(|silence| silence >= PRESUMED_GONE_AFTER);
        let is_same_player = AddressPrefix::of(player.address) == AddressPrefix::of(newcomer.address)
            && is_same_name(&player.name, &newcomer.name);
        (is_same_player && is_silent()).then_some(Reason::Silent)
    }
}

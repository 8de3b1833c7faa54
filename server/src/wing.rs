//! A room with its own gateway. Wings share nothing, so each runs its whole tick, from decryption to
//! encryption, on any thread.

use std::net::SocketAddr;
use std::time::Duration;

use crate::gateway::{ClientId, Gateway, Incoming};
use crate::room::Room;
use crate::{PhaseTimes, TickPhase};

pub(crate) struct Wing {
    pub(crate) room: Room,
    pub(crate) gateway: Gateway,
    /// For the server to take after the tick, as seats and routes are shared out over all rooms.
    pub(crate) changes: Vec<ConnectionChange>,
    /// Of its last tick.
    pub(crate) times: PhaseTimes,
}

pub(crate) enum ConnectionChange {
    Opened(ClientId, SocketAddr),
    Closed(SocketAddr),
}

impl Wing {
    pub(crate) fn new(room: Room) -> Self {
        let gateway = Gateway::new(room.seats());
        Self { room, gateway, changes: Vec::new(), times: PhaseTimes::default() }
    }

    pub(crate) fn is_idle(&self) -> bool {
        self.gateway.is_idle() && self.room.is_empty()
    }

    pub(crate) fn tick(&mut self, clock: impl Fn() -> Duration) {
        let mut lap = clock();
        for phase in TickPhase::ALL {
            match phase {
                TickPhase::Receive => self.deliver(),
                TickPhase::Bots => _ = self.room.contain(Room::think),
                TickPhase::Simulate => _ = self.room.contain(Room::step),
                TickPhase::Snapshot => _ = self.room.contain(Room::replicate),
                TickPhase::Send => {
                    self.room.take_mail().for_each(|(to, outgoing)| self.gateway.post(to, outgoing));
                    self.gateway.flush();
                }
            }
            let began = std::mem::replace(&mut lap, clock());
            self.times[phase as usize] = lap - began;
        }
    }

    fn deliver(&mut self) {
        for (id, incoming) in self.gateway.advance() {
            match incoming {
                Incoming::Connected(address) => self.changes.push(ConnectionChange::Opened(id, address)),
                Incoming::Inputs(bytes) => _ = self.room.contain(|room| room.on_inputs(id, &bytes)),
                Incoming::Message(bytes) => _ = self.room.contain(|room| room.on_message(id, &bytes)),
                Incoming::Fault => _ = self.room.contain(|room| room.dismiss(id)),
                Incoming::HungUp(address) => {
                    self.changes.push(ConnectionChange::Closed(address));
                    self.room.contain(|room| room.dismiss(id));
                }
                Incoming::Lost(address) => {
                    self.changes.push(ConnectionChange::Closed(address));
                    self.room.contain(|room| room.suspend(id));
                }
            }
        }
    }
}

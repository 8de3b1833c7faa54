//! From a join request to a seat, for a new player or for one who is resuming.
//!
//! A token reserves nothing. The seat is checked when the token is issued, so that a refusal comes at once, and
//! taken only when the token connects. So a join that never connects keeps nobody out and evicts nobody.

use std::net::{IpAddr, SocketAddr};

use sortie_core::{PlayerKind, TICK_HZ, Tick, clean_text};
use sortie_protocol::{JoinAnswer, JoinRequest, MAX_NAME_CHARS, Reason, Refusal, VERSION};

use super::Coordinator;
use crate::admission::ResumeKey;
use crate::net::{ClientId, Outgoing, TOKEN_LIFETIME_S, tunnel_address};
use crate::room::{Identity, RoomCommand};
use crate::{AddressPrefix, TransportKind};

/// Someone who has a token, and has yet to connect.
pub(super) struct PendingJoin {
    identity: Identity,
    transport: TransportKind,
    expires_at: Tick,
}

impl Coordinator {
    /// Issues a token to a caller at that address, or says why not.
    pub fn join(&mut self, request: &JoinRequest, address: IpAddr) -> Result<JoinAnswer, Refusal> {
        self.join_over(TransportKind::Udp, request, address)
    }

    /// The same for a browser. Also gives its tunnel's peer address, which is the only one that can use the token.
    pub fn join_by_tunnel(
        &mut self,
        request: &JoinRequest,
        address: IpAddr,
    ) -> Result<(JoinAnswer, SocketAddr), Refusal> {
        let answer = self.join_over(TransportKind::WebSocket, request, address)?;
        Ok((answer, tunnel_address(ClientId(self.tokens_issued))))
    }

    fn join_over(
        &mut self,
        transport: TransportKind,
        request: &JoinRequest,
        address: IpAddr,
    ) -> Result<JoinAnswer, Refusal> {
        let client = ClientId(self.tokens_issued + 1);
        let (room, identity) = self.identify(request, client, address.to_canonical())?;
        let is_resume = identity.first_id != client;
        if let Err(reason) = self.check_for_seat(room, &identity) {
            if !is_resume {
                self.admission.refund_join(AddressPrefix::of(identity.address));
            }
            return Err(reason.into());
        }
        if is_resume {
            self.admission.count_resume(identity.first_id, self.clock())?;
            self.revoke_tokens(|other| other.first_id == identity.first_id);
        }
        Ok(self.issue_token(room, client, identity, transport))
    }

    /// Seats a client that has just connected to that room, or tells it why not.
    pub(super) fn seat(&mut self, room: usize, client: ClientId) {
        let Some(PendingJoin { identity, transport, .. }) = self.pending.remove(&client) else {
            self.rooms[room]
                .queue_command(RoomCommand::Reject(client, Outgoing::Goodbye(Reason::TokenRevoked)));
            return;
        };
        match self.choose_evictions(room, &identity) {
            Ok(evictions) => {
                for eviction in evictions {
                    self.evict(eviction);
                }
                self.rooms[room].seat(client, identity, transport);
            }
            Err(reason) => {
                tracing::info!(address = %identity.address, code = ?reason.code(), "refused");
                self.errors.refusals.push(reason.code());
                self.rooms[room].queue_command(RoomCommand::Reject(client, Outgoing::Refusal(reason)));
            }
        }
    }

    /// Makes the unused tokens of the players that `is_revoked` picks good for no seat.
    pub(super) fn revoke_tokens(&mut self, is_revoked: impl Fn(&Identity) -> bool) {
        self.pending.retain(|_, pending| !is_revoked(&pending.identity));
    }

    /// Ids rise with time, so the first entry is the first to expire.
    pub(super) fn expire_tokens(&mut self) {
        while let Some(entry) = self.pending.first_entry().filter(|entry| entry.get().expires_at < self.now) {
            let (client, PendingJoin { identity, .. }) = entry.remove_entry();
            tracing::info!(address = %identity.address, player = identity.name, "never connected");
            if identity.first_id == client {
                self.admission.refund_join(AddressPrefix::of(identity.address));
            }
        }
    }

    fn check_for_seat(&self, room: usize, identity: &Identity) -> Result<(), Reason> {
        if self.rooms[room].is_unresponsive() {
            return Err(Reason::RoomUnresponsive);
        }
        self.choose_evictions(room, identity).map(drop)
    }

    fn issue_token(
        &mut self,
        room: usize,
        client: ClientId,
        identity: Identity,
        transport: TransportKind,
    ) -> JoinAnswer {
        let token = self.rooms[room].tokens.issue(client, self.clock());
        let mut answer = JoinAnswer { token: Vec::new(), resume: identity.resume_key.to_text() };
        token.write(&mut answer.token).expect("writing to memory cannot fail");

        let expires_at = self.now + TOKEN_LIFETIME_S * TICK_HZ;
        self.tokens_issued += 1;
        self.pending.insert(client, PendingJoin { identity, transport, expires_at });
        let tunnel = (transport != TransportKind::Udp).then(|| tunnel_address(client));
        self.router.expect_token(token.xnonce, room, expires_at, tunnel);
        self.rooms[room].queue_command(RoomCommand::ExpectToken(token.xnonce, client));
        answer
    }

    /// Finds out who is asking, and for which room. Every request counts against its address's joins, unless it
    /// has a valid resume key.
    fn identify(
        &mut self,
        request: &JoinRequest,
        client: ClientId,
        address: IpAddr,
    ) -> Result<(usize, Identity), Reason> {
        let resumed = request.resume.as_deref().map(|key| self.identify_by_resume_key(key, address));
        if request.version != VERSION || !matches!(resumed, Some(Ok(_))) {
            self.admission.count_join(AddressPrefix::of(address), self.clock())?;
        }
        if request.version != VERSION {
            return Err(Reason::Version { client: request.version, server: VERSION });
        }
        resumed.unwrap_or_else(|| self.identify_new_player(request, client, address))
    }

    fn identify_new_player(
        &mut self,
        request: &JoinRequest,
        client: ClientId,
        address: IpAddr,
    ) -> Result<(usize, Identity), Reason> {
        self.admission.check_password(request.password.as_deref(), address, self.clock())?;
        let room = self.find_room(request.room.as_deref())?;
        let identity = Identity {
            first_id: client,
            name: clean_text(&request.name, MAX_NAME_CHARS),
            kind: if request.bot { PlayerKind::Bot } else { PlayerKind::Person },
            colour: request.colour,
            address,
            resume_key: self.run_key.new_in_same_run(),
        };
        Ok((room, identity))
    }

    /// The key stands for the password, and for every other field of the player's first join.
    fn identify_by_resume_key(&self, key: &str, address: IpAddr) -> Result<(usize, Identity), Reason> {
        let key = ResumeKey::parse(key).filter(|key| key.is_from_same_run(&self.run_key));
        let key = key.ok_or(Reason::ServerRestarted)?;
        for (index, room) in self.rooms.iter().enumerate() {
            if let Some(occupant) = room.occupants().find(|occupant| occupant.identity.resume_key == key) {
                return Ok((index, Identity { address, ..occupant.identity.clone() }));
            }
        }
        Err(Reason::SeatExpired)
    }
}

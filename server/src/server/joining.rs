//! From a join request to a seat, for a newcomer or for a player who is coming back.
//!
//! A token reserves nothing. The seat is checked when the token is issued, so that a refusal comes at once, and
//! taken only when the token connects. So a join that never connects keeps nobody out and evicts nobody.

use std::net::IpAddr;

use sortie_core::{PlayerKind, TICK_HZ, Tick, clean_text};
use sortie_protocol::{JoinAnswer, JoinRequest, MAX_NAME_CHARS, Refusal, RefusalCode, VERSION};

use crate::door::{check_version, refuse};
use crate::gateway::{ClientId, Outgoing};
use crate::limits::TOKEN_LASTS_S;
use crate::resume_key::ResumeKey;
use crate::room::{FAULT, Newcomer};
use crate::{AddressPrefix, Server};

/// Someone who has a token, and has yet to connect.
pub(super) struct PendingJoin {
    newcomer: Newcomer,
    expires_at: Tick,
}

impl Server {
    /// Issues a token to a caller at that address, or says why not.
    pub fn join(&mut self, request: &JoinRequest, address: IpAddr) -> Result<JoinAnswer, Refusal> {
        let id = ClientId(self.joins + 1);
        let (room, newcomer) = self.identify(request, id, address.to_canonical())?;
        let is_resume = newcomer.first_id != id;
        if let Err(refusal) = self.choose_evictions(room, &newcomer) {
            if !is_resume {
                self.door.refund_join(AddressPrefix::of(newcomer.address));
            }
            return Err(refusal);
        }
        if is_resume {
            self.door.count_resume(newcomer.first_id, self.clock())?;
            self.withdraw_tokens(|other| other.first_id == newcomer.first_id);
        }
        self.joins += 1;
        let resume = newcomer.key.to_text();
        let expires_at = self.now + TOKEN_LASTS_S * TICK_HZ;
        self.pending.insert(id, PendingJoin { newcomer, expires_at });
        let (nonce, token) = self.wings[room].gateway.issue_token(id);
        self.switchboard.expect(nonce, room, expires_at);
        Ok(JoinAnswer { token, resume })
    }

    /// Seats a client that has just connected to that room, or tells it why not.
    pub(super) fn seat(&mut self, room: usize, id: ClientId) {
        let pending = self.pending.remove(&id);
        if !self.wings[room].gateway.is_connected(id) {
            return;
        }
        let farewell = match pending {
            Some(pending) => self.admit(room, id, pending.newcomer).err(),
            None => Some(Outgoing::Goodbye("Your seat is no longer held; join again.".into())),
        };
        if let Some(farewell) = farewell {
            self.wings[room].gateway.post(id, farewell);
        }
    }

    /// Makes the tokens of those that `is_unwelcome` picks good for no seat.
    pub(super) fn withdraw_tokens(&mut self, is_unwelcome: impl Fn(&Newcomer) -> bool) {
        self.pending.retain(|_, pending| !is_unwelcome(&pending.newcomer));
    }

    /// Ids rise with time, so the first entry is the first to expire.
    pub(super) fn expire_tokens(&mut self) {
        while let Some(entry) = self.pending.first_entry().filter(|entry| entry.get().expires_at < self.now) {
            let (id, PendingJoin { newcomer, .. }) = entry.remove_entry();
            tracing::info!(address = %newcomer.address, player = newcomer.name, "never connected");
            if newcomer.first_id == id {
                self.door.refund_join(AddressPrefix::of(newcomer.address));
            }
        }
    }

    /// On failure it gives the client's last message.
    fn admit(&mut self, room: usize, id: ClientId, newcomer: Newcomer) -> Result<(), Outgoing> {
        let evictions = self.choose_evictions(room, &newcomer).map_err(|refusal| {
            tracing::info!(address = %newcomer.address, code = ?refusal.code, "refused");
            self.mishaps.refusals.push(refusal.code);
            Outgoing::Refusal(refusal)
        })?;
        for eviction in evictions {
            self.evict(eviction);
        }
        let admitted = self.wings[room].room.contain(|room| room.admit(id, newcomer));
        admitted.ok_or_else(|| Outgoing::Goodbye(FAULT.into()))
    }

    /// Who is asking, and for which room. All but a good resume key counts against the address.
    fn identify(
        &mut self,
        request: &JoinRequest,
        id: ClientId,
        address: IpAddr,
    ) -> Result<(usize, Newcomer), Refusal> {
        let resumed = request.resume.as_deref().map(|key| self.recognise(key, address));
        if request.version != VERSION || !matches!(resumed, Some(Ok(_))) {
            self.door.count_join(AddressPrefix::of(address), self.clock())?;
        }
        check_version(request.version)?;
        resumed.unwrap_or_else(|| self.register(request, id, address))
    }

    fn register(
        &mut self,
        request: &JoinRequest,
        id: ClientId,
        address: IpAddr,
    ) -> Result<(usize, Newcomer), Refusal> {
        self.door.check_password(request.password.as_deref(), address, self.clock())?;
        let room = self
            .find_room(request.room.as_deref())
            .or_else(|it| refuse(RefusalCode::NoSuchRoom, it.to_string()))?;
        let newcomer = Newcomer {
            first_id: id,
            name: clean_text(&request.name, MAX_NAME_CHARS),
            kind: if request.bot { PlayerKind::Bot } else { PlayerKind::Person },
            colour: request.colour,
            address,
            key: self.first_key.sibling(),
        };
        Ok((room, newcomer))
    }

    /// The key stands for the password, and for all else that was asked at first.
    fn recognise(&self, key: &str, address: IpAddr) -> Result<(usize, Newcomer), Refusal> {
        let Some(key) = ResumeKey::parse(key).filter(|key| key.is_sibling(&self.first_key)) else {
            return refuse(
                RefusalCode::Expired,
                "The server has restarted, and your seat and score are gone.",
            );
        };
        match self.rooms().enumerate().find_map(|(index, room)| Some((index, room.holder_of(&key)?))) {
            Some((room, holder)) => Ok((room, Newcomer { address, ..holder.clone() })),
            None => refuse(RefusalCode::Expired, "The connection was lost, and your seat is no longer kept."),
        }
    }
}

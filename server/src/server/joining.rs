//! Promising a seat, to a newcomer or to one who is coming back.

use std::net::IpAddr;

use sortie_core::{PlayerKind, TICK, TICK_HZ, clean_text};
use sortie_protocol::{JoinAnswer, JoinRequest, MAX_NAME_CHARS, Refusal, RefusalCode};

use crate::Server;
use crate::door::refuse;
use crate::gateway::ClientId;
use crate::limits::{MAX_CLIENTS, Site, TOKEN_LASTS_S};
use crate::resume_key::ResumeKey;
use crate::room::Newcomer;

impl Server {
    /// Promises a seat to a caller at that address, or says why not.
    pub fn join(&mut self, request: &JoinRequest, address: IpAddr) -> Result<JoinAnswer, Refusal> {
        let address = address.to_canonical();
        self.door.knock(request, Site::of(address), TICK * self.now.0)?;
        let (room, newcomer) = match &request.resume {
            Some(key) => self.recognise(key, address)?,
            None => self.register(request, address)?,
        };
        self.check_crowd(&newcomer)?;
        let (id, until) = (ClientId(self.joins + 1), self.now + TOKEN_LASTS_S * TICK_HZ);
        let resume = newcomer.key.to_text();
        self.wings[room].promise(id, newcomer, until)?;
        self.joins += 1;
        let (nonce, token) = self.wings[room].gateway.issue_token(id);
        self.switchboard.expect(nonce, room, until);
        Ok(JoinAnswer { token, resume })
    }

    fn register(&mut self, request: &JoinRequest, address: IpAddr) -> Result<(usize, Newcomer), Refusal> {
        self.door.unlock(request.password.as_deref(), Site::of(address), TICK * self.now.0)?;
        let room = self
            .find_room(request.room.as_deref())
            .or_else(|it| refuse(RefusalCode::NoSuchRoom, it.to_string()))?;
        let newcomer = Newcomer {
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

    fn check_crowd(&mut self, newcomer: &Newcomer) -> Result<(), Refusal> {
        if !self.has_space(newcomer, MAX_CLIENTS, |_| true) {
            return refuse(RefusalCode::Full, "The server is full; try again later.");
        }
        let (most, site) = (self.limits.clients.get(), Site::of(newcomer.address));
        if !self.has_space(newcomer, most as usize, |other| Site::of(other.address) == site) {
            let message = format!("Your address has all the seats that one may have here ({most}).");
            return refuse(RefusalCode::TooMany, message);
        }
        Ok(())
    }

    /// Whether fewer than `most` of the others count, or that can be brought about.
    fn has_space(&mut self, newcomer: &Newcomer, most: usize, counts: impl Fn(&Newcomer) -> bool) -> bool {
        let others = self.wings.iter().flat_map(|wing| wing.others(newcomer.key));
        others.filter(|other| counts(other)).count() < most
            || self
                .wings
                .iter_mut()
                .any(|wing| wing.release_the_silent(|it| counts(it) && it.kind <= newcomer.kind))
    }
}

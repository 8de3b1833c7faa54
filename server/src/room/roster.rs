//! Who is in a room, and the mail that waits for them.

use std::collections::BTreeMap;
use std::net::IpAddr;

use sortie_core::{NameSkeleton, PlayerId, PlayerKind, Tick};
use sortie_protocol::{Activity, MAX_NAME_CHARS, Member, ServerMessage, Standing, encode};

use super::round::SavedPlayer;
use crate::gateway::{ClientId, Outgoing};
use crate::resume_key::ResumeKey;

const BOT_NAMES: [&str; 12] = [
    "Rivet", "Gasket", "Piston", "Sprocket", "Ratchet", "Flange", "Grommet", "Torque", "Shim", "Dowel",
    "Cog", "Valve",
];

/// Someone who has been let in.
#[derive(Clone)]
pub(crate) struct Newcomer {
    /// The id of their first connection, by which they are known through every resume.
    pub(crate) first_id: ClientId,
    /// Cleaned, but perhaps empty or taken.
    pub(crate) name: String,
    pub(crate) kind: PlayerKind,
    pub(crate) colour: Option<u8>,
    pub(crate) address: IpAddr,
    pub(crate) key: ResumeKey,
}

pub(super) struct Seat {
    pub(super) member: Member,
    name_skeleton: NameSkeleton,
    /// None for a fill-in bot.
    pub(super) client: Option<ClientId>,
    pub(super) newcomer: Option<Newcomer>,
    pub(super) taken_at: Tick,
    /// As the room was last told.
    pub(super) standing: Standing,
    /// The campaign's running score.
    pub(super) total: u32,
    /// Whether it has loaded the current round.
    pub(super) is_ready: bool,
    /// When its player last did anything, and what they have been told of that.
    pub(super) active_at: Tick,
    pub(super) activity: Activity,
}

impl Seat {
    pub(super) fn is_idle(&self) -> bool {
        self.activity == Activity::Idle
    }

    pub(super) fn has_key(&self, key: &ResumeKey) -> bool {
        self.newcomer.as_ref().is_some_and(|newcomer| newcomer.key == *key)
    }
}

/// A client that has fallen silent. It takes up no seat that a newcomer needs.
pub(super) struct Absentee {
    pub(super) seat: Seat,
    /// None once its round has been replaced.
    pub(super) saved: Option<SavedPlayer>,
    pub(super) ticks_left: u32,
}

#[derive(Default)]
pub(super) struct Roster {
    /// The longest gone first.
    pub(super) absent: Vec<Absentee>,
    pub(super) seats: BTreeMap<PlayerId, Seat>,
    clients: BTreeMap<ClientId, PlayerId>,
    pub(super) mail: Vec<(ClientId, Outgoing)>,
}

impl Roster {
    pub(super) fn client_count(&self) -> usize {
        self.clients.len()
    }

    pub(super) fn player_of(&self, client: ClientId) -> Option<PlayerId> {
        self.clients.get(&client).copied()
    }

    /// The one of that kind in the highest seat.
    pub(super) fn last_of(&self, kind: PlayerKind) -> Option<&Seat> {
        self.seats.values().rev().find(|seat| seat.member.kind == kind)
    }

    /// Seats a client or else a fill-in bot, and tells the others. The newcomer is told nothing yet. One
    /// who comes back has the scores of their `earlier` seat, and its number and name if those are free.
    pub(super) fn add(
        &mut self,
        arrival: Option<(ClientId, Newcomer)>,
        earlier: Option<&Seat>,
        now: Tick,
    ) -> PlayerId {
        let (client, newcomer) = arrival.unzip();
        let id = self.free_seat(earlier.map(|seat| seat.member.id));
        let (name, kind, colour) = newcomer
            .as_ref()
            .map_or(("", PlayerKind::FillIn, None), |it| (it.name.as_str(), it.kind, it.colour));
        let name = match (earlier.map_or(name, |seat| &seat.member.name), kind) {
            ("", PlayerKind::Person) => "Player",
            ("", _) => BOT_NAMES[usize::from(id.0) % BOT_NAMES.len()],
            (name, _) => name,
        };
        let member = Member {
            id,
            name: self.unique(name, newcomer.as_ref().map(|it| it.address)),
            kind,
            colour: colour.unwrap_or(id.0),
        };
        self.tell_all(&ServerMessage::Joined(member.clone()));
        let (standing, total, taken_at) =
            earlier.map_or((Standing::default(), 0, now), |seat| (seat.standing, seat.total, seat.taken_at));
        let standing = Standing { player: id, total, ..standing };
        if earlier.is_some() {
            self.tell_all(&ServerMessage::Standings(vec![standing]));
        }
        let seat = Seat {
            name_skeleton: NameSkeleton::of(&member.name),
            member,
            client,
            newcomer,
            taken_at,
            standing,
            total,
            is_ready: client.is_none(),
            active_at: earlier.map_or(now, |seat| seat.active_at),
            activity: Activity::Active,
        };
        self.seats.insert(id, seat);
        self.clients.extend(client.map(|client| (client, id)));
        id
    }

    /// Absentees' too.
    pub(super) fn all_seats(&mut self) -> impl Iterator<Item = &mut Seat> {
        self.seats.values_mut().chain(self.absent.iter_mut().map(|absentee| &mut absentee.seat))
    }

    pub(super) fn remove(&mut self, id: PlayerId) -> Option<Seat> {
        let seat = self.seats.remove(&id);
        self.clients.retain(|_, player| *player != id);
        self.tell_all(&ServerMessage::Left(id));
        seat
    }

    /// Empties every seat, and tells each client why.
    pub(super) fn clear(&mut self, reason: &str) {
        self.seats.clear();
        self.absent.clear();
        let clients = std::mem::take(&mut self.clients).into_keys();
        self.mail.extend(clients.map(|client| (client, Outgoing::Goodbye(reason.into()))));
    }

    /// Tells a newcomer who is here, and how they stand.
    pub(super) fn introduce_to(&mut self, id: PlayerId) {
        let members = self.seats.values().map(|seat| ServerMessage::Joined(seat.member.clone()));
        let standings = ServerMessage::Standings(self.seats.values().map(|seat| seat.standing).collect());
        members.chain([standings]).collect::<Vec<_>>().iter().for_each(|message| self.tell(id, message));
    }

    pub(super) fn post(&mut self, to: PlayerId, outgoing: Outgoing) {
        self.mail.extend(self.seats.get(&to).and_then(|seat| seat.client).map(|client| (client, outgoing)));
    }

    pub(super) fn tell(&mut self, to: PlayerId, message: &ServerMessage) {
        self.post(to, Outgoing::Message(encode(message)));
    }

    pub(super) fn tell_all(&mut self, message: &ServerMessage) {
        self.broadcast(message, Outgoing::Message);
    }

    /// Tells all but those whose connections are too slow for it.
    pub(super) fn chat_to_all(&mut self, message: &ServerMessage) {
        self.broadcast(message, Outgoing::Chat);
    }

    fn broadcast(&mut self, message: &ServerMessage, outgoing: fn(Vec<u8>) -> Outgoing) {
        let bytes = encode(message);
        self.mail.extend(self.clients.keys().map(|&client| (client, outgoing(bytes.clone()))));
    }

    /// The one that is wanted, or the lowest that is kept for nobody, or else the lowest.
    fn free_seat(&self, wanted: Option<PlayerId>) -> PlayerId {
        let free = (0..=u8::MAX).map(PlayerId).filter(|id| !self.seats.contains_key(id));
        let is_kept = |id| self.absent.iter().any(|absentee| absentee.seat.member.id == id);
        free.min_by_key(|&id| (Some(id) != wanted, is_kept(id))).expect("a room has at most 255 seats")
    }

    /// The name, or with a number after it if it could pass for one that is taken. An absentee's is free only
    /// from their own address, where the newcomer is likely to be the same player with a restarted game.
    fn unique(&self, name: &str, address: Option<IpAddr>) -> String {
        let numbered = |number: u32| {
            let suffix = format!(" {number}");
            name.chars().take(MAX_NAME_CHARS - suffix.len()).collect::<String>().trim_end().to_owned()
                + &suffix
        };
        let absent = self.absent.iter().map(|absentee| &absentee.seat);
        let kept = absent.filter(|seat| seat.newcomer.as_ref().map(|it| it.address) != address);
        let seats = self.seats.values().chain(kept);
        let is_taken = |name: &str| {
            let skeleton = NameSkeleton::of(name);
            seats.clone().any(|seat| seat.name_skeleton.is_confusable_with(&skeleton))
        };
        let mut names = std::iter::once(name.to_owned()).chain((2..).map(numbered));
        names.find(|name| !is_taken(name)).unwrap_or_default()
    }
}

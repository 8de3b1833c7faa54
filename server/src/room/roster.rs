//! Who is in a room, and the messages that wait to be sent to them.

use std::collections::BTreeMap;
use std::net::IpAddr;

use sortie_core::{NameSkeleton, PlayerId, PlayerKind, Team, Tick};
use sortie_protocol::{
    Activity, DEFAULT_NAME, MAX_NAME_CHARS, Member, Reason, ServerMessage, Standing, encode,
};

use super::round::SavedPlayer;
use crate::admission::ResumeKey;
use crate::net::{ClientId, Outgoing};

const BOT_NAMES: [&str; 12] = [
    "Rivet", "Gasket", "Piston", "Sprocket", "Ratchet", "Flange", "Grommet", "Torque", "Shim", "Dowel",
    "Cog", "Valve",
];

/// Who a player is, as their join request and their address say.
#[derive(Clone)]
pub(crate) struct Identity {
    /// The id of their first connection, by which they are known through every resume.
    pub(crate) first_id: ClientId,
    /// The name that they asked for. It has been cleaned, but may be empty or taken.
    pub(crate) name: String,
    pub(crate) kind: PlayerKind,
    pub(crate) colour: Option<u8>,
    pub(crate) address: IpAddr,
    pub(crate) resume_key: ResumeKey,
}

/// A player's place in a room.
pub(super) struct Seat {
    pub(super) member: Member,
    name_skeleton: NameSkeleton,
    /// A fill-in bot has no client and no identity.
    pub(super) client: Option<ClientId>,
    pub(super) identity: Option<Identity>,
    pub(super) taken_at: Tick,
    /// The player's line on the scoreboard, as the clients were last told it.
    pub(super) standing: Standing,
    pub(super) campaign_total: u32,
    /// The team that the player last asked for.
    pub(super) chosen_team: Option<Team>,
    /// The player's round trip, as the clients were last told it.
    pub(super) published_ping_ms: Option<u16>,
    /// Whether the client has loaded the current round.
    pub(super) has_loaded: bool,
    /// Whether the player has readied up. It is false outside the lobby.
    pub(super) is_ready: bool,
    /// Whether the player has asked to skip the scene that is showing.
    pub(super) has_skipped_scene: bool,
    /// When the player last did anything.
    pub(super) active_at: Tick,
    pub(super) activity: Activity,
}

impl Seat {
    pub(super) fn is_idle(&self) -> bool {
        self.activity == Activity::Idle
    }

    pub(super) fn first_id(&self) -> Option<ClientId> {
        self.identity.as_ref().map(|identity| identity.first_id)
    }

    pub(super) fn address(&self) -> Option<IpAddr> {
        self.identity.as_ref().map(|identity| identity.address)
    }
}

/// What is kept for a player who has lost their connection and may resume. It takes up none of the room's seats.
pub(super) struct Reservation {
    pub(super) seat: Seat,
    /// The player's state in the game, until that round is replaced.
    pub(super) saved: Option<SavedPlayer>,
    pub(super) ticks_left: u32,
}

#[derive(Default)]
pub(super) struct Roster {
    pub(super) seats: BTreeMap<PlayerId, Seat>,
    /// The oldest reservation is first.
    pub(super) reserved: Vec<Reservation>,
    clients: BTreeMap<ClientId, PlayerId>,
    /// What the gateway is to send at the end of the tick.
    pub(super) outbox: Vec<(ClientId, Outgoing)>,
}

impl Roster {
    pub(super) fn client_count(&self) -> usize {
        self.clients.len()
    }

    pub(super) fn player_of(&self, client: ClientId) -> Option<PlayerId> {
        self.clients.get(&client).copied()
    }

    /// The present connection of a seated player, given the id of their first.
    pub(super) fn client_of(&self, first_id: ClientId) -> Option<ClientId> {
        self.seats.values().find(|seat| seat.first_id() == Some(first_id))?.client
    }

    /// Seats a client or else a fill-in bot, and tells the other clients. A player who resumes gets the scores of
    /// their `earlier` seat, and its id and name if those are free.
    pub(super) fn add(
        &mut self,
        joining: Option<(ClientId, Identity)>,
        earlier: Option<&Seat>,
        now: Tick,
    ) -> PlayerId {
        let (client, identity) = joining.unzip();
        let member = self.new_member(identity.as_ref(), earlier);
        let id = member.id;
        self.broadcast(&ServerMessage::Joined(member.clone()));

        let mut seat = Seat {
            name_skeleton: NameSkeleton::of(&member.name),
            member,
            client,
            identity,
            taken_at: now,
            standing: Standing { player: id, ..Standing::default() },
            campaign_total: 0,
            chosen_team: None,
            published_ping_ms: None,
            has_loaded: client.is_none(),
            is_ready: false,
            has_skipped_scene: false,
            active_at: now,
            activity: Activity::Active,
        };
        if let Some(earlier) = earlier {
            seat.taken_at = earlier.taken_at;
            seat.active_at = earlier.active_at;
            seat.is_ready = earlier.is_ready;
            seat.has_skipped_scene = earlier.has_skipped_scene;
            seat.campaign_total = earlier.campaign_total;
            seat.chosen_team = earlier.chosen_team;
            seat.standing =
                Standing { player: id, score: earlier.standing.score, total: earlier.campaign_total };
            self.broadcast(&ServerMessage::Standings(vec![seat.standing]));
        }
        self.seats.insert(id, seat);
        if let Some(client) = client {
            self.clients.insert(client, id);
        }
        id
    }

    /// The seats that are taken, and those that are reserved.
    pub(super) fn all_seats_mut(&mut self) -> impl Iterator<Item = &mut Seat> {
        self.seats.values_mut().chain(self.reserved.iter_mut().map(|reservation| &mut reservation.seat))
    }

    /// Frees a seat, and tells the other clients.
    pub(super) fn remove(&mut self, id: PlayerId) -> Option<Seat> {
        let seat = self.seats.remove(&id);
        self.clients.retain(|_, player| *player != id);
        self.broadcast(&ServerMessage::Left(id));
        seat
    }

    pub(super) fn take_reservation(&mut self, first_id: ClientId) -> Option<Reservation> {
        self.reserved.extract_if(.., |reservation| reservation.seat.first_id() == Some(first_id)).next()
    }

    pub(super) fn disconnect_all(&mut self, reason: &Reason) {
        for client in std::mem::take(&mut self.clients).into_keys() {
            self.outbox.push((client, Outgoing::Goodbye(reason.clone())));
        }
    }

    /// Tells a player who has just joined who is here, and their scores and round trips.
    pub(super) fn send_roster(&mut self, to: PlayerId) {
        let members: Vec<_> = self.seats.values().map(|seat| seat.member.clone()).collect();
        for member in members {
            self.send(to, &ServerMessage::Joined(member));
        }
        let standings = self.seats.values().map(|seat| seat.standing).collect();
        self.send(to, &ServerMessage::Standings(standings));
        let pings: Vec<_> =
            self.seats.iter().filter_map(|(&id, seat)| Some((id, seat.published_ping_ms?))).collect();
        if !pings.is_empty() {
            self.send(to, &ServerMessage::Pings(pings));
        }
    }

    /// Queues something for a player. For a fill-in bot it does nothing.
    pub(super) fn queue(&mut self, to: PlayerId, outgoing: Outgoing) {
        if let Some(client) = self.seats.get(&to).and_then(|seat| seat.client) {
            self.outbox.push((client, outgoing));
        }
    }

    pub(super) fn send(&mut self, to: PlayerId, message: &ServerMessage) {
        self.queue(to, Outgoing::Message(encode(message)));
    }

    pub(super) fn broadcast(&mut self, message: &ServerMessage) {
        self.broadcast_as(Outgoing::Message, message);
    }

    /// Sends a message to all but those whose connections are too slow for it.
    pub(super) fn broadcast_chat(&mut self, message: &ServerMessage) {
        self.broadcast_as(Outgoing::Droppable, message);
    }

    fn broadcast_as(&mut self, outgoing: fn(Vec<u8>) -> Outgoing, message: &ServerMessage) {
        let bytes = encode(message);
        self.outbox.extend(self.clients.keys().map(|&client| (client, outgoing(bytes.clone()))));
    }

    /// Chooses an id, a name and a colour. With no identity, they are for a fill-in bot.
    fn new_member(&self, identity: Option<&Identity>, earlier: Option<&Seat>) -> Member {
        let id = self.free_id(earlier.map(|seat| seat.member.id));
        let kind = identity.map_or(PlayerKind::FillIn, |identity| identity.kind);
        let wanted_name = earlier.map(|seat| &seat.member.name).or(identity.map(|identity| &identity.name));
        let name = match wanted_name.filter(|name| !name.is_empty()) {
            Some(name) => name,
            None if kind == PlayerKind::Person => DEFAULT_NAME,
            None => BOT_NAMES[usize::from(id.0) % BOT_NAMES.len()],
        };
        let name = self.unique_name(name, identity.map(|identity| identity.address));
        let colour = identity.and_then(|identity| identity.colour).unwrap_or(id.0);
        Member { id, name, kind, colour }
    }

    /// The wanted id if it is free, or else the lowest that is reserved for nobody, or else the lowest.
    fn free_id(&self, wanted: Option<PlayerId>) -> PlayerId {
        let free = (0..=u8::MAX).map(PlayerId).filter(|id| !self.seats.contains_key(id));
        let is_reserved = |id| self.reserved.iter().any(|reservation| reservation.seat.member.id == id);
        free.min_by_key(|&id| (Some(id) != wanted, is_reserved(id))).expect("a room has at most 255 seats")
    }

    /// The name, with a number after it if it could pass for one that is taken. A reserved name is free only from
    /// its own address, where whoever joins is likely to be the same player with a restarted game.
    fn unique_name(&self, name: &str, address: Option<IpAddr>) -> String {
        let numbered = |number: u32| {
            let suffix = format!(" {number}");
            let stem: String = name.chars().take(MAX_NAME_CHARS - suffix.len()).collect();
            format!("{}{suffix}", stem.trim_end())
        };
        let reserved = self.reserved.iter().map(|reservation| &reservation.seat);
        let seats = self.seats.values().chain(reserved.filter(|seat| seat.address() != address));
        let is_taken = |name: &str| {
            let skeleton = NameSkeleton::of(name);
            seats.clone().any(|seat| seat.name_skeleton.is_confusable_with(&skeleton))
        };
        let mut names = std::iter::once(name.to_owned()).chain((2..).map(numbered));
        names.find(|name| !is_taken(name)).unwrap_or_default()
    }
}

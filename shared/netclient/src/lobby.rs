//! What a client knows of its room, whatever the game.

use std::cmp::Reverse;
use std::collections::{BTreeMap, VecDeque};

use sortie_core::{PlayerId, clean_text};
use sortie_protocol::{Activity, MAX_CHAT_CHARS, MAX_NAME_CHARS, Member, Phase, Standing};

const MAX_NOTICES: usize = 64;

/// The room, its people and their scores. All text in it is cleaned.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct RoomState {
    /// The room's name.
    pub room: String,
    /// This client's seat.
    pub me: PlayerId,
    /// The current round, once there is one.
    pub round: Option<RoundInfo>,
    /// How far that has got.
    pub phase: Phase,
    /// Whether the server takes this client's player to be idle.
    pub activity: Activity,
    members: BTreeMap<PlayerId, (Member, Standing)>,
}

/// Which round is on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RoundInfo {
    /// Changes with each round.
    pub number: u8,
    /// Changes with each round, and also when the client begins the same one afresh on coming back to it.
    pub opening: u32,
    /// Its [`Game::NAME`](sortie_core::Game::NAME).
    pub game: &'static str,
    /// In a campaign, which stage this is, from 1, and of how many.
    pub stage: Option<(u8, u8)>,
}

/// A line for the chat window.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Notice {
    /// Someone spoke.
    Said(Member, String),
    /// Someone came in after this client.
    Joined(Member),
    /// Someone went.
    Left(Member),
    /// The server's operator spoke.
    Announced(String),
}

/// The notices that nobody has taken yet, less the oldest.
#[derive(Default)]
pub(crate) struct Notices(pub(crate) VecDeque<Notice>);

impl Notices {
    pub(crate) fn push(&mut self, notice: Option<Notice>) {
        self.0.extend(notice);
        self.0.drain(..self.0.len().saturating_sub(MAX_NOTICES));
    }
}

impl RoomState {
    /// Who sits in a seat.
    pub fn member(&self, id: PlayerId) -> Option<&Member> {
        self.members.get(&id).map(|(member, _)| member)
    }

    /// A player's scores.
    pub fn standing(&self, id: PlayerId) -> Option<&Standing> {
        self.members.get(&id).map(|(_, standing)| standing)
    }

    /// Everyone, with the round's best first.
    pub fn standings(&self) -> Vec<&(Member, Standing)> {
        let mut lines: Vec<_> = self.members.values().collect();
        lines.sort_by_key(|(_, standing)| Reverse(standing.score.points));
        lines
    }

    /// The server lists those present before the first round, and they are no news.
    pub(crate) fn admit(&mut self, mut member: Member) -> Option<Notice> {
        member.name = clean_text(&member.name, MAX_NAME_CHARS);
        let standing = Standing { player: member.id, ..Standing::default() };
        self.members.insert(member.id, (member.clone(), standing));
        self.round.map(|_| Notice::Joined(member))
    }

    pub(crate) fn dismiss(&mut self, id: PlayerId) -> Option<Notice> {
        self.members.remove(&id).map(|(member, _)| Notice::Left(member))
    }

    pub(crate) fn hear(&self, id: PlayerId, text: &str) -> Option<Notice> {
        Some(Notice::Said(self.member(id)?.clone(), clean_text(text, MAX_CHAT_CHARS)))
    }

    pub(crate) fn score(&mut self, standing: Standing) {
        self.members.entry(standing.player).and_modify(|(_, old)| *old = standing);
    }
}

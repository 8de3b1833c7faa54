//! What a client knows of its room, whatever the game.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use sortie_core::{PlayerId, Team, TeamRefusal, clean_text};
use sortie_protocol::{
    Activity, Lobby, MAX_CHAT_CHARS, MAX_NAME_CHARS, MAX_TITLE_CHARS, Member, Phase, Standing, Story,
};

/// The room, its players and their scores. All text in it is cleaned.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct RoomState {
    /// The room's name.
    pub room: String,
    /// The seat whose stream this is.
    pub me: PlayerId,
    /// The current round, once there is one.
    pub round: Option<RoundInfo>,
    /// The current round's phase.
    pub phase: Phase,
    /// Whether the server takes this client's player to be idle.
    pub activity: Activity,
    /// What the room's lobby shows, if it has one.
    pub lobby: Option<Lobby>,
    /// Where the room stands in the built-in campaign, if it plays that.
    pub story: Option<Story>,
    members: BTreeMap<PlayerId, (Member, Standing)>,
    pings_ms: BTreeMap<PlayerId, u16>,
}

/// Identifies a round.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RoundInfo {
    /// The server's number for the round. It changes with each round.
    pub number: u8,
    /// How many times this client has begun a round. Unlike `number`, it also changes when the client
    /// resumes and begins the same round afresh.
    pub serial: u32,
    /// The round's [`Game::NAME`](sortie_core::Game::NAME).
    pub game: &'static str,
    /// In a campaign, which stage this is, from 1, and of how many.
    pub stage: Option<(u8, u8)>,
}

/// A line for the chat window.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Notice {
    /// A player spoke.
    Said(Member, String),
    /// A player spoke to their own team, which is this client's.
    SaidToTeam(Member, String),
    /// A player joined after this client.
    Joined(Member),
    /// A player left.
    Left(Member),
    /// The server or its operator spoke.
    Announced(String),
}

impl Notice {
    pub(super) fn of_team_refusal(refusal: TeamRefusal) -> Self {
        let words = match refusal {
            TeamRefusal::NoTeams => "This game has no teams.",
            TeamRefusal::Unbalanced => {
                "That team would have too many players. You will join it next round, if there is room."
            }
            TeamRefusal::TooSoon => "You have only just changed teams. Try again in a moment.",
            TeamRefusal::RoundOver => "You will join that team next round, if there is room.",
        };
        Self::Announced(words.into())
    }
}

impl RoomState {
    /// The player in a seat.
    pub fn member(&self, id: PlayerId) -> Option<&Member> {
        self.members.get(&id).map(|(member, _)| member)
    }

    /// A player's scores.
    pub fn standing(&self, id: PlayerId) -> Option<&Standing> {
        self.members.get(&id).map(|(_, standing)| standing)
    }

    /// A player's team, in a round that is played in teams.
    pub fn team_of(&self, id: PlayerId) -> Option<Team> {
        self.standing(id)?.score.team
    }

    /// A player's round trip as the server sees it, to within a tick or two. A fill-in bot has none.
    pub fn ping_ms(&self, id: PlayerId) -> Option<u16> {
        self.pings_ms.get(&id).copied()
    }

    /// Every player, with the round's best first.
    pub fn standings(&self) -> Vec<&(Member, Standing)> {
        let mut lines: Vec<_> = self.members.values().collect();
        lines.sort_by_key(|(_, standing)| Reverse(standing.score.points));
        lines
    }

    pub(crate) fn new(room: String, me: PlayerId) -> Self {
        Self { room, me, ..Self::default() }
    }

    /// Gives no notice before the first round, as the server is then listing those who were already there.
    pub(crate) fn add_member(&mut self, member: &Member) -> Option<Notice> {
        let member = Member { name: clean_text(&member.name, MAX_NAME_CHARS), ..*member };
        let standing = Standing { player: member.id, ..Standing::default() };
        self.members.insert(member.id, (member.clone(), standing));
        self.round.map(|_| Notice::Joined(member))
    }

    pub(super) fn remove_member(&mut self, id: PlayerId) -> Option<Notice> {
        self.pings_ms.remove(&id);
        self.members.remove(&id).map(|(member, _)| Notice::Left(member))
    }

    pub(super) fn chat_notice(
        &self,
        id: PlayerId,
        text: &str,
        said: fn(Member, String) -> Notice,
    ) -> Option<Notice> {
        Some(said(self.member(id)?.clone(), clean_text(text, MAX_CHAT_CHARS)))
    }

    /// Keeps only the seats that are taken, so that a list is no longer than the roster.
    fn seated(&self, list: &[PlayerId]) -> Vec<PlayerId> {
        self.members.keys().copied().filter(|id| list.contains(id)).collect()
    }

    pub(super) fn set_story(&mut self, story: Option<&Story>) {
        self.story = story.map(|story| Story {
            map: clean_text(&story.map, MAX_NAME_CHARS),
            watching: self.seated(&story.watching),
            ..*story
        });
    }

    pub(super) fn set_lobby(&mut self, lobby: &Lobby) {
        self.lobby = Some(Lobby {
            mode: clean_text(&lobby.mode, MAX_NAME_CHARS),
            map: clean_text(&lobby.map, MAX_TITLE_CHARS),
            bot_skill: clean_text(&lobby.bot_skill, MAX_NAME_CHARS),
            ready: self.seated(&lobby.ready),
            idle: self.seated(&lobby.idle),
            ..*lobby
        });
    }

    pub(super) fn update_pings(&mut self, pings: &[(PlayerId, u16)]) {
        self.pings_ms.extend(pings.iter().copied().filter(|(id, _)| self.members.contains_key(id)));
    }

    pub(crate) fn update_standings(&mut self, standings: &[Standing]) {
        for new in standings {
            if let Some((_, standing)) = self.members.get_mut(&new.player) {
                *standing = *new;
            }
        }
    }
}

//! Reliable, ordered messages. A peer cannot read past a variant or a field that its version lacks.

use serde::{Deserialize, Serialize};
use sortie_core::{Outcome, PlayerId, PlayerKind, Score, Team, TeamRefusal, Tick};

use crate::{EncodedClip, Reason};

/// A message from the server.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ServerMessage {
    /// The first message of every stream.
    Welcome {
        /// The client's seat.
        you: PlayerId,
        /// The room's name.
        room: String,
        /// Ticks from one snapshot to the next.
        snapshot_interval: u8,
    },
    /// A round replaces the last. Its phase is [`Phase::Waiting`] until another is sent, unless the room is in its
    /// lobby.
    Round(RoundStart),
    /// The round has moved on.
    Phase(Phase),
    /// Someone is in the room.
    Joined(Member),
    /// Someone has gone.
    Left(PlayerId),
    /// The lines of the scoreboard that changed.
    Standings(Vec<Standing>),
    /// An encoded event of the current round's game.
    Event(Vec<u8>),
    /// Someone spoke.
    Chat(PlayerId, String),
    /// Why the server is about to disconnect; netcode's own disconnect carries no reason.
    Goodbye(Reason),
    /// A line from the server's operator.
    Announcement(String),
    /// In place of `Welcome`: the seat that was free at the join was taken before the client connected.
    Refused(Reason),
    /// The ticks from one snapshot to the next have changed, as they do when the room is overloaded.
    SnapshotInterval(u8),
    /// The server's view of whether this client's player is still there has changed.
    Activity(Activity),
    /// The operator has dropped the round for another, which comes next.
    RoundChanged,
    /// What the room's lobby shows has changed.
    Lobby(Lobby),
    /// Someone in this client's team spoke to that team alone.
    TeamChat(PlayerId, String),
    /// The client's player stays in their team, or has no team to speak to.
    TeamRefused(TeamRefusal),
    /// The round trips that have changed, each in milliseconds.
    Pings(Vec<(PlayerId, u16)>),
    /// The room's place in the built-in campaign has changed. With none, the room has turned to another mode.
    Story(Option<Story>),
    /// A kill cam, or the best moment, of the current round. Only people are sent clips.
    Clip(EncodedClip),
}

/// A message from a client.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ClientMessage {
    /// The client has loaded this round.
    Ready {
        /// The [`RoundStart::number`].
        round: u8,
    },
    /// A command of this round's game.
    Command {
        /// The [`RoundStart::number`].
        round: u8,
        /// The encoded command.
        command: Vec<u8>,
    },
    /// A line for the room.
    Chat(String),
    /// The player has touched their controls. Inputs cannot tell that: they flow whether or not anyone is there,
    /// and one who is watching or thinking has none to give.
    Active,
    /// In the lobby, the player is ready to play, or no longer is.
    ReadyUp {
        /// The [`RoundStart::number`], so that nobody is ready for a map that they have not been shown.
        round: u8,
        /// Whether they are ready.
        is_ready: bool,
    },
    /// A line for the player's own team.
    TeamChat(String),
    /// The player would like to be in this team, now and in later rounds.
    ChooseTeam(Team),
    /// The player has seen enough of the [`Scene`] that is showing.
    SkipScene {
        /// The [`RoundStart::number`], so that a late request skips no later scene.
        round: u8,
    },
}

/// Where a room stands in the built-in campaign, and what its party has done since it began.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Story {
    /// The stage, from 1. Each chapter has three.
    pub stage: u8,
    /// The map that is stormed in this chapter.
    pub map: String,
    /// The stars of this chapter's best pilot, once its flight has been won.
    pub stars: u32,
    /// The sum of those stars over the chapters.
    pub total_stars: u32,
    /// The length of the rounds that have ended.
    pub seconds: u32,
    /// How many of those rounds were lost.
    pub defeats: u32,
    /// The scene to show, if any.
    pub scene: Option<Scene>,
    /// The people for whom that scene goes on, as they have not asked to skip it.
    pub watching: Vec<PlayerId>,
}

/// A scene of the built-in campaign. Clients have its words and its picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Scene {
    /// The scene that leads into the stage, while its round is [`Phase::Waiting`].
    BeforeStage,
    /// The scene after the last round's results.
    Ending,
}

/// What a room is going to play, and who is ready for it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Lobby {
    /// The mode's name.
    pub mode: String,
    /// The map or level. A campaign's is that of its chapter's assault.
    pub map: String,
    /// Whether other maps follow that one in turn.
    pub rotates: bool,
    /// Bots fill the room up to this many players.
    pub bots: u8,
    /// The name of the bots' level of skill. It is empty in a game that has no such levels.
    pub bot_skill: String,
    /// The score that wins, in a mode that has such a limit.
    pub score_limit: Option<u16>,
    /// The chapter, from 1, in the built-in campaign.
    pub chapter: Option<u8>,
    /// Who is ready.
    pub ready: Vec<PlayerId>,
    /// Who is idle, and so is not waited for.
    pub idle: Vec<PlayerId>,
}

/// Whether a player seems to be at their controls.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Activity {
    /// They have done something lately.
    #[default]
    Active,
    /// They will soon count as idle.
    Warned,
    /// No round waits for them, and whoever joins a full room takes their seat.
    Idle,
}

/// A round, as a client needs to know it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RoundStart {
    /// A number that wraps. It tells this round's inputs and snapshots from those of the last that are still in flight.
    pub number: u8,
    /// The game's [`Game::NAME`](sortie_core::Game::NAME).
    pub game: String,
    /// In a campaign, which stage this is, from 1, and of how many.
    pub stage: Option<(u8, u8)>,
    /// The game's encoded set-up document.
    pub setup: Vec<u8>,
}

/// The life of a round. Its ticks are the room's, which run on from round to round.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Phase {
    /// The round waits for the clients to load it.
    #[default]
    Waiting,
    /// Play is about to begin.
    Countdown {
        /// The game's tick 0.
        start: Tick,
    },
    /// The game is stepping.
    Playing {
        /// The game's tick 0.
        start: Tick,
    },
    /// The round is over.
    Results {
        /// How it ended.
        outcome: Outcome,
        /// How many steps the game took.
        length: Tick,
        /// When the next round comes.
        until: Tick,
    },
    /// Before all the others, in a room that has a lobby: the round waits for the players to ready up.
    Lobby,
}

impl Phase {
    /// The game's own tick if it steps at the room's tick `now`, as far as this phase can tell.
    pub fn game_tick_at(self, now: Tick) -> Option<Tick> {
        match self {
            Self::Countdown { start } | Self::Playing { start } => {
                (now > start).then(|| Tick(now.since(start)))
            }
            Self::Lobby | Self::Waiting | Self::Results { .. } => None,
        }
    }
}

/// Someone in a room.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Member {
    /// Their seat.
    pub id: PlayerId,
    /// Their name, which is unique in the room.
    pub name: String,
    /// Person or bot.
    pub kind: PlayerKind,
    /// A number for the colour that they wear. A client takes it modulo the colours that it has.
    pub colour: u8,
}

/// A line of the scoreboard.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Standing {
    /// Whose line it is.
    pub player: PlayerId,
    /// Their score in this round.
    pub score: Score,
    /// The campaign's running score.
    pub total: u32,
}

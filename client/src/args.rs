//! The command line.

use std::path::PathBuf;
use std::time::Duration;

use bevy::prelude::*;
use serde::de::DeserializeOwned;
use sortie_core::Team;
use sortie_games::{ChapterNumber, MapScale, ModeName, ScoreLimit, parse_bot_skill};
use sortie_netclient::{Fingerprint, JoinLink};
use sortie_shooter::{BotSkill, Difficulty};

/// The seats of a solo game and of a host's own room. The largest built-in map suits this many.
pub(crate) const MAX_SEATS: u8 = 64;

/// Plays Sortie. With no flag it opens the menu.
#[derive(clap::Parser, Resource, Default)]
#[command(version, group = clap::ArgGroup::new("game").args(["connect", "solo", "replay"]))]
pub(crate) struct Args {
    /// Join this server, given as HOST[:PORT] or as a link to its page, to a room or to a replay
    #[arg(long, value_name = "HOST[:PORT]")]
    pub(crate) connect: Option<JoinLink>,
    /// The room to join [default: the server's first]
    #[arg(long, requires = "connect")]
    pub(crate) room: Option<String>,
    /// The server's password, which is sent only if it asks for one [default: $SORTIE_PASSWORD, which other users cannot see]
    #[arg(long, requires = "connect")]
    pub(crate) password: Option<String>,
    /// Accept this certificate, though the server has had another
    #[arg(long, value_name = "FINGERPRINT", requires = "connect")]
    pub(crate) trust: Option<Fingerprint>,
    /// Watch that room, and take no seat
    #[arg(long, requires = "connect")]
    pub(crate) spectate: bool,
    /// Play this replay
    #[arg(long, value_name = "FILE")]
    pub(crate) replay: Option<PathBuf>,
    /// Begin the replay this far in
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds, allow_negative_numbers = true)]
    pub(crate) at: Option<Duration>,
    /// Begin the replay paused
    #[arg(long)]
    pub(crate) paused: bool,
    /// Watch this player [default: the first who is not a bot]
    #[arg(long, value_name = "NAME")]
    pub(crate) follow: Option<String>,
    /// The camera to watch with [default: follow in a replay, and auto for a spectator]
    #[arg(long, ignore_case = true)]
    pub(crate) camera: Option<StartCamera>,
    /// The name to play under, this time only
    #[arg(long)]
    pub(crate) name: Option<String>,
    /// Play this mode alone
    #[arg(long, value_name = "MODE", conflicts_with = "connect", ignore_case = true)]
    pub(crate) solo: Option<ModeName>,
    /// That game's map or crypt level: a built-in one, a file, or a folder of files. A map file is reloaded
    /// when it changes
    #[arg(long, value_name = "NAME_OR_FILE", requires = "solo", conflicts_with = "connect")]
    pub(crate) map: Option<String>,
    /// Multiplies the size of that map file, as 0.01 does for one in centimetres [default: 1]
    #[arg(
        long,
        value_name = "N",
        requires = "map",
        conflicts_with = "connect",
        allow_negative_numbers = true
    )]
    pub(crate) map_scale: Option<MapScale>,
    /// How hard that game's guards are: easy, normal or hard
    #[arg(long, requires = "solo", conflicts_with = "connect", default_value = "normal", value_parser = parse_name::<Difficulty>)]
    pub(crate) difficulty: Difficulty,
    /// Fill that game with bots up to this many players [default: the usual number for the mode and the map]
    #[arg(long, value_name = "N", requires = "solo", conflicts_with = "connect", value_parser = parse_players)]
    pub(crate) bots: Option<u8>,
    /// How well they play: mixed, novice, regular or veteran [default: mixed]
    #[arg(long, value_name = "LEVEL", requires = "solo", conflicts_with = "connect", value_parser = parse_bot_skill)]
    pub(crate) bot_skill: Option<BotSkill>,
    /// The kills or captures that win that game [default: the mode's usual limit]
    #[arg(long, value_name = "N", requires = "solo", conflicts_with = "connect")]
    pub(crate) score_limit: Option<ScoreLimit>,
    /// The chapter at which that campaign begins, from 1 to 3 [default: 1]
    #[arg(
        long,
        value_name = "N",
        requires = "solo",
        conflicts_with = "connect",
        allow_negative_numbers = true
    )]
    pub(crate) chapter: Option<ChapterNumber>,
    /// Your team in that game: sun or moon [default: either]
    #[arg(long, requires = "solo", conflicts_with = "connect", value_parser = parse_name::<Team>)]
    pub(crate) team: Option<Team>,
    /// Have a bot play your seat
    #[arg(long)]
    pub(crate) autopilot: bool,
    /// Save a PNG, and exit
    #[arg(long, value_name = "FILE")]
    pub(crate) screenshot: Option<PathBuf>,
    /// How long after loading has ended to take it
    #[arg(long, value_name = "SECONDS", requires = "screenshot", default_value = "1", value_parser = parse_seconds)]
    pub(crate) after: Duration,
    /// Open this screen, for a screenshot
    #[arg(long, hide = true, requires_ifs = StartScreen::IN_GAME.map(|name| (name, "game")))]
    pub(crate) screen: Option<StartScreen>,
    /// Start with the touch controls shown, for a screenshot
    #[arg(long, hide = true)]
    pub(crate) touch: bool,
    /// The window's size
    #[arg(long, value_name = "WIDTHxHEIGHT", default_value = "1280x720", value_parser = parse_size)]
    pub(crate) size: UVec2,
    /// Where settings and progress are kept [default: the platform's usual folder]
    #[arg(long, value_name = "DIR")]
    pub(crate) data_dir: Option<PathBuf>,
}

impl Args {
    /// Takes from the link in `--connect` whatever no other flag gives.
    pub(crate) fn with_link_applied(mut self) -> Self {
        if let Some(link) = self.connect.clone() {
            self.room = self.room.or(link.room);
            self.name = self.name.or(link.name);
            self.autopilot |= link.autopilot;
            self.spectate |= link.spectate;
        }
        self
    }

    /// Whether `--screen` names a screen of a hosted game, and no other flag has started a game.
    pub(crate) fn hosts_for_screen(&self) -> bool {
        use StartScreen::{ChangeGame, Invite, Lobby, Players};
        !self.names_game() && matches!(self.screen, Some(Lobby | Invite | Players | ChangeGame))
    }

    /// Whether a flag says what to play or to watch.
    pub(crate) fn names_game(&self) -> bool {
        self.connect.is_some() || self.solo.is_some() || self.replay.is_some()
    }

    /// Whether the flags ask for something that needs an embedded server.
    pub(crate) fn needs_hosting(&self) -> bool {
        self.solo.is_some()
            || self.hosts_for_screen()
            || matches!(self.screen, Some(StartScreen::Solo | StartScreen::Levels | StartScreen::Host))
    }
}

/// A watcher's camera.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum StartCamera {
    Follow,
    Auto,
    Free,
}

/// A screen that `--screen` opens without the clicks that lead to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum StartScreen {
    Title,
    Name,
    Solo,
    Levels,
    Host,
    Join,
    Password,
    Settings,
    Keys,
    Replays,
    Rooms,
    Pause,
    Scoreboard,
    Chat,
    Results,
    /// The player's first kill cam.
    KillCam,
    /// The best moment, behind the first round's results.
    BestMoment,
    Lobby,
    Invite,
    Players,
    ChangeGame,
    /// The shooter's whole map, from a corner.
    Overview,
}

impl StartScreen {
    /// The screens that exist only during a game, and so need `--solo`, `--connect` or `--replay`.
    const IN_GAME: [&str; 8] =
        ["rooms", "pause", "scoreboard", "chat", "results", "kill-cam", "best-moment", "overview"];
}

fn parse_players(text: &str) -> anyhow::Result<u8> {
    match text.trim().parse() {
        Ok(players @ ..=MAX_SEATS) => Ok(players),
        _ => anyhow::bail!("it must be a whole number from 0 to {MAX_SEATS}"),
    }
}

/// Reads one of an enum's names, in any case of letters.
fn parse_name<T: DeserializeOwned>(name: &str) -> Result<T, toml::de::Error> {
    toml::Value::from(name.trim().to_lowercase()).try_into()
}

fn parse_seconds(text: &str) -> anyhow::Result<Duration> {
    let seconds = text.trim().parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds.ok_or_else(|| anyhow::anyhow!("it must be a number of seconds, such as 90 or 2.5"))
}

fn parse_size(text: &str) -> anyhow::Result<UVec2> {
    let (width, height) = text.split_once(['x', 'X', '×']).unwrap_or((text, ""));
    match (width.trim().parse(), height.trim().parse()) {
        (Ok(width @ 320..=8192), Ok(height @ 240..=8192)) => Ok(UVec2::new(width, height)),
        _ => anyhow::bail!("write it as 1280x720, from 320x240 to 8192x8192"),
    }
}

#[cfg(test)]
mod tests {
    use clap::Parser;

    use super::*;

    #[test]
    fn a_difficulty_is_for_a_solo_game_and_is_normal_unless_named() {
        let read = |line: &str| Args::try_parse_from(line.split(' ')).ok().map(|args| args.difficulty);
        assert_eq!(read("sortie"), Some(Difficulty::Normal));
        assert_eq!(read("sortie --solo assault --difficulty Hard"), Some(Difficulty::Hard));
        assert_eq!(read("sortie --solo assault --difficulty brutal"), None);
        assert_eq!(read("sortie --connect localhost --difficulty easy"), None);
    }

    #[test]
    fn a_solo_game_takes_its_bots_its_limit_and_a_team() {
        let read = |flags: &str| Args::try_parse_from(format!("sortie {flags}").split(' '));
        let args = read("--solo ctf --bots 64 --bot-skill Veteran --score-limit 5 --team Moon").unwrap();
        assert_eq!((args.bots, args.bot_skill), (Some(64), Some(BotSkill::Veteran)));
        assert_eq!((args.score_limit, args.team), (ScoreLimit::new(5), Some(Team::Moon)));
        for flags in
            ["--solo ctf --bots 65", "--solo ctf --score-limit 0", "--solo ctf --team red", "--bots 4"]
        {
            assert!(read(flags).is_err(), "{flags}");
        }
    }

    #[test]
    fn a_solo_campaign_takes_a_chapter_that_it_has() {
        let read = |line: &str| Args::try_parse_from(line.split(' ')).ok().map(|args| args.chapter);
        assert_eq!(read("sortie --solo campaign --chapter 3"), Some(ChapterNumber::new(3)));
        assert_eq!([read("sortie --solo campaign --chapter 4"), read("sortie --chapter 2")], [None; 2]);
    }

    #[test]
    fn a_link_gives_the_room_and_the_name_unless_a_flag_does() {
        let line = "sortie --connect http://localhost:7777/#room=flight&name=Ada&autopilot --name Grace";
        let args = Args::try_parse_from(line.split(' ')).unwrap().with_link_applied();
        assert_eq!((args.room.as_deref(), args.name.as_deref()), (Some("flight"), Some("Grace")));
        assert!(args.autopilot);
    }

    #[test]
    fn only_solo_play_and_the_screens_that_start_a_server_need_hosting() {
        let needs_hosting = |line: &str| Args::try_parse_from(line.split(' ')).unwrap().needs_hosting();
        for line in
            ["sortie --solo flight", "sortie --screen solo", "sortie --screen levels", "sortie --screen host"]
        {
            assert!(needs_hosting(line), "{line}");
        }
        for line in
            ["sortie", "sortie --screen join", "sortie --connect localhost --autopilot --screen pause"]
        {
            assert!(!needs_hosting(line), "{line}");
        }
    }
}

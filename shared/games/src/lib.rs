//! The list of games, and the names of the modes in which they are played. The server and the client share both.

mod campaign;
mod map_scale;
mod match_options;

use serde::{Deserialize, Serialize};
use sortie_crypt::Crypt;
use sortie_flight::Flight;
use sortie_netclient::Games;
pub use sortie_shooter::BotSkill;
use sortie_shooter::{Rules, Shooter, Tuning};

pub use crate::campaign::{CampaignStage, ChapterNumber, Part};
pub use crate::map_scale::MapScale;
pub use crate::match_options::{BOT_SKILLS, MatchOptions, ScoreLimit, bot_skill_name, parse_bot_skill};

/// Every game, for a client to play.
pub fn games() -> Games {
    Games::default().with::<Shooter>().with::<Flight>().with::<Crypt>()
}

/// A way to play one or more games, which a host asks for by name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, clap::ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ModeName {
    /// Together through objectives to a boss
    Assault,
    /// Everyone for themselves
    Deathmatch,
    /// One button, stars and bombs
    Flight,
    /// A turn-based puzzle
    Crypt,
    /// Three chapters of flight, assault and crypt
    Campaign,
    /// Two teams, to a limit of kills
    #[value(alias = "team_deathmatch")]
    #[serde(alias = "team_deathmatch")]
    TeamDeathmatch,
    /// Capture the flag, for two teams
    Ctf,
    /// Together against waves that grow for ever
    Survival,
}

impl ModeName {
    /// Every mode, in the order of a default server's rooms.
    pub const ALL: [Self; 8] = [
        Self::Assault,
        Self::Deathmatch,
        Self::Flight,
        Self::Crypt,
        Self::Campaign,
        Self::TeamDeathmatch,
        Self::Ctf,
        Self::Survival,
    ];

    /// The mode that [`as_str`](Self::as_str) gives that name.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|mode| mode.as_str() == name)
    }

    /// How many players bots fill its room up to, unless the host says otherwise.
    pub fn usual_bots(self) -> u8 {
        match self {
            Self::Deathmatch => 6,
            Self::TeamDeathmatch | Self::Ctf => 8,
            Self::Assault | Self::Flight | Self::Crypt | Self::Campaign | Self::Survival => 0,
        }
    }

    /// The shooter's rules, if the mode is one way to play the shooter.
    pub fn rules(self) -> Option<Rules> {
        match self {
            Self::Assault => Some(Rules::Assault),
            Self::Deathmatch => Some(Rules::Deathmatch),
            Self::TeamDeathmatch => Some(Rules::TeamDeathmatch),
            Self::Ctf => Some(Rules::CaptureTheFlag),
            Self::Survival => Some(Rules::Survival),
            Self::Flight | Self::Crypt | Self::Campaign => None,
        }
    }

    /// Whether a party fights guards in it.
    pub fn has_guards(self) -> bool {
        self == Self::Campaign || self.rules().is_some_and(Rules::is_cooperative)
    }

    /// Whether it is played in two teams.
    pub fn has_teams(self) -> bool {
        self.rules().is_some_and(Rules::has_teams)
    }

    /// Whether a number of kills or captures wins it, as in each of the shooter's contests between players.
    pub fn has_score_limit(self) -> bool {
        self.usual_score_limit(0).is_some()
    }

    /// The kills or the captures that win it on a map that suits no fewer players than that, unless the host says
    /// otherwise.
    pub fn usual_score_limit(self, fewest_players: u8) -> Option<u16> {
        Tuning::default().score_limit_on(self.rules()?, fewest_players)
    }

    /// Its name in flags, and that of its default room.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Assault => "assault",
            Self::Deathmatch => "deathmatch",
            Self::Flight => "flight",
            Self::Crypt => "crypt",
            Self::Campaign => "campaign",
            Self::TeamDeathmatch => "team-deathmatch",
            Self::Ctf => "ctf",
            Self::Survival => "survival",
        }
    }
}

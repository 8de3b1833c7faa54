//! The settings of a round, as the server has them and as clients are sent them.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use sortie_core::SetupError;
use sortie_map::{Map, Markers, PlayerRange, Supply};

use crate::{Chapter, ClientTuning, Difficulty, MapChoice, Mark, Mission, Summary, Teams, Tuning};

/// The ways to play a round.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Rules {
    /// The players fight together through objectives to a boss.
    Assault,
    /// The players fight each other.
    Deathmatch,
    /// Two teams fight for kills.
    TeamDeathmatch,
    /// Two teams fight for each other's flag.
    CaptureTheFlag,
    /// The players fight together against waves that grow until nobody is left.
    Survival,
}

impl Rules {
    /// Whether the players are split into two teams.
    #[inline]
    pub fn has_teams(self) -> bool {
        matches!(self, Self::TeamDeathmatch | Self::CaptureTheFlag)
    }

    /// Whether any two players can be hostile, and so have positions to hide from each other.
    pub fn has_hostile_players(self) -> bool {
        !self.is_cooperative()
    }

    /// Whether the players are one party against the guards, who go down instead of dying and revive each other.
    #[inline]
    pub fn is_cooperative(self) -> bool {
        matches!(self, Self::Assault | Self::Survival)
    }

    /// How many players a map with those markers suits under these rules.
    pub fn players_suited(self, markers: &Markers) -> PlayerRange {
        if self == Self::Deathmatch { markers.deathmatch_suits } else { markers.suits }
    }

    /// Whether a map's pickups of that kind appear. Armour and the overdrive are prizes for players to fight over,
    /// and the guards' difficulties do not allow for them.
    pub fn offers(self, supply: Supply) -> bool {
        self.has_hostile_players() || !matches!(supply, Supply::Armour | Supply::Overdrive)
    }
}

/// How well the bots in players' seats play.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum BotSkill {
    /// Each bot has a level of its own.
    #[default]
    Mixed,
    /// They are slow to react, and use few tricks.
    Novice,
    /// They play as most people do.
    Regular,
    /// They are quick and accurate, and use every trick.
    Veteran,
}

/// The host's settings for a round. They stay on the server, and clients get a [`ClientSetup`].
#[derive(Clone, Debug, PartialEq)]
pub struct Setup {
    /// The map to play on.
    pub map: MapChoice,
    /// The way to play.
    pub rules: Rules,
    /// How hard the guards are.
    pub difficulty: Difficulty,
    /// How well the bots play.
    pub bot_skill: BotSkill,
    /// Every number that shapes play.
    pub tuning: Tuning,
    /// What the campaign brings into the round, if it is part of one.
    pub chapter: Option<Chapter>,
}

/// A round's set-up document: the part of a [`Setup`] that clients need.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ClientSetup {
    /// The map to play on.
    pub map: MapChoice,
    /// The way to play.
    pub rules: Rules,
    /// How hard the guards are.
    #[serde(default)]
    pub difficulty: Difficulty,
    /// How well the bots play.
    #[serde(default)]
    pub bot_skill: BotSkill,
    /// The numbers that a client predicts, aims and draws with.
    #[serde(deserialize_with = "ClientTuning::deserialize_any_release")]
    pub tuning: ClientTuning,
    /// The sides, their scores and their flags. A replica keeps this up to date.
    pub teams: Teams,
    /// How everyone did, once the round has ended. A replica keeps this up to date.
    pub summary: Option<Summary>,
    /// What the campaign brings into the round, if it is part of one.
    pub chapter: Option<Chapter>,
    /// The state of the fight against the guards. A replica keeps this up to date.
    #[serde(default)]
    pub mission: Mission,
    /// In a replay's keyframe, the party's marks that are still shown. A replica takes them over as it opens.
    #[serde(default)]
    pub(crate) marks: Vec<Mark>,
}

impl Setup {
    /// Validates the settings, and returns the map.
    pub fn load(&self) -> Result<Arc<Map>, SetupError> {
        self.tuning.validate().map_err(SetupError)?;
        self.map.map()
    }
}

impl ClientSetup {
    pub(crate) fn new(setup: &Setup, teams: Teams, mission: Mission, summary: Option<Summary>) -> Self {
        Self {
            map: setup.map.clone(),
            rules: setup.rules,
            difficulty: setup.difficulty,
            bot_skill: setup.bot_skill,
            tuning: ClientTuning::from(&setup.tuning),
            teams,
            summary,
            chapter: setup.chapter.clone(),
            mission,
            marks: Vec::new(),
        }
    }

    /// Validates a document that came from a server, and returns the map.
    pub(crate) fn load(&self) -> Result<Arc<Map>, SetupError> {
        self.tuning.validate().map_err(SetupError)?;
        self.map.map()
    }
}

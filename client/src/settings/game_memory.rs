//! The choices with which the player last started each mode, so that the menus offer them again.

use serde::{Deserialize, Serialize};
use sortie_games::ScoreLimit;
use sortie_shooter::BotSkill;

/// Whether a game is played alone or hosted for others. Each has its own memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum GameKind {
    Solo,
    Hosted,
}

/// The last choices for one mode. Any that is left out is the mode's usual one.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct RememberedGame {
    /// A built-in map or level. It is empty for each map in turn.
    pub(crate) map: Option<String>,
    /// Bots fill the game up to this many players.
    pub(crate) bots: Option<u8>,
    pub(crate) bot_skill: Option<BotSkill>,
    pub(crate) score_limit: Option<ScoreLimit>,
}

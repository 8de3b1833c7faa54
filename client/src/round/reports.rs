//! What a game tells the screens that all games share.

use std::collections::BTreeMap;

use bevy::prelude::*;
use sortie_core::PlayerId;

/// The words that the shared screens use for this round. A game sets them as it becomes active.
#[derive(Resource, Clone, Default)]
pub(crate) struct RoundLabels {
    /// The mode's name, such as "Assault".
    pub(crate) title: String,
    /// The name of the map or level.
    pub(crate) place: String,
    /// One line that tells the player what to do.
    pub(crate) goal: String,
    /// The scoreboard's headings for a score's points and two tallies. An empty heading hides its column.
    pub(crate) columns: [&'static str; 3],
}

/// What a game adds to the scoreboard, beyond the room's standings. It is empty in a game that adds nothing.
#[derive(Resource, Default)]
pub(crate) struct RoundReport {
    /// Each team's score, in a round that is played in teams.
    pub(crate) team_scores: Option<[u16; 2]>,
    /// How each player did, once the round has ended.
    pub(crate) players: BTreeMap<PlayerId, PlayerReport>,
    /// The awards of a round that has ended. Those that come first are shown.
    pub(crate) awards: Vec<AwardLine>,
    /// Whether the player has beaten a record that the game keeps itself.
    pub(crate) is_new_best: bool,
}

pub(crate) struct PlayerReport {
    /// The share of the player's shots that hit, if they fired any.
    pub(crate) accuracy_percent: Option<u32>,
    pub(crate) best_streak: u32,
}

pub(crate) struct AwardLine {
    pub(crate) title: &'static str,
    pub(crate) winner: PlayerId,
    /// The figure that won it, such as "3 captures".
    pub(crate) reason: String,
}

/// What a game tells the kill cam about its player. It holds nothing while they are alive.
#[derive(Resource, Default)]
pub(crate) struct DeathReport(pub(crate) Option<Death>);

#[derive(Clone, Copy, Default)]
pub(crate) struct Death {
    /// What killed the player, such as "Rifle", if that is known.
    pub(crate) means: Option<&'static str>,
    /// The time until they return, if they will.
    pub(crate) respawn_in_s: Option<f32>,
}

//! The three levels of skill: how well a bot aims, and which tricks it knows.

use sortie_core::{Observation, TICK_HZ};
use sortie_map::Moves;

use super::team::rank_in_team;
use crate::{BotSkill, Shooter};

/// What a bot of one level can do.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Skill {
    /// The least time from seeing an enemy to turning toward them.
    pub(super) reaction_ticks: u32,
    /// The largest error of the aim, for each metre of range.
    pub(super) wobble: f32,
    /// The share of the gap to a moving target that the aim closes in a tick.
    pub(super) tracking: f32,
    /// The share of a shot's flight time that the bot aims ahead by.
    pub(super) lead_share: f32,
    pub(crate) agility: Agility,
    /// Whether the bot hides to reload, and when it is hurt.
    pub(crate) takes_cover: bool,
    /// Whether the bot changes shoulders to fire round a corner.
    pub(super) swaps_shoulders: bool,
    /// Whether the bot runs from grenades, and shoots barrels that stand beside enemies.
    pub(super) heeds_explosives: bool,
    /// The chance that the bot takes an opening for a grenade.
    pub(super) grenade_chance: f32,
    /// The share of a fuse's spare time for which the bot holds the grenade.
    pub(super) cook_share: f32,
    /// How far the bot goes for armour or a launcher. It goes twice as far for the overdrive.
    pub(super) prize_m: f32,
}

/// The ways in which a bot moves, besides running and jumping.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Agility {
    pub(crate) sprints: bool,
    /// The time between two slides, if the bot slides at all.
    pub(crate) slide_every_ticks: Option<u32>,
    pub(crate) moves: Moves,
}

impl Skill {
    pub(crate) const NOVICE: Self = Self {
        reaction_ticks: 26,
        wobble: 0.04,
        tracking: 0.2,
        lead_share: 0.0,
        agility: Agility { sprints: true, slide_every_ticks: None, moves: Moves::BASIC },
        takes_cover: false,
        swaps_shoulders: false,
        heeds_explosives: false,
        grenade_chance: 0.1,
        cook_share: 0.0,
        prize_m: 10.0,
    };
    pub(crate) const REGULAR: Self = Self {
        reaction_ticks: 19,
        wobble: 0.029,
        tracking: 0.32,
        lead_share: 0.6,
        agility: Agility { sprints: true, slide_every_ticks: Some(5 * TICK_HZ), moves: Moves::ALL },
        takes_cover: true,
        swaps_shoulders: true,
        heeds_explosives: true,
        grenade_chance: 0.3,
        cook_share: 0.6,
        prize_m: 18.0,
    };
    pub(crate) const VETERAN: Self = Self {
        reaction_ticks: 12,
        wobble: 0.018,
        tracking: 0.45,
        lead_share: 1.0,
        agility: Agility { sprints: true, slide_every_ticks: Some(2 * TICK_HZ), moves: Moves::ALL },
        takes_cover: true,
        swaps_shoulders: true,
        heeds_explosives: true,
        grenade_chance: 0.5,
        cook_share: 1.0,
        prize_m: 25.0,
    };

    /// The order in which a mixed round hands the levels out.
    const MIX: [Self; 3] = [Self::REGULAR, Self::VETERAN, Self::NOVICE];

    /// The level that the host has asked for. In a mixed round it follows from the bot's `lot`, or in a team from
    /// its [rank](rank_in_team), so that both teams get the same levels.
    pub(super) fn of(seen: &Observation<'_, Shooter>, lot: usize) -> Self {
        match seen.replica.setup.bot_skill {
            BotSkill::Novice => Self::NOVICE,
            BotSkill::Regular => Self::REGULAR,
            BotSkill::Veteran => Self::VETERAN,
            BotSkill::Mixed => Self::MIX[rank_in_team(seen).unwrap_or(lot) % Self::MIX.len()],
        }
    }
}

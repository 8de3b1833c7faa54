//! The timings and limits of a round. They are fixed, and only the server uses them.

use sortie_core::TICK_HZ;

pub(super) struct RoundTuning {
    /// A player earns one command in this many ticks, which keeps up with a held key.
    pub(super) command_ticks: u32,
    /// How many commands a player can save up, for the burst that follows a stall of the network.
    pub(super) command_burst: u32,
    /// How often racers are sent each other's progress.
    pub(super) progress_ticks: u32,
    /// The time that the others get after the first finish.
    pub(super) chase_ticks: u32,
    pub(super) level_patience: BotPatience,
    pub(super) run_patience: BotPatience,
    /// The pause after each room of a run, in which its result is shown.
    pub(super) leaving_ticks: u32,
    /// How long a player can be idle before others may move their hero, or wait outside before they may move the
    /// heroes who are still in. A level also waits this long for a player's first command.
    pub(super) away_ticks: u32,
    /// How long a round lasts with no active person in it, in case the bots cannot solve its level.
    pub(super) unattended_ticks: u32,
}

/// How long people and bots wait for each other.
#[derive(Clone, Copy)]
pub(super) struct BotPatience {
    /// The time that people get while only bots have finished, if it is limited. It is long because bots know the
    /// solution, and do not mind waiting.
    pub(super) for_people_ticks: Option<u32>,
    /// The time that bots get once every person has finished.
    pub(super) for_bots_ticks: u32,
}

pub(super) const TUNING: RoundTuning = RoundTuning {
    command_ticks: 2,
    command_burst: 64,
    progress_ticks: 20,
    chase_ticks: 30 * TICK_HZ,
    level_patience: BotPatience { for_people_ticks: Some(600 * TICK_HZ), for_bots_ticks: 10 * TICK_HZ },
    run_patience: BotPatience { for_people_ticks: None, for_bots_ticks: 0 },
    leaving_ticks: 5 * TICK_HZ / 2,
    away_ticks: 30 * TICK_HZ,
    unattended_ticks: 900 * TICK_HZ,
};

//! The timings and limits of a round. They are fixed, and only the server uses them.

use sortie_core::TICK_HZ;

pub(super) struct RoundTuning {
    /// A player earns one command in this many ticks, which keeps up with a held key.
    pub(super) command_ticks: u32,
    /// How many commands a player can save up, for the burst that follows a stall of the network.
    pub(super) command_burst: u32,
    /// How often racers are sent each other's progress.
    pub(super) progress_ticks: u32,
    /// The time that the other racers get after the first finish.
    pub(super) chase_ticks: u32,
    /// The time that is added for each turn of that finish, up to `bot_chase_ticks` in all.
    pub(super) chase_ticks_per_turn: u32,
    /// The time that people get instead while only bots have finished. It is long because bots know the
    /// solution, and do not mind waiting.
    pub(super) bot_chase_ticks: u32,
    /// The time that bots get once every person has finished.
    pub(super) straggler_ticks: u32,
    /// How long a player can be idle before others may move their hero. A race also waits this long for a
    /// player's first command.
    pub(super) away_ticks: u32,
    /// How long a round lasts with no active person in it, in case the bots cannot solve its level.
    pub(super) unattended_ticks: u32,
}

pub(super) const TUNING: RoundTuning = RoundTuning {
    command_ticks: 2,
    command_burst: 64,
    progress_ticks: 20,
    chase_ticks: 60 * TICK_HZ,
    chase_ticks_per_turn: 3 * TICK_HZ,
    bot_chase_ticks: 600 * TICK_HZ,
    straggler_ticks: 10 * TICK_HZ,
    away_ticks: 30 * TICK_HZ,
    unattended_ticks: 900 * TICK_HZ,
};

//! A bot's pick of an upgrade, which it makes at random after a moment's thought.

use sortie_core::{Observation, Rng, TICK_HZ, Tick};

use crate::{Command, Shooter, Upgrade};

/// A bot thinks for at least the first time, and up to the second on top of that.
const THINKING_TICKS: [u32; 2] = [TICK_HZ / 2, TICK_HZ];
/// This key separates the picks' random numbers from the bot's others.
const PICK_KEY: u64 = 0x91c4;

pub(crate) struct Picker {
    rng: Rng,
    /// When the bot will have made up its mind, if it has an offer.
    due_at: Option<Tick>,
    /// The upgrades that a test has the bot take when they are on offer, the most wanted first.
    #[cfg(test)]
    pub(crate) wanted: Vec<Upgrade>,
}

impl Picker {
    pub(super) fn new(seed: u64) -> Self {
        Self {
            rng: Rng::keyed(seed, PICK_KEY),
            due_at: None,
            #[cfg(test)]
            wanted: Vec::new(),
        }
    }

    /// The command that takes an upgrade, once the bot has thought about its offer.
    pub(super) fn pick(&mut self, seen: &Observation<'_, Shooter>) -> Option<Command> {
        let offer = seen.own.status.offer;
        if offer.is_empty() {
            self.due_at = None;
            return None;
        }
        self.due_at.get_or_insert_with(|| seen.tick + THINKING_TICKS[0] + self.rng.below(THINKING_TICKS[1]));
        self.due_at.take_if(|due_at| seen.tick >= *due_at)?;
        #[cfg(test)]
        if let Some(&wanted) = self.wanted.iter().find(|&&upgrade| offer.has(upgrade)) {
            return Some(Command::Pick(wanted));
        }
        let choices: Vec<Upgrade> = offer.iter().collect();
        self.rng.pick(&choices).copied().map(Command::Pick)
    }
}

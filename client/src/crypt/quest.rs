//! The words for what lies at the end of a run.

use crate::round::Room;

/// What the party has come down for.
pub(super) struct Quest {
    /// The goal of the whole run.
    pub(super) goal: &'static str,
    /// What is left to do once the last room's door is open.
    pub(super) last_step: &'static str,
    /// The headline when that room is won.
    pub(super) triumph: &'static str,
    /// The same, for a watcher.
    pub(super) watched_triumph: &'static str,
}

const RELIC: Quest = Quest {
    goal: "Find a way through each room to the relic.",
    last_step: "Reach the relic",
    triumph: "The relic is yours",
    watched_triumph: "The party has the relic",
};

/// The story's last crypt holds no relic. Spring sleeps there.
const SLEEPER: Quest = Quest {
    goal: "Find a way through each room to where Spring sleeps.",
    last_step: "Reach the sleeper",
    triumph: "You have found Spring",
    watched_triumph: "The party has found Spring",
};

impl Quest {
    /// Only the story has runs, so the room's stage says which this is.
    pub(super) fn of(room: &Room) -> Self {
        if room.is_last_stage() { SLEEPER } else { RELIC }
    }
}

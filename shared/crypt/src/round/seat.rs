//! One player's seat: the rate limit on their commands, and the count of refusals that identifies commands
//! sent after a refused one.

use std::time::Duration;

use sortie_core::{PlayerKind, Rate, RateLimiter, TICK};

use super::score::BoardResult;
use super::tuning::TUNING;
use crate::Command;

pub(super) struct CryptSeat {
    pub(super) kind: PlayerKind,
    pub(super) is_idle: bool,
    pub(super) refusals: u8,
    /// What the player's boards in the earlier rooms of a run came to.
    pub(super) earlier_rooms: BoardResult,
    commands: RateLimiter<()>,
    /// The limiter's clock. It runs only while the player is seated, so leaving earns no commands.
    seated_for: Duration,
    /// Whether a command has come too fast. Its refusal waits for tokens, so that refusals are rate limited
    /// too.
    throttled: bool,
}

impl CryptSeat {
    pub(super) fn new(kind: PlayerKind) -> Self {
        Self {
            kind,
            is_idle: false,
            refusals: 0,
            earlier_rooms: BoardResult::default(),
            commands: RateLimiter::default(),
            seated_for: Duration::ZERO,
            throttled: false,
        }
    }

    /// Whether `command` should be processed. If not, a refusal has already answered it, or soon will.
    pub(super) fn admit(&mut self, command: &Command) -> bool {
        if self.throttled || command.refusals != self.refusals {
            return false;
        }
        self.throttled = !self.try_spend();
        !self.throttled
    }

    /// Lets a tick pass. Returns true if the refusal of a command that came too fast is now
    /// due.
    pub(super) fn tick(&mut self) -> bool {
        self.seated_for += TICK;
        let due = self.throttled && self.try_spend();
        self.throttled &= !due;
        due
    }

    pub(super) fn count_refusal(&mut self) {
        self.refusals = self.refusals.wrapping_add(1);
    }

    fn try_spend(&mut self) -> bool {
        let rate = Rate { burst: TUNING.command_burst, interval: TICK * TUNING.command_ticks };
        self.commands.try_spend_all(&[((), rate)], self.seated_for)
    }
}

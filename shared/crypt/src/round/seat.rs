//! One player's seat: the rate limit on their commands, and the count of refusals that identifies commands
//! sent after a refused one.

use sortie_core::PlayerKind;

use super::tuning::TUNING;
use crate::Command;

pub(super) struct CryptSeat {
    pub(super) kind: PlayerKind,
    pub(super) is_idle: bool,
    pub(super) refusals: u8,
    /// A token bucket. It gains one token each tick, and each command spends `command_ticks` of them.
    tokens: u32,
    /// Whether a command has come too fast. Its refusal waits for tokens, so that refusals are rate limited
    /// too.
    throttled: bool,
}

impl CryptSeat {
    const MAX_TOKENS: u32 = TUNING.command_burst * TUNING.command_ticks;

    pub(super) fn new(kind: PlayerKind) -> Self {
        Self { kind, is_idle: false, refusals: 0, tokens: Self::MAX_TOKENS, throttled: false }
    }

    /// Whether `command` should be processed. If not, a refusal has already answered it, or soon will.
    pub(super) fn admit(&mut self, command: &Command) -> bool {
        if self.throttled || command.refusals != self.refusals {
            return false;
        }
        self.throttled = !self.try_spend();
        !self.throttled
    }

    /// Refills the bucket for one tick. Returns true if the refusal of a command that came too fast is now
    /// due.
    pub(super) fn tick(&mut self) -> bool {
        self.tokens = Self::MAX_TOKENS.min(self.tokens + 1);
        let due = self.throttled && self.try_spend();
        self.throttled &= !due;
        due
    }

    pub(super) fn count_refusal(&mut self) {
        self.refusals = self.refusals.wrapping_add(1);
    }

    fn try_spend(&mut self) -> bool {
        let Some(left) = self.tokens.checked_sub(TUNING.command_ticks) else { return false };
        self.tokens = left;
        true
    }
}

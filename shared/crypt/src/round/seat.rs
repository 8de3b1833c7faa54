//! One player's stream of commands: how fast it may flow, and which of it follows a refusal.

use sortie_core::PlayerKind;

use super::tuning::TUNING;
use crate::Command;

pub(super) struct Seat {
    pub(super) kind: PlayerKind,
    pub(super) is_idle: bool,
    pub(super) refusals: u8,
    /// Earned one a tick, and spent on commands.
    credit: u32,
    /// A command came too fast, and its refusal waits for credit so that refusals cannot be a flood either.
    throttled: bool,
}

impl Seat {
    const FULL_CREDIT: u32 = TUNING.command_burst * TUNING.command_ticks;

    pub(super) fn new(kind: PlayerKind) -> Self {
        Self { kind, is_idle: false, refusals: 0, credit: Self::FULL_CREDIT, throttled: false }
    }

    /// Whether `command` is to be judged. If not, a refusal has answered it or soon will.
    pub(super) fn admit(&mut self, command: &Command) -> bool {
        if self.throttled || command.refusals != self.refusals {
            return false;
        }
        self.throttled = !self.spend();
        !self.throttled
    }

    /// Lets a tick pass. True if the refusal of a command that came too fast is now due.
    pub(super) fn rest(&mut self) -> bool {
        self.credit = Self::FULL_CREDIT.min(self.credit + 1);
        let due = self.throttled && self.spend();
        self.throttled &= !due;
        due
    }

    pub(super) fn count_refusal(&mut self) {
        self.refusals = self.refusals.wrapping_add(1);
    }

    fn spend(&mut self) -> bool {
        self.credit.checked_sub(TUNING.command_ticks).map(|left| self.credit = left).is_some()
    }
}

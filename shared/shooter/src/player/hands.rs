//! What a player's hands do besides firing: the melee strike, and cooking and throwing a grenade.

use sortie_core::{PressCounter, Tick, record};

use super::StepContext;
use crate::{ClientTuning, Intent};

/// A strike lands this long after its press, which is its victim's warning.
pub(crate) const STRIKE_WIND_UP_TICKS: u32 = 8;
/// A grenade leaves the hand no sooner than this after its press.
pub(crate) const THROW_WIND_UP_TICKS: u32 = 10;
/// The hands are busy for this long after a throw.
pub(crate) const THROW_RECOVERY_TICKS: u32 = 20;

/// What the hands are busy with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum HandAction {
    /// They hold the weapon.
    #[default]
    Free,
    /// They wind up a strike, or recover from it.
    Striking,
    /// They hold a grenade whose fuse is burning.
    Cooking,
    /// They recover from a throw.
    Throwing,
}
record!(
    enum HandAction {
        Free,
        Striking,
        Cooking,
        Throwing,
    }
);

/// What the hands have done in a tick.
pub(super) enum HandResult {
    Strike,
    Throw {
        explodes_at: Tick,
    },
    /// The grenade falls from the hand, because its fuse has run out or its holder has died.
    Drop {
        explodes_at: Tick,
    },
}

/// A player's grenades, and the state of their hands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Hands {
    action: HandAction,
    /// When the action began.
    since: Tick,
    grenades: u8,
    /// The presses that have been handled, to compare with those in an [`Intent`].
    strikes: PressCounter,
    throws: PressCounter,
}
record!(Hands { action, since, grenades, strikes, throws });

impl Hands {
    /// What the hands are busy with.
    pub fn action(&self) -> HandAction {
        self.action
    }

    /// The grenades that the player carries, besides one that is cooking.
    pub fn grenades(&self) -> u8 {
        self.grenades
    }

    /// When the grenade in hand explodes, if there is one.
    pub fn explodes_at(&self, tuning: &ClientTuning) -> Option<Tick> {
        (self.action == HandAction::Cooking).then(|| self.since + tuning.grenade.fuse_ticks.into())
    }

    /// What the hands are seen to do, without the grenades that are carried.
    pub(super) fn action_only(&self) -> Self {
        let since = if self.action == HandAction::Free { Tick(0) } else { self.since };
        Self { action: self.action, since, ..Self::default() }
    }

    /// Frees the hands, and gives them the grenades of a new life.
    pub(super) fn reset(&mut self, tuning: &ClientTuning) {
        self.action = HandAction::Free;
        self.grenades = tuning.grenade.carried;
    }

    /// Frees the hands. A grenade in them is lost.
    pub(super) fn empty(&mut self) {
        self.action = HandAction::Free;
    }

    /// Adds grenades, up to as many as a life begins with. Returns false if there was nothing to gain.
    pub(crate) fn resupply(&mut self, grenades: u8, tuning: &ClientTuning) -> bool {
        let old = self.grenades;
        self.grenades = old.saturating_add(grenades).min(tuning.grenade.carried);
        self.grenades != old
    }

    pub(super) fn discard_presses(&mut self, intent: &Intent) {
        self.strikes = intent.strikes;
        self.throws = intent.throws;
    }

    /// Advances a living player's hands. A press is dropped if they are busy, or if `can_begin` is false.
    pub(super) fn step(&mut self, can_begin: bool, context: &StepContext) -> Option<HandResult> {
        let StepContext { intent, tick, tuning, .. } = *context;
        let wants_strike = self.strikes.take(intent.strikes);
        let wants_throw = self.throws.take(intent.throws);
        let ticks = tick.since(self.since);
        if let Some(explodes_at) = self.explodes_at(tuning) {
            let is_released = !intent.cooking && ticks >= THROW_WIND_UP_TICKS;
            if tick < explodes_at && !is_released {
                return None;
            }
            self.begin(HandAction::Throwing, tick);
            return Some(if tick < explodes_at {
                HandResult::Throw { explodes_at }
            } else {
                HandResult::Drop { explodes_at: tick }
            });
        }
        match self.action {
            HandAction::Striking if ticks == STRIKE_WIND_UP_TICKS => return Some(HandResult::Strike),
            HandAction::Striking if ticks < tuning.melee.cadence_ticks.into() => return None,
            HandAction::Throwing if ticks < THROW_RECOVERY_TICKS => return None,
            _ => self.action = HandAction::Free,
        }
        if can_begin && wants_strike {
            self.begin(HandAction::Striking, tick);
        } else if can_begin && wants_throw && self.grenades > 0 {
            self.grenades -= 1;
            self.begin(HandAction::Cooking, tick);
        }
        None
    }

    /// Advances a dead player's hands, which let go of a grenade.
    pub(super) fn step_dead(&mut self, context: &StepContext) -> Option<HandResult> {
        let explodes_at = self.explodes_at(context.tuning);
        self.empty();
        Some(HandResult::Drop { explodes_at: explodes_at?.max(context.tick) })
    }

    fn begin(&mut self, action: HandAction, tick: Tick) {
        self.action = action;
        self.since = tick;
    }
}

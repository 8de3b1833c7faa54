//! The upgrades that an avatar applies to itself as it steps, so that they are predicted. The jump jets and Run and
//! Gun are in `movement.rs`.

use sortie_core::{TICK_HZ, Tick, record};

use super::StepContext;
use crate::{Avatar, Gait, Upgrade, Weapon};

/// Spin-Up reaches its fastest after this much unbroken fire, and then takes this share off the time between shots.
const SPIN_UP_TICKS: u8 = 45;
const SPIN_UP_PERCENT: u32 = 45;
/// Fire is unbroken if each shot comes at most this long after the weapon was ready, so that clicking counts too.
const SPIN_UP_GRACE_TICKS: u32 = 12;
/// Bandolier gives a grenade back after this long.
const BANDOLIER_TICKS: u32 = 6 * TICK_HZ;
/// Dig In gives a point of armour this often, up to this many points.
const DIG_IN_EVERY_TICKS: u32 = 4;
pub(crate) const DIG_IN_ARMOUR: u8 = 40;

/// What the predicted upgrades remember from one tick to the next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct UpgradeTimers {
    /// How long the fire has been unbroken, up to [`SPIN_UP_TICKS`].
    firing_ticks: u8,
    /// When Bandolier gives its next grenade, or 0 if none is missing.
    grenade_at: Tick,
}
record!(UpgradeTimers { firing_ticks, grenade_at });

impl Avatar {
    /// Applies the upgrades that follow from how a living player has just moved, and from the passing of time.
    pub(super) fn step_upgrades(&mut self, earlier_gait: Gait, context: &StepContext) {
        let StepContext { tick, tuning, .. } = *context;
        if self.upgrades.has(Upgrade::SlideLoader)
            && self.gait() == Gait::Sliding
            && earlier_gait != Gait::Sliding
        {
            self.arsenal.fill_magazine(tuning);
        }
        if self.upgrades.has(Upgrade::DigIn)
            && self.gait() == Gait::Crouching
            && self.armour < DIG_IN_ARMOUR.min(tuning.pickups.max_armour)
            && tick.0.is_multiple_of(DIG_IN_EVERY_TICKS)
        {
            self.armour += 1;
        }
        if self.upgrades.has(Upgrade::Bandolier) {
            self.regain_grenade(context);
        }
    }

    /// Shortens the wait after the shot that has just been fired, from a weapon that was ready at `was_ready_at`.
    /// Rockets keep their pace, by which a client tells one from the next.
    pub(super) fn spin_up(&mut self, was_ready_at: Tick, context: &StepContext) {
        let weapon = self.arsenal.held();
        if !self.upgrades.has(Upgrade::SpinUp) || weapon == Weapon::Launcher {
            return;
        }
        let is_unbroken = context.tick.since(was_ready_at) <= SPIN_UP_GRACE_TICKS;
        let firing_ticks = if is_unbroken { u32::from(self.timers.firing_ticks) } else { 0 };
        let cadence_ticks = u32::from(context.tuning.weapon(weapon).cadence_ticks);
        let saved_ticks = cadence_ticks * SPIN_UP_PERCENT * firing_ticks.min(SPIN_UP_TICKS.into())
            / (100 * u32::from(SPIN_UP_TICKS));
        self.arsenal.set_ready_at(context.tick + (cadence_ticks - saved_ticks));
        self.timers.firing_ticks = (firing_ticks + cadence_ticks).min(SPIN_UP_TICKS.into()) as u8;
    }

    fn regain_grenade(&mut self, context: &StepContext) {
        let StepContext { tick, tuning, .. } = *context;
        if self.hands.grenades() >= tuning.grenade.carried {
            self.timers.grenade_at = Tick(0);
        } else if self.timers.grenade_at == Tick(0) {
            self.timers.grenade_at = tick + BANDOLIER_TICKS;
        } else if tick >= self.timers.grenade_at {
            self.hands.resupply(1, tuning);
            self.timers.grenade_at = Tick(0);
        }
    }
}

//! Carrying out what guards do, and what their shields do to attacks on them.

use glam::Vec3;
use sortie_core::{Coarse, PlayerId};

use super::World;
use super::damage::Damage;
use crate::guards::GuardAction;
use crate::{Cause, Effect, Fighter, Upgrade};

/// The height at which a swarmer bites.
const BITE_HEIGHT_M: f32 = 0.4;

impl World {
    pub(super) fn carry_out(&mut self, action: GuardAction, effects: &mut Vec<Effect>) {
        match action {
            // Guards see the present, so their shots rewind nothing.
            GuardAction::Shot(shot) => self.fire(shot, 0.0, effects),
            GuardAction::Bite(number, player) => self.bite(number, player, effects),
            GuardAction::Throw(number, launch) => self.throw_guard_grenade(number, launch),
            GuardAction::Callout(effect) => effects.push(effect),
        }
    }

    fn bite(&mut self, number: u16, id: PlayerId, effects: &mut Vec<Effect>) {
        let guard = &self.squad.guards[usize::from(number)];
        let Some(player) = self.players.get(&id).filter(|_| guard.is_alive()) else { return };
        let damage = Damage {
            by: Fighter::Guard(number),
            cause: Cause::Melee,
            amount: self.setup.tuning.guard(guard.kind).gun.damage.into(),
            is_head: false,
            at: player.feet() + Vec3::Y * BITE_HEIGHT_M,
            from: guard.feet + Vec3::Y * BITE_HEIGHT_M,
            fired_at: None,
        };
        self.hurt(Fighter::Player(id), damage, effects);
    }

    /// Lets a guard's shield meet an attack, and returns whether it stopped it. A blast or a strike is never stopped,
    /// and knocks the shield aside. Drill Rounds pass through.
    pub(super) fn meet_shield(
        &mut self,
        victim: Fighter,
        damage: &Damage,
        effects: &mut Vec<Effect>,
    ) -> bool {
        let (Fighter::Guard(number), Fighter::Player(by)) = (victim, damage.by) else { return false };
        let drills = self.upgrades_of(by).has(Upgrade::DrillRounds);
        let guard = &mut self.squad.guards[usize::from(number)];
        let tuning = &self.setup.tuning;
        if damage.cause.is_explosive() || damage.cause == Cause::Melee {
            guard.knock_shield_aside(tuning, self.now);
            return false;
        }
        if drills
            || !matches!(damage.cause, Cause::Gun(_))
            || !guard.shield_stops(damage.from, damage.at, tuning)
        {
            return false;
        }
        // The guard notices the attack, though it takes no harm.
        guard.take_damage(0, by, damage.from, self.now);
        // The pellets of one shot share one effect.
        if !matches!(effects.last(), Some(&Effect::Blocked { by: last, .. }) if last == by) {
            effects.push(Effect::Blocked { by, at: Coarse::new(damage.at) });
        }
        true
    }
}

//! The damage that the boss deals, and what its armour does to the damage that it takes.

use glam::Vec3;
use sortie_core::{Coarse, PlayerId};

use super::World;
use super::damage::Damage;
use crate::boss::Surface;
use crate::{Cause, Effect, Fighter, GuardKind};

/// A blow of the boss throws a player at this speed, outward and upward.
const THROW_MPS: [f32; 2] = [4.0, 3.0];

impl World {
    /// Hurts a player with an attack of the boss that has that number, and throws them away from `centre`.
    pub(crate) fn hurt_by_boss(
        &mut self,
        number: u16,
        id: PlayerId,
        amount: u8,
        centre: Vec3,
        effects: &mut Vec<Effect>,
    ) {
        let victim = Fighter::Player(id);
        if !self.is_vulnerable(victim) {
            return;
        }
        if let Some(player) = self.players.get_mut(&id) {
            let outward = (player.feet() - centre).with_y(0.0).normalize_or_zero();
            player.avatar.push(outward * THROW_MPS[0] + Vec3::Y * THROW_MPS[1]);
        }
        let damage = Damage {
            by: Fighter::Guard(number),
            cause: Cause::Boss,
            amount: amount.into(),
            is_head: false,
            at: centre,
            from: centre,
            fired_at: None,
        };
        self.hurt(victim, damage, effects);
    }

    /// Changes damage to the boss by the surface that it meets. Returns whether armour has turned it, which is
    /// then reported in place of a hit.
    pub(super) fn meet_boss_armour(
        &self,
        victim: Fighter,
        damage: &mut Damage,
        effects: &mut Vec<Effect>,
    ) -> bool {
        let (Fighter::Guard(number), Fighter::Player(by)) = (victim, damage.by) else { return false };
        let guard = &self.squad.guards[usize::from(number)];
        if guard.kind != GuardKind::Warden {
            return false;
        }
        let surface = Surface::met_from(damage.from - guard.feet, guard.look.yaw, guard.held_stance());
        let is_turned = surface == Surface::Armour;
        damage.amount *= surface.damage_factor(&self.setup.tuning.boss) / guard.toughness;
        damage.is_head = !is_turned;
        // The pellets of one shot share one effect.
        if is_turned && !matches!(effects.last(), Some(&Effect::Blocked { by: last, .. }) if last == by) {
            effects.push(Effect::Blocked { by, at: Coarse::new(damage.at) });
        }
        is_turned
    }
}

//! What a bullet does to the fighter that it hits.

use sortie_core::Coarse;

use super::World;
use crate::combat::{Bullet, BulletHit};
use crate::{Effect, Fighter, Gun, Look};

enum DamageResult {
    Survived,
    Killed { points: i32 },
}

impl World {
    /// Deals a bullet's damage, reports the hit, and scores the kill if there is one.
    pub(super) fn apply_hit(&mut self, bullet: &Bullet, hit: BulletHit, effects: &mut Vec<Effect>) {
        let damage = self.damage_of(bullet.gun, hit.is_head);
        let Some(result) = self.deal_damage(hit.victim, damage, bullet) else { return };
        report_hit(bullet, hit, effects);
        let DamageResult::Killed { points } = result else { return };
        effects.push(Effect::Kill { by: bullet.by, victim: hit.victim, gun: Some(bullet.gun) });
        if let Fighter::Player(id) = bullet.by
            && let Some(killer) = self.players.get_mut(&id)
        {
            killer.kills += 1;
            killer.points += points;
        }
    }

    fn damage_of(&self, gun: Gun, is_head: bool) -> u16 {
        let tuning = &self.setup.tuning;
        let head_factor = if is_head { tuning.gun(gun).head_factor } else { 1.0 };
        let difficulty_factor = match gun {
            Gun::Weapon(_) => 1.0,
            Gun::Guard(_) => tuning.difficulty(self.setup.difficulty).damage_factor,
        };
        (f32::from(tuning.gun(gun).damage) * head_factor * difficulty_factor).round() as u16
    }

    /// Returns `None` if the victim is protected, or if another bullet has killed them in this tick.
    fn deal_damage(&mut self, victim: Fighter, damage: u16, bullet: &Bullet) -> Option<DamageResult> {
        let now = self.now;
        match (victim, bullet.by) {
            (Fighter::Player(id), _) => {
                let player = self.players.get_mut(&id)?;
                if !player.is_alive() || now < player.protected_until {
                    return None;
                }
                player.avatar.health = u16::from(player.avatar.health).saturating_sub(damage) as u8;
                if player.is_alive() {
                    return Some(DamageResult::Survived);
                }
                player.die(now);
                Some(DamageResult::Killed { points: 1 })
            }
            (Fighter::Guard(number), Fighter::Player(by)) => {
                let guard =
                    self.squad.guards.get_mut(usize::from(number)).filter(|guard| guard.is_alive())?;
                guard.take_damage(damage, by, bullet.pellet.origin, now);
                let points = self.setup.tuning.guard(guard.kind).points.into();
                Some(if guard.is_alive() { DamageResult::Survived } else { DamageResult::Killed { points } })
            }
            (Fighter::Guard(_), Fighter::Guard(_)) => None,
        }
    }
}

/// Adds an [`Effect::Hit`]. The pellets of one blast share one, which is a head shot if any of them is.
fn report_hit(bullet: &Bullet, hit: BulletHit, effects: &mut Vec<Effect>) {
    match effects.last_mut() {
        Some(Effect::Hit { by, victim, head, .. }) if *by == bullet.by && *victim == hit.victim => {
            *head |= hit.is_head;
        }
        _ => effects.push(Effect::Hit {
            by: bullet.by,
            victim: hit.victim,
            head: hit.is_head,
            at: Coarse::new(bullet.pellet.after(hit.distance_m)),
            from_yaw: Look::along(-bullet.pellet.direction).yaw.to_coarse(),
        }),
    }
}

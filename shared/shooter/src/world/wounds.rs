//! What a bullet does to the one whom it strikes.

use sortie_core::Coarse;

use super::World;
use crate::bullets::{Bullet, Strike};
use crate::{Effect, Fighter, Gun, Look};

enum Wound {
    Survived,
    Fatal { points: i32 },
}

impl World {
    pub(super) fn strike(
        &mut self,
        bullet: &Bullet,
        Strike { victim, head, distance_m }: Strike,
        effects: &mut Vec<Effect>,
    ) {
        let Some(wound) = self.wound(victim, self.damage(bullet.gun, head), bullet) else { return };
        let (by, at) = (bullet.by, Coarse::new(bullet.pellet.after(distance_m)));
        // The pellets of one blast make one hit.
        match effects.last_mut() {
            Some(Effect::Hit { by: a, victim: b, head: any, .. }) if (*a, *b) == (by, victim) => *any |= head,
            _ => {
                let from_yaw = Look::along(-bullet.pellet.direction).yaw.to_coarse();
                effects.push(Effect::Hit { by, victim, head, at, from_yaw });
            }
        }
        let Wound::Fatal { points } = wound else { return };
        effects.push(Effect::Kill { by, victim, gun: Some(bullet.gun) });
        if let Fighter::Player(id) = by
            && let Some(killer) = self.players.get_mut(&id)
        {
            killer.kills += 1;
            killer.points += points;
        }
    }

    fn damage(&self, gun: Gun, head: bool) -> u16 {
        let (tuning, row) = (&self.setup.tuning, self.setup.tuning.gun(gun));
        let by_part = if head { row.head_factor } else { 1.0 };
        let by_difficulty = match gun {
            Gun::Weapon(_) => 1.0,
            Gun::Guard(_) => tuning.difficulty(self.setup.difficulty).damage_factor,
        };
        (f32::from(row.damage) * by_part * by_difficulty).round() as u16
    }

    /// `None` if the victim is protected, or another bullet has killed it in this tick.
    fn wound(&mut self, victim: Fighter, damage: u16, bullet: &Bullet) -> Option<Wound> {
        let now = self.now;
        match (victim, bullet.by) {
            (Fighter::Player(id), _) => {
                let player =
                    self.players.get_mut(&id).filter(|it| it.is_alive() && now >= it.protected_until)?;
                player.avatar.health = u16::from(player.avatar.health).saturating_sub(damage) as u8;
                if player.is_alive() {
                    return Some(Wound::Survived);
                }
                player.die(now);
                Some(Wound::Fatal { points: 1 })
            }
            (Fighter::Guard(index), Fighter::Player(by)) => {
                let guard = self.squad.guards.get_mut(usize::from(index)).filter(|it| it.is_alive())?;
                guard.wound(damage, by, bullet.pellet.origin, now);
                let points = self.setup.tuning.guard(guard.kind).points.into();
                Some(if guard.is_alive() { Wound::Survived } else { Wound::Fatal { points } })
            }
            (Fighter::Guard(_), Fighter::Guard(_)) => None,
        }
    }
}

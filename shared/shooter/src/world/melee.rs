//! The melee strike: whom it hits, and how hard.

use glam::Vec3;
use sortie_core::PlayerId;

use super::World;
use super::damage::Damage;
use crate::aim::Cone;
use crate::combat::{BODY_RADIUS_M, Hitbox};
use crate::{Cause, Effect, Fighter, Look};

/// The whole angle in front of the attacker that a strike sweeps.
const SWEEP_DEG: f32 = 90.0;
/// A strike comes from behind if the attacker stands within this whole angle of its victim's back.
const BEHIND_DEG: f32 = 120.0;
/// A strike that hits nobody kicks a barrel at this speed, forward and upward.
const KICK_MPS: [f32; 2] = [9.0, 3.0];
/// The height at which a kick looks for a barrel.
const KICK_HEIGHT_M: f32 = 0.5;

impl World {
    /// Lands a player's strike on the nearest enemy in front of them, as they saw their enemies.
    pub(super) fn strike(&mut self, id: PlayerId, lag_ticks: f32, effects: &mut Vec<Effect>) {
        self.after_strike(id);
        let Some(player) = self.players.get(&id) else { return };
        let by = Fighter::Player(id);
        let tuning = self.setup.tuning.melee;
        let yaw = player.look.yaw;
        let feet = player.feet();
        let [chest, _] = Hitbox { pose: player.pose(), scale: 1.0 }.aim_points();
        let sweep = Cone::new(yaw, SWEEP_DEG);
        let enemies = self.targets().filter(|target| self.hostility.are_hostile(by, target.who));
        let in_reach = enemies.filter_map(|target| {
            let hitbox = Hitbox { pose: target.history.rewind(lag_ticks)?, scale: target.scale };
            let is_struck = |&point: &Vec3| {
                // Bodies pass through each other, and one that overlaps the attacker's is in every direction.
                let is_ahead =
                    sweep.contains(point - chest) || (point - chest).with_y(0.0).length() < BODY_RADIUS_M;
                point.distance(chest) <= tuning.reach_m && is_ahead && self.map.solid.is_clear(chest, point)
            };
            Some((target.who, hitbox.aim_points().into_iter().find(is_struck)?))
        });
        let Some((victim, at)) = in_reach.min_by(|a, b| a.1.distance(chest).total_cmp(&b.1.distance(chest)))
        else {
            return self.kick_barrel(feet + Vec3::Y * KICK_HEIGHT_M, Look::level(yaw).forward(), lag_ticks);
        };
        // The victim's facing is not rewound, so one who has turned round in time is not struck in the back.
        let victim_yaw = match victim {
            Fighter::Player(id) => self.players[&id].look.yaw,
            Fighter::Guard(number) => self.squad.guards[usize::from(number)].look.yaw,
        };
        let way = (at - chest).with_y(0.0);
        let is_from_behind = way.length() >= BODY_RADIUS_M && Cone::new(victim_yaw, BEHIND_DEG).contains(way);
        let amount = f32::from(tuning.damage) * if is_from_behind { tuning.back_factor } else { 1.0 };
        let damage =
            Damage { by, cause: Cause::Melee, amount, is_head: false, at, from: chest, fired_at: None };
        self.hurt(victim, damage, effects);
    }

    fn kick_barrel(&mut self, from: Vec3, forward: Vec3, lag_ticks: f32) {
        let reach_m = self.setup.tuning.melee.reach_m;
        let to = from + forward * self.map.solid.ray(from, forward, reach_m).unwrap_or(reach_m);
        if let Some((number, _)) = self.barrels.sweep([from, to], lag_ticks) {
            self.barrels.push(number, forward * KICK_MPS[0] + Vec3::Y * KICK_MPS[1]);
        }
    }
}

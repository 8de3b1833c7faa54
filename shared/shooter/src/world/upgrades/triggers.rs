//! What a player's moves, hits, kills and blasts set off.

use std::f32::consts::TAU;

use glam::Vec3;
use sortie_core::{Angle, PlayerId, TICK_HZ, Tick};

use super::actions::{Action, BulletPath, Shock};
use super::report;
use crate::combat::CHEST_M;
use crate::world::World;
use crate::world::damage::Damage;
use crate::{Avatar, Blast, Cause, Effect, Explosive, Fighter, Gait, Gun, Look, Upgrade};

/// Firecracker explodes one in this many of the shots that hit.
const FIRECRACKER_HITS: u8 = 5;
/// For this long after a head shot, Deadeye multiplies the damage of bullets by this.
const DEADEYE_TICKS: u32 = 3 * TICK_HZ;
const DEADEYE_FACTOR: f32 = 1.5;
/// A Volatile guard explodes this long after its death, which is the pace of a chain.
const VOLATILE_TICKS: u32 = 10;
/// Bandolier's grenades explode within this distance of a guard.
const FUSE_M: f32 = 1.8;
/// A guard whose feet are further off than that by this much is not worth rewinding.
const FUSE_MARGIN_M: f32 = 4.0;
/// Cluster scatters this many bomblets, which seek the guards within this distance.
const BOMBLETS: u32 = 6;
const BOMBLET_SEEKING_M: f32 = 12.0;
/// With no guard to seek, they fall in a ring of this radius, this far above the blast.
const BOMBLET_SPREAD_M: f32 = 4.0;
const BOMBLET_LIFT_M: f32 = 0.5;
const BOMBLET_RADIUS_M: f32 = 0.1;
/// The first bomblet explodes after the first time, and each of the others after the second on top of that.
const BOMBLET_TICKS: [u32; 2] = [10, 3];
/// Haymaker's shock wave is centred this far in front of the player.
const HAYMAKER_AHEAD_M: f32 = 1.5;
/// A slide looks for guards to ram this often, and takes this share of any damage.
const RAM_EVERY_TICKS: u32 = 3;
const RAM_DAMAGE_SHARE: f32 = 0.5;
/// Leech heals by this share of a strike's damage, or of the guard's full health if that is less.
const LEECH_SHARE: f32 = 0.3;
/// A kill within this distance heals by this share of the guard's full health.
const LEECH_KILL_M: f32 = 8.0;
const LEECH_KILL_SHARE: f32 = 0.15;

impl World {
    /// Sets off the upgrades that follow from a step of a player's avatar, which was `before` until then.
    pub(in crate::world) fn after_move(
        &mut self,
        id: PlayerId,
        before: &Avatar,
        lag_ticks: f32,
        effects: &mut Vec<Effect>,
    ) {
        let Some(player) = self.players.get_mut(&id).filter(|player| player.is_alive()) else { return };
        let after = player.avatar;
        let feet = player.feet();
        player.upgrades.lag_ticks = lag_ticks;
        if after.gait() != Gait::Sliding {
            player.upgrades.rammed.clear();
        } else if after.upgrades.has(Upgrade::BatteringRam) && self.now.0.is_multiple_of(RAM_EVERY_TICKS) {
            self.queue(id, 0, Action::shock(Shock::BatteringRam, feet + Vec3::Y * CHEST_M / 2.0));
        }
        if after.has_fired_jets() && !before.has_fired_jets() {
            self.queue(id, 0, Action::shock(Shock::JumpJets, feet));
        }
        if after.hands.grenades() > before.hands.grenades() {
            report(id, Upgrade::Bandolier, feet, effects);
        }
        let weapon = before.arsenal.held();
        let [old, new] = [before, &after].map(|it| it.arsenal.rounds(weapon).map_or(0, |(rounds, _)| rounds));
        if new > old {
            if after.upgrades.has(Upgrade::SlideLoader) && after.gait() == Gait::Sliding {
                report(id, Upgrade::SlideLoader, feet, effects);
            }
            let share = f32::from(new - old) / f32::from(self.client_tuning.weapon(weapon).magazine);
            self.after_reload(id, feet, share, effects);
        }
    }

    /// A reload acts by the share of the magazine that it has filled, so that reloading often gains nothing.
    fn after_reload(&mut self, id: PlayerId, feet: Vec3, share: f32, effects: &mut Vec<Effect>) {
        let upgrades = self.upgrades_of(id);
        if upgrades.has(Upgrade::Discharge) {
            let at = feet + Vec3::Y * CHEST_M;
            self.queue(id, 0, Action::Shock { shock: Shock::Discharge, at, strength: share });
        }
        if upgrades.has(Upgrade::FieldKit) {
            self.use_field_kit(id, share, effects);
        }
    }

    /// Sets off Haymaker with a strike, whether or not the strike itself hits.
    pub(in crate::world) fn after_strike(&mut self, id: PlayerId) {
        let Some(player) = self.players.get(&id).filter(|it| it.avatar.upgrades.has(Upgrade::Haymaker))
        else {
            return;
        };
        let chest = player.feet() + Vec3::Y * CHEST_M;
        let ahead = chest + Look::level(player.look.yaw).forward() * HAYMAKER_AHEAD_M;
        let at = self.map.solid.sweep_ball(chest, ahead, BOMBLET_RADIUS_M);
        self.queue(id, 0, Action::shock(Shock::Haymaker, at));
    }

    /// Whether a grenade at that place bursts early, as one of Bandolier's does beside a guard once its thrower is out
    /// of its reach.
    pub(in crate::world) fn trips_fuse(&self, by: Fighter, at: Vec3) -> bool {
        let Fighter::Player(id) = by else { return false };
        self.upgrades_of(id).has(Upgrade::Bandolier)
            && self.players[&id].feet().distance(at) > self.setup.tuning.grenade.blast.radius_m + FUSE_M / 2.0
            && self.squad.is_anyone_within(at, FUSE_M + FUSE_MARGIN_M)
            && !self.guards_near(id, at, FUSE_M, None).is_empty()
    }

    /// Scatters Cluster's bomblets over the guards round a blast, or else in a ring. Walls stop them.
    pub(in crate::world) fn after_blast(&mut self, blast: &Blast, centre: Vec3) {
        let Fighter::Player(id) = blast.by else { return };
        if blast.explosive == Explosive::Barrel || !self.upgrades_of(id).has(Upgrade::Cluster) {
            return;
        }
        let solid = &self.map.solid;
        let lift_m = solid.ray(centre, Vec3::Y, 2.0 * BOMBLET_LIFT_M).map_or(BOMBLET_LIFT_M, |it| it / 2.0);
        let from = centre + Vec3::Y * lift_m;
        let guards = self.guards_near(id, from, BOMBLET_SEEKING_M, None);
        let mut chests = guards.iter().map(|&(_, chest, _)| chest).cycle();
        for index in 0..BOMBLETS {
            let way = Look::level(Angle::from_radians(TAU * index as f32 / BOMBLETS as f32)).forward();
            let wall_m = self.map.solid.ray(from, way, BOMBLET_SPREAD_M);
            let in_ring = from + way * wall_m.map_or(BOMBLET_SPREAD_M, |it| (it - BOMBLET_RADIUS_M).max(0.0));
            let at = chests.next().unwrap_or(in_ring);
            self.queue(id, BOMBLET_TICKS[0] + index * BOMBLET_TICKS[1], Action::shock(Shock::Cluster, at));
        }
    }

    /// What upgrades multiply the damage to a fighter by.
    pub(in crate::world) fn upgrade_damage_factor(&self, victim: Fighter, damage: &Damage) -> f32 {
        match victim {
            Fighter::Guard(number) => self.spotter_factor(number) * self.deadeye_factor(damage),
            Fighter::Player(id) => {
                let is_ramming = self.players.get(&id).is_some_and(|player| {
                    player.avatar.upgrades.has(Upgrade::BatteringRam) && player.avatar.gait() == Gait::Sliding
                });
                if is_ramming { RAM_DAMAGE_SHARE } else { 1.0 }
            }
        }
    }

    fn deadeye_factor(&self, damage: &Damage) -> f32 {
        let (Fighter::Player(id), Cause::Gun(_)) = (damage.by, damage.cause) else { return 1.0 };
        let is_charged = self.players.get(&id).is_some_and(|player| self.now < player.upgrades.deadeye_until);
        if is_charged && !damage.cause.is_explosive() { DEADEYE_FACTOR } else { 1.0 }
    }

    /// Sets off the upgrades that follow from damage that a player has just dealt to a guard.
    pub(in crate::world) fn after_hit(&mut self, guard: u16, damage: &Damage, effects: &mut Vec<Effect>) {
        let Fighter::Player(id) = damage.by else { return };
        let upgrades = self.upgrades_of(id);
        if upgrades.is_empty() {
            return;
        }
        if damage.cause == Cause::Melee && upgrades.has(Upgrade::Leech) {
            let full_health = self.setup.tuning.guard(self.squad.guards[usize::from(guard)].kind).health;
            if self.heal(id, damage.amount.min(full_health.into()) * LEECH_SHARE) {
                report(id, Upgrade::Leech, damage.at, effects);
            }
        }
        // A bullet that an upgrade has carried on has no time of firing, and so sets nothing off again.
        if let Some(fired_at) = damage.fired_at.filter(|_| !damage.cause.is_explosive()) {
            self.after_bullet(id, guard, damage, fired_at);
            if damage.is_head && upgrades.has(Upgrade::Deadeye) {
                self.reward_head_shot(id, damage, fired_at, effects);
            }
        }
    }

    fn after_bullet(&mut self, id: PlayerId, guard: u16, damage: &Damage, fired_at: Tick) {
        let Cause::Gun(gun) = damage.cause else { return };
        let Some(player) = self.players.get_mut(&id) else { return };
        let upgrades = player.avatar.upgrades;
        let state = &mut player.upgrades;
        let is_new_shot = std::mem::replace(&mut state.hit_fired_at, fired_at) != fired_at;
        let direction = (damage.at - damage.from).normalize_or(Vec3::X);
        if is_new_shot && upgrades.has(Upgrade::Firecracker) {
            state.hits = (state.hits + 1) % FIRECRACKER_HITS;
            if state.hits == 0 {
                self.queue(id, 0, Action::shock(Shock::Firecracker, damage.at));
            }
        }
        let path = BulletPath { gun, last_hit: guard, at: damage.at, direction };
        if upgrades.has(Upgrade::DrillRounds) {
            self.queue(id, 0, Action::Drill(path));
        }
        if upgrades.has(Upgrade::Ricochet) {
            self.queue(id, 0, Action::Ricochet(path));
        }
    }

    fn reward_head_shot(&mut self, id: PlayerId, damage: &Damage, fired_at: Tick, effects: &mut Vec<Effect>) {
        let Some(player) = self.players.get_mut(&id) else { return };
        if std::mem::replace(&mut player.upgrades.head_hit_fired_at, fired_at) == fired_at {
            return;
        }
        if let Cause::Gun(Gun::Weapon(weapon)) = damage.cause {
            player.avatar.arsenal.refund_round(weapon, &self.client_tuning);
        }
        player.upgrades.deadeye_until = self.now + DEADEYE_TICKS;
        report(id, Upgrade::Deadeye, damage.at, effects);
    }

    /// Sets off the upgrades that follow from a player's kill of a guard.
    pub(in crate::world) fn after_kill(&mut self, id: PlayerId, guard: u16, effects: &mut Vec<Effect>) {
        self.pay_bounty(id, guard, effects);
        let upgrades = self.upgrades_of(id);
        let dead = &self.squad.guards[usize::from(guard)];
        let feet = dead.feet;
        let tuning = *self.setup.tuning.guard(dead.kind);
        if upgrades.has(Upgrade::Leech)
            && self.players[&id].feet().distance(feet) <= LEECH_KILL_M
            && self.heal(id, f32::from(tuning.health) * LEECH_KILL_SHARE)
        {
            report(id, Upgrade::Leech, feet + Vec3::Y * CHEST_M * tuning.scale, effects);
        }
        if upgrades.has(Upgrade::Volatile) {
            // A small guard makes a small blast, so that a chain through a swarm can die out.
            let strength = tuning.scale;
            let at = feet + Vec3::Y * CHEST_M * strength;
            self.queue(id, VOLATILE_TICKS, Action::Shock { shock: Shock::Volatile, at, strength });
        }
        if upgrades.has(Upgrade::WarCry) {
            self.count_quick_kill(id, effects);
        }
    }
}

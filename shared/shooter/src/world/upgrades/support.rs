//! Healing, and the upgrades that help the whole party: Field Kit, Guardian, Spotter and War Cry.

use glam::Vec3;
use sortie_core::{PlayerId, TICK_HZ};

use super::report;
use crate::world::World;
use crate::{Effect, Fighter, Mark, Upgrade};

/// An upgrade helps the allies within this distance of its player.
const NEARBY_M: f32 = 10.0;
/// Field Kit heals by this much for a whole magazine.
const FIELD_KIT_HEALTH: f32 = 25.0;
/// A reload of this share of a magazine revives the downed within this distance.
const FIELD_KIT_REVIVE_SHARE: f32 = 0.5;
const FIELD_KIT_REVIVE_M: f32 = 5.0;
/// Guardian leaves a player with this share of their health, and then rests for this long.
const GUARDIAN_HEALTH_SHARE: f32 = 0.75;
const GUARDIAN_REST_TICKS: u32 = 60 * TICK_HZ;
/// A guard that Spotter has pinged takes this many times the damage, and heals its killer by this much.
const SPOTTER_FACTOR: f32 = 1.35;
const SPOTTER_HEALTH: f32 = 5.0;
/// War Cry needs this many kills, each within the first time of the last. Its overdrive lasts for the second.
const WAR_CRY_KILLS: u8 = 3;
const WAR_CRY_GAP_TICKS: u32 = 6 * TICK_HZ;
const WAR_CRY_TICKS: u32 = 7 * TICK_HZ;

impl World {
    /// Gets a downed player up where they lie, and credits the helper.
    pub(crate) fn revive(&mut self, helper: PlayerId, id: PlayerId, effects: &mut Vec<Effect>) {
        let tuning = &self.setup.tuning;
        let health = tuning.assault.revive_health.min(tuning.player.health);
        self.players.entry(id).and_modify(|player| player.revive(health, self.now));
        self.players.entry(helper).and_modify(|helper| {
            helper.points += i32::from(tuning.assault.revive_points);
            helper.performance.revives += 1;
        });
        effects.push(Effect::Revive { by: helper, player: id });
    }

    /// Heals a living player, up to full health. Returns whether they gained any.
    pub(super) fn heal(&mut self, id: PlayerId, health: f32) -> bool {
        let Some(player) = self.players.get_mut(&id).filter(|player| player.is_alive()) else { return false };
        let old = player.avatar.health;
        player.avatar.health = old.saturating_add(health.round() as u8).min(self.setup.tuning.player.health);
        player.avatar.health > old
    }

    /// Acts on a reload that has filled that share of a magazine.
    pub(super) fn use_field_kit(&mut self, id: PlayerId, share: f32, effects: &mut Vec<Effect>) {
        let feet = self.players[&id].feet();
        let mut has_helped = false;
        for (ally, place) in self.players_near(feet) {
            if self.players[&ally].is_alive() {
                has_helped |= self.heal(ally, FIELD_KIT_HEALTH * share);
            } else if share >= FIELD_KIT_REVIVE_SHARE
                && place.distance(feet) <= FIELD_KIT_REVIVE_M
                && self.map.solid.is_clear(feet + Vec3::Y, place + Vec3::Y)
            {
                self.revive(id, ally, effects);
                has_helped = true;
            }
        }
        if has_helped {
            report(id, Upgrade::FieldKit, feet, effects);
        }
    }

    /// Notes that a player has just taken damage, and keeps them up if it was fatal and a Guardian is ready.
    pub(in crate::world) fn after_wound(&mut self, id: PlayerId, effects: &mut Vec<Effect>) {
        let now = self.now;
        let Some(player) = self.players.get_mut(&id) else { return };
        player.upgrades.hurt_at = now;
        if player.is_alive() || !self.setup.rules.is_cooperative() {
            return;
        }
        let feet = player.feet();
        let can_save = |ally: &PlayerId| {
            let player = &self.players[ally];
            player.avatar.upgrades.has(Upgrade::Guardian)
                && now >= player.upgrades.guardian_ready_at
                && (*ally == id || player.is_alive())
        };
        let nearby = self.players_near(feet).into_iter().map(|(ally, _)| ally);
        let Some(guardian) = [id].into_iter().chain(nearby).find(can_save) else { return };
        let health = (f32::from(self.setup.tuning.player.health) * GUARDIAN_HEALTH_SHARE).ceil() as u8;
        self.players.entry(id).and_modify(|player| player.avatar.health = health);
        self.players
            .entry(guardian)
            .and_modify(|it| it.upgrades.guardian_ready_at = now + GUARDIAN_REST_TICKS);
        report(guardian, Upgrade::Guardian, feet, effects);
    }

    /// Takes note of a player's ping, which replaces their last.
    pub(crate) fn spot(&mut self, id: PlayerId, enemy: Option<Fighter>) {
        self.upgrades.spotted.remove(&id);
        if let Some(guard @ Fighter::Guard(number)) = enemy
            && self.upgrades_of(id).has(Upgrade::Spotter)
            && self.is_vulnerable(guard)
        {
            self.upgrades.spotted.insert(id, (number, self.now + Mark::LASTS_TICKS));
        }
    }

    /// Forgets the pings by a player or on a guard, whose seat or number is about to be another's.
    pub(in crate::world) fn forget_spotting(&mut self, who: Fighter) {
        self.upgrades
            .spotted
            .retain(|&id, &mut (number, _)| ![Fighter::Player(id), Fighter::Guard(number)].contains(&who));
    }

    pub(super) fn spotter_factor(&self, guard: u16) -> f32 {
        if self.spotter_of(guard).is_some() { SPOTTER_FACTOR } else { 1.0 }
    }

    /// Heals the killer of a guard that Spotter had pinged.
    pub(super) fn pay_bounty(&mut self, killer: PlayerId, guard: u16, effects: &mut Vec<Effect>) {
        if let Some(spotter) = self.spotter_of(guard) {
            self.heal(killer, SPOTTER_HEALTH);
            self.forget_spotting(Fighter::Guard(guard));
            report(spotter, Upgrade::Spotter, self.squad.guards[usize::from(guard)].feet, effects);
        }
    }

    fn spotter_of(&self, guard: u16) -> Option<PlayerId> {
        let mut pings = self.upgrades.spotted.iter();
        pings.find(|&(_, &(number, until))| number == guard && self.now < until).map(|(&id, _)| id)
    }

    /// Counts a kill toward War Cry. Kills with the overdrive do not count, so that it cannot feed itself.
    pub(super) fn count_quick_kill(&mut self, id: PlayerId, effects: &mut Vec<Effect>) {
        let now = self.now;
        let Some(player) = self.players.get_mut(&id).filter(|it| it.is_alive() && !it.avatar.has_overdrive())
        else {
            return;
        };
        let state = &mut player.upgrades;
        let is_quick = now.since(std::mem::replace(&mut state.killed_at, now)) <= WAR_CRY_GAP_TICKS;
        state.quick_kills = if is_quick { state.quick_kills + 1 } else { 1 };
        if state.quick_kills < WAR_CRY_KILLS {
            return;
        }
        state.quick_kills = 0;
        let feet = player.feet();
        for (ally, _) in self.players_near(feet) {
            if let Some(player) = self.players.get_mut(&ally).filter(|player| player.is_alive()) {
                player.avatar.overdrive_until = player.avatar.overdrive_until.max(now + WAR_CRY_TICKS);
            }
        }
        report(id, Upgrade::WarCry, feet, effects);
    }

    /// Every player near a place, standing or downed, with their feet.
    fn players_near(&self, place: Vec3) -> Vec<(PlayerId, Vec3)> {
        let everyone = self.players.iter().map(|(&id, player)| (id, player.feet()));
        everyone.filter(|(_, feet)| feet.distance(place) <= NEARBY_M).collect()
    }
}

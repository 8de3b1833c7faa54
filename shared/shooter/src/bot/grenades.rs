//! Throwing a grenade: choosing the moment, finding an arc, and cooking it.

use glam::Vec3;
use sortie_core::{Observation, Rng, TICK_HZ, TICK_S, Tick};
use sortie_map::Walker;

use super::coop::Protection;
use super::senses::Contact;
use super::skill::Skill;
use super::terrain::Hazard;
use super::upgrades::has_homing_grenades;
use crate::explosives::Launch;
use crate::player::THROW_WIND_UP_TICKS;
use crate::{Explosive, HandAction, Intent, Look, Shooter, Stance};

/// A bot weighs a throw this often.
const CONSIDER_EVERY_TICKS: u32 = TICK_HZ;
/// It throws at an enemy who has been hidden for no longer than this.
const HIDDEN_TICKS: u32 = 90;
/// An enemy who moves more slowly than this may still be there when the grenade arrives.
const STILL_MPS: f32 = 1.0;
/// A grenade rolls on, so it is thrown to land this far short, unless something stands between.
const ROLL_M: f32 = 1.5;
/// A bot keeps this much farther from its target than the blast reaches, as the grenade may bounce back.
const MARGIN_M: f32 = 2.0;
/// An arc is tested against the map in this many straight pieces.
const ARC_PIECES: u8 = 6;
/// A cooked grenade explodes this long after it lands.
const ROLL_TICKS: u32 = 12;
/// A bot lets go with at least this much of the fuse left, wherever it is facing.
const SAFE_FUSE_TICKS: u32 = 45;

#[derive(Default)]
pub(super) struct Grenadier {
    throw: Option<Throw>,
    next_chance: Tick,
    /// The reach of the bot's own latest grenade, and when that explodes.
    thrown: Option<(Hazard, Tick)>,
}

/// A throw that is under way.
#[derive(Clone, Copy)]
struct Throw {
    target: Vec3,
    lob: Lob,
    lit_at: Tick,
    release_at: Tick,
}

/// One of the two arcs that end at a place.
#[derive(Clone, Copy)]
struct Lob {
    velocity: Vec3,
    flight_ticks: u32,
}

impl Grenadier {
    /// The reach of the bot's own grenade, until it has exploded.
    pub(super) fn hazard(&self, now: Tick) -> Option<Hazard> {
        self.thrown.filter(|&(_, explodes_at)| now <= explodes_at).map(|(hazard, _)| hazard)
    }

    /// Lights a grenade, if there is an opening: an enemy who has just hidden, or one who stands still.
    pub(super) fn consider(
        &mut self,
        seen: &Observation<'_, Shooter>,
        enemy: &Contact,
        skill: &Skill,
        intent: &mut Intent,
        rng: &mut Rng,
    ) {
        let avatar = &seen.own.avatar;
        let now = seen.tick;
        let is_able =
            avatar.grounded && avatar.hands.grenades() > 0 && avatar.hands.action() == HandAction::Free;
        let is_opening = if enemy.is_fresh(now) {
            enemy.velocity != Vec3::ZERO && enemy.velocity.length() < STILL_MPS
                || enemy.body.stance.contains(Stance::RELOADING)
        } else {
            now.since(enemy.seen_at) <= HIDDEN_TICKS
        };
        let is_wasted = Protection::of(&enemy.body, avatar.position.get()) == Some(Protection::Armour);
        if !is_able
            || !(is_opening || has_homing_grenades(avatar))
            || is_wasted
            || now < self.next_chance
            || avatar.arsenal.reloading_until().is_some()
        {
            return;
        }
        self.next_chance = now + CONSIDER_EVERY_TICKS;
        if !rng.chance(skill.grenade_chance) {
            return;
        }
        let Some(lob) = find_lob(seen, intent, enemy.feet) else { return };
        let spare_ticks = seen.replica.fuse_ticks().saturating_sub(lob.flight_ticks + ROLL_TICKS);
        let cook_ticks = ((spare_ticks as f32 * skill.cook_share) as u32).max(THROW_WIND_UP_TICKS);
        self.throw = Some(Throw { target: enemy.feet, lob, lit_at: now, release_at: now + cook_ticks });
        intent.throws.press();
    }

    /// The direction to aim in while a throw is under way. The bot stands still for it, so that the arc holds.
    pub(super) fn aim(&mut self, seen: &Observation<'_, Shooter>, intent: &Intent) -> Option<Look> {
        let is_cooking = seen.own.avatar.hands.action() == HandAction::Cooking;
        self.throw.take_if(|throw| !is_cooking && seen.tick > throw.lit_at);
        let throw = self.throw.as_mut()?;
        // The bot has come to rest by now, a little way from where it chose the arc.
        if seen.tick == throw.lit_at + THROW_WIND_UP_TICKS / 2 {
            throw.lob = find_lob(seen, intent, throw.target).unwrap_or(throw.lob);
        }
        Some(aim_for(seen, throw.lob.velocity))
    }

    /// Whether to keep the grenade in hand for another tick. A bot that is under fire does not cook it.
    pub(super) fn keeps_cooking(
        &mut self,
        seen: &Observation<'_, Shooter>,
        is_aimed: bool,
        is_hurried: bool,
    ) -> bool {
        let Some(throw) = self.throw else { return false };
        let explodes_at = throw.lit_at + seen.replica.fuse_ticks();
        let radius_m = seen.replica.blast_radius_m(Explosive::Grenade) + MARGIN_M;
        self.thrown = Some((Hazard { centre: throw.target, radius_m }, explodes_at));
        let is_due = is_aimed && (is_hurried || seen.tick >= throw.release_at);
        !is_due && seen.tick + SAFE_FUSE_TICKS < explodes_at
    }
}

/// The flatter arc that gets a grenade to `target`, with nothing in its way and the bot outside its blast.
fn find_lob(seen: &Observation<'_, Shooter>, intent: &Intent, target: Vec3) -> Option<Lob> {
    let tuning = &seen.replica.setup.tuning;
    let (hand, _) = Launch::throw_start(&seen.own.avatar, intent, tuning);
    let (direction, distance_m) = (target - hand).with_y(0.0).normalize_and_length();
    if distance_m < seen.replica.blast_radius_m(Explosive::Grenade) + MARGIN_M {
        return None;
    }
    let shin = target + Vec3::Y * Walker::STEP_M;
    let can_roll = seen.replica.map.solid.is_clear(shin, shin - direction * 2.0 * ROLL_M);
    let range_m = distance_m - if can_roll { ROLL_M } else { 0.0 };
    let gravity_mps2 = tuning.player.gravity_mps2;
    let speed_mps = tuning.grenade.throw_mps;
    // The slopes at which a projectile of that speed passes through a point are the roots of a quadratic.
    let square = speed_mps * speed_mps;
    let rise_m = target.y - hand.y;
    let discriminant =
        square * square - gravity_mps2 * (gravity_mps2 * range_m * range_m + 2.0 * rise_m * square);
    if discriminant < 0.0 {
        return None;
    }
    [-1.0, 1.0].into_iter().find_map(|sign| {
        let slope = (square + sign * discriminant.sqrt()) / (gravity_mps2 * range_m);
        let velocity = direction.with_y(slope).normalize() * speed_mps;
        let flight_s = range_m / velocity.dot(direction);
        let point = |piece: u8| {
            // The last piece stops short of the floor.
            let seconds = flight_s * f32::from(piece) / (f32::from(ARC_PIECES) + 0.5);
            hand + (velocity - Vec3::Y * gravity_mps2 * seconds / 2.0) * seconds
        };
        let is_clear = |piece| seen.replica.map.solid.is_clear(point(piece), point(piece + 1));
        let flight_ticks = (flight_s / TICK_S) as u32;
        let is_in_time = flight_ticks + THROW_WIND_UP_TICKS <= seen.replica.fuse_ticks();
        (is_in_time && (0..ARC_PIECES).all(is_clear)).then_some(Lob { velocity, flight_ticks })
    })
}

/// The aim that throws a grenade at that velocity. A throw goes above the aim and takes some of the thrower's
/// speed with it, so the aim is corrected by its miss a few times.
fn aim_for(seen: &Observation<'_, Shooter>, velocity: Vec3) -> Look {
    let mut intent = Intent::default();
    intent.set_aim(velocity);
    for _ in 0..2 {
        let (_, thrown) = Launch::throw_start(&seen.own.avatar, &intent, &seen.replica.setup.tuning);
        intent.set_aim(intent.aim().forward() + velocity.normalize() - thrown.normalize_or_zero());
    }
    intent.aim()
}

//! What a bot notices: an enemy, a barrel beside them, and a grenade beside itself.
//!
//! A fill-in bot is handed every entity, as nothing leaves the server for it. So nothing here counts until a ray
//! from the bot has reached it, which makes the bot play exactly as it would on what a client is sent.

use glam::Vec3;
use sortie_core::{Between, EntityId, Observation, TICK_HZ, TICK_S, Tick};

use super::coop::{best_guard, guard_kind};
use super::is_cooperative;
use super::skill::Skill;
use super::team::is_carrier;
use super::terrain::Hazard;
use super::upgrades::as_it_matters;
use crate::aim::Cone;
use crate::combat::{CHEST_M, Pose};
use crate::shortlist::cheapest_first;
use crate::{Body, EntityKind, Explosive, Fighter, GuardKind, Intent, Shooter, Stance};

/// A bot looks round this often. In between, it only follows the enemy that it has found.
pub(super) const LOOK_EVERY_TICKS: u32 = 10;
pub(super) const SIGHT_M: f32 = 45.0;
/// It sees this far to a sniper who aims, and to a guard that has been marked.
pub(super) const LONG_SIGHT_M: f32 = 70.0;
const SIGHT_CONE_DEG: f32 = 150.0;
/// The bot notices anything this near, whichever way it faces.
const FOOTSTEPS_M: f32 = 6.0;
/// For this long after it is hit, the bot notices anyone in range, whichever way it faces.
const STARTLED_TICKS: u32 = 45;
/// An enemy who is hidden for less than this is still being fought, and needs no new reaction.
const GLIMPSE_TICKS: u32 = 15;
/// A hidden enemy is forgotten after this long.
const MEMORY_TICKS: u32 = 4 * TICK_HZ;
/// The share of a change in an enemy's velocity that the bot takes in during a tick.
const VELOCITY_SHARE: f32 = 0.2;
/// A barrel is worth a shot if it is within this share of its blast's radius of the enemy.
const BARREL_SHARE: f32 = 0.55;

/// An enemy, as the bot last saw them.
#[derive(Clone, Copy)]
pub(super) struct Contact {
    id: EntityId,
    pub(super) body: Body,
    pub(super) feet: Vec3,
    pub(super) velocity: Vec3,
    /// The part of them that was in sight: the chest, or else the head.
    pub(super) point: Vec3,
    pub(super) seen_at: Tick,
}

/// How an enemy has come into sight.
pub(super) enum Sighting {
    New,
    /// The bot has seen them lately, and expects them.
    Again,
    /// It is the next of a swarm that the bot is firing into.
    Swarm,
}

#[derive(Default)]
pub(super) struct Senses {
    pub(super) contact: Option<Contact>,
    /// The centre of a barrel whose blast would reach the enemy, and not the bot.
    pub(super) barrel: Option<Vec3>,
    /// The reach of an enemy's grenade.
    pub(super) grenade: Option<Hazard>,
    /// The bot's health in the last tick, by which it notices a hit.
    health: u8,
    startled_until: Tick,
    /// Until when the bot counts as firing into a swarm.
    swarmed_until: Tick,
}

impl Contact {
    /// The enemy with that body, if they are in range and in line of sight of `eye`.
    pub(super) fn sight(
        seen: &Observation<'_, Shooter>,
        eye: Vec3,
        id: EntityId,
        body: &Between<Body>,
    ) -> Option<Self> {
        let feet = body.lerp(|body| body.position.get());
        let kind = guard_kind(&body.to);
        if feet.distance(eye) > if kind.is_some() { LONG_SIGHT_M } else { SIGHT_M } {
            return None;
        }
        let scale = kind.map_or(1.0, |kind| seen.replica.setup.tuning.guard(kind).scale);
        let heights_m = Pose::new(feet, body.to.height).aim_heights_m().map(|height_m| height_m * scale);
        // Under a low ceiling, only the boss's legs may be in sight.
        let legs_m = (kind == Some(GuardKind::Warden)).then_some(CHEST_M);
        let mut points = heights_m.into_iter().chain(legs_m).map(|height_m| feet + Vec3::Y * height_m);
        let point = points.find(|&point| seen.replica.map.solid.is_clear(eye, point))?;
        Some(Self {
            id,
            body: as_it_matters(seen, body.to),
            feet,
            velocity: Vec3::ZERO,
            point,
            seen_at: seen.tick,
        })
    }

    /// The same enemy as they are now, if they are in line of sight of `eye`.
    fn sight_again(&self, seen: &Observation<'_, Shooter>, eye: Vec3) -> Option<Self> {
        let index = seen.others.binary_search_by_key(&self.id, |(id, _)| *id).ok()?;
        Self::sight(seen, eye, self.id, &seen.others[index].1)
    }

    /// Whether the enemy is in sight, or was a moment ago.
    pub(super) fn is_fresh(&self, now: Tick) -> bool {
        now.since(self.seen_at) < GLIMPSE_TICKS
    }
}

impl Senses {
    /// The enemy that the bot is fighting.
    pub(super) fn opponent(&self, now: Tick) -> Option<Contact> {
        self.contact.filter(|contact| contact.is_fresh(now))
    }

    /// Whether the bot has been hit a moment ago.
    pub(super) fn is_startled(&self, now: Tick) -> bool {
        now < self.startled_until
    }

    /// Notices a hit, and keeps track of the enemy. This takes two rays at most.
    pub(super) fn follow(&mut self, seen: &Observation<'_, Shooter>, intent: &Intent) {
        let avatar = &seen.own.avatar;
        if avatar.health < std::mem::replace(&mut self.health, avatar.health) {
            self.startled_until = seen.tick + STARTLED_TICKS;
        }
        self.contact.take_if(|contact| seen.tick.since(contact.seen_at) > MEMORY_TICKS);
        let Some(old) = self.opponent(seen.tick) else { return };
        if guard_kind(&old.body) == Some(GuardKind::Swarmer) {
            self.swarmed_until = seen.tick + 2 * LOOK_EVERY_TICKS;
        }
        let Some(new) = old.sight_again(seen, avatar.muzzle(intent)) else { return };
        let seconds = seen.tick.since(old.seen_at).max(1) as f32 * TICK_S;
        let velocity = old.velocity.lerp((new.feet - old.feet) / seconds, VELOCITY_SHARE);
        self.contact = seen.replica.is_target(&new.body).then_some(Contact { velocity, ..new });
    }

    /// Whether the enemy that the bot knows of is hidden from its muzzle, and in line of the other shoulder.
    pub(super) fn is_other_shoulder_better(&self, seen: &Observation<'_, Shooter>, intent: &Intent) -> bool {
        let Some(enemy) = self.contact.filter(|contact| contact.seen_at != seen.tick) else { return false };
        let is_in_line = |shoulder| {
            let mut intent = *intent;
            intent.shoulder = shoulder;
            let sighted = enemy.sight_again(seen, seen.own.avatar.muzzle(&intent));
            sighted.is_some_and(|enemy| seen.replica.is_target(&enemy.body))
        };
        is_in_line(intent.shoulder.other()) && !is_in_line(intent.shoulder)
    }

    /// Looks for the best enemy to fight, and for explosives. Returns whether an enemy has come into sight.
    pub(super) fn look_round(
        &mut self,
        seen: &Observation<'_, Shooter>,
        intent: &Intent,
        skill: &Skill,
        marked: Option<u16>,
    ) -> Option<Sighting> {
        let eye = seen.own.avatar.muzzle(intent);
        let cone = Cone::new(intent.yaw, SIGHT_CONE_DEG);
        let is_startled = self.is_startled(seen.tick);
        let is_in_view =
            |place: Vec3| is_startled || place.distance(eye) < FOOTSTEPS_M || cone.contains(place - eye);
        let known = self.contact.map(|contact| contact.id);
        let best = if is_cooperative(seen) {
            best_guard(seen, eye, known, marked, is_in_view)
        } else {
            best_player(seen, eye, known, is_in_view)
        };
        let sighting = best.and_then(|best| self.take_on(best, seen.tick));
        if skill.heeds_explosives {
            self.grenade = nearest_grenade(seen, eye, is_in_view);
            self.barrel = self.opponent(seen.tick).and_then(|enemy| barrel_beside(seen, eye, enemy.feet));
        }
        sighting
    }

    /// Makes that enemy the one that the bot fights, and says how they have come into sight if they are not already.
    fn take_on(&mut self, enemy: Contact, now: Tick) -> Option<Sighting> {
        if self.opponent(now).is_some_and(|opponent| opponent.id == enemy.id) {
            return None;
        }
        let known = self.contact.replace(enemy);
        Some(if now < self.swarmed_until && guard_kind(&enemy.body) == Some(GuardKind::Swarmer) {
            Sighting::Swarm
        } else if known.is_some_and(|known| known.id == enemy.id) {
            Sighting::Again
        } else {
            Sighting::New
        })
    }
}

/// The nearest enemy that the bot can see. The present enemy and a flag's carrier count as nearer, and one who
/// cannot be hurt yet as farther.
fn best_player(
    seen: &Observation<'_, Shooter>,
    eye: Vec3,
    known: Option<EntityId>,
    is_in_view: impl Fn(Vec3) -> bool,
) -> Option<Contact> {
    let targets = seen.others.iter().filter(|(_, body)| seen.replica.is_target(&body.to));
    let candidates = targets.filter_map(|entry @ (id, body)| {
        let feet = body.to.position.get();
        let is_known = known == Some(*id);
        let factors = [
            (is_known, 0.5),
            (is_carrier(seen, &body.to), 0.4),
            (body.to.stance.contains(Stance::PROTECTED), 3.0),
        ];
        let factor: f32 = factors.iter().filter(|(applies, _)| *applies).map(|(_, factor)| factor).product();
        let distance_m = feet.distance(eye);
        (distance_m < SIGHT_M && (is_known || is_in_view(feet))).then_some((distance_m * factor, entry))
    });
    cheapest_first(candidates).find_map(|(id, body)| Contact::sight(seen, eye, *id, body))
}

/// The reach of the nearest hostile grenade that the bot can see, if the bot is in it or close to it.
fn nearest_grenade(
    seen: &Observation<'_, Shooter>,
    eye: Vec3,
    is_in_view: impl Fn(Vec3) -> bool,
) -> Option<Hazard> {
    let radius_m = seen.replica.blast_radius_m(Explosive::Grenade);
    let is_hostile =
        |kind| matches!(kind, EntityKind::Grenade(by) if seen.replica.is_hostile(Fighter::Player(by)));
    let grenades = places(seen, |body| is_hostile(body.kind));
    let near = grenades.map(|place| (place.distance(eye), place));
    let near = near.filter(|&(distance_m, place)| distance_m < 1.5 * radius_m && is_in_view(place));
    let centre = cheapest_first(near).find(|&place| seen.replica.map.solid.is_clear(eye, place))?;
    Some(Hazard { centre, radius_m })
}

/// The barrel in sight that is nearest to an enemy at `feet`, if its blast would hurt them badly and spare the bot.
fn barrel_beside(seen: &Observation<'_, Shooter>, eye: Vec3, feet: Vec3) -> Option<Vec3> {
    let radius_m = seen.replica.blast_radius_m(Explosive::Barrel);
    let solid = &seen.replica.map.solid;
    let chest = feet + Vec3::Y * CHEST_M;
    let barrels = places(seen, |body| {
        matches!(body.kind, EntityKind::Barrel(_)) && !body.stance.contains(Stance::BURNING)
    });
    let near = barrels.map(|place| (place.distance(chest), place));
    let near = near
        .filter(|&(gap_m, place)| gap_m < BARREL_SHARE * radius_m && place.distance(eye) > radius_m + 1.0);
    cheapest_first(near).find(|&place| solid.is_clear(eye, place) && solid.is_clear(place, chest))
}

fn places(seen: &Observation<'_, Shooter>, is_wanted: impl Fn(&Body) -> bool) -> impl Iterator<Item = Vec3> {
    seen.others.iter().filter(move |(_, body)| is_wanted(&body.to)).map(|(_, body)| body.to.position.get())
}

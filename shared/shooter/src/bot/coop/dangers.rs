//! Getting out of the way of the boss's tells, guards' grenades and snipers' beams.

use std::f32::consts::TAU;

use arrayvec::ArrayVec;
use glam::Vec3;
use sortie_core::{Angle, Observation, Rng, Tick};
use sortie_map::Map;

use crate::bot::skill::Skill;
use crate::bot::terrain::{Hazard, has_room, step_on_floor};
use crate::combat::CHEST_M;
use crate::shortlist::cheapest_first;
use crate::{BossAttack, EntityKind, Explosive, Look, Objective, Shooter, Stance, Tell, Zone};

/// A bot keeps this much farther from a tell than it reaches, in tenths of a metre.
const MARGIN_DM: u8 = 6;
/// It heeds this many grenades at once, from this many times as far as their blasts reach.
const MAX_GRENADES: usize = 3;
const GRENADE_REACHES: f32 = 1.5;
/// It takes a beam that passes this near to its chest to be meant for it. A body's direction is coarse, so the
/// second figure is added for each metre of range.
const BEAM_M: [f32; 2] = [1.0, 0.03];
/// It looks for a way out in this many directions, in steps of this length, and for this many steps.
const DIRECTIONS: u8 = 12;
const STEP_M: f32 = 1.0;
const MAX_STEPS: usize = 12;
/// It keeps to a way out for this long before it looks again.
const ESCAPE_TICKS: u32 = 20;

/// The delay between the first sign of a danger and the bot's reaction to it.
#[derive(Default)]
struct Alarm(Option<Tick>);

impl Alarm {
    /// The reaction takes from one to two times the least for the bot's skill.
    fn update(&mut self, is_raised: bool, skill: &Skill, now: Tick, rng: &mut Rng) {
        let reacts_at = || now + skill.reaction_ticks + rng.below(skill.reaction_ticks);
        self.0 = is_raised.then(|| self.0.unwrap_or_else(reacts_at));
    }

    fn is_heeded(&self, now: Tick) -> bool {
        self.0.is_some_and(|at| now >= at)
    }
}

#[derive(Default)]
pub(in crate::bot) struct Dangers {
    /// The boss's next attack, with a margin round it.
    tell: Option<BossAttack>,
    tell_alarm: Alarm,
    grenades: ArrayVec<Hazard, MAX_GRENADES>,
    grenade_alarm: Alarm,
    /// The level direction that leads sideways out of a beam.
    sidestep: Option<Vec3>,
    beam_alarm: Alarm,
    /// The way that the bot is fleeing, and until when.
    escape: (Vec3, Tick),
}

impl Dangers {
    /// Reads the boss's tell. This is cheap enough for every tick.
    pub(super) fn watch_boss(&mut self, seen: &Observation<'_, Shooter>, skill: &Skill, rng: &mut Rng) {
        self.tell = match seen.replica.setup.mission.objective {
            Some(Objective::Boss(boss)) => boss.tell.map(with_margin),
            _ => None,
        };
        self.tell_alarm.update(self.tell.is_some(), skill, seen.tick, rng);
    }

    /// Looks for grenades and beams.
    pub(super) fn look_round(&mut self, seen: &Observation<'_, Shooter>, skill: &Skill, rng: &mut Rng) {
        let map = &seen.replica.map;
        let feet = seen.own.avatar.position.get();
        let chest = feet + Vec3::Y * CHEST_M;
        let bodies = || seen.others.iter().map(|(_, body)| &body.to);

        let radius_m = seen.replica.blast_radius_m(Explosive::Grenade);
        let grenades = bodies().filter(|body| body.kind == EntityKind::GuardGrenade);
        let near = grenades.map(|body| (body.position.get().distance(chest), body.position.get()));
        let near = cheapest_first(near.filter(|&(distance_m, _)| distance_m < GRENADE_REACHES * radius_m));
        let in_sight = near.take(MAX_GRENADES).filter(|&place| map.solid.is_clear(chest, place));
        self.grenades = in_sight.map(|centre| Hazard { centre, radius_m }).collect();
        self.grenade_alarm.update(!self.grenades.is_empty(), skill, seen.tick, rng);

        let snipers = bodies().filter(|body| body.is_alive() && body.stance.contains(Stance::AIMING));
        let mut beams = snipers.filter_map(|body| {
            let (way, beam) = (feet - body.position.get(), body.direction());
            let miss = way - beam * way.length();
            (miss.length() <= BEAM_M[0] + BEAM_M[1] * way.length()).then_some((beam, miss))
        });
        self.sidestep = beams.next().map(|(beam, miss)| {
            // The beam follows its target, so the bot keeps to one side for as long as there is room.
            let aside = beam.cross(Vec3::Y).normalize_or(Vec3::X);
            let aside =
                aside * self.sidestep.unwrap_or(miss + seen.own.avatar.velocity.get()).dot(aside).signum();
            if has_room(map, feet, aside * 1.5) { aside } else { -aside }
        });
        self.beam_alarm.update(self.sidestep.is_some(), skill, seen.tick, rng);
    }

    /// Whether the bot has noticed anything that is about to strike the floor near it.
    pub(in crate::bot) fn is_alarmed(&self) -> bool {
        self.tell.is_some() || !self.grenades.is_empty()
    }

    /// The level direction in which to run, if the bot stands where something is about to land.
    pub(in crate::bot) fn escape(&mut self, seen: &Observation<'_, Shooter>) -> Option<Vec3> {
        let feet = seen.own.avatar.position.get();
        if !self.threatens(feet, seen.tick) {
            return None;
        }
        if seen.tick >= self.escape.1 && seen.searches.try_spend(1) {
            self.escape = (self.way_out(&seen.replica.map, feet, seen.tick), seen.tick + ESCAPE_TICKS);
        }
        Some(self.escape.0).filter(|&way| way != Vec3::ZERO)
    }

    /// Changes a level direction so that it leads out of a beam, and into no other danger.
    pub(in crate::bot) fn steer(&self, seen: &Observation<'_, Shooter>, wish: Vec3) -> Vec3 {
        let feet = seen.own.avatar.position.get();
        let is_reviving = seen.own.status.revive_percent > 0;
        let sidestep = self.sidestep.filter(|_| self.beam_alarm.is_heeded(seen.tick) && !is_reviving);
        // A bot that is crossing the beam already goes on its way.
        let wish = sidestep
            .filter(|aside| aside.dot(wish) < 0.8 && has_room(&seen.replica.map, feet, *aside))
            .unwrap_or(wish);
        let is_barred = self.threatens(feet + wish * STEP_M, seen.tick) && !self.threatens(feet, seen.tick);
        if is_barred { Vec3::ZERO } else { wish }
    }

    fn threatens(&self, place: Vec3, now: Tick) -> bool {
        self.tell_alarm.is_heeded(now) && self.tell.is_some_and(|attack| attack.covers(place))
            || self.grenade_alarm.is_heeded(now) && self.grenades.iter().any(|blast| blast.contains(place))
    }

    /// The direction of the shortest straight walk to safe floor, or zero if there is none.
    fn way_out(&self, map: &Map, feet: Vec3, now: Tick) -> Vec3 {
        let direction = |index: u8| {
            Look::level(Angle::from_radians(TAU * f32::from(index) / f32::from(DIRECTIONS))).forward()
        };
        // The lengths take no rays, so only the best ways are tried on the map. They are found in quarter steps.
        let ways = (0..DIRECTIONS).map(direction).filter_map(|way| {
            let mut lengths_m = (1..=4 * MAX_STEPS).map(|quarters| quarters as f32 * STEP_M / 4.0);
            let length_m = lengths_m.find(|&length_m| !self.threatens(feet + way * length_m, now))?;
            Some((length_m, (way, length_m)))
        });
        let can_walk = |&(way, length_m): &(Vec3, f32)| {
            let mut walk = std::iter::successors(Some(feet), |&from| step_on_floor(map, from, way * STEP_M));
            walk.nth((length_m / STEP_M).ceil() as usize).is_some()
        };
        cheapest_first(ways).find(can_walk).map_or(Vec3::ZERO, |(way, _)| way)
    }
}

fn with_margin(tell: Tell) -> BossAttack {
    let widen = |zone: Zone| Zone { radius_dm: zone.radius_dm.saturating_add(MARGIN_DM), ..zone };
    match tell.attack {
        BossAttack::Slam(zone) => BossAttack::Slam(widen(zone)),
        BossAttack::Barrage(zones) => BossAttack::Barrage(zones.map(widen)),
        BossAttack::Charge { from, to } => BossAttack::Charge { from, to: widen(to) },
    }
}

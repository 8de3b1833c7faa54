//! A bot in a party that fights the guards. A contest between players uses nothing here.
//!
//! | module | job |
//! | --- | --- |
//! | `party`, `leader` | Who its team-mates are, and whom it follows |
//! | `duty`, `pings` | Its part in the objective, and what it is asked to do |
//! | `targets`, `tactics` | Which guard it fights, and how |
//! | `dangers` | What it gets out of the way of |
//! | `downed` | What it does when it is down |

mod dangers;
mod downed;
mod duty;
mod leader;
mod party;
mod pings;
mod tactics;
mod targets;

use std::f32::consts::TAU;

use dangers::Dangers;
use duty::{Duty, DutyChooser};
use glam::Vec3;
use party::Party;
use pings::{Pings, RESPONDERS};
use sortie_core::{Angle, Coarse, Observation, Rng, TICK_HZ, Tick};
use sortie_map::{Map, Moves};
pub(super) use targets::{Protection, best_guard, guard_kind};

use super::goals::Situation;
use super::navigation::{Goal, Navigator, Urgency};
use super::senses::Contact;
use super::skill::Skill;
use super::terrain::{Hazard, has_room};
use super::weapons::is_out_of_ammunition;
use crate::combat::CHEST_M;
use crate::shortlist::cheapest_first;
use crate::{Answer, GuardKind, Look, Shooter, Zone};

/// A bot goes this far to a downed team-mate who has not called, and considers this many of them.
const REVIVE_M: f32 = 45.0;
const MAX_DOWNED: usize = 4;
/// It stays within this distance of them, in tenths of a metre.
const REVIVE_DM: u8 = 14;
/// A bot goes this share of the usual distances for supplies: on duty, with the cargo, and with no ammunition.
const ON_DUTY_SHARE: f32 = 0.5;
const CARRIER_SHARE: f32 = 0.15;
const DRY_SHARE: f32 = 2.0;
/// A bot keeps a spot in its station for at least this long, and up to twice as long.
const SPOT_TICKS: u32 = 3 * TICK_HZ;
/// A spot is at least this far inside the station, and the bot tries this many places for one.
const SPOT_MARGIN_M: f32 = 1.2;
const SPOT_TRIES: usize = 4;
/// A bot that cannot get to its duty goes somewhere else for this long, and then tries from there. For the second
/// time it takes no short cuts.
const DETOUR_TICKS: u32 = 3 * TICK_HZ;
const CAUTIOUS_TICKS: u32 = 30 * TICK_HZ;
/// A path ends a little short of its goal. The bot walks straight over the rest, if that is between these lengths.
const LAST_STEP_M: [f32; 2] = [0.5, 2.5];

/// What a bot knows and intends in a party, during one life.
#[derive(Default)]
pub(super) struct Coop {
    pub(super) dangers: Dangers,
    party: Party,
    duties: DutyChooser,
    pings: Pings,
    /// The duty that the bot's present goal serves.
    duty: Option<Duty>,
    /// The bot's place in its station, and when it picks another.
    spot: Option<(Vec3, Tick)>,
    /// The waypoint of a detour, and when that ends.
    detour: Option<(Vec3, Tick)>,
    cautious_until: Tick,
    /// When a downed bot next calls for help.
    next_call: Option<Tick>,
    /// How long the bot has faced the boss's armour with no shot at a weak point.
    held_fire_ticks: u32,
}

impl Coop {
    /// Does what a bot on its feet does in every tick.
    pub(super) fn follow(&mut self, seen: &Observation<'_, Shooter>, skill: &Skill, rng: &mut Rng) {
        self.next_call = None;
        self.dangers.watch_boss(seen, skill, rng);
    }

    /// Looks at the party, its pings and the dangers. Returns the answer to a ping that the bot takes on.
    pub(super) fn look_round(
        &mut self,
        seen: &Observation<'_, Shooter>,
        skill: &Skill,
        rng: &mut Rng,
    ) -> Option<Answer> {
        self.party.update(seen);
        self.duties.following.watch(&self.party, seen.tick);
        self.dangers.look_round(seen, skill, rng);
        self.pings.listen(seen, &self.party)
    }

    pub(super) fn marked_guard(&self) -> Option<u16> {
        self.pings.marked_guard()
    }

    /// Whether a person of the party would want that enemy pointed out.
    pub(super) fn is_worth_a_ping(&self, enemy: &Contact) -> bool {
        self.party.has_person()
            && matches!(guard_kind(&enemy.body), Some(GuardKind::Sniper | GuardKind::Medic))
    }

    /// The floor that the bot must keep to, if it stands on it.
    pub(super) fn station_at(&self, feet: Vec3) -> Option<Zone> {
        self.duty?.station().filter(|zone| zone.contains(feet))
    }

    /// Whether the bot may break off to take cover.
    pub(super) fn has_time_to_hide(&self) -> bool {
        !self.is_reviving() && !self.party.is_carrying() && !self.dangers.is_alarmed()
    }

    fn is_reviving(&self) -> bool {
        matches!(self.duty, Some(Duty::Revive(_)))
    }

    /// The links that the bot's paths may take.
    pub(super) fn moves(&self, skill: &Skill, now: Tick) -> Moves {
        if now < self.cautious_until { Moves::BASIC } else { skill.agility.moves }
    }

    /// The way to something that the bot must touch, from the end of its path.
    pub(super) fn last_step(&self, seen: &Observation<'_, Shooter>) -> Option<Vec3> {
        let place = match self.duty? {
            Duty::Fetch(place) | Duty::Deliver(place) => place,
            duty => {
                duty.station().filter(|zone| !zone.contains(seen.own.avatar.position.get()))?.centre.get()
            }
        };
        let feet = seen.own.avatar.position.get();
        let (direction, distance_m) = (place - feet).with_y(0.0).normalize_and_length();
        let is_near = (LAST_STEP_M[0]..LAST_STEP_M[1]).contains(&distance_m);
        (is_near && has_room(&seen.replica.map, feet, direction * LAST_STEP_M[0])).then_some(direction)
    }

    /// A downed team-mate comes first, then what the bot needs to go on, then a ping, and then the objective.
    pub(super) fn choose_goal(&mut self, situation: &Situation, rng: &mut Rng) -> Option<Goal> {
        let seen = situation.seen;
        self.party.update(seen);
        self.duties.following.watch(&self.party, seen.tick);
        let own_duty = self.duties.choose(seen, &self.party);
        let rescue = self.rescue(situation);
        let errand = self.pings.duty(seen);
        let duty = rescue.or(errand).or(own_duty);
        self.duty = None;
        if rescue.is_none()
            && let Some(goal) = self.supplies(situation, duty.is_some(), errand.is_some())
        {
            return Some(goal);
        }
        let Some(duty) = duty else { return situation.quarry() };
        if let Some((waypoint, _)) = self.detour.filter(|_| rescue.is_none()) {
            return Some(Urgency::Advance.at(waypoint));
        }
        self.duty = Some(duty);
        Some(match duty {
            Duty::Occupy(zone) | Duty::Attend(zone) => {
                Urgency::Advance.at(self.spot_in(zone, situation, rng))
            }
            Duty::Revive(zone) => Urgency::Urgent.at(zone.centre.get()),
            Duty::Fetch(place) => Urgency::Advance.at(place),
            Duty::Deliver(place) => Urgency::Urgent.at(place),
            Duty::Hunt(place) => Urgency::Optional.at(place),
        })
    }

    /// Begins a detour when the navigator has given the duty up, and has it try again when that is over.
    pub(super) fn persist(
        &mut self,
        seen: &Observation<'_, Shooter>,
        navigator: &mut Navigator,
        rng: &mut Rng,
    ) {
        self.detour.take_if(|&mut (_, until)| seen.tick >= until);
        if self.duty.is_some() && !self.is_reviving() && navigator.take_back_giving_up() {
            let waypoint = rng.pick(&seen.replica.map.markers.waypoints);
            self.detour = waypoint.map(|&waypoint| (waypoint, seen.tick + DETOUR_TICKS));
            self.cautious_until = seen.tick + CAUTIOUS_TICKS;
            self.spot = None;
            self.duties.try_another(seen);
        }
    }

    /// The downed team-mate whom this bot should revive: the one whose call it has answered, or else the nearest
    /// for whom it is one of the nearest bots.
    fn rescue(&self, situation: &Situation) -> Option<Duty> {
        let Situation { seen, navigator, .. } = *situation;
        let party = &self.party;
        let downed = party.mates.iter().filter(|mate| !mate.is_alive).filter_map(|mate| {
            let is_promised = self.pings.caller() == Some(mate.id);
            let is_chosen = is_promised || navigator.is_bound_for(mate.feet);
            let distance_m = if is_chosen { 0.0 } else { mate.feet.distance(party.feet) };
            (distance_m <= REVIVE_M).then_some((distance_m, (mate.feet, is_promised)))
        });
        let (place, _) = cheapest_first(downed).take(MAX_DOWNED).find(|&(place, is_promised)| {
            (is_promised || party.is_among_nearest(RESPONDERS, place))
                && !navigator.has_given_up_on(place)
                && seen.replica.map.navmesh.locate(place).is_some()
        })?;
        Some(Duty::Revive(Zone { centre: Coarse::new(place), radius_dm: REVIVE_DM }))
    }

    /// A supply that is worth leaving the duty for. What the bot does not need, it leaves to a person.
    fn supplies(&self, situation: &Situation, is_on_duty: bool, is_on_errand: bool) -> Option<Goal> {
        let share = match (self.party.is_carrying(), is_on_duty) {
            (true, _) => CARRIER_SHARE,
            (false, true) => ON_DUTY_SHARE,
            (false, false) => 1.0,
        };
        let is_dry = is_out_of_ammunition(&situation.seen.own.avatar.arsenal) && !self.party.is_carrying();
        let may_browse = !is_on_errand && !self.party.has_person() && !self.party.is_carrying();
        let needed = situation.needed_supply(if is_dry { DRY_SHARE } else { share });
        let wanted = || {
            let goal = situation.wanted_supply(share).filter(|_| may_browse)?;
            // A bot that stopped to fight on the way would stay away from its duty.
            Some(if is_on_duty { Urgency::Advance.at(goal.place) } else { goal })
        };
        needed.or_else(wanted)
    }

    /// The bot's place in a zone. It moves on now and then, so that the party spreads out and watches every side.
    fn spot_in(&mut self, zone: Zone, situation: &Situation, rng: &mut Rng) -> Vec3 {
        let Situation { seen, navigator, .. } = *situation;
        let is_there = zone.contains(situation.feet());
        // A spot is no use if the path to it has ended outside the zone.
        let is_kept = |&(spot, until): &(Vec3, Tick)| {
            zone.contains(spot)
                && if is_there { seen.tick < until } else { !navigator.route.has_reached(spot) }
        };
        let kept = self.spot.filter(is_kept);
        let spot = kept.unwrap_or_else(|| {
            let spot = (0..SPOT_TRIES).find_map(|_| random_spot(&seen.replica.map, zone, rng));
            (spot.unwrap_or(zone.centre.get()), seen.tick + SPOT_TICKS + rng.below(SPOT_TICKS))
        });
        self.spot = Some(spot);
        spot.0
    }
}

/// A place well inside a zone, if the one that is tried has floor, no jump pad, and the zone's middle in sight.
fn random_spot(map: &Map, zone: Zone, rng: &mut Rng) -> Option<Vec3> {
    let centre = zone.centre.get();
    let reach_m = (zone.radius_m() - SPOT_MARGIN_M).max(0.0);
    let way = Look::level(Angle::from_radians(rng.between(0.0, TAU))).forward();
    let spot = map.navmesh.nearest(centre + way * reach_m * rng.between(0.4, 1.0))?;
    let waist = Vec3::Y * CHEST_M / 2.0;
    let is_fit = zone.contains(spot)
        && spot.distance(centre) <= reach_m + 0.3
        && (spot.y - centre.y).abs() <= SPOT_MARGIN_M
        && Hazard::pad_near(map, spot).is_none()
        && map.solid.is_clear(centre + waist, spot + waist);
    is_fit.then_some(spot)
}

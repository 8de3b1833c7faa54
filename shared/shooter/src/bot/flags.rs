//! A bot's part in capture the flag: attacking, carrying, escorting, defending, chasing and returning.

use glam::Vec3;
use sortie_core::{Observation, PlayerId, Rng, TICK_HZ, Tick};

use super::goals::Situation;
use super::navigation::{Goal, Urgency};
use super::team::{rank_in_team, team_mates};
use crate::{Body, EntityKind, Fighter, Flag, Shooter};

/// A team has defenders from its third player on: one in the first number, or in the second on a long field. There
/// the dead come back far from the flag, and so do little to guard it.
const FIRST_DEFENDER: usize = 2;
const DEFENDER_EVERY: usize = 6;
const LONG_DEFENDER_EVERY: usize = 3;
const LONG_FIELD_M: f32 = 120.0;
/// A defender patrols within the first distance of its flag, and a carrier who cannot score yet within the second.
const PATROL_M: f32 = 10.0;
const WAITING_M: f32 = 5.0;
/// Any bot runs for a dropped flag within this distance. A carrier goes half as far.
const DROPPED_M: f32 = 40.0;
/// Within this distance of the enemy's flag, an attacker no longer stops for anything.
const DASH_M: f32 = 15.0;
/// An escort that is farther than this from the carrier hurries to catch up.
const ESCORT_M: f32 = 10.0;
/// An attacker that is this near to the carrier sees them home, even while its own flag is away.
const GUARD_M: f32 = 20.0;
/// An attacker goes by a waypoint near the halfway line that makes its way at most this many times as long.
const MAX_DETOUR: f32 = 1.5;
const HALFWAY_SHARE: f32 = 0.3;
const DETOUR_TRIES: usize = 12;
/// A team keeps to one such waypoint for this long, so that its attackers arrive together.
const PLAN_TICKS: u32 = 45 * TICK_HZ;
/// They gather within this distance of it, until one in so many of the team are there, or for this long.
const RALLY_M: f32 = 8.0;
const RALLY_ONE_IN: usize = 2;
const RALLY_TICKS: u32 = 8 * TICK_HZ;
/// A bot that is this near to where a thief was seen has lost them.
const COLD_TRAIL_M: f32 = 4.0;

/// What a bot remembers about the flags during one life.
#[derive(Default)]
pub(super) struct FlagPlay {
    /// The flags as they were in the last tick.
    flags: Option<[Flag; 2]>,
    /// The waypoint at which the bot joins an attack, until it has gone on from there.
    rally: Option<Vec3>,
    has_chosen_route: bool,
    /// When the bot got to that waypoint.
    waiting_since: Option<Tick>,
}

/// The flags and their bases, from one team's side.
struct Field {
    own: Flag,
    theirs: Flag,
    home: Vec3,
    away: Vec3,
}

impl FlagPlay {
    /// Returns whether anything has happened to a flag since the last call.
    pub(super) fn notice_change(&mut self, seen: &Observation<'_, Shooter>) -> bool {
        let flags = seen.replica.setup.teams.flags;
        std::mem::replace(&mut self.flags, flags) != flags
    }

    /// The place that the state of the flags calls the bot to, if the round has flags.
    pub(super) fn goal(&mut self, situation: &Situation, rng: &mut Rng) -> Option<Goal> {
        let seen = situation.seen;
        let field = Field::of(seen)?;
        let feet = situation.feet();
        let dropped_within = |flag: Flag, distance_m: f32| match flag {
            Flag::Dropped { at, .. } if at.get().distance(feet) <= distance_m => Some(at.get()),
            _ => None,
        };
        if field.theirs.carrier() == Some(seen.replica.me) {
            return Some(match dropped_within(field.own, DROPPED_M / 2.0) {
                Some(place) => Urgency::Urgent.at(place),
                None if field.own == Flag::Home || feet.distance(field.home) > 2.0 * WAITING_M => {
                    Urgency::Escape.at(field.home)
                }
                None => patrol(situation, field.home, WAITING_M, rng),
            });
        }
        let dropped =
            [field.own, field.theirs].into_iter().filter_map(|flag| dropped_within(flag, DROPPED_M));
        if let Some(place) = dropped.min_by(|a, b| a.distance(feet).total_cmp(&b.distance(feet))) {
            return Some(Urgency::Urgent.at(place));
        }
        let carrier = field.theirs.carrier().and_then(|carrier| place_of(seen, carrier));
        if field.is_defender(rank_in_team(seen)?) {
            return Some(defend(situation, &field, carrier, rng));
        }
        let is_beside =
            |carrier: Vec3| carrier.distance(feet) < GUARD_M && carrier.distance(field.home) > GUARD_M;
        Some(match (field.own, carrier) {
            (own, Some(carrier)) if own == Flag::Home || is_beside(carrier) => escort(feet, carrier),
            (Flag::Home, _) => self.attack(situation, &field, rng),
            // A thief cannot score while their own flag is away, so an attacker who is near it takes that.
            _ if field.theirs == Flag::Home && !field.is_in_own_half(feet) => {
                self.attack(situation, &field, rng)
            }
            // A thief who cannot be found is waited for where they must come to score.
            _ => match stolen_flag(situation, &field) {
                Some(place) => Urgency::Advance.at(place),
                None if feet.distance(field.away) < 2.0 * PATROL_M => {
                    patrol(situation, field.away, PATROL_M, rng)
                }
                None => Urgency::Advance.at(field.away),
            },
        })
    }

    fn attack(&mut self, situation: &Situation, field: &Field, rng: &mut Rng) -> Goal {
        if let Flag::Dropped { at, .. } = field.theirs {
            return Urgency::Advance.at(at.get());
        }
        let seen = situation.seen;
        let feet = situation.feet();
        let left_m = feet.distance(field.away);
        if !std::mem::replace(&mut self.has_chosen_route, true) {
            self.rally = field.rally_point(seen);
        }
        self.rally.take_if(|rally| {
            left_m < rally.distance(field.away) - RALLY_M || situation.navigator.has_given_up_on(*rally)
        });
        if let Some(rally) =
            self.rally.filter(|rally| self.waiting_since.is_some() || rally.distance(feet) < RALLY_M)
        {
            let since = *self.waiting_since.get_or_insert(seen.tick);
            if seen.tick.since(since) < RALLY_TICKS && !has_gathered(seen, rally) {
                return patrol(situation, rally, RALLY_M / 2.0, rng);
            }
            self.rally = None;
        }

        let urgency = if left_m < DASH_M { Urgency::Urgent } else { Urgency::Advance };
        urgency.at(self.rally.unwrap_or(field.away))
    }
}

impl Field {
    fn of(seen: &Observation<'_, Shooter>) -> Option<Self> {
        let replica = seen.replica;
        let team = replica.team_of(replica.me)?;
        let bases = replica.map.markers.bases;
        Some(Self {
            own: replica.flag(team)?,
            theirs: replica.flag(team.other())?,
            home: bases[team],
            away: bases[team.other()],
        })
    }

    /// The waypoint by which the team attacks just now. Team-mates need not talk to agree on it, as each draws it
    /// from the same facts: the time, and who is in the team.
    fn rally_point(&self, seen: &Observation<'_, Shooter>) -> Option<Vec3> {
        let seats = team_mates(seen).map(|(id, _)| id).chain([seen.replica.me]);
        let team = seats.fold(0, |bits, id| bits ^ 1 << (id.0 % 64));
        let mut rng = Rng::keyed(team, (seen.tick.0 / PLAN_TICKS).into());
        let waypoints = &seen.replica.map.markers.waypoints;
        (0..DETOUR_TRIES).filter_map(|_| rng.pick(waypoints).copied()).find(|&it| self.is_on_a_route(it))
    }

    fn is_defender(&self, rank: usize) -> bool {
        let every =
            if self.home.distance(self.away) > LONG_FIELD_M { LONG_DEFENDER_EVERY } else { DEFENDER_EVERY };
        rank.checked_sub(FIRST_DEFENDER).is_some_and(|rank| rank.is_multiple_of(every))
    }

    fn is_in_own_half(&self, place: Vec3) -> bool {
        place.distance(self.home) < place.distance(self.away)
    }

    fn is_on_a_route(&self, place: Vec3) -> bool {
        let length_m = self.home.distance(self.away);
        let [from_m, to_m] = [self.home, self.away].map(|base| base.distance(place));
        (from_m - to_m).abs() <= HALFWAY_SHARE * length_m && from_m + to_m <= MAX_DETOUR * length_m
    }
}

/// A defender keeps to its own half. There it chases a thief, meets its team's carrier, or patrols the base.
fn defend(situation: &Situation, field: &Field, carrier: Option<Vec3>, rng: &mut Rng) -> Goal {
    let is_near = |place: &Vec3| field.is_in_own_half(*place);
    match (stolen_flag(situation, field).filter(is_near), carrier.filter(is_near)) {
        (Some(flag), _) => Urgency::Advance.at(flag),
        (None, Some(carrier)) if carrier.distance(field.home) > PATROL_M => escort(situation.feet(), carrier),
        _ => patrol(situation, field.home, PATROL_M, rng),
    }
}

fn has_gathered(seen: &Observation<'_, Shooter>, rally: Vec3) -> bool {
    let is_there = |body: &Body| body.is_alive() && body.position.get().distance(rally) < 2.0 * RALLY_M;
    let present = team_mates(seen).filter(|(_, body)| is_there(body)).count();
    (1 + present) * RALLY_ONE_IN > team_mates(seen).count()
}

/// Keeps the bot moving between random places on the floor round `centre`.
fn patrol(situation: &Situation, centre: Vec3, radius_m: f32, rng: &mut Rng) -> Goal {
    let kept = situation.navigator.roaming_to().filter(|place| place.distance(centre) <= 2.0 * radius_m);
    let place = kept.or_else(|| {
        let offset = Vec3::new(rng.between(-radius_m, radius_m), 0.0, rng.between(-radius_m, radius_m));
        situation.seen.replica.map.navmesh.nearest(centre + offset)
    });
    Urgency::Roam.at(place.unwrap_or(centre))
}

fn escort(feet: Vec3, carrier: Vec3) -> Goal {
    if feet.distance(carrier) > ESCORT_M {
        Urgency::Advance.at(carrier)
    } else {
        Urgency::Optional.at(carrier)
    }
}

/// Where the bot's own flag is, if it is away and the bot may know: it has been dropped, the rules have exposed its
/// thief, or the bot or a team-mate has seen them lately.
fn stolen_flag(situation: &Situation, field: &Field) -> Option<Vec3> {
    let seen = situation.seen;
    let (thief, exposed_at) = match field.own {
        Flag::Home => return None,
        Flag::Dropped { at, .. } => return Some(at.get()),
        Flag::Carried { by, exposed_at } => (by, exposed_at),
    };

    // The server begins to send the thief a tick after it has exposed them.
    if seen.tick > exposed_at + 1 {
        return place_of(seen, thief);
    }
    let contact = situation.contact.filter(|enemy| enemy.body.kind == EntityKind::Player(thief));
    let mut marks = seen.replica.marks(seen.tick).filter(|mark| mark.enemy == Some(Fighter::Player(thief)));
    let sighting = contact.map(|enemy| enemy.feet).or_else(|| marks.next().map(|mark| mark.at.get()));
    sighting.filter(|place| place.distance(situation.feet()) > COLD_TRAIL_M)
}

fn place_of(seen: &Observation<'_, Shooter>, player: PlayerId) -> Option<Vec3> {
    let mut bodies = seen.others.iter().map(|(_, body)| &body.to);
    bodies.find(|body| body.kind == EntityKind::Player(player)).map(|body| body.position.get())
}

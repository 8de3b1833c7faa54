//! A bot's part in the objective, alone, among other bots, or behind a person.

use glam::Vec3;
use sortie_core::{Coarse, Observation};

use super::leader::{Following, Progress};
use super::party::{Mate, Party};
use super::targets::find_guard;
use crate::{Cargo, Objective, Shooter, Task, Zone};

/// An escort stays within this distance of whoever it is with, in tenths of a metre.
const ESCORT_DM: u8 = 60;
/// Bots go into a zone once their leader is this near to its edge.
const LEADER_AT_ZONE_M: f32 = 8.0;
/// They go for the boss once their leader is this near to it.
const LEADER_AT_BOSS_M: f32 = 25.0;

/// What a bot has to do, besides fighting.
#[derive(Clone, Copy)]
pub(super) enum Duty {
    /// It gets into a zone and stays there, and may stop on the way to fight.
    Occupy(Zone),
    /// It keeps within a zone round a team-mate or a mark.
    Attend(Zone),
    /// It stands over a downed team-mate.
    Revive(Zone),
    /// It goes to touch the cargo.
    Fetch(Vec3),
    /// It runs the cargo there.
    Deliver(Vec3),
    /// It goes after an enemy who is there.
    Hunt(Vec3),
}

impl Duty {
    pub(super) fn escort(feet: Vec3) -> Self {
        Self::Attend(Zone { centre: Coarse::new(feet), radius_dm: ESCORT_DM })
    }

    /// The floor that the bot keeps to, once it is there.
    pub(super) fn station(self) -> Option<Zone> {
        match self {
            Self::Occupy(zone) | Self::Attend(zone) | Self::Revive(zone) => Some(zone),
            Self::Fetch(_) | Self::Deliver(_) | Self::Hunt(_) => None,
        }
    }
}

#[derive(Default)]
pub(super) struct DutyChooser {
    pub(super) following: Following,
    /// The machine that the bot has set out to sabotage. It keeps to that one, as the way may lead past another.
    machine: Option<Zone>,
}

impl DutyChooser {
    /// The bot's duty. With none, it hunts the nearest guard or roams.
    pub(super) fn choose(&mut self, seen: &Observation<'_, Shooter>, party: &Party) -> Option<Duty> {
        let leader = self.following.candidate(party, seen.tick);
        let Some(objective) = &seen.replica.setup.mission.objective else {
            return regroup(seen, party, leader);
        };
        if let Objective::Carry { to, .. } = objective
            && party.is_carrying()
        {
            return Some(Duty::Deliver(to.centre.get()));
        }
        let is_followed = |leader: &Mate| {
            self.following.is_patient(leader, progress(seen, objective, leader.feet), seen.tick)
        };
        match leader.filter(is_followed) {
            Some(leader) => Some(behind(seen, objective, &leader)),
            None => self.unled(seen, objective, party),
        }
    }

    /// Moves on to the next machine, as the bot has found no way to its own.
    pub(super) fn try_another(&mut self, seen: &Observation<'_, Shooter>) {
        if let Some(Objective::Sabotage(tasks)) = &seen.replica.setup.mission.objective {
            let mut later = unfinished(tasks).skip_while(|&zone| Some(zone) != self.machine).skip(1);
            self.machine = later.next().or_else(|| unfinished(tasks).next());
        }
    }

    fn unled(
        &mut self,
        seen: &Observation<'_, Shooter>,
        objective: &Objective,
        party: &Party,
    ) -> Option<Duty> {
        match objective {
            Objective::Hold(task) | Objective::Extract { task, .. } => Some(Duty::Occupy(task.zone)),
            Objective::Sabotage(tasks) => {
                let left: Vec<Zone> = unfinished(tasks).collect();
                self.machine =
                    self.machine.filter(|zone| left.contains(zone)).or_else(|| share_out(&left, party));
                self.machine.map(Duty::Occupy)
            }
            Objective::Carry { cargo: Cargo::Lying(at), .. } => Some(Duty::Fetch(at.get())),
            Objective::Carry { cargo: Cargo::Carried(by), to } => {
                Some(party.mate(*by).map_or(Duty::Occupy(*to), |carrier| Duty::escort(carrier.feet)))
            }
            Objective::Boss(boss) => Some(Duty::Hunt(find_guard(seen, boss.guard)?.position.get())),
            Objective::Clear => None,
        }
    }
}

/// Between waves the bot stays with a person. A party of bots gathers round its lowest seat, once no guard is left.
fn regroup(seen: &Observation<'_, Shooter>, party: &Party, leader: Option<Mate>) -> Option<Duty> {
    let person = leader.or_else(|| party.nearest(|mate| mate.is_person && mate.is_alive).copied());
    let is_quiet = || !seen.others.iter().any(|(_, body)| seen.replica.is_target(&body.to));
    let first_bot = || party.bots().filter(|mate| mate.id < party.me).min_by_key(|mate| mate.id).copied();
    let mate = leader.or_else(|| person.or_else(first_bot).filter(|_| is_quiet()))?;
    Some(Duty::escort(mate.feet))
}

/// Stays with the leader, and joins in the work that they have come to. The cargo is theirs to pick up.
fn behind(seen: &Observation<'_, Shooter>, objective: &Objective, leader: &Mate) -> Duty {
    let place = progress(seen, objective, leader.feet).place;
    let is_near = |within_m: f32| place.is_some_and(|place| place.distance(leader.feet) <= within_m);
    let zone = match objective {
        Objective::Hold(task) | Objective::Extract { task, .. } => Some(task.zone),
        Objective::Sabotage(tasks) => nearest_zone(unfinished(tasks), leader.feet),
        Objective::Carry { .. } | Objective::Boss(_) | Objective::Clear => None,
    };
    match (objective, zone, place) {
        (_, Some(zone), _) if is_near(zone.radius_m() + LEADER_AT_ZONE_M) => Duty::Occupy(zone),
        (Objective::Boss(_), _, Some(boss)) if is_near(LEADER_AT_BOSS_M) => Duty::Hunt(boss),
        _ => Duty::escort(leader.feet),
    }
}

/// How the objective stands for someone at `feet`.
fn progress(seen: &Observation<'_, Shooter>, objective: &Objective, feet: Vec3) -> Progress {
    let (work, place) = match objective {
        Objective::Hold(task) | Objective::Extract { task, .. } => {
            (task.percent.into(), Some(task.zone.centre.get()))
        }
        Objective::Sabotage(tasks) => (
            tasks.iter().map(|task| u32::from(task.percent)).sum(),
            nearest_zone(unfinished(tasks), feet).map(|zone| zone.centre.get()),
        ),
        Objective::Carry { cargo: Cargo::Lying(at), .. } => (0, Some(at.get())),
        Objective::Carry { cargo: Cargo::Carried(_), to } => (1, Some(to.centre.get())),
        Objective::Boss(boss) => {
            let body = find_guard(seen, boss.guard);
            (body.map_or(0, |body| body.health_percent.into()), body.map(|body| body.position.get()))
        }
        Objective::Clear => (seen.own.status.guards_left.into(), None),
    };
    Progress { wave: seen.own.status.wave, work, place }
}

fn unfinished(tasks: &[Task]) -> impl Iterator<Item = Zone> {
    tasks.iter().filter(|task| task.percent < 100).map(|task| task.zone)
}

fn nearest_zone(zones: impl Iterator<Item = Zone>, feet: Vec3) -> Option<Zone> {
    zones.min_by(|a, b| a.centre.get().distance(feet).total_cmp(&b.centre.get().distance(feet)))
}

/// The zone that falls to this bot, when each has an equal share of the bots and the shortest walks go first.
fn share_out(zones: &[Zone], party: &Party) -> Option<Zone> {
    let bots: Vec<_> =
        party.bots().map(|mate| (mate.id, mate.feet)).chain([(party.me, party.feet)]).collect();
    let mut walks = Vec::new();
    for (index, zone) in zones.iter().enumerate() {
        walks.extend(bots.iter().map(|&(id, feet)| (feet.distance(zone.centre.get()), id, index)));
    }
    walks.sort_by(|a, b| a.0.total_cmp(&b.0).then((a.1, a.2).cmp(&(b.1, b.2))));
    let mut room = vec![bots.len().div_ceil(zones.len().max(1)); zones.len()];
    let mut placed = Vec::new();
    for (_, id, index) in walks {
        if room[index] > 0 && !placed.contains(&id) {
            if id == party.me {
                return Some(zones[index]);
            }
            room[index] -= 1;
            placed.push(id);
        }
    }
    None
}

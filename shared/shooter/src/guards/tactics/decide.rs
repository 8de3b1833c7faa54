//! Choosing tactics: whose turn it is, what each kind of guard wants, and the budget for finding places.

use glam::Vec3;
use sortie_core::{TICK_HZ, Tick};

use super::team::Team;
use super::{Cover, Flank, Retreat, Tactic, Throw};
use crate::budget::{GUARD_DECISIONS, GUARD_PLACE_SEARCHES};
use crate::guards::behaviour::Behaviour;
use crate::guards::reports::{Report, Reports};
use crate::guards::specialists::Treatment;
use crate::guards::{Guard, GuardContext};
use crate::{Callout, GuardKind};

/// A guard weighs its options this often.
const DECIDE_EVERY_TICKS: u32 = 15;
/// A guard that has found no place for a tactic looks again after this long.
const RETRY_TICKS: u32 = TICK_HZ;
/// Covering fire lasts this long.
const COVERING_TICKS: u32 = 3 * TICK_HZ;
/// A second grenade is not thrown this near to the last, until `grenade_every_ticks` have passed.
const SAME_TARGET_M: f32 = 12.0;

/// The tactics that need a search for a place, in order of priority.
#[derive(Clone, Copy, Debug)]
enum Wish {
    FallBack,
    KeepOff,
    Grenade,
    Flank,
    Cover,
}

impl Wish {
    const ALL: [Self; 5] = [Self::FallBack, Self::KeepOff, Self::Grenade, Self::Flank, Self::Cover];

    /// The time from the start of the tactic until the guard may choose it again.
    fn rest_ticks(self) -> u32 {
        TICK_HZ
            * match self {
                Self::FallBack => 30,
                Self::KeepOff => 6,
                Self::Grenade => 15,
                Self::Flank => 4,
                Self::Cover => 10,
            }
    }
}

/// What one guard remembers from one choice to the next.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::guards) struct Readiness {
    decides_at: Tick,
    /// When it may next act on each [`Wish`].
    ready_at: [Tick; Wish::ALL.len()],
    /// Whether it has ever fought beside another guard. One that never has keeps to the plain rules.
    has_had_company: bool,
    /// The shots that a sniper has fired from its present place.
    pub(in crate::guards) shots_from_here: u8,
}

/// Shares out the turns to choose a tactic.
#[derive(Clone, Debug, Default)]
pub(in crate::guards) struct Planner {
    /// The guard that is first in line.
    first: usize,
    /// Where grenades have been aimed lately, and when.
    grenades: Vec<(Vec3, Tick)>,
    /// The choices, and the searches for a place, that have been made in this tick.
    pub(in crate::guards) decisions: u32,
    pub(in crate::guards) searches: u32,
}

/// All that one choice rests on.
struct Situation<'a> {
    guard: &'a Guard,
    team: Team<'a>,
    /// The latest word of the guard's enemy, or else of the player nearest to the place that it searches.
    report: Report,
    context: &'a GuardContext<'a>,
}

impl Planner {
    /// Lets the guards whose turn it is choose a tactic.
    pub(in crate::guards) fn step(
        &mut self,
        guards: &mut [Guard],
        reports: &Reports,
        context: &GuardContext,
    ) {
        let now = context.now;
        self.decisions = 0;
        self.searches = 0;
        self.grenades.retain(|&(_, at)| now.since(at) < context.tuning.tactics.grenade_every_ticks.into());
        for index in (self.first..guards.len()).chain(0..self.first) {
            if !is_due(&guards[index], now) {
                continue;
            }
            guards[index].readiness.decides_at = now + DECIDE_EVERY_TICKS;
            self.first = index + 1;
            self.decisions += 1;
            self.decide(guards, index, reports, context);
            if self.decisions == GUARD_DECISIONS || self.searches == GUARD_PLACE_SEARCHES {
                return;
            }
        }
    }

    fn decide(&mut self, guards: &mut [Guard], me: usize, reports: &Reports, context: &GuardContext) {
        let now = context.now;
        let guard = &guards[me];
        let team = Team::of(guards, me, context.tuning.tactics.team_m);
        let has_company = team.alert() > 0;
        if guard.kind == GuardKind::Medic
            && let Some((index, patient)) = team.patient()
        {
            let treatment = Treatment::new(index, patient, now);
            return begin(&mut guards[me], Tactic::Heal(treatment), now);
        }
        let report = match guard.behaviour {
            Behaviour::Chase(enemy) | Behaviour::Attack(enemy) => reports.of(enemy.player, now),
            Behaviour::Search { place, .. } => reports.nearest(place, now),
            Behaviour::Patrol { .. } | Behaviour::Dead { .. } => None,
        };
        let Some(report) = report else { return };
        let situation = Situation { guard, team, report, context };
        let is_ready = |&wish: &Wish| now >= guard.readiness.ready_at[wish as usize];
        let wish = Wish::ALL.into_iter().filter(is_ready).find(|&wish| self.wants(wish, &situation));
        let tactic = wish.and_then(|wish| situation.search(wish));
        let front = situation.team.front_against(report.player, now).map(|(index, _)| index);

        guards[me].readiness.has_had_company |= has_company;
        let Some(wish) = wish else { return };
        self.searches += 1;
        let wait_ticks = if tactic.is_some() { wish.rest_ticks() } else { RETRY_TICKS };
        guards[me].readiness.ready_at[wish as usize] = now + wait_ticks;
        let Some(tactic) = tactic else { return };
        begin(&mut guards[me], tactic, now);
        match (wish, front) {
            (Wish::Grenade, _) => self.grenades.push((report.place, now)),
            (Wish::KeepOff, _) => guards[me].readiness.shots_from_here = 0,
            (Wish::Flank, Some(front)) => give_covering_fire(&mut guards[front], report.place, now),
            _ => {}
        }
    }

    /// Whether the guard would take up a tactic, if it found a place for it. This casts no ray.
    fn wants(&self, wish: Wish, Situation { guard, team, report, context }: &Situation) -> bool {
        use GuardKind::{Heavy, Medic, Rifleman, Rusher, Sniper};
        let tactics = &context.tuning.tactics;
        let distance_m = report.place.distance(guard.feet);
        let sees_enemy = guard.enemy_in_sight().is_some();
        match wish {
            Wish::FallBack => {
                let is_alone = guard.readiness.has_had_company && team.alert() == 0;
                let is_hurt = team.alert() > 0 && guard.health_share() <= tactics.hurt_share;
                tactics.fall_back
                    && matches!(guard.kind, Rifleman | Heavy | Medic)
                    && sees_enemy
                    && (is_alone || is_hurt)
            }
            Wish::KeepOff => {
                let is_pressed = sees_enemy && distance_m < context.tuning.specialists.keep_off_m;
                (matches!(guard.kind, Sniper | Medic) && is_pressed) || guard.has_given_itself_away()
            }
            Wish::Grenade => {
                tactics.throw_grenades
                    && matches!(guard.kind, Rifleman | Heavy)
                    && report.is_camping(tactics, context.now)
                    && Throw::RANGE_M.contains(&distance_m)
                    && self.grenades.iter().all(|(place, _)| place.distance(report.place) > SAME_TARGET_M)
            }
            Wish::Flank => {
                let places = tactics.flank_share * (team.alert() + 1) as f32;
                tactics.flank
                    && matches!(guard.kind, Rifleman | Rusher)
                    && guard.tactic.is_none()
                    && (team.flanks().count() + 1) as f32 <= places
                    && team
                        .front_against(report.player, context.now)
                        .is_some_and(|(_, front)| Flank::is_worthwhile(guard.feet, front.feet, report.place))
            }
            Wish::Cover => {
                tactics.take_cover
                    && guard.kind == Rifleman
                    && guard.tactic.is_none()
                    && team.alert() > 0
                    && sees_enemy
                    && Cover::is_worthwhile(guard, distance_m, context)
            }
        }
    }
}

impl Situation<'_> {
    /// Searches for the place that a tactic needs.
    fn search(&self, wish: Wish) -> Option<Tactic> {
        let Self { guard, ref team, report, context } = *self;
        let threat = report.place;
        match wish {
            Wish::KeepOff if guard.kind == GuardKind::Sniper => {
                Retreat::to_vantage(guard, threat, context).map(Tactic::Retreat)
            }
            Wish::FallBack | Wish::KeepOff => {
                Retreat::to_safety(guard, threat, team.refuge_from(threat), context).map(Tactic::Retreat)
            }
            Wish::Grenade => Throw::plan(guard, threat, context).map(Tactic::Throw),
            Wish::Flank => Flank::plan(guard, report, team, context).map(Tactic::Flank),
            Wish::Cover => Cover::find(guard, threat, team, context).map(Tactic::Cover),
        }
    }
}

/// Whether a guard is free to choose a tactic, and it is time that it did.
fn is_due(guard: &Guard, now: Tick) -> bool {
    let has_cause = match guard.behaviour {
        Behaviour::Dead { .. } => false,
        Behaviour::Patrol { .. } => guard.kind == GuardKind::Medic,
        _ => guard.is_soldier(),
    };
    has_cause
        && now >= guard.readiness.decides_at
        && matches!(guard.tactic, None | Some(Tactic::Cover(_) | Tactic::CoveringFire { .. }))
        && guard.walker().grounded
}

/// Has a guard take up a tactic, and say so.
fn begin(guard: &mut Guard, tactic: Tactic, now: Tick) {
    guard.set_tactic(Some(tactic));
    let callout = match tactic {
        Tactic::Cover(_) => Callout::TakingCover,
        Tactic::Flank(_) => Callout::Flanking,
        Tactic::CoveringFire { .. } => Callout::CoveringFire,
        Tactic::Throw(_) => Callout::Grenade,
        Tactic::Retreat(_) if guard.kind != GuardKind::Sniper => Callout::FallingBack,
        Tactic::Heal(_) => Callout::Healing,
        // A sniper keeps quiet.
        Tactic::Retreat(_) | Tactic::Aim(_) => return,
    };
    guard.call_out(callout, now);
}

/// Has the guard at the front keep a player busy, if its gun suits that.
fn give_covering_fire(guard: &mut Guard, place: Vec3, now: Tick) {
    if matches!(guard.kind, GuardKind::Rifleman | GuardKind::Heavy) && guard.tactic.is_none() {
        begin(guard, Tactic::CoveringFire { place, until: now + COVERING_TICKS }, now);
    }
}

//! Tactics: what a guard does in place of running at its enemy and firing.
//!
//! A guard's [`Behaviour`] goes on tracking what it sees. A [`Tactic`] lies on top of that for a few seconds, and
//! decides where the guard goes, where it looks and whether it fires. No tactic reads a player's true position:
//! each works from the guard's own sight, or from the squad's [reports](super::reports).

mod cover;
mod decide;
mod flank;
mod grenade;
mod retreat;
mod team;

use cover::Cover;
pub(super) use decide::{Planner, Readiness};
use flank::Flank;
use glam::Vec3;
use grenade::Throw;
pub(super) use retreat::Retreat;
use sortie_core::{Rng, Tick};

use super::behaviour::Behaviour;
use super::reports::Reports;
use super::specialists::{Aim, Treatment};
use super::{Guard, GuardContext};
use crate::route::Route;
use crate::{GuardKind, Height, Stance};

#[derive(Clone, Copy, Debug)]
pub(super) enum Tactic {
    Cover(Cover),
    Flank(Flank),
    /// The guard keeps firing at `place` while another flanks, whether or not it can see anyone there.
    CoveringFire {
        place: Vec3,
        until: Tick,
    },
    Throw(Throw),
    Retreat(Retreat),
    Aim(Aim),
    Heal(Treatment),
}

/// Where a guard is going.
#[derive(Clone, Copy, Debug)]
pub(super) enum Course {
    Stand,
    /// The guard needs a path to this place.
    Path(Vec3),
    /// Nothing is between the guard and this place.
    Straight(Vec3),
}

impl Guard {
    /// Whether the guard takes part in teamwork. The swarm and the boss do not.
    pub(super) fn is_soldier(&self) -> bool {
        !matches!(self.kind, GuardKind::Swarmer | GuardKind::Warden)
    }

    /// Begins or ends a tactic, and drops the route that led elsewhere.
    pub(super) fn set_tactic(&mut self, tactic: Option<Tactic>) {
        self.tactic = tactic;
        self.route = Route::default();
    }

    pub(super) fn course(&self) -> Course {
        let usual = || self.behaviour.destination().map_or(Course::Stand, Course::Path);
        match self.tactic {
            None => self.dash().map_or_else(usual, Course::Straight),
            Some(Tactic::Cover(cover)) => cover.course(),
            Some(Tactic::Flank(flank)) => Course::Path(flank.next_place()),
            Some(Tactic::Retreat(retreat)) => retreat.course(),
            Some(Tactic::Heal(treatment)) => treatment.course(),
            Some(Tactic::CoveringFire { .. }) if self.enemy_in_sight().is_some() => usual(),
            Some(Tactic::CoveringFire { .. } | Tactic::Throw(_) | Tactic::Aim(_)) => Course::Stand,
        }
    }

    /// The place on the floor that the guard keeps facing even as it moves, if there is one.
    pub(super) fn focus(&self) -> Option<Vec3> {
        let in_sight = self.enemy_in_sight().map(|enemy| enemy.place);
        match self.tactic {
            None if self.kind == GuardKind::ShieldBearer => self.behaviour.enemy().map(|enemy| enemy.place),
            None | Some(Tactic::Aim(_)) => None,
            Some(Tactic::Cover(cover)) => in_sight.or(Some(cover.threat)),
            Some(Tactic::Flank(flank)) => in_sight.or(Some(flank.target)),
            Some(Tactic::CoveringFire { place, .. }) => in_sight.or(Some(place)),
            Some(Tactic::Throw(throw)) => Some(throw.target),
            Some(Tactic::Retreat(retreat)) => in_sight.or(retreat.watched_place()),
            Some(Tactic::Heal(treatment)) => treatment.watched_place(),
        }
    }

    pub(super) fn wanted_height(&self) -> Height {
        let crouches = match self.tactic {
            Some(Tactic::Cover(cover)) => cover.is_hiding(),
            Some(Tactic::Retreat(retreat)) => retreat.is_hiding() && self.enemy_in_sight().is_none(),
            _ => false,
        };
        if crouches { Height::CROUCHED } else { Height::STANDING }
    }

    /// The flags by which players see what the guard is about to do.
    pub(super) fn tell(&self) -> Stance {
        match self.tactic {
            Some(Tactic::Throw(throw)) => throw.stance(),
            Some(Tactic::Aim(_)) => Stance::AIMING,
            Some(Tactic::Heal(treatment)) if treatment.is_healing => Stance::HEALING,
            _ => Stance::empty(),
        }
    }

    /// Moves the guard's tactic on by a tick, and ends it when it is done.
    pub(super) fn update_tactic(&mut self, reports: &Reports, context: &GuardContext, rng: &mut Rng) {
        let Some(mut tactic) = self.tactic else { return };
        let has_fight = !matches!(self.behaviour, Behaviour::Patrol { .. });
        let goes_on = match &mut tactic {
            Tactic::Cover(cover) => has_fight && cover.update(self, context, rng),
            Tactic::Flank(flank) => has_fight && flank.update(self, reports, context),
            Tactic::CoveringFire { place, until } => {
                *place = self.enemy_in_sight().map_or(*place, |enemy| enemy.place);
                has_fight && context.now < *until
            }
            Tactic::Throw(throw) => !throw.is_over(context.now),
            Tactic::Retreat(retreat) => has_fight && retreat.update(self, context.now),
            Tactic::Aim(aim) => aim.update(self, context),
            // A treatment involves two guards, so the squad moves it on.
            Tactic::Heal(_) => true,
        };
        if goes_on {
            self.tactic = Some(tactic);
        } else {
            self.set_tactic(None);
        }
    }
}

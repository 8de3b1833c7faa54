//! A guard's state machine: its five states, and the events that move it between them.

use glam::Vec3;
use sortie_core::{PlayerId, Rng, Tick};

use super::senses::{self, Sighting};
use super::{Guard, GuardContext};
use crate::combat::Pose;
use crate::route::Route;
use crate::{Callout, Stance};

/// A guard that has not reached the place of its search after this long looks around where it is.
const MAX_APPROACH_TICKS: u32 = 3600;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Behaviour {
    Patrol { waypoint: Option<Vec3> },
    Chase(KnownEnemy),
    Attack(KnownEnemy),
    Search { place: Vec3, since: Tick, arrived: Option<Tick> },
    Dead { since: Tick },
}

/// What a guard knows of the player that it is chasing or attacking.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct KnownEnemy {
    pub(super) player: PlayerId,
    pub(super) chosen_at: Tick,
    pub(super) seen_at: Tick,
    /// Where the player's feet were when they were last seen.
    pub(super) place: Vec3,
    /// The height on the player that the guard can see, or `None` if they are out of sight.
    pub(super) visible_height_m: Option<f32>,
}

impl KnownEnemy {
    pub(super) fn is_in_sight(self) -> bool {
        self.visible_height_m.is_some()
    }

    /// The point on the player that the guard saw at its last look, if it saw any.
    pub(super) fn visible_point(self) -> Option<Vec3> {
        self.visible_height_m.map(|height_m| self.place + Vec3::Y * height_m)
    }
}

impl Behaviour {
    pub(super) fn enemy(self) -> Option<KnownEnemy> {
        match self {
            Self::Chase(enemy) | Self::Attack(enemy) => Some(enemy),
            Self::Patrol { .. } | Self::Search { .. } | Self::Dead { .. } => None,
        }
    }

    pub(super) fn destination(self) -> Option<Vec3> {
        match self {
            Self::Patrol { waypoint } => waypoint,
            Self::Chase(KnownEnemy { place, .. }) | Self::Search { place, arrived: None, .. } => Some(place),
            Self::Attack(_) | Self::Search { .. } | Self::Dead { .. } => None,
        }
    }

    pub(super) fn stance(self) -> Stance {
        match self {
            Self::Patrol { .. } => Stance::empty(),
            Self::Chase(_) | Self::Attack(_) => Stance::ENGAGED,
            Self::Search { .. } => Stance::SEARCHING,
            Self::Dead { .. } => Stance::DEAD,
        }
    }
}

impl Guard {
    pub(super) fn enemy_in_sight(&self) -> Option<KnownEnemy> {
        self.behaviour.enemy().filter(|enemy| enemy.is_in_sight())
    }

    /// Looks for players, and adds the lines of sight that it checks to `sight_checks`. If the guard had no
    /// enemy and has now spotted one, this returns their position, for the guard to call out.
    pub(super) fn look(
        &mut self,
        players: &[(PlayerId, Pose)],
        context: &GuardContext,
        sight_checks: &mut u32,
    ) -> Option<Vec3> {
        if !self.is_alive() {
            return None;
        }
        let had_enemy = self.behaviour.enemy().is_some();
        match senses::best_sighting(self, players, context, sight_checks) {
            Some(sighting) => self.engage(sighting, context),
            None => self.lose_sight(context),
        }
        self.check_run(context);
        let spotted = self.behaviour.enemy().filter(|_| !had_enemy)?;
        if self.tactic.is_none() {
            self.call_out(Callout::Contact, context.now);
        }
        Some(spotted.place)
    }

    /// Sends the guard to search a place after a shot, a hit or a call. A guard that has an enemy ignores
    /// this.
    pub(crate) fn investigate(&mut self, place: Vec3, now: Tick) {
        if matches!(self.behaviour, Behaviour::Patrol { .. } | Behaviour::Search { .. }) {
            self.enter(Behaviour::Search { place, since: now, arrived: None });
        }
    }

    #[cfg(test)]
    pub(crate) fn searched_place(&self) -> Option<Vec3> {
        if let Behaviour::Search { place, .. } = self.behaviour { Some(place) } else { None }
    }

    /// Takes the damage of an attack that `by` made from `from`.
    pub(crate) fn take_damage(&mut self, damage: u16, by: PlayerId, from: Vec3, now: Tick) {
        self.health = self.health.saturating_sub(damage);
        self.last_attacker = Some(by);
        // Under fire from two players, the guard stays with the one that it is fighting.
        let enemy = self.behaviour.enemy();
        if enemy.is_none_or(|enemy| enemy.player == by || !senses::is_threat(self, enemy.player, now)) {
            self.threat = Some((by, now));
        }
        if self.health == 0 {
            self.die(now);
        } else {
            self.spoil_aim(now);
            self.investigate(from, now);
        }
    }

    /// Picks the next waypoint of a patrol, and moves a search on as the guard arrives and as its time runs
    /// out.
    pub(super) fn update_patrol_or_search(&mut self, context: &GuardContext, rng: &mut Rng) {
        let now = context.now;
        match self.behaviour {
            _ if self.tactic.is_some() => {}
            Behaviour::Patrol { waypoint } if waypoint.is_none_or(|goal| self.route.has_reached(goal)) => {
                let waypoint = rng.pick(&context.map.markers.waypoints).copied();
                self.behaviour = Behaviour::Patrol { waypoint };
                self.route = Route::default();
            }
            Behaviour::Search { place, since, arrived: None }
                if self.route.has_reached(place) || now.since(since) > MAX_APPROACH_TICKS =>
            {
                self.behaviour = Behaviour::Search { place, since, arrived: Some(now) };
            }
            Behaviour::Search { arrived: Some(at), .. }
                if now.since(at) >= context.tuning.senses.search_ticks.into() =>
            {
                self.enter(Behaviour::Patrol { waypoint: None });
            }
            _ => {}
        }
    }

    /// Chases or attacks a player in sight. One who has only just come into sight is not shot at at once.
    fn engage(&mut self, Sighting { player, place, visible_height_m }: Sighting, context: &GuardContext) {
        let now = context.now;
        let tuning = context.tuning.guard(self.kind);
        let known = self.behaviour.enemy().filter(|enemy| enemy.player == player);
        if !known.is_some_and(KnownEnemy::is_in_sight) {
            let reaction_ticks = f32::from(tuning.reaction_ticks) * context.difficulty.reaction_factor;
            self.ready_at = self.ready_at.max(now + reaction_ticks as u32);
        }
        let chosen_at = known.map_or(now, |enemy| enemy.chosen_at);
        let enemy =
            KnownEnemy { player, chosen_at, seen_at: now, place, visible_height_m: Some(visible_height_m) };
        let is_attacking = matches!(self.behaviour, Behaviour::Attack(_));
        let attack_within_m = if is_attacking { tuning.release_m } else { tuning.attack_m };
        if place.distance(self.feet) < attack_within_m {
            self.enter(Behaviour::Attack(enemy));
        } else {
            self.enter(Behaviour::Chase(enemy));
        }
    }

    fn lose_sight(&mut self, context: &GuardContext) {
        let Some(enemy) = self.behaviour.enemy() else { return };
        let is_gone = context.players.get(&enemy.player).is_none_or(|player| !player.is_alive());
        let is_lost = context.now.since(enemy.seen_at) >= context.tuning.senses.lose_ticks.into();
        if is_lost && !is_gone && self.tactic.is_none() {
            self.call_out(Callout::LostThem, context.now);
        }
        self.enter(if is_gone {
            Behaviour::Patrol { waypoint: None }
        } else if is_lost {
            Behaviour::Search { place: enemy.place, since: context.now, arrived: None }
        } else {
            Behaviour::Chase(KnownEnemy { visible_height_m: None, ..enemy })
        });
    }

    /// Sets the behaviour. A change to another state drops the route, unless that is a tactic's.
    fn enter(&mut self, behaviour: Behaviour) {
        let is_change = std::mem::discriminant(&behaviour) != std::mem::discriminant(&self.behaviour);
        if is_change && self.tactic.is_none() {
            self.route = Route::default();
        }
        self.behaviour = behaviour;
    }
}

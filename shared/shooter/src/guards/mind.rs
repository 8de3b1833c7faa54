//! A guard's five states, and what moves it between them.

use glam::Vec3;
use sortie_core::{PlayerId, Rng, Tick};

use super::senses::{self, Sighting};
use super::{Guard, Surroundings};
use crate::Stance;
use crate::route::Route;

/// A search that has not reached its place by now looks around where it is.
const MAX_APPROACH_TICKS: u32 = 3600;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum State {
    Patrol { waypoint: Option<Vec3> },
    Chase(Quarry),
    Attack(Quarry),
    Search { place: Vec3, since: Tick, arrived: Option<Tick> },
    Dead { since: Tick },
}

/// What a guard knows of the player that it is after.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Quarry {
    pub(super) player: PlayerId,
    pub(super) chosen_at: Tick,
    pub(super) seen_at: Tick,
    /// Their feet, when last seen.
    pub(super) place: Vec3,
    /// The height on them that is in sight, if any is.
    pub(super) exposed_m: Option<f32>,
}

impl State {
    pub(super) fn quarry(self) -> Option<Quarry> {
        match self {
            Self::Chase(quarry) | Self::Attack(quarry) => Some(quarry),
            Self::Patrol { .. } | Self::Search { .. } | Self::Dead { .. } => None,
        }
    }

    pub(super) fn destination(self) -> Option<Vec3> {
        match self {
            Self::Patrol { waypoint } => waypoint,
            Self::Chase(Quarry { place, .. }) | Self::Search { place, arrived: None, .. } => Some(place),
            Self::Attack(_) | Self::Search { .. } | Self::Dead { .. } => None,
        }
    }

    pub(super) fn stance(self) -> Stance {
        Stance {
            is_searching: matches!(self, Self::Search { .. }),
            is_hostile: self.quarry().is_some(),
            is_dead: matches!(self, Self::Dead { .. }),
            ..Stance::default()
        }
    }
}

impl Guard {
    /// Uses its eyes. Returns where a player is, if it has only now spotted one and calls out.
    pub(super) fn look(&mut self, party: &[(PlayerId, Vec3)], around: &Surroundings) -> Option<Vec3> {
        let was_hostile = self.state.quarry().is_some();
        match self.is_alive().then(|| senses::best_sighting(self, party, around))? {
            Some(sighting) => self.engage(sighting, around),
            None => self.lose_sight(around),
        }
        self.state.quarry().filter(|_| !was_hostile).map(|quarry| quarry.place)
    }

    /// A shot, a hit or a call sends it to look, unless it is after someone already.
    pub(crate) fn suspect(&mut self, place: Vec3, now: Tick) {
        if matches!(self.state, State::Patrol { .. } | State::Search { .. }) {
            self.enter(State::Search { place, since: now, arrived: None });
        }
    }

    /// Takes a bullet that came from `from`.
    pub(crate) fn wound(&mut self, damage: u16, by: PlayerId, from: Vec3, now: Tick) {
        self.health = self.health.saturating_sub(damage);
        // Under fire from two, it stays with the one that it is fighting.
        if self.state.quarry().is_none_or(|it| it.player == by || !senses::is_threat(self, it.player, now)) {
            self.threat = Some((by, now));
        }
        if self.health == 0 { self.enter(State::Dead { since: now }) } else { self.suspect(from, now) }
    }

    /// The changes that come of arriving and of waiting.
    pub(super) fn carry_on(&mut self, around: &Surroundings, rng: &mut Rng) {
        let now = around.now;
        match self.state {
            State::Patrol { waypoint } if waypoint.is_none_or(|goal| self.route.has_reached(goal)) => {
                self.state = State::Patrol { waypoint: rng.pick(&around.map.markers.waypoints).copied() };
                self.route = Route::default();
            }
            State::Search { place, since, arrived: None }
                if self.route.has_reached(place) || now.since(since) > MAX_APPROACH_TICKS =>
            {
                self.state = State::Search { place, since, arrived: Some(now) };
            }
            State::Search { arrived: Some(at), .. }
                if now.since(at) >= around.tuning.senses.search_ticks.into() =>
            {
                self.enter(State::Patrol { waypoint: None });
            }
            _ => {}
        }
    }

    fn engage(&mut self, Sighting { player, place, exposed_m }: Sighting, around: &Surroundings) {
        let (now, row) = (around.now, around.tuning.guard(self.kind));
        let known = self.state.quarry().filter(|quarry| quarry.player == player);
        if known.is_none_or(|quarry| quarry.exposed_m.is_none()) {
            let reaction = f32::from(row.reaction_ticks) * around.difficulty.reaction_factor;
            self.ready_at = self.ready_at.max(now + reaction as u32);
        }
        let chosen_at = known.map_or(now, |quarry| quarry.chosen_at);
        let quarry = Quarry { player, chosen_at, seen_at: now, place, exposed_m: Some(exposed_m) };
        let stop_within_m = if matches!(self.state, State::Attack(_)) { row.release_m } else { row.attack_m };
        self.enter(if place.distance(self.feet) < stop_within_m {
            State::Attack(quarry)
        } else {
            State::Chase(quarry)
        });
    }

    fn lose_sight(&mut self, around: &Surroundings) {
        let Some(quarry) = self.state.quarry() else { return };
        let is_gone = around.players.get(&quarry.player).is_none_or(|player| !player.is_alive());
        self.enter(if is_gone {
            State::Patrol { waypoint: None }
        } else if around.now.since(quarry.seen_at) >= around.tuning.senses.lose_ticks.into() {
            State::Search { place: quarry.place, since: around.now, arrived: None }
        } else {
            State::Chase(Quarry { exposed_m: None, ..quarry })
        });
    }

    fn enter(&mut self, state: State) {
        if std::mem::discriminant(&state) != std::mem::discriminant(&self.state) {
            self.route = Route::default();
        }
        self.state = state;
    }
}

//! What a guard knows of the guards round it when it chooses a tactic.

use glam::Vec3;
use sortie_core::{PlayerId, Tick};

use super::Tactic;
use crate::GuardKind;
use crate::guards::Guard;
use crate::guards::behaviour::Behaviour;

/// A guard has a player's attention once it has fought them for this long.
const NOTICED_TICKS: u32 = 15;

/// One guard's team-mates: the other living soldiers within `team_m`.
pub(super) struct Team<'a> {
    mates: Vec<(usize, &'a Guard)>,
}

impl<'a> Team<'a> {
    /// A team is no larger than this, so that a choice costs little in a crowd.
    const MAX_MATES: usize = 16;

    pub(super) fn of(guards: &'a [Guard], me: usize, team_m: f32) -> Self {
        let feet = guards[me].feet;
        let others = (me + 1..guards.len()).chain(0..me).map(|index| (index, &guards[index]));
        let mates = others.filter(|(_, guard)| {
            guard.feet.distance_squared(feet) <= team_m * team_m && guard.is_soldier() && guard.is_alive()
        });
        Self { mates: mates.take(Self::MAX_MATES).collect() }
    }

    fn guards(&self) -> impl Iterator<Item = &'a Guard> {
        self.mates.iter().map(|&(_, guard)| guard)
    }

    /// How many team-mates know that there is a fight.
    pub(super) fn alert(&self) -> usize {
        self.guards().filter(|guard| !matches!(guard.behaviour, Behaviour::Patrol { .. })).count()
    }

    /// The places that team-mates are flanking to.
    pub(super) fn flanks(&self) -> impl Iterator<Item = Vec3> {
        self.guards().filter_map(|guard| match guard.tactic {
            Some(Tactic::Flank(flank)) => Some(flank.to),
            _ => None,
        })
    }

    /// The places at which team-mates take cover.
    pub(super) fn covers(&self) -> impl Iterator<Item = Vec3> {
        self.guards().filter_map(|guard| match guard.tactic {
            Some(Tactic::Cover(cover)) => Some(cover.hide),
            _ => None,
        })
    }

    /// The team-mate that holds a player's attention: the nearest that has them in sight and is free to fire.
    pub(super) fn front_against(&self, player: PlayerId, now: Tick) -> Option<(usize, &'a Guard)> {
        let firing = self.mates.iter().filter_map(|&(index, guard)| {
            let enemy = guard.enemy_in_sight().filter(|enemy| enemy.player == player)?;
            let is_free = matches!(guard.tactic, None | Some(Tactic::Cover(_) | Tactic::CoveringFire { .. }));
            (is_free && now.since(enemy.chosen_at) >= NOTICED_TICKS)
                .then(|| (enemy.place.distance(guard.feet), (index, guard)))
        });
        firing.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, mate)| mate)
    }

    /// The place to fall back toward: a medic, or else the team-mate that is farthest from the threat.
    pub(super) fn refuge_from(&self, threat: Vec3) -> Option<Vec3> {
        let medic = self.guards().find(|guard| guard.kind == GuardKind::Medic);
        let rearmost =
            || self.guards().max_by(|a, b| a.feet.distance(threat).total_cmp(&b.feet.distance(threat)));
        medic.or_else(rearmost).map(|guard| guard.feet)
    }

    /// The team-mate that has lost the most health, among those whom no medic is seeing to.
    pub(super) fn patient(&self) -> Option<(usize, &'a Guard)> {
        let is_seen_to = |index| {
            self.guards().any(|guard| matches!(guard.tactic, Some(Tactic::Heal(it)) if it.patient == index))
        };
        let hurt = self.mates.iter().filter(|&&(index, guard)| guard.lost_health() > 0 && !is_seen_to(index));
        hurt.max_by_key(|(_, guard)| guard.lost_health()).copied()
    }
}

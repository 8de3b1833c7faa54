//! Putting players and guards on the map, and taking players off it.

use glam::Vec3;
use sortie_core::{PlayerId, Team, Tick};
use sortie_map::Spawn;

use super::{LiveExplosives, World};
use crate::combat::HEAD_M;
use crate::entity_table::Owner;
use crate::guards::{Guard, GuardContext};
use crate::player::SavedTrooper;
use crate::shortlist::cheapest_first;
use crate::{Effect, Fighter, GuardKind};

/// The distance from a spawn to an enemy who can see it is multiplied by this, so that it ranks as less safe.
const IN_SIGHT_FACTOR: f32 = 0.4;
/// Ranking a spawn takes rays, so of more spawns than this only a random sample is ranked.
const MAX_RANKED_SPAWNS: usize = 128;
/// Of the spawns that are far enough from the party, guards enter at the nearest so many.
const MAX_NEARBY_SPAWNS: usize = 24;

impl World {
    /// Any of the map's spawns.
    pub(crate) fn random_spawn(&mut self) -> Spawn {
        self.spawn_away_from(&[], 1, 0.0)
    }

    /// As many of some spawns as can be ranked in a tick.
    pub(crate) fn sample_of_spawns(&mut self, spawns: &[Spawn]) -> Vec<Spawn> {
        let stride = spawns.len().div_ceil(MAX_RANKED_SPAWNS);
        let first = if stride > 1 { self.rng.below(stride as u32) as usize } else { 0 };
        spawns.iter().skip(first).step_by(stride).copied().collect()
    }

    /// Picks at random among the `choices` spawns that are farthest from `enemies` and out of their sight.
    /// It passes over those within `keep_off_m` of an enemy, if that leaves any, and over the far parts of a large
    /// map. With no enemies, it picks among all the spawns.
    pub(crate) fn spawn_away_from(&mut self, enemies: &[Vec3], choices: usize, keep_off_m: f32) -> Spawn {
        let all: Vec<Spawn> = self.map.markers.all_spawns().copied().collect();
        let mut spawns = self.sample_of_spawns(&all);
        if !enemies.is_empty() {
            let gap_m =
                |spawn: &Spawn| enemies.iter().map(|it| it.distance(spawn.position)).fold(f32::MAX, f32::min);
            let is_far = |spawn: &Spawn| gap_m(spawn) >= keep_off_m;
            if spawns.iter().filter(|spawn| is_far(spawn)).count() > MAX_NEARBY_SPAWNS {
                spawns = cheapest_first(spawns.into_iter().filter(is_far).map(|it| (gap_m(&it), it)))
                    .take(MAX_NEARBY_SPAWNS)
                    .collect();
            }
            let mut ranked: Vec<_> =
                spawns.iter().map(|spawn| (self.safety_m(spawn.position, enemies), *spawn)).collect();
            ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
            spawns = ranked.into_iter().take(choices).map(|(_, spawn)| spawn).collect();
            if spawns.iter().any(is_far) {
                spawns.retain(is_far);
            }
        }
        spawns[self.rng.below(spawns.len() as u32) as usize]
    }

    /// The distance from `place` to the nearest enemy, where those who can see it count as nearer.
    fn safety_m(&self, place: Vec3, enemies: &[Vec3]) -> f32 {
        let head = Vec3::Y * HEAD_M;
        let mut least_m = f32::INFINITY;
        for &enemy in enemies {
            let distance_m = place.distance(enemy);
            // The ray is cast only if it could change the result.
            if distance_m * IN_SIGHT_FACTOR < least_m {
                let is_in_sight = self.map.solid.is_clear(place + head, enemy + head);
                least_m = if is_in_sight { distance_m * IN_SIGHT_FACTOR } else { least_m.min(distance_m) };
            }
        }
        least_m
    }

    /// Begins a new life for a seated player.
    pub(crate) fn spawn_player(&mut self, id: PlayerId, spawn: Spawn) {
        if let Some(player) = self.players.get_mut(&id) {
            player.spawn(spawn, self.now, &self.client_tuning);
            self.entities.spawn(Owner::Fighter(Fighter::Player(id)));
        }
    }

    /// Spawns the guard of that number, in place of any that had it. The number must be one that is in use,
    /// or else [`Squad::free_number`](crate::guards::Squad::free_number).
    pub(crate) fn spawn_guard(&mut self, number: u16, kind: GuardKind, spawn: Spawn) -> &mut Guard {
        self.entities.spawn(Owner::Fighter(Fighter::Guard(number)));
        let context = GuardContext::new(self.now, &self.map, &self.setup, &self.players);
        self.squad.insert(number, Guard::new(kind, spawn, &context))
    }

    /// Removes a player.
    pub(crate) fn remove_player(&mut self, id: PlayerId) -> Option<SavedTrooper> {
        let explosives = self.withdraw_attacks(id);
        let player = self.players.remove(&id)?;
        let entity = self.entities.remove(Owner::Fighter(Fighter::Player(id)))?;
        let team = self.hostility.team_of(id);
        Some(SavedTrooper { player, entity, team, explosives, left_at: self.now, summary_row: None })
    }

    /// Puts a removed player back as they were, though perhaps under another id. Their explosives come back only
    /// if no tick has passed, which is when leaving could have been a way to escape them.
    pub(crate) fn restore_player(&mut self, id: PlayerId, saved: SavedTrooper) {
        let SavedTrooper { mut player, entity, team, explosives, left_at, .. } = saved;
        self.entities.restore(Owner::Fighter(Fighter::Player(id)), entity);
        player.resume(left_at, self.now);
        self.players.insert(id, player);
        if let Some(team) = team {
            self.hostility.set_team(id, team);
        }
        if self.now == left_at {
            self.restore_explosives(id, explosives);
        }
    }

    /// Moves a player to another team, where they are dead. That costs a death only during play, and is no way
    /// to deny an enemy a kill.
    pub(crate) fn change_team(&mut self, id: PlayerId, team: Team, effects: &mut Vec<Effect>) {
        let must_die = self.players[&id].is_alive() && self.now > Tick(0) && !self.concede_kill(id, effects);
        self.withdraw_attacks(id);
        self.hostility.set_team(id, team);
        let Some(player) = self.players.get_mut(&id) else { return };
        player.avatar.disarm();
        player.changed_team_at = self.now;
        if must_die {
            player.die(self.now);
        }
    }

    /// Takes away all that could still score for a seat, as it is about to be another player's or another
    /// team's. Returns its explosives.
    fn withdraw_attacks(&mut self, id: PlayerId) -> LiveExplosives {
        self.bullets.retain(|bullet| bullet.by != Fighter::Player(id));
        for player in self.players.values_mut() {
            player.last_attacker.take_if(|(attacker, _)| *attacker == id);
        }
        for guard in &mut self.squad.guards {
            guard.last_attacker.take_if(|attacker| *attacker == id);
        }
        self.take_explosives_of(id)
    }
}

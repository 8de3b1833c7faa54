//! Putting players and guards on the map, and taking players off it.

use sortie_core::{PlayerId, Team, Tick};
use sortie_map::Spawn;

use super::{LiveExplosives, World};
use crate::entity_table::Owner;
use crate::guards::{Guard, GuardContext};
use crate::player::SavedTrooper;
use crate::{Effect, Fighter, GuardKind};

/// Ranking a spawn takes rays, so of more spawns than this only a random sample is ranked.
const MAX_RANKED_SPAWNS: usize = 128;

impl World {
    /// Any of the map's spawns.
    pub(crate) fn random_spawn(&mut self) -> Spawn {
        let all: Vec<Spawn> = self.map.markers.all_spawns().copied().collect();
        all[self.rng.below(all.len() as u32) as usize]
    }

    /// As many of some spawns as can be ranked in a tick.
    pub(crate) fn sample_of_spawns(&mut self, spawns: &[Spawn]) -> Vec<Spawn> {
        let stride = spawns.len().div_ceil(MAX_RANKED_SPAWNS);
        let first = if stride > 1 { self.rng.below(stride as u32) as usize } else { 0 };
        spawns.iter().skip(first).step_by(stride).copied().collect()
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
        self.forget_spotting(Fighter::Guard(number));
        let context = GuardContext::new(self.now, &self.map, &self.setup, &self.players);
        self.squad.insert(number, Guard::new(kind, spawn, &context))
    }

    /// Has a living guard enter again at another place. It is a new entity, so that no client sees it glide there.
    pub(crate) fn move_guard(&mut self, number: u16, spawn: Spawn) {
        self.entities.spawn(Owner::Fighter(Fighter::Guard(number)));
        self.squad.guards[usize::from(number)].relocate(spawn.position, self.now);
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
        self.forget_spotting(Fighter::Player(id));
        self.take_explosives_of(id)
    }
}

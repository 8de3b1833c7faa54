//! Everything that moves in a round, and one tick of it. Who spawns and who wins is the referee's.

#[cfg(test)]
mod tests;
mod wounds;

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Vec3;
use sortie_core::{PlayerId, Rng, TICK_HZ, Tick, UserCommand};
use sortie_map::{Map, Spawn};

use crate::bullets::{Bullet, Side, Strike, Target};
use crate::guards::{Guard, Squad, Surroundings};
use crate::hitbox::HEAD_M;
use crate::pickups::Pickups;
use crate::player::Player;
use crate::{Effect, Fighter, GuardKind, Intent, Look, Rules, Setup, Shot};

/// Whoever is this far under the map has fallen out of it.
const ABYSS_M: f32 = 10.0;
/// An enemy who can see a spawn counts as this much nearer to it.
const IN_SIGHT_FACTOR: f32 = 0.4;
/// Sets the spread's random numbers apart from those that decide spawns, which players can observe.
const SPREAD_KEY: u64 = 1;

pub(crate) struct World {
    pub(crate) setup: Setup,
    pub(crate) map: Arc<Map>,
    pub(crate) now: Tick,
    pub(crate) rng: Rng,
    pub(crate) players: BTreeMap<PlayerId, Player>,
    pub(crate) squad: Squad,
    pub(crate) pickups: Pickups,
    /// Seeds the spread of players' shots. No client is told it, or a modified one could aim against the spread.
    spread_secret: u64,
    bullets: Vec<Bullet>,
    scratch: Scratch,
}

/// What a tick works with, kept so that the next need not allocate.
#[derive(Default)]
struct Scratch {
    /// Each with how far back its bullets look.
    shots: Vec<(Shot, f32)>,
    strikes: Vec<(Bullet, Strike)>,
    players: Side,
    guards: Side,
}

impl World {
    pub(crate) fn new(setup: Setup, map: Arc<Map>, seed: u64) -> Self {
        Self {
            setup,
            pickups: Pickups::new(&map.markers.pickups),
            map,
            now: Tick(0),
            rng: Rng::new(seed),
            players: BTreeMap::new(),
            squad: Squad::default(),
            spread_secret: Rng::keyed(seed, SPREAD_KEY).seed(),
            bullets: Vec::new(),
            scratch: Scratch::default(),
        }
    }

    /// A bullet fired in this tick stays at the muzzle until the next, so it flies in step with the
    /// trails of its targets.
    pub(crate) fn step(&mut self, tick: Tick, controls: &[UserCommand<Intent>], effects: &mut Vec<Effect>) {
        self.now = tick;
        let mut scratch = std::mem::take(&mut self.scratch);
        self.move_players(controls, &mut scratch.shots);
        let (around, squad, rng) = self.for_guards();
        squad.step(&around, rng, |shot| scratch.shots.push((shot, 0.0)));
        self.fly_bullets(&mut scratch, effects);
        for (shot, lag_ticks) in scratch.shots.drain(..) {
            self.fire(shot, lag_ticks, effects);
        }
        self.collect_pickups(effects);
        self.bury_the_fallen(effects);
        self.scratch = scratch;
    }

    pub(crate) fn living_players(&self) -> impl Iterator<Item = (PlayerId, &Player)> {
        self.players.iter().filter(|(_, player)| player.is_alive()).map(|(&id, player)| (id, player))
    }

    /// One of the `choices` spawns that are farthest from `enemies` and out of their sight.
    pub(crate) fn spawn_away_from(&mut self, enemies: &[Vec3], choices: usize) -> Spawn {
        let safety = |spawn: &Spawn| {
            let (solid, head) = (&self.map.solid, Vec3::Y * HEAD_M);
            let felt_distance = |least: f32, &enemy: &Vec3| match spawn.position.distance(enemy) {
                distance if distance * IN_SIGHT_FACTOR >= least => least,
                distance if solid.is_clear(spawn.position + head, enemy + head) => distance * IN_SIGHT_FACTOR,
                distance => least.min(distance),
            };
            enemies.iter().fold(f32::INFINITY, felt_distance)
        };
        let mut ranked: Vec<(f32, Spawn)> =
            self.map.markers.spawns.iter().map(|it| (safety(it), *it)).collect();
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        let choices = if enemies.is_empty() { ranked.len() } else { choices.min(ranked.len()) };
        ranked[self.rng.below(choices as u32) as usize].1
    }

    pub(crate) fn spawn_player(&mut self, id: PlayerId, spawn: Spawn) {
        self.players.entry(id).and_modify(|player| player.spawn(spawn, self.now, &self.setup.tuning));
    }

    /// Adds a guard; in place of another, if an index is given.
    pub(crate) fn spawn_guard(&mut self, kind: GuardKind, spawn: Spawn, index: Option<usize>) -> &mut Guard {
        let (around, squad, _) = self.for_guards();
        match index {
            Some(index) => squad.spawn_at(index, kind, spawn, &around),
            None => squad.spawn(kind, spawn, &around),
        }
    }

    fn for_guards(&mut self) -> (Surroundings<'_>, &mut Squad, &mut Rng) {
        let (tuning, difficulty) = (&self.setup.tuning, self.setup.tuning.difficulty(self.setup.difficulty));
        let around =
            Surroundings { now: self.now, map: &self.map, tuning, difficulty, players: &self.players };
        (around, &mut self.squad, &mut self.rng)
    }

    fn move_players(&mut self, controls: &[UserCommand<Intent>], shots: &mut Vec<(Shot, f32)>) {
        let tuning = &self.setup.tuning;
        let max_lag_ticks = f32::from(tuning.max_rewind_ms) * TICK_HZ as f32 / 1000.0;
        for UserCommand { player: id, input, view_lag_ticks } in controls {
            let Some(player) = self.players.get_mut(id) else { continue };
            if let Some(shot) = player.avatar.step(*id, input, self.now, tuning, &self.map.solid) {
                // Spawn protection is for getting one's bearings, and not for attacking under.
                player.protected_until = Tick(0);
                let key = u64::from(self.now.0) << u8::BITS | u64::from(id.0);
                let shot = Shot { seed: Rng::keyed(self.spread_secret, key).below(256) as u8, ..shot };
                // Not `clamp`, which would let a NaN through.
                shots.push((shot, view_lag_ticks.max(0.0).min(max_lag_ticks)));
            }
            if player.is_alive() && !input.is_blank() {
                player.look = Look { yaw: input.yaw, pitch: input.aim().pitch };
            }
            player.trail.record(self.now, player.feet());
        }
    }

    fn fire(&mut self, shot: Shot, lag_ticks: f32, effects: &mut Vec<Effect>) {
        let bullet = |pellet| Bullet { by: shot.by, gun: shot.gun, pellet, lag_ticks, flown_m: 0.0 };
        self.bullets.extend(shot.pellets(&self.setup.tuning, &self.map.solid).map(bullet));
        if let Fighter::Player(id) = shot.by
            && let Some(feet) = self.players.get(&id).map(Player::feet)
        {
            self.squad.alert(feet, self.setup.tuning.senses.hearing_m, feet, self.now);
        }
        effects.push(Effect::Shot(shot));
    }

    fn fly_bullets(&mut self, scratch: &mut Scratch, effects: &mut Vec<Effect>) {
        let Scratch { players, guards, strikes, .. } = scratch;
        players.refill(self.living_players().map(|(id, _)| self.target(Fighter::Player(id))));
        guards.refill(self.squad.living().map(|(index, _)| self.target(Fighter::Guard(index))));
        let for_players = if self.setup.rules == Rules::Deathmatch { &*players } else { &*guards };
        let mut bullets = std::mem::take(&mut self.bullets);
        bullets.retain_mut(|bullet| {
            let side = if matches!(bullet.by, Fighter::Player(_)) { for_players } else { &*players };
            let strike = bullet.fly(side, |who| self.target(who));
            strikes.extend(strike.map(|strike| (bullet.clone(), strike)));
            strike.is_none() && !bullet.is_spent()
        });
        self.bullets = bullets;
        for (bullet, strike) in strikes.drain(..) {
            self.strike(&bullet, strike, effects);
        }
    }

    fn target(&self, who: Fighter) -> Target<'_> {
        match who {
            Fighter::Player(id) => Target { who, trail: &self.players[&id].trail, scale: 1.0 },
            Fighter::Guard(index) => {
                let guard = &self.squad.guards[usize::from(index)];
                Target { who, trail: &guard.trail, scale: self.setup.tuning.guard(guard.kind).scale }
            }
        }
    }

    fn collect_pickups(&mut self, effects: &mut Vec<Effect>) {
        for (&id, player) in self.players.iter_mut().filter(|(_, player)| player.is_alive()) {
            let taken = self.pickups.offer(&mut player.avatar, self.now, &self.setup.tuning);
            effects.extend(taken.map(|index| Effect::Pickup(id, index)));
        }
    }

    fn bury_the_fallen(&mut self, effects: &mut Vec<Effect>) {
        let abyss = self.map.solid.bounds().0.y - ABYSS_M;
        for (&id, player) in self.players.iter_mut().filter(|(_, it)| it.is_alive() && it.feet().y < abyss) {
            player.die(self.now);
            effects.push(Effect::Kill { by: Fighter::Player(id), victim: Fighter::Player(id), gun: None });
        }
    }

    /// A leaver's bullets go too, or they would score for whoever takes the seat.
    pub(crate) fn remove_player(&mut self, id: PlayerId) -> Option<Player> {
        self.bullets.retain(|bullet| bullet.by != Fighter::Player(id));
        self.players.remove(&id)
    }
}

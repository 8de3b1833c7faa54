//! Everything that moves in a round, and one tick of it. The referee decides who spawns and who wins.

mod damage;
mod spawning;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::sync::Arc;

use sortie_core::{EntityId, PlayerId, Rng, TICK_HZ, Tick, UserCommand};
use sortie_map::Map;

use crate::budget::MAX_BULLETS;
use crate::combat::{Bullet, BulletHit, Target, TargetGrid};
use crate::entity_table::EntityTable;
use crate::guards::{GuardContext, Squad};
use crate::pickups::Pickups;
use crate::player::Player;
use crate::{Body, ClientTuning, Effect, Fighter, Intent, Look, Setup, Shot};

/// A player who is this far under the map's lowest point dies.
const KILL_PLANE_M: f32 = 10.0;
/// This key separates the spread's random numbers from those that decide spawns, which players can observe.
const SPREAD_KEY: u64 = 1;

pub(crate) struct World {
    pub(crate) setup: Setup,
    /// The part of `setup.tuning` that clients have. The code that they share with the server reads this.
    pub(crate) client_tuning: ClientTuning,
    pub(crate) map: Arc<Map>,
    pub(crate) now: Tick,
    pub(crate) rng: Rng,
    pub(crate) players: BTreeMap<PlayerId, Player>,
    pub(crate) squad: Squad,
    pub(crate) pickups: Pickups,
    /// The bullets in flight, from the oldest to the newest.
    pub(crate) bullets: Vec<Bullet>,
    entities: EntityTable,
    /// This seeds the spread of players' shots. A client that knew it could aim against the spread.
    spread_secret: u64,
    scratch: Scratch,
}

/// The buffers that a tick works with, kept so that the next tick need not allocate.
#[derive(Default)]
struct Scratch {
    /// Each of this tick's shots, with the ticks by which its targets are rewound.
    shots: Vec<(Shot, f32)>,
    hits: Vec<(Bullet, BulletHit)>,
    /// One grid for the players and one for the guards, so that a bullet can skip a crowd of its own team.
    targets: [TargetGrid; 2],
}

impl World {
    pub(crate) fn new(setup: Setup, map: Arc<Map>, seed: u64) -> Self {
        Self {
            client_tuning: ClientTuning::from(&setup.tuning),
            setup,
            pickups: Pickups::new(&map.markers.pickups),
            map,
            now: Tick(0),
            rng: Rng::new(seed),
            players: BTreeMap::new(),
            squad: Squad::default(),
            bullets: Vec::new(),
            entities: EntityTable::default(),
            spread_secret: Rng::keyed(seed, SPREAD_KEY).seed(),
            scratch: Scratch::default(),
        }
    }

    /// Advances to `tick`. A bullet that is fired in this tick stays at the muzzle until the next, so that it
    /// flies in step with the histories of its targets.
    pub(crate) fn step(&mut self, tick: Tick, commands: &[UserCommand<Intent>], effects: &mut Vec<Effect>) {
        self.now = tick;
        let mut scratch = std::mem::take(&mut self.scratch);
        self.move_players(commands, &mut scratch.shots);
        self.move_guards(&mut scratch.shots);
        self.fly_bullets(&mut scratch, effects);
        self.fire_shots(&mut scratch.shots, effects);
        self.collect_pickups(effects);
        self.kill_players_under_the_map(effects);
        self.scratch = scratch;
    }

    pub(crate) fn living_players(&self) -> impl Iterator<Item = (PlayerId, &Player)> {
        self.players.iter().filter(|(_, player)| player.is_alive()).map(|(&id, player)| (id, player))
    }

    /// Every entity's replicated state, in order of id.
    pub(crate) fn bodies(&self) -> impl Iterator<Item = (EntityId, Body)> {
        self.entities.iter().filter_map(|(entity, owner)| match owner {
            Fighter::Player(id) => Some((entity, self.players[&id].body(id, self.now, &self.client_tuning))),
            Fighter::Guard(number) => {
                let guard = &self.squad.guards[usize::from(number)];
                (!guard.has_faded(self.now)).then(|| (entity, guard.body(number)))
            }
        })
    }

    fn move_players(&mut self, commands: &[UserCommand<Intent>], shots: &mut Vec<(Shot, f32)>) {
        let max_lag_ticks = f32::from(self.setup.tuning.max_rewind_ms) * TICK_HZ as f32 / 1000.0;
        for UserCommand { player: id, input, view_lag_ticks } in commands {
            let Some(player) = self.players.get_mut(id) else { continue };
            if let Some(shot) = player.avatar.step(*id, input, self.now, &self.client_tuning, &self.map.solid)
            {
                // Firing ends spawn protection, so that nobody attacks while they cannot be hurt.
                player.protected_until = Tick(0);
                let key = u64::from(self.now.0) << u8::BITS | u64::from(id.0);
                let shot = Shot { seed: Rng::keyed(self.spread_secret, key).below(256) as u8, ..shot };
                // `clamp` would let a NaN through.
                shots.push((shot, view_lag_ticks.max(0.0).min(max_lag_ticks)));
            }
            if player.is_alive() && !input.is_blank() {
                player.look = Look { yaw: input.yaw, pitch: input.aim().pitch };
            }
            player.history.record(self.now, player.pose());
        }
    }

    /// Guards see the present, so their shots rewind nothing.
    fn move_guards(&mut self, shots: &mut Vec<(Shot, f32)>) {
        let context = GuardContext::new(self.now, &self.map, &self.setup, &self.players);
        self.squad.step(&context, &mut self.rng, |shot| shots.push((shot, 0.0)));
    }

    fn fly_bullets(&mut self, scratch: &mut Scratch, effects: &mut Vec<Effect>) {
        let rules = self.setup.rules;
        let Scratch { targets, hits, .. } = scratch;
        let [players, guards] = targets;
        players.refill(rules, self.living_players().map(|(id, _)| self.target(Fighter::Player(id))));
        guards.refill(rules, self.squad.living().map(|(number, _)| self.target(Fighter::Guard(number))));
        let mut bullets = std::mem::take(&mut self.bullets);
        bullets.retain_mut(|bullet| match bullet.fly(rules, targets, |who| self.target(who)) {
            Some(hit) => {
                hits.push((bullet.clone(), hit));
                false
            }
            None => !bullet.is_spent(),
        });
        self.bullets = bullets;
        for (bullet, hit) in hits.drain(..) {
            self.apply_hit(&bullet, hit, effects);
        }
    }

    fn target(&self, who: Fighter) -> Target<'_> {
        match who {
            Fighter::Player(id) => Target { who, history: &self.players[&id].history, scale: 1.0 },
            Fighter::Guard(number) => {
                let guard = &self.squad.guards[usize::from(number)];
                Target { who, history: &guard.history, scale: self.setup.tuning.guard(guard.kind).scale }
            }
        }
    }

    /// Turns shots into bullets, and lets guards hear those that players fired.
    fn fire_shots(&mut self, shots: &mut Vec<(Shot, f32)>, effects: &mut Vec<Effect>) {
        for (shot, lag_ticks) in shots.drain(..) {
            let bullet = |pellet| Bullet { by: shot.by, gun: shot.gun, pellet, lag_ticks, flown_m: 0.0 };
            self.bullets.extend(shot.pellets(&self.client_tuning, &self.map.solid).map(bullet));
            if let Fighter::Player(id) = shot.by
                && let Some(feet) = self.players.get(&id).map(Player::feet)
            {
                self.squad.alert(feet, self.setup.tuning.senses.hearing_m, feet, self.now);
            }
            effects.push(Effect::Shot(shot));
        }
        let excess = self.bullets.len().saturating_sub(MAX_BULLETS);
        self.bullets.drain(..excess);
    }

    fn collect_pickups(&mut self, effects: &mut Vec<Effect>) {
        let tuning = &self.setup.tuning.pickups;
        for (&id, player) in self.players.iter_mut().filter(|(_, player)| player.is_alive()) {
            if let Some(index) = self.pickups.offer(&mut player.avatar, self.now, tuning, &self.client_tuning)
            {
                effects.push(Effect::Pickup(id, index));
            }
        }
    }

    fn kill_players_under_the_map(&mut self, effects: &mut Vec<Effect>) {
        let kill_plane_y = self.map.solid.bounds().0.y - KILL_PLANE_M;
        for (&id, player) in &mut self.players {
            if player.is_alive() && player.feet().y < kill_plane_y {
                player.die(self.now);
                effects.push(Effect::Kill {
                    by: Fighter::Player(id),
                    victim: Fighter::Player(id),
                    gun: None,
                });
            }
        }
    }
}

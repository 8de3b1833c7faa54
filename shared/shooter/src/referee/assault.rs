//! Together against growing waves.

use std::collections::BTreeMap;

use glam::Vec3;
use sortie_core::{Outcome, PlayerId, Tick};
use sortie_map::{Spawn, Walker};

use super::{Referee, dead_players, due_back, respawn_at, share_of_best};
use crate::player::{Player, percent};
use crate::world::World;
use crate::{Effect, GuardKind, Look, Status};

/// Guards enter one at a time, this far apart for a lone player and sooner for a party.
const ENTRY_TICKS: u32 = 130;
/// A guard enters at one of this many places farthest from the party, so they come from all sides.
const SPAWN_CHOICES: usize = 12;
/// However small the map, its waves keep this share of their size.
const LEAST_MAP_FACTOR: f32 = 0.5;
/// How far round a spawn the party stands.
const HUDDLE_M: f32 = 1.5;

pub(super) struct Assault {
    /// Where the party starts.
    base: Spawn,
    /// From 1; 0 before the first.
    wave: u8,
    stage: Stage,
    /// For each downed player with a team-mate beside them: who, and for how many ticks.
    revives: BTreeMap<PlayerId, (PlayerId, u16)>,
}

#[derive(Clone, Copy)]
enum Stage {
    Break { until: Tick },
    Fight { to_come: u16, next_entry: Tick },
}

impl Assault {
    pub(super) fn new(world: &mut World) -> Self {
        let base = world.spawn_away_from(&[], 1);
        Self { base, wave: 0, stage: Stage::Break { until: Tick(1) }, revives: BTreeMap::new() }
    }

    fn begin_wave(&mut self, world: &World) {
        let (tuning, row) = (&world.setup.tuning, &world.setup.tuning.assault);
        let for_one = f32::from(row.first_wave_guards) + f32::from(row.added_guards) * f32::from(self.wave);
        let by_party = 1.0 + row.party_factor * (party_size(world) - 1) as f32;
        let by_map = (breadth_m(&world.map.markers.spawns) / row.roomy_m).clamp(LEAST_MAP_FACTOR, 1.0);
        let size = for_one * by_party * by_map * tuning.difficulty(world.setup.difficulty).count_factor;
        self.wave += 1;
        self.stage = Stage::Fight { to_come: size.round().max(1.0) as u16, next_entry: world.now };
    }

    /// The fallen return, and everyone is made whole.
    fn end_wave(&mut self, world: &mut World) {
        dead_players(world).into_iter().for_each(|id| self.admit(world, id));
        let tuning = &world.setup.tuning;
        for player in world.players.values_mut() {
            player.avatar.health = tuning.player.health;
            player.avatar.arsenal.resupply(1.0, tuning);
        }
        self.stage = Stage::Break { until: world.now + tuning.assault.break_ticks.into() };
    }

    /// Rushers come from the second wave on, and heavies from the third. Reinforcements head for
    /// wherever the squad last made contact.
    fn bring_guard(&self, world: &mut World, to_come: u16) {
        let kind = match (self.wave, to_come % 6) {
            (2.., 2 | 5) => GuardKind::Rusher,
            (3.., 3) => GuardKind::Heavy,
            _ => GuardKind::Rifleman,
        };
        let party: Vec<Vec3> = world.living_players().map(|(_, player)| player.feet()).collect();
        let (spawn, contact, now) =
            (world.spawn_away_from(&party, SPAWN_CHOICES), world.squad.last_contact, world.now);
        let guard = world.spawn_guard(kind, spawn, None);
        if let Some((place, _)) = contact {
            guard.suspect(place, now);
        }
    }

    fn revive(&mut self, world: &mut World, effects: &mut Vec<Effect>) {
        let (row, before) = (world.setup.tuning.assault, std::mem::take(&mut self.revives));
        for id in dead_players(world) {
            let chest = |player: &Player| player.feet() + Vec3::Y;
            let fallen = chest(&world.players[&id]);
            let is_beside = |helper: Vec3| {
                helper.distance(fallen) <= row.revive_m && world.map.solid.is_clear(helper, fallen)
            };
            let Some((by, _)) = world.living_players().find(|(_, helper)| is_beside(chest(helper))) else {
                continue;
            };
            let ticks = before.get(&id).map_or(0, |&(_, ticks)| ticks) + 1;
            if ticks < row.revive_ticks {
                self.revives.insert(id, (by, ticks));
                continue;
            }
            let health = row.revive_health.min(world.setup.tuning.player.health);
            world.players.entry(id).and_modify(|player| player.revive(health, world.now));
            world.players.entry(by).and_modify(|helper| helper.points += i32::from(row.revive_points));
            effects.push(Effect::Revive { by, player: id });
        }
    }

    /// A revive that is under way may finish, or its helper would have stood under fire for nothing.
    fn return_the_unhelped(&mut self, world: &mut World) {
        for id in due_back(world, world.setup.tuning.assault.respawn_ticks) {
            if !self.revives.contains_key(&id) {
                self.admit(world, id);
            }
        }
    }

    fn guards_left(&self, world: &World) -> u16 {
        let to_come = if let Stage::Fight { to_come, .. } = self.stage { to_come } else { 0 };
        to_come.saturating_add(world.squad.living().count() as u16)
    }
}

impl Referee for Assault {
    /// At the spawn nearest to a living team-mate.
    fn admit(&mut self, world: &mut World, id: PlayerId) {
        let mate = world.living_players().next().map_or(self.base.position, |(_, mate)| mate.feet());
        let distance = |spawn: &&Spawn| spawn.position.distance(mate);
        let nearest = world.map.markers.spawns.iter().min_by(|a, b| distance(a).total_cmp(&distance(b)));
        let Spawn { position, yaw } = *nearest.unwrap_or(&self.base);
        // Successive seats stand a golden angle apart.
        let aside = Look::level(sortie_core::Angle::from_radians(2.4 * f32::from(id.0))).right() * HUDDLE_M;
        let place = world.map.navmesh.nearest(position + aside);
        let on_floor = place.and_then(|place| Some(place.with_y(Walker::floor(&world.map.solid, place)?)));
        world.spawn_player(id, Spawn { position: on_floor.unwrap_or(position), yaw });
    }

    fn step(&mut self, world: &mut World, effects: &mut Vec<Effect>) -> Option<Outcome> {
        if world.living_players().next().is_none() {
            return Some(Outcome::Lost);
        }
        self.revive(world, effects);
        let row = world.setup.tuning.assault;
        self.return_the_unhelped(world);
        if world.now >= Tick(row.rally_ticks.into()) && world.squad.last_contact.is_none() {
            // The break-in is discovered.
            world.squad.alert(self.base.position, f32::INFINITY, self.base.position, world.now);
        }
        world.squad.rally(row.rally_ticks, world.now);
        let has_room = world.squad.living().count() < row.max_living_guards.into();
        match self.stage {
            Stage::Break { until } if world.now >= until => self.begin_wave(world),
            Stage::Fight { to_come: to_come @ 1.., next_entry } if world.now >= next_entry && has_room => {
                self.bring_guard(world, to_come);
                let next_entry = world.now + ENTRY_TICKS / party_size(world);
                self.stage = Stage::Fight { to_come: to_come - 1, next_entry };
            }
            Stage::Fight { .. } if self.guards_left(world) == 0 && self.wave == row.waves => {
                return Some(Outcome::Won);
            }
            Stage::Fight { .. } if self.guards_left(world) == 0 => self.end_wave(world),
            Stage::Break { .. } | Stage::Fight { .. } => {}
        }
        None
    }

    fn status(&self, world: &World, id: PlayerId) -> Status {
        let revive = self.revives.iter().find(|&(&fallen, &(by, _))| fallen == id || by == id);
        Status {
            respawn_at: respawn_at(world, id, world.setup.tuning.assault.respawn_ticks),
            revive_percent: revive
                .map_or(0, |(_, &(_, ticks))| percent(ticks, world.setup.tuning.assault.revive_ticks)),
            wave: self.wave,
            guards_left: self.guards_left(world),
            next_wave_at: if let Stage::Break { until } = self.stage { until } else { Tick(0) },
            ..Status::default()
        }
    }

    /// Half for how far the party has got, and half for one's own part in it.
    fn campaign_score(&self, world: &World, player: &Player) -> f32 {
        let cleared = self.wave.saturating_sub(u8::from(self.guards_left(world) > 0));
        let progress = f32::from(cleared) / f32::from(world.setup.tuning.assault.waves);
        progress * (1.0 + share_of_best(world, player)) / 2.0
    }
}

/// The players whom the waves are sized for, which is at least one. The rest are not to fight an idle one's share.
fn party_size(world: &World) -> u32 {
    world.players.values().filter(|player| !player.is_idle).count().max(1) as u32
}

/// The mean distance between two spawns. Unlike a map's bounds, it takes no account of scenery.
fn breadth_m(spawns: &[Spawn]) -> f32 {
    let distances = spawns.iter().flat_map(|a| spawns.iter().map(|b| a.position.distance(b.position)));
    distances.sum::<f32>() / spawns.len().pow(2) as f32
}

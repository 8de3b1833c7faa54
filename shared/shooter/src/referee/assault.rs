//! Assault: the players fight together against growing waves of guards, and revive each other.

use glam::Vec3;
use sortie_core::{Angle, Outcome, PlayerId, Tick};
use sortie_map::{Markers, Spawn, Walker};

use super::revives::Revives;
use super::{Referee, dead_players, due_to_respawn, respawn_at, share_of_best};
use crate::player::Player;
use crate::world::World;
use crate::{Effect, GuardKind, Look, Status};

/// Guards spawn one at a time. The interval is this, divided by the size of the party.
const SPAWN_INTERVAL_TICKS: u32 = 130;
/// A guard spawns at one of this many places that are farthest from the party, so guards come from all sides.
const SPAWN_CHOICES: usize = 12;
/// It spawns no nearer to the party than this, unless the map is too small.
const MIN_SPAWN_DISTANCE_M: f32 = 20.0;
/// However small the map is, its waves keep this share of their size.
const MIN_MAP_FACTOR: f32 = 0.5;
/// The party stands in a circle of this radius round a spawn.
const PARTY_RADIUS_M: f32 = 1.5;
/// Successive seats stand this far apart on that circle, which spreads any number of them evenly.
const GOLDEN_ANGLE_RADIANS: f32 = 2.4;

pub(super) struct Assault {
    /// Where the party starts.
    base: Spawn,
    /// The number of the wave, from 1. It is 0 before the first.
    wave: u8,
    phase: WavePhase,
    revives: Revives,
}

#[derive(Clone, Copy)]
enum WavePhase {
    Break { until: Tick },
    Fight { to_come: u16, next_spawn: Tick },
}

impl Assault {
    pub(super) fn new(world: &mut World) -> Self {
        let base = world.random_spawn();
        Self { base, wave: 0, phase: WavePhase::Break { until: Tick(1) }, revives: Revives::default() }
    }

    fn begin_wave(&mut self, world: &World) {
        let tuning = &world.setup.tuning.assault;
        let solo_size =
            f32::from(tuning.first_wave_guards) + f32::from(tuning.added_guards) * f32::from(self.wave);
        let party_factor = 1.0 + tuning.party_factor * (party_size(world) - 1) as f32;
        let map_factor = (map_size_m(&world.map.markers) / tuning.roomy_m).clamp(MIN_MAP_FACTOR, 1.0);
        let difficulty_factor = world.setup.tuning.difficulty(world.setup.difficulty).count_factor;
        let size = solo_size * party_factor * map_factor * difficulty_factor;
        self.wave += 1;
        self.phase = WavePhase::Fight { to_come: size.round().max(1.0) as u16, next_spawn: world.now };
    }

    /// Respawns the downed players, refills everyone's health and ammunition, and begins the break.
    fn end_wave(&mut self, world: &mut World) {
        for id in dead_players(world) {
            self.spawn_player(world, id);
        }
        for player in world.players.values_mut() {
            player.avatar.health = world.client_tuning.player.health;
            player.avatar.arsenal.resupply(1.0, &world.client_tuning);
            player.avatar.hands.resupply(u8::MAX, &world.client_tuning);
        }
        world.grant_pick();
        self.phase = WavePhase::Break { until: world.now + world.setup.tuning.assault.break_ticks.into() };
    }

    /// Spawns the wave's next guard, if the round has room for it. Rushers come from the second wave on, and
    /// heavies from the third. A new guard heads for wherever the squad last made contact.
    fn spawn_next_guard(&mut self, world: &mut World, to_come: u16) {
        let now = world.now;
        let Some(number) = world.squad.free_number(now) else { return };
        let kind = match (self.wave, to_come % 6) {
            (2.., 2 | 5) => GuardKind::Rusher,
            (3.., 3) => GuardKind::Heavy,
            _ => GuardKind::Rifleman,
        };
        let party: Vec<Vec3> = world.living_players().map(|(_, player)| player.feet()).collect();
        let spawn = world.spawn_away_from(&party, SPAWN_CHOICES, MIN_SPAWN_DISTANCE_M);
        let last_contact = world.squad.last_contact;
        let guard = world.spawn_guard(number, kind, spawn);
        if let Some((place, _)) = last_contact {
            guard.investigate(place, now);
        }
        let next_spawn = now + SPAWN_INTERVAL_TICKS / party_size(world);
        self.phase = WavePhase::Fight { to_come: to_come - 1, next_spawn };
    }

    /// Respawns the players whom nobody has revived in time. A revive that is under way may finish, or its
    /// helper would have stood under fire for nothing.
    fn respawn_unhelped_players(&mut self, world: &mut World) {
        for id in due_to_respawn(world, world.setup.tuning.assault.respawn_ticks) {
            if !self.revives.is_under_way(id) {
                self.spawn_player(world, id);
            }
        }
    }

    fn guards_left(&self, world: &World) -> u16 {
        let to_come = if let WavePhase::Fight { to_come, .. } = self.phase { to_come } else { 0 };
        to_come.saturating_add(world.squad.living().count() as u16)
    }
}

impl Referee for Assault {
    /// Spawns the player beside the spawn that is nearest to a living team-mate.
    fn spawn_player(&mut self, world: &mut World, id: PlayerId) {
        let mate = world.living_players().next().map_or(self.base.position, |(_, mate)| mate.feet());
        let distance = |spawn: &&Spawn| spawn.position.distance(mate);
        let nearest = world.map.markers.all_spawns().min_by(|a, b| distance(a).total_cmp(&distance(b)));
        let Spawn { position, yaw } = *nearest.unwrap_or(&self.base);
        let angle = Angle::from_radians(GOLDEN_ANGLE_RADIANS * f32::from(id.0));
        let place = world.map.navmesh.nearest(position + Look::level(angle).right() * PARTY_RADIUS_M);
        let on_floor = place.and_then(|place| Walker::settle(&world.map.solid, place));
        world.spawn_player(id, Spawn { position: on_floor.unwrap_or(position), yaw });
    }

    fn step(&mut self, world: &mut World, effects: &mut Vec<Effect>) -> Option<Outcome> {
        if world.living_players().next().is_none() {
            return Some(Outcome::Lost);
        }
        self.revives.step(world, effects);
        self.respawn_unhelped_players(world);
        let tuning = world.setup.tuning.assault;
        if world.now >= Tick(tuning.rally_ticks.into()) && world.squad.last_contact.is_none() {
            // A party that has stayed unnoticed for this long is given away.
            world.squad.alert(self.base.position, f32::INFINITY, self.base.position, world.now);
        }
        world.squad.rally(tuning.rally_ticks, world.now);
        let has_room = world.squad.living().count() < tuning.max_living_guards.into();
        match self.phase {
            WavePhase::Break { until } if world.now >= until => self.begin_wave(world),
            WavePhase::Fight { to_come: to_come @ 1.., next_spawn }
                if world.now >= next_spawn && has_room =>
            {
                self.spawn_next_guard(world, to_come);
            }
            WavePhase::Fight { .. } if self.guards_left(world) == 0 && self.wave == tuning.waves => {
                return Some(Outcome::Won);
            }
            WavePhase::Fight { .. } if self.guards_left(world) == 0 => self.end_wave(world),
            WavePhase::Break { .. } | WavePhase::Fight { .. } => {}
        }
        None
    }

    fn status(&self, world: &World, id: PlayerId) -> Status {
        let tuning = &world.setup.tuning.assault;
        Status {
            respawn_at: respawn_at(world, id, tuning.respawn_ticks),
            revive_percent: self.revives.percent(world, id),
            wave: self.wave,
            guards_left: self.guards_left(world),
            next_wave_at: if let WavePhase::Break { until } = self.phase { until } else { Tick(0) },
            ..Status::default()
        }
    }

    /// Half of the score is for how far the party has got, and half is for the player's own part in that.
    fn campaign_score(&self, world: &World, player: &Player) -> f32 {
        let cleared = self.wave.saturating_sub(u8::from(self.guards_left(world) > 0));
        let progress = f32::from(cleared) / f32::from(world.setup.tuning.assault.waves);
        progress * (1.0 + share_of_best(world, player)) / 2.0
    }
}

/// The number of players that waves are sized for, which is at least one. Idle players do not count, so that
/// the others need not fight their share.
fn party_size(world: &World) -> u32 {
    world.players.values().filter(|player| !player.is_idle).count().max(1) as u32
}

/// The mean distance between two spawns. Unlike a map's bounds, it takes no account of scenery. Of very many
/// spawns only a sample is measured, since this runs in a tick.
fn map_size_m(markers: &Markers) -> f32 {
    const MAX_MEASURED: usize = 64;
    let stride = markers.all_spawns().count().div_ceil(MAX_MEASURED);
    let sample = || markers.all_spawns().step_by(stride);
    let distances = sample().flat_map(|a| sample().map(|b| a.position.distance(b.position)));
    distances.sum::<f32>() / sample().count().pow(2) as f32
}

//! Assault and survival: the players fight together through waves of guards, and revive each other.

use sortie_core::{Outcome, PlayerId, Rng, Tick};
use sortie_map::Spawn;

use super::party_spawn::spawn_with_party;
use super::revives::Revives;
use super::{Referee, dead_players, due_to_respawn, respawn_at, share_of_best};
use crate::director::spots::Spots;
use crate::director::{Director, Focus, Purpose};
use crate::objectives::{Assignment, BossFight, ObjectiveKind, Plan, SiteFinder};
use crate::player::Player;
use crate::world::World;
use crate::{Effect, Mission, Objective, Rules, Status};

/// The progress of an objective is announced once in this many ticks.
const ANNOUNCE_EVERY_TICKS: u32 = 20;
/// How long the boss takes to fall.
const BOSS_FALL_TICKS: u32 = 150;
/// This key separates the referee's random numbers from the world's.
const REFEREE_KEY: u64 = 2;

pub(super) struct Assault {
    /// Where the party starts.
    base: Spawn,
    /// The number of the wave, from 1. It is 0 before the first.
    wave: u32,
    phase: WavePhase,
    /// The objective as the party is told it.
    announced: Option<Objective>,
    plan: Plan,
    director: Director,
    spots: Spots,
    sites: SiteFinder,
    revives: Revives,
    rng: Rng,
}

enum WavePhase {
    Break {
        until: Tick,
    },
    Assigned(Assignment),
    Boss(Box<BossFight>),
    /// The wave ends with its last guard.
    Clearing,
    /// The round ends once the party has seen the boss fall.
    Won {
        ends_at: Tick,
    },
}

impl Assault {
    pub(super) fn new(world: &mut World) -> Self {
        let base = world.random_spawn();
        let mut rng = Rng::keyed(world.rng.clone().seed(), REFEREE_KEY);
        Self {
            base,
            wave: 0,
            phase: WavePhase::Break { until: Tick(1) },
            announced: None,
            plan: Plan::new(&mut rng),
            director: Director::new(rng.seed()),
            spots: Spots::new(&world.map, &mut rng),
            sites: SiteFinder::new(rng.seed()),
            revives: Revives::default(),
            rng,
        }
    }

    fn begin_wave(&mut self, world: &World) {
        self.wave += 1;
        let kind = self.plan.objective(&world.setup, self.wave);
        let (phase, purpose) = match (kind, Assignment::new(kind, world, &self.spots, &mut self.sites)) {
            (_, Some(assignment)) => (WavePhase::Assigned(assignment), Purpose::Hinder),
            (ObjectiveKind::Boss(number), None) => {
                (WavePhase::Boss(Box::new(BossFight::new(number))), Purpose::Escort)
            }
            (_, None) => (WavePhase::Clearing, Purpose::Fight),
        };
        self.director.begin_wave(world, self.wave, purpose);
        self.enter(phase);
    }

    /// Respawns the downed players, refills everyone's health and ammunition, grants a pick, and begins the break.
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
        self.director.end_wave(world.now);
        self.enter(WavePhase::Break { until: world.now + world.setup.tuning.assault.break_ticks.into() });
    }

    /// The guards fall with their boss, so that nobody is shot after winning.
    fn win(&mut self, world: &mut World) {
        for guard in world.squad.guards.iter_mut().filter(|guard| guard.is_alive()) {
            guard.die_of_a_fall(world.now);
        }
        self.director.end_wave(world.now);
        self.enter(WavePhase::Won { ends_at: world.now + BOSS_FALL_TICKS });
    }

    fn mop_up(&mut self, world: &World) {
        self.director.mop_up(world.now);
        self.enter(WavePhase::Clearing);
    }

    fn enter(&mut self, phase: WavePhase) {
        self.phase = phase;
        self.announced = self.objective();
    }

    fn step_wave(&mut self, world: &mut World, effects: &mut Vec<Effect>) {
        match &mut self.phase {
            WavePhase::Break { until } if world.now >= *until => self.begin_wave(world),
            // The last of the work is announced before the objective is withdrawn.
            WavePhase::Assigned(assignment) if assignment.is_done() => self.mop_up(world),
            WavePhase::Assigned(assignment) => {
                assignment.step(world, &self.spots, &mut self.sites);
                let is_cargo = matches!(self.announced, Some(Objective::Carry { .. }));
                if is_cargo || assignment.is_done() || world.now.0.is_multiple_of(ANNOUNCE_EVERY_TICKS) {
                    self.announced = Some(assignment.objective());
                }
            }
            WavePhase::Boss(fight) if fight.is_won(world) => match world.setup.rules {
                Rules::Survival => self.mop_up(world),
                _ => self.win(world),
            },
            WavePhase::Boss(fight) => {
                fight.step(world, &self.spots, &mut self.rng, effects);
                if fight.take_call_for_help() {
                    self.director.reinforce(world);
                }
                self.announced = self.objective();
            }
            WavePhase::Clearing if self.director.is_wave_cleared(world) => self.end_wave(world),
            WavePhase::Break { .. } | WavePhase::Clearing | WavePhase::Won { .. } => {}
        }
    }

    fn objective(&self) -> Option<Objective> {
        match &self.phase {
            WavePhase::Assigned(assignment) => Some(assignment.objective()),
            WavePhase::Boss(fight) => fight.state().map(Objective::Boss),
            WavePhase::Clearing => Some(Objective::Clear),
            WavePhase::Break { .. } | WavePhase::Won { .. } => None,
        }
    }

    fn assignment(&self) -> Option<&Assignment> {
        if let WavePhase::Assigned(assignment) = &self.phase { Some(assignment) } else { None }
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
}

impl Referee for Assault {
    fn spawn_player(&mut self, world: &mut World, id: PlayerId) {
        spawn_with_party(world, id, self.base);
    }

    fn release(&mut self, _: &mut World, id: PlayerId, _: &mut Vec<Effect>) {
        if let WavePhase::Assigned(assignment) = &mut self.phase {
            assignment.release(id);
        }
    }

    fn step(&mut self, world: &mut World, effects: &mut Vec<Effect>) -> Option<Outcome> {
        if let WavePhase::Won { ends_at } = self.phase {
            return (world.now >= ends_at).then_some(Outcome::Won);
        }
        if world.living_players().next().is_none() {
            return Some(Outcome::Lost);
        }
        self.revives.step(world, effects);
        self.respawn_unhelped_players(world);
        self.step_wave(world, effects);
        let focus = self.assignment().map_or(Focus::default(), |it| it.focus(world));
        self.director.step(world, &self.spots, focus, effects);
        None
    }

    fn status(&self, world: &World, id: PlayerId) -> Status {
        Status {
            respawn_at: respawn_at(world, id, world.setup.tuning.assault.respawn_ticks),
            revive_percent: self.revives.percent(world, id),
            wave: self.wave.min(u8::MAX.into()) as u8,
            guards_left: self.director.guards_to_come().saturating_add(world.squad.living().count() as u16),
            next_wave_at: if let WavePhase::Break { until } = self.phase { until } else { Tick(0) },
            ..Status::default()
        }
    }

    fn mission(&self, _: &World) -> Mission {
        let drops = self.director.drops().to_vec();
        Mission { pace: self.director.pace(), objective: self.announced.clone(), drops }
    }

    fn cargo_carrier(&self) -> Option<PlayerId> {
        self.assignment()?.carrier()
    }

    /// Half of the score is for how far the party has got, and half is for the player's own part in that.
    fn campaign_score(&self, world: &World, player: &Player) -> f32 {
        let is_fighting = !matches!(self.phase, WavePhase::Break { .. } | WavePhase::Won { .. });
        let cleared = self.wave - u32::from(is_fighting);
        let progress = (cleared as f32 / f32::from(world.setup.tuning.assault.waves)).min(1.0);
        progress * (1.0 + share_of_best(world, player)) / 2.0
    }
}

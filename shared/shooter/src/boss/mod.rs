//! The boss, whose body is a guard: its phases, and its cycle of stalking, warning, attacking and standing open.
//!
//! Between attacks the body chases and fires as any guard does. For the rest of the cycle, the boss holds it.

mod armour;
mod attacks;
mod senses;
#[cfg(test)]
mod tests;

pub(crate) use armour::Surface;
use attacks::Lane;
use glam::Vec3;
use senses::BossSenses;
use sortie_core::{PlayerId, TICK_HZ, TICK_S, Tick};
use sortie_map::Spawn;

use crate::budget::BOSS_LANES;
use crate::guards::{Guard, Hold};
use crate::world::World;
use crate::{BossAttack, BossState, Effect, GuardKind, Look, Stance, Tell};

/// A boss that finds no attack to make tries again after this long.
const RETRY_TICKS: u32 = 10;
/// A boss that has nobody in sight sets out for the last place that it knows of this often.
const HUNT_EVERY_TICKS: u32 = TICK_HZ;

/// One boss, from its spawn to its death.
pub(crate) struct Boss {
    /// The number of its body among the guards.
    number: u16,
    /// Its full health, before any factor.
    unscaled_health: u16,
    phase: u8,
    action: Action,
    senses: BossSenses,
    /// The attack that it made last, or is making.
    last_attack: Option<Move>,
    /// How long it has known of a player without attacking.
    thwarted_ticks: u32,
    /// The new phases for which the referee has not yet been asked for help.
    calls_for_help: u8,
}

enum Action {
    Stalking { until: Tick },
    Warning { tell: Tell, lane: Option<Lane> },
    Charging { tell: Tell, lane: Lane, struck: Vec<PlayerId> },
    StandingOpen { until: Tick },
    Dead,
}

/// The kinds of attack, in the order in which the phases add them.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Move {
    Slam,
    Barrage,
    Charge,
}

impl Boss {
    /// Puts a boss on the map, with that many times a warden's health. There is none if the round is full of
    /// guards.
    pub(crate) fn spawn(world: &mut World, spawn: Spawn, health_factor: f32) -> Option<Self> {
        let number = world.squad.free_number(world.now)?;
        let unscaled_health = world.spawn_guard(number, GuardKind::Warden, spawn).scale_health(health_factor);
        Some(Self {
            number,
            unscaled_health,
            phase: 1,
            action: Action::Stalking { until: world.now },
            senses: BossSenses::default(),
            last_attack: None,
            thwarted_ticks: 0,
            calls_for_help: 0,
        })
    }

    /// Advances by a tick, after the world has. The boss hears the shots that `effects` holds from that step.
    pub(crate) fn step(&mut self, world: &mut World, effects: &mut Vec<Effect>) {
        if self.is_dead(world) {
            self.action = Action::Dead;
            return;
        }
        self.update_phase(world);
        self.senses.update(self.body(world), world, effects);
        let now = world.now;
        self.action = match std::mem::replace(&mut self.action, Action::Dead) {
            Action::Stalking { until } => self.stalk(until, world),
            Action::Warning { tell, lane } if now >= tell.lands_at => self.land(tell, lane, world, effects),
            Action::Warning { tell, lane: None } => {
                self.face_nearest(world);
                Action::Warning { tell, lane: None }
            }
            Action::Charging { tell, lane, struck } => self.charge(tell, lane, struck, world, effects),
            Action::StandingOpen { until } if now >= until => {
                self.body_mut(world).set_hold(None);
                Action::Stalking { until: now + self.hastened(world.setup.tuning.boss.pause_ticks, world) }
            }
            unchanged => unchanged,
        };
    }

    /// Changes the factor on its health, as the party has changed. The share that it has lost stays lost.
    pub(crate) fn rescale(&self, world: &mut World, health_factor: f32) {
        if !self.is_dead(world) {
            self.body_mut(world).set_worth((f32::from(self.unscaled_health) * health_factor).ceil());
        }
    }

    /// Whether it is between attacks.
    pub(crate) fn is_stalking(&self) -> bool {
        matches!(self.action, Action::Stalking { .. })
    }

    /// What the party is told. The tell of a charge stays for as long as the boss runs.
    pub(crate) fn state(&self) -> BossState {
        let tell = match self.action {
            Action::Warning { tell, .. } | Action::Charging { tell, .. } => Some(tell),
            Action::Stalking { .. } | Action::StandingOpen { .. } | Action::Dead => None,
        };
        BossState { guard: self.number, phase: self.phase, tell }
    }

    /// Whether the boss has been killed. It stays so when another guard takes its number.
    pub(crate) fn is_dead(&self, world: &World) -> bool {
        let body = self.body(world);
        matches!(self.action, Action::Dead) || !body.is_alive() || body.kind != GuardKind::Warden
    }

    /// Returns true once for each phase that has begun after the first.
    pub(crate) fn take_call_for_help(&mut self) -> bool {
        let is_calling = self.calls_for_help > 0;
        self.calls_for_help -= u8::from(is_calling);
        is_calling
    }

    fn body<'a>(&self, world: &'a World) -> &'a Guard {
        &world.squad.guards[usize::from(self.number)]
    }

    fn body_mut<'a>(&self, world: &'a mut World) -> &'a mut Guard {
        &mut world.squad.guards[usize::from(self.number)]
    }

    /// Begins the phase that the boss's health has come to. No phase comes back.
    fn update_phase(&mut self, world: &World) {
        let lost_percent = 100 - u32::from(self.body(world).body(self.number).health_percent);
        let phase = (1 + lost_percent * u32::from(BossState::PHASES) / 100) as u8;
        if phase > self.phase {
            self.calls_for_help += phase - self.phase;
            self.phase = phase;
            self.last_attack = None;
        }
    }

    /// A time of the first phase, as it is in the present one.
    fn hastened(&self, ticks: u16, world: &World) -> u32 {
        let factor = world.setup.tuning.boss.haste_factor;
        (1..self.phase).fold(f32::from(ticks), |ticks, _| ticks * factor) as u32
    }

    /// Goes after the players, and begins a tell once the pause is over and there is an attack to make.
    fn stalk(&mut self, until: Tick, world: &mut World) -> Action {
        let now = world.now;
        let Some(latest) = self.senses.latest() else { return Action::Stalking { until } };
        self.thwarted_ticks += 1;
        if now.0.is_multiple_of(HUNT_EVERY_TICKS) {
            self.body_mut(world).investigate(latest, now);
        }
        if now < until || self.body(world).is_on_link() {
            return Action::Stalking { until };
        }
        let Some((kind, attack, lane)) = self.choose_attack(world) else {
            return Action::Stalking { until: now + RETRY_TICKS };
        };
        self.last_attack = Some(kind);
        self.thwarted_ticks = 0;
        let tuning = &world.setup.tuning;
        let run_ticks = (attack.escape_m() / tuning.player.run_mps / TICK_S).ceil() as u32;
        let lands_at = now + run_ticks + self.hastened(tuning.boss.warning_ticks, world);
        let body = self.body_mut(world);
        let yaw = lane.as_ref().map_or(body.look.yaw, Lane::yaw);
        body.set_hold(Some(Hold { feet: body.feet, yaw, stance: Stance::empty() }));
        Action::Warning { tell: Tell { attack, since: now, lands_at }, lane }
    }

    /// The first attack that can be made. A phase opens with the one that it adds, and then they take turns.
    fn choose_attack(&self, world: &mut World) -> Option<(Move, BossAttack, Option<Lane>)> {
        let tuning = world.setup.tuning.boss;
        let feet = self.body(world).feet;
        let mut targets: Vec<Vec3> = self.senses.places().collect();
        // The farthest come first, as they are the ones that a slam never reaches.
        targets.sort_by(|a, b| b.distance(feet).total_cmp(&a.distance(feet)));
        let mut moves = [Move::Slam, Move::Barrage, Move::Charge][..usize::from(self.phase)].to_vec();
        moves.reverse();
        let turn = moves.iter().position(|&kind| Some(kind) == self.last_attack).map_or(0, |last| last + 1);
        moves.rotate_left(turn);
        if self.thwarted_ticks >= tuning.patience_ticks.into() {
            moves.push(Move::Barrage);
        }
        moves.into_iter().find_map(|kind| match kind {
            Move::Slam => Some((kind, attacks::slam(feet, &targets, &tuning)?, None)),
            Move::Barrage => {
                Some((kind, attacks::barrage(&targets, &world.map, &tuning, &mut world.rng)?, None))
            }
            Move::Charge => {
                let mut nearest = targets.iter().rev().take(BOSS_LANES);
                let lane = nearest.find_map(|&target| Lane::toward(feet, target, &world.map, &tuning))?;
                Some((kind, lane.attack, Some(lane)))
            }
        })
    }

    /// Keeps the armour toward the nearest player, so that only a second one gets at the core during a tell.
    fn face_nearest(&self, world: &mut World) {
        let body = self.body_mut(world);
        let feet = body.feet;
        if let Some(place) = self.senses.places().min_by(|a, b| a.distance(feet).total_cmp(&b.distance(feet)))
        {
            body.set_hold(Some(Hold { feet, yaw: Look::along(place - feet).yaw, stance: Stance::empty() }));
        }
    }

    /// Ends a tell. A slam or a barrage strikes at once, and a charge sets off.
    fn land(&self, tell: Tell, lane: Option<Lane>, world: &mut World, effects: &mut Vec<Effect>) -> Action {
        let tuning = world.setup.tuning.boss;
        effects.push(Effect::BossAttack(tell.attack));
        if let Some(lane) = lane {
            return Action::Charging { tell, lane, struck: Vec::new() };
        }
        let (zones, damage) = match &tell.attack {
            BossAttack::Slam(zone) => (std::slice::from_ref(zone), tuning.slam_damage),
            BossAttack::Barrage(zones) => (&zones[..], tuning.shell_damage),
            BossAttack::Charge { .. } => (&[][..], 0),
        };
        let victims = world.living_players().filter_map(|(id, player)| {
            Some((id, zones.iter().find(|zone| zone.contains(player.feet()))?.centre.get()))
        });
        for (id, centre) in victims.collect::<Vec<_>>() {
            world.hurt_by_boss(self.number, id, damage, centre, effects);
        }
        self.stand_open(self.body(world).feet, tuning.open_ticks, world)
    }

    /// Runs on down the lane, and strikes each player in it once, as it comes to them.
    fn charge(
        &self,
        tell: Tell,
        lane: Lane,
        mut struck: Vec<PlayerId>,
        world: &mut World,
        effects: &mut Vec<Effect>,
    ) -> Action {
        let tuning = world.setup.tuning.boss;
        let run_m = world.now.since(tell.lands_at) as f32 * TICK_S * tuning.charge_mps;
        let feet = lane.after(run_m);
        let reach = attacks::zone(feet, tuning.charge_m);
        let victims = world.living_players().filter(|(id, player)| {
            reach.contains(player.feet()) && tell.attack.covers(player.feet()) && !struck.contains(id)
        });
        for id in victims.map(|(id, _)| id).collect::<Vec<_>>() {
            struck.push(id);
            world.hurt_by_boss(self.number, id, tuning.charge_damage, feet, effects);
        }
        if run_m >= lane.length_m() {
            let ticks = if lane.ends_at_wall { tuning.stunned_ticks } else { tuning.open_ticks };
            return self.stand_open(feet, ticks, world);
        }
        self.body_mut(world).set_hold(Some(Hold { feet, yaw: lane.yaw(), stance: Stance::SPRINTING }));
        Action::Charging { tell, lane, struck }
    }

    fn stand_open(&self, feet: Vec3, ticks: u16, world: &mut World) -> Action {
        let body = self.body_mut(world);
        body.set_hold(Some(Hold { feet, yaw: body.look.yaw, stance: Stance::EXPOSED }));
        Action::StandingOpen { until: world.now + ticks.into() }
    }
}

//! How a player's input becomes a velocity: running, sprinting, crouching, sliding, jumping, mantling, jump pads
//! and crawling.

use glam::Vec3;
use sortie_core::{Fine, PressCounter, TICK_S, Tick, record};
use sortie_map::{Ledge, Walker};

use super::StepContext;
use crate::{ClientTuning, Intent, Look, Upgrade, Upgrades};

/// A jump that is pressed this much before landing still happens.
const EARLY_JUMP_TICKS: u32 = 6;
/// A jump that is pressed this much after running off an edge still happens.
const LATE_JUMP_TICKS: u32 = 6;
const MAX_FALL_MPS: f32 = 40.0;
/// A player sprints or mantles only while at least this share of their input points forward.
const MIN_FORWARD_SHARE: f32 = 0.5;
/// A crouch becomes a slide above the first share of the running speed, and a slide ends below the second.
const SLIDE_START_SHARE: f32 = 1.15;
const SLIDE_END_SHARE: f32 = 0.7;
/// A slide out of a sprint gains speed for this long.
const BOOST_TICKS: u32 = 8;
/// How hard a player can steer a slide, a flight from a jump pad, and one from a blast.
const SLIDE_STEERING_MPS2: f32 = 8.0;
const FLIGHT_STEERING_MPS2: f32 = 4.0;
const THROWN_STEERING_MPS2: f32 = 6.0;
/// A body that flies faster than a run loses only this much of its speed, unless the player pulls back.
const AIR_DRAG_MPS2: f32 = 1.5;
/// A downed player crawls at this share of the running speed.
const CRAWL_SHARE: f32 = 0.22;

/// The way in which a player moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Gait {
    /// The player stands, runs or jumps, upright and ready to fire.
    #[default]
    Running,
    /// The player runs faster, with the weapon lowered.
    Sprinting,
    /// The player is low and slow.
    Crouching,
    /// The player is low and fast, and can hardly steer.
    Sliding,
    /// The player climbs onto a ledge, with the weapon lowered.
    Mantling,
    /// A jump pad has thrown the player, who has not landed yet.
    Launched,
    /// A blast has thrown the player, or a wall has stopped their flight from a pad. They have not landed yet.
    Thrown,
}
record!(
    enum Gait {
        Running,
        Sprinting,
        Crouching,
        Sliding,
        Mantling,
        Launched,
        Thrown,
    }
);

impl Gait {
    /// Whether the body is kept low.
    pub fn is_low(self) -> bool {
        matches!(self, Self::Crouching | Self::Sliding)
    }

    pub(super) fn lowers_weapon(self) -> bool {
        matches!(self, Self::Sprinting | Self::Mantling)
    }
}

/// What a player's movement remembers from one tick to the next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Movement {
    pub(super) gait: Gait,
    /// The presses of the jump button that have been handled.
    jumps: PressCounter,
    /// A jump that was pressed in the air is buffered until this tick.
    wants_jump_until: Tick,
    /// A player who has run off an edge can still jump until this tick.
    can_jump_until: Tick,
    /// When the latest slide out of a sprint stops gaining speed, or 0 if there has been none.
    boost_until: Tick,
    /// The ledge of the latest mantle.
    ledge: Fine,
    /// Whether the jump jets have been used since the body last stood on something.
    pub(super) has_fired_jets: bool,
}
record!(Movement { gait, jumps, wants_jump_until, can_jump_until, boost_until, ledge, has_fired_jets });

impl Movement {
    /// Moves a living player's body by one tick. `is_attacking` slows it, and ends a sprint.
    pub(super) fn step(
        &mut self,
        body: &mut Walker,
        is_attacking: bool,
        upgrades: Upgrades,
        context: &StepContext,
    ) {
        if self.jumps.take(context.intent.jumps) {
            self.wants_jump_until = context.tick + EARLY_JUMP_TICKS;
        }
        self.choose_gait(body, is_attacking, context);
        if self.gait == Gait::Mantling {
            return self.climb(body, context);
        }
        self.accelerate(body, is_attacking, upgrades, context);
        self.jump(body, context);
        if upgrades.has(Upgrade::JumpJets) {
            self.fire_jets(body, context);
        }
        self.take_pad(body, context);
        let before = *body;
        fall_and_advance(body, context);
        if before.grounded && !body.grounded && before.velocity.y <= 0.0 {
            self.can_jump_until = context.tick + 1 + LATE_JUMP_TICKS;
        }
        if self.gait == Gait::Launched && body.grounded {
            // A long flight would otherwise end in a skid far past its target. A crouch turns it into a slide.
            let top_mps = if context.intent.crouching {
                context.tuning.slide_mps()
            } else {
                context.tuning.player.run_mps
            };
            body.velocity = body.velocity.clamp_length_max(top_mps);
        } else if self.gait == Gait::Launched && level_speed_mps(body) < level_speed_mps(&before) / 2.0 {
            // A player whom a wall has stopped must be able to steer, or they could fall back onto the pad for ever.
            self.gait = Gait::Thrown;
        }
        if self.gait == Gait::Sliding && before.grounded && body.grounded {
            slide_on_slope(body, before.feet.y - body.feet.y, context.tuning);
        }
    }

    /// Moves a dead player's body, which flies on until it lands, and then comes to rest. A downed player crawls
    /// from there, but never over an edge.
    pub(super) fn step_dead(&mut self, body: &mut Walker, context: &StepContext) {
        self.gait = Gait::Running;
        let before = *body;
        if body.grounded {
            let crawl_mps = if context.can_crawl { context.tuning.player.run_mps * CRAWL_SHARE } else { 0.0 };
            run(body, wish_direction(context) * crawl_mps, context.tuning);
        }
        fall_and_advance(body, context);
        if context.can_crawl && before.grounded && !body.grounded {
            *body = Walker { velocity: Vec3::ZERO, ..before };
        }
    }

    /// Forgets everything but the presses that have been handled.
    pub(super) fn reset(&mut self) {
        *self = Self { jumps: self.jumps, ..Self::default() };
    }

    pub(super) fn discard_presses(&mut self, intent: &Intent) {
        self.jumps = intent.jumps;
    }

    /// Takes note that a blast has thrown the body.
    pub(super) fn throw(&mut self) {
        self.gait = Gait::Thrown;
        self.can_jump_until = Tick(0);
    }

    /// The height of the ledge that the player is climbing, if they are.
    pub(super) fn ledge_y(&self) -> Option<f32> {
        (self.gait == Gait::Mantling).then(|| self.ledge.get().y)
    }

    /// Whether a slide out of a sprint would gain speed at that tick.
    pub(super) fn can_boost(&self, tick: Tick, tuning: &ClientTuning) -> bool {
        self.boost_until == Tick(0) || tick >= self.boost_until + tuning.movement.slide_rest_ticks.into()
    }

    fn choose_gait(&mut self, body: &Walker, is_attacking: bool, context: &StepContext) {
        let StepContext { intent, tuning, .. } = context;
        let is_pushing_forward = intent.run().y >= MIN_FORWARD_SHARE;
        if self.gait != Gait::Mantling
            && is_pushing_forward
            && let Some(Ledge(top)) = find_ledge(body, context)
        {
            self.ledge = Fine::new(top);
            self.gait = Gait::Mantling;
        }
        let speed_share = level_speed_mps(body) / tuning.player.run_mps;
        let wants_sprint = intent.sprinting && is_pushing_forward && !is_attacking;
        self.gait = match self.gait {
            Gait::Mantling => Gait::Mantling,
            gait @ (Gait::Launched | Gait::Thrown) if !body.grounded => gait,
            Gait::Sliding if intent.crouching && speed_share >= SLIDE_END_SHARE => Gait::Sliding,
            gait if intent.crouching && body.grounded && speed_share >= SLIDE_START_SHARE => {
                if gait == Gait::Sprinting && self.can_boost(context.tick, tuning) {
                    self.boost_until = context.tick + BOOST_TICKS;
                }
                Gait::Sliding
            }
            _ if intent.crouching && body.grounded => Gait::Crouching,
            gait if wants_sprint && (body.grounded || gait == Gait::Sprinting) => Gait::Sprinting,
            _ => Gait::Running,
        };
    }

    fn accelerate(&self, body: &mut Walker, is_attacking: bool, upgrades: Upgrades, context: &StepContext) {
        let tuning = context.tuning;
        let wish = wish_direction(context);
        let factor = match self.gait {
            Gait::Sliding if body.grounded => {
                return slide(body, wish, context.tick < self.boost_until, tuning);
            }
            Gait::Launched => return steer(body, wish, FLIGHT_STEERING_MPS2, 0.0),
            Gait::Thrown => return steer(body, wish, THROWN_STEERING_MPS2, tuning.player.run_mps),
            Gait::Sprinting => tuning.movement.sprint_factor,
            Gait::Crouching if is_attacking => tuning.movement.crouch_factor.min(tuning.player.firing_factor),
            Gait::Crouching => tuning.movement.crouch_factor,
            _ if is_attacking && upgrades.has(Upgrade::RunAndGun) => tuning.movement.sprint_factor,
            _ if is_attacking => tuning.player.firing_factor,
            _ => 1.0,
        };
        run(body, wish * (tuning.player.run_mps * factor), tuning);
    }

    fn jump(&mut self, body: &mut Walker, context: &StepContext) {
        if context.tick < self.wants_jump_until && (body.grounded || context.tick < self.can_jump_until) {
            body.velocity.y = context.tuning.player.jump_mps;
            self.wants_jump_until = Tick(0);
            self.can_jump_until = Tick(0);
            if self.gait.is_low() {
                self.gait = Gait::Running;
            }
        }
    }

    /// Turns a press that was no use for a jump from the ground into one jump in the air.
    fn fire_jets(&mut self, body: &mut Walker, context: &StepContext) {
        if body.grounded {
            self.has_fired_jets = false;
        } else if context.tick < self.wants_jump_until && !self.has_fired_jets {
            body.velocity.y = body.velocity.y.max(context.tuning.player.jump_mps);
            self.wants_jump_until = Tick(0);
            self.has_fired_jets = true;
        }
    }

    fn take_pad(&mut self, body: &mut Walker, context: &StepContext) {
        if let Some(pad) = context.map.markers.pads.iter().find(|pad| pad.is_touched_by(body)) {
            body.velocity = pad.launch_velocity(body.feet, context.tuning.player.gravity_mps2);
            body.grounded = false;
            self.gait = Gait::Launched;
            self.can_jump_until = Tick(0);
        }
    }

    fn climb(&mut self, body: &mut Walker, context: &StepContext) {
        let ledge = Ledge(self.ledge.get());
        body.velocity = ledge.climbing_velocity(body.feet);
        body.advance(&context.map.solid, TICK_S);
        if ledge.is_climb_over(body) {
            body.velocity.y = 0.0;
            self.gait = Gait::Running;
        }
    }
}

fn level_speed_mps(body: &Walker) -> f32 {
    body.velocity.with_y(0.0).length()
}

fn find_ledge(body: &Walker, StepContext { intent, tuning, map, .. }: &StepContext) -> Option<Ledge> {
    let facing = Look::level(intent.yaw).forward();
    Ledge::find(&map.solid, body, facing, tuning.movement.mantle_m, tuning.player.gravity_mps2)
}

/// The level velocity that the input asks for, as a share of full speed.
fn wish_direction(StepContext { intent, tuning, .. }: &StepContext) -> Vec3 {
    let facing = Look::level(intent.yaw);
    let run = intent.run();
    let forward = if run.y < 0.0 { run.y * tuning.player.backward_factor } else { run.y };
    facing.right() * run.x + facing.forward() * forward
}

/// Changes the level velocity toward `wish`. In the air, a body keeps the momentum that it has beyond a run.
fn run(body: &mut Walker, wish: Vec3, tuning: &ClientTuning) {
    let player = &tuning.player;
    let control = if body.grounded { 1.0 } else { player.air_factor };
    let old = body.velocity.with_y(0.0);
    let mut new = old.move_towards(wish, control * player.run_mps / f32::from(player.spin_up_ticks));
    let kept_mps = old.length() - AIR_DRAG_MPS2 * TICK_S;
    if !body.grounded && kept_mps > player.run_mps.max(new.length()) && wish.dot(old) >= 0.0 {
        new = new.normalize_or_zero() * kept_mps;
    }
    body.velocity = new.with_y(body.velocity.y);
}

/// Bends the level velocity toward `wish`, or brakes it. It adds speed only up to `top_mps`. With none, a player
/// who holds forward on a jump pad still lands on its target.
fn steer(body: &mut Walker, wish: Vec3, acceleration_mps2: f32, top_mps: f32) {
    let old = body.velocity.with_y(0.0);
    let new = (old + wish * acceleration_mps2 * TICK_S).clamp_length_max(old.length().max(top_mps));
    body.velocity = new.with_y(body.velocity.y);
}

fn slide(body: &mut Walker, wish: Vec3, is_boosted: bool, tuning: &ClientTuning) {
    steer(body, wish, SLIDE_STEERING_MPS2, 0.0);
    let (direction, speed_mps) = body.velocity.with_y(0.0).normalize_and_length();
    let speed_mps = if is_boosted {
        (speed_mps + tuning.acceleration_mps2() * TICK_S).min(tuning.slide_mps().max(speed_mps))
    } else {
        (speed_mps - tuning.movement.slide_friction_mps2 * TICK_S).max(0.0)
    };
    body.velocity = direction * speed_mps;
}

/// Turns the height that a slide has lost into speed, up to that of a fresh slide, or the other way round.
fn slide_on_slope(body: &mut Walker, drop_m: f32, tuning: &ClientTuning) {
    let speed_mps = body.velocity.length();
    let new_mps = (speed_mps * speed_mps + 2.0 * tuning.player.gravity_mps2 * drop_m).max(0.0).sqrt();
    body.velocity = body.velocity.normalize_or_zero() * new_mps.min(tuning.slide_mps().max(speed_mps));
}

fn fall_and_advance(body: &mut Walker, StepContext { tuning, map, .. }: &StepContext) {
    if !body.grounded {
        body.velocity.y = (body.velocity.y - tuning.player.gravity_mps2 * TICK_S).max(-MAX_FALL_MPS);
    }
    if body.velocity != Vec3::ZERO {
        body.advance(&map.solid, TICK_S);
    }
}

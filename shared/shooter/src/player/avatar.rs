//! A player's predicted state, and the one step function that the server and prediction both run.

use glam::Vec3;
use sortie_core::{Coarse, Fine, PlayerId, PressCounter, TICK_S, Tick, record};
use sortie_map::{Solid, Walker};

use crate::tuning::PlayerTuning;
use crate::{Arsenal, ClientTuning, Fighter, Gun, Height, Intent, Look, Shot, muzzle};

/// A jump that is pressed this much before landing still happens.
const EARLY_JUMP_TICKS: u32 = 6;
const MAX_FALL_MPS: f32 = 40.0;

/// Everything about a player that is predicted. An avatar collides only with the map, so its movement is
/// predicted exactly. Damage, pickups and respawns arrive in snapshots.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Avatar {
    /// A number that changes with each spawn.
    pub life: u8,
    /// The player is dead when this is 0.
    pub health: u8,
    /// The position of the feet.
    pub position: Fine,
    /// The velocity, in metres a second.
    pub velocity: Fine,
    /// Whether the player stands on something.
    pub grounded: bool,
    /// The player's weapons and ammunition.
    pub arsenal: Arsenal,
    /// The presses of the jump button that have been handled.
    jumps: PressCounter,
    /// A jump that was pressed in the air is buffered until this tick.
    wants_jump_until: Tick,
    /// How tall the player stands, which sets their hitbox.
    pub height: Height,
}
record!(Avatar { life, health, position, velocity, grounded, arsenal, jumps, wants_jump_until, height });

impl Avatar {
    /// Whether the player can act.
    pub fn is_alive(&self) -> bool {
        self.health > 0
    }

    /// Begins a new life.
    pub(crate) fn respawn(&mut self, feet: Vec3, tuning: &ClientTuning) {
        self.life = self.life.wrapping_add(1);
        self.health = tuning.player.health;
        self.position = Fine::new(feet);
        self.velocity = Fine::default();
        self.grounded = true;
        self.height = Height::STANDING;
        self.arsenal.reset(tuning);
    }

    /// Advances to `tick`. Returns the shot that the player fires in that tick, if any.
    pub fn step(
        &mut self,
        who: PlayerId,
        intent: &Intent,
        tick: Tick,
        tuning: &ClientTuning,
        solid: &Solid,
    ) -> Option<Shot> {
        let mut body =
            Walker { feet: self.position.get(), velocity: self.velocity.get(), grounded: self.grounded };
        if self.is_alive() {
            // Recovery counts as firing. Otherwise a player who clicks could fire at the full rate at a full
            // run.
            let is_firing = intent.firing || self.arsenal.is_recovering(tick);
            accelerate(&mut body, wish_velocity(intent, is_firing, &tuning.player), &tuning.player);
            self.jump(&mut body, intent, tick, &tuning.player);
        } else {
            accelerate(&mut body, Vec3::ZERO, &tuning.player);
            self.discard_presses(intent);
        }
        apply_gravity(&mut body, &tuning.player);
        self.move_and_slide(body, solid);
        self.shoot(who, intent, tick, tuning)
    }

    /// Marks all the presses in `intent` as handled, without acting on them.
    pub(crate) fn discard_presses(&mut self, intent: &Intent) {
        self.jumps = intent.jumps;
        self.arsenal.discard_presses(intent);
    }

    fn jump(&mut self, body: &mut Walker, intent: &Intent, tick: Tick, tuning: &PlayerTuning) {
        if self.jumps.take(intent.jumps) {
            self.wants_jump_until = tick + EARLY_JUMP_TICKS;
        }
        if body.grounded && tick < self.wants_jump_until {
            body.velocity.y = tuning.jump_mps;
            self.wants_jump_until = Tick(0);
        }
    }

    /// Moves through the map. The result is rounded to its wire form, so that a client replays its inputs
    /// from exactly the numbers that the server has.
    fn move_and_slide(&mut self, mut body: Walker, solid: &Solid) {
        if body.velocity != Vec3::ZERO {
            body.advance(solid, TICK_S);
        }
        self.position = Fine::new(body.feet);
        self.velocity = Fine::new(body.velocity);
        self.grounded = body.grounded;
    }

    fn shoot(&mut self, who: PlayerId, intent: &Intent, tick: Tick, tuning: &ClientTuning) -> Option<Shot> {
        if !self.is_alive() {
            return None;
        }
        let number = self.arsenal.step(intent, tick, tuning)?;
        Some(Shot {
            by: Fighter::Player(who),
            gun: Gun::Weapon(self.arsenal.held()),
            seed: number,
            origin: Coarse::new(muzzle(self.position.get(), intent.yaw)),
            aim: intent.aim(),
        })
    }
}

/// The horizontal velocity that the input asks for.
fn wish_velocity(intent: &Intent, is_firing: bool, tuning: &PlayerTuning) -> Vec3 {
    let facing = Look::level(intent.yaw);
    let run = intent.run();
    let forward = if run.y < 0.0 { run.y * tuning.backward_factor } else { run.y };
    let speed_mps = if is_firing { tuning.run_mps * tuning.firing_factor } else { tuning.run_mps };
    (facing.right() * run.x + facing.forward() * forward) * speed_mps
}

fn accelerate(body: &mut Walker, wish_velocity: Vec3, tuning: &PlayerTuning) {
    let control = if body.grounded { 1.0 } else { tuning.air_factor };
    let max_change = control * tuning.run_mps / f32::from(tuning.spin_up_ticks);
    body.velocity = body.velocity.move_towards(wish_velocity.with_y(body.velocity.y), max_change);
}

fn apply_gravity(body: &mut Walker, tuning: &PlayerTuning) {
    if !body.grounded {
        body.velocity.y = (body.velocity.y - tuning.gravity_mps2 * TICK_S).max(-MAX_FALL_MPS);
    }
}

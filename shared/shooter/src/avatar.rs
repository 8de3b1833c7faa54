//! A player's own body: the one step that serves the server and prediction alike.

use glam::Vec3;
use sortie_core::{Coarse, Fine, PlayerId, PressCounter, TICK_S, Tick, record};
use sortie_map::{Solid, Walker};

use crate::tuning::PlayerRow;
use crate::{Arsenal, Fighter, Gun, Intent, Look, Shot, Tuning, muzzle};

/// A jump pressed this much before landing still happens.
const EARLY_JUMP_TICKS: u32 = 6;
const MAX_FALL_MPS: f32 = 40.0;

/// All that is predicted of a player. It collides with the map alone, so prediction is exact.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Avatar {
    /// Changes with each spawn.
    pub life: u8,
    /// Dead at 0.
    pub health: u8,
    /// The feet.
    pub position: Fine,
    /// In metres a second.
    pub velocity: Fine,
    /// Whether it stands on something.
    pub grounded: bool,
    /// What it carries.
    pub arsenal: Arsenal,
    jumps: PressCounter,
    wants_jump_until: Tick,
}
record!(Avatar { life, health, position, velocity, grounded, arsenal, jumps, wants_jump_until });

impl Avatar {
    /// Whether it can act.
    pub fn is_alive(&self) -> bool {
        self.health > 0
    }

    /// Begins a new life.
    pub(crate) fn respawn(&mut self, feet: Vec3, tuning: &Tuning) {
        self.life = self.life.wrapping_add(1);
        self.health = tuning.player.health;
        (self.position, self.velocity, self.grounded) = (Fine::new(feet), Fine::default(), true);
        self.arsenal.reissue(tuning);
    }

    /// Advances to `tick`, and returns the shot that it fires then.
    pub fn step(
        &mut self,
        who: PlayerId,
        intent: &Intent,
        tick: Tick,
        tuning: &Tuning,
        solid: &Solid,
    ) -> Option<Shot> {
        let mut body =
            Walker { feet: self.position.get(), velocity: self.velocity.get(), grounded: self.grounded };
        if self.is_alive() {
            // Or clicking would fire as fast as holding the trigger, and at a full run.
            let is_firing = intent.firing || self.arsenal.is_recovering(tick);
            run(&mut body, wished_velocity(intent, is_firing, &tuning.player), &tuning.player);
            self.jump(&mut body, intent, tick, &tuning.player);
        } else {
            run(&mut body, Vec3::ZERO, &tuning.player);
            self.ignore(intent);
        }
        fall(&mut body, &tuning.player);
        self.travel(body, solid);
        self.shoot(who, intent, tick, tuning)
    }

    /// Takes the presses so far as handled.
    pub(crate) fn ignore(&mut self, intent: &Intent) {
        self.jumps = intent.jumps;
        self.arsenal.ignore(intent);
    }

    fn jump(&mut self, body: &mut Walker, intent: &Intent, tick: Tick, row: &PlayerRow) {
        if self.jumps.take(intent.jumps) {
            self.wants_jump_until = tick + EARLY_JUMP_TICKS;
        }
        if body.grounded && tick < self.wants_jump_until {
            (body.velocity.y, self.wants_jump_until) = (row.jump_mps, Tick(0));
        }
    }

    /// The result is rounded to its wire form, so a client replays from the server's very numbers.
    fn travel(&mut self, mut body: Walker, solid: &Solid) {
        if body.velocity != Vec3::ZERO {
            body.advance(solid, TICK_S);
        }
        (self.position, self.velocity, self.grounded) =
            (Fine::new(body.feet), Fine::new(body.velocity), body.grounded);
    }

    fn shoot(&mut self, who: PlayerId, intent: &Intent, tick: Tick, tuning: &Tuning) -> Option<Shot> {
        let number = self.is_alive().then(|| self.arsenal.step(intent, tick, tuning))??;
        Some(Shot {
            by: Fighter::Player(who),
            gun: Gun::Weapon(self.arsenal.held()),
            seed: number,
            origin: Coarse::new(muzzle(self.position.get(), intent.yaw)),
            aim: intent.aim(),
        })
    }
}

fn wished_velocity(intent: &Intent, is_firing: bool, row: &PlayerRow) -> Vec3 {
    let (facing, run) = (Look::level(intent.yaw), intent.run());
    let forward = if run.y < 0.0 { run.y * row.backward_factor } else { run.y };
    let speed = if is_firing { row.run_mps * row.firing_factor } else { row.run_mps };
    (facing.right() * run.x + facing.forward() * forward) * speed
}

fn run(body: &mut Walker, wished: Vec3, row: &PlayerRow) {
    let grip = if body.grounded { 1.0 } else { row.air_factor };
    let change = grip * row.run_mps / f32::from(row.spin_up_ticks);
    body.velocity = body.velocity.move_towards(wished.with_y(body.velocity.y), change);
}

fn fall(body: &mut Walker, row: &PlayerRow) {
    if !body.grounded {
        body.velocity.y = (body.velocity.y - row.gravity_mps2 * TICK_S).max(-MAX_FALL_MPS);
    }
}

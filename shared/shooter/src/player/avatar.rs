//! A player's predicted state, and the one step function that the server and prediction both run.

use glam::Vec3;
use sortie_core::{Coarse, Fine, PlayerId, Tick, record};
use sortie_map::{Map, Walker};

use super::hands::HandResult;
use super::movement::Movement;
use super::upgrades::UpgradeTimers;
use crate::combat::Pose;
use crate::explosives::{BlastSphere, Explosive, Launch};
use crate::{
    Arsenal, ClientTuning, Fighter, Gait, Gun, HandAction, Hands, Height, Intent, Shot, Shoulder, Upgrades,
    Weapon, muzzle,
};

/// However many blasts throw a body, it goes no faster than this.
const MAX_THROWN_MPS: f32 = 25.0;

/// Everything about a player that is predicted. An avatar collides only with the map, so its movement is
/// predicted exactly. Damage, pickups, respawns and the push of any blast but their own rocket's arrive in
/// snapshots.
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
    movement: Movement,
    /// How tall the player stands, which sets their hitbox.
    pub height: Height,
    /// The side on which the player holds the weapon.
    pub shoulder: Shoulder,
    /// The player's grenades, and their strike.
    pub hands: Hands,
    /// The damage that armour can still absorb.
    pub armour: u8,
    /// When the player's overdrive ends, or 0 if they have none.
    pub overdrive_until: Tick,
    /// The upgrades that the player has picked.
    pub upgrades: Upgrades,
    pub(super) timers: UpgradeTimers,
    /// The player's latest grenade and latest rocket, from which their client predicts the flights.
    pub(crate) grenade: Launch,
    pub(crate) rocket: Launch,
}
record!(Avatar {
    life,
    health,
    position,
    velocity,
    grounded,
    arsenal,
    movement,
    height,
    shoulder,
    hands,
    armour,
    overdrive_until,
    upgrades,
    timers,
    grenade,
    rocket
});

/// What an avatar reads as it steps.
#[derive(Clone, Copy)]
pub(crate) struct StepContext<'a> {
    pub(crate) intent: &'a Intent,
    pub(crate) tick: Tick,
    pub(crate) tuning: &'a ClientTuning,
    pub(crate) map: &'a Map,
    /// Whether a player with no health is downed and can crawl, rather than dead.
    pub(crate) can_crawl: bool,
}

/// An attack that a player makes in a tick.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Attack {
    /// A weapon fires. The launcher's rocket is then in [`Avatar::rocket`].
    Shot(Shot),
    /// A grenade leaves the hand. It is then in [`Avatar::grenade`].
    Throw,
    /// A strike lands.
    Strike,
}

impl Avatar {
    /// Whether the player can act.
    pub fn is_alive(&self) -> bool {
        self.health > 0
    }

    /// The way in which the player moves.
    pub fn gait(&self) -> Gait {
        self.movement.gait
    }

    /// Whether the player has the power-up.
    pub fn has_overdrive(&self) -> bool {
        self.overdrive_until != Tick(0)
    }

    /// Whether a slide out of a sprint would gain speed at that tick.
    pub fn can_boost_slide(&self, tick: Tick, tuning: &ClientTuning) -> bool {
        self.movement.can_boost(tick, tuning)
    }

    /// The point at which the player's bullets would leave, with that input.
    pub fn muzzle(&self, intent: &Intent) -> Vec3 {
        muzzle(self.position.get(), intent.yaw, self.height, intent.shoulder)
    }

    /// The part that a kill cam shows: the body, its health and the weapon in hand.
    pub(crate) fn outward(&self) -> Self {
        let Self {
            life,
            health,
            position,
            velocity,
            grounded,
            height,
            shoulder,
            armour,
            overdrive_until,
            ..
        } = *self;
        let mut movement = Movement::default();
        movement.gait = self.gait();
        Self {
            life,
            health,
            position,
            velocity,
            grounded,
            arsenal: self.arsenal.held_only(),
            movement,
            height,
            shoulder,
            hands: self.hands.action_only(),
            armour,
            overdrive_until,
            ..Self::default()
        }
    }

    /// Whether the player has used their jump jets since they last stood on something.
    pub(crate) fn has_fired_jets(&self) -> bool {
        self.movement.has_fired_jets
    }

    /// The height of the ledge that the player is climbing, if they are.
    pub(crate) fn ledge_y(&self) -> Option<f32> {
        self.movement.ledge_y()
    }

    pub(crate) fn body(&self) -> Walker {
        Walker { feet: self.position.get(), velocity: self.velocity.get(), grounded: self.grounded }
    }

    pub(crate) fn pose(&self) -> Pose {
        Pose::new(self.position.get(), self.height)
    }

    /// Begins a new life.
    pub(crate) fn respawn(&mut self, feet: Vec3, tuning: &ClientTuning) {
        self.life = self.life.wrapping_add(1);
        self.health = tuning.player.health;
        self.set_body(Walker { feet, velocity: Vec3::ZERO, grounded: true });
        self.height = Height::STANDING;
        self.armour = 0;
        self.overdrive_until = Tick(0);
        self.timers = UpgradeTimers::default();
        self.arsenal.reset(tuning);
        self.movement.reset();
        self.hands.reset(tuning);
    }

    /// Advances by one tick. Returns the attack that the player makes in that tick, if any.
    pub(crate) fn step(&mut self, who: PlayerId, context: &StepContext) -> Option<Attack> {
        if !self.is_alive() || context.tick >= self.overdrive_until {
            self.overdrive_until = Tick(0);
        }
        let earlier_gait = self.gait();
        self.move_body(context);
        if self.is_alive() {
            self.step_upgrades(earlier_gait, context);
        }
        let attack = self.use_hands(context).or(self.shoot(who, context).map(Attack::Shot));
        self.feel_own_rocket(context);
        attack
    }

    /// Marks all the presses in `intent` as handled, without acting on them.
    pub(crate) fn discard_presses(&mut self, intent: &Intent) {
        self.movement.discard_presses(intent);
        self.arsenal.discard_presses(intent);
        self.hands.discard_presses(intent);
    }

    /// Takes away a grenade that is cooking, and forgets the grenade and the rocket in flight.
    pub(crate) fn disarm(&mut self) {
        self.hands.empty();
        self.grenade = Launch::default();
        self.rocket = Launch::default();
    }

    /// Adds a blast's push to the velocity.
    pub(crate) fn push(&mut self, change_mps: Vec3) {
        let mut body = self.body();
        body.velocity =
            (body.velocity + change_mps).clamp_length_max(MAX_THROWN_MPS.max(body.velocity.length()));
        body.grounded = false;
        self.set_body(body);
        self.movement.throw();
    }

    fn move_body(&mut self, context: &StepContext) {
        let mut body = self.body();
        if self.is_alive() {
            // Recovery counts as attacking. Otherwise a player who clicks could fire at the full rate at a full
            // run.
            let is_attacking = self.arsenal.is_in_use(context.intent, context.tick)
                || self.hands.action() != HandAction::Free;
            self.movement.step(&mut body, is_attacking, self.upgrades, context);
            self.shoulder = context.intent.shoulder;
        } else {
            self.movement.step_dead(&mut body, context);
            self.discard_presses(context.intent);
        }
        self.height =
            self.height.step_toward(if self.gait().is_low() { Height::CROUCHED } else { Height::STANDING });
        self.set_body(body);
    }

    /// Rounds the body to its wire form, so that a client replays its inputs from exactly the numbers that the
    /// server has.
    fn set_body(&mut self, body: Walker) {
        self.position = Fine::new(body.feet);
        self.velocity = Fine::new(body.velocity);
        self.grounded = body.grounded;
    }

    fn use_hands(&mut self, context: &StepContext) -> Option<Attack> {
        let result = if self.is_alive() {
            self.hands.step(self.gait() != Gait::Mantling, context)
        } else {
            self.hands.step_dead(context)
        };
        self.grenade = match result? {
            HandResult::Strike => return Some(Attack::Strike),
            HandResult::Throw { explodes_at } => Launch::throw(self, explodes_at, context),
            HandResult::Drop { explodes_at } => Launch::drop(self, context.tick, explodes_at),
        };
        Some(Attack::Throw)
    }

    fn shoot(&mut self, who: PlayerId, context: &StepContext) -> Option<Shot> {
        let StepContext { intent, tick, tuning, .. } = *context;
        if !self.is_alive() {
            return None;
        }
        if self.gait().lowers_weapon() {
            self.arsenal.lower();
        } else {
            self.arsenal.raise(tick, tuning);
        }
        if self.hands.action() != HandAction::Free {
            self.arsenal.step_put_aside(intent, tick, tuning);
            return None;
        }
        let was_ready_at = self.arsenal.ready_at();
        let number = self.arsenal.step(intent, tick, tuning)?;
        self.spin_up(was_ready_at, context);
        let shot = Shot {
            by: Fighter::Player(who),
            gun: Gun::Weapon(self.arsenal.held()),
            seed: number,
            origin: Coarse::new(self.muzzle(intent)),
            aim: intent.aim(),
        };
        if self.arsenal.held() == Weapon::Launcher {
            self.rocket = Launch::rocket(shot, context);
        }
        Some(shot)
    }

    /// Throws the player with their own rocket's blast, if it has flown to its end. That makes a rocket jump
    /// predicted. The server cuts the flight short if the rocket hits something that moves.
    fn feel_own_rocket(&mut self, StepContext { tick, tuning, map, .. }: &StepContext) {
        if self.rocket.ends_at != *tick {
            return;
        }
        let centre = self.rocket.rocket_end(tuning, &map.solid);
        let blast = BlastSphere::new(centre, tuning.blast(Explosive::Rocket));
        if let Some(exposure) = blast.exposure_of(self.pose(), 1.0, &map.solid)
            && exposure.throws()
        {
            self.push(exposure.push_mps);
        }
    }
}

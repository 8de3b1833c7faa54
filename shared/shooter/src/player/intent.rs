//! A player's input. Every control scheme and every bot produces this same message.

use glam::{Vec2, Vec3};
use sortie_core::{Angle, Input, PressCounter, record};

use crate::{Look, Shoulder, Weapon};

/// A player's input for one tick. All of it is whole numbers with no invalid values, so a modified
/// client has no NaN or overlong vector to send.
///
/// The default stands in for a player's input until their first arrives, so it asks for nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Intent {
    /// The movement to the right and forward, in 127ths of full speed.
    run: [i8; 2],
    /// The way the body faces.
    pub yaw: Angle,
    /// The direction of fire from the muzzle: its yaw relative to the body's, and its pitch.
    aim: [Angle; 2],
    /// Whether the trigger is held.
    pub firing: bool,
    /// Counts the pulls of the trigger.
    pub triggers: PressCounter,
    /// Counts the presses of the jump button.
    pub jumps: PressCounter,
    /// Counts the presses of the reload button.
    pub reloads: PressCounter,
    /// The weapon to hold, counted from 1. Any other number keeps the one in hand.
    weapon: u8,
    /// Whether the player wants to sprint. They do while they move forward, and neither attack nor crouch.
    pub sprinting: bool,
    /// Whether the player wants to crouch. At speed, that is a slide.
    pub crouching: bool,
    /// The side on which to hold the weapon.
    pub shoulder: Shoulder,
    /// Counts the presses of the melee button.
    pub strikes: PressCounter,
    /// Counts the presses of the grenade button. Each lights a fuse.
    pub throws: PressCounter,
    /// Whether the grenade button is still held. The grenade is thrown when it is not.
    pub cooking: bool,
}
record!(Intent {
    run,
    yaw,
    aim,
    firing,
    triggers,
    jumps,
    reloads,
    weapon,
    sprinting,
    crouching,
    shoulder,
    strikes,
    throws,
    cooking
});

impl Intent {
    /// An input that only faces along `yaw`, and aims `turn` further round and at that pitch.
    pub(crate) fn aiming(yaw: Angle, turn: Angle, pitch: Angle) -> Self {
        Self { yaw, aim: [turn, pitch], ..Self::default() }
    }

    /// Sets the movement: `right` and `forward` are each from −1 to 1.
    pub fn set_run(&mut self, right: f32, forward: f32) {
        self.run = [right, forward].map(|part| (part * 127.0).round() as i8);
    }

    /// Sets the direction in which bullets leave the muzzle. Set [`Self::yaw`] first.
    pub fn set_aim(&mut self, direction: Vec3) {
        let look = Look::along(direction);
        self.aim = [Angle(look.yaw.0.wrapping_sub(self.yaw.0)), look.pitch];
    }

    /// The direction in which bullets leave the muzzle.
    pub fn aim(&self) -> Look {
        Look { yaw: Angle(self.yaw.0.wrapping_add(self.aim[0].0)), pitch: self.aim[1] }
    }

    /// Sets the weapon to hold, if it is owned.
    pub fn set_weapon(&mut self, weapon: Weapon) {
        self.weapon = weapon as u8 + 1;
    }

    /// Whether nothing has been set. The angles of such an input are not where anyone chose to look.
    pub fn is_blank(&self) -> bool {
        *self == Self::default()
    }

    pub(crate) fn weapon(&self) -> Option<Weapon> {
        Weapon::ALL.get(usize::from(self.weapon.checked_sub(1)?)).copied()
    }

    /// The movement to the right and forward. Its length is at most 1, so a diagonal is no faster.
    pub(crate) fn run(&self) -> Vec2 {
        Vec2::from_array(self.run.map(|part| f32::from(part) / 127.0)).clamp_length_max(1.0)
    }
}

impl Input for Intent {
    fn released(self) -> Self {
        Self { run: [0; 2], firing: false, sprinting: false, crouching: false, cooking: false, ..self }
    }
}

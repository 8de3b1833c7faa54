//! Which effects raise dust, and which shake the view.

use bevy::prelude::*;
use sortie_crypt::{Board, Crypt, Death, Effect};

use super::MOTE;
use crate::camera::Shake;
use crate::crypt::aftermath::Landed;
use crate::crypt::{Step, centre};
use crate::particles::{Emitter, Spray};
use crate::round::{GameEffect, Round};

const SHAKE_S: f32 = 0.2;
const BUMP: Shake = Shake { strength: 0.07, seconds: SHAKE_S };
const BLOW: Shake = Shake { strength: 0.18, seconds: SHAKE_S };
const CHEST_M: f32 = 0.5;
const DUST: Spray = Spray {
    colour: Color::srgba(0.9, 0.85, 0.78, 0.35),
    size_m: 0.26,
    spread_m: 0.24,
    speed_mps: 1.0,
    drift_mps: vec3(0.0, 0.6, 0.0),
    seconds: 0.45,
    ..Spray::STILL
};
const CHIP: Spray = Spray {
    colour: Color::srgb(0.8, 0.7, 0.52),
    size_m: 0.14,
    spread_m: 0.25,
    speed_mps: 3.0,
    drift_mps: vec3(0.0, 2.0, 0.0),
    gravity_mps2: 9.0,
    seconds: 0.7,
    ..Spray::STILL
};
const SPARK: Spray = Spray {
    colour: Color::linear_rgb(4.0, 2.4, 0.7),
    is_shard: true,
    size_m: 0.14,
    speed_mps: 5.0,
    drift_mps: vec3(0.0, 1.7, 0.0),
    gravity_mps2: 7.0,
    seconds: 0.35,
    ..Spray::STILL
};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, (at_start, on_landing).in_set(Step::Pose));
}

fn place_of(hero: u8, board: &Board) -> Vec3 {
    centre(board.heroes()[usize::from(hero)].cell)
}

fn at_start(
    mut happened: MessageReader<GameEffect<Crypt>>,
    (mut emitter, mut shakes): (Emitter, MessageWriter<Shake>),
) {
    for happened in happened.read() {
        match happened.effect {
            Effect::Stepped { from, .. } => emitter.burst(DUST, centre(from), 7),
            Effect::Blocked { .. } => {
                shakes.write(BUMP);
            }
            _ => {}
        }
    }
}

fn on_landing(
    round: Res<Round<Crypt>>,
    mut landed: MessageReader<Landed>,
    (mut emitter, mut shakes): (Emitter, MessageWriter<Shake>),
) {
    let board = round.replica.board();
    for &Landed(effect) in landed.read() {
        if matches!(effect, Effect::Attacked { .. } | Effect::Collapsed(_) | Effect::Died { .. }) {
            shakes.write(BLOW);
        }
        match effect {
            Effect::Attacked { target, .. } => {
                emitter.burst(SPARK, centre(target).with_y(CHEST_M), 12);
                emitter.burst(CHIP, centre(target).with_y(CHEST_M), 8);
            }
            Effect::Died { hero, death: Death::Spikes | Death::Skeleton(_) } => {
                emitter.burst(SPARK, place_of(hero, board).with_y(CHEST_M), 14);
            }
            Effect::Cracked(cell) => emitter.burst(CHIP, centre(cell), 4),
            Effect::Collapsed(cell) => emitter.burst(CHIP, centre(cell), 10),
            Effect::DoorOpened => emitter.burst(DUST, centre(board.level().door()).with_y(CHEST_M), 12),
            Effect::Exited { hero } => emitter.burst(MOTE, place_of(hero, board), 24),
            Effect::Restarted { .. } => {
                board.heroes().iter().for_each(|hero| emitter.burst(DUST, centre(hero.cell), 10));
            }
            _ => {}
        }
    }
}

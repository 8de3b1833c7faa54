//! The particles and camera shake that the crypt's effects cause.

use bevy::prelude::*;
use sortie_crypt::{Board, Crypt, Death, Effect};

use super::MOTE;
use crate::camera::Shake;
use crate::crypt::delayed_board::DelayedEffect;
use crate::crypt::{CryptSystems, cell_centre};
use crate::particles::{Emitter, ParticleKind, ParticleShape};
use crate::round::{GameEffect, Round};

const SHAKE_S: f32 = 0.2;
const BUMP_SHAKE: Shake = Shake { strength: 0.07, seconds: SHAKE_S };
const IMPACT_SHAKE: Shake = Shake { strength: 0.18, seconds: SHAKE_S };
const CHEST_M: f32 = 0.5;
const DUST: ParticleKind = ParticleKind {
    colour: Color::srgba(0.9, 0.85, 0.78, 0.35),
    size_m: 0.26,
    spread_m: 0.24,
    speed_mps: 1.0,
    drift_mps: vec3(0.0, 0.6, 0.0),
    lifetime_s: 0.45,
    ..ParticleKind::SOLID
};
const CHIP: ParticleKind = ParticleKind {
    colour: Color::srgb(0.8, 0.7, 0.52),
    size_m: 0.14,
    spread_m: 0.25,
    speed_mps: 3.0,
    drift_mps: vec3(0.0, 2.0, 0.0),
    gravity_mps2: 9.0,
    lifetime_s: 0.7,
    ..ParticleKind::SOLID
};
const SPARK: ParticleKind = ParticleKind {
    colour: Color::linear_rgb(4.0, 2.4, 0.7),
    shape: ParticleShape::Shard,
    size_m: 0.14,
    speed_mps: 5.0,
    drift_mps: vec3(0.0, 1.7, 0.0),
    gravity_mps2: 7.0,
    lifetime_s: 0.35,
    ..ParticleKind::SOLID
};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, (on_action_start, on_action_landed).in_set(CryptSystems::Scene));
}

fn hero_position(hero: u8, board: &Board) -> Vec3 {
    board.heroes().get(usize::from(hero)).map_or(Vec3::ZERO, |hero| cell_centre(hero.cell))
}

fn on_action_start(
    mut game_effects: MessageReader<GameEffect<Crypt>>,
    mut emitter: Emitter,
    mut shakes: MessageWriter<Shake>,
) {
    for message in game_effects.read() {
        match message.effect {
            Effect::Stepped { from, .. } => emitter.burst(DUST, cell_centre(from), 7),
            Effect::Blocked { .. } => {
                shakes.write(BUMP_SHAKE);
            }
            _ => {}
        }
    }
}

fn on_action_landed(
    round: Res<Round<Crypt>>,
    mut delayed_effects: MessageReader<DelayedEffect>,
    mut emitter: Emitter,
    mut shakes: MessageWriter<Shake>,
) {
    let board = round.replica.board();
    for &DelayedEffect(effect) in delayed_effects.read() {
        if matches!(effect, Effect::Attacked { .. } | Effect::Collapsed(_) | Effect::Died { .. }) {
            shakes.write(IMPACT_SHAKE);
        }
        match effect {
            Effect::Attacked { target, .. } => {
                emitter.burst(SPARK, cell_centre(target).with_y(CHEST_M), 12);
                emitter.burst(CHIP, cell_centre(target).with_y(CHEST_M), 8);
            }
            Effect::Died { hero, death: Death::Spikes | Death::Skeleton(_) } => {
                emitter.burst(SPARK, hero_position(hero, board).with_y(CHEST_M), 14);
            }
            Effect::Cracked(cell) => emitter.burst(CHIP, cell_centre(cell), 4),
            Effect::Collapsed(cell) => emitter.burst(CHIP, cell_centre(cell), 10),
            Effect::DoorOpened => emitter.burst(DUST, cell_centre(board.level().door()).with_y(CHEST_M), 12),
            Effect::Exited { hero } => emitter.burst(MOTE, hero_position(hero, board), 24),
            Effect::Restarted { .. } => {
                for hero in board.heroes() {
                    emitter.burst(DUST, cell_centre(hero.cell), 10);
                }
            }
            _ => {}
        }
    }
}

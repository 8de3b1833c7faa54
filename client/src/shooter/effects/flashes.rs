//! The flash at a barrel, and the jolt of firing and of being hit.

use bevy::prelude::*;
use sortie_shooter::{Effect, Fighter, Gun, Shot, Weapon};

use super::{FRIENDLY_FIRE, HOSTILE_FIRE};
use crate::camera::Shake;
use crate::round::{reset, to_bevy};
use crate::settings::Settings;
use crate::shooter::cast::{Actor, Side};
use crate::shooter::cues::Cue;
use crate::shooter::glow::{Brush, Shape};
use crate::shooter::{Fight, GAME, Step};

const FLASH_S: f32 = 0.06;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(GAME), reset::<Flashes>).add_systems(Update, (flash, jolt).in_set(Step::Draw));
}

/// Each shot that still flashes, and for how much longer.
#[derive(Resource, Default)]
struct Flashes(Vec<(Shot, f32)>);

/// How hard a gun kicks, where a rifle is 1.
fn kick(gun: Gun) -> f32 {
    match gun {
        Gun::Weapon(Weapon::Rifle) | Gun::Guard(_) => 1.0,
        Gun::Weapon(Weapon::Shotgun) => 3.5,
        Gun::Weapon(Weapon::Marksman) => 2.8,
    }
}

fn flash(
    (time, settings, mut flashes): (Res<Time>, Res<Settings>, ResMut<Flashes>),
    mut cues: MessageReader<Cue>,
    actors: Query<&Actor>,
    mut brush: Brush,
) {
    for cue in cues.read() {
        if let Effect::Shot(shot) = cue.effect {
            flashes.0.retain(|(older, _)| older.by != shot.by);
            flashes.0.push((shot, FLASH_S));
        }
    }
    flashes.0.retain_mut(|(shot, left_s)| {
        let Some(actor) = actors.iter().find(|it| it.who == shot.by && !it.is_concealed) else {
            return false;
        };
        let colour = if actor.side == Side::Enemy { HOSTILE_FIRE } else { FRIENDLY_FIRE };
        let size_m = 0.7 * kick(shot.gun).powf(0.3) * (0.5 + 0.5 * *left_s / FLASH_S);
        let (barrel, ahead) = (actor.barrel(), to_bevy(shot.aim.forward()) * size_m);
        if settings.reduce_flashes {
            brush.dot(Shape::Orb, colour.with_alpha(0.35), barrel, 0.3, 0.0);
        } else {
            brush.dot(Shape::Star, colour, barrel + ahead * 0.2, size_m, f32::from(shot.seed) * 2.4);
            brush.streak(colour, barrel, barrel + ahead, 0.35 * size_m);
            brush.mat(Shape::Orb, colour.with_alpha(0.05), barrel.with_y(actor.feet.y), 3.5 * size_m);
        }
        *left_s -= time.delta_secs();
        *left_s > 0.0
    });
}

fn jolt(fight: Res<Fight>, mut cues: MessageReader<Cue>, mut shakes: MessageWriter<Shake>) {
    let me = Fighter::Player(fight.replica.me);
    shakes.write_batch(cues.read().filter_map(|cue| match cue.effect {
        Effect::Shot(shot) if shot.by == me => {
            Some(Shake { strength: 0.09 * kick(shot.gun), seconds: 0.08 + 0.04 * kick(shot.gun) })
        }
        Effect::Hit { victim, .. } if victim == me => Some(Shake { strength: 0.45, seconds: 0.25 }),
        Effect::Kill { victim, .. } if victim == me => Some(Shake { strength: 0.9, seconds: 0.5 }),
        _ => None,
    }));
}

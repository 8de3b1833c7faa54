//! Muzzle flashes, and the camera shake from firing and from being hit.

use bevy::prelude::*;
use sortie_shooter::{Cause, Effect, Fighter, GuardKind, Gun, Shot, Weapon};

use super::{BITE, fire_colour};
use crate::camera::Shake;
use crate::round::to_bevy;
use crate::settings::Settings;
use crate::shooter::actors::Actor;
use crate::shooter::billboards::{BillboardShape, Billboards};
use crate::shooter::cuts::reset_on_cut;
use crate::shooter::due_effects::DueEffect;
use crate::shooter::{ShooterRound, ShooterSystems};

const FLASH_S: f32 = 0.06;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(reset_on_cut::<MuzzleFlashes>);
    app.add_systems(Update, (draw_flashes, shake_camera).in_set(ShooterSystems::Draw));
}

/// Each shot whose flash is still showing, with the seconds that it has left.
#[derive(Resource, Default)]
struct MuzzleFlashes(Vec<(Shot, f32)>);

/// The strength of a gun's recoil, where a rifle's is 1.
fn recoil(gun: Gun) -> f32 {
    match gun {
        Gun::Guard(GuardKind::Sniper | GuardKind::Warden) => 6.0,
        Gun::Weapon(Weapon::Rifle) | Gun::Guard(_) => 1.0,
        Gun::Weapon(Weapon::Shotgun) => 3.5,
        Gun::Weapon(Weapon::Marksman) => 2.8,
        Gun::Weapon(Weapon::Launcher) => 4.5,
    }
}

fn draw_flashes(
    time: Res<Time>,
    settings: Res<Settings>,
    mut flashes: ResMut<MuzzleFlashes>,
    mut effects: MessageReader<DueEffect>,
    actors: Query<&Actor>,
    mut billboards: Billboards,
) {
    for due in effects.read() {
        if let Effect::Shot(shot) = due.effect
            && shot.gun != BITE
        {
            flashes.0.retain(|(older, _)| older.by != shot.by);
            flashes.0.push((shot, FLASH_S));
        }
    }
    flashes.0.retain_mut(|(shot, left_s)| {
        let Some(actor) = actors.iter().find(|actor| actor.who == shot.by && !actor.is_concealed) else {
            return false;
        };
        let colour = fire_colour(actor);
        let size_m = 0.7 * recoil(shot.gun).powf(0.3) * (0.5 + 0.5 * *left_s / FLASH_S);
        let barrel = actor.barrel();
        let ahead = to_bevy(shot.aim.forward()) * size_m;
        if settings.reduce_flashes {
            billboards.facing_camera(BillboardShape::Orb, colour.with_alpha(0.35), barrel, 0.3, 0.0);
        } else {
            billboards.facing_camera(
                BillboardShape::Star,
                colour,
                barrel + ahead * 0.2,
                size_m,
                f32::from(shot.seed) * 2.4,
            );
            billboards.streak(colour, barrel, barrel + ahead, 0.35 * size_m);
            billboards.on_ground(
                BillboardShape::Orb,
                colour.with_alpha(0.05),
                barrel.with_y(actor.feet.y),
                3.5 * size_m,
            );
        }
        *left_s -= time.delta_secs();
        *left_s > 0.0
    });
}

fn shake_camera(
    round: Res<ShooterRound>,
    mut effects: MessageReader<DueEffect>,
    mut shakes: MessageWriter<Shake>,
) {
    let me = Fighter::Player(round.replica.me);
    shakes.write_batch(effects.read().filter_map(|due| match due.effect {
        Effect::Shot(shot) if shot.by == me => {
            Some(Shake { strength: 0.09 * recoil(shot.gun), seconds: 0.08 + 0.04 * recoil(shot.gun) })
        }
        Effect::Hit { victim, .. } if victim == me => Some(Shake { strength: 0.45, seconds: 0.25 }),
        Effect::Hit { cause: Cause::Melee, .. } => Some(Shake { strength: 0.35, seconds: 0.15 }),
        Effect::Kill { victim, .. } if victim == me => Some(Shake { strength: 0.9, seconds: 0.5 }),
        _ => None,
    }));
}

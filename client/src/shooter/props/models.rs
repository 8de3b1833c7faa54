//! Gives props their models, turns them as they move, and draws the lights that warn of them.

use bevy::prelude::*;
use sortie_shooter::{BARREL_RADIUS_M, Explosive, GRENADE_RADIUS_M};

use super::Prop;
use crate::easing_clock::EasingClock;
use crate::model::Model;
use crate::settings::{Quality, Settings};
use crate::shading::Highlight;
use crate::shooter::actors::Side;
use crate::shooter::billboards::{BillboardShape, Billboards};
use crate::shooter::fuse::{draw_light, light_colour};
use crate::shooter::{ShooterRound, ShooterSystems};
use crate::theme::{GOLD, INK, ORANGE};

const FLAME: Color = Color::srgb(1.0, 0.7, 0.25);
/// A barrel that appears grows at this rate, per second, and one that burns swells to this size.
const GROWTH_RATE: f32 = 16.0;
const BURNING_SIZE: f32 = 1.15;
/// A grenade turns by this share of what a ball that rolls would, as it would otherwise be a blur in flight.
const SPIN_SHARE: f32 = 0.12;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(attach_model);
    app.add_systems(Update, (place_models, draw_lights).in_set(ShooterSystems::Draw));
}

fn attach_model(added: On<Add, Prop>, props: Query<&Prop>, mut commands: Commands) -> Result {
    let prop = props.get(added.entity)?;
    let (model, size) = match prop.explosive {
        Explosive::Grenade => ("grenade", 1.0),
        Explosive::Rocket => ("rocket", 1.0),
        Explosive::Barrel => ("barrel", 0.3),
    };
    let mut entity = commands.entity(added.entity);
    entity.insert((Model(model), Transform::from_translation(prop.position).with_scale(Vec3::splat(size))));
    if prop.explosive != Explosive::Barrel {
        entity.insert(Highlight::rim(GOLD));
    }
    Ok(())
}

fn place_models(easing: Res<EasingClock>, mut props: Query<(&Prop, &mut Transform)>) {
    for (prop, mut transform) in &mut props {
        let rolled = Vec3::Y.cross(prop.position - prop.previous);
        let rotation = match prop.explosive {
            Explosive::Rocket => Transform::IDENTITY.looking_to(prop.heading, Vec3::Y).rotation,
            Explosive::Grenade => {
                Quat::from_scaled_axis(rolled * SPIN_SHARE / GRENADE_RADIUS_M) * transform.rotation
            }
            // Only a barrel's axis is sent, so its roll about that axis is worked out from its travel.
            Explosive::Barrel => {
                let roll = Quat::from_axis_angle(prop.heading, rolled.dot(prop.heading) / BARREL_RADIUS_M);
                roll * Quat::from_rotation_arc(*transform.up(), prop.heading) * transform.rotation
            }
        };
        let mut size = transform.scale.x;
        size.smooth_nudge(&if prop.is_burning { BURNING_SIZE } else { 1.0 }, GROWTH_RATE, easing.delta_s);
        *transform = Transform {
            translation: prop.position,
            rotation: rotation.normalize(),
            scale: Vec3::splat(size),
        };
    }
}

fn draw_lights(
    round: Res<ShooterRound>,
    settings: Res<Settings>,
    props: Query<&Prop>,
    mut billboards: Billboards,
) {
    for prop in &props {
        let distance_m = billboards.camera_distance_m(prop.position);
        match prop.explosive {
            Explosive::Grenade => {
                let blink = prop.fuse.blink(round.fuse_s(), &settings);
                let colour = light_colour(prop.side);
                draw_light(prop.position, prop.side, blink, &mut billboards);
                if let Some(ground) = round.ground_under(prop.position, 1.0) {
                    billboards.on_ground(
                        BillboardShape::Ring,
                        colour.with_alpha(0.2 + 0.7 * blink),
                        ground,
                        1.9 - blink,
                    );
                }
            }
            Explosive::Rocket => {
                let exhaust = prop.position - prop.heading * 0.35;
                let colour = if prop.side == Side::Enemy { ORANGE } else { FLAME };
                billboards.facing_camera(
                    BillboardShape::Orb,
                    colour,
                    exhaust,
                    (0.03 * distance_m).max(0.7),
                    0.0,
                );
                billboards.streak(FLAME, exhaust, exhaust - prop.heading * prop.travelled_m.min(1.6), 0.3);
            }
            Explosive::Barrel if prop.is_burning => {
                let top = prop.position + Vec3::Y * 0.6;
                billboards.facing_camera(BillboardShape::Orb, FLAME.with_alpha(0.7), top, 2.2, 0.0);
            }
            Explosive::Barrel if settings.quality == Quality::Low && distance_m < 40.0 => {
                if let Some(ground) = round.ground_under(prop.position, 1.0) {
                    billboards.on_ground(BillboardShape::Puff, INK.with_alpha(0.7), ground, 1.5);
                }
            }
            Explosive::Barrel => {}
        }
    }
}

//! Attaches to each soldier what they hold and wear: a weapon, a grenade, armour, a flag and the power cell.

use std::f32::consts::FRAC_PI_2;

use bevy::prelude::*;
use sortie_core::Team;
use sortie_shooter::{Cargo, Fighter, Objective, Stance, Weapon};

use super::posture::Posture;
use crate::easing_clock::EasingClock;
use crate::model::{Model, Parts, Tint};
use crate::settings::Settings;
use crate::shooter::actors::Actor;
use crate::shooter::billboards::Billboards;
use crate::shooter::flags::{flag_model, team_colour};
use crate::shooter::fuse::draw_light;
use crate::shooter::{ShooterRound, ShooterSystems};

/// A piece of gear grows to its size at this rate, per second.
const GROWTH_RATE: f32 = 30.0;

pub(super) fn plugin(app: &mut App) {
    app.register_required_components::<Posture, Worn>();
    app.add_systems(
        Update,
        (attach_gear, place_gear, draw_grenade_lights).chain().in_set(ShooterSystems::Draw),
    );
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Gear {
    Weapon(Weapon),
    /// A cooking grenade, on the bone of that name.
    Grenade(&'static str),
    /// One of armour's plates, which faces that many quarter turns to the left of backward.
    Plate(u8),
    /// That team's flag.
    Flag(Team),
    PowerCell,
}

impl Gear {
    fn bone(self) -> &'static str {
        match self {
            Self::Weapon(_) => "weapon",
            Self::Grenade(bone) => bone,
            Self::Plate(_) | Self::Flag(_) | Self::PowerCell => "chest",
        }
    }

    /// Where the gear sits on its bone.
    fn place(self, posture: &Posture) -> Transform {
        match self {
            Self::Weapon(_) => Transform::IDENTITY,
            Self::Grenade(_) => Transform::from_xyz(0.0, -0.38, 0.0).with_scale(Vec3::splat(0.8)),
            Self::Plate(quarters) => {
                let (foot, size, tilt) = match quarters {
                    0 => (vec3(0.0, 0.02, 0.31), 0.72, 0.0),
                    2 => (vec3(0.0, 0.04, 0.19), 0.72, 0.05),
                    _ => (vec3(0.0, 0.17, 0.45), 0.62, -0.35),
                };
                let turn = Quat::from_rotation_y(f32::from(quarters) * FRAC_PI_2);
                let rotation = turn * Quat::from_rotation_x(tilt);
                Transform { translation: turn * foot, rotation, scale: vec3(size, size, 0.6 * size) }
            }
            // The flag is on the side away from the weapon, where it keeps out of its carrier's view.
            Self::Flag(_) => {
                let side = 2.0 * posture.mirror_share() - 1.0;
                Transform::from_xyz(0.25 * side, 0.0, 0.26).with_scale(Vec3::splat(0.6))
            }
            Self::PowerCell => Transform::from_xyz(0.0, 0.2, 0.43).with_scale(Vec3::splat(0.8)),
        }
    }
}

/// An actor's gear, with the entity of each piece.
#[derive(Component, Default)]
struct Worn(Vec<(Gear, Entity)>);

fn gear_of(actor: &Actor, posture: &Posture, round: &ShooterRound) -> Vec<Gear> {
    let mut gear = Vec::new();
    if actor.stance().contains(Stance::COOKING) {
        gear.push(Gear::Grenade(if posture.is_mirrored() { "forearm_r" } else { "forearm_l" }));
    }
    let Fighter::Player(player) = actor.who else { return gear };
    gear.push(Gear::Weapon(actor.body.from.weapon));
    if let Some(Objective::Carry { cargo, .. }) = round.replica.setup.mission.objective
        && cargo == Cargo::Carried(player)
    {
        gear.push(Gear::PowerCell);
    }
    if actor.stance().contains(Stance::ARMOURED) {
        gear.extend((0..4).map(Gear::Plate));
    }
    let is_carried =
        |&team: &Team| round.replica.flag(team).is_some_and(|flag| flag.carrier() == Some(player));
    gear.extend(Team::ALL.into_iter().filter(is_carried).map(Gear::Flag));
    gear
}

fn attach_gear(
    round: Res<ShooterRound>,
    mut actors: Query<(&Actor, &Posture, &Parts, &mut Worn)>,
    mut commands: Commands,
) {
    for (actor, posture, parts, mut worn) in &mut actors {
        let wanted = gear_of(actor, posture, &round);
        // A body appears with its gear at full size.
        let size = if worn.0.is_empty() && actor.kind().is_player() { 1.0 } else { 0.5 };
        for (_, entity) in worn.0.extract_if(.., |(gear, _)| !wanted.contains(gear)) {
            commands.entity(entity).despawn();
        }
        for gear in wanted {
            let is_worn = worn.0.iter().any(|&(other, _)| other == gear);
            let Some(&bone) = parts.get(gear.bone()).filter(|_| !is_worn) else { continue };
            let place = gear.place(posture);
            let mut entity = commands.spawn((place.with_scale(place.scale * size), ChildOf(bone)));
            match gear {
                Gear::Weapon(weapon) => entity.insert(Model(weapon_model(weapon))),
                Gear::Grenade(_) => entity.insert(Model("grenade")),
                Gear::Plate(_) => entity.insert(Model("armour")),
                Gear::PowerCell => entity.insert(Model("power_cell")),
                Gear::Flag(team) => entity.insert(flag_model(team_colour(team, &round))),
            };
            worn.0.push((gear, entity.id()));
        }
    }
}

fn place_gear(
    round: Res<ShooterRound>,
    easing: Res<EasingClock>,
    actors: Query<(&Posture, &Worn)>,
    mut pieces: Query<(&mut Transform, Option<&mut Tint>)>,
) {
    for (posture, worn) in &actors {
        for &(gear, entity) in &worn.0 {
            let Ok((mut transform, tint)) = pieces.get_mut(entity) else { continue };
            let place = gear.place(posture);
            transform.translation = place.translation;
            transform.scale.smooth_nudge(&place.scale, GROWTH_RATE, easing.delta_s);
            if let (Gear::Flag(team), Some(mut tint)) = (gear, tint) {
                tint.set_if_neq(Tint(team_colour(team, &round)));
            }
        }
    }
}

fn draw_grenade_lights(
    round: Res<ShooterRound>,
    settings: Res<Settings>,
    time: Res<Time>,
    actors: Query<(&Actor, &Worn)>,
    pieces: Query<&GlobalTransform, With<Parts>>,
    mut billboards: Billboards,
) {
    for (actor, worn) in actors.iter().filter(|(actor, _)| !actor.is_concealed) {
        let grenades = worn.0.iter().filter(|(gear, _)| matches!(gear, Gear::Grenade(_)));
        for grenade in pieces.iter_many(grenades.map(|(_, entity)| entity)) {
            // The grenade's place is a frame old.
            let place = grenade.translation() + actor.velocity * time.delta_secs();
            draw_light(place, actor.side, actor.fuse.blink(round.fuse_s(), &settings), &mut billboards);
        }
    }
}

fn weapon_model(weapon: Weapon) -> &'static str {
    match weapon {
        Weapon::Rifle => "rifle",
        Weapon::Shotgun => "shotgun",
        Weapon::Marksman => "marksman",
        Weapon::Launcher => "launcher",
    }
}

//! Colours each actor by how it stands toward the player, and makes enemies the first thing that the eye finds.
//!
//! Only a living enemy has an outline, so the difference between friend and enemy survives a grey picture. The
//! overdrive is the exception: everyone must see who has it.

use bevy::prelude::*;
use sortie_shooter::{Fighter, Stance};

use crate::camera::{Atmosphere, Viewpoint};
use crate::easing::ramp;
use crate::easing_clock::EasingClock;
use crate::model::Tint;
use crate::round::Room;
use crate::settings::Settings;
use crate::shading::{Highlight, ModelOutline};
use crate::shooter::actors::{Actor, ActorChange, ActorChanged, Side};
use crate::shooter::{ShooterRound, ShooterSystems};
use crate::theme::{INK, ORANGE, TEAL, VIOLET, WHITE};

/// An enemy glows brighter than a dim scene, and darker than a sunlit one. The sun's strength tells which it is.
const ENEMY_GLOWS: [Color; 2] = [Color::srgb(1.0, 0.45, 0.16), Color::srgb(0.8, 0.13, 0.04)];
const SUN_LUX: [f32; 2] = [2000.0, 3800.0];
const ENEMY_LINE: Color = Color::srgb(1.0, 0.8, 0.6);
const FRIEND_GLOW: Color = Color::srgb(0.55, 0.85, 0.9);
const OVERDRIVE_LINE: Color = Color::srgb(0.85, 0.58, 1.0);
/// An enemy's wash grows from the first value to the second between these distances, as its details get too small
/// to see.
const ENEMY_WASH: [f32; 2] = [0.04, 0.7];
const WASH_DISTANCES_M: [f32; 2] = [6.0, 28.0];
/// A wash changes in this many steps, so that a body's meshes are not updated in every frame.
const WASH_STEPS: f32 = 24.0;
/// A wounded enemy flashes for this long.
const FLASH_S: f32 = 0.1;
/// An outline may reach this far over the centre of a crouched head, which is just under the top of low cover.
const CROUCHED_HEADROOM_M: f32 = 0.22;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(attach_colours);
    app.add_systems(Update, (start_flashes, update_colours).chain().in_set(ShooterSystems::Draw));
}

/// The time that a body's flash from a wound has left.
#[derive(Component, Default)]
struct WoundFlash(f32);

fn attach_colours(added: On<Add, Actor>, actors: Query<&Actor>, mut commands: Commands) -> Result {
    let mut entity = commands.entity(added.entity);
    entity.insert((Tint(ORANGE), Highlight::rim(FRIEND_GLOW), WoundFlash::default()));
    if !actors.get(added.entity)?.is_swarmer() {
        entity.insert(ModelOutline::default());
    }
    Ok(())
}

fn start_flashes(
    settings: Res<Settings>,
    mut changes: MessageReader<ActorChanged>,
    mut flashes: Query<&mut WoundFlash>,
) {
    for changed in changes.read().filter(|changed| changed.change == ActorChange::Flinched) {
        if !settings.reduce_flashes
            && changed.actor.side == Side::Enemy
            && let Ok(mut flash) = flashes.get_mut(changed.entity)
        {
            flash.0 = FLASH_S;
        }
    }
}

type Colours<'a> = (&'a mut WoundFlash, &'a mut Tint, &'a mut Highlight, Option<&'a mut ModelOutline>);

fn update_colours(
    round: Res<ShooterRound>,
    room: Res<Room>,
    time: Res<Time>,
    easing: Res<EasingClock>,
    viewpoint: Res<Viewpoint>,
    atmosphere: Res<Atmosphere>,
    mut actors: Query<(&Actor, Colours)>,
) {
    let pulse = 0.5 + 0.5 * (time.elapsed_secs_wrapped() * 6.0).sin();
    let enemy_glow = enemy_glow(atmosphere.sun_lux);
    for (actor, (mut flash, mut tint, mut highlight, outline)) in &mut actors {
        tint.set_if_neq(Tint(match (actor.side, actor.who) {
            (Side::Enemy, _) | (_, Fighter::Guard(_)) => ORANGE,
            _ if round.rules().has_teams() => TEAL,
            (_, Fighter::Player(player)) => room.colour_of(player),
        }));
        let distance_m = viewpoint.transform.translation.distance(actor.feet);
        let Highlight { glow, wash } = highlight_of(actor, enemy_glow, distance_m, pulse);
        // The boss is under steady fire, and a full flash would hide its poses.
        let flash_share = flash.0 / FLASH_S * if actor.boss.is_some() { 0.25 } else { 1.0 };
        highlight.set_if_neq(Highlight {
            glow: glow.mix(&WHITE, flash_share),
            wash: (wash.lerp(0.7, flash_share) * WASH_STEPS).round() / WASH_STEPS,
        });
        if let Some(mut outline) = outline {
            outline.set_if_neq(outline_of(actor));
        }
        flash.0 = (flash.0 - easing.delta_s).max(0.0);
    }
}

fn enemy_glow(sun_lux: f32) -> Color {
    ENEMY_GLOWS[0].mix(&ENEMY_GLOWS[1], ramp(SUN_LUX[0], SUN_LUX[1], sun_lux))
}

/// `pulse` swings between 0 and 1.
fn highlight_of(actor: &Actor, enemy_glow: Color, distance_m: f32, pulse: f32) -> Highlight {
    // A larger body keeps its details further off.
    let far_share = ramp(WASH_DISTANCES_M[0], WASH_DISTANCES_M[1], distance_m / actor.scale.max(1.0).powi(2));
    let enemy_wash = ENEMY_WASH[0].lerp(ENEMY_WASH[1], far_share);
    let stance = actor.stance();
    match actor.side {
        // A dead enemy darkens, so that it does not draw the eye.
        Side::Enemy if !actor.is_alive() => {
            Highlight { glow: INK, wash: 0.6 * ramp(0.0, 0.6, actor.dead_for_s) }
        }
        Side::Enemy if actor.is_swarmer() && stance.contains(Stance::STRIKING) => {
            Highlight { glow: WHITE, wash: 0.45 }
        }
        Side::Enemy if stance.contains(Stance::PROTECTED) => {
            Highlight { glow: enemy_glow.mix(&WHITE, 0.6 * pulse), wash: enemy_wash.max(0.4) }
        }
        Side::Enemy if stance.contains(Stance::OVERDRIVE) => {
            Highlight { glow: enemy_glow.mix(&VIOLET, 0.7 * pulse), wash: enemy_wash.max(0.2) }
        }
        Side::Enemy => Highlight { glow: enemy_glow, wash: enemy_wash },
        _ if stance.contains(Stance::OVERDRIVE) => Highlight { glow: VIOLET, wash: 0.1 + 0.2 * pulse },
        _ if stance.contains(Stance::PROTECTED) => Highlight { glow: WHITE, wash: 0.03 + 0.1 * pulse },
        _ => Highlight::rim(FRIEND_GLOW),
    }
}

fn outline_of(actor: &Actor) -> ModelOutline {
    let colour = if actor.stance().contains(Stance::OVERDRIVE) {
        Some(OVERDRIVE_LINE)
    } else {
        (actor.side == Side::Enemy).then_some(ENEMY_LINE)
    };
    let is_crouched = actor.crouch_share() > 0.0;
    ModelOutline {
        colour: colour.filter(|_| actor.is_alive()),
        ceiling_m: if is_crouched { actor.head().y - actor.feet.y + CROUCHED_HEADROOM_M } else { f32::MAX },
    }
}

#[cfg(test)]
mod tests {
    use sortie_shooter::{Body, Height};

    use super::*;

    fn actor(side: Side, stance: Stance) -> Actor {
        let mut actor = Actor::enemy(0.0, Body { stance, ..default() });
        actor.side = side;
        actor
    }

    #[test]
    fn only_living_enemies_and_whoever_has_the_overdrive_are_outlined() {
        for (side, stance, colour) in [
            (Side::Enemy, Stance::empty(), Some(ENEMY_LINE)),
            (Side::Enemy, Stance::DEAD, None),
            (Side::Friend, Stance::ARMOURED, None),
            (Side::Me, Stance::PROTECTED, None),
            (Side::Friend, Stance::OVERDRIVE, Some(OVERDRIVE_LINE)),
            (Side::Enemy, Stance::OVERDRIVE, Some(OVERDRIVE_LINE)),
        ] {
            assert_eq!(outline_of(&actor(side, stance)).colour, colour, "{side:?} {stance:?}");
        }
    }

    #[test]
    fn a_crouched_enemys_outline_stays_under_low_cover() {
        let crouched = Actor::enemy(0.0, Body { height: Height::CROUCHED, ..default() });
        assert!((1.05..1.1).contains(&outline_of(&crouched).ceiling_m));
    }

    #[test]
    fn an_enemy_is_brighter_than_a_night_and_darker_than_a_day() {
        assert!(enemy_glow(900.0).luminance() > 10.0 * INK.luminance());
        assert!(enemy_glow(4600.0).luminance() < 0.2 * WHITE.luminance());
    }

    #[test]
    fn an_enemy_glows_more_the_farther_it_is() {
        let enemy = actor(Side::Enemy, Stance::empty());
        let washes = [2.0, 15.0, 30.0].map(|distance_m| highlight_of(&enemy, ORANGE, distance_m, 0.0).wash);
        assert!(washes[0] > 0.0 && washes.is_sorted_by(|near, far| near < far), "{washes:?}");
    }
}

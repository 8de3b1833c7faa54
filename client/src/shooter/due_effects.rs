//! Holds each effect back until the frame that should show it, and then sends it as a message.

use bevy::prelude::*;
use sortie_core::Tick;
use sortie_map::Supply;
use sortie_shooter::{Effect, Explosive, Fighter, Shooter};

use super::cuts::reset_on_cut;
use super::own_projectiles::{PredictedProjectiles, predict_projectiles};
use super::{ShooterRound, ShooterSystems};
use crate::easing_clock::EasingClock;
use crate::round::{GameEffect, to_bevy};

/// After the renderer has stalled, gunfire and blasts that are older than this are dropped, or they would all
/// go off at once.
const STALE_TICKS: f64 = 60.0;

pub(super) fn plugin(app: &mut App) {
    app.add_message::<DueEffect>();
    app.add_message::<PickupCollected>();
    app.add_message::<WaveBegan>();
    app.add_message::<Impact>();
    app.add_plugins((
        reset_on_cut::<PendingEffects>,
        reset_on_cut::<LastWave>,
        reset_on_cut::<PredictedProjectiles>,
    ));
    app.add_systems(
        Update,
        ((predict_projectiles, release_effects).chain(), detect_new_wave).in_set(ShooterSystems::Actors),
    );
}

/// An effect that should be shown in this frame.
#[derive(Message, Clone, Copy)]
pub(super) struct DueEffect {
    pub(super) tick: Tick,
    pub(super) effect: Effect,
}

/// The player took a pickup.
#[derive(Message, Clone, Copy)]
pub(super) struct PickupCollected {
    pub(super) supply: Supply,
    pub(super) place: Vec3,
}

/// A wave has begun.
#[derive(Message, Clone, Copy)]
pub(super) struct WaveBegan;

/// A tracer has reached a wall or a body.
#[derive(Message, Clone, Copy)]
pub(super) struct Impact {
    pub(super) place: Vec3,
    /// The direction that the bullet flew in.
    pub(super) direction: Vec3,
    pub(super) is_on_body: bool,
}

#[derive(Resource, Default)]
pub(super) struct PendingEffects(Vec<DueEffect>);

/// The number of the wave in the last frame.
#[derive(Resource, Default)]
struct LastWave(u8);

pub(super) fn release_effects(
    round: Res<ShooterRound>,
    mut pending: ResMut<PendingEffects>,
    mut projectiles: ResMut<PredictedProjectiles>,
    mut received: MessageReader<GameEffect<Shooter>>,
    mut effects: MessageWriter<DueEffect>,
    mut collected: MessageWriter<PickupCollected>,
) {
    for &GameEffect { tick, effect } in received.read() {
        if let Effect::Blast(blast) = effect
            && !round.is_watched()
            && !projectiles.confirm(&round.replica, &blast)
        {
            continue;
        }
        let is_personal =
            matches!(effect, Effect::Hit { .. } | Effect::Blocked { .. } | Effect::Collected(..));
        if is_personal && round.is_free_camera {
            continue;
        }
        let is_fleeting = matches!(
            effect,
            Effect::Shot(_) | Effect::Gunfire(_) | Effect::Hit { .. } | Effect::Blast(_) | Effect::Rumble(_)
        );
        if !is_fleeting || round.view.others_tick - f64::from(tick.0) < STALE_TICKS {
            pending.0.push(DueEffect { tick, effect });
        }
    }
    for due in pending.0.extract_if(.., |pending| is_due(pending, &round)) {
        if let Effect::Pickup(by, index) = due.effect
            && round.is_me(Fighter::Player(by))
            && let Some(&(supply, place)) = round.replica.map.markers.pickups.get(usize::from(index))
        {
            collected.write(PickupCollected { supply, place: to_bevy(place) });
        }
        if let Effect::Collected(_, supply) = due.effect {
            collected.write(PickupCollected { supply, place: to_bevy(round.own().avatar.position.get()) });
        }
        effects.write(due);
    }
}

/// Another player's shot waits until that player is drawn where they fired it, and the blast of an
/// interpolated prop until that prop is drawn where it explodes. Every other effect is due at once.
fn is_due(pending: &DueEffect, round: &ShooterRound) -> bool {
    let is_interpolated = match pending.effect {
        Effect::Shot(shot) => matches!(shot.by, Fighter::Player(by) if by != round.replica.me),
        Effect::Blast(blast) => {
            round.is_watched() || blast.explosive == Explosive::Barrel || !round.is_me(blast.by)
        }
        Effect::Gunfire(_) | Effect::Rumble(_) => true,
        _ => false,
    };
    !is_interpolated || f64::from(pending.tick.0) <= round.view.others_tick
}

fn detect_new_wave(
    round: Res<ShooterRound>,
    easing: Res<EasingClock>,
    mut last: ResMut<LastWave>,
    mut waves: MessageWriter<WaveBegan>,
) {
    let wave = round.own().status.wave;
    if wave > last.0 && !easing.has_jumped {
        waves.write(WaveBegan);
    }
    last.0 = wave;
}

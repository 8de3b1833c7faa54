//! Predicts the player's own grenades and rockets, so that they appear at once and explode on time.

use bevy::prelude::*;
use sortie_core::Tick;
use sortie_shooter::{Effect, OwnProjectiles};

use super::ShooterRound;
use super::due_effects::DueEffect;

#[derive(Resource, Default, Deref, DerefMut)]
pub(super) struct PredictedProjectiles(OwnProjectiles);

pub(super) fn predict_projectiles(
    round: Res<ShooterRound>,
    mut projectiles: ResMut<PredictedProjectiles>,
    mut effects: MessageWriter<DueEffect>,
) {
    // A watcher predicts nothing, and is sent the followed player's projectiles as anyone's.
    if round.is_watched() {
        return;
    }
    // The view lies that fraction of the way from the tick before the newest predicted state to that state.
    let tick = Tick((round.view.tick + 1.0 - f64::from(round.view.own.fraction)).round() as u32);
    let blasts = projectiles.update(&round.replica, &round.own().avatar, &round.view.others, tick);
    effects.write_batch(blasts.into_iter().map(|blast| DueEffect { tick, effect: Effect::Blast(blast) }));
}

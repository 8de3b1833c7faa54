//! Tells the kill cam whether the player is dead, what killed them and when they return.

use bevy::prelude::*;
use sortie_core::Tick;
use sortie_shooter::{Effect, Fighter, Shooter};

use super::{HudSystems, cause_name};
use crate::round::{Death, DeathReport, GameEffect, MissedEffect, reset};
use crate::shooter::{GAME, ShooterRound};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, report.in_set(HudSystems::Panels));
    app.add_systems(OnExit(GAME), reset::<DeathReport>);
}

/// The kill may come before the clip, behind it, or only in it.
fn report(
    round: Res<ShooterRound>,
    mut effects: MessageReader<GameEffect<Shooter>>,
    mut missed: MessageReader<MissedEffect<Shooter>>,
    mut report: ResMut<DeathReport>,
) {
    let round = round.live();
    let effects = effects.read().chain(missed.read().map(|missed| &missed.0));
    let causes = effects.filter_map(|timed| match timed.effect {
        Effect::Kill { victim, cause, .. } if victim == Fighter::Player(round.replica.me) => Some(cause),
        _ => None,
    });
    let means = causes.last().map(cause_name).or(report.0.and_then(|death| death.means));
    let respawn_at = round.own().status.respawn_at;
    let respawn_in_s = (respawn_at != Tick(0)).then(|| round.seconds_until(respawn_at));
    report.0 = (!round.own().avatar.is_alive()).then_some(Death { means, respawn_in_s });
}

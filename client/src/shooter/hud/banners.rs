//! The banners that announce a wave or a capture, under the round's progress.

use bevy::prelude::*;
use sortie_shooter::{Effect, FlagChange};

use super::Lifetime;
use super::bindings::HudState;
use super::objective::TopPanel;
use crate::shooter::due_effects::{DueEffect, WaveBegan};
use crate::shooter::{ShooterRound, ShooterSystems};
use crate::theme::{self, BODY, GOLD, HUGE, LARGE, ORANGE, TEAL};
use crate::ui::Responsive;

const BANNER_S: f32 = 2.2;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, (announce_wave, announce_capture).in_set(ShooterSystems::Draw));
}

/// Shows a banner for each wave but the first, which begins while the countdown's last word is in the same
/// place.
fn announce_wave(
    round: Res<ShooterRound>,
    mut waves: MessageReader<WaveBegan>,
    top: Single<Entity, With<TopPanel>>,
    mut commands: Commands,
) {
    for &WaveBegan(wave) in waves.read().filter(|wave| wave.0 > 1) {
        let words = if wave == round.replica.waves() { "LAST WAVE".into() } else { format!("WAVE {wave}") };
        let place = Node { margin: UiRect::top(vh(8)), ..default() };
        commands.spawn((theme::label(words, HUGE, GOLD), place, Lifetime(BANNER_S), ChildOf(*top)));
    }
}

fn announce_capture(
    hud: HudState,
    mut effects: MessageReader<DueEffect>,
    top: Single<Entity, With<TopPanel>>,
    mut commands: Commands,
) {
    for due in effects.read() {
        let Effect::Flag(owner, FlagChange::Captured(_)) = due.effect else { continue };
        let (words, colour) =
            if hud.team() == Some(owner) { ("THE ENEMY SCORES", ORANGE) } else { ("YOUR TEAM SCORES", TEAL) };
        let banner = (theme::label(words, LARGE, colour), Responsive::font(LARGE, BODY));
        commands.spawn((theme::panel(default()), Lifetime(BANNER_S), ChildOf(*top), children![banner]));
    }
}

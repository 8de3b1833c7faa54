//! The banner that announces a capture, under the round's progress.

use bevy::prelude::*;
use sortie_shooter::{Effect, FlagChange};

use super::Lifetime;
use super::bindings::HudState;
use super::objective::TopPanel;
use crate::shooter::ShooterSystems;
use crate::shooter::due_effects::DueEffect;
use crate::theme::{self, BODY, LARGE, ORANGE, TEAL};
use crate::ui::Responsive;

const BANNER_S: f32 = 2.2;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, announce_capture.in_set(ShooterSystems::Draw));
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

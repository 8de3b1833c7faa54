//! The banner that announces a capture, under the round's progress.

use bevy::prelude::*;
use sortie_shooter::{Effect, FlagChange};

use super::Lifetime;
use super::bindings::HudState;
use super::objective::TopPanel;
use crate::shooter::ShooterSystems;
use crate::shooter::cuts::DespawnOnCut;
use crate::shooter::news::News;
use crate::theme::{self, BODY, LARGE, ORANGE, TEAL};
use crate::ui::Responsive;

const BANNER_S: f32 = 2.2;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, announce_capture.in_set(ShooterSystems::Draw));
}

fn announce_capture(
    hud: HudState,
    mut news: MessageReader<News>,
    top: Single<Entity, With<TopPanel>>,
    mut commands: Commands,
) {
    for news in news.read().filter(|news| news.late_s < BANNER_S) {
        let Effect::Flag(owner, FlagChange::Captured(_)) = news.effect else { continue };
        let (words, colour) =
            if hud.team() == Some(owner) { ("THE ENEMY SCORES", ORANGE) } else { ("YOUR TEAM SCORES", TEAL) };
        let words = if hud.round.is_watched() {
            format!("{} SCORES", owner.other().name().to_uppercase())
        } else {
            words.into()
        };
        let banner = (theme::label(words, LARGE, colour), Responsive::font(LARGE, BODY));
        let lifetime = (Lifetime(BANNER_S - news.late_s), DespawnOnCut);
        commands.spawn((theme::panel(default()), lifetime, ChildOf(*top), children![banner]));
    }
}

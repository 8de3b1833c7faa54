//! The round's progress, at the top of the screen.

use bevy::prelude::*;
use sortie_core::Tick;
use sortie_shooter::Rules;

use super::bindings::{HudState, ShownIf, bound_text};
use super::slot::Slot;
use super::team_score::TeamScorePanel;
use super::{HudLayer, hud_root, toolbar_row_px};
use crate::shooter::GAME;
use crate::theme::{self, BODY, GOLD, SMALL, WHITE};
use crate::ui::{Responsive, clock, row};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(GAME), spawn);
}

/// The column that holds the progress, and any banner under it.
#[derive(Component)]
pub(super) struct TopPanel;

fn spawn(mut commands: Commands) {
    let body_size = || Responsive::font(BODY, SMALL - 1.0);
    let under_toolbar = || Responsive::node(|viewport, node| node.margin.top = px(toolbar_row_px(viewport)));
    let teams = (TeamScorePanel, Slot::default(), under_toolbar(), ShownIf(|hud| hud.team().is_some()));
    let standing = (
        theme::panel(row(14.0)),
        under_toolbar(),
        ShownIf(|hud| hud.team().is_none()),
        children![
            (bound_text(BODY, GOLD, headline), body_size()),
            (bound_text(BODY, WHITE, detail), body_size())
        ],
    );
    // The panel stays over an assault's results, which do not say how far the party got.
    let is_shown =
        ShownIf(|hud| hud.room.is_playing() || (hud.room.is_over() && hud.round.rules() == Rules::Assault));
    let top = hud_root(HudLayer::Panels, AlignItems::Center, JustifyContent::Start);
    commands.spawn((TopPanel, top, children![standing, teams])).insert(is_shown);
}

fn headline(hud: &HudState) -> String {
    let replica = &hud.round.replica;
    match hud.round.rules() {
        Rules::Assault => format!("WAVE {} / {}", hud.status().wave.max(1), replica.waves()),
        _ => clock(hud.whole_seconds(replica.time_limit().unwrap_or_default())),
    }
}

fn detail(hud: &HudState) -> String {
    let status = hud.status();
    let replica = &hud.round.replica;
    match hud.round.rules() {
        Rules::Assault if hud.room.is_over() && status.guards_left == 0 => "Cleared!".into(),
        Rules::Assault if status.next_wave_at != Tick(0) && status.wave > 0 => {
            format!("Cleared! Next in {}", hud.whole_seconds(status.next_wave_at))
        }
        Rules::Assault if status.guards_left == 1 => "1 guard left".into(),
        Rules::Assault => format!("{} guards left", status.guards_left),
        _ => {
            let kills = hud.room.standing(replica.me).map_or(0, |line| line.score.tallies[0]);
            let rivals = hud.room.standings().into_iter().filter(|(member, _)| member.id != replica.me);
            let best = rivals.map(|(_, line)| line.score.tallies[0]).max().unwrap_or(0);
            format!(
                "You {kills}  ·  Best rival {best}  ·  Goal {}",
                replica.score_limit().unwrap_or_default()
            )
        }
    }
}

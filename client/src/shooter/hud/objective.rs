//! The round's progress, at the top of the screen.

use bevy::prelude::*;

use super::bindings::{HudState, ShownIf, bound_text};
use super::slot::Slot;
use super::team_score::TeamScorePanel;
use super::{HudAudience, HudLayer, coop, hud_root, stack, toolbar_row_px};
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
        ShownIf(|hud| hud.team().is_none() && !hud.round.rules().is_cooperative()),
        children![
            (bound_text(BODY, GOLD, headline), body_size()),
            (bound_text(BODY, WHITE, detail), body_size())
        ],
    );
    let mission = (
        Node { max_width: percent(100), row_gap: px(5), ..stack(AlignItems::Center) },
        under_toolbar(),
        ShownIf(|hud| hud.round.rules().is_cooperative()),
        coop::top_column(),
    );
    // The wave stays over a party's results, to say how far it got.
    let is_shown = ShownIf(|hud| {
        (hud.room.is_playing() && !hud.round.is_clip())
            || (hud.room.is_over() && hud.round.rules().is_cooperative())
    });
    let top = hud_root(HudLayer::Panels, HudAudience::Everyone, AlignItems::Center, JustifyContent::Start);
    commands.spawn((TopPanel, top, children![standing, teams, mission])).insert(is_shown);
}

fn headline(hud: &HudState) -> String {
    clock(hud.whole_seconds(hud.round.replica.time_limit().unwrap_or_default()))
}

/// How the player stands in a deathmatch.
fn detail(hud: &HudState) -> String {
    let replica = &hud.round.replica;
    let kills = hud.room.standing(replica.me).map_or(0, |line| line.score.tallies[0]);
    let rivals = hud.room.standings().into_iter().filter(|(member, _)| member.id != replica.me);
    let best = rivals.map(|(_, line)| line.score.tallies[0]).max().unwrap_or(0);
    let name = if hud.round.is_watched() { hud.room.name_of(replica.me) } else { "You" };
    format!("{name} {kills}  ·  Best rival {best}  ·  Goal {}", replica.score_limit().unwrap_or_default())
}

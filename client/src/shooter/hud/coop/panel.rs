//! The panel at the top of the screen: the wave, what to do, and the progress or the boss's health.

use bevy::prelude::*;
use sortie_core::Tick;
use sortie_shooter::{BossState, Fighter, Objective, Rules, Stance};

use super::orders::{Order, order, symbol};
use crate::shooter::actors::Actor;
use crate::shooter::hud::HudSystems;
use crate::shooter::hud::bindings::HudState;
use crate::shooter::hud::icons::{Icon, Icons, Plate};
use crate::shooter::hud::slot::SlotContent;
use crate::theme::{BODY, GOLD, ORANGE, PANEL, SILVER, SLATE, SMALL, TEAL, WHITE};
use crate::ui::{Element, column, row};

const TASK_BAR_PX: f32 = 5.0;
const BOSS_BAR_PX: f32 = 10.0;
/// The boss's bar is at least this wide, in the full layouts and in the compact ones.
const BOSS_WIDTH_PX: [f32; 2] = [420.0, 280.0];

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, draw.in_set(HudSystems::Panels));
}

#[derive(Component)]
pub(super) struct MissionPanel;

/// Such as "WAVE 2 / 5". Survival has no last wave.
pub(super) fn wave_words(hud: &HudState) -> String {
    let wave = hud.round.live().own().status.wave.max(1);
    match hud.round.rules() {
        Rules::Survival => format!("WAVE {wave}"),
        _ => format!("WAVE {wave} / {}", hud.round.replica.waves()),
    }
}

/// What the panel says between two waves.
fn rest_order(hud: &HudState) -> Order {
    let status = hud.status();
    if status.next_wave_at == Tick(0) {
        return Order::default();
    }
    let words = if status.wave == 0 { "Get ready" } else { "Rest. Next wave in" };
    Order { words: words.into(), figure: hud.whole_seconds(status.next_wave_at).to_string(), ..default() }
}

/// How full the bar of each of the boss's phases is. The last phase's bar is on the left.
fn phase_shares(health_percent: u8) -> impl Iterator<Item = f32> {
    let bars = f32::from(health_percent) / 100.0 * f32::from(BossState::PHASES);
    (0..BossState::PHASES).map(move |index| (bars - f32::from(index)).clamp(0.0, 1.0))
}

/// Bars of equal width side by side, each with how full it is and its colour.
fn bars(height_px: f32, bars: impl Iterator<Item = (f32, Color)>) -> Element {
    let track = Node { flex_grow: 1.0, flex_basis: px(0), border_radius: BorderRadius::MAX, ..default() };
    Element::new(row(4.0)).children(bars.map(|(share, colour)| {
        let fill = Element::pill(percent(100.0 * share), height_px, colour);
        Element::new((track.clone(), BackgroundColor(SLATE))).child(fill)
    }))
}

fn draw(hud: HudState, actors: Query<&Actor>, mut icons: Icons, mut content: SlotContent<MissionPanel>) {
    if !hud.round.rules().is_cooperative() {
        return;
    }
    let objective = hud.round.objective().filter(|_| hud.room.is_playing());
    let mut order = match objective {
        Some(objective) => order(objective, hud.camera.feet, hud.status().guards_left, &hud.room),
        None if hud.room.is_playing() => rest_order(&hud),
        None => Order::default(),
    };
    let is_compact = hud.viewport.is_compact();
    let mut progress = (!order.tasks.is_empty()).then(|| {
        let tasks = order.tasks.iter().map(|task| {
            let is_going_well = task.is_advancing || task.percent >= 100;
            (f32::from(task.percent) / 100.0, if is_going_well { TEAL } else { GOLD })
        });
        bars(TASK_BAR_PX, tasks)
    });
    let mut min_width = Val::Auto;
    if let Some(Objective::Boss(boss)) = objective
        && let Some(body) = actors.iter().find(|it| it.who == Fighter::Guard(boss.guard) && it.is_alive())
    {
        let is_exposed = body.stance().contains(Stance::EXPOSED);
        let colour = if is_exposed { GOLD } else { ORANGE };
        progress =
            Some(bars(BOSS_BAR_PX, phase_shares(body.body.from.health_percent).map(|it| (it, colour))));
        order.figure = if is_exposed { "Armour open!".into() } else { format!("Phase {}", boss.phase) };
        min_width = px(BOSS_WIDTH_PX[usize::from(is_compact)]);
    }

    let size = match (is_compact, hud.viewport.is_narrow()) {
        (false, _) => BODY,
        (true, false) => SMALL - 1.0,
        (true, true) => SMALL - 3.0,
    };
    let word = |words: String, colour| (!words.is_empty()).then(|| Element::word(words, size, colour));
    let line = Element::new(Node { justify_content: JustifyContent::Center, ..row(0.5 * size) })
        .children(word(wave_words(&hud), SILVER))
        .children(objective.map(|it| icons.inline(Icon(Plate::Square, symbol(it)), 1.3 * size, GOLD)))
        .children(word(order.words, WHITE).map(Element::clipped))
        .children(word(order.figure, GOLD));
    let node = Node {
        min_width,
        max_width: percent(100),
        padding: UiRect::axes(px(0.7 * size), px(0.36 * size)),
        border_radius: BorderRadius::all(px(8)),
        ..column(3.0)
    };
    content.show(Some(Element::new((node, BackgroundColor(PANEL))).child(line).children(progress)));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_bosss_bars_empty_one_after_another() {
        let shares = |health_percent| Vec::from_iter(phase_shares(health_percent));
        assert_eq!([100, 50, 0].map(shares), [[1.0, 1.0, 1.0], [1.0, 0.5, 0.0], [0.0, 0.0, 0.0]]);
    }
}

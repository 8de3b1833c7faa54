//! The teams' scores, the clock and the flags' states at the top of the screen, and under them what to do now.
//! The player's own team is on the left.

use bevy::prelude::*;
use sortie_core::{PlayerId, Team};
use sortie_shooter::Flag;

use super::HudSystems;
use super::bindings::HudState;
use super::icons::{Icon, Icons, Plate, Symbol, side_style};
use super::slot::SlotContent;
use crate::theme::{BODY, GOLD, ORANGE, PANEL, SILVER, SMALL, TEAL, WHITE};
use crate::ui::{Element, clock, column, row};

/// The clock turns gold for this last stretch of a round.
const CLOSING_S: u32 = 30;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, draw.in_set(HudSystems::Panels));
}

/// The slot that the panel is shown in.
#[derive(Component)]
pub(super) struct TeamScorePanel;

fn draw(hud: HudState, mut icons: Icons, mut content: SlotContent<TeamScorePanel>) {
    content.show(hud.team().map(|team| {
        let replica = &hud.round.replica;
        let node = Node {
            padding: UiRect::axes(px(8), px(if hud.viewport.is_compact() { 1 } else { 3 })),
            border_radius: BorderRadius::all(px(8)),
            ..row(4.0)
        };
        let scores = Element::new((node, BackgroundColor(PANEL)))
            .child(side(team, &hud, &mut icons))
            .child(clock_and_limit(&hud))
            .child(side(team.other(), &hud, &mut icons));
        let flags = replica.flag(team).zip(replica.flag(team.other()));
        let order = flags
            .filter(|_| hud.is_alive() && !hud.round.is_watched())
            .and_then(|(own, theirs)| order(own, theirs, replica.me));
        let order = order.map(|(words, colour)| {
            let node =
                Node { padding: UiRect::axes(px(12), px(2)), border_radius: BorderRadius::MAX, ..default() };
            let size = if hud.viewport.is_compact() { SMALL - 2.0 } else { SMALL + 1.0 };
            Element::new((node, BackgroundColor(PANEL))).child(Element::word(words, size, colour))
        });
        Element::new(Node { align_items: AlignItems::Center, ..column(4.0) }).child(scores).children(order)
    }));
}

fn clock_and_limit(hud: &HudState) -> Element {
    let replica = &hud.round.replica;
    let seconds = replica.time_limit().map_or(0, |limit| hud.whole_seconds(limit));
    let (size, width) = if hud.viewport.is_compact() { (SMALL - 1.0, 58) } else { (BODY, 78) };
    let limit = replica.score_limit().map(|limit| format!("first to {limit}"));
    Element::new(Node { min_width: px(width), align_items: AlignItems::Center, ..column(0.0) })
        .child(Element::word(clock(seconds), size, if seconds <= CLOSING_S { GOLD } else { WHITE }))
        .children(limit.map(|limit| Element::word(limit, (size * 0.62).max(10.0), SILVER)))
}

/// A team's half of the panel. From the clock outward, it has the score, the emblem and the flag's state.
fn side(team: Team, hud: &HudState, icons: &mut Icons) -> Element {
    let replica = &hud.round.replica;
    let is_own = hud.team() == Some(team);
    let is_compact = hud.viewport.is_compact();
    let (plate, colour) = side_style(is_own);
    let flex_direction = if is_own { FlexDirection::RowReverse } else { FlexDirection::Row };
    let (score_size, icon_px) = if is_compact { (BODY + 1.0, 22.0) } else { (BODY + 9.0, 30.0) };
    let score = Element::new(Node {
        min_width: px(score_size * 1.2),
        justify_content: JustifyContent::Center,
        ..default()
    })
    .child(Element::word(
        replica.setup.teams.scores[team].to_string(),
        score_size,
        colour.mix(&WHITE, 0.2),
    ));
    let flag = replica.flag(team).map(|flag| {
        let (symbol, words, tint) = match flag {
            Flag::Home => (Symbol::Flag, "Home".to_owned(), SILVER),
            Flag::Carried { .. } => (Symbol::Alert, "Taken".to_owned(), GOLD),
            Flag::Dropped { returns_at, .. } => {
                (Symbol::Dropped, format!("{} s", hud.whole_seconds(returns_at)), GOLD)
            }
        };
        let size = if is_compact { SMALL - 4.0 } else { SMALL - 1.0 };
        // The width is fixed, so that the clock stays in the middle.
        Element::new(Node { flex_direction, width: px(size * 4.7), ..row(2.0) })
            .child(icons.inline(
                Icon(Plate::Bare, symbol),
                size + 4.0,
                if flag == Flag::Home { colour } else { tint },
            ))
            .child(Element::word(words, size, tint))
    });
    Element::new(Node { flex_direction, ..row(if is_compact { 2.0 } else { 6.0 }) })
        .child(score)
        .child(icons.inline(Icon(plate, Symbol::Emblem(team)), icon_px, colour))
        .children(flag)
}

/// What the player should do now. While both flags are at home, the markers say enough.
fn order(own: Flag, theirs: Flag, me: PlayerId) -> Option<(&'static str, Color)> {
    let alarm = ORANGE.mix(&WHITE, 0.25);
    Some(match (own, theirs) {
        (Flag::Home, Flag::Carried { by, .. }) if by == me => ("Bring the flag home", GOLD),
        (_, Flag::Carried { by, .. }) if by == me => ("Your flag must be home", alarm),
        (Flag::Dropped { .. }, _) => ("Touch your flag to return it", alarm),
        (Flag::Carried { .. }, _) => ("Stop the enemy who has your flag", alarm),
        (Flag::Home, Flag::Carried { .. }) => ("Escort your carrier home", TEAL),
        (Flag::Home, Flag::Dropped { .. }) => ("Pick up the enemy flag", GOLD),
        (Flag::Home, Flag::Home) => return None,
    })
}

#[cfg(test)]
mod tests {
    use sortie_core::Tick;

    use super::*;

    #[test]
    fn a_carrier_is_told_how_to_score_and_everyone_else_to_save_their_own_flag_first() {
        let me = PlayerId(0);
        let [mine, mates, enemys] =
            [0, 1, 2].map(|seat| Flag::Carried { by: PlayerId(seat), exposed_at: Tick(0) });
        let dropped = Flag::Dropped { at: default(), returns_at: Tick(9) };
        for (own, theirs, expected) in [
            (Flag::Home, mine, Some("Bring the flag home")),
            (enemys, mine, Some("Your flag must be home")),
            (dropped, mine, Some("Your flag must be home")),
            (enemys, mates, Some("Stop the enemy who has your flag")),
            (dropped, dropped, Some("Touch your flag to return it")),
            (Flag::Home, mates, Some("Escort your carrier home")),
            (Flag::Home, dropped, Some("Pick up the enemy flag")),
            (Flag::Home, Flag::Home, None),
        ] {
            assert_eq!(order(own, theirs, me).map(|(words, _)| words), expected, "{own:?}, {theirs:?}");
        }
    }
}

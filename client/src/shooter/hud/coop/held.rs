//! The relics and the upgrades that the player has, above their health. They are icons in a fight, and have their
//! names in a rest, while the scores are shown, and as they act.

use bevy::prelude::*;
use sortie_shooter::{Effect, Relic, Upgrade, Upgrades};

use super::upgrade_style;
use crate::controls::Action;
use crate::easing_clock::EasingClock;
use crate::shooter::cuts::reset_on_cut;
use crate::shooter::due_effects::DueEffect;
use crate::shooter::hud::HudSystems;
use crate::shooter::hud::bindings::HudState;
use crate::shooter::hud::icons::{Icon, Icons, Plate, Symbol};
use crate::shooter::hud::slot::SlotContent;
use crate::theme::{GOLD, PANEL, SMALL, WHITE};
use crate::ui::{Element, row};

/// An upgrade is named for this long after it is picked or has acted.
const NAMED_S: f32 = 2.0;
/// In the full layouts, the chips take at most this share of the window's width before they wrap.
const WIDTH_SHARE: f32 = 0.34;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(reset_on_cut::<Highlight>);
    app.add_systems(Update, (follow_upgrades, draw).chain().in_set(HudSystems::Panels));
}

#[derive(Component)]
pub(in crate::shooter::hud) struct HeldChips;

#[derive(Resource, Default)]
struct Highlight {
    /// The upgrades that the player had in the last frame.
    held: Upgrades,
    /// The upgrade that was last picked or has last acted, and for how much longer it is named.
    latest: Option<(Upgrade, f32)>,
}

pub(super) fn relic_icon(relic: Relic) -> Icon {
    let symbol = match relic {
        Relic::Lantern => Symbol::Flame,
        Relic::Bell => Symbol::Bell,
    };
    Icon(Plate::Round, symbol)
}

fn follow_upgrades(
    hud: HudState,
    time: Res<Time>,
    easing: Res<EasingClock>,
    mut effects: MessageReader<DueEffect>,
    mut highlight: ResMut<Highlight>,
) {
    let held = hud.round.own().avatar.upgrades;
    let acted = effects.read().filter_map(|due| match due.effect {
        Effect::UpgradeActed(by, upgrade, _) if by == hud.round.replica.me => Some(upgrade),
        _ => None,
    });
    let picked = held.iter().filter(|&upgrade| !easing.has_jumped && !highlight.held.has(upgrade));
    let news = acted.chain(picked).last().map(|upgrade| (upgrade, NAMED_S));
    let older = highlight.latest.map(|(upgrade, left_s)| (upgrade, left_s - time.delta_secs()));
    *highlight = Highlight { held, latest: news.or(older.filter(|&(_, left_s)| left_s > 0.0)) };
}

fn draw(hud: HudState, highlight: Res<Highlight>, mut icons: Icons, mut content: SlotContent<HeldChips>) {
    let is_compact = hud.viewport.is_compact() || hud.viewport.is_touch;
    let are_all_named =
        !is_compact && (hud.round.objective().is_none() || hud.controls.is_held(Action::Scores));
    let relics = hud.round.relics().iter().map(|&relic| (relic_icon(relic), GOLD, relic.name(), false));
    let upgrades = highlight.held.iter().map(|upgrade| {
        let (icon, colour) = upgrade_style(upgrade);
        (icon, colour, upgrade.name(), highlight.latest.is_some_and(|(latest, _)| latest == upgrade))
    });
    let size = if is_compact { SMALL - 4.0 } else { SMALL - 2.0 };
    let chips = Vec::from_iter(relics.chain(upgrades).map(|(icon, colour, name, is_latest)| {
        let name = (are_all_named || is_latest).then(|| Element::word(name, size, colour.mix(&WHITE, 0.5)));
        let padding = UiRect::all(px(3)).with_right(px(if name.is_some() { 9 } else { 3 }));
        Element::new((Node { padding, border_radius: BorderRadius::MAX, ..row(3.0) }, BackgroundColor(PANEL)))
            .child(icons.inline(icon, 1.4 * size, colour))
            .children(name)
    }));
    let node = Node {
        max_width: px(hud.viewport.size.x * if hud.viewport.is_narrow() { 0.7 } else { WIDTH_SHARE }),
        flex_wrap: FlexWrap::WrapReverse,
        row_gap: px(2),
        ..row(2.0)
    };
    content.show((!chips.is_empty()).then(|| Element::new(node).children(chips)));
}

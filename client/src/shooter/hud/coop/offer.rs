//! The three upgrades on offer. Play goes on under them, so they shrink in a fight and never take the mouse.

use bevy::prelude::*;
use sortie_shooter::Upgrade;

use super::upgrade_style;
use crate::controls::{Action, ActionButton, Device};
use crate::shooter::hud::bindings::HudState;
use crate::shooter::hud::icons::Icons;
use crate::shooter::hud::slot::SlotContent;
use crate::shooter::hud::{HudSystems, radar};
use crate::shooter::input::ShownOffer;
use crate::theme::{BODY, GOLD, INK, PANEL, SILVER, SMALL, WHITE};
use crate::ui::{Element, FINGER_PX, UiViewport, column, row};

/// A new offer is shown in full for this long, even in a fight.
const READING_S: f32 = 10.0;
/// The banner that starts a round is where the cards go, for this long.
const START_BANNER_TICKS: f64 = 50.0;
const MAX_WIDTH_PX: f32 = 690.0;
const GAP_PX: f32 = 6.0;
/// The offer keeps this far from the radar.
const CLEARANCE_PX: f32 = 10.0;
/// On a phone on its side it keeps further, so that it also clears the highest buttons in the other corner.
const SIDEWAYS_PHONE_CLEARANCE_PX: f32 = 24.0;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, draw.in_set(HudSystems::Panels));
}

#[derive(Component)]
pub(super) struct OfferCards;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum OfferLayout {
    /// Cards side by side.
    Cards,
    /// Cards one above another, for a narrow window.
    StackedCards,
    /// One small line for each, with its description.
    Lines,
    /// Only the names, side by side.
    Chips,
}

impl OfferLayout {
    fn choose(viewport: UiViewport, is_resting: bool, shown_s: f32) -> Self {
        let has_room_for_lines = !viewport.is_touch && width_px(viewport) >= MAX_WIDTH_PX;
        match is_resting || shown_s < READING_S {
            true if viewport.is_narrow() => Self::StackedCards,
            true => Self::Cards,
            false if has_room_for_lines => Self::Lines,
            false => Self::Chips,
        }
    }
}

/// The width that is free between the top corners. A narrow window keeps only the radar's corner free.
fn width_px(viewport: UiViewport) -> f32 {
    let corners = if viewport.is_narrow() { 1.0 } else { 2.0 };
    let clearance_px =
        if viewport.is_touch && viewport.is_short() { SIDEWAYS_PHONE_CLEARANCE_PX } else { CLEARANCE_PX };
    (viewport.size.x - corners * (radar::footprint_px(viewport).x + clearance_px)).min(MAX_WIDTH_PX)
}

fn heading(picks: u8, device: Device) -> String {
    let verb = match device {
        Device::Keyboard => "PICK AN UPGRADE: PRESS ITS KEY",
        Device::Gamepad => "PICK AN UPGRADE: TAP ITS BUTTON",
        Device::Touch => "TAP AN UPGRADE",
    };
    if picks > 1 { format!("{verb}  ·  {picks} picks") } else { verb.into() }
}

/// The key that picks a card, drawn as its cap.
fn key_cap(label: String, size: f32) -> Element {
    let node = Node {
        flex_shrink: 0.0,
        padding: UiRect::horizontal(px(0.4 * size)),
        border_radius: BorderRadius::all(px(4)),
        ..default()
    };
    Element::new((node, BackgroundColor(WHITE))).child(Element::word(label, size, INK))
}

fn card(action: Action, upgrade: Upgrade, layout: OfferLayout, hud: &HudState, icons: &mut Icons) -> Element {
    let is_touch = hud.viewport.is_touch;
    let is_large = layout == OfferLayout::Cards && width_px(*hud.viewport) >= MAX_WIDTH_PX;
    let (name_size, text_size, padding) = match is_large {
        true => (BODY - 1.0, SMALL - 1.0, UiRect::axes(px(10), px(8))),
        false => (SMALL - 2.0, SMALL - 4.0, UiRect::axes(px(5), px(2))),
    };
    let (icon, colour) = upgrade_style(upgrade);
    let key = (!is_touch).then(|| key_cap(hud.controls.prompt(action), name_size - 2.0));
    // A gamepad's prompts are long, so a name that no longer fits beside one goes under it.
    let flex_wrap = if layout == OfferLayout::Lines { FlexWrap::NoWrap } else { FlexWrap::Wrap };
    let title = Element::new(Node { flex_shrink: 0.0, flex_wrap, ..row(4.0) })
        .children(key)
        .child(icons.inline(icon, 1.4 * name_size, colour))
        .child(Element::word(upgrade.name(), name_size, colour.mix(&WHITE, 0.35)).clipped());
    let (flow, description) = match layout {
        OfferLayout::Lines => {
            (row(8.0), Some(Element::word(upgrade.description(), text_size + 1.0, SILVER).clipped()))
        }
        OfferLayout::Chips => (Node { justify_content: JustifyContent::Center, ..column(0.0) }, None),
        _ => (column(2.0), Some(Element::paragraph(upgrade.description(), text_size, WHITE))),
    };
    let is_abreast = matches!(layout, OfferLayout::Cards | OfferLayout::Chips);
    let node = Node {
        width: if is_abreast { px((width_px(*hud.viewport) - 2.0 * GAP_PX) / 3.0) } else { Val::Auto },
        min_height: px(if is_touch { FINGER_PX } else { 0.0 }),
        padding,
        border: if layout == OfferLayout::Cards { UiRect::top(px(3)) } else { UiRect::left(px(3)) },
        border_radius: BorderRadius::all(px(6)),
        ..flow
    };
    let card = Element::new((node, BackgroundColor(PANEL), BorderColor::all(colour)));
    // Under a mouse, a button would take the click that is meant to fire.
    let card = if is_touch { card.with_built(action, |&action| ActionButton(action)) } else { card };
    card.child(title).children(description)
}

fn draw(hud: HudState, offer: Res<ShownOffer>, mut icons: Icons, mut content: SlotContent<OfferCards>) {
    if offer.upgrades.is_empty() || hud.round.is_watched() || hud.round.view.tick < START_BANNER_TICKS {
        content.show(None);
        return;
    }
    let viewport = *hud.viewport;
    let layout = OfferLayout::choose(viewport, hud.round.objective().is_none(), offer.shown_s);
    let flow = match layout {
        OfferLayout::Cards | OfferLayout::Chips => Node { align_items: AlignItems::Stretch, ..row(GAP_PX) },
        OfferLayout::StackedCards => Node { width: px(width_px(viewport)), ..column(3.0) },
        OfferLayout::Lines => Node { max_width: px(MAX_WIDTH_PX), ..column(1.0) },
    };
    let cards = Action::PICKS.into_iter().zip(offer.upgrades.iter());
    let cards = cards.map(|(action, upgrade)| card(action, upgrade, layout, &hud, &mut icons));
    let is_large = layout == OfferLayout::Cards && !viewport.is_compact();
    let heading = heading(hud.status().picks, hud.controls.device);
    let plate = Node { padding: UiRect::horizontal(px(10)), border_radius: BorderRadius::MAX, ..default() };
    let heading = Element::new((plate, BackgroundColor(GOLD))).child(Element::word(
        heading,
        if is_large { SMALL } else { SMALL - 4.0 },
        INK,
    ));
    let left_px = if viewport.is_narrow() { radar::footprint_px(viewport).x - GAP_PX } else { 0.0 };
    let node = Node { margin: UiRect::left(px(left_px)), align_items: AlignItems::Center, ..column(3.0) };
    content.show(Some(Element::new(node).child(heading).child(Element::new(flow).children(cards))));
}

#[cfg(test)]
mod tests {
    use super::*;

    fn viewport(width: f32, height: f32, is_touch: bool) -> UiViewport {
        UiViewport { size: vec2(width, height), is_touch, bar_px: 0.0 }
    }

    #[test]
    fn an_offer_is_full_size_while_it_is_new_or_in_a_rest_and_small_in_a_fight() {
        use OfferLayout::{Cards, Chips, Lines, StackedCards};
        let layouts = |viewport| {
            [(false, 2.0), (true, 60.0), (false, 60.0)]
                .map(|(is_resting, shown_s)| OfferLayout::choose(viewport, is_resting, shown_s))
        };
        assert_eq!(layouts(viewport(1280.0, 720.0, false)), [Cards, Cards, Lines]);
        assert_eq!(layouts(viewport(1280.0, 720.0, true)), [Cards, Cards, Chips]);
        assert_eq!(layouts(viewport(640.0, 340.0, false)), [Cards, Cards, Chips]);
        assert_eq!(layouts(viewport(360.0, 560.0, true)), [StackedCards, StackedCards, Chips]);
    }

    #[test]
    fn on_the_smallest_phone_each_chip_is_wide_enough_for_a_finger() {
        for viewport in [viewport(640.0, 340.0, true), viewport(360.0, 560.0, true)] {
            assert!(width_px(viewport) >= 3.0 * FINGER_PX + 2.0 * GAP_PX, "{viewport:?}");
        }
    }
}

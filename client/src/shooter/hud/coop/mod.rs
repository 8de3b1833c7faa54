//! The parts of the HUD that only assault and survival have.

mod banner;
pub(super) mod callouts;
mod dangers;
pub(super) mod held;
mod offer;
mod orders;
mod panel;
pub(super) mod party;
pub(super) mod sites;
pub(super) mod tips;

use bevy::prelude::*;
use sortie_shooter::{Upgrade, UpgradeFamily};

use super::icons::{Icon, Plate, Symbol};
use super::slot::Slot;
use crate::theme::{GOLD, LIME, PLAYER_COLOURS, TEAL, VIOLET};

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((banner::plugin, callouts::plugin, dangers::plugin, held::plugin, offer::plugin));
    app.add_plugins((panel::plugin, party::plugin, tips::plugin));
}

/// The column at the top of the screen: the objective, the upgrades on offer, and any banner.
pub(super) fn top_column() -> impl Bundle {
    let slot = || (Slot::default(), Node { max_width: percent(100), ..default() });
    children![(panel::MissionPanel, slot()), (offer::OfferCards, slot()), (banner::MissionBanner, slot())]
}

/// The icon and the colour of an upgrade's family.
fn upgrade_style(upgrade: Upgrade) -> (Icon, Color) {
    let (symbol, colour) = match upgrade.family() {
        UpgradeFamily::Guns => (Symbol::Cartridge, GOLD),
        UpgradeFamily::Explosives => (Symbol::Grenade, VIOLET.lighter(0.1)),
        UpgradeFamily::Movement => (Symbol::Chevrons, LIME),
        UpgradeFamily::Defence => (Symbol::Shield, PLAYER_COLOURS[1].lighter(0.1)),
        UpgradeFamily::Team => (Symbol::Party, TEAL),
    };
    (Icon(Plate::Bare, symbol), colour)
}

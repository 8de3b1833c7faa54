//! Everything on screen that is no one game's: the menus, and what all games share in play.
//!
//! `menu` is the kit, `pages` are the screens made with it, and `trail` says which of them is open.

mod alert;
mod canvas;
mod curtain;
mod direct;
mod logo;
mod menu;
mod pages;
mod play;
mod trail;

use bevy::prelude::*;

pub(crate) use direct::{Opening, Wanted};

/// From back to front. A game's own HUD lies behind them all.
#[derive(Clone, Copy)]
enum Layer {
    Round = 100,
    Chat,
    Curtain,
    Outage,
    Menu,
}

/// The steps of a frame.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
enum Step {
    /// Events open and close screens.
    Route,
    /// The devices move the focus and work an item.
    Listen,
    /// The open screen lists its items, and acts on the one that was worked.
    Declare,
    Draw,
}

pub(crate) fn plugin(app: &mut App) {
    app.add_plugins((trail::plugin, menu::plugin, alert::plugin, pages::plugin));
    app.add_plugins((logo::plugin, curtain::plugin, play::plugin, direct::plugin));
}

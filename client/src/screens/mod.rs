//! The interface that belongs to no single game: the menus, and the overlays that all games share.
//!
//! `stack` says which screen is open. `menu` is the toolkit, and `pages` are the screens that are made with it. `play`
//! has the countdown, scoreboard and chat, and `watch` the controls of a replay or a live room. All of them draw
//! through `ui_root`, which updates entities in place.

mod alert;
mod front;
mod loading;
mod logo;
mod map_reload;
mod menu;
mod pages;
mod play;
mod qr_code;
mod stack;
mod start_screen;
mod ui_root;
mod watch;

use bevy::prelude::*;

pub(crate) use self::start_screen::PendingStartScreen;

/// The order in which the screens are drawn, from back to front. A game's own HUD lies behind them all.
#[derive(Clone, Copy)]
enum ScreenLayer {
    Clip = 99,
    Round,
    Scene,
    Chat,
    Idle,
    Loading,
    WatchBar,
    Warning,
    Menu,
    MapReload,
}

/// The screens' systems, in the order in which they run each frame.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
enum ScreenSystems {
    /// Opens and closes screens, in answer to keys and to the session.
    Navigate,
    /// Turns the devices' input into a move of the focus, or an event for one item.
    ReadInput,
    /// The visible screen lists its items, and acts on that event.
    BuildMenu,
    /// Updates the entities.
    Draw,
}

pub(crate) fn plugin(app: &mut App) {
    app.add_plugins((stack::plugin, menu::plugin, alert::plugin, map_reload::plugin, pages::plugin));
    app.add_plugins((logo::plugin, loading::plugin, play::plugin, qr_code::plugin, start_screen::plugin));
    app.add_plugins(watch::plugin);
    if crate::platform::IS_BROWSER {
        app.add_plugins(front::plugin);
    }
}

//! Starts Bevy on the page's canvas, and tells the page when the game has stopped for good.

use std::panic;
use std::sync::atomic::{AtomicBool, Ordering};

use bevy::app::{PanicHandlerPlugin, PluginGroupBuilder};
use bevy::log::LogPlugin;
use bevy::prelude::*;
use bevy::render::error_handler::{RenderErrorHandler, RenderErrorPolicy};
use serde_json::json;
use sortie_netclient::BrowserClient;

use super::{clipboard, dom, fonts, page};

static HAS_FAILED: AtomicBool = AtomicBool::new(false);

/// Adds `plugins`, with this window and this log.
pub(crate) fn add_bevy_plugins(
    app: &mut App,
    plugins: PluginGroupBuilder,
    window: Window,
    log: LogPlugin,
) -> anyhow::Result<()> {
    panic::set_hook(Box::new(|panic| report_failure(&panic.to_string())));
    dom::listen(&dom::canvas(), "webglcontextlost", |_| {
        report_failure(
            "The browser has taken WebGL away from this page, as it does when its driver restarts.",
        );
    });
    let window = Window {
        canvas: Some(dom::CANVAS_SELECTOR.into()),
        // The page's front has the focus at first, and the player may be typing there.
        focused: false,
        prevent_default_event_handling: false,
        resolution: (320, 240).into(),
        resize_constraints: WindowResizeConstraints { min_width: 1.0, min_height: 1.0, ..default() },
        mode: default(),
        ..window
    };
    let plugins = plugins.set(WindowPlugin { primary_window: Some(window), ..default() }).set(log);
    app.add_plugins(plugins.disable::<PanicHandlerPlugin>());
    app.insert_resource(RenderErrorHandler(|error, world, _| {
        report_failure(&format!("WebGL cannot draw the game ({:?}). {}", error.ty, error.description));
        world.write_message(AppExit::error());
        RenderErrorPolicy::StopRendering
    }));
    app.add_plugins((page::plugin, clipboard::plugin, fonts::plugin));
    Ok(())
}

/// Says why the game cannot go on, and gives up its seat. Only the first cause reaches the page, as any others
/// follow from it.
pub(crate) fn report_failure(message: &str) {
    web_sys::console::error_1(&message.into());
    if !HAS_FAILED.swap(true, Ordering::Relaxed) {
        page::send_status(&json!({"state": "failed", "message": message}).to_string());
        BrowserClient::leave_all();
    }
}

pub(super) fn has_failed() -> bool {
    HAS_FAILED.load(Ordering::Relaxed)
}

//! Opens the window, or says why this computer cannot.

use std::panic::{self, AssertUnwindSafe};

use anyhow::anyhow;
use bevy::app::PluginGroupBuilder;
use bevy::log::LogPlugin;
use bevy::prelude::*;

/// Adds `plugins`, with this window and this log. An error says in one sentence what this computer lacks.
pub(crate) fn add_bevy_plugins(
    app: &mut App,
    plugins: PluginGroupBuilder,
    window: Window,
    log: LogPlugin,
) -> anyhow::Result<()> {
    let log = LogPlugin {
        // The usual layer reports a failed write with `eprintln!`, which panics.
        fmt_layer: |_| {
            let layer = bevy::log::tracing_subscriber::fmt::layer().with_writer(std::io::stderr);
            Some(Box::new(layer.log_internal_errors(false)))
        },
        ..log
    };
    let plugins = plugins.set(WindowPlugin { primary_window: Some(window), ..default() }).set(log);

    // Bevy reports a missing display or graphics driver only by panicking.
    let usual_hook = panic::take_hook();
    panic::set_hook(Box::new(|_| {}));
    let outcome = panic::catch_unwind(AssertUnwindSafe(|| _ = app.add_plugins(plugins)));
    panic::set_hook(usual_hook);
    outcome.map_err(|payload| {
        let text = payload.downcast_ref::<String>().map(String::as_str);
        anyhow!(describe_panic(
            text.or(payload.downcast_ref::<&str>().copied()).unwrap_or("no cause was given")
        ))
    })?;
    #[cfg(target_os = "linux")]
    app.add_plugins(super::x11::plugin);
    Ok(())
}

/// Says why the game cannot go on.
pub(crate) fn report_failure(message: &str) {
    crate::stderr::print(message);
}

fn describe_panic(panic: &str) -> String {
    if panic.contains("event loop") {
        "There is no display to open the game on; start it from a desktop, or under xvfb-run.".into()
    } else if panic.contains("Unable to find a GPU") {
        "No graphics driver was found; install one for Vulkan, Metal or DirectX 12 (on Debian and Ubuntu, \
         mesa-vulkan-drivers)."
            .into()
    } else {
        format!("The game's window cannot be opened: {}.", panic.trim_end_matches('.'))
    }
}

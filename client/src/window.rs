//! Adds Bevy's own plugins, opens the window, and scales the interface to fit it.

use std::panic::{self, AssertUnwindSafe};

use anyhow::anyhow;
use bevy::audio::AudioPlugin;
use bevy::log::LogPlugin;
use bevy::prelude::*;
use bevy::window::{PrimaryWindow, WindowMode};

use crate::args::Args;
use crate::settings::Settings;

/// Every screen is laid out to fit this size, so the interface's scale is capped to leave at least this much room.
const SMALLEST_LAYOUT: Vec2 = Vec2::new(800.0, 600.0);
/// In a window that is taller than this, the interface grows in proportion.
const NATURAL_HEIGHT: f32 = 900.0;

/// Adds Bevy's plugins, or says in one sentence what this computer lacks.
pub(crate) fn open(app: &mut App) -> anyhow::Result<()> {
    let size = app.world().resource::<Args>().size;
    let mode = mode(app.world().resource());
    let window = Window { title: "Sortie".into(), resolution: size.into(), mode, ..default() };
    // Vulkan's loader logs each driver that it tries as an error, and renetcode each bad datagram.
    let log = LogPlugin {
        level: bevy::log::Level::WARN,
        filter: "wgpu=error,wgpu_hal::vulkan::instance=off,winit=error,renetcode=off,renet=off".into(),
        // The usual layer reports a failed write with `eprintln!`, which panics.
        fmt_layer: |_| {
            let layer = bevy::log::tracing_subscriber::fmt::layer().with_writer(std::io::stderr);
            Some(Box::new(layer.log_internal_errors(false)))
        },
        ..default()
    };
    let plugins = DefaultPlugins.set(WindowPlugin { primary_window: Some(window), ..default() }).set(log);
    // The `audio` module opens the device, so that it can open another later.
    let plugins = plugins.disable::<AudioPlugin>();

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
    app.add_systems(PreUpdate, (apply_window_mode, scale_interface));
    Ok(())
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

fn mode(settings: &Settings) -> WindowMode {
    if settings.fullscreen {
        WindowMode::BorderlessFullscreen(MonitorSelection::Current)
    } else {
        WindowMode::Windowed
    }
}

fn apply_window_mode(settings: Res<Settings>, mut window: Single<&mut Window, With<PrimaryWindow>>) {
    if window.mode != mode(&settings) {
        window.mode = mode(&settings);
    }
}

fn scale_interface(
    settings: Res<Settings>,
    window: Single<&Window, With<PrimaryWindow>>,
    mouse: Res<ButtonInput<MouseButton>>,
    touches: Res<Touches>,
    mut scale: ResMut<UiScale>,
) {
    // Scaling would move the scale's own slider from under the pointer that drags it.
    let is_dragging = mouse.pressed(MouseButton::Left) || touches.iter().next().is_some();
    let wanted = interface_scale(window.size(), settings.interface_scale);
    if scale.0 != wanted && !is_dragging {
        scale.0 = wanted;
    }
}

fn interface_scale(window: Vec2, chosen: f32) -> f32 {
    // A minimised window has no size.
    let most = (window / SMALLEST_LAYOUT).min_element().max(0.1);
    (chosen * (window.y / NATURAL_HEIGHT).max(1.0)).min(most)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_interface_grows_with_the_window_and_always_fits_it() {
        let scales = [(400.0, 600.0, 1.0), (800.0, 600.0, 1.5), (1280.0, 720.0, 1.0), (3200.0, 1800.0, 1.25)];
        assert_eq!(
            scales.map(|(x, y, chosen)| interface_scale(Vec2::new(x, y), chosen)),
            [0.5, 1.0, 1.0, 2.5]
        );
    }
}

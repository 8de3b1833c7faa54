//! Adds Bevy's own plugins, and opens the window. In a browser, it fits the canvas to the page.

use bevy::asset::AssetMetaCheck;
use bevy::audio::AudioPlugin;
use bevy::log::LogPlugin;
use bevy::prelude::*;
use bevy::window::{PrimaryWindow, WindowMode};

use crate::args::Args;
use crate::controls::TakesInput;
use crate::platform::{self, IS_BROWSER, WebPage};
use crate::session::AnySession;
use crate::settings::{Action, InputSource, Quality, Settings};

/// A phone has three or more pixels for each CSS pixel. Those beyond two cost much, and show little.
const MAX_PIXEL_RATIO: f32 = 2.0;

/// Adds Bevy's plugins, or says in one sentence what this computer lacks.
pub(crate) fn open(app: &mut App) -> anyhow::Result<()> {
    let size = app.world().resource::<Args>().size;
    let mode = mode(app.world().resource());
    let window = Window { title: "Sortie".into(), resolution: size.into(), mode, ..default() };
    // Vulkan's loader logs each driver that it tries as an error, and renetcode each bad datagram.
    let log = LogPlugin {
        level: bevy::log::Level::WARN,
        filter: "wgpu=error,wgpu_hal::vulkan::instance=off,winit=error,renetcode=off,renet=off".into(),
        ..default()
    };
    // No asset has a `.meta` file, and a browser would ask its server for each.
    let assets = AssetPlugin { meta_check: AssetMetaCheck::Never, ..default() };
    // The `audio` module opens the device, so that it can open another later.
    let plugins = DefaultPlugins.set(assets).disable::<AudioPlugin>();
    platform::add_bevy_plugins(app, plugins, window, log)?;
    if IS_BROWSER {
        app.add_systems(Last, (fit_canvas, fill_screen, reserve_keys.run_if(resource_changed::<Settings>)));
    } else {
        app.add_systems(PreUpdate, apply_window_mode);
    }
    Ok(())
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

/// Escape leaves full screen and opens the menu, so it is entered again only once that has closed.
fn fill_screen(
    page: Res<WebPage>,
    settings: Res<Settings>,
    session: AnySession,
    menus: Query<(), With<TakesInput>>,
) {
    page.fill_screen(settings.fullscreen, session.is_open() && menus.is_empty());
}

fn reserve_keys(page: Res<WebPage>, settings: Res<Settings>) {
    let sources =
        Action::ALL.into_iter().flat_map(|action| settings.bindings.sources(action, settings.scheme));
    let keys = sources.filter_map(|source| if let InputSource::Key(key) = source { Some(key) } else { None });
    page.reserve_keys(keys.collect());
}

fn fit_canvas(
    page: Res<WebPage>,
    settings: Res<Settings>,
    mut window: Single<&mut Window, With<PrimaryWindow>>,
) {
    let (size, screen_ratio) = page.size_and_pixel_ratio();
    let ratio = pixel_ratio(size, screen_ratio, settings.quality);
    page.fit_canvas(ratio);
    if window.resolution.scale_factor_override() != Some(ratio) {
        window.resolution.set_scale_factor_override(Some(ratio));
    }
}

/// How many pixels to draw for each CSS pixel of a canvas of that size. A dense screen gets only as many as the
/// quality allows, and no screen gets fewer than one.
fn pixel_ratio(size: Vec2, screen_ratio: f32, quality: Quality) -> f32 {
    let max_pixels: f32 = match quality {
        Quality::Low => 1920.0 * 1080.0,
        Quality::Medium => 2560.0 * 1440.0,
        Quality::High => 3840.0 * 2160.0,
    };
    let affordable = (max_pixels / size.element_product().max(1.0)).sqrt();
    // Whole quarters keep the glyphs from being drawn afresh at every step of a resize.
    screen_ratio.min(((affordable * 4.0).floor() / 4.0).clamp(1.0, MAX_PIXEL_RATIO))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_dense_screen_gets_fewer_pixels_than_it_has_and_an_ordinary_one_gets_all() {
        for (size, screen_ratio, quality, drawn) in [
            (vec2(844.0, 390.0), 3.0, Quality::Low, 2.0),
            (vec2(1440.0, 800.0), 2.0, Quality::Low, 1.25),
            (vec2(1440.0, 800.0), 2.0, Quality::High, 2.0),
            (vec2(1536.0, 730.0), 1.25, Quality::Low, 1.25),
            (vec2(2560.0, 1440.0), 1.0, Quality::Low, 1.0),
            (vec2(2400.0, 1350.0), 0.8, Quality::Low, 0.8),
            (Vec2::ZERO, 1.0, Quality::Low, 1.0),
        ] {
            assert_eq!(pixel_ratio(size, screen_ratio, quality), drawn, "{size} at {screen_ratio}");
        }
    }
}

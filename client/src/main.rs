//! The game client: input, rendering, sound and menus. It holds no rule of any game.
//!
//! `session` owns the connection, which runs on a thread of its own on the desktop. `round` copies the connection's state into
//! resources and messages each frame. Each game's folder draws those, and sends its input back through `round`.
//! `platform` holds all that differs in a browser.

mod animation;
mod args;
mod assets;
mod audio;
mod camera;
mod controls;
mod crypt;
mod debug;
mod easing;
mod easing_clock;
mod flight;
mod free_camera;
mod ghosts;
mod glyph;
mod model;
mod particles;
mod platform;
mod round;
mod screens;
mod screenshot;
mod session;
mod settings;
mod shading;
mod shooter;
mod stderr;
mod theme;
mod ui;
mod window;

use std::process::ExitCode;

use bevy::prelude::*;
use clap::Parser;

use crate::args::Args;
use crate::platform::IS_BROWSER;
use crate::settings::DataDir;

fn main() -> ExitCode {
    // A page has no command line. Its front sets the name and the autopilot at each join.
    let args = if IS_BROWSER { Args::default() } else { Args::parse().with_link_applied() };
    match run(args) {
        Ok(code) => code,
        Err(error) => {
            platform::report_failure(&format!("{error:#}"));
            ExitCode::FAILURE
        }
    }
}

fn run(args: Args) -> anyhow::Result<ExitCode> {
    let mut app = App::new();
    let is_overview = args.screen == Some(args::StartScreen::Overview);
    app.insert_resource(shooter::ShooterOptions { is_autopilot: args.autopilot, is_overview });
    app.insert_resource(DataDir::new(args.data_dir.clone())?).insert_resource(args);
    settings::plugin(&mut app);
    // This comes before the window opens, so that a refusal is one sentence on the terminal, even with no display.
    if !IS_BROWSER {
        session::join_from_args(&mut app)?;
    }
    assets::register_sources(&mut app);
    window::open(&mut app)?;
    app.add_plugins((assets::plugin, theme::plugin, ui::plugin, controls::plugin));
    app.add_plugins((session::plugin, round::plugin));
    app.add_plugins((camera::plugin, audio::plugin, model::plugin, animation::plugin, particles::plugin));
    app.add_plugins((shading::plugin, easing_clock::plugin, free_camera::plugin, ghosts::plugin));
    app.add_plugins((screens::plugin, debug::plugin));
    if IS_BROWSER {
        app.add_systems(First, follow_autopilot.run_if(resource_changed::<Args>));
    } else {
        app.add_plugins(screenshot::plugin);
    }
    app.add_plugins((shooter::plugin, flight::plugin, crypt::plugin));
    // A system that exits with an error has already printed the reason.
    Ok(if app.run().is_success() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn follow_autopilot(args: Res<Args>, mut options: ResMut<shooter::ShooterOptions>) {
    options.is_autopilot = args.autopilot;
}

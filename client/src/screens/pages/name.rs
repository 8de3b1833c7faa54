//! Asks for the player's name at the first start.

use bevy::prelude::*;
use sortie_core::clean_text;
use sortie_protocol::{DEFAULT_NAME, MAX_NAME_CHARS};

use super::follow_session;
use crate::args::Args;
use crate::screens::ScreenSystems;
use crate::screens::menu::{Menu, PageLayout};
use crate::screens::stack::{Screen, ScreenStack, is_showing};
use crate::settings::Settings;

pub(super) fn plugin(app: &mut App) {
    if should_ask(app.world().resource(), app.world().resource()) {
        let open = |mut screens: ResMut<ScreenStack>| screens.open(Screen::Name);
        app.add_systems(Update, open.in_set(ScreenSystems::Navigate).after(follow_session).run_if(run_once));
    }
    app.add_systems(Update, show.in_set(ScreenSystems::BuildMenu).run_if(is_showing(Screen::Name)));
}

/// Flags that say what to do come from a script, or from a player who does not want the menu.
fn should_ask(args: &Args, settings: &Settings) -> bool {
    let has_orders = args.names_game() || args.screen.is_some() || args.screenshot.is_some();
    settings.name.is_empty() && args.name.is_none() && !has_orders
}

fn show(
    mut typed: Local<String>,
    mut settings: ResMut<Settings>,
    mut menu: ResMut<Menu>,
    mut screens: ResMut<ScreenStack>,
) {
    menu.begin(PageLayout::Card, "Welcome to Sortie");
    menu.text("What should other players call you?");
    menu.note("You can change it later, in the settings.");
    let is_entered = menu.field("Name", &mut typed, MAX_NAME_CHARS);
    let name = clean_text(&typed, MAX_NAME_CHARS);
    menu.side_by_side(2);
    let is_confirmed = (menu.primary("Continue") || is_entered) && !name.is_empty();
    if name.is_empty() {
        menu.help("Type a name first, or skip this.");
    }
    if is_confirmed {
        settings.name = name;
        screens.back();
    }
    if menu.back_button("Skip") {
        settings.name = DEFAULT_NAME.into();
        screens.back();
    }
}

#[cfg(test)]
mod tests {
    use clap::Parser;

    use super::*;

    #[test]
    fn only_a_plain_start_with_no_stored_name_asks() {
        let asks = |line: &str, name: &str| {
            let args = Args::try_parse_from(line.split(' ')).unwrap();
            should_ask(&args, &Settings { name: name.into(), ..default() })
        };
        assert!(asks("sortie", &Settings::default().name) && asks("sortie --size 800x600 --data-dir d", ""));
        assert!(!asks("sortie", "Player"));
        for flags in
            ["--name Ada", "--solo flight", "--connect localhost", "--screen title", "--screenshot a.png"]
        {
            assert!(!asks(&format!("sortie {flags}"), ""), "{flags}");
        }
    }
}

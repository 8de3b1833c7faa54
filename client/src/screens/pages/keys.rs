//! The screen for rebinding keys and buttons.

use bevy::prelude::*;

use crate::controls::{Action, Controls, Device, KeyboardLayout, Rebinding};
use crate::screens::ScreenSystems;
use crate::screens::menu::{Menu, PageLayout};
use crate::screens::stack::{Screen, ScreenStack, is_showing};
use crate::settings::Settings;

const ACTIONS_PER_PAGE: usize = 12;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, show.in_set(ScreenSystems::BuildMenu).run_if(is_showing(Screen::Keys)));
}

fn show(
    controls: Res<Controls>,
    layout: Res<KeyboardLayout>,
    mut page: Local<usize>,
    mut settings: ResMut<Settings>,
    mut rebinding: ResMut<Rebinding>,
    mut menu: ResMut<Menu>,
    mut screens: ResMut<ScreenStack>,
) {
    let device = if controls.device == Device::Gamepad { Device::Gamepad } else { Device::Keyboard };
    menu.begin(PageLayout::Wide, if device == Device::Gamepad { "Buttons" } else { "Keys" });
    if !rebinding.side_effects.is_empty() {
        menu.warn(&rebinding.side_effects);
    } else if let Some(conflict) = settings.bindings.first_conflict(settings.scheme) {
        menu.warn(conflict.describe(&layout));
    } else if let Some(warning) = settings.bindings.describe_flying_conflict(settings.scheme, &layout) {
        menu.warn(warning);
    } else {
        menu.note("Choose an action, then press what it should be.");
    }
    for pair in menu.paged(&Action::ALL, ACTIONS_PER_PAGE, &mut page).chunks(2) {
        menu.side_by_side(pair.len());
        for &action in pair {
            let is_waiting = rebinding.action == Some(action);
            let bound = if is_waiting {
                "Press it now…".into()
            } else {
                settings.bindings.describe(action, device, settings.scheme, &layout)
            };
            if menu.entry(action.label(), &bound) {
                *rebinding = Rebinding::of(action);
            }
        }
    }
    menu.side_by_side(2);
    if menu.button("Reset all") {
        settings.bindings = default();
        rebinding.side_effects.clear();
    }
    if menu.back_button("Back") {
        rebinding.side_effects.clear();
        screens.back();
    }
    if let Some(action) = rebinding.action {
        menu.note(format!("Press a key or a button for “{}”. Escape leaves it as it is.", action.label()));
        menu.ignore_input();
    }
}

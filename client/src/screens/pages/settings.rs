//! The settings, each of which takes effect at once.

use bevy::prelude::*;
use sortie_protocol::MAX_NAME_CHARS;

use crate::screens::ScreenSystems;
use crate::screens::menu::{Menu, PageLayout};
use crate::screens::stack::{Screen, ScreenStack, is_showing};
use crate::settings::{OcclusionMode, Quality, Scheme, Settings};
use crate::theme::{PLAYER_COLOUR_NAMES, PLAYER_COLOURS};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, show.in_set(ScreenSystems::BuildMenu).run_if(is_showing(Screen::Settings)));
}

#[derive(Clone, Copy, Default, PartialEq)]
enum SettingsTab {
    #[default]
    Player,
    Controls,
    Picture,
    Sound,
}

fn show(
    mut tab: Local<SettingsTab>,
    mut stored: ResMut<Settings>,
    mut menu: ResMut<Menu>,
    mut screens: ResMut<ScreenStack>,
) {
    // The menu edits a copy, so that only a real change triggers Bevy's change detection.
    let mut settings = stored.clone();
    menu.begin(PageLayout::Card, "Settings");
    menu.note("Changes take effect at once, and are kept.");
    let tabs = [
        (SettingsTab::Player, "Player"),
        (SettingsTab::Controls, "Controls"),
        (SettingsTab::Picture, "Picture"),
        (SettingsTab::Sound, "Sound"),
    ];
    menu.tabs(&mut *tab, &tabs);
    match *tab {
        SettingsTab::Player => player(&mut menu, &mut settings),
        SettingsTab::Controls => controls(&mut menu, &mut settings, &mut screens),
        SettingsTab::Picture => picture(&mut menu, &mut settings),
        SettingsTab::Sound => sound(&mut menu, &mut settings),
    }
    if menu.back_button("Back") {
        screens.back();
    }
    stored.set_if_neq(settings);
}

fn player(menu: &mut Menu, settings: &mut Settings) {
    menu.field("Name", &mut settings.name, MAX_NAME_CHARS);
    menu.help("Others see a new name from the next time that you join.");
    let colours = (0..).map(Some).zip(PLAYER_COLOUR_NAMES);
    menu.choice(
        "Colour",
        &mut settings.colour,
        &[(None, "By seat")].into_iter().chain(colours).collect::<Vec<_>>(),
    );
    menu.swatch(settings.colour.map(|colour| PLAYER_COLOURS[usize::from(colour)]));
    menu.help("Others see a new colour from the next time that you join.");
    menu.toggle("Reduce shake", &mut settings.reduce_shake);
    menu.toggle("Reduce flashes", &mut settings.reduce_flashes);
}

fn controls(menu: &mut Menu, settings: &mut Settings, screens: &mut ScreenStack) {
    let tenths = |it| format!("{it:.1}");
    menu.slider("Sensitivity", &mut settings.sensitivity, Settings::SENSITIVITY, 0.1, tenths);
    menu.help("How fast the mouse and the right stick turn the view.");
    menu.slider("Touch sensitivity", &mut settings.touch_sensitivity, Settings::SENSITIVITY, 0.1, tenths);
    menu.help("How far a dragging finger turns the view.");
    menu.toggle("Invert up and down", &mut settings.invert_look);
    menu.choice(
        "Shooter controls",
        &mut settings.scheme,
        &[(Scheme::Modern, "Modern"), (Scheme::Classic, "Classic")],
    );
    menu.help("Modern aims with the mouse or the right stick. Classic turns with the keys.");
    let occlusion_modes =
        [(OcclusionMode::Fade, "Fade the scenery"), (OcclusionMode::Rise, "Raise the camera")];
    menu.choice("When hidden", &mut settings.camera_cure, &occlusion_modes);
    menu.help("What happens when scenery comes between the camera and your trooper.");
    if menu.entry("Keys and buttons", "Change") {
        screens.open(Screen::Keys);
    }
}

fn picture(menu: &mut Menu, settings: &mut Settings) {
    let qualities = [(Quality::Low, "Low"), (Quality::Medium, "Medium"), (Quality::High, "High")];
    menu.choice("Quality", &mut settings.quality, &qualities);
    menu.help("Medium adds shadows and glow. High adds smooth edges and finer shadows.");
    menu.toggle("Full screen", &mut settings.fullscreen);
    let degrees = |it| format!("{it:.0}°");
    menu.slider("Field of view", &mut settings.field_of_view_deg, Settings::FIELD_OF_VIEW_DEG, 1.0, degrees);
    menu.help("The shooter's, from top to bottom.");
    menu.slider("Interface scale", &mut settings.interface_scale, Settings::INTERFACE_SCALE, 0.1, percentage);
    menu.help("It grows no further than the window has room for.");
}

fn sound(menu: &mut Menu, settings: &mut Settings) {
    let volumes = [
        ("Everything", &mut settings.master_volume),
        ("Effects", &mut settings.effects_volume),
        ("Music", &mut settings.music_volume),
    ];
    for (label, volume) in volumes {
        menu.slider(label, volume, Settings::VOLUME, 0.05, percentage);
    }
}

fn percentage(share: f32) -> String {
    format!("{:.0}%", share * 100.0)
}

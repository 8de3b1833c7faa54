//! The settings, each of which takes effect at once.

use bevy::prelude::*;
use sortie_protocol::MAX_NAME_CHARS;

use super::crosshair_preview::CrosshairPreview;
use crate::controls::KeyboardLayout;
use crate::ghosts::GhostFileTrouble;
use crate::screens::ScreenSystems;
use crate::screens::menu::{Menu, PageLayout};
use crate::screens::stack::{Screen, ScreenStack, is_showing};
use crate::settings::{
    ButtonMode, CrosshairColour, CrosshairStyle, OcclusionMode, Quality, Scheme, Settings,
};
use crate::theme::{PLAYER_COLOUR_NAMES, PLAYER_COLOURS};

const SENSITIVITY_STEP: f32 = 0.01;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, show.in_set(ScreenSystems::BuildMenu).run_if(is_showing(Screen::Settings)));
}

#[derive(Clone, Copy, Default, PartialEq)]
enum SettingsTab {
    #[default]
    Player,
    Controls,
    Aim,
    Picture,
    Sound,
}

fn show(
    layout: Res<KeyboardLayout>,
    ghost_trouble: Res<GhostFileTrouble>,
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
        (SettingsTab::Aim, "Aim"),
        (SettingsTab::Picture, "Picture"),
        (SettingsTab::Sound, "Sound"),
    ];
    menu.tabs(&mut *tab, &tabs);
    match *tab {
        SettingsTab::Player => player(&mut menu, &mut settings, &ghost_trouble),
        SettingsTab::Controls => controls(&mut menu, &mut settings, &layout, &mut screens),
        SettingsTab::Aim => aim(&mut menu, &mut settings),
        SettingsTab::Picture => picture(&mut menu, &mut settings),
        SettingsTab::Sound => sound(&mut menu, &mut settings),
    }
    if menu.back_button("Back") {
        screens.back();
    }
    stored.set_if_neq(settings);
}

fn player(menu: &mut Menu, settings: &mut Settings, ghost_trouble: &GhostFileTrouble) {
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
    menu.toggle("Ghosts", &mut settings.ghosts);
    menu.help("Shows your best run, in solo flight and crypt races.");
    if let Some(trouble) = &ghost_trouble.0 {
        menu.warn(trouble);
    }
    menu.toggle("Reduce shake", &mut settings.reduce_shake);
    menu.help("It also keeps the view from widening with your speed.");
    menu.toggle("Reduce flashes", &mut settings.reduce_flashes);
    menu.toggle("Kill cam", &mut settings.kill_cam);
    menu.help("While you wait to return, it shows your death through your killer's eyes.");
}

fn controls(menu: &mut Menu, settings: &mut Settings, layout: &KeyboardLayout, screens: &mut ScreenStack) {
    let old_scheme = settings.scheme;
    menu.choice(
        "Shooter controls",
        &mut settings.scheme,
        &[(Scheme::Modern, "Modern"), (Scheme::Classic, "Classic")],
    );
    menu.help("Modern aims with the mouse or the right stick. Classic turns with the keys.");
    if settings.scheme != old_scheme {
        settings.bindings.change_scheme(old_scheme, settings.scheme);
    }
    if let Some(conflict) = settings.bindings.first_conflict(settings.scheme) {
        menu.warn(conflict.describe(layout));
    }
    let modes = [(ButtonMode::Auto, "Automatic"), (ButtonMode::Hold, "Hold"), (ButtonMode::Toggle, "Toggle")];
    for (label, mode) in [("Sprint", &mut settings.sprint_mode), ("Crouch", &mut settings.crouch_mode)] {
        menu.choice(label, mode, &modes);
        menu.help("Automatic means that you hold a key, and that a button toggles.");
    }
    let touch = &mut settings.touch_sensitivity;
    menu.slider("Touch sensitivity", touch, Settings::SENSITIVITY, SENSITIVITY_STEP, hundredths);
    menu.help("How far a dragging finger turns the view.");
    menu.toggle("Invert up and down", &mut settings.invert_look);
    let occlusion_modes =
        [(OcclusionMode::Fade, "Fade the scenery"), (OcclusionMode::Rise, "Raise the camera")];
    menu.choice("When hidden", &mut settings.camera_cure, &occlusion_modes);
    menu.help("What happens when scenery comes between the camera and your trooper.");
    if menu.entry("Keys and buttons", "Change") {
        screens.open(Screen::Keys);
    }
}

fn aim(menu: &mut Menu, settings: &mut Settings) {
    menu.slider(
        "Sensitivity",
        &mut settings.sensitivity,
        Settings::SENSITIVITY,
        SENSITIVITY_STEP,
        hundredths,
    );
    menu.help("How fast the mouse and the right stick turn the view.");
    let zoom = &mut settings.zoom_sensitivity;
    menu.slider("Zoom sensitivity", zoom, Settings::ZOOM_SENSITIVITY, SENSITIVITY_STEP, hundredths);
    menu.help("At 1, the picture moves as fast when zoomed as it does when not.");

    menu.inset(CrosshairPreview::of(settings));
    let styles = [
        (CrosshairStyle::Cross, "Cross"),
        (CrosshairStyle::OpenCross, "Open cross"),
        (CrosshairStyle::Dot, "Dot"),
        (CrosshairStyle::Ring, "Ring"),
    ];
    menu.choice("Crosshair", &mut settings.crosshair_style, &styles);
    menu.slider("Crosshair size", &mut settings.crosshair_size, Settings::CROSSHAIR_SIZE, 0.1, percentage);
    let colours = [
        (CrosshairColour::White, "White"),
        (CrosshairColour::Green, "Green"),
        (CrosshairColour::Cyan, "Cyan"),
        (CrosshairColour::Yellow, "Yellow"),
        (CrosshairColour::Magenta, "Magenta"),
    ];
    menu.choice("Crosshair colour", &mut settings.crosshair_colour, &colours);
    menu.swatch(Some(settings.crosshair_colour.colour()));
    menu.help("It turns orange on an enemy.");
}

fn picture(menu: &mut Menu, settings: &mut Settings) {
    let qualities = [(Quality::Low, "Low"), (Quality::Medium, "Medium"), (Quality::High, "High")];
    menu.choice("Quality", &mut settings.quality, &qualities);
    menu.help("Medium adds smooth edges, shadows and glow. High adds finer shadows.");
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

fn hundredths(value: f32) -> String {
    format!("{value:.2}")
}

fn percentage(share: f32) -> String {
    format!("{:.0}%", share * 100.0)
}

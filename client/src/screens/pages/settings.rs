//! The settings, each of which takes effect at once.

use bevy::prelude::*;
use sortie_protocol::MAX_NAME_CHARS;

use crate::screens::Step;
use crate::screens::menu::{Frame, Menu};
use crate::screens::trail::{Screen, Trail, on};
use crate::settings::{OcclusionMode, Quality, Scheme, Settings};
use crate::theme::{PLAYER_COLOUR_NAMES, PLAYER_COLOURS};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, show.in_set(Step::Declare).run_if(on(Screen::Settings)));
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Tab {
    #[default]
    Player,
    Controls,
    Picture,
    Sound,
}

fn show(
    mut tab: Local<Tab>,
    mut kept: ResMut<Settings>,
    (mut menu, mut trail): (ResMut<Menu>, ResMut<Trail>),
) {
    // A copy, so that only a real change wakes all that follows the settings.
    let mut settings = kept.clone();
    menu.begin(Frame::Card, "Settings");
    menu.note("Changes take effect at once, and are kept.");
    let tabs = [
        (Tab::Player, "Player"),
        (Tab::Controls, "Controls"),
        (Tab::Picture, "Picture"),
        (Tab::Sound, "Sound"),
    ];
    menu.tabs(&mut *tab, &tabs);
    match *tab {
        Tab::Player => player(&mut menu, &mut settings),
        Tab::Controls => controls(&mut menu, &mut settings, &mut trail),
        Tab::Picture => picture(&mut menu, &mut settings),
        Tab::Sound => sound(&mut menu, &mut settings),
    }
    if menu.way_back("Back") {
        trail.back();
    }
    kept.set_if_neq(settings);
}

fn player(menu: &mut Menu, settings: &mut Settings) {
    menu.field("Name", &mut settings.name, MAX_NAME_CHARS);
    menu.explain("Others see a new name from the next time that you join.");
    let colours = (0..).map(Some).zip(PLAYER_COLOUR_NAMES);
    menu.choice(
        "Colour",
        &mut settings.colour,
        &[(None, "By seat")].into_iter().chain(colours).collect::<Vec<_>>(),
    );
    menu.swatch(settings.colour.map(|colour| PLAYER_COLOURS[usize::from(colour)]));
    menu.explain("Others see a new colour from the next time that you join.");
    menu.toggle("Reduce shake", &mut settings.reduce_shake);
    menu.toggle("Reduce flashes", &mut settings.reduce_flashes);
}

fn controls(menu: &mut Menu, settings: &mut Settings, trail: &mut Trail) {
    menu.slider("Sensitivity", &mut settings.sensitivity, (Settings::SENSITIVITY, 0.1), |it| {
        format!("{it:.1}")
    });
    menu.toggle("Invert up and down", &mut settings.invert_look);
    menu.choice(
        "Shooter controls",
        &mut settings.scheme,
        &[(Scheme::Modern, "Modern"), (Scheme::Classic, "Classic")],
    );
    menu.explain("Modern aims with the mouse or the right stick. Classic turns with the keys.");
    let cures = [(OcclusionMode::Fade, "Fade the scenery"), (OcclusionMode::Rise, "Raise the camera")];
    menu.choice("When hidden", &mut settings.camera_cure, &cures);
    menu.explain("What happens when scenery comes between the camera and your trooper.");
    if menu.entry("Keys and buttons", "Change") {
        trail.open(Screen::Keys);
    }
}

fn picture(menu: &mut Menu, settings: &mut Settings) {
    let qualities = [(Quality::Low, "Low"), (Quality::Medium, "Medium"), (Quality::High, "High")];
    menu.choice("Quality", &mut settings.quality, &qualities);
    menu.explain("Medium adds shadows and glow. High adds smooth edges and finer shadows.");
    menu.toggle("Full screen", &mut settings.fullscreen);
    let degrees = |it| format!("{it:.0}°");
    menu.slider(
        "Field of view",
        &mut settings.field_of_view_deg,
        (Settings::FIELD_OF_VIEW_DEG, 1.0),
        degrees,
    );
    menu.explain("The shooter's, from top to bottom.");
    menu.slider(
        "Interface scale",
        &mut settings.interface_scale,
        (Settings::INTERFACE_SCALE, 0.1),
        percentage,
    );
    menu.explain("It grows no further than the window has room for.");
}

fn sound(menu: &mut Menu, settings: &mut Settings) {
    let volumes = [
        ("Everything", &mut settings.master_volume),
        ("Effects", &mut settings.effects_volume),
        ("Music", &mut settings.music_volume),
    ];
    for (label, volume) in volumes {
        menu.slider(label, volume, (Settings::VOLUME, 0.05), percentage);
    }
}

fn percentage(share: f32) -> String {
    format!("{:.0}%", share * 100.0)
}

//! The host's screens that kick and ban players, and lift bans.

use bevy::prelude::*;

use super::modes::title_of;
use crate::screens::ScreenSystems;
use crate::screens::menu::{Menu, PageLayout};
use crate::screens::stack::{Screen, ScreenStack, is_showing};
use crate::session::{BanEffect, BannedAddress, Guest, HostCommand, HostControls, Room, list_names};

const LINES_PER_PAGE: usize = 6;

pub(super) fn plugin(app: &mut App) {
    let screens =
        (show_list.run_if(is_showing(Screen::Players)), show_guest.run_if(is_showing(Screen::Guest)));
    app.init_resource::<ChosenGuest>();
    app.add_systems(Update, screens.in_set(ScreenSystems::BuildMenu).run_if(resource_exists::<HostControls>));
}

/// The [`Guest::id`] of the player whose screen is open.
#[derive(Resource, Default)]
struct ChosenGuest(u64);

enum ListLine {
    Guest(Guest),
    Ban(BannedAddress),
}

fn show_list(
    room: Res<Room>,
    mut page: Local<usize>,
    mut chosen: ResMut<ChosenGuest>,
    mut controls: ResMut<HostControls>,
    mut menu: ResMut<Menu>,
    mut screens: ResMut<ScreenStack>,
) {
    let mut guests = controls.console.guests();
    guests.retain(|guest| guest.is_away || guest.room != room.room || guest.name != room.name_of(room.me));
    menu.begin(PageLayout::Card, "Players");
    menu.text(if guests.is_empty() { "Nobody else has joined." } else { "Choose a player to kick or ban." });
    menu.note(&controls.report);
    // The button comes before the list, so that it keeps its place and the focus as players come and go.
    if menu.back_button("Back") {
        controls.report.clear();
        screens.back();
    }
    let bans = controls.console.bans().into_iter().map(ListLine::Ban);
    let lines: Vec<_> = guests.into_iter().map(ListLine::Guest).chain(bans).collect();
    for line in menu.paged(&lines, LINES_PER_PAGE, &mut page) {
        match line {
            ListLine::Guest(guest) => {
                if menu.entry(&guest.name, &describe(guest, &room)) {
                    chosen.0 = guest.id;
                    screens.open(Screen::Guest);
                }
            }
            ListLine::Ban(BannedAddress { address, name }) => {
                if menu.entry(format!("{name}  {address}").trim_start(), "Banned  •  lift the ban") {
                    controls.send(HostCommand::Unban(address.clone()));
                }
            }
        }
    }
}

fn describe(guest: &Guest, here: &Room) -> String {
    let facts = [
        (guest.room != here.room).then(|| title_of(&guest.room)),
        guest.is_away.then(|| "Reconnecting".into()),
        Some(guest.address.clone()),
    ];
    facts.into_iter().flatten().collect::<Vec<_>>().join("  •  ")
}

fn show_guest(
    chosen: Res<ChosenGuest>,
    mut controls: ResMut<HostControls>,
    mut menu: ResMut<Menu>,
    mut screens: ResMut<ScreenStack>,
) {
    let Some(guest) = controls.console.guests().into_iter().find(|guest| guest.id == chosen.0) else {
        return screens.back();
    };
    let effect = controls.console.ban_effect(guest.id);
    menu.begin(PageLayout::Card, &guest.name);
    let ban = match &effect {
        BanEffect::CoversHost => "They play from this computer, so a ban would lock you out too.".into(),
        BanEffect::AlsoRemoves(_) => {
            format!("A ban keeps everyone at {} out of your games until you lift it.", guest.address)
        }
    };
    menu.text(format!("A kicked player can join again. {ban}"));
    menu.side_by_side(if matches!(effect, BanEffect::CoversHost) { 2 } else { 3 });
    if menu.back_button("Back") {
        screens.back();
    }
    let mut command = menu.button("Kick").then_some(HostCommand::Kick(guest.id));
    if let BanEffect::AlsoRemoves(others) = &effect {
        let mut label = "Ban".into();
        if !others.is_empty() {
            label = format!("Ban all {}", others.len() + 1);
            menu.warn(format!("A ban also removes {}, at the same address.", list_names(others)));
        }
        if menu.button(&label) {
            command = Some(HostCommand::Ban(guest.id));
        }
    }
    if let Some(command) = command {
        controls.send(command);
        screens.back();
        // Opening the list afresh moves its focus, or a second press would lift the ban or pick the next player.
        screens.open(Screen::Players);
    }
}

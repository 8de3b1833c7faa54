//! The items with which a host chooses the mode, the map and the bots.

use sortie_games::ModeName;
use sortie_protocol::Lobby;

use super::modes::{MODES, capitalised, describe_mode};
use crate::screens::menu::Menu;
use crate::session::{GameChoice, HOSTED_SEATS};

/// The choice that a room's lobby stands for.
pub(super) fn current_choice(lobby: &Lobby) -> GameChoice {
    let mode = ModeName::named(&lobby.mode).unwrap_or(ModeName::Campaign);
    let maps = maps_of(mode);
    let shown = maps.iter().find(|(_, name)| name.eq_ignore_ascii_case(&lobby.map));
    let is_each_in_turn = lobby.rotates && mode != ModeName::Crypt;
    let map = shown.filter(|_| !is_each_in_turn).unwrap_or(&maps[0]).0;
    GameChoice { mode, map, bots: lobby.bots }
}

/// Adds the three items. Another mode brings its own first map and its usual bots.
pub(super) fn choose_game(menu: &mut Menu, choice: &mut GameChoice) {
    let mut mode = choice.mode;
    menu.choice("Game", &mut mode, &MODES);
    menu.help(describe_mode(mode));
    let maps = maps_of(mode);
    if mode != choice.mode {
        *choice = GameChoice { mode, map: maps[0].0, bots: mode.usual_bots() };
    }
    menu.choice(if mode == ModeName::Crypt { "Level" } else { "Map" }, &mut choice.map, &maps);
    let counts = (2..=HOSTED_SEATS).map(|players| (players, format!("Fill to {players} players")));
    menu.choice(
        "Bots",
        &mut choice.bots,
        &[(0, "None".into())].into_iter().chain(counts).collect::<Vec<_>>(),
    );
    menu.help("A bot gives up its seat when a friend joins.");
}

/// A mode's maps or levels, each with the name to show. It is never empty.
fn maps_of(mode: ModeName) -> Vec<(Option<&'static str>, String)> {
    let arenas = sortie_map::Builtin::all().iter().map(|map| (Some(map.name), capitalised(map.name)));
    match mode {
        ModeName::Assault | ModeName::Deathmatch | ModeName::TeamDeathmatch | ModeName::Ctf => {
            [(None, "Each in turn".into())].into_iter().chain(arenas).collect()
        }
        ModeName::Campaign => arenas.collect(),
        ModeName::Flight => vec![(None, "Sky".into())],
        ModeName::Crypt => {
            sortie_crypt::builtin().iter().map(|it| (Some(it.id), it.level.name().into())).collect()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_choice_is_read_back_from_what_the_lobby_shows() {
        let level = &sortie_crypt::builtin()[3];
        for (mode, map, rotates, expected) in [
            (ModeName::Deathmatch, "foundry", false, Some("foundry")),
            (ModeName::Deathmatch, "foundry", true, None),
            (ModeName::Campaign, "foundry", false, Some("foundry")),
            (ModeName::Flight, "sky", false, None),
            (ModeName::Crypt, level.level.name(), true, Some(level.id)),
        ] {
            let lobby =
                Lobby { mode: mode.as_str().into(), map: map.into(), rotates, bots: 3, ..Lobby::default() };
            assert_eq!(current_choice(&lobby), GameChoice { mode, map: expected, bots: 3 });
        }
    }
}

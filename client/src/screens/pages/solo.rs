//! The screens that start a solo game. They choose the mode, map, difficulty or level, and show the best results.

use bevy::prelude::*;
use sortie_crypt::{BuiltinLevel, builtin};
use sortie_games::ModeName;
use sortie_shooter::Difficulty;

use super::connecting::Connect;
use super::modes::{DIFFICULTIES, MODES, capitalised, describe_difficulty, describe_mode};
use crate::screens::ScreenSystems;
use crate::screens::menu::{Menu, PageLayout};
use crate::screens::stack::{Screen, ScreenStack, is_showing};
use crate::session::{SessionRequest, SoloOptions};
use crate::settings::{Progress, has_difficulty};
use crate::theme::{GOLD, TEAL};

const LEVELS_PER_LINE: usize = 7;

pub(super) fn plugin(app: &mut App) {
    let screens =
        (show_modes.run_if(is_showing(Screen::Solo)), show_levels.run_if(is_showing(Screen::Levels)));
    app.add_systems(Update, screens.in_set(ScreenSystems::BuildMenu));
}

struct SoloForm {
    mode: ModeName,
    map: &'static str,
    difficulty: Difficulty,
}

impl Default for SoloForm {
    fn default() -> Self {
        Self { mode: ModeName::Campaign, map: sortie_map::Builtin::all()[0].name, difficulty: default() }
    }
}

fn show_modes(
    mut form: Local<SoloForm>,
    progress: Res<Progress>,
    mut menu: ResMut<Menu>,
    mut screens: ResMut<ScreenStack>,
    mut connect: MessageWriter<Connect>,
) {
    menu.begin(PageLayout::Card, "Play solo");
    menu.choice("Game", &mut form.mode, &MODES);
    let mode = form.mode;
    let has_map = mode.rules().is_some();
    if has_map {
        let maps: Vec<_> =
            sortie_map::Builtin::all().iter().map(|map| (map.name, capitalised(map.name))).collect();
        menu.choice("Map", &mut form.map, &maps);
    }
    let best = progress.best_score(mode, form.difficulty);
    menu.note(best.map_or("No result yet.".into(), |points| format!("Your best score: {points}")));
    if has_difficulty(mode) {
        menu.choice("Difficulty", &mut form.difficulty, &DIFFICULTIES);
        menu.help(describe_difficulty(form.difficulty));
    }
    if mode == ModeName::Crypt {
        if menu.primary("Choose a level") {
            screens.open(Screen::Levels);
        }
        let cleared = builtin().iter().filter(|it| progress.fewest_turns(it.id).is_some()).count();
        menu.note(format!("Levels cleared: {cleared} of {}", builtin().len()));
    } else if menu.primary("Play") {
        let map = has_map.then(|| form.map.into());
        connect.write(Connect(SessionRequest::Solo(SoloOptions::new(mode, map, form.difficulty))));
    }
    menu.text(describe_mode(mode));
    if menu.back_button("Back") {
        screens.back();
    }
}

fn show_levels(
    progress: Res<Progress>,
    mut menu: ResMut<Menu>,
    mut screens: ResMut<ScreenStack>,
    mut connect: MessageWriter<Connect>,
) {
    menu.begin(PageLayout::Wide, "Crypt levels");
    menu.note("Your fewest turns stand beside each level's par. Match it for gold.");
    for (index, BuiltinLevel { id, level }) in builtin().iter().enumerate() {
        if index % LEVELS_PER_LINE == 0 {
            menu.side_by_side(LEVELS_PER_LINE.min(builtin().len() - index));
        }
        let best = progress.fewest_turns(id);
        let par = level.par().unwrap_or_default();
        let result = best.map_or(format!("par {par}"), |turns| format!("{turns} / {par}"));
        let tint = best.map(|turns| if turns <= par { GOLD } else { TEAL });
        if menu.tile(&(index + 1).to_string(), &result, tint) {
            connect.write(Connect(SessionRequest::crypt_level(id)));
        }
        let party = match level.hero_count() {
            1 => String::new(),
            heroes => format!("  •  {heroes} knights"),
        };
        menu.help(format!("{}{party}\n{}", level.name(), level.idea()));
        if best.is_none() {
            menu.focus_by_default();
        }
    }
    if menu.back_button("Back") {
        screens.back();
    }
}

//! Playing alone: the mode, its map and difficulty or its level, and the best results so far.

use bevy::prelude::*;
use sortie_crypt::{BuiltinLevel, builtin};
use sortie_games::ModeName;
use sortie_shooter::Difficulty;

use super::connecting::Connect;
use super::modes::{DIFFICULTIES, MODES, capitalised, guards_at, pitch};
use crate::screens::Step;
use crate::screens::menu::{Frame, Menu};
use crate::screens::trail::{Screen, Trail, on};
use crate::session::Plan;
use crate::settings::{Progress, has_difficulty};
use crate::theme::{GOLD, TEAL};

const LEVELS_PER_LINE: usize = 7;

pub(super) fn plugin(app: &mut App) {
    let screens = (show_modes.run_if(on(Screen::Solo)), show_levels.run_if(on(Screen::Levels)));
    app.add_systems(Update, screens.in_set(Step::Declare));
}

struct Form {
    mode: ModeName,
    map: &'static str,
    difficulty: Difficulty,
}

impl Default for Form {
    fn default() -> Self {
        Self { mode: ModeName::Campaign, map: sortie_map::Builtin::all()[0].name, difficulty: default() }
    }
}

fn show_modes(
    (mut form, progress): (Local<Form>, Res<Progress>),
    (mut menu, mut trail): (ResMut<Menu>, ResMut<Trail>),
    mut connect: MessageWriter<Connect>,
) {
    menu.begin(Frame::Card, "Play solo");
    menu.choice("Game", &mut form.mode, &MODES);
    let (mode, has_map) = (form.mode, matches!(form.mode, ModeName::Assault | ModeName::Deathmatch));
    if has_map {
        let maps: Vec<_> =
            sortie_map::Builtin::all().iter().map(|map| (map.name, capitalised(map.name))).collect();
        menu.choice("Map", &mut form.map, &maps);
    }
    let best = progress.best_score(mode, form.difficulty);
    menu.note(best.map_or("No result yet.".into(), |points| format!("Your best score: {points}")));
    if has_difficulty(mode) {
        menu.choice("Difficulty", &mut form.difficulty, &DIFFICULTIES);
        menu.explain(guards_at(form.difficulty));
    }
    if mode == ModeName::Crypt {
        if menu.primary("Choose a level") {
            trail.open(Screen::Levels);
        }
        let cleared = builtin().iter().filter(|it| progress.fewest_turns(it.id).is_some()).count();
        menu.note(format!("Levels cleared: {cleared} of {}", builtin().len()));
    } else {
        if menu.primary("Play") {
            let (map, difficulty) = (has_map.then(|| form.map.into()), form.difficulty);
            connect.write(Connect(Plan::Solo { mode, map, difficulty }));
        }
    }
    menu.text(pitch(mode));
    if menu.way_back("Back") {
        trail.back();
    }
}

fn show_levels(
    progress: Res<Progress>,
    (mut menu, mut trail): (ResMut<Menu>, ResMut<Trail>),
    mut connect: MessageWriter<Connect>,
) {
    menu.begin(Frame::Wide, "Crypt levels");
    menu.note("Your fewest turns stand beside each level's par. Match it for gold.");
    for (index, BuiltinLevel { id, level }) in builtin().iter().enumerate() {
        if index % LEVELS_PER_LINE == 0 {
            menu.side_by_side(LEVELS_PER_LINE.min(builtin().len() - index));
        }
        let (best, par) = (progress.fewest_turns(id), level.par().unwrap_or_default());
        let result = best.map_or(format!("par {par}"), |turns| format!("{turns} / {par}"));
        let tint = best.map(|turns| if turns <= par { GOLD } else { TEAL });
        if menu.tile(&(index + 1).to_string(), &result, tint) {
            connect.write(Connect(Plan::level(id)));
        }
        let party = match level.hero_count() {
            1 => String::new(),
            heroes => format!("  •  {heroes} knights"),
        };
        menu.explain(format!("{}{party}\n{}", level.name(), level.idea()));
        if best.is_none() {
            menu.start_here();
        }
    }
    if menu.way_back("Back") {
        trail.back();
    }
}

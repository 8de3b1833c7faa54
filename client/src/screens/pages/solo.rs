//! The screens that start a solo game. They choose the mode, map, bots, difficulty or level, and show the best results.

use bevy::prelude::*;
use sortie_core::Team;
use sortie_crypt::{BuiltinLevel, builtin};
use sortie_games::{ChapterNumber, ModeName};
use sortie_shooter::Difficulty;

use super::connecting::Connect;
use super::game_choice::{choose_chapter, choose_match, choose_mode};
use super::modes::{DIFFICULTIES, describe_difficulty, describe_mode};
use crate::screens::ScreenSystems;
use crate::screens::menu::{Menu, PageLayout};
use crate::screens::stack::{Screen, ScreenStack, is_showing};
use crate::session::{GameChoice, SessionRequest, SoloOptions, usual_bots, usual_score_limit};
use crate::settings::{GameKind, Progress};
use crate::theme::{GOLD, TEAL};

const LEVELS_PER_LINE: usize = 7;

pub(super) fn plugin(app: &mut App) {
    let screens =
        (show_modes.run_if(is_showing(Screen::Solo)), show_levels.run_if(is_showing(Screen::Levels)));
    app.add_systems(Update, screens.in_set(ScreenSystems::BuildMenu));
}

struct SoloForm {
    game: GameChoice,
    difficulty: Difficulty,
    team: Option<Team>,
}

impl FromWorld for SoloForm {
    fn from_world(world: &mut World) -> Self {
        Self { game: GameChoice::last(GameKind::Solo, world.resource()), difficulty: default(), team: None }
    }
}

impl SoloForm {
    fn options(&self) -> SoloOptions {
        let Self { game, difficulty, team } = *self;
        if !has_shooter(game.mode) {
            return SoloOptions::new(game.mode, None, difficulty);
        }
        SoloOptions {
            bots: game.bots,
            match_options: game.options(),
            team: team.filter(|_| game.mode.has_teams()),
            ..SoloOptions::new(game.mode, game.map.map(Into::into), difficulty)
        }
    }
}

fn has_shooter(mode: ModeName) -> bool {
    mode.rules().is_some() || mode.has_guards()
}

fn show_modes(
    mut form: Local<SoloForm>,
    mut progress: ResMut<Progress>,
    mut menu: ResMut<Menu>,
    mut screens: ResMut<ScreenStack>,
    mut connect: MessageWriter<Connect>,
) {
    // There is no focus yet in a screen's first frame.
    let mode_before = menu.focus().map(|_| form.game.mode);
    menu.begin(PageLayout::Card, "Play solo");
    choose_mode(&mut menu, GameKind::Solo, &mut form.game, &progress);
    let mode = form.game.mode;
    if mode == ModeName::Campaign && mode_before != Some(mode) {
        form.game.chapter = Some(progress.current_chapter());
        form.difficulty = progress.campaign_difficulty();
    }
    // A wave counts with any party, as more guards come for a larger one.
    let is_scored = mode == ModeName::Survival || form.options().is_usual();
    if is_scored {
        menu.note(describe_best(mode, form.difficulty, &progress));
    } else {
        menu.warn(describe_scored_game(form.game));
    }
    choose_chapter(&mut menu, &mut form.game, &progress);
    if has_shooter(mode) {
        choose_match(&mut menu, GameKind::Solo, &mut form.game);
    }
    if mode.has_teams() {
        let teams = Team::ALL.map(|team| (Some(team), team.name()));
        menu.choice("Your team", &mut form.team, &[&[(None, "Either")], &teams[..]].concat());
    }
    if mode.has_guards() {
        menu.choice("Difficulty", &mut form.difficulty, &DIFFICULTIES);
        menu.help(describe_difficulty(form.difficulty));
    }
    menu.side_by_side(2);
    if mode == ModeName::Crypt {
        if menu.primary("Choose a level") {
            form.game.remember(GameKind::Solo, &mut progress);
            screens.open(Screen::Levels);
        }
        let cleared = builtin().iter().filter(|it| progress.fewest_turns(it.id).is_some()).count();
        menu.note(format!("Levels cleared: {cleared} of {}", builtin().len()));
    } else if menu.primary(play_label(form.game, is_scored, &progress)) {
        form.game.remember(GameKind::Solo, &mut progress);
        connect.write(Connect::Play(SessionRequest::Solo(form.options())));
    }
    menu.text(describe_mode(mode));
    if menu.back_button("Back") {
        screens.back();
    }
}

fn play_label(game: GameChoice, is_scored: bool, progress: &Progress) -> &'static str {
    match game.chapter {
        Some(chapter) if chapter == progress.current_chapter() && chapter != ChapterNumber::FIRST => {
            "Continue"
        }
        None if !is_scored => "Practise",
        Some(_) | None => "Play",
    }
}

fn describe_best(mode: ModeName, difficulty: Difficulty, progress: &Progress) -> String {
    let best = match mode {
        ModeName::Survival => progress.best_wave(difficulty).map(|wave| format!("Your best: wave {wave}")),
        _ => progress.best_score(mode, difficulty).map(|points| format!("Your best score: {points}")),
    };
    match (best, progress.best_short_score(mode, difficulty)) {
        (Some(best), Some(short)) => format!("{best}  •  In the old, short {}: {short}", mode.as_str()),
        (None, Some(short)) => format!("Your best score in the old, short {}: {short}", mode.as_str()),
        (best, None) => best.unwrap_or("No result yet.".into()),
    }
}

/// Says that a game will not count as a best score, and which game on its map would.
fn describe_scored_game(GameChoice { mode, map, .. }: GameChoice) -> String {
    let bots = match usual_bots(GameKind::Solo, mode, map) {
        0 => "no bots".into(),
        players => format!("{} mixed bots", players - 1),
    };
    let limit = usual_score_limit(mode, map).map(|limit| format!(" and a limit of {}", limit.get()));
    format!("This will not count as a best. That takes {bots}{}.", limit.unwrap_or_default())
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
            connect.write(Connect::Play(SessionRequest::crypt_level(id)));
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_game_that_counts_is_described_as_the_menu_counts_its_bots() {
        let describe = |mode| describe_scored_game(GameChoice::usual(GameKind::Solo, mode));
        assert!(describe(ModeName::Ctf).ends_with("takes 7 mixed bots and a limit of 3."));
        assert!(describe(ModeName::Assault).ends_with("takes 2 mixed bots."));
    }

    #[test]
    fn the_best_scores_of_version_1_are_shown_and_so_is_the_best_wave() {
        let text =
            "best_scores = { assault = 5200, campaign = 250, long_campaign = 700 }\nbest_waves.normal = 7";
        let progress = toml::from_str(text).unwrap();
        let describe = |mode| describe_best(mode, Difficulty::Normal, &progress);
        assert_eq!(describe(ModeName::Assault), "Your best score in the old, short assault: 5200");
        assert_eq!(describe(ModeName::Campaign), "Your best score: 700  •  In the old, short campaign: 250");
        assert_eq!(describe(ModeName::Survival), "Your best: wave 7");
    }
}

//! The items with which a player chooses the mode, the chapter, the map, the bots and the score limit.

use std::collections::BTreeSet;

use sortie_games::{ChapterNumber, ModeName, ScoreLimit};

use super::modes::{BOT_SKILLS, MODES, capitalised, describe_bot_skill, describe_mode};
use crate::screens::menu::Menu;
use crate::screens::play::chapter_title;
use crate::session::{GameChoice, map_title, maps_of, players_suited};
use crate::settings::{GameKind, Progress};

const KILL_LIMITS: [u16; 13] = [5, 10, 15, 20, 25, 30, 40, 50, 75, 100, 150, 200, 300];
const CAPTURE_LIMITS: [u16; 7] = [1, 2, 3, 4, 5, 7, 10];

/// Adds all of a host's items.
pub(super) fn choose_hosted_game(menu: &mut Menu, choice: &mut GameChoice, progress: &Progress) {
    choose_mode(menu, GameKind::Hosted, choice, progress);
    menu.help(describe_mode(choice.mode));
    choose_chapter(menu, choice, progress);
    choose_match(menu, GameKind::Hosted, choice);
}

/// Adds the choice of mode. Another mode brings the choices that it was last played with.
pub(super) fn choose_mode(menu: &mut Menu, kind: GameKind, choice: &mut GameChoice, progress: &Progress) {
    let mut mode = choice.mode;
    menu.choice("Game", &mut mode, &MODES);
    if mode != choice.mode {
        *choice = GameChoice::remembered(kind, mode, progress);
    }
}

/// Adds the choice among the campaign's chapters that the player has reached.
pub(super) fn choose_chapter(menu: &mut Menu, choice: &mut GameChoice, progress: &Progress) {
    let Some(chapter) = &mut choice.chapter else { return };
    let furthest = progress.chapter_reached().max(*chapter);
    let open = ChapterNumber::ALL.into_iter().filter(|&it| it <= furthest);
    let options: Vec<_> = open.map(|it| (it, format!("{}. {}", it.get(), chapter_title(it)))).collect();
    menu.choice("Chapter", chapter, &options);
    menu.help(match options.len() {
        1 => "The game is saved as you reach each chapter.",
        _ => "You begin with the relics of the chapters before it.",
    });
}

/// Adds the map, the bots and, if the mode has one, the score limit.
pub(super) fn choose_match(menu: &mut Menu, kind: GameKind, choice: &mut GameChoice) {
    let mode = choice.mode;
    let maps: Vec<_> = maps_of(kind, mode).into_iter().map(|map| (map, map_label(mode, map))).collect();
    let mut map = choice.map;
    if (kind, mode) != (GameKind::Solo, ModeName::Campaign) {
        menu.choice(if mode == ModeName::Crypt { "Level" } else { "Map" }, &mut map, &maps);
    }
    if mode.rules().is_some() {
        menu.help(match map {
            Some(_) => "Beside each map is the number of players that it suits.",
            None => "The maps that suit the number of players are played in turn.",
        });
    }
    if map != choice.map {
        choice.move_to(map);
    }
    choose_bots(menu, kind, choice);
    if let Some(limit) = &mut choice.score_limit {
        choose_score_limit(menu, mode, limit);
    }
}

/// The menu counts the bots that play beside one person, while the choice counts every player.
fn choose_bots(menu: &mut Menu, kind: GameKind, choice: &mut GameChoice) {
    let shown = f32::from(choice.bots.saturating_sub(1));
    let mut bots = shown;
    menu.slider("Bots", &mut bots, 0.0..=f32::from(choice.most_players() - 1), 1.0, |it| format!("{it:.0}"));
    if bots != shown {
        choice.bots = if bots == 0.0 { 0 } else { bots as u8 + 1 };
    }
    menu.help(match (kind, choice.mode) {
        (GameKind::Hosted, _) => "A bot gives up its seat when a friend joins.",
        (GameKind::Solo, ModeName::Campaign) => {
            "They fight beside you. The flight and the crypt are up to you."
        }
        (GameKind::Solo, ModeName::Assault | ModeName::Survival) => {
            "They fight beside you, and more guards come."
        }
        (GameKind::Solo, _) => "A larger map has room for more.",
    });
    if choice.mode.rules().is_some() || choice.mode.has_guards() {
        menu.choice("Bot skill", &mut choice.bot_skill, &BOT_SKILLS);
        menu.help(describe_bot_skill(choice.bot_skill));
    }
}

fn choose_score_limit(menu: &mut Menu, mode: ModeName, limit: &mut ScoreLimit) {
    let (label, offered) = if mode == ModeName::Ctf {
        ("Capture limit", &CAPTURE_LIMITS[..])
    } else {
        ("Kill limit", &KILL_LIMITS[..])
    };
    // The present limit may be one that was typed into a file.
    let numbers = BTreeSet::from_iter(offered.iter().copied().chain([limit.get()]));
    let option = |number: u16| Some((ScoreLimit::new(number)?, number.to_string()));
    menu.choice(label, limit, &numbers.into_iter().filter_map(option).collect::<Vec<_>>());
    menu.help("The first to reach it wins, or else the best when time runs out.");
}

/// A map's name, with how many players it suits: "Citadel (8–16)".
fn map_label(mode: ModeName, map: Option<&'static str>) -> String {
    let title = capitalised(map_title(mode, map));
    match players_suited(mode, map) {
        Some(players) => format!("{title} ({}–{})", players.start(), players.end()),
        None => title,
    }
}

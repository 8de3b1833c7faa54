//! A better bot beats a worse one, and a bot that uses every way to move beats one that only runs and jumps.

use sortie_core::Team;
use sortie_map::Moves;

use super::{BotMatch, Results, mode_name};
use crate::bot::{Agility, Skill};
use crate::{Difficulty, Rules};

/// A regular that never sprints, slides, mantles or takes a pad. It still crouches behind cover.
fn plodder() -> Skill {
    let mut skill = Skill::REGULAR;
    skill.agility = Agility {
        sprints: false,
        slide_every_ticks: None,
        moves: Moves { mantles: false, takes_pads: false },
    };
    skill
}

/// The results of four bots of the first skill against four of the second, on the citadel. They swap sides.
fn contest([first, second]: [Skill; 2], rules: Rules, seeds: u64) -> Results {
    let mut results = Results::default();
    for seed in 0..seeds {
        let team = Team::ALL[seed as usize % 2];
        let mut round = BotMatch::new("citadel", rules, Difficulty::Normal, 8, seed)
            .with_skills(|replica| if replica.team_of(replica.me) == Some(team) { first } else { second });
        results.add(round.finish(), team);
    }
    results
}

#[test]
fn each_level_beats_the_one_below() {
    for pair in [[Skill::VETERAN, Skill::REGULAR], [Skill::REGULAR, Skill::NOVICE]] {
        let results = contest(pair, Rules::TeamDeathmatch, 3);
        assert_eq!(results.won, 3, "{pair:?}");
    }
}

#[test]
fn bots_that_sprint_slide_mantle_and_take_pads_beat_bots_that_do_not() {
    let results = contest([Skill::REGULAR, plodder()], Rules::CaptureTheFlag, 8);
    assert!(results.won >= 6, "{results:?}");
}

#[test]
#[ignore = "prints a table"]
fn table() {
    println!("\n| four against four | won, drawn, lost | wins | interval |\n|{}", " --- |".repeat(4));
    for (name, pair, seeds) in [
        ("Veterans against regulars", [Skill::VETERAN, Skill::REGULAR], 10),
        ("Regulars against novices", [Skill::REGULAR, Skill::NOVICE], 10),
        ("Regulars against plodders", [Skill::REGULAR, plodder()], 30),
    ] {
        for rules in [Rules::TeamDeathmatch, Rules::CaptureTheFlag] {
            println!("| {name}, {} | {} |", mode_name(rules), contest(pair, rules, seeds));
        }
    }
}

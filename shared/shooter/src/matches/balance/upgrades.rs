//! No upgrade is always or never best. Each is tried in the same [trials](super::trial), from the same seeds.

use super::trial::{Situation, play};
use super::{BotMatch, percent};
use crate::Upgrade::{self, *};
use crate::testing::{default_setup, range};
use crate::{Chapter, Rules, Setup, Shooter};

/// The pairs that are meant to work together, each with a situation that suits it.
const PAIRS: [([Upgrade; 2], Situation); 6] = [
    ([Ricochet, DrillRounds], Situation::Shields),
    ([Bandolier, Cluster], Situation::Heavies),
    ([SlideLoader, Discharge], Situation::Rushers),
    ([SlideLoader, FieldKit], Situation::Riflemen),
    ([Haymaker, Leech], Situation::Shields),
    ([SpinUp, Firecracker], Situation::Boss),
];

fn scores(upgrades: &[Upgrade], situation: Situation, seeds: u64) -> Vec<f32> {
    (0..seeds).map(|seed| play(upgrades, situation, seed)).collect()
}

/// How much better than the `plain` scores those are, in percent.
fn gain(scores: &[f32], plain: &[f32]) -> i32 {
    (100.0 * (scores.iter().sum::<f32>() / plain.iter().sum::<f32>() - 1.0)).round() as i32
}

#[test]
fn which_of_two_upgrades_is_better_depends_on_the_situation() {
    let total = |upgrade, situation| scores(&[upgrade], situation, 3).iter().sum::<f32>();
    assert!(total(Bandolier, Situation::Shields) > total(Ricochet, Situation::Shields));
    assert!(total(Bandolier, Situation::Swarm) < total(Ricochet, Situation::Swarm));
}

#[test]
fn bots_take_their_picks_after_a_moment_and_not_all_the_same() {
    let chapter = Some(Chapter { number: 1, bought_picks: 2, relics: Vec::new() });
    let game = Shooter::new(range(), Setup { chapter, ..default_setup(Rules::Assault) }, 1);
    let mut round = BotMatch::of(game, 4, 1);
    let world = &round.game.world;
    let wanted = world.offer_to(world.players.values().next().unwrap()).iter().last().unwrap();
    round.bots[0].1.picker.wanted = vec![wanted];
    let mut upgrades_after = |ticks| {
        for _ in 0..ticks {
            round.step();
        }
        round.game.world.players.values().map(|player| player.avatar.upgrades).collect::<Vec<_>>()
    };
    assert!(upgrades_after(20).iter().all(|upgrades| upgrades.is_empty()));
    let taken = upgrades_after(180);
    assert!(taken.iter().all(|upgrades| upgrades.iter().count() == 2), "{taken:?}");
    assert!(taken[0].has(wanted) && taken.iter().any(|&upgrades| upgrades != taken[0]), "{taken:?}");
}

/// The scores of one choice of upgrades, by situation and by seed.
type Scores = [Vec<f32>; Situation::ALL.len()];

/// In how many trials those scores beat those of all of `rivals`, and the percentage of offers of three in which they
/// beat the other two.
fn standing(own: &Scores, rivals: &[&Scores]) -> (usize, usize) {
    let mut firsts = 0;
    let mut pairs_beaten = 0;
    let mut pairs = 0;
    for (situation, scores) in own.iter().enumerate() {
        for (seed, &score) in scores.iter().enumerate() {
            let beaten = rivals.iter().filter(|rival| rival[situation][seed] < score).count();
            firsts += usize::from(beaten == rivals.len());
            pairs_beaten += beaten * beaten.saturating_sub(1);
            pairs += rivals.len() * (rivals.len() - 1);
        }
    }
    (firsts, percent(pairs_beaten, pairs))
}

#[test]
#[ignore = "prints a table"]
fn table() {
    const SEEDS: u64 = 48;
    let everywhere =
        |upgrades: &[Upgrade]| Situation::ALL.map(|situation| scores(upgrades, situation, SEEDS));
    let plain = everywhere(&[]);
    let all = Upgrade::ALL.map(|upgrade| everywhere(&[upgrade]));
    println!("\n| upgrade | {} | first | best of three |", Situation::ALL.map(Situation::name).join(" | "));
    println!("|{}", " --- |".repeat(Situation::ALL.len() + 3));
    let means = plain.each_ref().map(|scores| format!("{:.0}", scores.iter().sum::<f32>() / SEEDS as f32));
    let (firsts, best_of_three) = standing(&plain, &all.each_ref());
    println!("| None: mean score | {} | {firsts} | {best_of_three}% |", means.join(" | "));
    for (upgrade, own) in Upgrade::ALL.iter().zip(&all) {
        let gains: Vec<_> =
            own.iter().zip(&plain).map(|(it, plain)| format!("{:+}%", gain(it, plain))).collect();
        let rivals: Vec<_> = all.iter().filter(|&other| !std::ptr::eq(other, own)).collect();
        let (firsts, best_of_three) = standing(own, &rivals);
        println!("| {} | {} | {firsts} | {best_of_three}% |", upgrade.name(), gains.join(" | "));
    }
    println!("\n| pair | against | the first alone | the second alone | both |\n|{}", " --- |".repeat(5));
    for (pair, situation) in PAIRS {
        let plain = &plain[situation as usize];
        let [first, second] = pair.map(|upgrade| gain(&all[upgrade as usize][situation as usize], plain));
        let both = gain(&scores(&pair, situation, SEEDS), plain);
        let names = pair.map(Upgrade::name).join(" and ");
        println!("| {names} | {} | {first:+}% | {second:+}% | {both:+}% |", situation.name());
    }
}

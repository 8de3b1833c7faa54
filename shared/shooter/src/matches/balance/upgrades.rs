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
fn gain(scores: &[f32], plain: &[f32]) -> f32 {
    100.0 * (scores.iter().sum::<f32>() / plain.iter().sum::<f32>() - 1.0)
}

#[test]
fn which_of_two_upgrades_is_better_depends_on_the_situation() {
    let total = |upgrade, situation| scores(&[upgrade], situation, 3).iter().sum::<f32>();
    assert!(total(DrillRounds, Situation::Shields) > total(SpinUp, Situation::Shields));
    assert!(total(DrillRounds, Situation::Boss) < total(SpinUp, Situation::Boss));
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

#[test]
#[ignore = "prints a table"]
fn table() {
    let seeds: u64 = std::env::var("SEEDS").unwrap().parse().unwrap();
    let plain = Situation::ALL.map(|situation| {
        let t = std::time::Instant::now();
        let s = scores(&[], situation, 4 * seeds);
        println!("{situation:?} {:?} {s:?}", t.elapsed());
        s
    });
    if seeds == 1 {
        return;
    }
    let plain = plain.map(|scores| vec![scores.iter().sum::<f32>() / 4.0]);
    let all =
        Upgrade::ALL.map(|upgrade| Situation::ALL.map(|situation| scores(&[upgrade], situation, seeds)));
    let trials = Situation::ALL.len() * seeds as usize;
    println!("\n| upgrade | {} | first | best of three |", Situation::ALL.map(Situation::name).join(" | "));
    println!("|{}", " --- |".repeat(Situation::ALL.len() + 3));
    for (upgrade, own) in Upgrade::ALL.iter().zip(&all) {
        let gains = own.iter().zip(&plain).map(|(scores, plain)| format!("{:+.0}%", gain(scores, plain)));
        // For each trial, the number of upgrades that did worse.
        let beaten = own.iter().enumerate().flat_map(|(situation, scores)| {
            let all = &all;
            let worse =
                move |(seed, score)| all.iter().filter(|it| f32::lt(&it[situation][seed], score)).count();
            scores.iter().enumerate().map(worse)
        });
        let others = Upgrade::ALL.len() - 1;
        let firsts = beaten.clone().filter(|&count| count == others).count();
        let beaten_pairs: usize = beaten.map(|count| count * count.saturating_sub(1)).sum();
        println!(
            "| {} | {} | {firsts} | {}% |",
            upgrade.name(),
            gains.collect::<Vec<_>>().join(" | "),
            percent(beaten_pairs, trials * others * (others - 1))
        );
    }
    println!(
        "\n| pair | against | the first alone | the second alone | both |\n| --- | --- | --- | --- | --- |"
    );
    for (pair, situation) in PAIRS {
        let plain = &plain[situation as usize];
        let [first, second] = pair.map(|upgrade| gain(&all[upgrade as usize][situation as usize], plain));
        let both = gain(&scores(&pair, situation, seeds), plain);
        let names = pair.map(Upgrade::name).join(" and ");
        println!("| {names} | {} | {first:+.0}% | {second:+.0}% | {both:+.0}% |", situation.name());
    }
}

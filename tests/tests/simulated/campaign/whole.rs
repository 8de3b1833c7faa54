//! A party of bots plays the whole campaign.

use serde_json::json;
use sortie_core::Outcome;
use sortie_flight::picks_bought;
use sortie_games::{CampaignStage, ModeName, Part};
use sortie_netclient::Faults;
use sortie_protocol::{Phase, TIMEOUT_S};
use sortie_server::{RoomConfig, Tunings};
use sortie_shooter::{BotSkill, Difficulty};
use sortie_tests::{Guest, Peer, Sim};

use super::{chapter_of_assault, story, until_next_round, until_results};
use crate::tunings;

/// The party gives up after this many defeats in one stage.
const MAX_TRIES: u32 = 8;

/// How long one stage took, with its scene, countdowns, results and lost tries.
struct StageTime {
    stage: CampaignStage,
    minutes: f64,
    tries: u32,
}

/// Plays the campaign with three bots. In every stage a fourth joins for a while, and one of the three loses its
/// connection and resumes.
fn play_campaign(tunings: &Tunings, seed: u64) -> Vec<StageTime> {
    let mut sim = Sim::of(RoomConfig::for_mode(ModeName::Campaign, None, tunings).unwrap(), seed);
    // The first has a person's seat, so that every scene is shown in full.
    let party = [Guest::person("Ada").on_autopilot(), Guest::bot(), Guest::bot()];
    let party = party.map(|guest| sim.join(guest.resuming()));
    let [ada, _, unlucky] = party;
    let mut totals = [0; 3];
    let mut times = Vec::new();

    for stage in (0..CampaignStage::COUNT).map(CampaignStage::after) {
        let began = sim.now();
        let mut tries = 0;
        let mut outcome = Outcome::Lost;
        while outcome == Outcome::Lost {
            tries += 1;
            assert!(tries <= MAX_TRIES, "{stage:?} is never won");
            sim.until_playing();
            assert_eq!(story(&sim, ada).stage, stage.number());
            if stage.part == Part::Assault {
                let chapter = chapter_of_assault(&sim, ada);
                assert_eq!(chapter.bought_picks, picks_bought(story(&sim, ada).stars));
                assert_eq!(chapter.relics, stage.chapter.relics());
            }
            join_and_resume(&mut sim, ada, unlucky);

            outcome = until_results(&mut sim, ada);
            for (peer, total) in party.into_iter().zip(&mut totals) {
                let standing = sim[ada].room().standing(sim[peer].room().me).unwrap();
                *total += if outcome == Outcome::Lost { 0 } else { u32::from(standing.score.campaign_score) };
                assert_eq!(standing.total, *total, "{stage:?}");
            }
            until_next_round(&mut sim, ada);
        }
        times.push(StageTime { stage, minutes: (sim.now() - began).as_secs_f64() / 60.0, tries });
    }
    assert!(totals.iter().all(|total| (200..=900).contains(total)), "{totals:?}");
    assert_eq!(story(&sim, ada).stage, 1);
    times
}

/// A guest joins the round that is being played, and `unlucky` is cut off until it has to resume. Both must then know
/// the story as `witness` does.
fn join_and_resume(sim: &mut Sim, witness: Peer, unlucky: Peer) {
    let resumes = sim[unlucky].stats().resumes;
    sim.set_faults(unlucky, Faults { loss: 1.0, ..Faults::default() });
    let guest = sim.join(Guest::bot());
    sim.run(f64::from(TIMEOUT_S) + 0.5);
    sim.set_faults(unlucky, Faults::default());
    sim.until(3.0, |sim| sim[unlucky].stats().resumes > resumes && sim[unlucky].room().round.is_some());
    sim.run(0.2);
    for peer in [guest, unlucky] {
        assert!(matches!(sim[peer].room().phase, Phase::Playing { .. }), "{:?}", sim[peer].room());
        assert_eq!(story(sim, peer), story(sim, witness));
    }
    sim.leave(guest);
}

#[test]
fn a_party_of_bots_finishes_a_short_campaign_with_a_join_and_a_resume_in_each_part() {
    let short = tunings(&[
        ("/flight/goal_column", json!(7)),
        ("/shooter/assault/waves", json!(1)),
        ("/shooter/warden/health", json!(600)),
    ]);
    let times =
        play_campaign(&Tunings { difficulty: Difficulty::Easy, bot_skill: BotSkill::Veteran, ..short }, 1);
    assert_eq!(times.len(), CampaignStage::COUNT);
}

#[test]
#[ignore = "prints a table"]
fn minutes_of_the_whole_campaign() {
    println!("| difficulty | chapter | flight | assault | crypt |\n| --- | --- | --- | --- | --- |");
    for difficulty in [Difficulty::Easy, Difficulty::Normal] {
        let times =
            play_campaign(&Tunings { difficulty, bot_skill: BotSkill::Regular, ..Tunings::default() }, 1);
        for chapter in times.chunks(Part::ALL.len()) {
            let cell = |time: &StageTime| match time.tries {
                1 => format!("{:.1}", time.minutes),
                tries => format!("{:.1} in {tries} tries", time.minutes),
            };
            let cells: Vec<_> = chapter.iter().map(cell).collect();
            println!("| {difficulty:?} | {} | {} |", chapter[0].stage.chapter.get(), cells.join(" | "));
        }
        println!("{difficulty:?}: {:.1} minutes in all", times.iter().map(|time| time.minutes).sum::<f64>());
    }
}

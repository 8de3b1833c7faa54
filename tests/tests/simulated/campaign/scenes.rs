//! Tests of when the campaign's scenes show, and of skipping them.

use std::num::NonZeroU32;

use sortie_core::Outcome;
use sortie_protocol::{Activity, ClientMessage, Phase, Scene};
use sortie_server::{Config, RoomConfig};
use sortie_tests::{Guest, Peer, Rogue, Sim};

use super::{campaign, skip_stages, story, until_next_round, until_results};

/// Runs until the scene that a client is shown has ended, and returns how long that took.
#[track_caller]
fn until_scene_ends(sim: &mut Sim, peer: Peer) -> f64 {
    assert!(story(sim, peer).scene.is_some());
    sim.until(40.0, |sim| story(sim, peer).scene.is_none())
}

#[test]
fn a_scene_is_short_and_the_countdown_follows_it_but_a_retry_has_none() {
    let mut sim = Sim::of(campaign(1), 1);
    let ada = sim.join(Guest::person("Ada"));
    assert_eq!(story(&sim, ada).scene, Some(Scene::BeforeStage));
    let seconds = until_scene_ends(&mut sim, ada);
    assert!((10.0..12.0).contains(&seconds), "{seconds}");
    assert!(matches!(sim[ada].room().phase, Phase::Countdown { .. }));

    assert_eq!(until_results(&mut sim, ada), Outcome::Lost);
    let seconds = sim.until(10.0, |sim| {
        assert_eq!(story(sim, ada).scene, None);
        matches!(sim[ada].room().phase, Phase::Playing { .. })
    });
    assert!(seconds < 6.5, "{seconds}");
    skip_stages(&mut sim, 1);
    assert_eq!(story(&sim, ada).scene, Some(Scene::BeforeStage));
}

#[test]
fn a_scene_ends_when_every_person_has_skipped_it_and_waits_for_no_bot() {
    let mut sim = Sim::of(RoomConfig { bots: 5, ..campaign(1) }, 1);
    let [ada, bob] = ["Ada", "Bob"].map(|name| sim.join(Guest::person(name)));
    sim.join(Guest::bot());
    for _ in 0..2 {
        sim[ada].skip_scene();
        sim.run(2.0);
        assert_eq!(story(&sim, ada).watching, [sim[bob].room().me]);
        sim[bob].skip_scene();
        assert!(until_scene_ends(&mut sim, ada) < 0.2);

        // A key that is pressed during play skips no later scene.
        sim[bob].skip_scene();
        sim.run(0.2);
        skip_stages(&mut sim, 1);
    }
}

#[test]
fn a_scene_waits_for_nobody_who_is_idle_or_has_left() {
    let config = Config { idle_after_s: NonZeroU32::new(10), ..Config::new(vec![campaign(1)], 1) };
    let mut sim = Sim::new(config);
    let [ada, bob, cy] = ["Ada", "Bob", "Cy"].map(|name| sim.join(Guest::person(name)));
    sim.until(15.0, |sim| {
        sim[ada].mark_active();
        sim[bob].mark_active();
        sim[cy].room().activity == Activity::Idle
    });
    skip_stages(&mut sim, 2);
    sim[ada].skip_scene();
    sim.run(0.5);
    sim.leave(bob);
    assert!(until_scene_ends(&mut sim, ada) < 0.2);
}

#[test]
fn a_scene_does_not_run_out_before_anyone_has_loaded_its_stage() {
    let mut sim = Sim::of(campaign(1), 1);
    let ada = sim.join(Guest { loads_at_once: false, ..Guest::person("Ada") });
    sim.run(20.0);
    sim[ada].ready();
    assert!(until_scene_ends(&mut sim, ada) > 10.0);
}

#[test]
fn a_modified_client_skips_only_for_itself_and_cannot_prolong_a_scene() {
    let mut sim = Sim::of(campaign(1), 1);
    let ada = sim.join(Guest::person("Ada"));
    let (mut rogue, _) = Rogue::join(&mut sim, "Rogue");
    let round = sim.inspect().round;
    let mut send = |sim: &mut Sim, message| {
        rogue.send_message(&message);
        rogue.run(sim, 60);
    };
    send(&mut sim, ClientMessage::SkipScene { round: round.wrapping_sub(1) });
    assert_eq!(story(&sim, ada).watching.len(), 2);
    send(&mut sim, ClientMessage::SkipScene { round });
    assert_eq!(story(&sim, ada).watching, [sim[ada].room().me]);
    for _ in 0..10 {
        send(&mut sim, ClientMessage::Ready { round });
    }
    assert_eq!(story(&sim, ada).scene, None);
}

#[test]
fn the_ending_follows_the_last_crypt_and_then_the_campaign_begins_again() {
    for is_skipped in [false, true] {
        let mut sim = Sim::of(campaign(3), 1);
        let ada = sim.join(Guest::person("Ada").on_autopilot());
        skip_stages(&mut sim, 2);
        sim[ada].skip_scene();
        assert_eq!(until_results(&mut sim, ada), Outcome::Won);
        sim.until(4.0, |sim| story(sim, ada).scene == Some(Scene::Ending));
        let total = |sim: &Sim| sim[ada].room().standing(sim[ada].room().me).unwrap().total;
        assert!(story(&sim, ada).seconds > 0 && total(&sim) > 0);

        if is_skipped {
            sim[ada].skip_scene();
        }
        let seconds = until_next_round(&mut sim, ada);
        assert!(if is_skipped { seconds < 0.2 } else { (24.0..26.0).contains(&seconds) }, "{seconds}");
        let story = story(&sim, ada);
        assert_eq!((story.stage, story.scene, story.seconds), (1, Some(Scene::BeforeStage), 0));
        assert_eq!(total(&sim), 0);
    }
}

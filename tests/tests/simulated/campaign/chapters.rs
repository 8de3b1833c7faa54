//! Tests of what each chapter is played on and with, and of where a room begins.

use serde_json::json;
use sortie_core::{Outcome, PlayerKind};
use sortie_flight::{Flight, picks_bought};
use sortie_games::ModeName;
use sortie_protocol::Phase;
use sortie_server::{RoomConfig, Tunings};
use sortie_shooter::{Chapter, Relic, Shooter};
use sortie_tests::{Guest, Sim};

use super::{
    campaign, chapter_of_assault, short_tunings, skip_stages, story, until_next_round, until_results,
};
use crate::tunings;

#[test]
fn each_flight_lands_at_the_map_that_is_stormed_and_each_crypt_adds_its_relic() {
    for (named, maps) in [(None, ["yard", "foundry", "citadel"]), (Some("foundry"), ["foundry"; 3])] {
        let mut sim = Sim::of(RoomConfig::for_mode(ModeName::Campaign, named, &short_tunings(1)).unwrap(), 1);
        let ada = sim.join(Guest::person("Ada"));
        for (index, map) in maps.into_iter().enumerate() {
            let number = index as u8 + 1;
            let destination = sim[ada].replica::<Flight>().unwrap().destination().unwrap();
            assert_eq!((&*destination.map, destination.chapter, &*story(&sim, ada).map), (map, number, map));
            skip_stages(&mut sim, 1);
            assert_eq!(sim[ada].replica::<Shooter>().unwrap().setup.map.name, map);
            let relics = Relic::ALL[..index].to_vec();
            assert_eq!(chapter_of_assault(&sim, ada), Chapter { number, bought_picks: 0, relics });
            skip_stages(&mut sim, 1);
            let round = sim[ada].room().round.unwrap();
            assert_eq!((round.game, round.stage), ("crypt", Some((3 * number, 9))));
            skip_stages(&mut sim, 1);
        }
        assert_eq!(story(&sim, ada).stage, 1);
    }
}

#[test]
fn the_best_pilots_stars_buy_picks_that_outlast_the_pilot_and_a_lost_assault() {
    let frail = tunings(&[("/flight/goal_column", json!(7)), ("/shooter/player/health", json!(1))]);
    let mut sim = Sim::of(RoomConfig::for_mode(ModeName::Campaign, None, &frail).unwrap(), 1);
    let pilot = sim.join(Guest::bot());
    let ada = sim.join(Guest::person("Ada"));
    assert_eq!(until_results(&mut sim, ada), Outcome::Won);
    let stars = sim[ada].room().standing(sim[pilot].room().me).unwrap().score.tallies[0];
    assert!(picks_bought(stars) > 0, "{stars} stars buy nothing");
    sim.leave(pilot);

    for defeats in 0..2 {
        until_next_round(&mut sim, ada);
        assert_eq!(chapter_of_assault(&sim, ada).bought_picks, picks_bought(stars));
        let story = story(&sim, ada);
        assert_eq!((story.stage, story.stars, story.defeats), (2, stars, defeats));
        if defeats == 0 {
            assert_eq!(until_results(&mut sim, ada), Outcome::Lost);
        }
    }
    skip_stages(&mut sim, 3);
    assert_eq!((chapter_of_assault(&sim, ada).bought_picks, story(&sim, ada).total_stars), (0, stars));
}

#[test]
fn fill_in_bots_neither_fly_the_course_nor_solve_the_crypt_for_a_person() {
    let mut sim = Sim::of(RoomConfig { bots: 3, ..campaign(1) }, 1);
    let ada = sim.join(Guest::person("Ada"));
    for _ in 0..2 {
        assert_eq!(until_results(&mut sim, ada), Outcome::Lost);
        let standings = sim[ada].room().standings();
        let is_flying_bot = |kind, lives| kind == PlayerKind::FillIn && lives > 0;
        assert!(standings.iter().any(|(member, it)| is_flying_bot(member.kind, it.score.tallies[1])));
        assert!(standings.iter().all(|(_, it)| it.total == 0));
        until_next_round(&mut sim, ada);
        assert_eq!((story(&sim, ada).stage, story(&sim, ada).stars), (1, 0));
    }

    skip_stages(&mut sim, 2);
    sim.until_playing();
    sim.play(100.0, |sim| sim[ada].mark_active());
    let room = sim[ada].room();
    assert!(matches!(room.phase, Phase::Playing { .. }) && story(&sim, ada).stage == 3, "{room:?}");
    assert_eq!(room.standing(room.me).unwrap().score.points, 0);
}

#[test]
fn a_room_that_begins_at_a_chapter_has_the_relics_before_it_and_goes_on_to_the_first() {
    let mut sim = Sim::of(campaign(3), 1);
    let ada = sim.join(Guest::person("Ada"));
    assert_eq!((story(&sim, ada).stage, &*story(&sim, ada).map), (7, "citadel"));
    skip_stages(&mut sim, 1);
    assert_eq!(chapter_of_assault(&sim, ada).relics, Relic::ALL);
    skip_stages(&mut sim, 3);
    assert_eq!(chapter_of_assault(&sim, ada), Chapter { number: 1, bought_picks: 0, relics: Vec::new() });
}

#[test]
fn a_room_that_empties_or_returns_to_its_lobby_keeps_its_chapter() {
    let mut sim = Sim::of(campaign(1), 1);
    let ada = sim.join(Guest::person("Ada"));
    skip_stages(&mut sim, 5);
    sim.leave(ada);
    sim.run(1.0);
    assert!(sim.inspect().game.is_none());

    let bob = sim.join(Guest::person("Bob"));
    assert_eq!(story(&sim, bob).stage, 4);
    skip_stages(&mut sim, 1);
    sim.server.coordinator.return_to_lobby(None).unwrap();
    sim.run(0.5);
    let lobby = sim[bob].room().lobby.as_ref().unwrap();
    assert_eq!((lobby.chapter, &*lobby.map, lobby.rotates), (Some(2), "foundry", true));
    assert_eq!((story(&sim, bob).stage, story(&sim, bob).scene), (4, None));
}

#[test]
fn a_party_that_leaves_at_the_results_of_a_crypt_has_reached_the_next_chapter() {
    let mut sim = Sim::of(campaign(1), 1);
    let bot = sim.join(Guest::bot());
    skip_stages(&mut sim, 2);
    assert_eq!(until_results(&mut sim, bot), Outcome::Won);
    sim.leave(bot);
    sim.run(1.0);
    let ada = sim.join(Guest::person("Ada"));
    assert_eq!(story(&sim, ada).stage, 4);
}

#[test]
fn another_mode_ends_the_story() {
    let mut sim = Sim::of(campaign(2), 1);
    let ada = sim.join(Guest::person("Ada"));
    let flight = RoomConfig::for_mode(ModeName::Flight, None, &Tunings::default()).unwrap();
    sim.server.coordinator.replace_playlist(RoomConfig { name: "campaign".into(), ..flight }).unwrap();
    sim.run(0.5);
    assert_eq!(sim[ada].room().story, None);
}

#[test]
fn a_party_that_returns_to_the_lobby_at_the_results_of_a_crypt_has_reached_the_next_chapter() {
    let mut sim = Sim::of(campaign(1), 1);
    let bot = sim.join(Guest::bot());
    skip_stages(&mut sim, 2);
    assert_eq!(until_results(&mut sim, bot), Outcome::Won);
    let ada = sim.join(Guest::person("Ada"));
    sim.server.coordinator.return_to_lobby(None).unwrap();
    sim.run(0.5);
    assert_eq!(story(&sim, ada).stage, 4);
}

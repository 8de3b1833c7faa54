//! The rooms that a campaign's runs are made of.

use std::collections::{BTreeMap, BTreeSet};

use sortie_crypt::campaign_rooms;

const PARTIES: std::ops::RangeInclusive<usize> = 0..=255;

#[test]
fn no_room_comes_twice_in_a_campaign_whatever_the_parties_and_seeds() {
    let mut places = BTreeMap::new();
    for (chapter, party) in (1..=3).flat_map(|chapter| PARTIES.map(move |party| (chapter, party))) {
        for seed in 0..16 {
            let rooms = campaign_rooms(chapter, party, seed);
            assert_eq!(rooms.len(), 3);
            for (index, room) in rooms.iter().enumerate() {
                let first_place = *places.entry(room.name().to_owned()).or_insert((chapter, index));
                assert_eq!(first_place, (chapter, index), "{}", room.name());
            }
        }
    }
}

#[test]
fn no_room_has_more_heroes_than_players_and_a_small_party_ends_on_one_board() {
    for (chapter, party) in (1..=3).flat_map(|chapter| PARTIES.map(move |party| (chapter, party))) {
        let heroes: Vec<_> = campaign_rooms(chapter, party, 0).iter().map(|room| room.hero_count()).collect();
        assert!(heroes.iter().all(|heroes| *heroes <= party.max(1)), "{heroes:?} for {party}");
        assert!(!(1..=4).contains(&party) || heroes[2] == party, "{heroes:?} for {party}");
    }
}

#[test]
fn each_chapter_is_longer_than_the_last() {
    for party in 1..=12 {
        let pars = |chapter| -> BTreeSet<u32> {
            let par = |seed| campaign_rooms(chapter, party, seed).iter().filter_map(|room| room.par()).sum();
            (0..64).map(par).collect()
        };
        let chapters = [1, 2, 3].map(pars);
        assert!(chapters.is_sorted_by(|a, b| a.last() < b.first()), "{chapters:?} for {party}");
    }
}

#[test]
fn the_seed_varies_the_rooms_and_a_chapter_out_of_range_gets_the_nearest() {
    let names = |chapter, seed| -> Vec<String> {
        campaign_rooms(chapter, 1, seed).iter().map(|room| room.name().to_owned()).collect()
    };
    let runs = |chapter| (0..64).map(|seed| names(chapter, seed)).collect::<BTreeSet<_>>();
    assert_eq!(runs(1).len(), 8);
    assert_eq!([runs(0), runs(200)], [runs(1), runs(3)]);
}

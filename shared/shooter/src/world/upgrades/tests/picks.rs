//! Offers and picks.

use std::collections::BTreeSet;

use sortie_core::{Game, Outbox, PlayerId, PlayerKind};

use super::{ME, command};
use crate::testing::{TestRound, default_setup, range};
use crate::{Chapter, Command, Rules, Setup, Shooter, Status, Upgrade, Upgrades};

fn party(seed: u64) -> TestRound {
    let mut round = TestRound::refereed(range(), Rules::Survival, seed);
    round.join();
    round
}

fn status(round: &TestRound, id: PlayerId) -> Status {
    round.game.own(id).status
}

fn take_first(round: &mut TestRound, id: PlayerId) -> Upgrade {
    let upgrade = status(round, id).offer.iter().next().unwrap();
    command(round, id, Command::Pick(upgrade));
    upgrade
}

#[test]
fn only_an_upgrade_on_offer_can_be_taken_and_only_one_for_each_pick() {
    let mut round = party(1);
    let try_all = |round: &mut TestRound, except: Upgrades| {
        for upgrade in Upgrade::ALL.into_iter().filter(|&it| !except.has(it)) {
            command(round, ME, Command::Pick(upgrade));
            command(round, PlayerId(9), Command::Pick(upgrade));
        }
        round.player(ME).avatar.upgrades.iter().count()
    };
    assert!(status(&round, ME).offer.is_empty() && try_all(&mut round, Upgrades::default()) == 0);
    round.game.world.grant_pick();
    let offer = status(&round, ME).offer;
    assert_eq!((try_all(&mut round, offer), status(&round, ME).offer), (0, offer));
    assert_eq!((try_all(&mut round, Upgrades::default()), status(&round, ME).picks), (1, 0));
}

#[test]
fn offers_follow_the_seed_mix_three_families_and_come_to_every_upgrade() {
    let first_offer = |seed| {
        let mut round = party(seed);
        round.game.world.grant_pick();
        status(&round, ME).offer
    };
    let offers: Vec<Upgrades> = (0..60).map(first_offer).collect();
    assert_eq!(first_offer(7), offers[7]);
    for offer in &offers {
        assert_eq!(offer.iter().map(|it| it.family() as u8).collect::<BTreeSet<_>>().len(), 3);
    }
    assert!(offers.iter().flat_map(|offer| offer.iter()).collect::<Upgrades>().iter().eq(Upgrade::ALL));
}

#[test]
fn picks_add_up_and_a_late_joiner_catches_up() {
    let mut round = party(2);
    round.game.world.grant_pick();
    let offer = status(&round, ME).offer;
    round.game.world.grant_pick();
    assert_eq!(status(&round, ME).offer, offer);
    take_first(&mut round, ME);
    let late = round.join();
    assert_eq!([ME, late].map(|id| status(&round, id).picks), [1, 2]);
}

#[test]
fn upgrades_and_the_offer_last_through_a_respawn_and_a_rejoin_in_another_seat() {
    let mut round = party(3);
    round.game.world.grant_pick();
    round.game.world.grant_pick();
    let upgrade = take_first(&mut round, ME);
    let offer = status(&round, ME).offer;
    let spawn = round.game.world.map.markers.spawns[0];
    round.game.world.spawn_player(ME, spawn);
    let saved = round.game.leave(ME, &mut Outbox::default());
    round.game.world.grant_pick();
    let seat = PlayerId(5);
    round.game.rejoin(seat, PlayerKind::Person, saved, &mut Outbox::default());
    assert!(round.player(seat).avatar.upgrades.iter().eq([upgrade]));
    assert_eq!((status(&round, seat).offer, status(&round, seat).picks), (offer, 2));
}

#[test]
fn the_offer_shrinks_as_upgrades_run_out_and_then_a_rest_gives_armour() {
    let mut round = party(4);
    for _ in 0..300 {
        round.game.world.grant_pick();
    }
    for lacking in (1..=Upgrade::ALL.len()).rev() {
        let Status { offer, picks, .. } = status(&round, ME);
        assert_eq!((offer.iter().count(), usize::from(picks)), (lacking.min(3), lacking));
        take_first(&mut round, ME);
    }
    assert_eq!(round.player(ME).avatar.armour, 0);
    round.game.world.grant_pick();
    assert!(status(&round, ME).offer.is_empty() && status(&round, ME).picks == 0);
    assert_eq!(round.player(ME).avatar.armour, 100);
}

#[test]
fn bought_picks_are_there_from_the_start_but_a_contest_has_no_picks() {
    let picks = [Rules::Assault, Rules::Deathmatch].map(|rules| {
        let chapter = Some(Chapter { number: 1, bought_picks: 2, relics: Vec::new() });
        let mut game = Shooter::new(range(), Setup { chapter, ..default_setup(rules) }, 1);
        game.join(ME, PlayerKind::Person, &mut Outbox::default());
        let bought = game.own(ME).status.picks;
        game.world.grant_pick();
        [bought, game.own(ME).status.picks]
    });
    assert_eq!(picks, [[2, 3], [0, 0]]);
}

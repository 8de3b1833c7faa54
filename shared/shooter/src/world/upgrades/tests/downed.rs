//! What a downed player can do, and how the party answers.

use std::sync::Arc;

use glam::Vec3;
use sortie_core::{Audience, Coarse, Outbox, PlayerId, TICK_HZ};
use sortie_map_import::Blockout;

use super::{ME, command, range_with};
use crate::referee::revives::Revives;
use crate::testing::{TestRound, at};
use crate::{Answer, Command, Event, Fighter, Mark, Rules, Shooter, Stance};

#[test]
fn the_downed_crawl_slowly_and_do_nothing_else_but_the_dead_lie_still() {
    let places = [Rules::Assault, Rules::Deathmatch].map(|rules| {
        let mut round = TestRound::sandbox(rules);
        round.player_at(Vec3::ZERO);
        round.kill(ME);
        let intent = round.intent(ME);
        intent.set_run(0.0, 1.0);
        intent.sprinting = true;
        intent.firing = true;
        intent.jumps.press();
        round.run(2 * TICK_HZ);
        assert!(round.shots_by(Fighter::Player(ME)).is_empty());
        round.player(ME).feet()
    });
    assert!(places[0].distance(at(0.0, 2.2)) < 0.1 && places[1] == Vec3::ZERO, "{places:?}");
}

#[test]
fn a_crawler_stops_at_an_edge_and_can_turn_back() {
    let map = Blockout::floor(30.0).block([-2.0, 0.0, -2.0], [2.0, 3.0, 2.0]).build().unwrap();
    let mut round = TestRound::sandbox_on(Arc::new(map), Rules::Assault);
    round.player_at(Vec3::Y * 3.0);
    round.kill(ME);
    round.intent(ME).set_run(0.0, 1.0);
    round.run(5 * TICK_HZ);
    assert!(round.player(ME).feet().y > 2.5 && round.player(ME).feet().z < -1.5);
    round.intent(ME).set_run(0.0, -1.0);
    round.run(2 * TICK_HZ);
    assert!(round.player(ME).feet().y == 3.0 && round.player(ME).feet().z > -1.5);
}

fn marks(out: &Outbox<Shooter>) -> Vec<Mark> {
    out.events
        .iter()
        .filter_map(|(_, it)| if let Event::Mark(mark) = it { Some(*mark) } else { None })
        .collect()
}

#[test]
fn a_downed_players_ping_is_a_call_from_where_they_lie() {
    let mut round = range_with(&[]);
    round.player_at(at(9.0, 0.0));
    round.teleport(ME, at(2.0, 3.0));
    assert!(command(&mut round, ME, Command::Call).events.is_empty());

    round.kill(ME);
    let at_guard = Command::Mark { at: Coarse::new(at(0.0, 30.0)), enemy: Some(Fighter::Guard(0)) };
    let made_at = round.game.world.now;
    let call = Mark { by: ME, at: Coarse::new(at(2.0, 3.0)), enemy: None, is_call: true, made_at };
    let sent = [Command::Call, at_guard, Command::Call, Command::Call]
        .map(|ping| marks(&command(&mut round, ME, ping)));
    assert_eq!(sent, [vec![call; 2], vec![call; 2], vec![call; 2], vec![]]);
}

#[test]
fn an_answer_reaches_only_its_own_side_and_not_too_often() {
    let mut round = TestRound::sandbox(Rules::TeamDeathmatch);
    let players = [(); 4].map(|()| round.join());
    let answer = |round: &mut TestRound| command(round, ME, Command::Answer(Answer::OnMyWay)).events;
    let events = answer(&mut round);
    assert!(events.iter().all(|(_, event)| matches!(event, Event::Answer(ME, Answer::OnMyWay))));
    for id in players {
        let hears = events.iter().any(|(audience, _): &(Audience, _)| audience.includes(id));
        assert_eq!(hears, round.team(id) == round.team(ME));
    }
    assert_eq!((0..50).filter(|_| !answer(&mut round).is_empty()).count(), 1);
    round.run(3 * TICK_HZ);
    assert!(!answer(&mut round).is_empty());
}

#[test]
fn both_bodies_show_a_revive_for_as_long_as_it_lasts() {
    let mut round = range_with(&[]);
    let helper = round.player_at(at(1.0, 0.0));
    round.kill(ME);
    let mut revives = Revives::default();
    let mut step = |round: &mut TestRound| {
        let world = &mut round.game.world;
        revives.step(world, &mut Vec::new());
        let stance = |id: PlayerId| world.players[&id].body(id, world.now, &world.client_tuning).stance;
        let shown = [ME, helper].map(|id| stance(id) & (Stance::HEALING | Stance::BEING_HEALED));
        (revives.is_under_way(ME), shown)
    };
    assert_eq!(step(&mut round), (true, [Stance::BEING_HEALED, Stance::HEALING]));
    round.teleport(helper, at(5.0, 0.0));
    assert_eq!(step(&mut round), (false, [Stance::empty(); 2]));
}

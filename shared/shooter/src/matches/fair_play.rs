//! Bots know no more than a client does, with teams, flags and explosives too.

use sortie_core::{
    Between, Brain, Game, Interest, Observation, Outbox, PlayerId, PlayerKind, SearchBudget, TICK_HZ,
};

use super::{BotMatch, builtin};
use crate::bot::Bot;
use crate::testing::default_setup;
use crate::{BotSkill, Effect, EntityKind, Fighter, FlagChange, Rules, Setup, Shooter, Stance};

#[test]
fn a_bot_that_is_handed_every_enemy_and_prop_plays_for_a_flag_exactly_as_one_on_a_client_does() {
    const BOTS: u8 = 8;
    let mut setup = Setup { bot_skill: BotSkill::Veteran, ..default_setup(Rules::CaptureTheFlag) };
    setup.tuning.ctf.hidden_ticks = 3 * TICK_HZ as u16;
    let mut game = Shooter::new(builtin("citadel"), setup, 1);
    for id in (0..BOTS).map(PlayerId) {
        game.join(id, PlayerKind::Person, &mut Outbox::default());
    }
    let mut round = BotMatch::of_seated(game, |id| Bot::new(id.0.into()));
    let mut twins: Vec<_> = (0..BOTS).map(|seat| Bot::new(seat.into())).collect();
    let mut withheld = 0;
    let has_had_everything = |round: &BotMatch| {
        let has = |is_it: fn(&Effect) -> bool| round.log.iter().any(|(_, effect)| is_it(effect));
        has(|it| matches!(it, Effect::Blast(_)))
            && has(|it| matches!(it, Effect::Flag(_, FlagChange::Taken(_))))
    };
    while round.now.0 < 90 * TICK_HZ || !has_had_everything(&round) {
        assert!(round.now.0 < 300 * TICK_HZ, "nothing has exploded, or no flag has been taken");
        let inputs = round.decide();
        let loose = round.game.world.barrels.loose();
        for (((replica, _), twin), told_less) in round.bots.iter().zip(&mut twins).zip(&inputs) {
            let me = replica.me;
            let everything = round.game.entities().filter(|(_, body)| match body.kind {
                EntityKind::Barrel(number) => body.stance.contains(Stance::LOOSE) || loose >> number & 1 == 0,
                kind => kind.launched_by() != Some(me) && body.fighter() != Some(Fighter::Player(me)),
            });
            let others: Vec<_> = everything.map(|(id, body)| (id, Between::at(body))).collect();
            withheld += others
                .iter()
                .filter(|(id, it)| round.game.interest(me, *id, &it.to) == Interest::Hidden)
                .count();
            let searches = &SearchBudget::unlimited();
            let seen = Observation {
                tick: round.now + 1,
                replica,
                own: &round.game.own(me),
                others: &others,
                searches,
            };
            assert_eq!(twin.think(&seen).input, told_less.input, "{me:?} at {:?}", round.now);
        }
        round.step_with(&inputs);
    }
    assert!(withheld > 10_000, "{withheld}");
}

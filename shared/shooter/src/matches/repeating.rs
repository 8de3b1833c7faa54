//! The same inputs give the same state, on the server and in prediction.

use std::hash::{DefaultHasher, Hash, Hasher};

use sortie_core::{Game, PlayerId, Record, Replica, StatEvent};

use super::Match;
use crate::{Difficulty, Effect, Rules};

fn hash(round: &Match) -> u64 {
    let (game, mut hasher) = (&round.game, DefaultHasher::new());
    game.entities().for_each(|(id, body)| (id, body.fields()).hash(&mut hasher));
    round.seats().for_each(|id| (game.own(id).fields(), game.score(id)).hash(&mut hasher));
    format!("{:?}", round.log).hash(&mut hasher);
    hasher.finish()
}

#[test]
fn the_same_seed_and_inputs_give_the_same_state_after_10_000_ticks_and_another_seed_does_not() {
    for rules in [Rules::Assault, Rules::Deathmatch] {
        let [mut played, mut replayed, mut other] =
            [1, 1, 2].map(|seed| Match::new("yard", rules, Difficulty::Easy, 4, seed));
        for _ in 0..10_000 {
            let controls = played.decide();
            [&mut played, &mut replayed, &mut other].into_iter().for_each(|it| it.step_with(&controls));
        }
        assert!(played.count(StatEvent::Kill) > 10, "{rules:?}");
        assert_eq!(hash(&played), hash(&replayed), "{rules:?}");
        assert_ne!(hash(&played), hash(&other), "{rules:?}");
    }
}

#[test]
fn prediction_matches_the_server_but_for_what_only_the_server_knows() {
    let mut round = Match::new("foundry", Rules::Deathmatch, Difficulty::Normal, 4, 1);
    for _ in 0..3000 {
        let (controls, mut own) = (round.decide(), round.game.own(PlayerId(0)));
        round.arena.predict(&mut own, &controls[0].input, round.now + 1, &mut Vec::new());
        round.log.clear();
        round.step_with(&controls);
        let actual = round.game.own(PlayerId(0)).avatar;
        let is_news = round.log.iter().any(|(_, effect)| !matches!(effect, Effect::Shot(_)));
        assert!(is_news || actual.life != own.avatar.life || actual == own.avatar, "{:?}", round.now);
    }
}

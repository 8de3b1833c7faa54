//! The same inputs give the same state, on the server and in prediction.

use std::hash::{DefaultHasher, Hash, Hasher};

use sortie_core::{Game, PlayerId, Record, Replica, StatEvent};

use super::BotMatch;
use crate::{Difficulty, Effect, Rules};

fn hash(round: &BotMatch) -> u64 {
    let mut hasher = DefaultHasher::new();
    for (id, body) in round.game.entities() {
        (id, body.fields()).hash(&mut hasher);
    }
    for id in round.seats() {
        (round.game.own(id).fields(), round.game.score(id)).hash(&mut hasher);
    }
    format!("{:?}", round.log).hash(&mut hasher);
    hasher.finish()
}

#[test]
fn the_same_seed_and_inputs_give_the_same_state_after_10_000_ticks_and_another_seed_does_not() {
    for rules in [Rules::Assault, Rules::Deathmatch] {
        let [mut played, mut replayed, mut other] =
            [1, 1, 2].map(|seed| BotMatch::new("yard", rules, Difficulty::Easy, 4, seed));
        for _ in 0..10_000 {
            let inputs = played.decide();
            let commands = played.commands.clone();
            for round in [&mut played, &mut replayed, &mut other] {
                round.commands.clone_from(&commands);
                round.step_with(&inputs);
            }
        }
        assert!(played.count(StatEvent::Kill) > 10, "{rules:?}");
        assert_eq!(hash(&played), hash(&replayed), "{rules:?}");
        assert_ne!(hash(&played), hash(&other), "{rules:?}");
    }
}

#[test]
fn prediction_matches_the_server_but_for_what_only_the_server_knows() {
    let mut round = BotMatch::new("foundry", Rules::Deathmatch, Difficulty::Normal, 4, 1);
    for _ in 0..3000 {
        let commands = round.decide();
        let mut own = round.game.own(PlayerId(0));
        let (replica, _) = &round.bots[0];
        replica.predict(&mut own, &commands[0].input, round.now + 1, &mut Vec::new());
        round.log.clear();
        round.step_with(&commands);
        let actual = round.game.own(PlayerId(0)).avatar;
        let is_news = round.log.iter().any(|(_, effect)| !matches!(effect, Effect::Shot(_)));
        assert!(is_news || actual.life != own.avatar.life || actual == own.avatar, "{:?}", round.now);
    }
}

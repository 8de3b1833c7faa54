//! What the shooter's keyframes and frames hold, and how those of another release are fitted to this one.

use serde_json::{Value, json};
use sortie_core::{Coarse, Game, Outbox, PlayerId, PlayerKind, Recorded, Replica, SetupError, Tick};
use sortie_shooter::{
    BotSkill, ClientSetup, Command, Difficulty, Effect, Rules, Setup, Shooter, ShooterReplica, Tuning,
};

use super::{DEATHMATCH, open};

const ADA: PlayerId = PlayerId(0);

/// A round with the default tuning, before its first tick.
pub(super) fn round(rules: Rules, players: u8) -> Shooter {
    let setup = Setup {
        map: "foundry".into(),
        rules,
        difficulty: Difficulty::default(),
        bot_skill: BotSkill::default(),
        tuning: Tuning::default(),
        chapter: None,
    };
    let mut round = Shooter::new(setup.load().unwrap(), setup, 1);
    for seat in 0..players {
        round.join(PlayerId(seat), PlayerKind::Person, &mut Outbox::default());
    }
    round
}

fn keyframe() -> Value {
    json!(round(Rules::Deathmatch, 0).recorded_setup())
}

/// The replica that a watcher gets, and the notice.
fn adopt(keyframe: Value) -> Result<(ShooterReplica, Option<String>), SetupError> {
    let mut setup: ClientSetup = serde_json::from_value(keyframe).unwrap();
    let notice = Shooter::adopt_setup(&mut setup);
    Ok((ShooterReplica::open(setup, ADA)?, notice))
}

/// Sets every fraction in `value`, and every whole number.
fn set_numbers(value: &mut Value, fraction: f64, whole: u8) {
    match value {
        Value::Number(number) => *value = if number.is_f64() { json!(fraction) } else { json!(whole) },
        Value::Array(items) => items.iter_mut().for_each(|item| set_numbers(item, fraction, whole)),
        Value::Object(members) => members.values_mut().for_each(|it| set_numbers(it, fraction, whole)),
        _ => {}
    }
}

#[test]
fn a_built_in_map_that_has_changed_is_played_on_with_a_notice_and_one_that_is_gone_is_named() {
    let mut keyframe = keyframe();
    assert_eq!(adopt(keyframe.clone()).unwrap().1, None);
    keyframe["map"]["source"]["Builtin"]["sha256"] = json!(vec![7; 32]);
    let (replica, notice) = adopt(keyframe.clone()).unwrap();
    assert_eq!(replica.setup.map, "foundry".into());
    assert!(notice.unwrap().starts_with("The map has changed"));
    keyframe["map"]["name"] = json!("atlantis");
    assert!(adopt(keyframe).err().unwrap().0.starts_with("there is no map called \"atlantis\""));
}

#[test]
fn a_tuning_outside_the_limits_is_brought_within_them_with_a_notice() {
    for (fraction, whole) in [(1e300, 255), (-1e300, 0), (0.0, 1)] {
        let mut keyframe = keyframe();
        set_numbers(&mut keyframe["tuning"], fraction, whole);
        assert!(ShooterReplica::open(serde_json::from_value(keyframe.clone()).unwrap(), ADA).is_err());
        assert!(adopt(keyframe).unwrap().1.unwrap().contains("tuning"));
    }
}

#[test]
fn a_tuning_with_fewer_or_more_weapons_and_guards_keeps_those_that_this_release_has() {
    let mut expected = keyframe();
    expected["tuning"]["weapons"][0]["magazine"] = json!(77);
    let mut other_release = expected.clone();
    other_release["tuning"]["weapons"].as_array_mut().unwrap().truncate(2);
    other_release["tuning"]["guards"].as_array_mut().unwrap().push(json!({ "scale": 99.0 }));
    let (replica, notice) = adopt(other_release).unwrap();
    assert_eq!((json!(replica.setup), notice), (expected, None));
}

#[test]
fn a_keyframe_has_the_marks_of_a_party_and_never_those_of_a_team() {
    let marks_in_keyframe = |rules| {
        let mut round = round(rules, 4);
        let at = Coarse::new(round.own(ADA).avatar.position.get());
        let mut out = Outbox::default();
        round.command(ADA, Command::Mark { at, enemy: None }, &mut out);
        assert!(!out.events.is_empty());
        adopt(json!(round.recorded_setup())).unwrap().0.marks(Tick(1)).count()
    };
    assert_eq!([Rules::Assault, Rules::TeamDeathmatch].map(marks_in_keyframe), [1, 0]);
}

#[test]
fn every_seat_shows_a_pickup_as_gone_once_anyone_has_taken_it() {
    let mut replay = open(&DEATHMATCH);
    let reader = sortie_replay::PartReader::<Shooter>::new(&replay.header().schema);
    let mut place = replay.start_for(Tick(0)).unwrap();
    let mut taken = 0;
    while let Some(part) = replay.next_part(&mut place).unwrap() {
        for frame in reader.read(part).unwrap().frames {
            for (_, effect) in &frame.effects {
                if let Effect::Pickup(_, index) = *effect {
                    assert!(frame.seats.iter().all(|(_, seat)| !seat.own.status.has_pickup(index.into())));
                    taken += 1;
                }
            }
        }
    }
    assert!(taken > 0);
}

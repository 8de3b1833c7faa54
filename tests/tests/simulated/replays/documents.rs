//! The JSON that each game records must be readable by a release whose types have other fields.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use sortie_core::{Game, Message, PlayerId, Record, Recorded, Replica};
use sortie_crypt::Crypt;
use sortie_flight::Flight;
use sortie_games::ModeName;
use sortie_protocol::decode;
use sortie_shooter::Shooter;
use sortie_tests::{Guest, Recordings};

use super::{Unpacked, short_room};
use crate::wire::{sample_messages, sample_setup};

/// All the JSON of the first seconds of a round.
#[derive(Default)]
struct Documents {
    setups: Vec<Value>,
    effects: Vec<Value>,
    events: Vec<Value>,
}

impl Documents {
    fn of(mode: ModeName, seconds: u32) -> Self {
        let (mut sim, mut recordings) = Recordings::sim_of(short_room(mode), 5);
        sim.join(Guest::person("Ada").on_autopilot());
        for _ in 0..seconds {
            sim.run(1.0);
            recordings.collect();
        }
        let parse = |text: &str| serde_json::from_str::<Value>(text).unwrap();
        let mut documents = Self::default();
        for part in Unpacked::of(&recordings.replays()[0]).parts {
            documents.setups.extend(part.keyframe.iter().map(|keyframe| parse(keyframe.setup.get())));
            for frame in &part.frames {
                documents.effects.extend(frame.effects.iter().map(|(_, effect)| parse(effect.get())));
                documents.events.extend(frame.events.iter().map(|(_, event)| parse(event.get())));
            }
        }
        documents
    }

    fn assert_tolerate_unknown_fields<G: Recorded>(&self) {
        assert!(!self.setups.is_empty() && !self.effects.is_empty() && !self.events.is_empty());
        for setup in &self.setups {
            assert_tolerates_unknown_fields::<G::Setup>(setup);
            assert_opens::<G>(with_unknown_fields(setup));
        }
        for effect in &self.effects {
            assert_tolerates_unknown_fields::<G::Effect>(effect);
        }
        for event in &self.events {
            assert_tolerates_unknown_fields::<G::Event>(event);
        }
    }
}

/// Adds a field to every struct. An object whose one key has a capital is an enum's variant.
fn with_unknown_fields(value: &Value) -> Value {
    match value {
        Value::Array(items) => items.iter().map(with_unknown_fields).collect(),
        Value::Object(members) => {
            let is_variant =
                members.len() == 1 && members.keys().all(|key| key.starts_with(char::is_uppercase));
            let known = members.iter().map(|(key, member)| (key.clone(), with_unknown_fields(member)));
            let unknown = ("added_later".to_string(), json!({ "list": [1.5, null, "text"] }));
            known.chain((!is_variant).then_some(unknown)).collect()
        }
        _ => value.clone(),
    }
}

/// The value as a replay holds it.
fn stored(message: &impl Message) -> Value {
    serde_json::from_str(&serde_json::to_string(message).unwrap()).unwrap()
}

fn read<T: Message>(value: &Value) -> T {
    serde_json::from_str(&value.to_string()).unwrap_or_else(|error| panic!("{error} in {value}"))
}

#[track_caller]
fn assert_tolerates_unknown_fields<T: Message>(value: &Value) {
    assert_eq!(stored(&read::<T>(&with_unknown_fields(value))), *value);
}

#[track_caller]
fn assert_opens<G: Recorded>(setup: Value) {
    let mut setup: G::Setup = read(&setup);
    assert_eq!(G::adopt_setup(&mut setup), None);
    assert_eq!(G::Replica::open(setup, PlayerId(0)).err(), None);
}

/// The pointer to every member of every object in `value`, whose own pointer is `path`.
fn members(value: &Value, path: &str) -> Vec<String> {
    match value {
        Value::Array(items) => items
            .iter()
            .enumerate()
            .flat_map(|(index, item)| members(item, &format!("{path}/{index}")))
            .collect(),
        Value::Object(object) => {
            let paths = object.iter().map(|(key, member)| (format!("{path}/{key}"), member));
            paths.flat_map(|(path, member)| members(member, &path).into_iter().chain([path])).collect()
        }
        _ => Vec::new(),
    }
}

/// `setup` must have the default tuning.
fn assert_tuning_defaults_each_field<G: Recorded>(setup: &Value) {
    let fields = members(&setup["tuning"], "/tuning");
    assert!(fields.len() > 20);
    for field in fields {
        let (parent, key) = field.rsplit_once('/').unwrap();
        let mut older = setup.clone();
        older.pointer_mut(parent).unwrap().as_object_mut().unwrap().remove(key);
        assert_eq!(stored(&read::<G::Setup>(&older)), *setup, "{field}");
    }
}

#[test]
fn the_shooters_documents_outlast_a_change_of_fields() {
    Documents::of(ModeName::Assault, 20).assert_tolerate_unknown_fields::<Shooter>();

    // The samples of the wire have every kind of effect and event.
    assert_tolerates_unknown_fields::<<Shooter as Game>::Setup>(&stored(&sample_setup::<Shooter>()));
    fn check_samples<T: Message>(kind: &str) {
        for bytes in sample_messages::<Shooter>(kind) {
            let sample: T = decode(&bytes).unwrap();
            assert_eq!(
                format!("{:?}", read::<T>(&with_unknown_fields(&stored(&sample)))),
                format!("{sample:?}")
            );
        }
    }
    check_samples::<sortie_shooter::Effect>("effect");
    check_samples::<sortie_shooter::Event>("event");
    check_samples::<sortie_shooter::Objective>("objective");
    check_samples::<sortie_shooter::Flag>("flag");
}

#[test]
fn flights_documents_outlast_a_change_of_fields() {
    Documents::of(ModeName::Flight, 20).assert_tolerate_unknown_fields::<Flight>();
}

#[test]
fn the_crypts_documents_outlast_a_change_of_fields() {
    Documents::of(ModeName::Crypt, 20).assert_tolerate_unknown_fields::<Crypt>();
}

#[test]
fn a_tuning_takes_the_default_of_any_field_that_it_lacks() {
    let flight = Flight::new(sortie_flight::Tuning::default(), 1, sortie_flight::Goal::HighScore);
    assert_tuning_defaults_each_field::<Flight>(&stored(&flight.recorded_setup()));
    let shooter = super::shooter::round(sortie_shooter::Rules::Deathmatch, 0);
    assert_tuning_defaults_each_field::<Shooter>(&stored(&shooter.recorded_setup()));
}

#[test]
fn each_number_of_each_record_has_a_name_of_its_own() {
    fn check<T: Record>() {
        let mut fields = Vec::new();
        T::default().describe("record", &mut fields);
        let names: BTreeSet<_> = fields.iter().map(|field| &field.name).collect();
        assert_eq!([fields.len(), names.len()], [T::default().fields().len(); 2], "{names:?}");
        for list in fields.iter().flat_map(|field| [&field.choices, &field.flags]) {
            assert_eq!(list.iter().collect::<BTreeSet<_>>().len(), list.len(), "{list:?}");
        }
    }
    fn check_game<G: Recorded>() {
        check::<G::Own>();
        check::<G::Entity>();
        check::<G::Aim>();
    }
    check_game::<Shooter>();
    check_game::<Flight>();
    check_game::<Crypt>();
}

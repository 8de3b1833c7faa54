//! A replay opens in a release whose records, messages and rules are not those with which it was made.

use serde_json::value::{RawValue, to_raw_value};
use serde_json::{Value, json};
use sortie_core::{Between, EntityId, Field, Record};
use sortie_netclient::{Camera, Viewer};
use sortie_replay::Table;
use sortie_shooter::{Body, Own, Shooter};

use super::{DEATHMATCH, Unpacked, watch};

/// The deathmatch as another release might have written it.
fn rewritten(change: impl FnOnce(&mut Unpacked)) -> Viewer {
    let mut unpacked = Unpacked::of(&DEATHMATCH);
    change(&mut unpacked);
    watch(&unpacked.encode())
}

/// The own state, the others and the effects of each frame.
fn frames(mut viewer: Viewer) -> Vec<(Own, Vec<Body>, String)> {
    viewer.set_camera(Camera::Free);
    let mut frames = Vec::new();
    while !viewer.is_at_end() {
        viewer.step(true).unwrap();
        let view = viewer.view::<Shooter>().unwrap();
        let body = |(_, body): &(EntityId, Between<Body>)| body.to;
        frames.push((
            view.own.to,
            view.others.iter().map(body).collect(),
            format!("{:?}", viewer.take_effects::<Shooter>()),
        ));
    }
    frames
}

impl Unpacked {
    /// Changes each row of the entities' table, or of the seats'.
    fn change_rows(&mut self, is_seat: bool, change: impl Fn(&mut Vec<i32>)) {
        for frame in self.parts.iter_mut().flat_map(|part| &mut part.frames) {
            let table: &mut Table = if is_seat { &mut frame.seats } else { &mut frame.entities };
            let changed = |(_, row): (EntityId, &[i32])| {
                let mut row = row.to_vec();
                change(&mut row);
                row
            };
            table.numbers = table.rows().flat_map(changed).collect();
        }
    }

    fn change_setups(&mut self, change: impl Fn(&mut Value)) {
        for keyframe in self.parts.iter_mut().filter_map(|part| part.keyframe.as_mut()) {
            change_json(&mut keyframe.setup, &change);
        }
    }
}

fn change_json(json: &mut Box<RawValue>, change: impl Fn(&mut Value)) {
    let mut value = serde_json::from_str(json.get()).unwrap();
    change(&mut value);
    *json = to_raw_value(&value).unwrap();
}

fn column(fields: &[Field], name: &str) -> usize {
    fields.iter().position(|field| field.name == name).unwrap()
}

#[test]
fn a_field_that_this_release_lacks_is_skipped_and_the_order_of_fields_does_not_matter() {
    let viewer = rewritten(|it| {
        for (is_seat, fields) in [(false, &mut it.header.schema.entity), (true, &mut it.header.schema.seat)] {
            fields.insert(2, Field::number(if is_seat { "own.stamina" } else { "roll" }));
            fields.reverse();
        }
        for is_seat in [false, true] {
            it.change_rows(is_seat, |row| {
                row.insert(2, row[0] ^ 77);
                row.reverse();
            });
        }
        it.change_setups(|setup| {
            setup["weather"] = json!({"rain": true});
            setup["tuning"]["player"]["stamina"] = json!(100);
        });
        for frame in it.parts.iter_mut().flat_map(|part| &mut part.frames) {
            for (_, effect) in &mut frame.effects {
                change_json(effect, |effect| {
                    if let Some(shot) = effect.get_mut("Shot") {
                        shot["is_silenced"] = json!(true);
                    }
                });
            }
            frame.effects.push((0, to_raw_value(&json!({"Thunder": {"far": true}})).unwrap()));
            frame.events.push((None, to_raw_value(&json!("Sunset")).unwrap()));
        }
    });
    assert_eq!(frames(viewer), frames(watch(&DEATHMATCH)));
}

#[test]
fn a_field_that_the_replay_lacks_takes_its_default() {
    let viewer = rewritten(|it| {
        let pitch = column(&it.header.schema.entity, "pitch");
        let health = column(&it.header.schema.seat, "own.avatar.health");
        it.header.schema.entity.remove(pitch);
        it.header.schema.seat.remove(health);
        it.change_rows(false, |row| _ = row.remove(pitch));
        it.change_rows(true, |row| _ = row.remove(health));
        it.change_setups(|setup| {
            _ = setup["tuning"]["player"].as_object_mut().unwrap().remove("gravity_mps2").unwrap();
        });
    });
    let mut expected = frames(watch(&DEATHMATCH));
    assert!(
        expected
            .iter()
            .any(|(own, others, _)| own.avatar.health > 0 && others.iter().any(|it| it.pitch != 0))
    );
    for (own, others, _) in &mut expected {
        own.avatar.health = Own::default().avatar.health;
        for body in others {
            body.pitch = 0;
        }
    }
    assert_eq!(frames(viewer), expected);
}

#[test]
fn choices_and_flags_are_matched_by_name_and_only_an_entity_of_an_unknown_kind_is_left_out() {
    let viewer = rewritten(|it| {
        let fields = &mut it.header.schema.entity;
        let (kind, stance) = (column(fields, "kind"), column(fields, "stance"));
        let kinds = fields[kind].choices.len() as i32;
        fields[kind].choices.insert(0, "dog".into());
        let barrel = fields[kind].choices.iter().position(|name| name == "barrel").unwrap();
        fields[kind].choices[barrel] = "crate".into();
        let weapon = column(fields, "weapon");
        fields[weapon].choices[0] = "Musket".into();
        fields[stance].flags.insert(0, "SWIMMING".into());
        it.change_rows(false, |row| {
            row[kind] = row[kind] / kinds * (kinds + 1) + row[kind] % kinds + 1;
            row[stance] = row[stance] << 1 | 1;
        });
    });
    let mut expected = frames(watch(&DEATHMATCH));
    let is_barrel = |body: &Body| matches!(body.kind, sortie_shooter::EntityKind::Barrel(_));
    assert!(expected[0].1.iter().any(is_barrel));
    for (_, others, _) in &mut expected {
        others.retain(|body| !is_barrel(body));
    }
    assert_eq!(frames(viewer), expected);
}

#[test]
fn what_happened_does_not_depend_on_the_rules() {
    let viewer = rewritten(|it| {
        it.change_setups(|setup| {
            for (rule, value) in [("gravity_mps2", 3.0), ("run_mps", 1.0)] {
                *setup["tuning"]["player"].get_mut(rule).unwrap() = json!(value);
            }
        });
    });
    assert_ne!(
        viewer.replica::<Shooter>().unwrap().setup,
        watch(&DEATHMATCH).replica::<Shooter>().unwrap().setup
    );
    assert_eq!(frames(viewer), frames(watch(&DEATHMATCH)));
}

#[test]
fn a_records_names_line_up_with_its_numbers() {
    let body = Body { yaw: 5, health_percent: 70, ..Body::default() };
    let mut fields = Vec::new();
    body.describe("", &mut fields);
    assert_eq!(["yaw", "health_percent"].map(|name| body.fields()[column(&fields, name)]), [5, 70]);
}

//! The pinned replays in `tests/replays`, which every release must open whole.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use sortie_core::{Field, Recorded, Team, Tick};
use sortie_crypt::Crypt;
use sortie_flight::Flight;
use sortie_netclient::{Camera, Viewer};
use sortie_replay::{PartReader, Schema};
use sortie_shooter::{Explosive, GuardKind, Shooter, Upgrade, Weapon};

use super::{Unpacked, watch};

fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("replays/format-1")
}

/// Each pinned replay, by the name of its file.
fn pinned() -> BTreeMap<String, Vec<u8>> {
    let paths = fs::read_dir(folder()).unwrap().map(|entry| entry.unwrap().path());
    let replays = paths.filter(|path| path.extension().is_some_and(|it| it == sortie_replay::EXTENSION));
    replays
        .map(|path| (path.file_name().unwrap().to_str().unwrap().into(), fs::read(&path).unwrap()))
        .collect()
}

/// What a viewer shows, in terms that do not depend on how the games' types are laid out.
fn picture(viewer: &Viewer) -> Value {
    let centimetres = |place: glam::Vec3| (place * 100.0).round().as_ivec3().to_string();
    if let Some(view) = viewer.view::<Shooter>() {
        let avatar = view.own.to.avatar;
        let fighters = view.others.iter().filter_map(|(_, body)| {
            let body = body.to;
            Some(format!(
                "{:?} {} {}%",
                body.fighter()?,
                centimetres(body.position.get()),
                body.health_percent
            ))
        });
        let own = format!("{} {}", centimetres(avatar.position.get()), avatar.health);
        return json!({"own": own, "aim": view.input.aim().yaw.0, "others": fighters.collect::<Vec<_>>()});
    }
    if let Some((view, replica)) = viewer.view::<Flight>().zip(viewer.replica::<Flight>()) {
        let columns =
            replica.pool(&view.own.to, view.tick).map(|it| format!("{:.2} {:.2}", it.ahead_m, it.centre_m));
        let planes = view.others.iter().map(|(_, plane)| format!("{:.2}", plane.to.height_m()));
        let own = format!("{:.2}", view.own.to.height_m());
        return json!({"own": own, "others": planes.collect::<Vec<_>>(), "columns": columns.collect::<Vec<_>>()});
    }
    let replica = viewer.replica::<Crypt>().unwrap();
    let board = replica.board();
    let heroes: Vec<_> =
        board.heroes().iter().map(|it| format!("{} {} {:?}", it.cell.x, it.cell.y, it.facing)).collect();
    json!({"level": replica.level().name(), "heroes": heroes, "enemies": board.enemies_left(), "turns": board.turns()})
}

fn describe(bytes: &[u8]) -> Value {
    let mut viewer = watch(bytes);
    if let Some(required) = viewer.required_file() {
        let map = viewer.replay_mut().map().unwrap().unwrap();
        viewer.supply_file((required.load)(map.into()).unwrap()).unwrap();
    }
    assert_eq!(viewer.notice(), None, "a replay must look as it did; keep what it needs");
    viewer.set_camera(Camera::Free);
    let Tick(length) = viewer.replay().last_tick().unwrap();
    viewer.seek((length / 3 * 2).into()).unwrap();
    let two_thirds_in = picture(&viewer);
    viewer.seek(length.into()).unwrap();
    let room = viewer.room();
    let scores: Vec<_> =
        room.standings().iter().map(|(it, line)| format!("{} {}", it.name, line.score.points)).collect();
    let replay = viewer.replay();
    json!({
        "mode": replay.header().mode,
        "map": replay.header().map,
        "ticks": length,
        "outcome": replay.ending().unwrap().outcome,
        "highlights": replay.highlights().len(),
        "scores": scores,
        "two_thirds_in": two_thirds_in,
    })
}

/// Whether `read` has all that `stored` has. It may have more fields, and longer lists.
fn holds(read: &Value, stored: &Value) -> bool {
    match (read, stored) {
        (Value::Object(read), Value::Object(stored)) => {
            stored.iter().all(|(key, stored)| read.get(key).is_some_and(|read| holds(read, stored)))
        }
        (Value::Array(read), Value::Array(stored)) => {
            read.len() >= stored.len() && read.iter().zip(stored).all(|(read, stored)| holds(read, stored))
        }
        // A decimal may be read into the double next to the one that it was written from.
        (Value::Number(read), Value::Number(stored)) if stored.is_f64() => {
            read.as_f64().map(|it| it as f32) == stored.as_f64().map(|it| it as f32)
        }
        _ => read == stored,
    }
}

/// Fails if reading the replay skips anything.
fn assert_nothing_is_skipped<G: Recorded>(Unpacked { header, parts, .. }: Unpacked, name: &str) {
    let current = Schema::of::<G>();
    for (stored, current) in [(&header.schema.entity, &current.entity), (&header.schema.seat, &current.seat)]
    {
        for field in stored {
            let has_all =
                |it: &Field| holds_names(&it.choices, &field.choices) && holds_names(&it.flags, &field.flags);
            assert!(current.iter().any(|it| it.name == field.name && has_all(it)), "{name}: {field:?}");
        }
    }
    let reader = PartReader::<G>::new(&header.schema);
    for part in parts {
        let stored = serde_json::to_value(&part).unwrap();
        let read = serde_json::to_value(reader.read(part).unwrap().to_raw()).unwrap();
        assert!(holds(&read, &stored), "{name}: {stored} was read as {read}");
    }
}

fn holds_names(current: &[String], stored: &[String]) -> bool {
    stored.iter().all(|name| current.contains(name))
}

#[test]
fn each_pinned_replay_shows_what_it_did() {
    let expected: BTreeMap<String, Value> =
        serde_json::from_slice(&fs::read(folder().join("expected.json")).unwrap()).unwrap();
    let described: BTreeMap<_, _> =
        pinned().into_iter().map(|(name, bytes)| (name, describe(&bytes))).collect();
    assert_eq!(described, expected);
    assert_eq!(described.len(), 7);
}

/// A reader would skip a field that has been renamed, and say nothing. A field that is dropped on purpose must be excused here.
#[test]
fn every_field_effect_and_event_of_the_pinned_replays_is_still_read() {
    for (name, bytes) in pinned() {
        let unpacked = Unpacked::of(&bytes);
        match unpacked.header.game.as_str() {
            "shooter" => assert_nothing_is_skipped::<Shooter>(unpacked, &name),
            "flight" => assert_nothing_is_skipped::<Flight>(unpacked, &name),
            _ => assert_nothing_is_skipped::<Crypt>(unpacked, &name),
        }
    }
}

/// A replay stores these by their places: in a tuning's lists, in an arsenal's slots, or as bits.
#[test]
fn what_a_replay_knows_by_its_place_is_only_ever_added_at_the_end() {
    let lists = [
        (format!("{:?}", Weapon::ALL), "[Rifle, Shotgun, Marksman, Launcher"),
        (format!("{:?}", Explosive::ALL), "[Grenade, Rocket, Barrel"),
        (
            format!("{:?}", GuardKind::ALL),
            "[Rifleman, Rusher, Heavy, ShieldBearer, Sniper, Medic, Swarmer, Warden",
        ),
        (format!("{:?}", Team::ALL), "[Sun, Moon"),
        (
            format!("{:?}", Upgrade::ALL),
            "[Ricochet, DrillRounds, Deadeye, SpinUp, Volatile, Cluster, Bandolier, \
             Firecracker, SlideLoader, JumpJets, BatteringRam, RunAndGun, Haymaker, Leech, \
             DigIn, Discharge, FieldKit, Guardian, Spotter, WarCry",
        ),
    ];
    for (current, pinned) in lists {
        assert!(current.starts_with(pinned), "{current}");
    }
}

//! Tests that no state or event of the shooter that a server can send makes a client panic or hoard memory. The
//! fuzz target `client` searches for such input; these tests cover the extremes, which it would be slow to find.

use sortie_core::{PlayerId, Record, Replica, Rng, Tick};
use sortie_protocol::decode;
use sortie_shooter::{Avatar, Event, Intent, Own, OwnProjectiles, Shooter, ShooterReplica};
use sortie_tests::fuzz::query_shooter;

use crate::course::COURSE;
use crate::wire::{sample_messages, sample_setup};

const EXTREMES: [i32; 12] = [i32::MIN, -65_536, -129, -1, 0, 1, 2, 3, 255, 65_535, 1 << 24, i32::MAX];

fn replica() -> ShooterReplica {
    let mut setup = sample_setup::<Shooter>();
    setup.map = "yard".into();
    let mut replica = ShooterReplica::open(setup, PlayerId(3)).unwrap();
    replica.map = COURSE.map().clone();
    replica
}

/// A record in which about one field in four has an extreme value, and the others a small one.
fn extreme<R: Record>(rng: &mut Rng) -> R {
    let field = || if rng.chance(0.25) { *rng.pick(&EXTREMES).unwrap() } else { rng.below(100) as i32 };
    R::load(&mut std::iter::repeat_with(field))
}

#[test]
fn any_own_state_can_be_predicted_from_and_drawn_at_any_tick() {
    let replica = replica();
    let mut rng = Rng::new(1);
    for _ in 0..3000 {
        let mut own: Own = extreme(&mut rng);
        let mut projectiles = OwnProjectiles::default();
        let first = Tick(*rng.pick(&[0, 1, 50, 1 << 24, i32::MAX as u32, u32::MAX - 1]).unwrap());
        for tick in [first, first + 1, first + 2] {
            let intent: Intent = extreme(&mut rng);
            query_shooter(&replica, &mut projectiles, &own, &intent, tick);
            replica.predict(&mut own, &intent, tick, &mut Vec::new());
        }
    }
}

#[test]
fn a_stream_of_launches_that_never_end_leaves_a_client_with_few_to_fly() {
    let replica = replica();
    let mut projectiles = OwnProjectiles::default();
    for tick in 1..=2000 {
        // An avatar's last fields are its grenade and its rocket: two ticks, an origin and a velocity each.
        let launch = [tick * 1000, i32::MAX, 0, 1000, 0, 0, 0, 0];
        let mut fields = Avatar::default().fields();
        let first = fields.len() - 2 * launch.len();
        fields[first..].copy_from_slice([launch; 2].as_flattened());
        projectiles.update(&replica, &Avatar::load(&mut fields.into_iter()), &[], Tick(tick as u32));
    }
    let flying = projectiles.iter(1.0).count();
    assert!(flying <= 24, "{flying} are in flight");
}

#[test]
fn any_event_that_decodes_can_be_applied_and_drawn() {
    let mut replica = replica();
    let mut rng = Rng::new(1);
    let samples = sample_messages::<Shooter>("event");
    // The largest numbers of one, three and five bytes.
    let numbers: [&[u8]; 4] = [&[0], &[0xff], &[0xfb, 0xff, 0xff], &[0xfc, 0xff, 0xff, 0xff, 0xff]];
    let mut applied = 0;
    for _ in 0..20_000 {
        let mut bytes = rng.pick(&samples).unwrap().clone();
        for _ in 0..=rng.below(4) {
            let index = rng.below(bytes.len() as u32) as usize;
            bytes.splice(index..=index, rng.pick(&numbers).unwrap().iter().copied());
        }
        let Ok(event) = decode::<Event>(&bytes) else { continue };
        applied += u32::from(matches!(event, Event::Teams(_) | Event::Summary(_)));
        replica.apply(event, &mut Vec::new());
        let tick = Tick(*rng.pick(&[0, 100, u32::MAX]).unwrap());
        query_shooter(&replica, &mut OwnProjectiles::default(), &Own::default(), &Intent::default(), tick);
    }
    assert!(applied > 1000, "only {applied} of the changed teams and summaries could be decoded");
}

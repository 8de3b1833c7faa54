//! Golden runs of each game's prediction. A client predicts with its own copy of the rules, so a change to
//! them needs a new version of the protocol, even if no message changes.
//!
//! The runs take their tuning from the samples in `tests/wire`, and the shooter's has a map of its own.
//! Tuning and maps are data that a server names or sends, so a change to the defaults does not fail here.

use std::sync::Arc;

use glam::Vec3;
use sortie_core::{Angle, FileId, Game, Outbox, PlayerId, PlayerKind, Record, Replica, Rng, TICK_HZ, Tick};
use sortie_flight::{Button, EffectKind, Flight, FlightReplica};
use sortie_map::JumpPad;
use sortie_map_import::Blockout;
use sortie_protocol::{VERSION, encode};
use sortie_shooter::{
    Arsenal, Effect, Explosive, Gait, Gun, HandAction, Hands, Intent, Look, Own, OwnProjectiles, Rules,
    Shooter, ShooterReplica, Upgrade, Weapon,
};

use crate::wire::sample_setup;

/// The digest of each run, by the version of the protocol. Never edit the row of a version that has been
/// released: raise `VERSION`, and add a row.
const SHOOTER_DIGESTS: &[(u32, &str)] = &[(2, "f2c597d8f7888680")];
const FLIGHT_DIGESTS: &[(u32, &str)] = &[(2, "26a40a007e63384a")];

const ME: PlayerId = PlayerId(3);

/// Everything that a run has predicted, as bytes.
#[derive(Default)]
struct Transcript(Vec<u8>);

impl Transcript {
    /// Predicts one tick, records the state and the effects, and returns the effects.
    fn predict<G: Game>(
        &mut self,
        replica: &G::Replica,
        own: &mut G::Own,
        input: &G::Input,
        tick: u32,
    ) -> Vec<G::Effect> {
        let mut effects = Vec::new();
        replica.predict(own, input, Tick(tick), &mut effects);
        self.0.extend(own.fields().iter().flat_map(|field| field.to_le_bytes()));
        self.0.extend(encode(&effects));
        effects
    }

    #[track_caller]
    fn assert_matches(&self, digests: &[(u32, &str)]) {
        let digest = hex::encode(&FileId::of(&self.0).sha256[..8]);
        assert!(
            digests.contains(&(VERSION, &digest)),
            "The predicted rules are not those of protocol {VERSION}. If that version has been released, raise it. \
             Then record the digest {digest} for the present version."
        );
    }
}

/// A walled yard with a ramp up to a platform, a low step, a low ceiling and a thin wall.
fn obstacle_course() -> Blockout {
    Blockout::floor(20.0)
        .block([-9.0, 0.0, -9.0], [9.0, 9.0, -8.0])
        .block([-9.0, 0.0, 8.0], [9.0, 9.0, 9.0])
        .block([-9.0, 0.0, -9.0], [-8.0, 9.0, 9.0])
        .block([8.0, 0.0, -9.0], [9.0, 9.0, 9.0])
        .ramp([1.0, 0.0, -8.0], [6.0, 2.5, 0.0])
        .block([6.0, 0.0, -8.0], [8.0, 2.5, 0.0])
        .block([-8.0, 0.0, 3.0], [-2.0, 0.3, 8.0])
        .block([-8.0, 2.1, -8.0], [-3.0, 2.4, -2.0])
        .block([3.0, 0.0, 3.0], [3.05, 3.0, 7.0])
}

/// Changes a player's input at random, with every button in use.
fn mash_keys(intent: &mut Intent, rng: &mut Rng) {
    intent.yaw = Angle(intent.yaw.0.wrapping_add(rng.below(200) as i16));
    intent.set_aim(Look { yaw: intent.yaw, pitch: Angle(rng.below(8000) as i16 - 4000) }.forward());
    match rng.below(300) {
        0..6 => intent.set_run(rng.between(-1.0, 1.0), rng.between(-1.0, 1.0).signum()),
        6 => intent.set_run(0.0, 0.0),
        7..10 => intent.jumps.press(),
        10..13 => intent.triggers.press(),
        13 => intent.reloads.press(),
        14 => intent.set_weapon(*rng.pick(&Weapon::ALL).unwrap()),
        15..18 => intent.firing = rng.chance(0.2),
        18..22 => intent.sprinting = rng.chance(0.7),
        22..28 => intent.crouching = rng.chance(0.25),
        28 => intent.shoulder = intent.shoulder.other(),
        29 if rng.chance(0.5) => intent.strikes.press(),
        30 if rng.chance(0.5) => intent.throws.press(),
        31..36 => intent.cooking = rng.chance(0.5),
        _ => {}
    }
}

#[test]
fn the_shooter_predicts_as_this_version_of_the_protocol_does() {
    const TICKS: u32 = 300 * TICK_HZ;
    let mut setup = sample_setup::<Shooter>();
    setup.map = "yard".into();
    let mut replica = ShooterReplica::open(setup, ME).unwrap();
    let mut map = obstacle_course().build().unwrap();
    map.markers.pads =
        vec![JumpPad { position: Vec3::new(6.5, 0.0, 6.5), target: Vec3::new(-1.0, 0.0, 0.0) }];
    replica.map = Arc::new(map);
    let mut own = Own::default();
    own.avatar.health = 100;
    // The rifle is in hand, and each weapon is owned, with a magazine and a reserve.
    own.avatar.arsenal = Arsenal::load(&mut [0, 1, 30, 180, 1, 6, 30, 1, 5, 20, 1, 2, 60].into_iter());
    // The hands are free, and have grenades.
    own.avatar.hands = Hands::load(&mut [0, 0, 200].into_iter());

    let mut transcript = Transcript::default();
    let mut rng = Rng::new(1);
    let mut intent = Intent::default();
    let mut guns = Vec::new();
    let mut states = Vec::new();
    let mut projectiles = OwnProjectiles::default();
    let mut explosives = Vec::new();
    for tick in 1..=TICKS {
        if tick == TICKS - TICK_HZ {
            own.avatar.health = 0;
        }
        mash_keys(&mut intent, &mut rng);
        // In so small a yard a sprint is soon over, so chance alone would seldom make a slide of it.
        if own.avatar.gait() == Gait::Sprinting && own.avatar.velocity.get().length() > 6.0 {
            intent.crouching |= rng.chance(0.2);
        }
        for effect in transcript.predict::<Shooter>(&replica, &mut own, &intent, tick) {
            let Effect::Shot(shot) = effect else { continue };
            guns.push(shot.gun);
            // Both ends derive a shot's bullets from its seed, so those are part of the protocol too.
            for pellet in replica.pellets(shot) {
                transcript.0.extend(encode(&pellet.after(pellet.reach_m)));
            }
        }
        // Both ends also fly the player's grenades and rockets.
        for blast in projectiles.update(&replica, &own.avatar, &[], Tick(tick)) {
            explosives.push(blast.explosive);
            transcript.0.extend(encode(&blast));
        }
        states.push(own.avatar);
    }

    let stood =
        |is_there: fn(Vec3) -> bool| states.iter().any(|it| it.grounded && is_there(it.position.get()));
    assert!(stood(|feet| (1.0..2.0).contains(&feet.y)), "the run never climbed the ramp");
    assert!(stood(|feet| feet.x < -3.0 && feet.y > 0.25), "the run never climbed the step");
    assert!(stood(|feet| feet.x < -4.0 && feet.z < -3.0), "the run never went under the ceiling");
    assert!(stood(|feet| feet.x.abs().max(feet.z.abs()) > 7.59), "the run never met a wall");
    assert!(
        states.iter().any(|it| !it.grounded)
            && states.iter().any(|it| it.arsenal.reloading_until().is_some())
    );
    assert!(Weapon::ALL.iter().all(|&weapon| guns.contains(&Gun::Weapon(weapon))));
    for gait in
        [Gait::Sprinting, Gait::Crouching, Gait::Sliding, Gait::Mantling, Gait::Launched, Gait::Thrown]
    {
        assert!(states.iter().any(|it| it.gait() == gait), "the player was never {gait:?}");
    }
    assert!(states.iter().any(|it| it.hands.action() == HandAction::Striking));
    assert!(explosives.contains(&Explosive::Grenade) && explosives.contains(&Explosive::Rocket));

    // The run goes on in an assault with every upgrade, and ends in a crawl.
    replica.setup.rules = Rules::Assault;
    own.avatar.health = 100;
    own.avatar.upgrades = Upgrade::ALL.into_iter().collect();
    let mut went_down_at = Vec3::ZERO;
    for tick in TICKS + 1..=TICKS + 60 * TICK_HZ {
        if tick == TICKS + 50 * TICK_HZ {
            own.avatar.health = 0;
            went_down_at = own.avatar.position.get();
        }
        mash_keys(&mut intent, &mut rng);
        transcript.predict::<Shooter>(&replica, &mut own, &intent, tick);
    }
    assert!(own.avatar.armour > 0, "the player never dug in");
    assert!(own.avatar.position.get().distance(went_down_at) > 0.5, "the player never crawled");
    transcript.assert_matches(SHOOTER_DIGESTS);
}

#[test]
fn flight_predicts_as_this_version_of_the_protocol_does() {
    let setup = sample_setup::<Flight>();
    let replica = FlightReplica::open(setup.clone(), ME).unwrap();
    let mut round = Flight::new(setup.tuning, setup.seed, setup.goal);
    round.join(ME, PlayerKind::Person, &mut Outbox::default());
    let mut pilot = round.own(ME);

    let mut transcript = Transcript::default();
    let mut kinds = Vec::new();
    let mut has_practised = false;
    for tick in 1..=120 * TICK_HZ {
        // The pilot steers for the stars, but for a while for the bombs over them, and later far above both.
        let offset_m = match tick / TICK_HZ {
            22..27 => 2.5,
            44..60 => 30.0,
            _ => 0.0,
        };
        let column = replica.pool(&pilot, tick.into()).find(|column| column.is_touchable);
        let held =
            column.is_none_or(|it| pilot.height_m() + 0.8 * pilot.climb_mps() < it.centre_m + offset_m);
        let effects = transcript.predict::<Flight>(&replica, &mut pilot, &Button { held }, tick);
        kinds.extend(effects.iter().map(|effect| effect.kind));
        has_practised |= pilot.is_practising();
    }

    let all = [EffectKind::Star, EffectKind::Bonus, EffectKind::Bomb, EffectKind::Miss, EffectKind::Out];
    assert!(has_practised && all.iter().all(|kind| kinds.contains(kind)), "{kinds:?}");
    transcript.assert_matches(FLIGHT_DIGESTS);
}

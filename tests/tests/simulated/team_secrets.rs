//! Tests that nothing that a team does behind a wall reaches the other team's clients.

use std::sync::LazyLock;

use glam::Vec3;
use serde_json::json;
use sortie_core::{Coarse, PlayerId, Team};
use sortie_games::ModeName;
use sortie_map::Supply;
use sortie_map_import::Blockout;
use sortie_shooter::{Command, Effect, EntityKind, Look, Shooter, Stance, Weapon};
use sortie_tests::{Arena, Peer, Sim};

use crate::teams::join_teams;
use crate::{avatar, team, tunings};

/// The Sun's spawns, each of which has a launcher on it and a barrel beyond it. The Moon's are opposite.
const SUN_SPAWNS: [Vec3; 2] = [Vec3::new(-8.0, 0.0, 10.0), Vec3::new(8.0, 0.0, 10.0)];

/// Two thick walls cross, so each of the four spawns has a quarter of the map to itself.
static QUARTERS: LazyLock<Arena> = LazyLock::new(|| {
    let blockout = Blockout::floor(44.0)
        .block([-22.0, 0.0, -1.0], [22.0, 30.0, 1.0])
        .block([-1.0, 0.0, -22.0], [1.0, 30.0, 22.0]);
    Arena::new(blockout, [SUN_SPAWNS, SUN_SPAWNS.map(|place| -place)].as_flattened(), |markers| {
        markers.pickups = SUN_SPAWNS.map(|place| (Supply::Launcher, place)).into();
        markers.barrels = SUN_SPAWNS.map(|place| place + Vec3::Z * 8.0).into();
        markers.bases = [Vec3::new(15.0, 0.0, 15.0), Vec3::new(-15.0, 0.0, -15.0)];
    })
});

/// All that one client has been shown.
#[derive(Debug, Default)]
struct Shown {
    /// Every entity but the barrels that stand as the map placed them.
    entities: Vec<EntityKind>,
    effects: Vec<Effect>,
    has_seen_a_pickup_go: bool,
    has_seen_a_barrel_go: bool,
}

impl Shown {
    fn watch(&mut self, sim: &mut Sim, peer: Peer) {
        let view = sim.view::<Shooter>(peer);
        let (untouched, others): (Vec<_>, Vec<_>) =
            view.others.iter().map(|(_, body)| body.to).partition(|body| {
                matches!(body.kind, EntityKind::Barrel(_)) && !body.stance.contains(Stance::LOOSE)
            });
        for body in others {
            if !self.entities.contains(&body.kind) {
                self.entities.push(body.kind);
            }
        }
        self.has_seen_a_barrel_go |= untouched.len() < SUN_SPAWNS.len();
        self.has_seen_a_pickup_go |= (0..SUN_SPAWNS.len()).any(|index| !view.own.to.status.has_pickup(index));
        self.effects.extend(sim[peer].take_effects::<Shooter>().into_iter().map(|(_, effect)| effect));
    }
}

fn quarters(mode: ModeName, players: usize) -> (Sim, [Vec<Peer>; 2]) {
    let harmless = ["grenade", "launcher", "barrel"].map(|it| format!("/shooter/{it}/blast/self_factor"));
    let tunings = tunings(&harmless.each_ref().map(|pointer| (pointer.as_str(), json!(0.0))));
    let mut sim = Sim::of(QUARTERS.room(mode, &tunings), 1);
    let teams = join_teams(&mut sim, &QUARTERS, players);
    sim.until_playing();
    (sim, teams)
}

/// Has a player of the Sun shoot their barrel, fire a rocket, throw a grenade, strike and ping. Returns what each of
/// the viewers is shown meanwhile.
fn make_a_stir<const N: usize>(sim: &mut Sim, actor: Peer, viewers: [Peer; N]) -> [Shown; N] {
    let mut shown = viewers.map(|_| Shown::default());
    let feet = avatar(sim, actor).position.get();
    sim[actor].command::<Shooter>(Command::Mark { at: Coarse::new(feet), enemy: None });
    for tick in 0..360 {
        let avatar = avatar(sim, actor);
        sim[actor].set_input::<Shooter>(|intent| {
            intent.yaw = Look::along(Vec3::Z).yaw;
            let target = feet + if tick < 60 { Vec3::new(0.0, 0.5, 8.0) } else { Vec3::Z * 6.0 };
            intent.set_aim(target - avatar.muzzle(intent));
            intent.set_weapon(if tick < 60 { Weapon::Rifle } else { Weapon::Launcher });
            intent.firing = tick < 100;
            match tick {
                150 => intent.throws.press(),
                250 => intent.strikes.press(),
                _ => {}
            }
        });
        sim.run_a_tick();
        for (shown, viewer) in shown.iter_mut().zip(viewers) {
            shown.watch(sim, viewer);
        }
    }
    shown
}

fn id(sim: &Sim, peer: Peer) -> PlayerId {
    sim[peer].room().me
}

/// Checks that a client has been shown only these team-mates, and has heard no more than the direction of a fight.
#[track_caller]
fn assert_knows_nothing(shown: &Shown, mates: &[PlayerId]) {
    assert_eq!(shown.entities, mates.iter().copied().map(EntityKind::Player).collect::<Vec<_>>());
    assert!(!shown.has_seen_a_pickup_go && !shown.has_seen_a_barrel_go, "{shown:?}");
    let is_gunfire = |effect: &Effect| matches!(effect, Effect::Gunfire(gunfire) if gunfire.lands.is_none());
    let is_rumble = |effect: &Effect| matches!(effect, Effect::Rumble(_));
    assert!(shown.effects.iter().all(|it| is_gunfire(it) || is_rumble(it)), "{shown:?}");
    assert!(shown.effects.iter().any(is_gunfire) && shown.effects.iter().any(is_rumble), "{shown:?}");
}

#[test]
fn behind_a_wall_a_players_body_attacks_and_pings_reach_their_team_and_not_the_other() {
    for mode in [ModeName::TeamDeathmatch, ModeName::Ctf] {
        let (mut sim, [suns, moons]) = quarters(mode, 4);
        let [friend, enemy] = make_a_stir(&mut sim, suns[0], [suns[1], moons[0]]);
        assert_knows_nothing(&enemy, &[id(&sim, moons[1])]);

        let actor = id(&sim, suns[0]);
        for kind in [EntityKind::Player(actor), EntityKind::Rocket(actor), EntityKind::Grenade(actor)] {
            assert!(friend.entities.contains(&kind), "{kind:?} is not in {friend:?}");
        }
        let count = |is_counted: fn(&&Effect) -> bool| friend.effects.iter().filter(is_counted).count();
        assert_eq!(count(|it| matches!(it, Effect::Mark(_))), 1);
        assert_eq!(count(|it| matches!(it, Effect::Blast(_))), 3, "a barrel, a rocket and a grenade explode");
    }
}

#[test]
fn a_player_who_changes_team_is_at_once_sent_nothing_more_of_the_old_one() {
    let (mut sim, [suns, moons]) = quarters(ModeName::Ctf, 4);
    sim.leave(moons[1]);
    let turncoat = suns[1];
    let at = Coarse::new(Vec3::ZERO);
    sim[suns[0]].command::<Shooter>(Command::Mark { at, enemy: None });
    sim.run(0.2);
    let marks = |sim: &Sim| {
        let now = sim.inspect().phase.game_tick_at(sim.inspect().now).unwrap();
        sim[turncoat].replica::<Shooter>().unwrap().marks(now).count()
    };
    assert_eq!(marks(&sim), 1);

    sim[turncoat].choose_team(Team::Moon);
    sim.run(0.25);
    assert_eq!((team(&sim, turncoat), marks(&sim)), (Team::Moon, 0));
    sim[turncoat].take_effects::<Shooter>();
    let [shown] = make_a_stir(&mut sim, suns[0], [turncoat]);
    // The turncoat has taken a launcher themselves.
    assert_knows_nothing(&Shown { has_seen_a_pickup_go: false, ..shown }, &[id(&sim, moons[0])]);
}

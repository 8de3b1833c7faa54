//! Random play with the shooter's verbs, teams and upgrades, and a map on which they all come up within a few seconds.

use std::sync::LazyLock;

use glam::Vec3;
use sortie_core::{Coarse, Rng, Team, Tick};
use sortie_map::{JumpPad, Supply};
use sortie_map_import::Blockout;
use sortie_netclient::{Client, View};
use sortie_shooter::{Answer, Command, Flag, Look, Shooter, ShooterReplica, Upgrade};
use sortie_tests::Arena;

/// Two bases face each other over a ledge that must be mantled. Each team spawns by a launcher and a barrel, behind a
/// high wall that hides it from the other, and has a jump pad on its way to its flag. Armour lies at one of its two
/// spawns, and an overdrive at its base.
pub(super) static STORM_ARENA: LazyLock<Arena> = LazyLock::new(|| {
    let both_ends = |place: Vec3| [place, Vec3::new(-place.x, place.y, -place.z)];
    let blockout = Blockout::floor(36.0)
        .block([-5.0, 0.0, -1.0], [5.0, 1.8, 1.0])
        .block([6.0, 0.0, 5.0], [16.0, 12.0, 6.0])
        .block([-16.0, 0.0, -6.0], [-6.0, 12.0, -5.0]);
    let spawns = [Vec3::new(9.0, 0.0, 10.0), Vec3::new(12.0, 0.0, 12.0)].map(both_ends);
    Arena::new(blockout, spawns.as_flattened(), |markers| {
        markers.bases = both_ends(Vec3::Z * 9.0);
        markers.pickups = spawns.as_flattened().iter().map(|&place| (Supply::Launcher, place)).collect();
        markers.pickups.extend(spawns[0].map(|place| (Supply::Armour, place)));
        markers.pickups.extend(markers.bases.map(|place| (Supply::Overdrive, place)));
        markers.barrels = both_ends(Vec3::new(3.0, 0.0, 4.0)).into();
        let [pads, targets] = [Vec3::new(5.0, 0.0, 9.0), Vec3::new(0.0, 0.0, 3.0)].map(both_ends);
        markers.pads = (0..2).map(|end| JumpPad { position: pads[end], target: targets[end] }).collect();
    })
});

/// Uses the verbs that plain running and shooting leave out, at random, for one tick. `now` is the room's tick.
pub(super) fn use_random_verbs(client: &mut Client, view: Option<View<Shooter>>, now: Tick, rng: &mut Rng) {
    let goal = view.as_ref().and_then(|view| way_to_flag(client.replica::<Shooter>()?, view));
    let is_carrier = client.replica::<Shooter>().is_some_and(is_carrier);
    client.set_input::<Shooter>(|intent| {
        if let Some(way) = goal {
            intent.yaw = Look::along(way).yaw;
            intent.set_run(0.0, 1.0);
        }
        match rng.below(200) {
            0..6 => intent.sprinting = rng.chance(0.8),
            6..14 => intent.crouching = rng.chance(0.2),
            14..20 => intent.firing = false,
            20 => intent.shoulder = intent.shoulder.other(),
            21 => intent.strikes.press(),
            22 => intent.throws.press(),
            23..29 => intent.cooking = rng.chance(0.5),
            29..32 => intent.set_aim(Look::level(intent.yaw).forward() + Vec3::Y * rng.between(-1.0, 0.3)),
            _ => {}
        }
    });
    match rng.below(600) {
        0..6 => client.say_to_team(&now.0.to_string()),
        6..12 => {
            let Some(view) = view else { return };
            let enemy = rng.pick(&view.others).and_then(|(_, body)| body.to.fighter());
            let at = view.own.to.avatar.position.get() + Vec3::Y * rng.between(0.0, 10.0);
            client.command::<Shooter>(Command::Mark { at: Coarse::new(at), enemy });
        }
        12 => client.choose_team(*rng.pick(&Team::ALL).unwrap()),
        13..19 if is_carrier => {
            if let Some(team) = client.room().team_of(client.room().me) {
                client.choose_team(team.other());
            }
        }
        // Most of these picks are not on offer.
        19..49 => client.command::<Shooter>(Command::Pick(*rng.pick(&Upgrade::ALL).unwrap())),
        49..55 => client.command::<Shooter>(Command::Call),
        55..58 => {
            let answer = rng.pick(&[Answer::OnMyWay, Answer::Attacking, Answer::Reviving]);
            client.command::<Shooter>(Command::Answer(*answer.unwrap()));
        }
        _ => {}
    }
}

/// Whether a client believes that its player carries a flag.
pub(super) fn is_carrier(replica: &ShooterReplica) -> bool {
    Team::ALL.into_iter().any(|team| replica.flag(team).and_then(Flag::carrier) == Some(replica.me))
}

/// The way toward the other team's flag, or home for a player who has it, if the round has flags.
fn way_to_flag(replica: &ShooterReplica, view: &View<Shooter>) -> Option<Vec3> {
    let team = replica.team_of(replica.me)?;
    let bases = replica.map.markers.bases;
    let goal = match replica.flag(team.other())? {
        Flag::Home => bases[team.other()],
        Flag::Carried { .. } => bases[team],
        Flag::Dropped { at, .. } => at.get(),
    };
    Some(goal - view.own.to.avatar.position.get())
}

//! A shooting range for tests: a deathmatch with no bots, and a target that strafes in front of a marksman.

use glam::Vec3;
use serde_json::json;
use sortie_core::{Between, Game, PlayerId};
use sortie_games::ModeName;
use sortie_netclient::View;
use sortie_server::{RoomConfig, Tunings};
use sortie_shooter::{Body, Height, Intent, Look, Shooter, ShooterReplica, muzzle};
use sortie_tests::{Peer, Sim};

use crate::tunings;

pub(crate) const CHEST_M: f32 = 1.1;
pub(crate) const HEAD_M: f32 = 1.6;
/// How far to either side the target turns back.
const STRAFE_M: f32 = 1.8;

/// Returns tunings with those changes, and a rifle that does no harm, never runs out of ammunition, fires 30 times
/// a second and has no spread, so that only aim and the network can make it miss.
pub(crate) fn harmless_rifle(changes: &[(&str, serde_json::Value)]) -> Tunings {
    let rifle = [
        ("/shooter/rifle/gun/damage", json!(0)),
        ("/shooter/rifle/gun/spread_deg", json!(0.0)),
        ("/shooter/rifle/gun/cadence_ticks", json!(2)),
        ("/shooter/rifle/reserve", json!(u16::MAX)),
        ("/shooter/rifle/reload_ticks", json!(1)),
    ];
    tunings(&[&rifle, changes].concat())
}

/// Starts the range, with a [`harmless_rifle`].
pub(crate) fn range(changes: &[(&str, serde_json::Value)]) -> Sim {
    let room = RoomConfig::for_mode(ModeName::Deathmatch, Some("yard"), &harmless_rifle(changes)).unwrap();
    Sim::of(RoomConfig { bots: 0, ..room }, 0)
}

/// Returns a player's position on the server.
pub(crate) fn feet(sim: &Sim, player: PlayerId) -> Vec3 {
    sim.game::<Shooter>().own(player).avatar.position.get()
}

/// Returns the first player or guard whom a view shows.
pub(crate) fn first_fighter(view: &View<Shooter>) -> Option<Between<Body>> {
    view.others.iter().map(|(_, body)| *body).find(|body| body.to.fighter().is_some())
}

/// Holds the trigger, with the muzzle pointing at `mark`.
pub(crate) fn fire_at(intent: &mut Intent, feet: Vec3, mark: Vec3) {
    intent.yaw = Look::along(mark - feet).yaw;
    intent.firing = true;
    intent.set_aim(mark - muzzle(feet, intent.yaw, Height::STANDING, intent.shoulder));
}

/// A walk along the navmesh. It holds the corners that are still to come, in reverse order.
pub(crate) struct Walk(Vec<Vec3>);

impl Walk {
    pub(crate) fn new(replica: &ShooterReplica, from: Vec3, to: Vec3) -> Self {
        Self(replica.map.navmesh.path(from, to).unwrap().into_iter().rev().map(|step| step.end()).collect())
    }

    /// Sets the input to run on from `at`. Returns true, and stands still, once the walk is over.
    pub(crate) fn steer(&mut self, at: Vec3, intent: &mut Intent) -> bool {
        self.0.pop_if(|corner| (*corner - at).with_y(0.0).length() < 0.3);
        intent.yaw = self.0.last().map_or(intent.yaw, |&corner| Look::along(corner - at).yaw);
        intent.set_run(0.0, f32::from(!self.0.is_empty()));
        self.0.is_empty()
    }
}

/// Finds two places 15 to 20 m apart. The second has 3.5 m of open ground on either side, in plain view of
/// the first.
pub(crate) fn open_ground(replica: &ShooterReplica) -> [Vec3; 2] {
    let solid = &replica.map.solid;
    let centres = replica.map.navmesh.centres();
    let is_open = |places: &[Vec3; 2]| {
        let [from, to] = places.map(|feet| feet + Vec3::Y * 0.5);
        let side = Look::along(to - from).right();
        let is_clear =
            |step: f32| [from - side, from + side, to].iter().all(|&it| solid.is_clear(it, to + side * step));
        from.y.max(to.y) < 1.0
            && (15.0..20.0).contains(&from.distance(to))
            && (-7..=7).all(|step| is_clear(0.5 * step as f32))
    };
    centres.iter().flat_map(|&from| centres.iter().map(move |&to| [from, to])).find(is_open).unwrap()
}

/// A target that walks out to open ground, and strafes there once the marksman has come too.
pub(crate) struct Duel {
    pub(crate) target: Peer,
    pub(crate) turns: u32,
    /// Where the marksman and the target are to stand.
    places: [Vec3; 2],
    walks: [Walk; 2],
}

impl Duel {
    pub(crate) fn new(sim: &Sim, marksman: PlayerId, target: Peer) -> Self {
        let replica = sim[target].replica::<Shooter>().unwrap();
        let places = open_ground(replica);
        let walks = [(marksman, places[0]), (replica.me, places[1])]
            .map(|(who, to)| Walk::new(replica, feet(sim, who), to));
        Self { target, turns: 0, places, walks }
    }

    /// Sets the target's input, and returns the input for a marksman who is predicted to be `at`. Call it at
    /// every tick.
    pub(crate) fn set_target_input(&mut self, sim: &mut Sim, at: Vec3) -> Intent {
        assert!(sim.now().as_secs() < 120, "someone is stuck");
        let mut marksman_input = Intent::default();
        let has_marksman_arrived = self.walks[0].steer(at, &mut marksman_input);
        let at = sim.view::<Shooter>(self.target).own.to.avatar.position.get();
        sim[self.target].set_input::<Shooter>(|intent| {
            if self.walks[1].steer(at, intent) && has_marksman_arrived {
                let facing = Look::along(self.places[0] - self.places[1]);
                let heading = [1.0, -1.0][self.turns as usize % 2];
                self.turns += u32::from((at - self.places[1]).dot(facing.right()) * heading > STRAFE_M);
                intent.yaw = facing.yaw;
                intent.set_run(heading, 0.0);
            }
        });
        marksman_input
    }
}

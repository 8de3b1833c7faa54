//! Guards' states and paths for the debug overlay. They are sent only if the host allows it.

use serde::{Deserialize, Serialize};
use sortie_core::Coarse;

use super::behaviour::Behaviour;
use super::tactics::Tactic;
use super::{Squad, senses};
use crate::{Fighter, Tuning};

/// A living guard's state, sight and path.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GuardPlan {
    /// The guard that this describes.
    pub guard: Fighter,
    /// What the guard is doing.
    pub state: GuardState,
    /// How far the guard sees in that state.
    pub sight_m: f32,
    /// The whole angle of the guard's field of view, round the yaw of its [`Body`](crate::Body).
    pub cone_deg: f32,
    /// The corners of the path that are still ahead, the next one first.
    pub path: Vec<Coarse>,
}

/// The states of a living guard.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum GuardState {
    /// Walks between waypoints.
    Patrol,
    /// Runs after a player.
    Chase,
    /// Stands and fires.
    Attack,
    /// Goes to where it saw or heard a player, and looks around.
    Search,
    /// Hides behind something, and comes out to fire.
    Cover,
    /// Goes round to a player's side.
    Flank,
    /// Keeps a player busy while another flanks.
    CoveringFire,
    /// Throws a grenade.
    Grenade,
    /// Falls back, or moves to a new place to snipe from.
    Retreat,
    /// Aims along its beam.
    Aim,
    /// Goes to a hurt guard, and heals it.
    Heal,
}

impl GuardPlan {
    /// The most guards whose plans are sent.
    pub(crate) const MAX_GUARDS: usize = 64;
    /// The most corners of a path that are sent.
    const MAX_CORNERS: usize = 8;
    /// How often plans are sent.
    pub(crate) const EVERY_TICKS: u32 = 15;
}

impl Squad {
    pub(crate) fn plans(&self, tuning: &Tuning) -> Vec<GuardPlan> {
        let plans = (0..).zip(&self.guards).filter_map(|(number, guard)| {
            let state = match (guard.tactic, guard.behaviour) {
                (_, Behaviour::Dead { .. }) => return None,
                (None, Behaviour::Patrol { .. }) => GuardState::Patrol,
                (None, Behaviour::Chase(_)) => GuardState::Chase,
                (None, Behaviour::Attack(_)) => GuardState::Attack,
                (None, Behaviour::Search { .. }) => GuardState::Search,
                (Some(Tactic::Cover(_)), _) => GuardState::Cover,
                (Some(Tactic::Flank(_)), _) => GuardState::Flank,
                (Some(Tactic::CoveringFire { .. }), _) => GuardState::CoveringFire,
                (Some(Tactic::Throw(_)), _) => GuardState::Grenade,
                (Some(Tactic::Retreat(_)), _) => GuardState::Retreat,
                (Some(Tactic::Aim(_)), _) => GuardState::Aim,
                (Some(Tactic::Heal(_)), _) => GuardState::Heal,
            };
            Some(GuardPlan {
                guard: Fighter::Guard(number),
                state,
                sight_m: senses::sight_m(guard, tuning),
                cone_deg: tuning.senses.sight_cone_deg,
                path: guard.route.ahead().take(GuardPlan::MAX_CORNERS).map(Coarse::new).collect(),
            })
        });
        plans.take(GuardPlan::MAX_GUARDS).collect()
    }
}

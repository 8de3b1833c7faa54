//! Which fighters the player can really see. The server sends more than that, and the HUD must not give them away.

use std::collections::HashMap;

use bevy::prelude::*;
use sortie_shooter::Fighter;

use super::HudSystems;
use super::bindings::HudState;
use super::projection::ScreenProjection;
use crate::round::to_rules;
use crate::shooter::actors::{Actor, Side};
use crate::shooter::cuts::reset_on_cut;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(reset_on_cut::<Sightings>);
    app.add_systems(Update, look.in_set(HudSystems::Sightings));
}

/// The living fighters who are on screen, with nothing between them and the camera. Swarmers are left out, as
/// they are too many.
#[derive(Resource, Default)]
pub(super) struct Sightings(HashMap<Fighter, Sighting>);

#[derive(Clone, Copy)]
pub(super) struct Sighting {
    pub(super) head: Vec3,
    /// How long the fighter has been in sight without a break.
    pub(super) for_s: f32,
}

impl Sightings {
    pub(super) fn of(&self, who: Fighter) -> Option<Sighting> {
        self.0.get(&who).copied()
    }

    fn advance(&mut self, seen: impl Iterator<Item = (Fighter, Vec3)>, seconds: f32) {
        let sightings = seen.map(|(who, head)| {
            (who, Sighting { head, for_s: self.of(who).map_or(0.0, |before| before.for_s + seconds) })
        });
        self.0 = sightings.collect();
    }
}

/// Whether the camera has a clear line to an actor's head or chest, whichever way it faces.
pub(super) fn is_in_line_of_sight(actor: &Actor, hud: &HudState) -> bool {
    let is_clear = |part| hud.round.replica.map.solid.is_clear(hud.camera.shoulder.eye, to_rules(part));
    !actor.is_concealed && (is_clear(actor.head()) || is_clear(actor.chest()))
}

fn look(
    hud: HudState,
    screen: ScreenProjection,
    time: Res<Time>,
    actors: Query<&Actor>,
    mut sightings: ResMut<Sightings>,
) {
    let others =
        actors.iter().filter(|actor| actor.side != Side::Me && actor.is_alive() && !actor.is_swarmer());
    let seen =
        others.filter(|actor| screen.project(actor.head()).is_some() && is_in_line_of_sight(actor, &hud));
    sightings.advance(seen.map(|actor| (actor.who, actor.head())), time.delta_secs());
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_time_in_sight_starts_again_after_a_break() {
        let guard = Fighter::Guard(0);
        let mut sightings = Sightings::default();
        let times = [true, true, true, false, true].map(|is_seen| {
            sightings.advance(is_seen.then_some((guard, Vec3::ZERO)).into_iter(), 0.25);
            sightings.of(guard).map(|sighting| sighting.for_s)
        });
        assert_eq!(times, [Some(0.0), Some(0.25), Some(0.5), None, Some(0.0)]);
    }
}

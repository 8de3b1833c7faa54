//! Lists the flags, bases, objectives, pings and the rest, which the radar and the world's markers both show.

use bevy::prelude::*;
use sortie_core::{PlayerId, Team, Tick};
use sortie_shooter::{Fighter, Flag};

use super::HudSystems;
use super::bindings::HudState;
use super::coop::callouts::Callouts;
use super::coop::party::Party;
use super::coop::sites::{downed_points, drop_points, objective_points};
use super::icons::{Icon, Plate, Symbol, side_style};
use super::overdrive::overdrive_places;
use super::pings::{Ping, Pings};
use super::sightings::Sightings;
use crate::round::{reset, to_bevy};
use crate::shooter::GAME;
use crate::shooter::actors::Actor;
use crate::theme::VIOLET;

/// A flag's marker is this far above the foot of its pole, or above its carrier's feet.
const ABOVE_FLAG_M: f32 = 3.0;
/// The marker of a pinged enemy is this far above their head, and that of the overdrive this far above its base.
const ABOVE_HEAD_M: f32 = 0.5;
const ABOVE_OVERDRIVE_M: f32 = 1.6;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(GAME), reset::<PointsOfInterest>);
    app.add_systems(Update, list.in_set(HudSystems::PointsOfInterest));
}

/// This frame's points, the most important first.
#[derive(Resource, Default)]
pub(super) struct PointsOfInterest(pub(super) Vec<PointOfInterest>);

pub(super) struct PointOfInterest {
    pub(super) place: Vec3,
    pub(super) icon: Icon,
    pub(super) colour: Color,
    /// What to do there, or who pinged it. It may be empty.
    pub(super) caption: String,
    pub(super) prominence: Prominence,
}

/// How much of the player's attention a point asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Prominence {
    /// It has no marker over the scene.
    RadarOnly,
    /// Its marker is small, and is shown only while the place is on screen.
    Minor,
    /// Its marker stays at the screen's edge while the place is off screen.
    Urgent,
    /// It is urgent, and keeps its caption while the player heads straight for it.
    Goal,
    /// It is not on the radar. Its caption stands alone on screen, and has an icon only at the edge.
    Speech,
}

impl Prominence {
    fn urgent_if(is_urgent: bool) -> Self {
        if is_urgent { Self::Urgent } else { Self::Minor }
    }
}

fn list(
    hud: HudState,
    pings: Res<Pings>,
    party: Res<Party>,
    callouts: Res<Callouts>,
    sightings: Res<Sightings>,
    actors: Query<&Actor>,
    mut points: ResMut<PointsOfInterest>,
) {
    let feet_of_fighter = |who: Fighter| {
        actors.iter().find(|actor| actor.who == who && actor.is_alive()).map(|actor| actor.feet)
    };
    let feet_of = |player| feet_of_fighter(Fighter::Player(player));
    let flags = Team::ALL.into_iter().filter_map(|team| flag_point(team, &hud, feet_of));
    let bases = Team::ALL.into_iter().filter_map(|team| empty_base_point(team, &hud));
    // A call for help shows on the marker of whoever is down.
    let pings = pings.iter().filter(|ping| !ping.mark.is_call).map(|ping| ping_point(ping, &hud));
    let overdrives = overdrive_places(&hud).map(|place| PointOfInterest {
        place: place + Vec3::Y * ABOVE_OVERDRIVE_M,
        icon: Icon(Plate::Bare, Symbol::Bolt),
        colour: VIOLET,
        caption: String::new(),
        prominence: Prominence::Minor,
    });
    points.0 = downed_points(&party, &hud);
    points.0.extend(objective_points(&hud, feet_of_fighter, |who| sightings.of(who).is_some()));
    points.0.extend(flags.chain(bases).chain(pings).chain(overdrives));
    points.0.extend(callouts.points().chain(drop_points(&hud)));
}

/// Where the player may know a flag to be. An enemy who carries it stays secret until they are exposed, even if
/// the server sends their body.
fn known_place(
    flag: Flag,
    is_own: bool,
    base: Vec3,
    now: Tick,
    feet_of: impl Fn(PlayerId) -> Option<Vec3>,
) -> Option<Vec3> {
    match flag {
        Flag::Home => Some(base),
        Flag::Dropped { at, .. } => Some(to_bevy(at.get())),
        Flag::Carried { exposed_at, .. } if is_own && now < exposed_at => None,
        Flag::Carried { by, .. } => feet_of(by),
    }
}

fn flag_point(
    team: Team,
    hud: &HudState,
    feet_of: impl Fn(PlayerId) -> Option<Vec3>,
) -> Option<PointOfInterest> {
    let replica = &hud.round.replica;
    let flag = replica.flag(team).filter(|flag| flag.carrier() != Some(replica.me))?;
    let is_own = hud.team() == Some(team);
    let base = to_bevy(replica.map.markers.bases[team]);
    // The carrier's body is drawn at the others' tick, which is behind the player's own.
    let place = known_place(flag, is_own, base, Tick(hud.round.view.others_tick as u32), feet_of)?;
    let has_other_flag = replica.flag(team.other()).and_then(Flag::carrier) == Some(replica.me);
    let verb = match (flag, is_own) {
        (Flag::Home, true) if has_other_flag => "Capture",
        (Flag::Home, true) => "",
        (Flag::Dropped { .. }, true) => "Return",
        (Flag::Carried { .. }, true) => "Stop",
        (Flag::Home | Flag::Dropped { .. }, false) => "Take",
        (Flag::Carried { .. }, false) => "Escort",
    };
    let (plate, colour) = side_style(is_own);
    Some(PointOfInterest {
        place: place + Vec3::Y * ABOVE_FLAG_M,
        icon: Icon(plate, Symbol::Flag),
        colour,
        caption: with_distance(verb, place, hud),
        prominence: Prominence::urgent_if(!verb.is_empty()),
    })
}

/// A base has a point of its own only while its flag is away.
fn empty_base_point(team: Team, hud: &HudState) -> Option<PointOfInterest> {
    let replica = &hud.round.replica;
    replica.flag(team).filter(|&flag| flag != Flag::Home)?;
    let place = to_bevy(replica.map.markers.bases[team]);
    let is_goal = replica.flag(team.other()).and_then(Flag::carrier) == Some(replica.me);
    let (plate, colour) = side_style(hud.team() == Some(team));
    Some(PointOfInterest {
        place: place + Vec3::Y * ABOVE_FLAG_M,
        icon: Icon(plate, Symbol::Emblem(team)),
        colour,
        caption: with_distance(if is_goal { "Base" } else { "" }, place, hud),
        prominence: Prominence::urgent_if(is_goal),
    })
}

fn ping_point(ping: &Ping, hud: &HudState) -> PointOfInterest {
    let is_on_enemy = ping.mark.enemy.is_some();
    let (plate, colour) = side_style(!is_on_enemy);
    // A name over an enemy would be taken for the enemy's own.
    let caption = if is_on_enemy { "Enemy" } else { hud.room.name_of(ping.mark.by) };
    PointOfInterest {
        place: ping.place + Vec3::Y * if is_on_enemy { ABOVE_HEAD_M } else { 0.0 },
        icon: Icon(plate, if is_on_enemy { Symbol::Alert } else { Symbol::Target }),
        colour,
        caption: with_distance(caption, ping.place, hud),
        prominence: Prominence::Urgent,
    }
}

/// Adds the distance to a caption, unless the caption is empty.
pub(super) fn with_distance(caption: &str, place: Vec3, hud: &HudState) -> String {
    match caption {
        "" => String::new(),
        _ => format!("{caption}  {:.0} m", place.distance(hud.camera.feet)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_enemy_carrier_is_shown_only_once_exposed_and_a_friendly_one_at_once() {
        let flag = Flag::Carried { by: PlayerId(3), exposed_at: Tick(100) };
        let place = |is_own, now| known_place(flag, is_own, Vec3::ZERO, Tick(now), |_| Some(Vec3::X));
        assert_eq!([99, 100].map(|now| place(true, now)), [None, Some(Vec3::X)]);
        assert_eq!(place(false, 0), Some(Vec3::X));
        assert_eq!(known_place(flag, true, Vec3::ZERO, Tick(100), |_| None), None);
    }
}

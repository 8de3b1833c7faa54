//! What this frame shows of the round: who is flying, whom the camera follows, and where the columns are.

use bevy::prelude::*;
use sortie_core::{Between, Outcome, PlayerId};
use sortie_flight::{Flight, OffCourse, Pilot, Plane, PoolColumn};

use super::landing::{self, Landing};
use super::{FlightScene, FlightSystems, GAME, InRound};
use crate::easing_clock::EasingClock;
use crate::round::{Phase, Room, Round, reset};

/// This extra speed moves the scenery even while the course stands still, before and after play.
const HEADWIND_MPS: f64 = 4.0;
/// How fast the view of a pilot who is out eases from predicted time to interpolated time, per second.
const LAG_RATE: f32 = 2.0;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(GAME), reset::<FlightFrame>);
    app.add_systems(Update, update_frame.in_set(InRound).in_set(FlightSystems::ReadRound));
}

/// The state of the round that the rest of the flight's systems draw from.
#[derive(Resource, Default)]
pub(super) struct FlightFrame {
    /// The time at which the course is drawn, in ticks.
    pub(super) ticks: f64,
    /// How far `ticks` is behind the player's predicted time.
    lag_ticks: f32,
    /// Everyone who is in the air.
    pub(super) flying: Vec<PlaneState>,
    /// The plane of the round's seat, or the leader's once that is out.
    pub(super) followed: Option<PlaneState>,
    /// The pooled columns, from the rearmost.
    pub(super) columns: Vec<PoolColumn>,
    /// The column that the followed plane meets next.
    pub(super) next_column: Option<PoolColumn>,
    /// Which way the player is off course. It is `None` outside play, and for a watcher.
    pub(super) off_course: Option<OffCourse>,
    pub(super) landing: Option<Landing>,
}

/// A plane's interpolated state in this frame.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct PlaneState {
    pub(super) player: PlayerId,
    pub(super) height_m: f32,
    pub(super) climb_mps: f32,
    pub(super) is_climbing: bool,
}

impl FlightFrame {
    pub(super) fn follows(&self, player: PlayerId) -> bool {
        self.followed.is_some_and(|plane| plane.player == player)
    }
}

fn update_frame(
    round: Res<Round<Flight>>,
    room: Res<Room>,
    time: Res<Time>,
    clock: Res<EasingClock>,
    mut frame: ResMut<FlightFrame>,
    mut scene: Single<&mut FlightScene>,
) {
    if clock.has_jumped {
        *frame = FlightFrame::default();
    }
    let Round { replica, view, .. } = &*round;
    let own = &view.own.to;
    // Other planes are drawn slightly in the past. A spectator's course is delayed by as much, or those
    // planes would seem to miss their stars.
    let lag_ticks = if own.is_flying() { 0.0 } else { (view.tick - view.others_tick) as f32 };
    frame.lag_ticks.smooth_nudge(&lag_ticks, LAG_RATE, clock.delta_s);
    let ticks = (view.tick - f64::from(frame.lag_ticks)).max(0.0);
    scene.flown_m = landing::flown_m(replica, ticks) + HEADWIND_MPS * time.elapsed_secs_f64();

    let mine = own.is_flying().then(|| PlaneState {
        player: round.seat,
        height_m: interpolate(&view.own, Pilot::height_m) + view.correction.y,
        climb_mps: interpolate(&view.own, Pilot::climb_mps),
        is_climbing: own.held(),
    });
    let others = view.others.iter().filter_map(|(id, plane)| {
        Some(PlaneState {
            player: PlayerId(id.index.try_into().ok()?),
            height_m: interpolate(plane, Plane::height_m),
            climb_mps: interpolate(plane, Plane::climb_mps),
            is_climbing: plane.to.held(),
        })
    });
    let mut flying: Vec<_> = mine.into_iter().chain(others).collect();
    let points = |player| room.standing(player).map_or(0, |standing| standing.score.points);
    let mut followed = mine.or_else(|| leader(&flying, frame.followed.map(|plane| plane.player), points));

    let is_lost = matches!(room.phase, Phase::Results { outcome: Outcome::Lost, .. });
    let landing = replica.landed_share(ticks).filter(|_| !is_lost).map(|share| {
        let in_the_air: Vec<_> = followed.into_iter().chain(flying.iter().copied()).collect();
        let party =
            std::iter::once(round.seat).chain(room.standings().into_iter().map(|(member, _)| member.id));
        let mut landing = frame.landing.take().unwrap_or_else(|| Landing::begin(&in_the_air, party));
        landing.share = share;
        flying = landing.planes();
        followed = flying.first().copied();
        landing
    });

    let columns: Vec<_> = replica.pool(own, ticks).collect();
    let next_column = columns
        .iter()
        .copied()
        .find(|column| if own.is_flying() { column.is_touchable } else { column.ahead_m > 0.0 });
    let is_steered = round.watched.is_none() && room.is_playing() && landing.is_none();
    let off_course = replica.off_course(own).filter(|_| is_steered);
    *frame = FlightFrame {
        ticks,
        lag_ticks: frame.lag_ticks,
        flying,
        followed,
        columns,
        next_column,
        off_course,
        landing,
    };
}

fn interpolate<T>(between: &Between<T>, value_of: impl Fn(&T) -> f32) -> f32 {
    value_of(&between.from).lerp(value_of(&between.to), between.fraction)
}

/// The plane with the most points. A tie goes to the one that is already followed, so that the camera does
/// not jump, and then to the first seat, as in the standings.
fn leader(
    flying: &[PlaneState],
    watched: Option<PlayerId>,
    points: impl Fn(PlayerId) -> i32,
) -> Option<PlaneState> {
    flying.iter().rev().copied().max_by_key(|plane| (points(plane.player), Some(plane.player) == watched))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_spectator_stays_with_a_pilot_until_another_is_ahead() {
        let flying = [0, 1, 2].map(|seat| PlaneState { player: PlayerId(seat), ..default() });
        let watch = |points: [i32; 3]| {
            leader(&flying, Some(PlayerId(1)), |player| points[usize::from(player.0)])
                .map(|plane| plane.player.0)
        };
        assert_eq!(watch([6, 6, 6]), Some(1));
        assert_eq!(watch([7, 6, 6]), Some(0));
        assert_eq!(leader(&[], Some(PlayerId(1)), |_| 0), None);
    }
}

//! What this frame shows of the round: who flies, whom the camera follows, and where the columns are.

use bevy::prelude::*;
use sortie_core::{Between, PlayerId};
use sortie_flight::{Flight, Pilot, Plane, PoolColumn, Stray};

use super::{GAME, InRound, Stage, Step};
use crate::round::Room;
use crate::round::{Round, reset};

/// Moves the scenery even while the course stands still, before and after play.
const HEADWIND_MPS: f64 = 4.0;
/// How fast a pilot who is out falls back from their own time to that of the others, per second.
const LAG_RATE: f32 = 2.0;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(GAME), reset::<Moment>);
    app.add_systems(Update, read.in_set(InRound).in_set(Step::Read));
}

#[derive(Resource, Default)]
pub(super) struct Moment {
    /// The time at which the course is drawn.
    pub(super) ticks: f64,
    lag_ticks: f32,
    /// Everyone who is in the air.
    pub(super) flyers: Vec<Flyer>,
    /// The player, or the leader once the player is out.
    pub(super) followed: Option<Flyer>,
    /// From the rearmost.
    pub(super) columns: Vec<PoolColumn>,
    /// The column that the followed plane meets next.
    pub(super) coming: Option<PoolColumn>,
    /// Which way the player has strayed, while there is still play to warn them in.
    pub(super) stray: Option<Stray>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Flyer {
    pub(super) player: PlayerId,
    pub(super) height_m: f32,
    pub(super) climb_mps: f32,
    pub(super) is_climbing: bool,
}

impl Moment {
    pub(super) fn follows(&self, player: PlayerId) -> bool {
        self.followed.is_some_and(|flyer| flyer.player == player)
    }
}

fn read(
    (round, room, time): (Res<Round<Flight>>, Res<Room>, Res<Time>),
    mut moment: ResMut<Moment>,
    mut stage: Single<&mut Stage>,
) {
    let Round { replica, view } = &*round;
    let own = &view.own.to;
    // Others are known a little late, so a watcher sees the course equally late, or they would miss.
    let lag_ticks = if own.is_flying() { 0.0 } else { (view.tick - view.others_tick) as f32 };
    moment.lag_ticks.smooth_nudge(&lag_ticks, LAG_RATE, time.delta_secs());
    let ticks = (view.tick - f64::from(moment.lag_ticks)).max(0.0);
    stage.flown_m = replica.flown_m(ticks) + HEADWIND_MPS * time.elapsed_secs_f64();

    let mine = own.is_flying().then(|| Flyer {
        player: room.me,
        height_m: blend(&view.own, Pilot::height_m) + view.correction.y,
        climb_mps: blend(&view.own, Pilot::climb_mps),
        is_climbing: own.held(),
    });
    let others = view.others.iter().filter_map(|(id, plane)| {
        Some(Flyer {
            player: PlayerId(id.index.try_into().ok()?),
            height_m: blend(plane, Plane::height_m),
            climb_mps: blend(plane, Plane::climb_mps),
            is_climbing: plane.to.held(),
        })
    });
    let flyers: Vec<_> = mine.into_iter().chain(others).collect();
    let points = |player| room.standing(player).map_or(0, |standing| standing.score.points);
    let followed = mine.or_else(|| leader(&flyers, moment.followed.map(|it| it.player), points));

    let columns: Vec<_> = replica.pool(own, ticks).collect();
    let coming = columns.iter().copied().find(|it| if own.is_flying() { it.live } else { it.ahead_m > 0.0 });
    let stray = replica.stray(own).filter(|_| room.is_playing());
    *moment = Moment { ticks, lag_ticks: moment.lag_ticks, flyers, followed, columns, coming, stray };
}

fn blend<T>(between: &Between<T>, of: impl Fn(&T) -> f32) -> f32 {
    of(&between.from).lerp(of(&between.to), between.fraction)
}

/// A tie goes to the one who is watched already, so that the camera does not hop, and then to the
/// first seat, as in the standings.
fn leader(flyers: &[Flyer], watched: Option<PlayerId>, points: impl Fn(PlayerId) -> i32) -> Option<Flyer> {
    flyers.iter().rev().copied().max_by_key(|flyer| (points(flyer.player), Some(flyer.player) == watched))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_watcher_stays_with_a_pilot_until_another_is_ahead() {
        let flyers = [0, 1, 2].map(|seat| Flyer { player: PlayerId(seat), ..default() });
        let watch = |points: [i32; 3]| {
            leader(&flyers, Some(PlayerId(1)), |player| points[usize::from(player.0)]).map(|it| it.player.0)
        };
        assert_eq!(watch([6, 6, 6]), Some(1));
        assert_eq!(watch([7, 6, 6]), Some(0));
        assert_eq!(leader(&[], Some(PlayerId(1)), |_| 0), None);
    }
}

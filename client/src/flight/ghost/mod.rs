//! The ghost of the player's best solo flight: records each flight, and says where the best one is on today's course.

mod run;
#[cfg(test)]
mod tests;
mod view;

use bevy::prelude::*;
use sortie_flight::Flight;

use self::run::{FlightRecorder, FlightRun, StarLine, course_id};
use super::frame::FlightFrame;
use super::{FlightSystems, GAME, InRound};
use crate::ghosts::{Ghosts, RunConditions, add_ghosts};
use crate::round::{Room, Round};

pub(super) fn plugin(app: &mut App) {
    add_ghosts::<FlightRun>(app);
    app.add_plugins(view::plugin);
    app.add_systems(OnEnter(GAME), (start_race, view::spawn).chain());
    app.add_systems(
        Update,
        (record_flight, keep_finished_flight).chain().in_set(InRound).in_set(FlightSystems::Position),
    );
}

/// This round's flight, and the one that it is up against.
#[derive(Resource)]
struct GhostRace {
    line: StarLine,
    /// The best run when the round began, if this is a solo flight.
    ghost: Option<FlightRun>,
    /// There is one until the results, if the round can set a best score.
    recorder: Option<FlightRecorder>,
}

fn start_race(
    round: Res<Round<Flight>>,
    ghosts: Res<Ghosts<FlightRun>>,
    conditions: RunConditions,
    mut commands: Commands,
) {
    let best = ghosts.best(&course_id(round.replica.tuning()));
    commands.insert_resource(GhostRace {
        line: StarLine::default(),
        ghost: best.filter(|_| conditions.is_solo_flight()).cloned(),
        recorder: conditions.is_ranked_flight().then(FlightRecorder::default),
    });
}

fn record_flight(round: Res<Round<Flight>>, frame: Res<FlightFrame>, mut race: ResMut<GhostRace>) {
    if round.watched.is_some() {
        return;
    }
    let GhostRace { line, recorder, .. } = &mut *race;
    line.extend(&frame.columns);
    let own = &round.view.own.to;
    if let (Some(recorder), Some(plane), 1..) = (recorder, frame.followed, own.lives()) {
        recorder.note_offset(frame.ticks, plane.height_m - line.height_m(&round.replica, frame.ticks));
        recorder.note_losses(round.replica.tuning().lives.saturating_sub(own.lives()), own.next_column());
    }
}

/// Offers the flight as a ghost when its results come, which is when its score is recorded too.
fn keep_finished_flight(
    round: Res<Round<Flight>>,
    room: Res<Room>,
    mut race: ResMut<GhostRace>,
    mut ghosts: ResMut<Ghosts<FlightRun>>,
) {
    let tallies = room.standing(room.me).filter(|_| room.is_over()).map(|standing| standing.score.tallies);
    if let Some([stars, 0]) = tallies
        && let Some(recorder) = race.recorder.take()
    {
        let tuning = round.replica.tuning();
        ghosts.offer(&course_id(tuning), &recorder.finish(tuning, stars));
    }
}

//! Plays the clips that the server sends: a kill cam after the player's death, and the best moment behind the results.
//! It knows no game. While a clip is on, its viewer supplies the round, and the session goes on behind it.

mod cue;
mod frame;

use std::time::Duration;

use bevy::prelude::*;
use bevy::time::TimeSystems;
use sortie_core::TICK_HZ;
use sortie_netclient::{Clip, ClipKind, Viewer};
use sortie_replay::ReplayError;

use self::cue::{Cue, Schedule, Situation};
use crate::controls::{Action, Controls};
use crate::round::{DeathReport, SceneStatus};
use crate::screens::ScreenSystems;
use crate::session::{Session, WatchKind, Watching};
use crate::settings::Settings;

/// It is not Fire, which a player who has just been killed is likely to be pressing.
const SKIP: Action = Action::Jump;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<CurrentClip>().add_plugins(frame::plugin);
    // This comes before the round is copied, so that no clip is ever drawn as part of the next round.
    app.add_systems(First, (receive, direct, advance).chain().after(TimeSystems));
    app.add_systems(Update, skip.in_set(ScreenSystems::ReadInput));
}

/// The clip that is on screen, or that waits for its cue.
#[derive(Resource, Default)]
pub(super) struct CurrentClip(Option<ClipState>);

impl CurrentClip {
    /// The name of the player whose best moment is on screen.
    pub(super) fn best_moments_star(&self) -> Option<String> {
        self.star_of(ClipKind::BestMoment)
    }

    fn star_of(&self, kind: ClipKind) -> Option<String> {
        let clip = self.0.as_ref().filter(|clip| clip.schedule.is_showing() && clip.schedule.kind == kind)?;
        Some(clip.star.clone())
    }
}

struct ClipState {
    schedule: Schedule,
    /// The name of the player through whose eyes it is seen.
    star: String,
    /// The viewer, until the clip begins.
    waiting: Option<Watching>,
}

impl ClipState {
    fn new(Clip { kind, viewer, highlight }: Clip, round: u32) -> Self {
        // The clip has the name even of a player who has left.
        let star = viewer.room().member(highlight.player).map_or("Someone".into(), |it| it.name.clone());
        let watch_kind = match kind {
            ClipKind::KillCam => WatchKind::KillCam,
            ClipKind::BestMoment => WatchKind::BestMoment,
        };
        Self { schedule: Schedule::new(kind, round), star, waiting: Some(Watching::new(watch_kind, viewer)) }
    }
}

fn receive(session: Option<Res<Session>>, mut current: ResMut<CurrentClip>) {
    let Some(session) = session else { return };
    let arrival = session.network.with(|client, _| Some((client.take_clip()?, client.room().round?.serial)));
    if let Some((clip, round)) = arrival {
        current.0 = Some(ClipState::new(clip, round));
    }
}

/// Begins and ends the clip.
#[expect(clippy::too_many_arguments, reason = "any of these can end a clip")]
fn direct(
    session: Option<Res<Session>>,
    watching: Option<Res<Watching>>,
    scene: Res<SceneStatus>,
    death: Res<DeathReport>,
    settings: Res<Settings>,
    time: Res<Time<Real>>,
    mut current: ResMut<CurrentClip>,
    mut commands: Commands,
) {
    let cue = current.0.as_mut().zip(session).map_or(Cue::End, |(clip, session)| {
        let mut situation = session.network.with(|client, _| Situation::of(client.room()));
        situation.round = situation.round.filter(|&round| scene.drawn_round() == Some(round));
        situation.is_dead = death.0.is_some();
        situation.wants_kill_cam = settings.kill_cam;
        clip.schedule.cue(situation, time.delta_secs())
    });
    if cue != Cue::Show && watching.is_some_and(|watching| watching.kind().is_clip()) {
        commands.remove_resource::<Watching>();
    }
    match (cue, &mut current.0) {
        (Cue::Show, Some(clip)) => {
            let Some(watching) = clip.waiting.take() else { return };
            let respawn_in_s = death.0.and_then(|death| death.respawn_in_s);
            let time_left_s = respawn_in_s.filter(|_| clip.schedule.kind == ClipKind::KillCam);
            if time_left_s.is_none_or(|left_s| fit_into(&mut watching.viewer(), left_s).is_ok()) {
                commands.insert_resource(watching);
            } else {
                clip.schedule.finish();
            }
        }
        (Cue::Wait, _) => {}
        _ => current.0 = None,
    }
}

/// Skips as much of a clip's start as it must, so that one which has come late still reaches the kill.
fn fit_into(viewer: &mut Viewer, seconds: f32) -> Result<(), ReplayError> {
    let end = viewer.replay().last_tick().map_or(0.0, |tick| f64::from(tick.0));
    viewer.seek(end - f64::from(seconds) * f64::from(TICK_HZ))
}

/// A clip keeps real time, as the respawn does, and stops only while a solo game is paused.
fn advance(
    watching: Option<Res<Watching>>,
    real_time: Res<Time<Real>>,
    game_time: Res<Time<Virtual>>,
    death: Res<DeathReport>,
    mut current: ResMut<CurrentClip>,
) {
    let (Some(clip), Some(watching)) = (&mut current.0, watching) else { return };
    if !watching.kind().is_clip() {
        return;
    }
    let is_still = watching.is_changed() || game_time.is_paused();
    let mut viewer = watching.viewer();
    let played = match clip.schedule.kind {
        ClipKind::BestMoment if viewer.is_at_end() => viewer.seek(0.0),
        _ => viewer.advance(if is_still { Duration::ZERO } else { real_time.delta() }),
    };
    if played.is_err() {
        clip.schedule.finish();
    } else if viewer.is_at_end() {
        clip.schedule.reach_end(death.0.and_then(|death| death.respawn_in_s));
    }
}

fn skip(controls: Res<Controls>, mut current: ResMut<CurrentClip>) {
    if let Some(clip) = current.0.as_mut().filter(|_| controls.was_pressed(SKIP)) {
        clip.schedule.skip();
    }
}

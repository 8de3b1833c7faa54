//! The one seam between the games' folders and the network.
//!
//! A game reads [`Round`], [`GameEffect`] and [`Room`], which are copied from the connection once a frame, and sends
//! through [`InputSender`]. It never names `session` or a network crate; the architecture test checks that.

mod reports;
mod sources;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use sortie_core::{Game, PlayerId, Recorded, Replica, Tick};
use sortie_netclient::View;
pub(crate) use sortie_protocol::{MAX_NAME_CHARS, Member, Phase, Standing};

pub(crate) use self::reports::{AwardLine, Death, DeathReport, PlayerReport, RoundLabels, RoundReport};
use self::sources::{RoundSources, RoundUpdate};
use crate::assets::{Loading, Shaders};
use crate::session::Session;
pub(crate) use crate::session::{Room, WatchKind, Watching};

/// A scene's models take a few frames to spawn and to ask for their shaders.
const SETTLE_FRAMES: u32 = 4;

pub(crate) fn plugin(app: &mut App) {
    app.init_state::<ActiveGame>().init_resource::<SceneStatus>().init_resource::<RoundLabels>();
    app.init_resource::<RoundReport>().init_resource::<Continuity>();
    app.init_resource::<DeathReport>().add_message::<Cut>();
    app.add_systems(PreUpdate, leave_without_session.run_if(not(has_round_source)));
    app.add_systems(Last, report_ready.run_if(has_round_source));
}

/// Whether there is a round to play or to watch.
pub(crate) fn has_round_source(session: Option<Res<Session>>, watching: Option<Res<Watching>>) -> bool {
    session.is_some() || watching.is_some()
}

/// This frame's round does not follow from the last frame's, though the scene is the same: a watcher has jumped or changed
/// seats, or a clip has begun or ended. A game drops whatever it has carried over, such as corpses, trails and easing.
/// A watched round also begins with one.
#[derive(Message)]
pub(crate) struct Cut;

/// The game on screen. It passes through [`ActiveGame::NONE`] between two rounds, and between two scenes
/// of one, so a game builds its scene in `OnEnter(ActiveGame::of::<G>())` and marks it `DespawnOnExit`.
#[derive(States, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct ActiveGame(Option<&'static str>);

impl ActiveGame {
    pub(crate) const NONE: Self = Self(None);

    pub(crate) const fn of<G: Game>() -> Self {
        Self(Some(G::NAME))
    }
}

/// Registers a game. While the game is active, its [`Round`] exists and is refreshed before `Update`.
pub(crate) fn add_game<G: Recorded<Replica: Clone + Sync>>(app: &mut App) {
    app.add_message::<GameEffect<G>>().add_message::<MissedEffect<G>>();
    let can_play = has_round_source.and_then(|loading: Res<Loading>| loading.is_done);
    app.add_systems(PreUpdate, copy_round::<G>.run_if(can_play));
}

/// A system that sets a resource to its default, for use as a round begins.
pub(crate) fn reset<R: Resource + Default>(mut commands: Commands) {
    commands.insert_resource(R::default());
}

/// The state of the round to draw in this frame.
#[derive(Resource)]
pub(crate) struct Round<G: Game<Replica: Sync>> {
    pub(crate) replica: G::Replica,
    pub(crate) view: View<G>,
    /// What this is, if it is watched and not played. The replica and the own state are then the followed player's.
    pub(crate) watched: Option<WatchKind>,
    /// Whose replica and own state these are. In a clip that need not be the room's own player.
    pub(crate) seat: PlayerId,
    /// Whether a watcher flies the camera. The followed player is then shown as anyone else is.
    pub(crate) is_free_camera: bool,
    /// The session's own round, while this is a clip of it.
    behind_clip: Option<Box<Self>>,
}

impl<G: Game<Replica: Sync>> Round<G> {
    /// The round that goes on behind a clip, or else this one. Input, records and results must be of that round.
    pub(crate) fn live(&self) -> &Self {
        self.behind_clip.as_deref().unwrap_or(self)
    }
}

/// An effect of the session's own round, which happened while a clip was on screen.
#[derive(Message)]
pub(crate) struct MissedEffect<G: Game>(pub(crate) GameEffect<G>);

/// An effect, with the game's tick at which it happened. Flight's and the crypt's scene, sound and HUD each
/// read these messages. The shooter first holds each one until it is due, and passes it on as a `DueEffect`.
#[derive(Message)]
pub(crate) struct GameEffect<G: Game> {
    pub(crate) tick: Tick,
    pub(crate) effect: G::Effect,
}

/// What the shared screens leave out, so that one scene runs on into the next. A game sets it, and it lasts until
/// another game begins or the session ends.
#[derive(Resource, Default)]
pub(crate) struct Continuity {
    game: ActiveGame,
    /// The round is [seamless](Game::is_seamless), so it shows no countdown and no results.
    pub(crate) is_seamless: bool,
    /// The next scene is built behind plain darkness, and not behind the loading screen.
    pub(crate) skips_loading_screen: bool,
}

/// Passes the player's input and commands to the network thread.
#[derive(SystemParam)]
pub(crate) struct InputSender<'w>(Option<Res<'w, Session>>);

impl InputSender<'_> {
    /// Changes the input. Call it every frame: after a second with no call, the controls are released.
    pub(crate) fn set_input<G: Game>(&self, change: impl FnOnce(&mut G::Input)) {
        if let Some(session) = &self.0 {
            session.network.with(|client, _| client.set_input::<G>(change));
        }
    }

    /// Builds a command from the network thread's replica, which may be newer than this frame's, and sends it.
    pub(crate) fn command<G: Game>(&self, build: impl FnOnce(&G::Replica) -> Option<G::Command>) {
        let Some(session) = &self.0 else { return };
        session.network.with(|client, _| {
            if let Some(command) = client.replica::<G>().and_then(build) {
                client.command::<G>(command);
            }
        });
    }
}

/// What a game may ask of the connection, besides sending input.
#[derive(SystemParam)]
pub(crate) struct Connection<'w> {
    session: Option<Res<'w, Session>>,
    watching: Option<Res<'w, Watching>>,
}

impl Connection<'_> {
    /// The room's tick on this player's predicted clock, to compare with the ticks in a [`Phase`].
    pub(crate) fn room_tick(&self) -> Option<Tick> {
        match &self.session {
            Some(session) => session.network.with(|client, _| client.room_tick()),
            None => Some(Tick(self.watching.as_ref()?.viewer().position() as u32)),
        }
    }

    /// Ends the connection, because this round cannot be played here.
    pub(crate) fn give_up(&self, cause: impl ToString) {
        if let Some(session) = &self.session {
            session.network.with(|client, _| client.give_up(cause));
        } else if let Some(watching) = &self.watching {
            watching.give_up(cause.to_string());
        }
    }
}

/// Tracks whether the scene of the round on screen has finished loading.
#[derive(Resource, Default)]
pub(crate) struct SceneStatus {
    /// The serial number of the round that the scene was built for.
    serial: u32,
    /// Which of that round's [scenes](Replica::scene) it is.
    number: u32,
    settled_frames: u32,
    /// What was being watched in the last frame, and how many cuts its viewer had made.
    shot: Option<(WatchKind, u32)>,
}

impl SceneStatus {
    #[cfg(test)]
    pub(crate) fn ready() -> Self {
        Self { settled_frames: SETTLE_FRAMES, ..default() }
    }

    /// Whether the scene is fully drawn.
    pub(crate) fn is_ready(&self) -> bool {
        self.settled_frames >= SETTLE_FRAMES
    }

    /// The serial number of the round on screen, once its scene is fully drawn.
    pub(crate) fn drawn_round(&self) -> Option<u32> {
        self.is_ready().then_some(self.serial)
    }

    /// Keeps the scene from being ready, because part of it is still loading.
    pub(crate) fn hold(&mut self) {
        self.settled_frames = 0;
    }
}

/// Copies the round from its source, if its game is `G`. It activates the game when such a round begins, and
/// deactivates it when the round or its scene is replaced.
#[expect(clippy::too_many_arguments, reason = "it is the seam between the sources and all that a game reads")]
fn copy_round<G: Recorded<Replica: Clone + Sync>>(
    sources: RoundSources,
    mut cut_writer: MessageWriter<Cut>,
    game: Res<State<ActiveGame>>,
    mut next: ResMut<NextState<ActiveGame>>,
    mut scene: ResMut<SceneStatus>,
    mut continuity: ResMut<Continuity>,
    mut effect_writer: MessageWriter<GameEffect<G>>,
    mut missed_writer: MessageWriter<MissedEffect<G>>,
    mut commands: Commands,
) {
    let is_active = **game == ActiveGame::of::<G>();
    if !is_active && **game != ActiveGame::NONE {
        return;
    }
    match sources.read::<G>(is_active) {
        Some(RoundUpdate { serial, round, effects, missed })
            if !is_active || (serial, round.replica.scene()) == (scene.serial, scene.number) =>
        {
            if !is_active {
                *scene = SceneStatus { serial, number: round.replica.scene(), ..default() };
                if continuity.game != ActiveGame::of::<G>() {
                    *continuity = Continuity { game: ActiveGame::of::<G>(), ..default() };
                }
                next.set(ActiveGame::of::<G>());
            }
            if scene.shot != sources.shot() {
                scene.shot = sources.shot();
                cut_writer.write(Cut);
            }
            commands.insert_resource(round);
            effect_writer.write_batch(effects.into_iter().map(|(tick, effect)| GameEffect { tick, effect }));
            missed_writer.write_batch(
                missed.into_iter().map(|(tick, effect)| MissedEffect(GameEffect { tick, effect })),
            );
        }
        _ if is_active => {
            *scene = SceneStatus::default();
            next.set(ActiveGame::NONE);
        }
        _ => {}
    }
}

fn leave_without_session(
    game: Res<State<ActiveGame>>,
    mut next: ResMut<NextState<ActiveGame>>,
    mut scene: ResMut<SceneStatus>,
    mut continuity: ResMut<Continuity>,
) {
    *continuity = Continuity::default();
    if **game != ActiveGame::NONE {
        *scene = SceneStatus::default();
        next.set(ActiveGame::NONE);
    }
}

/// Tells the server that this player is ready, once the scene has been drawn for a few frames.
fn report_ready(
    session: Option<Res<Session>>,
    game: Res<State<ActiveGame>>,
    shaders: Res<Shaders>,
    mut scene: ResMut<SceneStatus>,
) {
    if **game != ActiveGame::NONE && !scene.is_ready() {
        scene.settled_frames = if shaders.are_ready() { scene.settled_frames + 1 } else { 0 };
        if let Some(session) = session.filter(|_| scene.is_ready()) {
            session.network.with(|client, _| client.ready());
        }
    }
}

/// Converts a vector from the rules' version of glam to Bevy's.
pub(crate) fn to_bevy(vector: glam::Vec3) -> Vec3 {
    vector.to_array().into()
}

/// The inverse of [`to_bevy`].
pub(crate) fn to_rules(vector: Vec3) -> glam::Vec3 {
    vector.to_array().into()
}

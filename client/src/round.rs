//! The current round, as each frame sees it. This is all that a game's folder needs of the network.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use sortie_core::{Game, Tick};
use sortie_netclient::View;

use crate::assets::{Loading, Shaders};
pub(crate) use crate::session::Room;
use crate::session::Session;

/// A scene's models take a few frames to spawn and to ask for their shaders.
const SETTLE_FRAMES: u32 = 4;

pub(crate) fn plugin(app: &mut App) {
    app.init_state::<ActiveGame>().init_resource::<SceneStatus>().init_resource::<RoundLabels>();
    app.add_systems(PreUpdate, leave_without_session.run_if(not(resource_exists::<Session>)));
    app.add_systems(Last, report_ready.run_if(resource_exists::<Session>));
}

/// The game on screen. It passes through [`ActiveGame::NONE`] between two rounds, so a game builds its scene
/// in `OnEnter(ActiveGame::of::<G>())` and marks it `DespawnOnExit`.
#[derive(States, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct ActiveGame(Option<&'static str>);

impl ActiveGame {
    pub(crate) const NONE: Self = Self(None);

    pub(crate) const fn of<G: Game>() -> Self {
        Self(Some(G::NAME))
    }
}

/// Registers a game. While it is on, its [`Round`] exists and is fresh before `Update`.
pub(crate) fn add_game<G: Game<Replica: Clone + Sync>>(app: &mut App) {
    app.add_message::<GameEffect<G>>();
    let is_possible = resource_exists::<Session>.and_then(|loading: Res<Loading>| loading.is_done);
    app.add_systems(PreUpdate, follow::<G>.run_if(is_possible));
}

/// Begins a round with this resource as new.
pub(crate) fn reset<R: Resource + Default>(mut commands: Commands) {
    commands.insert_resource(R::default());
}

/// What to draw in this frame.
#[derive(Resource)]
pub(crate) struct Round<G: Game<Replica: Sync>> {
    pub(crate) replica: G::Replica,
    pub(crate) view: View<G>,
}

/// An effect, with the game's tick at which it happened. Picture, sound and HUD each read these for
/// themselves, so none knows another.
#[derive(Message)]
pub(crate) struct GameEffect<G: Game> {
    pub(crate) tick: Tick,
    pub(crate) effect: G::Effect,
}

/// How the screens that all games share speak of this round. A game sets it on entering.
#[derive(Resource, Clone, Default)]
pub(crate) struct RoundLabels {
    /// Such as "Assault".
    pub(crate) title: String,
    /// The map or level.
    pub(crate) place: String,
    /// One line on what to do.
    pub(crate) goal: String,
    /// The headings of a score's points and two tallies. A column with none is left out.
    pub(crate) columns: [&'static str; 3],
}

/// Sends the player's will to the network thread.
#[derive(SystemParam)]
pub(crate) struct InputSender<'w>(Option<Res<'w, Session>>);

impl InputSender<'_> {
    /// Call it every frame: an input that is left alone for a second is released.
    pub(crate) fn set_input<G: Game>(&self, change: impl FnOnce(&mut G::Input)) {
        if let Some(session) = &self.0 {
            session.online.with(|client, _| client.set_input::<G>(change));
        }
    }

    /// Builds a command from the replica as it is at this very moment, and sends it.
    pub(crate) fn command<G: Game>(&self, build: impl FnOnce(&G::Replica) -> Option<G::Command>) {
        if let Some(session) = &self.0 {
            session
                .online
                .with(|client, _| client.replica::<G>().and_then(build).map(|it| client.command::<G>(it)));
        }
    }
}

/// What a game may ask of the connection, besides sending input.
#[derive(SystemParam)]
pub(crate) struct Connection<'w>(Option<Res<'w, Session>>);

impl Connection<'_> {
    /// The room's tick as this player lives it, to compare with the ticks in a phase.
    pub(crate) fn room_tick(&self) -> Option<Tick> {
        self.0.as_ref()?.online.with(|client, _| client.room_tick())
    }

    /// Ends the connection, because this round cannot be played here.
    pub(crate) fn give_up(&self, cause: impl ToString) {
        if let Some(session) = &self.0 {
            session.online.with(|client, _| client.give_up(cause));
        }
    }
}

/// The round on screen.
#[derive(Resource, Default)]
pub(crate) struct SceneStatus {
    opening: u32,
    settled_frames: u32,
}

impl SceneStatus {
    /// Whether its scene is fully drawn.
    pub(crate) fn is_ready(&self) -> bool {
        self.settled_frames >= SETTLE_FRAMES
    }

    /// Says that some of its scene is still to come.
    pub(crate) fn hold(&mut self) {
        self.settled_frames = 0;
    }
}

fn follow<G: Game<Replica: Clone + Sync>>(
    session: Res<Session>,
    (game, mut next): (Res<State<ActiveGame>>, ResMut<NextState<ActiveGame>>),
    mut shown: ResMut<SceneStatus>,
    mut happened: MessageWriter<GameEffect<G>>,
    mut commands: Commands,
) {
    let is_on = **game == ActiveGame::of::<G>();
    if !is_on && **game != ActiveGame::NONE {
        return;
    }
    let current = session.online.with(|client, now| {
        let round = Round::<G> { replica: client.replica::<G>()?.clone(), view: client.view(now)? };
        Some((
            client.room().round?.opening,
            round,
            if is_on { client.take_effects::<G>() } else { Vec::new() },
        ))
    });
    match current {
        Some((opening, round, effects)) if !is_on || opening == shown.opening => {
            if !is_on {
                *shown = SceneStatus { opening, settled_frames: 0 };
                next.set(ActiveGame::of::<G>());
            }
            commands.insert_resource(round);
            happened.write_batch(effects.into_iter().map(|(tick, effect)| GameEffect { tick, effect }));
        }
        _ if is_on => {
            *shown = SceneStatus::default();
            next.set(ActiveGame::NONE);
        }
        _ => {}
    }
}

fn leave_without_session(
    game: Res<State<ActiveGame>>,
    mut next: ResMut<NextState<ActiveGame>>,
    mut shown: ResMut<SceneStatus>,
) {
    if **game != ActiveGame::NONE {
        *shown = SceneStatus::default();
        next.set(ActiveGame::NONE);
    }
}

fn report_ready(
    session: Res<Session>,
    game: Res<State<ActiveGame>>,
    shaders: Res<Shaders>,
    mut shown: ResMut<SceneStatus>,
) {
    if **game != ActiveGame::NONE && !shown.is_ready() {
        shown.settled_frames = if shaders.are_ready() { shown.settled_frames + 1 } else { 0 };
        if shown.is_ready() {
            session.online.with(|client, _| client.ready());
        }
    }
}

/// Bevy's vector for one of the rules', which use another version of glam.
pub(crate) fn to_bevy(vector: glam::Vec3) -> Vec3 {
    vector.to_array().into()
}

/// The inverse of [`to_bevy`].
pub(crate) fn to_rules(vector: Vec3) -> glam::Vec3 {
    vector.to_array().into()
}

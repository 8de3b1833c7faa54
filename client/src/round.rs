//! The current round, as each frame sees it. This is all that a game's folder needs of the network.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use sortie_core::{Mode, Tick};
use sortie_netclient::View;

use crate::assets::{Loading, Shaders};
use crate::session::Session;

/// A scene's models take a few frames to spawn and to ask for their shaders.
const SETTLE_FRAMES: u32 = 4;

pub(crate) fn plugin(app: &mut App) {
    app.init_state::<Game>().init_resource::<Shown>().init_resource::<Legend>();
    app.add_systems(PreUpdate, leave_without_session.run_if(not(resource_exists::<Session>)));
    app.add_systems(Last, report_ready.run_if(resource_exists::<Session>));
}

/// The game on screen. It passes through [`Game::NONE`] between two rounds, so a game builds its scene
/// in `OnEnter(Game::of::<M>())` and marks it `DespawnOnExit`.
#[derive(States, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Game(Option<&'static str>);

impl Game {
    pub(crate) const NONE: Self = Self(None);

    pub(crate) const fn of<M: Mode>() -> Self {
        Self(Some(M::GAME))
    }
}

/// Registers a game. While it is on, its [`Round`] exists and is fresh before `Update`.
pub(crate) fn add_game<M: Mode<Replica: Clone + Sync>>(app: &mut App) {
    app.add_message::<Happened<M>>();
    let is_possible = resource_exists::<Session>.and_then(|loading: Res<Loading>| loading.is_done);
    app.add_systems(PreUpdate, follow::<M>.run_if(is_possible));
}

/// Begins a round with this resource as new.
pub(crate) fn reset<R: Resource + Default>(mut commands: Commands) {
    commands.insert_resource(R::default());
}

/// What to draw in this frame.
#[derive(Resource)]
pub(crate) struct Round<M: Mode<Replica: Sync>> {
    pub(crate) replica: M::Replica,
    pub(crate) view: View<M>,
}

/// An effect, with the game's tick at which it happened. Picture, sound and HUD each read these for
/// themselves, so none knows another.
#[derive(Message)]
pub(crate) struct Happened<M: Mode> {
    pub(crate) tick: Tick,
    pub(crate) effect: M::Effect,
}

/// How the screens that all games share speak of this round. A game sets it on entering.
#[derive(Resource, Clone, Default)]
pub(crate) struct Legend {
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
pub(crate) struct Helm<'w>(Option<Res<'w, Session>>);

impl Helm<'_> {
    /// Call it every frame: an input that is left alone for a second is released.
    pub(crate) fn steer<M: Mode>(&self, change: impl FnOnce(&mut M::Input)) {
        if let Some(session) = &self.0 {
            session.online.with(|client, _| client.steer::<M>(change));
        }
    }

    /// Builds a command from the replica as it is at this very moment, and sends it.
    pub(crate) fn command<M: Mode>(&self, build: impl FnOnce(&M::Replica) -> Option<M::Command>) {
        if let Some(session) = &self.0 {
            session
                .online
                .with(|client, _| client.replica::<M>().and_then(build).map(|it| client.command::<M>(it)));
        }
    }
}

/// The round on screen.
#[derive(Resource, Default)]
pub(crate) struct Shown {
    opening: u32,
    settled_frames: u32,
}

impl Shown {
    /// Whether its scene is fully drawn.
    pub(crate) fn is_ready(&self) -> bool {
        self.settled_frames >= SETTLE_FRAMES
    }

    /// Says that some of its scene is still to come.
    pub(crate) fn hold(&mut self) {
        self.settled_frames = 0;
    }
}

fn follow<M: Mode<Replica: Clone + Sync>>(
    session: Res<Session>,
    (game, mut next): (Res<State<Game>>, ResMut<NextState<Game>>),
    mut shown: ResMut<Shown>,
    mut happened: MessageWriter<Happened<M>>,
    mut commands: Commands,
) {
    let is_on = **game == Game::of::<M>();
    if !is_on && **game != Game::NONE {
        return;
    }
    let current = session.online.with(|client, now| {
        let round = Round::<M> { replica: client.replica::<M>()?.clone(), view: client.view(now)? };
        Some((
            client.lobby().round?.opening,
            round,
            if is_on { client.take_effects::<M>() } else { Vec::new() },
        ))
    });
    match current {
        Some((opening, round, effects)) if !is_on || opening == shown.opening => {
            if !is_on {
                *shown = Shown { opening, settled_frames: 0 };
                next.set(Game::of::<M>());
            }
            commands.insert_resource(round);
            happened.write_batch(effects.into_iter().map(|(tick, effect)| Happened { tick, effect }));
        }
        _ if is_on => {
            *shown = Shown::default();
            next.set(Game::NONE);
        }
        _ => {}
    }
}

fn leave_without_session(
    game: Res<State<Game>>,
    mut next: ResMut<NextState<Game>>,
    mut shown: ResMut<Shown>,
) {
    if **game != Game::NONE {
        *shown = Shown::default();
        next.set(Game::NONE);
    }
}

fn report_ready(
    session: Res<Session>,
    game: Res<State<Game>>,
    shaders: Res<Shaders>,
    mut shown: ResMut<Shown>,
) {
    if **game != Game::NONE && !shown.is_ready() {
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

//! The shooter, drawn and steered.
//!
//! `cast` turns each frame's view into actors and `cues` times its effects. Scene, characters, effects,
//! sound and HUD read only those two, the camera and the round, so none of them knows another.

mod camera;
mod cast;
mod characters;
mod corpses;
mod cues;
mod effects;
mod gaze;
mod glow;
mod hud;
mod lying;
mod overview;
mod scene;
mod sound;
mod steering;
#[cfg(feature = "hosting")]
#[cfg(test)]
mod testing;

use bevy::prelude::*;
use sortie_core::{TICK_HZ, Tick, clean_text};
use sortie_shooter::{MapChoice, Own, Rules, Shooter};

use crate::round::{ActiveGame, MAX_NAME_CHARS, Round, RoundLabels};

const GAME: ActiveGame = ActiveGame::of::<Shooter>();

type Fight = Round<Shooter>;

pub(crate) fn plugin(app: &mut App) {
    crate::round::add_game::<Shooter>(app);
    let steps = (Step::Turn, Step::Cast, Step::Frame, Step::Aim, Step::Draw, Step::Paint);
    app.configure_sets(Update, steps.chain().run_if(in_state(GAME)));
    app.add_systems(OnEnter(GAME), introduce);
    app.add_plugins((gaze::plugin, cast::plugin, cues::plugin, camera::plugin, steering::plugin));
    app.add_plugins((glow::plugin, scene::plugin, characters::plugin, effects::plugin));
    app.add_plugins((sound::plugin, hud::plugin, overview::plugin));
}

/// A frame's order: the mouse reaches the camera, and the camera the shot, with no frame's delay.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Step {
    Turn,
    Cast,
    Frame,
    Aim,
    Draw,
    Paint,
}

impl Fight {
    /// The player's newest state.
    fn own(&self) -> &Own {
        &self.view.own.to
    }

    fn rules(&self) -> Rules {
        self.replica.setup.rules
    }

    /// By the player's own clock; 0 once it has passed.
    fn seconds_until(&self, tick: Tick) -> f32 {
        ((f64::from(tick.0) - self.view.tick) / f64::from(TICK_HZ)).max(0.0) as f32
    }
}

fn introduce(fight: Res<Fight>, mut commands: Commands) {
    let arena = &fight.replica;
    let (title, goal, columns) = match fight.rules() {
        Rules::Assault => {
            ("Assault", format!("Clear {} waves of guards", arena.waves()), ["Points", "Kills", "Downs"])
        }
        Rules::Deathmatch => (
            "Deathmatch",
            format!("Be the first to {} kills", arena.limits().0),
            ["Points", "Kills", "Deaths"],
        ),
        Rules::Endless { guards } => {
            ("Endless", format!("Hold out against {guards} guards"), ["Points", "Kills", "Deaths"])
        }
    };
    let place = match &arena.setup.map {
        MapChoice { name, file: None } => format!("The {name}"),
        MapChoice { name, file: Some(_) } => clean_text(name, MAX_NAME_CHARS),
    };
    commands.insert_resource(RoundLabels { title: title.into(), place, goal, columns });
}

//! The debug overlay, which one key turns on and off.

mod graphs;
mod round_log;
mod shooter;

use bevy::prelude::*;

use crate::controls::{Action, Controls};

pub(crate) fn plugin(app: &mut App) {
    app.init_state::<Overlay>().add_systems(Update, toggle).add_plugins((
        round_log::plugin,
        graphs::plugin,
        shooter::plugin,
    ));
}

#[derive(States, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
enum Overlay {
    #[default]
    Off,
    On,
}

fn toggle(controls: Res<Controls>, overlay: Res<State<Overlay>>, mut next: ResMut<NextState<Overlay>>) {
    if controls.was_pressed(Action::Debug) {
        next.set(if **overlay == Overlay::On { Overlay::Off } else { Overlay::On });
    }
}

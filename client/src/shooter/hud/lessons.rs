//! Teaches the controls in a round's first seconds, for the scheme and the device in use.

use bevy::prelude::*;

use super::readout::{Facts, readout};
use super::{Brief, Layer, sheet, stack};
use crate::args::Args;
use crate::controls::{Action, Device};
use crate::settings::Scheme;
use crate::shooter::{GAME, Step};
use crate::theme::{self, GOLD, SMALL, WHITE};
use crate::ui::row;

/// Counted from the start of play, or from joining it.
const SHOWN_S: f32 = 10.0;
const LESSONS: usize = 7;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(GAME), spawn.run_if(|args: Res<Args>| !args.autopilot));
    app.add_systems(Update, start_clock.in_set(Step::Draw));
}

#[derive(Component)]
struct Lessons;

/// What to press, and what it does.
fn lessons(facts: &Facts) -> [(String, &'static str); LESSONS] {
    use Action::{Back, Fire, Forward, FreeLook, Jump, Left, NextWeapon, Reload, Right};
    let is_pad = facts.controls.device == Device::Gamepad;
    let key = |action| facts.controls.prompt(action);
    let keys = |actions: &[Action]| match is_pad {
        true => "Left stick".to_owned(),
        false => actions.iter().map(|&action| key(action)).collect::<Vec<_>>().join(" "),
    };
    let [first, second, look] = match facts.settings.scheme {
        Scheme::Modern => [
            (keys(&[Forward, Left, Back, Right]), "Move"),
            (if is_pad { "Right stick" } else { "Mouse" }.to_owned(), "Aim"),
            (key(FreeLook), "Zoom"),
        ],
        Scheme::Classic => [
            (keys(&[Forward, Back]), "Move"),
            (keys(&[Left, Right]), "Turn"),
            (key(FreeLook), "Hold to look"),
        ],
    };
    [
        first,
        second,
        (key(Fire), "Fire"),
        look,
        (key(Jump), "Jump"),
        (key(Reload), "Reload"),
        (key(NextWeapon), "Weapon"),
    ]
}

fn spawn(mut commands: Commands) {
    let side = |across, colour, words: fn((String, &'static str)) -> String| {
        let lines = (0..LESSONS)
            .map(move |index| readout(SMALL, colour, move |it| words(lessons(it)[index].clone())));
        (stack(across), Children::spawn(SpawnIter(lines)))
    };
    let sides =
        children![side(AlignItems::End, GOLD, |it| it.0), side(AlignItems::Start, WHITE, |it| it.1.into())];
    commands.spawn((
        (Lessons, sheet(Layer::Panels, AlignItems::End, JustifyContent::End)),
        children![(theme::panel(Node { margin: UiRect::bottom(px(84)), ..row(10.0) }), sides)],
    ));
}

fn start_clock(
    facts: Facts,
    lessons: Single<Entity, (With<Lessons>, Without<Brief>)>,
    mut commands: Commands,
) {
    if facts.room.is_playing() {
        commands.entity(*lessons).insert(Brief(SHOWN_S));
    }
}

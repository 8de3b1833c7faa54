//! Lists the controls during a round's first seconds, for the scheme and the device in use. The touch controls
//! name themselves instead.

use bevy::prelude::*;

use super::bindings::{HudState, ShownIf, bound_text};
use super::{HudLayer, Lifetime, hud_root, stack};
use crate::controls::{Action, Device};
use crate::settings::Scheme;
use crate::shooter::{GAME, ShooterOptions, ShooterSystems};
use crate::theme::{self, GOLD, SMALL, WHITE};
use crate::ui::row;

/// How long the hints are shown, from the start of play or from joining it.
pub(super) const SHOWN_S: f32 = 10.0;
const HINTS: usize = 7;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(GAME), spawn.run_if(|options: Res<ShooterOptions>| !options.is_autopilot));
    app.add_systems(Update, start_lifetime.in_set(ShooterSystems::Draw));
}

#[derive(Component)]
struct ControlHints;

/// Each hint: what to press, and what that does.
fn hints(hud: &HudState) -> [(String, &'static str); HINTS] {
    use Action::{Back, Fire, Forward, FreeLook, Jump, Left, NextWeapon, Reload, Right};
    let is_pad = hud.controls.device == Device::Gamepad;
    let key = |action| hud.controls.prompt(action);
    let keys = |actions: &[Action]| match is_pad {
        true => "Left stick".to_owned(),
        false => actions.iter().map(|&action| key(action)).collect::<Vec<_>>().join(" "),
    };
    let [first, second, look] = match hud.settings.scheme {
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
        let lines = (0..HINTS)
            .map(move |index| bound_text(SMALL, colour, move |hud| words(hints(hud)[index].clone())));
        (stack(across), Children::spawn(SpawnIter(lines)))
    };
    let sides = children![
        side(AlignItems::End, GOLD, |(key, _)| key),
        side(AlignItems::Start, WHITE, |(_, action)| action.into())
    ];
    commands.spawn((
        (ControlHints, hud_root(HudLayer::Panels, AlignItems::End, JustifyContent::End)),
        children![(
            theme::panel(Node { margin: UiRect::bottom(px(84)), ..row(10.0) }),
            ShownIf(|hud| !hud.viewport.is_touch),
            sides
        )],
    ));
}

fn start_lifetime(
    hud: HudState,
    hints: Single<Entity, (With<ControlHints>, Without<Lifetime>)>,
    mut commands: Commands,
) {
    if hud.room.is_playing() {
        commands.entity(*hints).insert(Lifetime(SHOWN_S));
    }
}

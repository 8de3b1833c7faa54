//! Lists the controls during a round's first seconds, for the scheme and the device in use. They come on two cards in
//! turn, so that each fits beside the fight. The touch controls name themselves instead.

use bevy::prelude::*;

use super::bindings::{HudState, ShownIf, bound_text};
use super::{HudAudience, HudLayer, Lifetime, hud_root, stack};
use crate::controls::{Action, Device};
use crate::settings::Scheme;
use crate::shooter::{GAME, ShooterSystems, is_played_by_hand};
use crate::theme::{self, GOLD, SMALL, WHITE};
use crate::ui::{Responsive, row};

/// How long each card is shown. The first one's time counts from the start of play, or from joining it.
pub(super) const SHOWN_S: f32 = 10.0;
const HINTS_PER_CARD: usize = 7;
const CARDS: [fn(&HudState) -> Hints; 2] = [basic_hints, further_hints];

/// Each hint on a card: what to press, and what that does.
type Hints = [(String, &'static str); HINTS_PER_CARD];

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(GAME), spawn.run_if(is_played_by_hand));
    app.add_systems(Update, show_next_card.in_set(ShooterSystems::Draw));
}

/// A card, with its index in [`CARDS`].
#[derive(Component)]
struct HintCard(usize);

fn basic_hints(hud: &HudState) -> Hints {
    use Action::{Back, Crouch, Fire, Forward, FreeLook, Jump, Left, Right, Sprint};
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
        (key(Jump), "Jump, climb"),
        (key(Sprint), "Sprint"),
        (key(Crouch), "Crouch, slide"),
    ]
}

fn further_hints(hud: &HudState) -> Hints {
    let hints = [
        (Action::Grenade, "Grenade: hold to cook"),
        (Action::Melee, "Melee"),
        (Action::Reload, "Reload"),
        (Action::NextWeapon, "Next weapon"),
        (Action::SwapShoulder, "Swap shoulder"),
        (Action::Ping, "Ping"),
        (Action::Scores, "Scores"),
    ];
    hints.map(|(action, meaning)| (hud.controls.prompt(action), meaning))
}

fn card(hints: fn(&HudState) -> Hints) -> impl Bundle {
    let side = move |across, colour, words: fn((String, &'static str)) -> String| {
        let line = move |index: usize| {
            let text = bound_text(SMALL, colour, move |hud| words(hints(hud)[index].clone()));
            (text, Responsive::font(SMALL, SMALL - 3.0))
        };
        (stack(across), Children::spawn(SpawnIter((0..HINTS_PER_CARD).map(line))))
    };
    let above_vitals = Responsive::node(|viewport, node| {
        node.margin.bottom = px(if viewport.is_compact() { 44 } else { 104 });
    });
    (
        theme::panel(row(10.0)),
        above_vitals,
        ShownIf(|hud| !hud.viewport.is_touch && !hud.controls.is_in_menu() && !hud.round.is_down()),
        children![
            side(AlignItems::End, GOLD, |(key, _)| key),
            side(AlignItems::Start, WHITE, |(_, meaning)| meaning.into())
        ],
    )
}

fn spawn(mut commands: Commands) {
    for (index, hints) in CARDS.into_iter().enumerate() {
        let root = hud_root(HudLayer::Panels, HudAudience::Player, AlignItems::End, JustifyContent::End);
        commands.spawn((HintCard(index), root, Visibility::Hidden, children![card(hints)]));
    }
}

/// Shows the first card that is left, and starts its time once play has begun.
fn show_next_card(
    hud: HudState,
    mut cards: Query<(Entity, &HintCard, &mut Visibility)>,
    mut commands: Commands,
) {
    let Some((entity, _, mut visibility)) = cards.iter_mut().min_by_key(|(_, card, _)| card.0) else {
        return;
    };
    visibility.set_if_neq(Visibility::Inherited);
    if hud.room.is_playing() {
        commands.entity(entity).try_insert_if_new(Lifetime(SHOWN_S));
    }
}

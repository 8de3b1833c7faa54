//! Words for the moment: how to fly, whom one is watching, a warning, and what a column gave or took.

use bevy::prelude::*;
use sortie_core::TICK_HZ;
use sortie_flight::{Flight, Happening, Stray};

use super::icons::{Icons, icon};
use super::{MARGIN_PX, root, strip};
use crate::controls::{Action, Controls};
use crate::easing::ramp;
use crate::flight::moment::Moment;
use crate::flight::{GAME, InRound, Step};
use crate::round::Room;
use crate::round::{GameEffect, Round};
use crate::settings::Settings;
use crate::theme::{BODY, GOLD, LARGE, ORANGE, SMALL, WHITE, label, panel};
use crate::ui::{column, row, set_text, set_visible};

/// How far into the player's own flight the controls are explained.
const LESSON_TICKS: f64 = 9.0 * TICK_HZ as f64;
const CALLOUT_S: f32 = 1.3;
/// A gold that is dark enough to carry white type.
const GAIN: Color = Color::srgb_u8(0xE8, 0x96, 0x0C);

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(GAME), spawn);
    let systems = (hint, warn, (call_out, float).chain());
    app.add_systems(Update, systems.in_set(InRound).in_set(Step::Draw));
}

#[derive(Component)]
struct Hint {
    lesson_ends_at_tick: f64,
}

/// Which of the hint's two lines this is.
#[derive(Component)]
struct HintLine(usize);

#[derive(Component)]
struct Warning;

#[derive(Component)]
struct WarningText;

#[derive(Component)]
struct WarningArrow;

#[derive(Component)]
struct Callout {
    age_s: f32,
}

fn spawn(round: Res<Round<Flight>>, icons: Res<Icons>, mut commands: Commands) {
    // In the one corner that neither the planes nor the chat ever use.
    let (position_type, right, bottom) = (PositionType::Absolute, px(MARGIN_PX), px(MARGIN_PX));
    commands.spawn((
        Hint { lesson_ends_at_tick: round.view.tick + LESSON_TICKS },
        root(),
        panel(Node { position_type, right, bottom, align_items: AlignItems::Center, ..column(2.0) }),
        children![(HintLine(0), label("", BODY + 5.0, GOLD)), (HintLine(1), label("", SMALL, WHITE))],
    ));
    let badge =
        || Node { padding: UiRect::axes(px(18), px(4)), border_radius: BorderRadius::MAX, ..row(10.0) };
    commands.spawn((
        // A plane that has strayed is at the top or the bottom of the picture.
        strip(percent(45), Val::Auto),
        children![(
            Warning,
            badge(),
            BackgroundColor(ORANGE),
            children![
                (WarningArrow, icon(&icons.arrow, LARGE, WHITE)),
                (WarningText, label("", LARGE, WHITE))
            ],
        )],
    ));
    let callout = (Callout { age_s: CALLOUT_S }, label("", LARGE, WHITE), badge());
    commands.spawn((strip(percent(16), Val::Auto), children![callout]));
}

fn hint(
    (round, moment, room, controls): (Res<Round<Flight>>, Res<Moment>, Res<Room>, Res<Controls>),
    hint: Single<(&Hint, &mut Visibility)>,
    mut lines: Query<(&HintLine, &mut Text)>,
) {
    let (hint, mut visibility) = hint.into_inner();
    let words = match moment.followed.and_then(|flyer| room.member(flyer.player)) {
        _ if room.is_over() => None,
        Some(pilot) if pilot.id != room.me => Some([
            format!("Hold {} to practise", controls.prompt(Action::Climb)),
            format!("Watching {}. You score again in the next round.", pilot.name),
        ]),
        Some(_) if round.view.own.to.is_practising() => {
            Some(["Practice".into(), "Nothing counts and nobody sees you. A miss ends it.".into()])
        }
        Some(_) if round.view.tick < hint.lesson_ends_at_tick => Some([
            format!("Hold {} to climb, let go to fall", controls.prompt(Action::Climb)),
            "Follow the dashes to each star. A bomb or a miss costs a life.".into(),
        ]),
        Some(_) | None => None,
    };
    set_visible(&mut visibility, words.is_some());
    if let Some(words) = words {
        lines.iter_mut().for_each(|(line, mut text)| set_text(&mut text, &words[line.0]));
    }
}

fn warn(
    (moment, settings, time): (Res<Moment>, Res<Settings>, Res<Time>),
    warning: Single<(&mut Visibility, &mut BackgroundColor), With<Warning>>,
    mut text: Single<&mut Text, With<WarningText>>,
    mut arrow: Single<&mut ImageNode, With<WarningArrow>>,
) {
    let (mut visibility, mut background) = warning.into_inner();
    set_visible(&mut visibility, moment.stray.is_some());
    let Some(stray) = moment.stray else { return };
    arrow.flip_y = stray == Stray::Above;
    set_text(&mut text, if stray == Stray::Above { "Too high: let go" } else { "Too low: climb" });
    let pulse =
        if settings.reduce_flashes { 0.0 } else { (7.0 * time.elapsed_secs_wrapped()).sin().max(0.0) };
    background.0 = ORANGE.darker(0.12 * pulse);
}

fn call_out(
    mut happened: MessageReader<GameEffect<Flight>>,
    (round, room): (Res<Round<Flight>>, Res<Room>),
    callout: Single<(&mut Callout, &mut Text, &mut BackgroundColor)>,
) {
    let Some(last) = happened.read().filter(|it| it.effect.player == room.me).last() else { return };
    let tuning = round.replica.tuning();
    let (words, fill) = match last.effect.what {
        Happening::Star if round.view.own.to.is_practising() => ("Star!".into(), GAIN),
        Happening::Star => (format!("+{}", tuning.star_points), GAIN),
        Happening::Bonus => (format!("Bonus +{}", tuning.star_points + tuning.bonus_points), GAIN),
        Happening::Bomb => ("Bomb!".into(), ORANGE),
        Happening::Miss => ("Missed!".into(), ORANGE),
        Happening::Out => ("Out of lives".into(), ORANGE),
    };
    let (mut callout, mut text, mut colour) = callout.into_inner();
    (callout.age_s, text.0, colour.0) = (0.0, words, fill);
}

fn float(time: Res<Time>, callout: Single<(&mut Callout, &mut UiTransform, &mut Visibility)>) {
    let (mut callout, mut transform, mut visibility) = callout.into_inner();
    callout.age_s += time.delta_secs();
    set_visible(&mut visibility, callout.age_s < CALLOUT_S);
    let life = (callout.age_s / CALLOUT_S).min(1.0);
    transform.translation = Val2::px(0.0, -24.0 * life);
    transform.scale = Vec2::splat(BackOutCurve.sample_clamped(6.0 * life) * ramp(1.0, 0.85, life));
}

//! The HUD's messages: the controls, who is being spectated, the off-course warning, and a callout for each
//! star, bomb or miss.

use bevy::prelude::*;
use sortie_core::TICK_HZ;
use sortie_flight::{EffectKind, Flight, OffCourse, PICK_PRICES};

use super::icons::{Icons, icon};
use super::{HiddenDuringClip, centred_row, hud_root, margin_px};
use crate::controls::{Action, Controls};
use crate::easing::ramp;
use crate::easing_clock::EasingClock;
use crate::flight::frame::FlightFrame;
use crate::flight::{FlightSystems, GAME, InRound};
use crate::round::{GameEffect, Member, Room, Round};
use crate::settings::Settings;
use crate::theme::{BODY, GOLD, LARGE, ORANGE, SMALL, WHITE, label, panel};
use crate::ui::{Responsive, column, row, set_text, set_visible};

/// For how long the controls are explained at the start of the player's flight.
const TUTORIAL_TICKS: f64 = 9.0 * TICK_HZ as f64;
const CALLOUT_S: f32 = 1.3;
/// The callout's colour for a gain: a gold that is dark enough for white text.
const GAIN_COLOUR: Color = Color::srgb_u8(0xE8, 0x96, 0x0C);

pub(super) fn plugin(app: &mut App) {
    app.add_message::<Announcement>();
    app.add_systems(OnEnter(GAME), spawn);
    let systems = (update_hint, update_warning, (start_callout, announce, animate_callout).chain());
    app.add_systems(Update, systems.in_set(InRound).in_set(FlightSystems::Draw));
}

#[derive(Component)]
struct FlightHint {
    tutorial_ends_at_tick: f64,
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

/// The text that pops up when the player gains or loses something.
#[derive(Component)]
struct Callout {
    age_s: f32,
}

/// Asks for a callout that no effect causes.
#[derive(Message)]
pub(in crate::flight) struct Announcement {
    pub(in crate::flight) text: &'static str,
    pub(in crate::flight) fill: Color,
}

type CalloutParts<'a> = (Mut<'a, Callout>, Mut<'a, Text>, Mut<'a, BackgroundColor>);

fn spawn(round: Res<Round<Flight>>, icons: Res<Icons>, mut commands: Commands) {
    // The hint goes in the one corner that neither the planes nor the chat ever use.
    let position_type = PositionType::Absolute;
    let place = Responsive::node(|viewport, node| {
        node.right = px(margin_px(viewport));
        node.bottom = px(margin_px(viewport) + viewport.bar_px);
        node.left = if viewport.is_narrow() { node.right } else { Val::Auto };
    });
    let line = |index, size, compact_size, colour| {
        let centred = TextLayout::justify(Justify::Center);
        (HintLine(index), label("", size, colour), Responsive::font(size, compact_size), centred)
    };
    commands.spawn((
        FlightHint { tutorial_ends_at_tick: round.view.tick + TUTORIAL_TICKS },
        hud_root(),
        panel(Node { position_type, align_items: AlignItems::Center, ..column(2.0) }),
        place,
        children![line(0, BODY + 5.0, SMALL + 1.0, GOLD), line(1, SMALL, SMALL - 2.0, WHITE)],
    ));
    let badge =
        || Node { padding: UiRect::axes(px(18), px(4)), border_radius: BorderRadius::MAX, ..row(10.0) };
    commands.spawn((
        // The warning is in the middle, because a plane that is off course is at the top or the bottom.
        centred_row(percent(45)),
        children![(
            Warning,
            badge(),
            BackgroundColor(ORANGE),
            children![
                (WarningArrow, icon(&icons.arrow, LARGE, WHITE)),
                (WarningText, label("", LARGE, WHITE), Responsive::font(LARGE, BODY + 3.0))
            ],
        )],
    ));
    let callout =
        (Callout { age_s: CALLOUT_S }, label("", LARGE, WHITE), Responsive::font(LARGE, BODY + 3.0), badge());
    let place =
        Responsive::node(|viewport, node| node.top = percent(if viewport.is_narrow() { 26 } else { 16 }));
    commands.spawn((centred_row(Val::Auto), HiddenDuringClip, place, children![callout]));
}

/// Says why a watcher sees `pilot`, if that is not simply the followed player in play.
fn watcher_hint(round: &Round<Flight>, room: &Room, pilot: &Member) -> Option<[String; 2]> {
    let name = room.name_of(round.seat);
    if pilot.id != round.seat {
        Some([format!("{name} is out"), format!("Watching {}", pilot.name)])
    } else {
        round.view.own.to.is_practising().then(|| [format!("{name} is practising"), "Nothing counts".into()])
    }
}

fn update_hint(
    round: Res<Round<Flight>>,
    frame: Res<FlightFrame>,
    room: Res<Room>,
    controls: Res<Controls>,
    hint: Single<(&FlightHint, &mut Visibility)>,
    mut lines: Query<(&HintLine, &mut Text)>,
) {
    let (hint, mut visibility) = hint.into_inner();
    let message = match frame.followed.and_then(|plane| room.member(plane.player)) {
        _ if room.is_over() || frame.landing.is_some() => None,
        pilot if round.watched.is_some() => pilot.and_then(|pilot| watcher_hint(&round, &room, pilot)),
        Some(pilot) if pilot.id != room.me => Some([
            format!("Hold {} to practise", controls.prompt(Action::Climb)),
            format!("Watching {}. You score again in the next round.", pilot.name),
        ]),
        Some(_) if round.view.own.to.is_practising() => {
            Some(["Practice".into(), "Nothing counts and nobody sees you. A miss ends it.".into()])
        }
        Some(_) if round.view.tick < hint.tutorial_ends_at_tick => Some([
            format!("Hold {} to climb, let go to fall", controls.prompt(Action::Climb)),
            "Follow the dashes to each star. A bomb or a miss costs a life.".into(),
        ]),
        Some(_) | None => None,
    };
    set_visible(&mut visibility, message.is_some());
    if let Some(message) = message {
        for (line, mut text) in &mut lines {
            set_text(&mut text, &message[line.0]);
        }
    }
}

fn update_warning(
    frame: Res<FlightFrame>,
    settings: Res<Settings>,
    time: Res<Time>,
    warning: Single<(&mut Visibility, &mut BackgroundColor), With<Warning>>,
    mut text: Single<&mut Text, With<WarningText>>,
    mut arrow: Single<&mut ImageNode, With<WarningArrow>>,
) {
    let (mut visibility, mut background) = warning.into_inner();
    set_visible(&mut visibility, frame.off_course.is_some());
    let Some(off_course) = frame.off_course else { return };
    arrow.flip_y = off_course == OffCourse::Above;
    set_text(&mut text, if off_course == OffCourse::Above { "Too high: let go" } else { "Too low: climb" });
    let pulse =
        if settings.reduce_flashes { 0.0 } else { (7.0 * time.elapsed_secs_wrapped()).sin().max(0.0) };
    background.0 = ORANGE.darker(0.12 * pulse);
}

fn start_callout(
    mut effects: MessageReader<GameEffect<Flight>>,
    round: Res<Round<Flight>>,
    callout: Single<(&mut Callout, &mut Text, &mut BackgroundColor)>,
) {
    let Some(last) = effects.read().filter(|it| it.effect.player == round.seat).last() else { return };
    let tuning = round.replica.tuning();
    let has_bought_a_pick =
        round.replica.destination().is_some() && PICK_PRICES.contains(&round.view.own.to.stars());
    let (message, fill) = match last.effect.kind {
        EffectKind::Star if round.view.own.to.is_practising() => ("Star!".into(), GAIN_COLOUR),
        EffectKind::Star | EffectKind::Bonus if has_bought_a_pick => ("Upgrade earned!".into(), GAIN_COLOUR),
        EffectKind::Star => (format!("+{}", tuning.star_points), GAIN_COLOUR),
        EffectKind::Bonus => (format!("Bonus +{}", tuning.star_points + tuning.bonus_points), GAIN_COLOUR),
        EffectKind::Bomb => ("Bomb!".into(), ORANGE),
        EffectKind::Miss => ("Missed!".into(), ORANGE),
        EffectKind::Out => ("Out of lives".into(), ORANGE),
    };
    show_callout(callout.into_inner(), message, fill);
}

fn announce(
    mut announcements: MessageReader<Announcement>,
    callout: Single<(&mut Callout, &mut Text, &mut BackgroundColor)>,
) {
    if let Some(announcement) = announcements.read().last() {
        show_callout(callout.into_inner(), announcement.text.into(), announcement.fill);
    }
}

fn show_callout((mut callout, mut text, mut colour): CalloutParts, message: String, fill: Color) {
    callout.age_s = 0.0;
    text.0 = message;
    colour.0 = fill;
}

fn animate_callout(
    clock: Res<EasingClock>,
    callout: Single<(&mut Callout, &mut UiTransform, &mut Visibility)>,
) {
    let (mut callout, mut transform, mut visibility) = callout.into_inner();
    callout.age_s += clock.delta_s;
    set_visible(&mut visibility, callout.age_s < CALLOUT_S);
    let life = (callout.age_s / CALLOUT_S).min(1.0);
    transform.translation = Val2::px(0.0, -24.0 * life);
    transform.scale = Vec2::splat(BackOutCurve.sample_clamped(6.0 * life) * ramp(1.0, 0.85, life));
}

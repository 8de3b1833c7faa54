//! The banner before a round, which gives its name and goal and counts down to its start.

use bevy::prelude::*;
use sortie_core::TICK_HZ;
use sortie_protocol::Phase;

use super::CurrentRound;
use crate::audio::Sound;
use crate::screens::ui_root::{UiRoot, ViewModel};
use crate::screens::{ScreenLayer, ScreenSystems};
use crate::theme::{BODY, GOLD, HUGE, INK, LARGE, SILVER, SMALL, TEAL, WHITE};
use crate::ui::{Element, UiViewport, column, whole_window};

/// How long "Go!" stays.
const GO_TICKS: u32 = TICK_HZ * 2 / 3;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, show.in_set(ScreenSystems::Draw));
}

#[derive(Clone, Copy, PartialEq)]
enum CountdownStep {
    Waiting,
    Seconds(u32),
    Go,
}

#[derive(PartialEq)]
struct CountdownBanner {
    step: CountdownStep,
    subtitle: String,
    title: String,
    goal: String,
    viewport: UiViewport,
}

fn current_step(round: &CurrentRound) -> Option<CountdownStep> {
    match round.room.phase {
        Phase::Waiting => Some(CountdownStep::Waiting),
        // The player's clock runs ahead, so it reaches the start before the server announces the new phase.
        Phase::Countdown { start } | Phase::Playing { start } => match round.seconds_until(start) {
            0 => (round.now()?.since(start) < GO_TICKS).then_some(CountdownStep::Go),
            seconds => Some(CountdownStep::Seconds(seconds)),
        },
        Phase::Lobby | Phase::Results { .. } => None,
    }
}

fn show(
    round: CurrentRound,
    mut last_step: Local<Option<CountdownStep>>,
    mut sounds: MessageWriter<Sound>,
    mut root: UiRoot<CountdownBanner>,
) {
    let step = current_step(&round).filter(|_| round.is_loaded() && !round.continuity.is_seamless);
    if std::mem::replace(&mut *last_step, step) != step {
        sounds.write_batch(match step {
            Some(CountdownStep::Seconds(_)) => Some(Sound::new("tick")),
            Some(CountdownStep::Go) => Some(Sound::new("go")),
            Some(CountdownStep::Waiting) | None => None,
        });
    }
    root.show(step.filter(|_| round.is_uncovered()).map(|step| CountdownBanner {
        step,
        subtitle: round.subtitle(false),
        title: round.labels.title.to_uppercase(),
        goal: round.labels.goal.clone(),
        viewport: *round.viewport,
    }));
}

impl ViewModel for CountdownBanner {
    const LAYER: ScreenLayer = ScreenLayer::Round;

    fn render(&self) -> Element {
        // The banner stays above the middle of the window, where each game draws its player.
        let (top_px, scale) = match self.viewport {
            viewport if viewport.is_short() => (54, 0.75),
            viewport if viewport.is_narrow() => (170, 0.85),
            _ => (84, 1.0),
        };
        let root = Element::new(Node {
            padding: UiRect::top(px(top_px)),
            justify_content: JustifyContent::Start,
            ..whole_window()
        });
        let step = match self.step {
            CountdownStep::Go => return root.child(Element::label("GO!", HUGE * 1.6 * scale, TEAL)),
            CountdownStep::Seconds(seconds) => Element::label(seconds.to_string(), HUGE * scale, GOLD),
            CountdownStep::Waiting => Element::label("Waiting for the other players", BODY, SILVER),
        };
        let band = Node {
            width: percent(100),
            align_items: AlignItems::Center,
            padding: UiRect::horizontal(px(16)).with_top(px(8)),
            ..column(0.0)
        };
        // In a narrow window the words reach the sides, so the band does not fade there.
        let edge = if self.viewport.is_narrow() { 0.92 } else { 0.0 };
        let stops = [(edge, 4), (0.92, 28), (0.92, 72), (edge, 96)];
        let shade = LinearGradient::to_right(
            stops.map(|(alpha, at)| ColorStop::percent(INK.with_alpha(alpha), at)).into(),
        );
        let band = Element::new((band, BackgroundGradient::from(shade)))
            .child(centred_text(&self.subtitle, SMALL + 1.0, TEAL))
            .child(centred_text(&self.title, LARGE * 1.2 * scale, WHITE))
            .child(centred_text(&self.goal, ((BODY - 1.0) * scale).max(SMALL), WHITE))
            .child(step);
        root.child(band)
    }
}

fn centred_text(text: &str, size: f32, colour: Color) -> Element {
    Element::label(text, size, colour)
        .with(Node { max_width: px(560), ..default() })
        .with_built((), |()| TextLayout::new(Justify::Center, LineBreak::WordOrCharacter))
}

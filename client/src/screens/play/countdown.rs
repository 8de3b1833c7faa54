//! Before a round: what it is, what to do, and when it starts.

use bevy::prelude::*;
use sortie_core::TICK_HZ;
use sortie_protocol::Phase;

use super::Playing;
use crate::audio::Sound;
use crate::screens::canvas::{Canvas, Drawing};
use crate::screens::{Layer, Step};
use crate::theme::{BODY, GOLD, HUGE, INK, LARGE, SILVER, SMALL, TEAL, WHITE, label};
use crate::ui::{column, whole_window};

/// How long "Go!" stays.
const GO_TICKS: u32 = TICK_HZ * 2 / 3;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, show.in_set(Step::Draw));
}

#[derive(Clone, Copy, PartialEq)]
enum Count {
    Waiting,
    Seconds(u32),
    Go,
}

#[derive(Component, PartialEq)]
struct Banner {
    count: Count,
    whereabouts: String,
    title: String,
    goal: String,
}

fn count(playing: &Playing) -> Option<Count> {
    match playing.room.phase {
        Phase::Waiting => Some(Count::Waiting),
        // The player's own clock reaches the start before the server's word of it comes.
        Phase::Countdown { start } | Phase::Playing { start } => match playing.seconds_until(start) {
            0 => (playing.now()?.since(start) < GO_TICKS).then_some(Count::Go),
            seconds => Some(Count::Seconds(seconds)),
        },
        Phase::Results { .. } => None,
    }
}

fn show(
    playing: Playing,
    mut heard: Local<Option<Count>>,
    mut sounds: MessageWriter<Sound>,
    mut canvas: Canvas<Banner>,
) {
    let count = count(&playing).filter(|_| playing.is_on());
    if std::mem::replace(&mut *heard, count) != count {
        sounds.write_batch(match count {
            Some(Count::Seconds(_)) => Some(Sound::new("tick")),
            Some(Count::Go) => Some(Sound::new("go")),
            Some(Count::Waiting) | None => None,
        });
    }
    canvas.show(count.filter(|_| playing.is_in_view()).map(|count| Banner {
        count,
        whereabouts: playing.whereabouts(false),
        title: playing.legend.title.to_uppercase(),
        goal: playing.legend.goal.clone(),
    }));
}

impl Drawing for Banner {
    const LAYER: Layer = Layer::Round;

    fn draw(&self, root: &mut EntityCommands) {
        // Above the middle, where each game has its player.
        root.insert(Node {
            padding: UiRect::top(px(84)),
            justify_content: JustifyContent::Start,
            ..whole_window()
        });
        let count = match self.count {
            Count::Go => {
                root.with_child(label("GO!", HUGE * 1.6, TEAL));
                return;
            }
            Count::Seconds(seconds) => label(seconds.to_string(), HUGE, GOLD),
            Count::Waiting => label("Waiting for the other players".to_owned(), BODY, SILVER),
        };
        let band = Node {
            width: percent(100),
            align_items: AlignItems::Center,
            padding: UiRect::top(px(8)),
            ..column(0.0)
        };
        let stops = [(0.0, 4), (0.92, 28), (0.92, 72), (0.0, 96)];
        let shade = LinearGradient::to_right(
            stops.map(|(alpha, at)| ColorStop::percent(INK.with_alpha(alpha), at)).into(),
        );
        let line = |text: &str, size, colour| {
            let layout = TextLayout::new(Justify::Center, LineBreak::WordOrCharacter);
            (Node { max_width: px(560), ..default() }, label(text.to_owned(), size, colour), layout)
        };
        root.with_child((
            band,
            BackgroundGradient::from(shade),
            children![
                line(&self.whereabouts, SMALL + 1.0, TEAL),
                line(&self.title, LARGE * 1.2, WHITE),
                line(&self.goal, BODY - 1.0, WHITE),
                count,
            ],
        ));
    }
}

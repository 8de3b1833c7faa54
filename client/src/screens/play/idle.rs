//! Warns a player whom the server takes to be idle.

use bevy::prelude::*;
use sortie_protocol::Activity;

use crate::screens::canvas::{Canvas, Drawing};
use crate::screens::{Layer, Step};
use crate::session::Room;
use crate::theme::{BODY, GOLD, LARGE, PANEL, WHITE, label, paragraph};
use crate::ui::{column, whole_window};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, show.in_set(Step::Draw));
}

#[derive(Component, PartialEq)]
struct IdleWarning {
    heading: &'static str,
    advice: &'static str,
}

fn show(room: Res<Room>, mut canvas: Canvas<IdleWarning>) {
    canvas.show(match room.activity {
        Activity::Active => None,
        Activity::Warned => Some(IdleWarning {
            heading: "Still there?",
            advice: "Touch any control, or the round will soon go on without you.",
        }),
        Activity::Idle => Some(IdleWarning {
            heading: "You are idle",
            advice: "Touch any control to play on. Until then, a newcomer may take your seat.",
        }),
    });
}

impl Drawing for IdleWarning {
    const LAYER: Layer = Layer::Outage;

    fn draw(&self, root: &mut EntityCommands) {
        let card = Node {
            max_width: percent(80),
            align_items: AlignItems::Center,
            padding: UiRect::axes(px(24), px(14)),
            border_radius: BorderRadius::all(px(10)),
            ..column(6.0)
        };
        let lines = children![label(self.heading, LARGE, GOLD), paragraph(self.advice, BODY, WHITE)];
        root.insert((whole_window(), children![(card, BackgroundColor(PANEL), lines)]));
    }
}

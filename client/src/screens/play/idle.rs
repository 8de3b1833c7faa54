//! Warns a player whom the server takes to be idle.

use bevy::prelude::*;
use sortie_protocol::{Activity, Phase};

use crate::screens::ui_root::{UiRoot, ViewModel};
use crate::screens::{ScreenLayer, ScreenSystems};
use crate::session::Room;
use crate::theme::{BODY, GOLD, LARGE, PANEL, WHITE};
use crate::ui::{Element, column, whole_window};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, show.in_set(ScreenSystems::Draw));
}

#[derive(PartialEq)]
struct IdleWarning {
    heading: &'static str,
    advice: &'static str,
}

fn show(room: Res<Room>, mut root: UiRoot<IdleWarning>) {
    root.show(match room.activity {
        Activity::Active => None,
        // The lobby's list says who is idle, and a warning would cover the code that friends are scanning.
        _ if room.phase == Phase::Lobby => None,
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

impl ViewModel for IdleWarning {
    const LAYER: ScreenLayer = ScreenLayer::Idle;

    fn render(&self) -> Element {
        let card = Node {
            max_width: percent(80),
            align_items: AlignItems::Center,
            padding: UiRect::axes(px(24), px(14)),
            border_radius: BorderRadius::all(px(10)),
            ..column(6.0)
        };
        let card = Element::new((card, BackgroundColor(PANEL)))
            .child(Element::label(self.heading, LARGE, GOLD))
            .child(Element::paragraph(self.advice, BODY, WHITE));
        Element::new(whole_window()).child(card)
    }
}

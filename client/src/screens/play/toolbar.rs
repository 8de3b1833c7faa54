//! The touch screen's buttons for the menu, the scores and the chat, in the top left corner of every game.

use bevy::prelude::*;

use super::CurrentRound;
use crate::controls::{Action, ActionButton};
use crate::glyph::{icon, line, rounded_box};
use crate::screens::ui_root::{UiRoot, ViewModel};
use crate::screens::{ScreenLayer, ScreenSystems};
use crate::theme::{PANEL, WHITE};
use crate::ui::{Element, FINGER_PX, row};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<ToolbarIcons>().add_systems(Update, show.in_set(ScreenSystems::Draw));
}

#[derive(Resource)]
struct ToolbarIcons([(Action, Handle<Image>); 3]);

impl FromWorld for ToolbarIcons {
    fn from_world(world: &mut World) -> Self {
        let menu = |at: Vec2| {
            let bar = |y| line(at, vec2(-0.7, y), vec2(0.7, y));
            bar(0.58).min(bar(0.0)).min(bar(-0.58))
        };
        let podium = |at: Vec2| {
            let step = |x, height| rounded_box(at - vec2(x, height - 0.8), vec2(0.25, height), 0.08);
            step(-0.64, 0.55).min(step(0.0, 0.82)).min(step(0.64, 0.36))
        };
        let bubble = |at: Vec2| {
            rounded_box(at - vec2(0.0, 0.18), vec2(0.9, 0.62), 0.36).min(line(
                at,
                vec2(-0.2, -0.3),
                vec2(-0.5, -0.72),
            ))
        };
        Self([
            (Action::Pause, world.add_asset(icon(menu))),
            (Action::Scores, world.add_asset(icon(podium))),
            (Action::Chat, world.add_asset(icon(bubble))),
        ])
    }
}

#[derive(PartialEq)]
struct Toolbar(Vec<(Action, Handle<Image>)>);

fn show(round: CurrentRound, icons: Res<ToolbarIcons>, mut root: UiRoot<Toolbar>) {
    let is_needed = round.viewport.is_touch && round.is_loaded() && round.screens.visible().is_none();
    let has_chat = round.session.as_ref().is_some_and(|session| session.solo().is_none());
    let buttons = icons.0.iter().filter(|(action, _)| *action != Action::Chat || has_chat);
    root.show(is_needed.then(|| Toolbar(buttons.cloned().collect())));
}

impl ViewModel for Toolbar {
    const LAYER: ScreenLayer = ScreenLayer::Chat;

    fn render(&self) -> Element {
        let button = |(action, image): &(Action, Handle<Image>)| {
            let node = Node {
                width: px(FINGER_PX),
                height: px(FINGER_PX),
                justify_content: JustifyContent::Center,
                border_radius: BorderRadius::all(px(10)),
                ..row(0.0)
            };
            let icon = Element::new(Node { width: px(22), height: px(22), ..default() })
                .with_built(image.clone(), |image| ImageNode::new(image.clone()).with_color(WHITE));
            Element::new((node, BackgroundColor(PANEL)))
                .with_built(*action, |&action| ActionButton(action))
                .child(icon)
        };
        let corner = Node { position_type: PositionType::Absolute, left: px(8), top: px(8), ..row(4.0) };
        Element::new(corner).children(self.0.iter().map(button))
    }
}

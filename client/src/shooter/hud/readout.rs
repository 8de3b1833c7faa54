//! Ties a node's text, colour, width or presence to the state of the round, so that a panel is only a layout.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use sortie_shooter::{Arsenal, Status};

use crate::controls::Controls;
use crate::round::Room;
use crate::settings::Settings;
use crate::shooter::camera::Rig;
use crate::shooter::{Fight, Step};
use crate::theme::{self, INK};
use crate::ui::{set_shown, set_text};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, (write, colour, fill, show).in_set(Step::Paint));
}

#[derive(SystemParam)]
pub(super) struct Facts<'w> {
    pub(super) fight: Res<'w, Fight>,
    pub(super) room: Res<'w, Room>,
    pub(super) rig: Res<'w, Rig>,
    pub(super) controls: Res<'w, Controls>,
    pub(super) settings: Res<'w, Settings>,
}

impl Facts<'_> {
    pub(super) fn status(&self) -> &Status {
        &self.fight.own().status
    }

    pub(super) fn arsenal(&self) -> &Arsenal {
        &self.fight.own().avatar.arsenal
    }

    pub(super) fn is_alive(&self) -> bool {
        self.fight.own().avatar.is_alive()
    }

    /// From 0 to 1.
    pub(super) fn health(&self) -> f32 {
        f32::from(self.fight.own().avatar.health) / f32::from(self.fight.replica.full_health())
    }
}

type Reading<T> = Box<dyn Fn(&Facts) -> T + Send + Sync>;

#[derive(Component)]
struct Says(Reading<String>);

/// The colour of a text, or else of a background.
#[derive(Component)]
pub(super) struct Coloured(Reading<Color>);

impl Coloured {
    pub(super) fn by(reading: impl Fn(&Facts) -> Color + Send + Sync + 'static) -> Self {
        Self(Box::new(reading))
    }
}

/// The share of its parent's width that a node takes.
#[derive(Component)]
pub(super) struct Fills(pub(super) fn(&Facts) -> f32);

#[derive(Component)]
pub(super) struct ShownIf(pub(super) fn(&Facts) -> bool);

pub(super) fn readout(
    size: f32,
    colour: Color,
    text: impl Fn(&Facts) -> String + Send + Sync + 'static,
) -> impl Bundle {
    (theme::label("", size, colour), Says(Box::new(text)))
}

/// A track, and in it a bar with `bar`'s components.
pub(super) fn gauge(width: f32, height: f32, colour: Color, bar: impl Bundle) -> impl Bundle {
    let border_radius = BorderRadius::all(px(3));
    let filled = Node { height: percent(100), border_radius, ..default() };
    (
        Node { width: px(width), height: px(height), border_radius, ..default() },
        BackgroundColor(INK.with_alpha(0.75)),
        children![(filled, BackgroundColor(colour), bar)],
    )
}

/// A changed node is laid out again, so this touches one only when it differs.
pub(super) fn set_share(node: &mut Mut<Node>, share: f32) {
    node.reborrow().map_unchanged(|node| &mut node.width).set_if_neq(percent(100.0 * share.clamp(0.0, 1.0)));
}

fn write(facts: Facts, mut texts: Query<(&Says, &mut Text)>) {
    texts.iter_mut().for_each(|(says, mut text)| set_text(&mut text, &says.0(&facts)));
}

fn colour(facts: Facts, mut nodes: Query<(&Coloured, Option<&mut TextColor>, &mut BackgroundColor)>) {
    for (coloured, text, mut background) in &mut nodes {
        let colour = coloured.0(&facts);
        match text {
            Some(mut text) => text.set_if_neq(TextColor(colour)),
            None => background.set_if_neq(BackgroundColor(colour)),
        };
    }
}

fn fill(facts: Facts, mut bars: Query<(&Fills, &mut Node)>) {
    bars.iter_mut().for_each(|(fills, mut node)| set_share(&mut node, fills.0(&facts)));
}

fn show(facts: Facts, mut nodes: Query<(&ShownIf, &mut Node)>) {
    nodes.iter_mut().for_each(|(shown, mut node)| set_shown(&mut node, shown.0(&facts)));
}

//! Binds a node's text, colour, width or visibility to the state of the round, so that a panel is only a
//! layout.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use sortie_core::{Team, Tick};
use sortie_shooter::{Arsenal, Fighter, Status};

use super::coop::party::Party;
use super::{guard_name, name_of};
use crate::controls::Controls;
use crate::round::Room;
use crate::settings::Settings;
use crate::shooter::camera::FollowCamera;
use crate::shooter::guard_kinds::GuardKinds;
use crate::shooter::{ShooterRound, ShooterSystems};
use crate::theme::{self, PANEL};
use crate::ui::{UiViewport, set_shown, set_text};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        Update,
        (update_texts, update_colours, update_widths, update_shown).in_set(ShooterSystems::Flush),
    );
}

/// Everything that the HUD reads.
#[derive(SystemParam)]
pub(super) struct HudState<'w> {
    pub(super) round: Res<'w, ShooterRound>,
    pub(super) room: Res<'w, Room>,
    pub(super) camera: Res<'w, FollowCamera>,
    pub(super) guard_kinds: Res<'w, GuardKinds>,
    pub(super) party: Res<'w, Party>,
    pub(super) controls: Res<'w, Controls>,
    pub(super) settings: Res<'w, Settings>,
    pub(super) viewport: Res<'w, UiViewport>,
}

impl HudState<'_> {
    pub(super) fn status(&self) -> &Status {
        &self.round.own().status
    }

    /// The tick on the player's predicted clock.
    pub(super) fn now(&self) -> Tick {
        Tick(self.round.view.tick as u32)
    }

    /// The seconds until `tick`, rounded up.
    pub(super) fn whole_seconds(&self, tick: Tick) -> u32 {
        self.round.seconds_until(tick).ceil() as u32
    }

    /// The player's team, in a round that is played in teams.
    pub(super) fn team(&self) -> Option<Team> {
        self.round.replica.team_of(self.round.replica.me)
    }

    pub(super) fn arsenal(&self) -> &Arsenal {
        &self.round.own().avatar.arsenal
    }

    pub(super) fn is_alive(&self) -> bool {
        self.round.own().avatar.is_alive()
    }

    /// A player's name, or a guard's kind.
    pub(super) fn name_of(&self, who: Fighter) -> &str {
        self.guard_kinds.of(who).map_or_else(|| name_of(who, &self.room), |kind| guard_name(kind))
    }

    /// The player's health, from 0 to 1.
    pub(super) fn health(&self) -> f32 {
        f32::from(self.round.own().avatar.health) / f32::from(self.round.replica.full_health())
    }
}

type Binding<T> = Box<dyn Fn(&HudState) -> T + Send + Sync>;

#[derive(Component)]
struct BoundText(Binding<String>);

/// Sets the colour of a node's text, or its background if it has no text.
#[derive(Component)]
pub(super) struct BoundColour(Binding<Color>);

impl BoundColour {
    pub(super) fn by(binding: impl Fn(&HudState) -> Color + Send + Sync + 'static) -> Self {
        Self(Box::new(binding))
    }
}

/// Sets the share of its parent's width that a node takes.
#[derive(Component)]
pub(super) struct BoundWidth(pub(super) fn(&HudState) -> f32);

/// Takes a node out of the layout while the condition is false.
#[derive(Component)]
pub(super) struct ShownIf(pub(super) fn(&HudState) -> bool);

/// A label whose text is worked out in each frame.
pub(super) fn bound_text(
    size: f32,
    colour: Color,
    text: impl Fn(&HudState) -> String + Send + Sync + 'static,
) -> impl Bundle {
    (theme::label("", size, colour), BoundText(Box::new(text)))
}

/// A progress bar. The components in `bar` go on its filled part.
pub(super) fn gauge(width: f32, height: f32, colour: Color, bar: impl Bundle) -> impl Bundle {
    let border_radius = BorderRadius::all(px(3));
    let filled = Node { height: percent(100), border_radius, ..default() };
    (
        Node { width: px(width), height: px(height), border_radius, ..default() },
        BackgroundColor(PANEL),
        children![(filled, BackgroundColor(colour), bar)],
    )
}

/// Sets a node's width as a share of its parent's. A changed node is laid out again, so an equal width is
/// left alone.
pub(super) fn set_share(node: &mut Mut<Node>, share: f32) {
    node.reborrow().map_unchanged(|node| &mut node.width).set_if_neq(percent(100.0 * share.clamp(0.0, 1.0)));
}

fn update_texts(hud: HudState, mut texts: Query<(&BoundText, &mut Text)>) {
    for (bound, mut text) in &mut texts {
        set_text(&mut text, &bound.0(&hud));
    }
}

fn update_colours(
    hud: HudState,
    mut nodes: Query<(&BoundColour, Option<&mut TextColor>, &mut BackgroundColor)>,
) {
    for (bound, text, mut background) in &mut nodes {
        let colour = bound.0(&hud);
        match text {
            Some(mut text) => text.set_if_neq(TextColor(colour)),
            None => background.set_if_neq(BackgroundColor(colour)),
        };
    }
}

fn update_widths(hud: HudState, mut bars: Query<(&BoundWidth, &mut Node)>) {
    for (bound, mut node) in &mut bars {
        set_share(&mut node, bound.0(&hud));
    }
}

fn update_shown(hud: HudState, mut nodes: Query<(&ShownIf, &mut Node)>) {
    for (shown, mut node) in &mut nodes {
        set_shown(&mut node, shown.0(&hud));
    }
}

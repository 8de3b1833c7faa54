//! The kill feed in the top right corner: who killed or revived whom, and what the player picked up.

use bevy::prelude::*;
use sortie_map::Supply;
use sortie_shooter::{Cause, Effect, Fighter, GuardKind, Gun};

use super::bindings::HudState;
use super::{HudLayer, Lifetime, hud_root, name_of, stack, toolbar_row_px, weapon_name};
use crate::shooter::due_effects::{DueEffect, PickupCollected};
use crate::shooter::{GAME, ShooterSystems};
use crate::theme::{self, GOLD, ORANGE, PANEL, SILVER, SMALL};
use crate::ui::{Responsive, UiViewport, row};

const LINE_S: f32 = 4.5;
const MAX_LINES: usize = 5;
const MAX_COMPACT_LINES: usize = 3;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(GAME), spawn)
        .add_systems(Update, (add_lines, remove_old_lines).chain().in_set(ShooterSystems::Draw));
}

#[derive(Component)]
struct Feed;

/// The pieces of text in a line, each with its colour.
type FeedLine = Vec<(String, Color)>;

fn spawn(mut commands: Commands) {
    // The feed starts under the objective panel, which reaches this corner in a small window.
    let place = Responsive::node(|viewport, node| {
        node.margin.top = px(toolbar_row_px(viewport) + if viewport.is_compact() { 40.0 } else { 48.0 });
    });
    commands.spawn((
        hud_root(HudLayer::Panels, AlignItems::End, JustifyContent::Start),
        children![(Feed, stack(AlignItems::End), place)],
    ));
}

fn named(who: Fighter, hud: &HudState) -> (String, Color) {
    let colour = match who {
        Fighter::Player(player) if !hud.round.replica.is_hostile(who) => hud.room.colour_of(player),
        _ => ORANGE,
    };
    (name_of(who, &hud.room).into(), colour)
}

fn line(effect: Effect, hud: &HudState) -> Option<FeedLine> {
    let plain = |words: &str| (words.to_owned(), SILVER);
    Some(match effect {
        Effect::Kill { victim, cause: Cause::Fall, .. } => vec![named(victim, hud), plain("fell")],
        Effect::Kill { by, victim, cause: Cause::Gun(Gun::Weapon(weapon)) } => {
            vec![named(by, hud), plain(&format!("› {} ›", weapon_name(weapon))), named(victim, hud)]
        }
        Effect::Kill { victim, cause: Cause::Gun(Gun::Guard(kind)), .. } => {
            let guard = match kind {
                GuardKind::Rifleman => "Rifleman",
                GuardKind::Rusher => "Rusher",
                GuardKind::Heavy => "Heavy",
            };
            vec![(guard.into(), ORANGE), plain("downed"), named(victim, hud)]
        }
        Effect::Revive { by, player } => {
            vec![named(Fighter::Player(by), hud), plain("revived"), named(Fighter::Player(player), hud)]
        }
        _ => return None,
    })
}

fn add_lines(
    hud: HudState,
    mut effects: MessageReader<DueEffect>,
    mut collected: MessageReader<PickupCollected>,
    feed: Single<Entity, With<Feed>>,
    mut commands: Commands,
) {
    let pickups = collected.read().map(|pickup| match pickup.supply {
        Supply::Health => "+ Health",
        Supply::Ammo => "+ Ammunition",
        Supply::Shotgun => "+ Shotgun",
        Supply::Marksman => "+ Marksman rifle",
        Supply::Launcher => "+ Launcher",
        Supply::Armour => "+ Armour",
        Supply::Overdrive => "+ Overdrive",
    });
    let pickups = pickups.map(|words| vec![(words.to_owned(), GOLD)]);
    for line in effects.read().filter_map(|due| line(due.effect, &hud)).chain(pickups) {
        let node = Node {
            padding: UiRect::axes(px(10), px(3)),
            border_radius: BorderRadius::all(px(6)),
            ..row(6.0)
        };
        let words = line.into_iter().map(|(words, colour)| {
            (theme::label(words, SMALL, colour), Responsive::font(SMALL, SMALL - 2.0))
        });
        commands.spawn((
            node,
            BackgroundColor(PANEL),
            Lifetime(LINE_S),
            ChildOf(*feed),
            Children::spawn(SpawnIter(words)),
        ));
    }
}

fn remove_old_lines(lines: Single<&Children, With<Feed>>, viewport: Res<UiViewport>, mut commands: Commands) {
    let most = if viewport.is_compact() { MAX_COMPACT_LINES } else { MAX_LINES };
    for line in lines.iter().rev().skip(most) {
        commands.entity(line).despawn();
    }
}

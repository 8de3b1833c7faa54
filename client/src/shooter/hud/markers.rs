//! Markers over heads: names, health bars, guards' alertness, and pointers to downed team-mates and to the
//! last guards.

use std::f32::consts::FRAC_PI_4;

use bevy::ecs::entity::EntityHashMap;
use bevy::math::FloatOrd;
use bevy::prelude::*;
use sortie_shooter::{Fighter, Rules, Stance};

use super::bindings::{HudState, gauge, set_share};
use super::caption_layout::CaptionLayout;
use super::projection::{ScreenProjection, offset_from_centre};
use super::{HudLayer, hud_root, name_of, square, stack};
use crate::round::to_rules;
use crate::shooter::actors::{Actor, Side};
use crate::shooter::{GAME, ShooterSystems};
use crate::theme::{self, GOLD, INK, ORANGE, PANEL, SMALL, WHITE};
use crate::ui::{set_shown, set_text, set_visible};

/// When no more guards than this are left, all are shown through walls.
const LAST_FEW: u16 = 3;
const OVERHEAD_M: f32 = 2.15;
/// A health bar raises the rest of its marker by this much.
const GAUGE_PX: f32 = 7.0;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(GAME), spawn_root)
        .add_systems(Update, (spawn_markers, update_markers).chain().in_set(ShooterSystems::Draw));
}

#[derive(Component)]
struct MarkerRoot;

/// Links a marker's node to its actor.
#[derive(Component)]
#[relationship(relationship_target = HasMarker)]
struct MarkerOf(Entity);

/// Links an actor to its marker, which is despawned with it.
#[derive(Component)]
#[relationship_target(relationship = MarkerOf, linked_spawn)]
struct HasMarker(Vec<Entity>);

#[derive(Component, Clone, Copy)]
enum MarkerPart {
    Caption,
    CaptionText,
    Badge,
    BadgeText,
    HealthTrack,
    Health,
}

/// What one marker shows in this frame.
struct Marker {
    place: Vec2,
    colour: Color,
    caption: String,
    /// The text on the diamond-shaped badge, or `None` if there is no badge.
    badge_text: Option<&'static str>,
    health: Option<f32>,
}

fn spawn_root(mut commands: Commands) {
    commands.spawn((MarkerRoot, hud_root(HudLayer::Markers, AlignItems::Center, JustifyContent::Center)));
}

fn spawn_markers(
    actors: Query<Entity, Added<Actor>>,
    root: Single<Entity, With<MarkerRoot>>,
    mut commands: Commands,
) {
    for actor in &actors {
        let badge = Node {
            position_type: PositionType::Relative,
            border_radius: BorderRadius::all(px(3)),
            margin: UiRect::all(px(3)),
            ..square(17.0)
        };
        let turned = |radians| UiTransform::from_rotation(Rot2::radians(radians));
        let badge_text = (
            MarkerPart::BadgeText,
            Text::default(),
            TextFont::from_font_size(SMALL),
            TextColor(INK),
            turned(-FRAC_PI_4),
        );
        let plate = (
            Node { padding: UiRect::horizontal(px(5)), border_radius: BorderRadius::all(px(4)), ..default() },
            BackgroundColor(PANEL),
        );
        let parts = children![
            (
                MarkerPart::Caption,
                plate,
                children![(MarkerPart::CaptionText, theme::label("", SMALL - 2.0, WHITE))]
            ),
            (
                MarkerPart::Badge,
                badge,
                turned(FRAC_PI_4),
                Outline::new(px(1.5), px(0), INK),
                children![badge_text]
            ),
            (MarkerPart::HealthTrack, gauge(36.0, 4.0, WHITE, MarkerPart::Health)),
        ];
        // The marker's bottom edge starts in the middle of the window, and a translation moves it from there.
        let node =
            Node { position_type: PositionType::Absolute, bottom: percent(50), ..stack(AlignItems::Center) };
        commands.spawn((MarkerOf(actor), ChildOf(*root), node, parts));
    }
}

fn is_in_sight(actor: &Actor, hud: &HudState) -> bool {
    !actor.is_concealed
        && hud.round.replica.map.solid.is_clear(hud.camera.shoulder.eye, to_rules(actor.feet + Vec3::Y * 1.6))
}

/// An actor's marker, if it has one in this frame. A tracked guard is marked even behind walls and off
/// screen.
fn marker(actor: &Actor, is_tracked: bool, hud: &HudState, screen: &ScreenProjection) -> Option<Marker> {
    let overhead = actor.feet + Vec3::Y * if actor.is_alive() { OVERHEAD_M } else { 0.7 };
    let distance = || format!("{:.0} m", actor.feet.distance(hud.camera.feet));
    let health =
        Some(f32::from(actor.body.from.health_percent) / 100.0).filter(|&share| share > 0.0 && share < 1.0);
    let name = || name_of(actor.who, &hud.room).to_owned();
    let in_sight = || screen.project(overhead).filter(|_| is_in_sight(actor, hud));
    let pinned = |colour, caption, badge_text| Marker {
        place: screen.project_or_pin(overhead),
        colour,
        caption,
        badge_text: Some(badge_text),
        health: None,
    };
    match (actor.side, actor.who) {
        (Side::Me, _) => None,
        (Side::Enemy, _) if !actor.is_alive() => None,
        (Side::Friend, _) if !actor.is_alive() => {
            Some(pinned(GOLD, format!("Revive {}  {}", name(), distance()), "+"))
        }
        (Side::Friend, Fighter::Player(player)) => Some(Marker {
            place: screen.project(overhead)?,
            colour: hud.room.colour_of(player),
            caption: name(),
            badge_text: None,
            health,
        }),
        (_, Fighter::Player(_)) => {
            Some(Marker { place: in_sight()?, colour: ORANGE, caption: name(), badge_text: None, health })
        }
        (_, Fighter::Guard(_)) => {
            let (colour, badge_text) = match actor.stance() {
                stance if stance.contains(Stance::ENGAGED) => (ORANGE, Some("!")),
                stance if stance.contains(Stance::SEARCHING) => (GOLD, Some("?")),
                _ => (ORANGE, is_tracked.then_some("")),
            };
            let seen =
                in_sight().map(|place| Marker { place, colour, caption: String::new(), badge_text, health });
            seen.or_else(|| is_tracked.then(|| pinned(ORANGE, distance(), "")))
        }
    }
}

/// The guards to mark wherever they are: the last few of a wave, or else the nearest while none is in sight.
fn tracked_guards(actors: &Query<(Entity, &Actor)>, hud: &HudState) -> Vec<Fighter> {
    let is_guard = |actor: &&Actor| !actor.kind().is_player() && actor.is_alive();
    let guards = || actors.iter().map(|(_, actor)| actor).filter(is_guard);
    if hud.round.rules() == Rules::Assault && hud.status().guards_left <= LAST_FEW {
        return guards().map(|guard| guard.who).collect();
    }
    let distance = |guard: &Actor| guard.feet.distance(hud.camera.feet);
    let nearest = guards().min_by(|a, b| distance(a).total_cmp(&distance(b)));
    Vec::from_iter(nearest.filter(|_| !guards().any(|guard| is_in_sight(guard, hud))).map(|guard| guard.who))
}

/// Every actor's marker. Pinned captions are given room first, then badges, then names from the nearest on.
fn markers(
    actors: &Query<(Entity, &Actor)>,
    hud: &HudState,
    screen: &ScreenProjection,
) -> EntityHashMap<Marker> {
    let tracked = tracked_guards(actors, hud);
    let markers = actors.iter().filter_map(|(entity, actor)| {
        let marker = marker(actor, tracked.contains(&actor.who), hud, screen)?;
        Some((entity, marker, actor.feet.distance(hud.camera.feet)))
    });
    let mut markers: Vec<_> = markers.collect();
    markers.sort_by_key(|(_, marker, distance)| {
        (marker.badge_text.is_none(), marker.caption.is_empty(), FloatOrd(*distance))
    });
    let mut layout = CaptionLayout::default();
    for (_, marker, _) in &mut markers {
        let foot = screen.to_pixels(marker.place) + Vec2::Y * marker.health.map_or(0.0, |_| GAUGE_PX);
        let foot = if marker.badge_text.is_some() { layout.add_badge(foot) } else { foot };
        if !marker.caption.is_empty() && !layout.try_add_caption(&marker.caption, foot) {
            marker.caption.clear();
        }
    }
    markers.into_iter().map(|(entity, marker, _)| (entity, marker)).collect()
}

type PartItems<'a> =
    (&'a MarkerPart, &'a mut Node, &'a mut BackgroundColor, Option<(&'a mut Text, &'a mut TextColor)>);

fn update_markers(
    hud: HudState,
    screen: ScreenProjection,
    actors: Query<(Entity, &Actor)>,
    children: Query<&Children>,
    mut nodes: Query<(Entity, &MarkerOf, &mut UiTransform, &mut ZIndex, &mut Visibility)>,
    mut parts: Query<PartItems>,
) {
    let markers = markers(&actors, &hud, &screen);
    for (entity, MarkerOf(actor), mut transform, mut order, mut visibility) in &mut nodes {
        let marker = markers.get(actor);
        set_visible(&mut visibility, marker.is_some());
        let Some(marker) = marker else { continue };
        transform.translation = offset_from_centre(marker.place);
        order.set_if_neq(ZIndex((!marker.caption.is_empty()).into()));
        let mut parts = parts.iter_many_mut(children.iter_descendants(entity));
        while let Some((part, mut node, mut background, text)) = parts.fetch_next() {
            match (part, text) {
                (MarkerPart::CaptionText, Some((mut text, mut colour))) => {
                    set_text(&mut text, &marker.caption);
                    colour.set_if_neq(TextColor(marker.colour.mix(&WHITE, 0.35)));
                }
                (MarkerPart::BadgeText, Some((mut text, _))) => {
                    set_text(&mut text, marker.badge_text.unwrap_or_default());
                }
                (MarkerPart::Caption, _) => set_shown(&mut node, !marker.caption.is_empty()),
                (MarkerPart::Badge, _) => set_shown(&mut node, marker.badge_text.is_some()),
                (MarkerPart::HealthTrack, _) => set_shown(&mut node, marker.health.is_some()),
                (MarkerPart::Health, _) => set_share(&mut node, marker.health.unwrap_or_default()),
                (MarkerPart::CaptionText | MarkerPart::BadgeText, None) => {}
            }
            if matches!(part, MarkerPart::Badge | MarkerPart::Health) {
                background.set_if_neq(BackgroundColor(marker.colour));
            }
        }
    }
}

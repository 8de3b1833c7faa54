//! Marks over heads: team-mates, what guards know, wounds, and the way to those who must be found.

use std::f32::consts::FRAC_PI_4;

use bevy::ecs::entity::EntityHashMap;
use bevy::math::FloatOrd;
use bevy::prelude::*;
use sortie_shooter::{Fighter, Rules};

use super::crowding::Plates;
use super::lens::{Lens, offset};
use super::readout::{Facts, gauge, set_share};
use super::{Layer, name_of, sheet, square, stack};
use crate::round::to_rules;
use crate::shooter::cast::{Actor, Side};
use crate::shooter::{GAME, Step};
use crate::theme::{self, GOLD, INK, ORANGE, PANEL, SMALL, WHITE};
use crate::ui::{set_shown, set_text, set_visible};

/// When no more guards than this are left, all are shown through walls.
const LAST_FEW: u16 = 3;
const OVERHEAD_M: f32 = 2.15;
/// How far a gauge raises what stands over it.
const GAUGE_PX: f32 = 7.0;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(GAME), spawn_sheet)
        .add_systems(Update, (spawn, update).chain().in_set(Step::Draw));
}

#[derive(Component)]
struct Marks;

/// On a mark's node: its actor.
#[derive(Component)]
#[relationship(relationship_target = Marked)]
struct MarkOf(Entity);

/// On an actor: its mark, which goes when it does.
#[derive(Component)]
#[relationship_target(relationship = MarkOf, linked_spawn)]
struct Marked(Vec<Entity>);

#[derive(Component, Clone, Copy)]
enum Part {
    Caption,
    Words,
    Badge,
    Sign,
    Track,
    Health,
}

/// What one mark shows.
struct Mark {
    place: Vec2,
    colour: Color,
    caption: String,
    /// What is written on its diamond, if it has one.
    sign: Option<&'static str>,
    health: Option<f32>,
}

fn spawn_sheet(mut commands: Commands) {
    commands.spawn((Marks, sheet(Layer::Marks, AlignItems::Center, JustifyContent::Center)));
}

fn spawn(actors: Query<Entity, Added<Actor>>, sheet: Single<Entity, With<Marks>>, mut commands: Commands) {
    for actor in &actors {
        let badge = Node {
            position_type: PositionType::Relative,
            border_radius: BorderRadius::all(px(3)),
            margin: UiRect::all(px(3)),
            ..square(17.0)
        };
        let turned = |radians| UiTransform::from_rotation(Rot2::radians(radians));
        let sign = (
            Part::Sign,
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
            (Part::Caption, plate, children![(Part::Words, theme::label("", SMALL - 2.0, WHITE))]),
            (Part::Badge, badge, turned(FRAC_PI_4), Outline::new(px(1.5), px(0), INK), children![sign]),
            (Part::Track, gauge(36.0, 4.0, WHITE, Part::Health)),
        ];
        // Its bottom edge is in the middle of the window.
        let node =
            Node { position_type: PositionType::Absolute, bottom: percent(50), ..stack(AlignItems::Center) };
        commands.spawn((MarkOf(actor), ChildOf(*sheet), node, parts));
    }
}

fn is_in_sight(actor: &Actor, facts: &Facts) -> bool {
    !actor.is_concealed
        && facts.fight.replica.map.solid.is_clear(facts.rig.camera.eye, to_rules(actor.feet + Vec3::Y * 1.6))
}

/// `is_sought` shows a guard wherever it is.
fn mark(actor: &Actor, is_sought: bool, facts: &Facts, lens: &Lens) -> Option<Mark> {
    let overhead = actor.feet + Vec3::Y * if actor.is_alive() { OVERHEAD_M } else { 0.7 };
    let distance = || format!("{:.0} m", actor.feet.distance(facts.rig.feet));
    let health = Some(f32::from(actor.body.from.health_percent) / 100.0).filter(|&it| it > 0.0 && it < 1.0);
    let name = || name_of(actor.who, &facts.room).to_owned();
    let in_sight = || lens.find(overhead).filter(|_| is_in_sight(actor, facts));
    let pinned = |colour, caption, sign| Mark {
        place: lens.pin(overhead),
        colour,
        caption,
        sign: Some(sign),
        health: None,
    };
    match (actor.side, actor.who) {
        (Side::Me, _) => None,
        (Side::Enemy, _) if !actor.is_alive() => None,
        (Side::Friend, _) if !actor.is_alive() => {
            Some(pinned(GOLD, format!("Revive {}  {}", name(), distance()), "+"))
        }
        (Side::Friend, Fighter::Player(player)) => Some(Mark {
            place: lens.find(overhead)?,
            colour: facts.room.colour_of(player),
            caption: name(),
            sign: None,
            health,
        }),
        (_, Fighter::Player(_)) => {
            Some(Mark { place: in_sight()?, colour: ORANGE, caption: name(), sign: None, health })
        }
        (_, Fighter::Guard(_)) => {
            let (colour, sign) = match actor.stance() {
                stance if stance.is_hostile => (ORANGE, Some("!")),
                stance if stance.is_searching => (GOLD, Some("?")),
                _ => (ORANGE, is_sought.then_some("")),
            };
            let seen = in_sight().map(|place| Mark { place, colour, caption: String::new(), sign, health });
            seen.or_else(|| is_sought.then(|| pinned(ORANGE, distance(), "")))
        }
    }
}

/// The last few guards; or, while none is in sight, the nearest.
fn sought(actors: &Query<(Entity, &Actor)>, facts: &Facts) -> Vec<Fighter> {
    let is_guard = |it: &&Actor| matches!(it.who, Fighter::Guard(_)) && it.is_alive();
    let guards = || actors.iter().map(|(_, actor)| actor).filter(is_guard);
    if facts.fight.rules() == Rules::Assault && facts.status().guards_left <= LAST_FEW {
        return guards().map(|guard| guard.who).collect();
    }
    let distance = |guard: &Actor| guard.feet.distance(facts.rig.feet);
    let nearest = guards().min_by(|a, b| distance(a).total_cmp(&distance(b)));
    Vec::from_iter(nearest.filter(|_| !guards().any(|it| is_in_sight(it, facts))).map(|guard| guard.who))
}

/// Each actor's mark. Pinned captions are given room first, then badges, then names from the nearest on.
fn marks(actors: &Query<(Entity, &Actor)>, facts: &Facts, lens: &Lens) -> EntityHashMap<Mark> {
    let sought = sought(actors, facts);
    let marked = actors.iter().filter_map(|(entity, actor)| {
        let mark = mark(actor, sought.contains(&actor.who), facts, lens)?;
        Some((entity, mark, actor.feet.distance(facts.rig.feet)))
    });
    let mut marked: Vec<_> = marked.collect();
    marked.sort_by_key(|(_, mark, distance)| {
        (mark.sign.is_none(), mark.caption.is_empty(), FloatOrd(*distance))
    });
    let mut plates = Plates::default();
    for (_, mark, _) in &mut marked {
        let foot = lens.pixels(mark.place) + Vec2::Y * mark.health.map_or(0.0, |_| GAUGE_PX);
        let foot = if mark.sign.is_some() { plates.add_badge(foot) } else { foot };
        if !mark.caption.is_empty() && !plates.make_room(&mark.caption, foot) {
            mark.caption.clear();
        }
    }
    marked.into_iter().map(|(entity, mark, _)| (entity, mark)).collect()
}

type PartItems<'a> =
    (&'a Part, &'a mut Node, &'a mut BackgroundColor, Option<(&'a mut Text, &'a mut TextColor)>);

fn update(
    (facts, lens): (Facts, Lens),
    (actors, children): (Query<(Entity, &Actor)>, Query<&Children>),
    mut nodes: Query<(Entity, &MarkOf, &mut UiTransform, &mut ZIndex, &mut Visibility)>,
    mut parts: Query<PartItems>,
) {
    let marks = marks(&actors, &facts, &lens);
    for (entity, MarkOf(actor), mut transform, mut order, mut visibility) in &mut nodes {
        let mark = marks.get(actor);
        set_visible(&mut visibility, mark.is_some());
        let Some(mark) = mark else { continue };
        transform.translation = offset(mark.place);
        order.set_if_neq(ZIndex((!mark.caption.is_empty()).into()));
        let mut parts = parts.iter_many_mut(children.iter_descendants(entity));
        while let Some((part, mut node, mut background, text)) = parts.fetch_next() {
            match (part, text) {
                (Part::Words, Some((mut text, mut colour))) => {
                    set_text(&mut text, &mark.caption);
                    colour.set_if_neq(TextColor(mark.colour.mix(&WHITE, 0.35)));
                }
                (Part::Sign, Some((mut text, _))) => {
                    set_text(&mut text, mark.sign.unwrap_or_default());
                }
                (Part::Caption, _) => set_shown(&mut node, !mark.caption.is_empty()),
                (Part::Badge, _) => set_shown(&mut node, mark.sign.is_some()),
                (Part::Track, _) => set_shown(&mut node, mark.health.is_some()),
                (Part::Health, _) => set_share(&mut node, mark.health.unwrap_or_default()),
                (Part::Words | Part::Sign, None) => {}
            }
            if matches!(part, Part::Badge | Part::Health) {
                background.set_if_neq(BackgroundColor(mark.colour));
            }
        }
    }
}

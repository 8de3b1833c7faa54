//! Markers over heads: names, health bars, guards' alertness, and pointers to team-mates and to the last guards.

use bevy::math::FloatOrd;
use bevy::prelude::*;
use sortie_shooter::{Fighter, Objective, Stance};

use super::bindings::HudState;
use super::caption_layout::CaptionLayout;
use super::icons::{Icon, Icons, Plate, Symbol, side_style};
use super::projection::{ScreenProjection, offset_from_centre};
use super::sightings::{Sightings, is_in_line_of_sight};
use super::slot::{Slot, SlotContent};
use super::{HudAudience, HudLayer, HudSystems, hud_root, name_of, square, stack};
use crate::shooter::GAME;
use crate::shooter::actors::{Actor, Side};
use crate::theme::{GOLD, ORANGE, PANEL, SMALL, TEAL, WHITE};
use crate::ui::Element;

/// When no more guards than this are left, all are shown through walls.
const LAST_FEW: u16 = 3;
/// A marker is this far above the middle of a head. A team-mate's is higher by this much for each metre of
/// distance, as the chevron that the scene draws under it grows so.
const ABOVE_HEAD_M: f32 = 0.5;
const CHEVRON_PER_M: f32 = 0.02;
/// A health bar raises the rest of its marker by this much.
const GAUGE_PX: f32 = 7.0;
/// A rival has no marker until their body has been in sight for this long. The marker then fades in.
const RIVAL_DELAY_S: f32 = 0.4;
const RIVAL_FADE_S: f32 = 0.2;
/// A rival is named only within this distance of the middle of the screen, as a share of its height.
const NAMED_WITHIN: f32 = 0.15;
/// In a round with teams, a team-mate who is farther than this is named only there too.
const FRIEND_NAMED_M: f32 = 20.0;
/// A team-mate who is nearer than this is not named, as the name would hang over the middle of the screen.
const AT_ELBOW_M: f32 = 3.0;
/// A watcher is shown the marker of a player behind a wall, with this opacity.
const HIDDEN_OPACITY: f32 = 0.7;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(GAME), spawn).add_systems(Update, draw.in_set(HudSystems::Panels));
}

#[derive(Component)]
struct MarkerRoot;

/// What one marker shows in this frame.
struct Marker {
    place: Vec2,
    colour: Color,
    caption: String,
    badge: Option<Icon>,
    /// Whether the badge is the small dot over a player who is behind something.
    is_dot: bool,
    health: Option<f32>,
}

fn spawn(mut commands: Commands) {
    let root = hud_root(
        HudLayer::Markers,
        HudAudience::EveryoneAndKillCam,
        AlignItems::Center,
        JustifyContent::Center,
    );
    commands.spawn((MarkerRoot, Slot::default(), root));
}

/// The opacity of a rival's marker, after that long in sight. It has none at first, so the body is seen first.
fn rival_opacity(in_sight_s: f32) -> Option<f32> {
    (in_sight_s > RIVAL_DELAY_S).then(|| ((in_sight_s - RIVAL_DELAY_S) / RIVAL_FADE_S).min(1.0))
}

/// An actor's marker, if it has one in this frame. A tracked guard is marked even behind walls and off
/// screen.
fn marker(
    actor: &Actor,
    is_tracked: bool,
    hud: &HudState,
    sightings: &Sightings,
    screen: &ScreenProjection,
) -> Option<Marker> {
    if actor.is_swarmer() && !is_tracked {
        return None;
    }
    let overhead = actor.head() + Vec3::Y * ABOVE_HEAD_M;
    let distance_m = actor.feet.distance(hud.camera.feet);
    let health =
        Some(f32::from(actor.body.from.health_percent) / 100.0).filter(|&share| share > 0.0 && share < 1.0);
    let name = name_of(actor.who, &hud.room);
    let name_if = |is_named| if is_named { name.to_owned() } else { String::new() };
    let sighting = sightings.of(actor.who);
    let is_looked_at = screen
        .project(actor.chest())
        .is_some_and(|place| screen.to_pixels(place).length() <= NAMED_WITHIN * hud.viewport.size.y);
    let pinned = |place, colour, caption, badge| Marker {
        place: screen.project_or_pin(place),
        colour,
        caption,
        badge: Some(badge),
        is_dot: false,
        health: None,
    };
    match (actor.side, actor.who) {
        (Side::Me, _) => None,
        _ if !actor.is_alive() => None,
        // A kill cam marks only its victim.
        (_, who) if hud.round.is_clip() && who != Fighter::Player(hud.room.me) => None,
        (side, Fighter::Player(_)) if hud.round.is_watched() => {
            let (plate, colour) = side_style(side == Side::Friend);
            let chevron_m =
                if side == Side::Friend && hud.team().is_some() { CHEVRON_PER_M * distance_m } else { 0.0 };
            Some(Marker {
                place: screen.project(overhead + Vec3::Y * chevron_m)?,
                colour: colour.with_alpha(if sighting.is_some() { 1.0 } else { HIDDEN_OPACITY }),
                caption: name.to_owned(),
                badge: sighting.is_none().then_some(Icon(plate, Symbol::Blank)),
                is_dot: true,
                health,
            })
        }
        (Side::Friend, Fighter::Player(player)) => {
            let has_teams = hud.team().is_some();
            let chevron_m = if has_teams { CHEVRON_PER_M * distance_m } else { 0.0 };
            let is_noticed = distance_m >= AT_ELBOW_M && (is_looked_at || distance_m <= FRIEND_NAMED_M);
            let is_named = !has_teams || (sighting.is_some() && is_noticed);
            Some(Marker {
                place: screen.project(overhead + Vec3::Y * chevron_m)?,
                colour: if has_teams { TEAL } else { hud.room.colour_of(player) },
                caption: name_if(is_named),
                badge: sighting.is_none().then_some(Icon(Plate::Round, Symbol::Blank)),
                is_dot: true,
                health: health.filter(|_| is_named),
            })
        }
        (_, Fighter::Player(_)) => Some(Marker {
            place: screen.project(overhead)?,
            colour: ORANGE.with_alpha(rival_opacity(sighting?.for_s)?),
            caption: name_if(is_looked_at),
            badge: None,
            is_dot: false,
            health,
        }),
        // The boss's health is at the top of the screen.
        _ if actor.is_warden() => None,
        (_, Fighter::Guard(_)) => {
            let (colour, symbol) = match actor.stance() {
                stance if stance.contains(Stance::ENGAGED) => (ORANGE, Some(Symbol::Alert)),
                stance if stance.contains(Stance::SEARCHING) => (GOLD, Some(Symbol::Query)),
                _ => (ORANGE, is_tracked.then_some(Symbol::Blank)),
            };
            let badge = symbol.map(|symbol| Icon(Plate::Diamond, symbol));
            let place = sighting.and_then(|_| screen.project(overhead));
            let seen = place.map(|place| Marker {
                place,
                colour,
                caption: String::new(),
                badge,
                is_dot: false,
                health,
            });
            let blank = Icon(Plate::Diamond, Symbol::Blank);
            seen.or_else(|| is_tracked.then(|| pinned(overhead, ORANGE, format!("{distance_m:.0} m"), blank)))
        }
    }
}

/// The guards to mark wherever they are, while the objective is to kill them all: the last few of the wave, or else
/// the nearest while none is in sight.
fn tracked_guards(actors: &Query<&Actor>, hud: &HudState) -> Vec<Fighter> {
    if hud.round.objective() != Some(&Objective::Clear) {
        return Vec::new();
    }
    let guards = || actors.iter().filter(|actor| !actor.kind().is_player() && actor.is_alive());
    if hud.status().guards_left <= LAST_FEW {
        return guards().map(|guard| guard.who).collect();
    }
    let nearest = guards().min_by_key(|guard| FloatOrd(guard.feet.distance(hud.camera.feet)));
    let nearest = nearest.filter(|_| !guards().any(|guard| is_in_line_of_sight(guard, hud)));
    Vec::from_iter(nearest.map(|guard| guard.who))
}

/// Removes the captions that would overlap. Pinned captions are given room first, then badges, then names from
/// the nearest on. Each marker comes with its actor's distance.
fn thin_out(markers: &mut [(Marker, f32)], screen: &ScreenProjection, layout: &mut CaptionLayout) {
    let mut by_rank: Vec<_> = markers.iter_mut().collect();
    by_rank.sort_by_key(|(marker, distance)| {
        (marker.badge.is_none(), marker.caption.is_empty(), FloatOrd(*distance))
    });
    for (marker, _) in by_rank {
        let foot = screen.to_pixels(marker.place) + Vec2::Y * marker.health.map_or(0.0, |_| GAUGE_PX);
        let foot = if marker.badge.is_some() && !marker.is_dot { layout.add_badge(foot) } else { foot };
        if !marker.caption.is_empty() && !layout.try_add_caption(&marker.caption, foot) {
            marker.caption.clear();
            // A bar would be taken for that of the name that is in its way.
            marker.health = None;
        }
    }
}

fn draw(
    hud: HudState,
    screen: ScreenProjection,
    sightings: Res<Sightings>,
    actors: Query<&Actor>,
    mut layout: ResMut<CaptionLayout>,
    mut icons: Icons,
    mut content: SlotContent<MarkerRoot>,
) {
    let tracked = tracked_guards(&actors, &hud);
    let mut markers = Vec::from_iter(actors.iter().filter_map(|actor| {
        let marker = marker(actor, tracked.contains(&actor.who), &hud, &sightings, &screen)?;
        Some((marker, actor.feet.distance(hud.camera.feet)))
    }));
    thin_out(&mut markers, &screen, &mut layout);
    let markers = markers.iter().map(|(marker, _)| marker.render(&mut icons));
    content.show(Some(Element::new(square(0.0)).children(markers)));
}

impl Marker {
    fn render(&self, icons: &mut Icons) -> Element {
        let alpha = self.colour.alpha();
        let caption = (!self.caption.is_empty()).then(|| {
            let plate = Node {
                padding: UiRect::horizontal(px(5)),
                border_radius: BorderRadius::all(px(4)),
                ..default()
            };
            let ink = self.colour.mix(&WHITE, 0.35).with_alpha(alpha);
            Element::new((plate, BackgroundColor(PANEL.with_alpha(PANEL.alpha() * alpha))))
                .child(Element::word(&self.caption, SMALL - 2.0, ink))
        });
        let badge =
            self.badge.map(|badge| icons.inline(badge, if self.is_dot { 11.0 } else { 27.0 }, self.colour));
        let health = self.health.map(|share| {
            Element::pill(px(36), 4.0, PANEL.with_alpha(PANEL.alpha() * alpha)).child(Element::pill(
                percent(100.0 * share),
                4.0,
                self.colour,
            ))
        });
        // The marker's bottom edge starts in the middle of the window, and a translation moves it from there.
        let node = Node { position_type: PositionType::Absolute, bottom: px(0), ..stack(AlignItems::Center) };
        let transform = UiTransform::from_translation(offset_from_centre(self.place));
        Element::new(node)
            .with((transform, ZIndex(caption.is_some().into())))
            .children(caption)
            .children(badge)
            .children(health)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rivals_body_is_seen_before_their_marker() {
        assert_eq!([0.0, 0.3, 1.0].map(rival_opacity), [None, None, Some(1.0)]);
        assert!(rival_opacity(0.45).is_some_and(|opacity| opacity < 0.5));
    }
}

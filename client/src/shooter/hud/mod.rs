//! The heads-up display, and the helpers that its parts share.

mod advice;
mod banners;
mod bindings;
mod blocked_shot;
mod caption_layout;
mod control_hints;
mod coop;
mod crosshair;
mod damage;
mod death_report;
mod feed;
mod grenade_warning;
mod icons;
mod markers;
mod objective;
mod overdrive;
mod pings;
mod points_of_interest;
mod projection;
mod radar;
mod report;
mod sightings;
mod slot;
mod team_score;
mod touch_controls;
mod touch_icons;
mod vitals;
mod world_markers;

use bevy::prelude::*;
use sortie_shooter::{Cause, Fighter, GuardKind, Gun, Rules, Weapon};

use self::bindings::ShownIf;
use super::{GAME, ShooterSystems};
use crate::round::Room;
use crate::ui::{Responsive, UiViewport, column, whole_window};

/// The distance from the window's edge to the HUD.
fn margin_px(viewport: UiViewport) -> f32 {
    if viewport.is_compact() { 8.0 } else { 18.0 }
}

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((bindings::plugin, markers::plugin, damage::plugin, crosshair::plugin));
    app.add_plugins((vitals::plugin, objective::plugin, advice::plugin, banners::plugin));
    app.add_plugins((feed::plugin, control_hints::plugin, coop::plugin, death_report::plugin));
    app.add_plugins((icons::plugin, sightings::plugin, pings::plugin, points_of_interest::plugin));
    app.add_plugins((world_markers::plugin, radar::plugin, team_score::plugin, overdrive::plugin));
    app.add_plugins((grenade_warning::plugin, report::plugin, touch_controls::plugin, blocked_shot::plugin));
    let sets = (
        HudSystems::Sightings,
        HudSystems::Tracking,
        HudSystems::PointsOfInterest,
        HudSystems::WorldMarkers,
        HudSystems::Panels,
    );
    app.configure_sets(Update, sets.chain().in_set(ShooterSystems::Draw));
    app.add_systems(Update, despawn_expired.in_set(ShooterSystems::Actors));
}

/// The order in which the HUD works out a frame.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum HudSystems {
    /// Finds who is in sight.
    Sightings,
    /// Moves the pings and the callouts with the enemies who are, and lists the party.
    Tracking,
    /// Lists the places to mark.
    PointsOfInterest,
    /// Marks them over the scene. Their captions take their space before any name does.
    WorldMarkers,
    /// Draws the names, the radar and the panels.
    Panels,
}

/// The drawing order of the HUD's parts. All are under the screens that the games share.
#[derive(Clone, Copy)]
enum HudLayer {
    Tint = -3,
    Markers,
    Panels,
}

/// Who is shown a part of the HUD. Nobody is once the round is over.
#[derive(Clone, Copy)]
enum HudAudience {
    /// The player, and anyone who watches the round. A clip has its own frame instead.
    Everyone,
    /// The same, and a player who watches their killer.
    EveryoneAndKillCam,
    /// The player, and a watcher who looks through their eyes.
    FirstPerson,
    /// Only one who can act on it.
    Player,
}

impl HudAudience {
    fn condition(self) -> ShownIf {
        ShownIf(match self {
            Self::Everyone => |hud| !hud.room.is_over() && !hud.round.is_clip(),
            Self::EveryoneAndKillCam => |hud| !hud.room.is_over(),
            Self::FirstPerson => {
                |hud| !hud.room.is_over() && !hud.round.is_clip() && !hud.round.is_free_camera
            }
            Self::Player => |hud| !hud.room.is_over() && !hud.round.is_watched(),
        })
    }
}

/// A root node that fills the window, with its children in a column. Those at the bottom stay above a watcher's timeline.
fn hud_root(layer: HudLayer, audience: HudAudience, across: AlignItems, down: JustifyContent) -> impl Bundle {
    let node = Node { row_gap: px(5), align_items: across, justify_content: down, ..whole_window() };
    let margin = Responsive::node(move |viewport, node| {
        let bar_px = if down == JustifyContent::End { viewport.bar_px } else { 0.0 };
        node.padding = UiRect::all(px(margin_px(viewport))).with_bottom(px(margin_px(viewport) + bar_px));
    });
    (node, margin, GlobalZIndex(layer as i32), audience.condition(), DespawnOnExit(GAME))
}

/// The height of the row that the objective leaves above itself, for want of room beside the touch screen's toolbar.
fn toolbar_row_px(viewport: UiViewport) -> f32 {
    if viewport.is_narrow() { (viewport.toolbar_px().y - margin_px(viewport)).max(0.0) } else { 0.0 }
}

/// How far below the margin the top corners are clear of the objective, which reaches them in a small window.
fn below_objective_px(viewport: UiViewport, rules: Rules) -> f32 {
    let panel_px = if viewport.is_compact() { 40.0 } else { 52.0 };
    let order_px = if rules == Rules::CaptureTheFlag && viewport.is_compact() { 20.0 } else { 0.0 };
    toolbar_row_px(viewport) + panel_px + order_px
}

/// A tight column whose children have that alignment.
fn stack(across: AlignItems) -> Node {
    Node { align_items: across, ..column(3.0) }
}

/// A square of that size, out of the flow, in the middle of a parent that centres its children.
fn square(size: f32) -> Node {
    Node {
        position_type: PositionType::Absolute,
        width: px(size),
        height: px(size),
        align_items: AlignItems::Center,
        justify_content: JustifyContent::Center,
        ..default()
    }
}

/// The seconds that are left until a node is despawned.
#[derive(Component)]
struct Lifetime(f32);

fn despawn_expired(time: Res<Time>, mut nodes: Query<(Entity, &mut Lifetime)>, mut commands: Commands) {
    for (entity, mut lifetime) in &mut nodes {
        lifetime.0 -= time.delta_secs();
        if lifetime.0 <= 0.0 {
            commands.entity(entity).despawn();
        }
    }
}

fn name_of(who: Fighter, room: &Room) -> &str {
    match who {
        Fighter::Player(player) => room.name_of(player),
        Fighter::Guard(_) => "Guard",
    }
}

fn cause_name(cause: Cause) -> &'static str {
    match cause {
        Cause::Gun(Gun::Weapon(weapon)) => weapon_name(weapon),
        Cause::Gun(Gun::Guard(kind)) => guard_name(kind),
        Cause::Boss => guard_name(GuardKind::Warden),
        Cause::Melee => "Melee",
        Cause::Grenade => "Grenade",
        Cause::Barrel => "Barrel",
        Cause::Fall => "Fall",
        Cause::Conceded => "Conceded",
    }
}

fn guard_name(kind: GuardKind) -> &'static str {
    match kind {
        GuardKind::Rifleman => "Rifleman",
        GuardKind::Rusher => "Rusher",
        GuardKind::Heavy => "Heavy",
        GuardKind::ShieldBearer => "Shield-bearer",
        GuardKind::Sniper => "Sniper",
        GuardKind::Medic => "Medic",
        GuardKind::Swarmer => "Swarm",
        GuardKind::Warden => "The Warden",
    }
}

fn weapon_name(weapon: Weapon) -> &'static str {
    match weapon {
        Weapon::Rifle => "Rifle",
        Weapon::Shotgun => "Shotgun",
        Weapon::Marksman => "Marksman",
        Weapon::Launcher => "Launcher",
    }
}

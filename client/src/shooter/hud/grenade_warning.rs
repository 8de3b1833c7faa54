//! Points from the crosshair to each enemy grenade nearby that the player could see or hear.

use bevy::prelude::*;
use sortie_shooter::{EntityKind, Explosive, Fighter, is_near};

use super::bindings::HudState;
use super::icons::{Icon, Icons, Plate, Symbol};
use super::projection::from_above;
use super::slot::{Slot, SlotContent};
use super::{HudAudience, HudLayer, HudSystems, hud_root, square};
use crate::round::{to_bevy, to_rules};
use crate::shooter::GAME;
use crate::theme::{ORANGE, WHITE};
use crate::ui::Element;

/// The warning begins this far outside the blast's reach.
const MARGIN_M: f32 = 3.0;
const MAX_WARNINGS: usize = 3;
/// The warnings' distance from the middle of the screen, as a share of its smaller side.
const OUT_SHARE: f32 = 0.22;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(GAME), spawn);
    app.add_systems(Update, draw.in_set(HudSystems::Panels));
}

#[derive(Component)]
struct GrenadeWarnings;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Danger {
    Nearby,
    InBlast,
}

fn spawn(mut commands: Commands) {
    let root =
        hud_root(HudLayer::Panels, HudAudience::FirstPerson, AlignItems::Center, JustifyContent::Center);
    commands.spawn((GrenadeWarnings, Slot::default(), root));
}

fn danger(feet: Vec3, grenade: Vec3, radius_m: f32, is_seen: impl FnOnce() -> bool) -> Option<Danger> {
    let distance_m = feet.distance(grenade);
    let is_noticed =
        distance_m <= radius_m + MARGIN_M && (is_near(to_rules(feet), to_rules(grenade)) || is_seen());
    is_noticed.then_some(if distance_m <= radius_m { Danger::InBlast } else { Danger::Nearby })
}

/// The way to each grenade that the player is warned of, the nearest first.
fn threats(hud: &HudState) -> Vec<(Vec3, Danger)> {
    let replica = &hud.round.replica;
    let feet = hud.camera.feet;
    let grenades = hud.round.view.others.iter().filter(|(_, body)| match body.from.kind {
        EntityKind::Grenade(by) => replica.is_hostile(Fighter::Player(by)),
        kind => kind == EntityKind::GuardGrenade,
    });
    let mut threats = Vec::from_iter(grenades.filter_map(|(_, body)| {
        let place = body.lerp(|body| body.position.get());
        let is_seen = || replica.map.solid.is_clear(hud.camera.shoulder.pivot, place);
        let danger = danger(feet, to_bevy(place), replica.blast_radius_m(Explosive::Grenade), is_seen)?;
        Some((to_bevy(place) - feet, danger))
    }));
    threats.sort_by(|a, b| a.0.length().total_cmp(&b.0.length()));
    threats.truncate(MAX_WARNINGS);
    threats
}

fn draw(hud: HudState, mut icons: Icons, mut content: SlotContent<GrenadeWarnings>) {
    let threats = if hud.is_alive() { threats(&hud) } else { Vec::new() };
    let warnings = threats.into_iter().map(|(way, danger)| {
        let direction = from_above(way, hud.camera.shoulder.look.yaw).normalize_or(Vec2::Y);
        let out = direction * OUT_SHARE * hud.viewport.size.min_element();
        let (plate, size_px, colour) = match danger {
            Danger::InBlast => (Plate::Diamond, 46.0, ORANGE.mix(&WHITE, 0.15)),
            Danger::Nearby => (Plate::Bare, 26.0, WHITE),
        };
        Element::new((square(0.0), UiTransform::from_translation(Val2::px(out.x, out.y))))
            .child(icons.floating(Icon(plate, Symbol::Grenade), size_px, colour))
            .child(icons.pointing(Symbol::Pointer, direction, size_px / 2.0 + 9.0, 20.0, WHITE))
    });
    content.show(Some(Element::new(square(0.0)).children(warnings)));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_grenade_is_a_danger_in_and_just_outside_its_blast() {
        let at = |distance_m| danger(Vec3::ZERO, Vec3::X * distance_m, 5.5, || false);
        assert_eq!([5.0, 8.0, 9.0].map(at), [Some(Danger::InBlast), Some(Danger::Nearby), None]);
    }

    #[test]
    fn a_grenade_out_of_earshot_must_be_seen_however_large_its_blast() {
        let warning = |is_seen| danger(Vec3::ZERO, Vec3::X * 14.0, 20.0, || is_seen);
        assert_eq!([false, true].map(warning), [None, Some(Danger::InBlast)]);
    }
}

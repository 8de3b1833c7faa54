//! Warns the player who stands where the boss is about to strike, or in a sniper's beam.

use bevy::prelude::*;
use sortie_shooter::{BossAttack, GuardKind, Stance, Tell};

use crate::round::{to_bevy, to_rules};
use crate::shooter::GAME;
use crate::shooter::actors::{Actor, Side};
use crate::shooter::hud::bindings::HudState;
use crate::shooter::hud::icons::{Icon, Icons, Plate, Symbol};
use crate::shooter::hud::projection::from_above;
use crate::shooter::hud::slot::{Slot, SlotContent};
use crate::shooter::hud::{HudAudience, HudLayer, HudSystems, hud_root, square};
use crate::theme::{BODY, INK, ORANGE, SMALL, WHITE};
use crate::ui::{Element, column, row};

/// A beam is on the player if it passes this near to their chest, and this much more for each metre of its length,
/// as its direction arrives rounded.
const BEAM_MARGIN_M: f32 = 0.8;
const BEAM_MARGIN_PER_M: f32 = 0.025;
/// The warning is this far below the crosshair, as a share of the window's height, so it covers no enemy.
const BELOW_SHARE: f32 = 0.17;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(GAME), spawn);
    app.add_systems(Update, draw.in_set(HudSystems::Panels));
}

#[derive(Component)]
struct DangerWarning;

struct Danger {
    words: &'static str,
    /// The way from the player to the danger's source, if they should be shown it.
    source: Option<Vec3>,
    /// The share of the warning's time that is left, if that is known.
    time_left: Option<f32>,
}

fn spawn(mut commands: Commands) {
    let root = hud_root(HudLayer::Panels, HudAudience::Player, AlignItems::Center, JustifyContent::Center);
    commands.spawn((DangerWarning, Slot::default(), root));
}

fn tell_danger(tell: Tell, hud: &HudState) -> Option<Danger> {
    let words = match tell.attack {
        BossAttack::Slam(_) => "SLAM: GET BACK",
        BossAttack::Barrage(_) => "SHELLS: MOVE",
        BossAttack::Charge { .. } => "CHARGE: STEP ASIDE",
    };
    let time_left = Some(1.0 - tell.elapsed_share(hud.round.view.tick));
    let danger = Danger { words, source: None, time_left };
    tell.attack.covers(hud.round.own().avatar.position.get()).then_some(danger)
}

fn is_in_beam(origin: Vec3, direction: Vec3, chest: Vec3) -> bool {
    let along_m = (chest - origin).dot(direction);
    along_m > 0.0
        && chest.distance(origin + direction * along_m) <= BEAM_MARGIN_M + BEAM_MARGIN_PER_M * along_m
}

fn sniper_danger(actors: &Query<&Actor>, hud: &HudState) -> Option<Danger> {
    let me = actors.iter().find(|actor| actor.side == Side::Me)?;
    let solid = &hud.round.replica.map.solid;
    let sniper = actors.iter().find(|actor| {
        actor.guard_kind() == Some(GuardKind::Sniper)
            && actor.stance().contains(Stance::AIMING)
            && is_in_beam(actor.muzzle(), to_bevy(actor.body.from.direction()), me.chest())
            && [me.chest(), me.head()]
                .into_iter()
                .any(|it| solid.is_clear(to_rules(actor.muzzle()), to_rules(it)))
    })?;
    Some(Danger { words: "SNIPER: MOVE", source: Some(sniper.feet - me.feet), time_left: None })
}

fn draw(hud: HudState, actors: Query<&Actor>, mut icons: Icons, mut content: SlotContent<DangerWarning>) {
    let tell = hud.round.boss_state().and_then(|boss| boss.tell);
    let danger = tell.and_then(|tell| tell_danger(tell, &hud)).or_else(|| sniper_danger(&actors, &hud));
    content.show(danger.filter(|_| hud.is_alive()).map(|danger| {
        let size = if hud.viewport.is_compact() { SMALL - 1.0 } else { BODY };
        let icon = match danger.source {
            Some(way) => {
                let direction = from_above(way, hud.camera.shoulder.look.yaw).normalize_or(Vec2::NEG_Y);
                Element::new(Node { position_type: PositionType::Relative, ..square(1.3 * size) })
                    .child(icons.pointing(Symbol::Pointer, direction, 0.0, 1.3 * size, WHITE))
            }
            None => icons.inline(Icon(Plate::Diamond, Symbol::Alert), 1.3 * size, WHITE),
        };
        let plate = Node {
            position_type: PositionType::Absolute,
            padding: UiRect::axes(px(10), px(3)),
            border: UiRect::all(px(2)),
            border_radius: BorderRadius::all(px(6)),
            ..column(2.0)
        };
        let below = UiTransform::from_translation(Val2::px(0.0, BELOW_SHARE * hud.viewport.size.y));
        Element::new((plate, below, BackgroundColor(ORANGE), BorderColor::all(INK)))
            .child(Element::new(row(6.0)).child(icon).child(Element::label(danger.words, size, WHITE)))
            .children(danger.time_left.map(|share| Element::pill(percent(100.0 * share), 3.0, WHITE)))
    }));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_beam_is_on_the_player_despite_its_rounding_but_not_when_it_is_on_a_neighbour() {
        let is_on = |x, z| is_in_beam(Vec3::ZERO, Vec3::X, vec3(x, 0.0, z));
        assert_eq!([is_on(40.0, 1.0), is_on(40.0, 3.0), is_on(-5.0, 0.0)], [true, false, false]);
    }
}

//! The radar in the top left corner: the floor plan, team-mates, enemies' gunfire and the points of interest.

mod contacts;
mod floor_plan;

use bevy::asset::embedded_asset;
use bevy::prelude::*;
use bevy::render::render_resource::AsBindGroup;
use bevy::shader::ShaderRef;
use sortie_core::Angle;
use sortie_shooter::{Bearing, Effect, Fighter, Look, Rules};

use self::contacts::{Contacts, Noise};
use self::floor_plan::FloorPlan;
use super::bindings::HudState;
use super::coop::party::PartyList;
use super::icons::{Icon, Icons, Plate, Symbol};
use super::overdrive::OverdriveChip;
use super::points_of_interest::{PointsOfInterest, Prominence};
use super::projection::from_above;
use super::slot::{Slot, SlotContent};
use super::{HudAudience, HudLayer, HudSystems, below_objective_px, hud_root, margin_px, square, stack};
use crate::round::to_bevy;
use crate::shooter::actors::{Actor, Side};
use crate::shooter::cuts::reset_on_cut;
use crate::shooter::due_effects::DueEffect;
use crate::shooter::{GAME, ShooterRound};
use crate::theme::{ORANGE, TEAL, WHITE};
use crate::ui::{Element, Responsive, UiViewport};

/// The distance from the player that the radar's rim stands for.
const RANGE_M: f32 = 36.0;
const FULL_PX: f32 = 148.0;
const COMPACT_PX: f32 = 92.0;
/// The height of the overdrive's chip, with the gap above it.
const CHIP_PX: f32 = 26.0;

pub(super) fn plugin(app: &mut App) {
    embedded_asset!(app, "radar.wgsl");
    app.add_plugins(UiMaterialPlugin::<RadarDisc>::default());
    app.add_plugins(reset_on_cut::<Contacts>).add_systems(OnEnter(GAME), spawn);
    app.add_systems(Update, (turn_plan, (listen, draw_blips).chain()).in_set(HudSystems::Panels));
}

#[derive(Asset, TypePath, AsBindGroup, Clone)]
struct RadarDisc {
    /// The player's place on the plan in x and y, and in z and w the way across it to the disc's right edge.
    #[uniform(0)]
    placement: Vec4,
    #[texture(1)]
    #[sampler(2)]
    plan: Handle<Image>,
}

impl UiMaterial for RadarDisc {
    fn fragment_shader() -> ShaderRef {
        "embedded://sortie/shooter/hud/radar/radar.wgsl".into()
    }
}

/// The disc, with the square of the map that its floor plan covers.
#[derive(Component)]
struct Radar {
    corner: Vec2,
    side_m: f32,
}

fn diameter_px(viewport: UiViewport) -> f32 {
    if viewport.is_compact() { COMPACT_PX } else { FULL_PX }
}

/// The top left corner of the window that the radar and the chip under it may take, under any rules.
pub(super) fn footprint_px(viewport: UiViewport) -> Vec2 {
    let above_px = top_px(viewport, Rules::CaptureTheFlag);
    margin_px(viewport) + diameter_px(viewport) + vec2(0.0, above_px + CHIP_PX)
}

/// How far the radar is below the margin. It is under the touch screen's toolbar, and in a narrow window under the
/// objective too.
fn top_px(viewport: UiViewport, rules: Rules) -> f32 {
    match viewport.is_narrow() {
        true => below_objective_px(viewport, rules),
        false => (viewport.toolbar_px().y - margin_px(viewport)).max(0.0),
    }
}

fn spawn(
    round: Res<ShooterRound>,
    mut images: ResMut<Assets<Image>>,
    mut discs: ResMut<Assets<RadarDisc>>,
    mut commands: Commands,
) {
    let plan = FloorPlan::new(round.replica.map.navmesh.polygons());
    let disc = (
        Radar { corner: plan.corner, side_m: plan.side_m },
        Slot::default(),
        MaterialNode(discs.add(RadarDisc { placement: Vec4::ZERO, plan: images.add(plan.image()) })),
        Node { position_type: PositionType::Relative, ..square(0.0) },
        Responsive::node(|viewport, node| {
            node.width = px(diameter_px(viewport));
            node.height = node.width;
        }),
    );
    let rules = round.rules();
    let place = Responsive::node(move |viewport, node| {
        node.width = px(diameter_px(viewport));
        node.margin.top = px(top_px(viewport, rules));
    });
    let chip = (OverdriveChip, Slot::default(), Node { max_width: percent(100), ..default() });
    let party = (PartyList, Slot::default(), Node { width: percent(100), ..default() });
    commands.spawn((
        hud_root(HudLayer::Panels, HudAudience::Everyone, AlignItems::Start, JustifyContent::Start),
        children![(stack(AlignItems::Center), place, children![disc, chip, party])],
    ));
}

fn turn_plan(
    hud: HudState,
    radar: Single<(&Radar, &MaterialNode<RadarDisc>)>,
    mut discs: ResMut<Assets<RadarDisc>>,
) {
    let (radar, material) = *radar;
    let middle = (hud.camera.feet.xz() - radar.corner) / radar.side_m;
    let right = to_bevy(Look::level(hud.camera.shoulder.look.yaw).right()).xz() * RANGE_M / radar.side_m;
    if let Some(mut disc) = discs.get_mut(&material.0) {
        disc.placement = vec4(middle.x, middle.y, right.x, right.y);
    }
}

fn listen(
    hud: HudState,
    time: Res<Time>,
    actors: Query<&Actor>,
    mut effects: MessageReader<DueEffect>,
    mut contacts: ResMut<Contacts>,
) {
    contacts.fade(time.delta_secs());
    let replica = &hud.round.replica;
    let is_seen = |who: Fighter| {
        let mut bodies = actors.iter().filter(|actor| actor.who == who && actor.is_alive());
        bodies.any(|actor| hud.camera.sees(&replica.map.solid, actor.feet, actor.lowered_m()))
    };
    // A swarm would fill the disc with blips.
    let is_swarmers = |effect| matches!(effect, Effect::Shot(shot) if hud.guard_kinds.is_swarmer(shot.by));
    for due in effects.read().filter(|due| !is_swarmers(due.effect)) {
        contacts.hear(due.effect, hud.camera.feet, |who| replica.is_hostile(who), is_seen);
    }
}

/// Places things on the disc.
struct RadarView {
    feet: Vec3,
    yaw: Angle,
    radius_px: f32,
}

impl RadarView {
    /// The offset of a place from the disc's middle. A place that is out of range is drawn at the rim.
    fn offset_px(&self, place: Vec3) -> Vec2 {
        (from_above(place - self.feet, self.yaw) / RANGE_M * self.radius_px)
            .clamp_length_max(self.radius_px - 4.0)
    }

    fn blip(&self, icons: &mut Icons, icon: Icon, size_px: f32, colour: Color, place: Vec3) -> Element {
        let offset = self.offset_px(place);
        // Icons shrink less than the disc does, or they could not be told apart.
        let scale = (2.0 * self.radius_px / FULL_PX).sqrt();
        icons
            .floating(icon, size_px * scale, colour)
            .with(UiTransform::from_translation(Val2::px(offset.x, offset.y)))
    }

    /// An arc on the rim, which says no more than a bearing does.
    fn arc(&self, icons: &mut Icons, bearing: Bearing, colour: Color) -> Element {
        let direction = from_above(to_bevy(bearing.direction()), self.yaw);
        icons.pointing(Symbol::Wave, direction, 0.92 * self.radius_px, 0.75 * self.radius_px, colour)
    }
}

fn draw_blips(
    hud: HudState,
    contacts: Res<Contacts>,
    points: Res<PointsOfInterest>,
    actors: Query<&Actor>,
    mut icons: Icons,
    mut content: SlotContent<Radar>,
) {
    let view = RadarView {
        feet: hud.camera.feet,
        yaw: hud.camera.shoulder.look.yaw,
        radius_px: diameter_px(*hud.viewport) / 2.0,
    };
    let mut arcs = Vec::new();
    let mut blips = Vec::new();
    // A mate who is down is among the points of interest.
    for mate in actors.iter().filter(|actor| actor.side == Side::Friend && actor.is_alive()) {
        let size_px = if mate.feet.xz().distance(view.feet.xz()) > RANGE_M { 7.0 } else { 10.0 };
        blips.push(view.blip(&mut icons, Icon(Plate::Round, Symbol::Blank), size_px, TEAL, mate.feet));
    }
    // A watcher is shown where every player is, and needs no news of their noise.
    for rival in
        actors.iter().filter(|actor| hud.round.is_spectating() && actor.is_rival() && actor.is_alive())
    {
        blips.push(view.blip(&mut icons, Icon(Plate::Diamond, Symbol::Blank), 12.0, ORANGE, rival.feet));
    }
    let needs_noises = !hud.round.is_spectating() || hud.round.rules().is_cooperative();
    for (noise, strength) in contacts.iter().filter(|_| needs_noises) {
        // Orange alone is as dark as teal in grey, and enemies should be found first.
        let colour = ORANGE.mix(&WHITE, 0.12).with_alpha(strength);
        match noise {
            Noise::Shot(_, place) => {
                blips.push(view.blip(&mut icons, Icon(Plate::Diamond, Symbol::Blank), 15.0, colour, place));
            }
            Noise::Gunfire(bearing) => arcs.push(view.arc(&mut icons, bearing, colour)),
            Noise::Rumble(bearing) => arcs.push(view.arc(&mut icons, bearing, WHITE.with_alpha(strength))),
        }
    }
    for point in points.0.iter().rev().filter(|point| point.prominence != Prominence::Speech) {
        let size_px = match point.icon.0 {
            Plate::Diamond => 25.0,
            Plate::Bare if hud.round.rules().is_cooperative() => 14.0,
            _ => 20.0,
        };
        blips.push(view.blip(&mut icons, point.icon, size_px, point.colour, point.place));
    }
    let player = icons.floating(Icon(Plate::Bare, Symbol::Pointer), 14.0, WHITE);
    content.show(Some(Element::new(square(0.0)).children(arcs).children(blips).child(player)));
}

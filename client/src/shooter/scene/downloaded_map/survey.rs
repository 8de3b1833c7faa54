//! Walks a map's scene before it is shown. It takes out the lights, reads the choice of sky, and replaces the
//! materials of sky boxes and of meshes that have none.

use std::collections::{HashMap, HashSet};

use bevy::light::NotShadowCaster;
use bevy::prelude::*;
use sortie_map::{NodeRole, Sky, name_starts_with};

use super::lamps::FileLight;
use super::materials;
use crate::shading::LampCone;
use crate::shooter::scene::{FAN_PREFIX, SKYLINE_PREFIX};

/// The range that Bevy's loader gives to a light that states none.
const UNSTATED_RANGE_M: f32 = 20.0;

/// What a scene holds.
#[derive(Default)]
pub(super) struct Survey {
    /// The choice of the first empty that makes one.
    pub(super) sky: Option<Sky>,
    /// The strength of the strongest directional light, and the direction toward it.
    sun: Option<(f32, Vec3)>,
    pub(super) lights: Vec<FileLight>,
    pub(super) occluders: Vec<Occluder>,
    /// Every material that is drawn.
    pub(super) materials: HashSet<AssetId<StandardMaterial>>,
    /// The material of the meshes that had none, if there are any.
    pub(super) greybox: Option<AssetId<StandardMaterial>>,
}

/// A mesh that stands still and stops light.
pub(super) struct Occluder {
    pub(super) mesh: Handle<Mesh>,
    pub(super) transform: GlobalTransform,
}

/// What a node has from its ancestors, and passes on to its children.
#[derive(Clone, Copy, Default)]
struct Inheritance {
    transform: GlobalTransform,
    role: Option<NodeRole>,
    is_sky_box: bool,
    /// Whether it moves or is a backdrop, and so has no place in the light grid.
    is_unbaked: bool,
}

impl Inheritance {
    fn with_name(self, name: &str) -> Self {
        Self {
            role: NodeRole::from_name(name).or(self.role),
            is_sky_box: self.is_sky_box || name_starts_with(name, NodeRole::SKY_BOX_PREFIX),
            is_unbaked: self.is_unbaked
                || [FAN_PREFIX, SKYLINE_PREFIX].iter().any(|prefix| name_starts_with(name, prefix)),
            ..self
        }
    }
}

struct Surveyor<'a> {
    scene: &'a mut World,
    materials: &'a mut Assets<StandardMaterial>,
    greybox: Option<Handle<StandardMaterial>>,
    /// The material that a sky box gets for each of its own, which other meshes may be using too.
    sky_boxes: HashMap<AssetId<StandardMaterial>, Handle<StandardMaterial>>,
    survey: Survey,
}

impl Survey {
    pub(super) fn take(scene: &mut World, materials: &mut Assets<StandardMaterial>) -> Self {
        let roots: Vec<_> =
            scene.query_filtered::<Entity, (With<Transform>, Without<ChildOf>)>().iter(scene).collect();
        let mut surveyor =
            Surveyor { scene, materials, greybox: None, sky_boxes: HashMap::new(), survey: default() };
        for root in roots {
            surveyor.visit(root, Inheritance::default());
        }
        Self { greybox: surveyor.greybox.map(|material| material.id()), ..surveyor.survey }
    }

    /// The direction toward the file's own sun, if it has one.
    pub(super) fn toward_sun(&self) -> Option<Vec3> {
        self.sun.map(|(_, direction)| direction)
    }
}

impl Surveyor<'_> {
    /// The loader gives each of a node's mesh parts, and its light, an entity of its own under the node's.
    fn visit(&mut self, entity: Entity, mut inherited: Inheritance) {
        let node = self.scene.entity(entity);
        inherited.transform = inherited.transform * node.get::<Transform>().copied().unwrap_or_default();
        if node.contains::<Mesh3d>() {
            return self.visit_mesh(entity, inherited);
        }
        if self.survey.note_light(node, inherited.transform) {
            self.scene.despawn(entity);
            return;
        }
        let children = node.get::<Children>().map(|children| children.to_vec()).unwrap_or_default();
        if let Some(name) = node.get::<Name>() {
            inherited = inherited.with_name(name);
            let choice = || Sky::from_node_name(name).filter(|_| !holds_mesh(self.scene, entity));
            self.survey.sky = self.survey.sky.or_else(choice);
        }
        for child in children {
            self.visit(child, inherited);
        }
    }

    fn visit_mesh(&mut self, entity: Entity, inherited: Inheritance) {
        let mut part = self.scene.entity_mut(entity);
        let Some(MeshMaterial3d(mut handle)) = part.get::<MeshMaterial3d<StandardMaterial>>().cloned() else {
            return;
        };
        if inherited.role == Some(NodeRole::Collision)
            || (inherited.is_sky_box && materials::is_missing(&handle))
        {
            return part.despawn();
        }
        let source = self.materials.get(&handle).cloned().unwrap_or_default();
        if inherited.is_sky_box {
            let sky_box = self.sky_boxes.entry(handle.id());
            handle = sky_box.or_insert_with(|| self.materials.add(materials::sky_box(&source))).clone();
        } else if materials::is_missing(&handle) {
            handle = self.greybox.get_or_insert_with(|| self.materials.add(materials::greybox())).clone();
        }
        if inherited.is_sky_box || materials::is_clear(&source) {
            part.insert(NotShadowCaster);
        } else if source.alpha_mode == AlphaMode::Opaque
            && !inherited.is_unbaked
            && let Some(mesh) = part.get::<Mesh3d>()
        {
            self.survey.occluders.push(Occluder { mesh: mesh.0.clone(), transform: inherited.transform });
        }
        self.survey.materials.insert(handle.id());
        part.insert(MeshMaterial3d(handle));
    }
}

/// Whether there is a mesh anywhere below a node. Such a node is a group, and no empty.
fn holds_mesh(scene: &World, node: Entity) -> bool {
    let children = scene.get::<Children>(node).map_or(&[][..], |children| children);
    children.iter().any(|&child| scene.get::<Mesh3d>(child).is_some() || holds_mesh(scene, child))
}

impl Survey {
    /// Records an entity's light. Returns false if it has none.
    fn note_light(&mut self, entity: EntityRef, transform: GlobalTransform) -> bool {
        let backward = transform.affine().transform_vector3(Vec3::Z).normalize_or(Vec3::Y);
        let file_light = |colour: Color, intensity: f32, range_m: f32, cone| FileLight {
            position: transform.translation(),
            // The file's numbers are linear, but the loader takes them for sRGB.
            colour: colour.to_srgba().to_vec3(),
            intensity,
            range_m: Some(range_m).filter(|&range_m| range_m != UNSTATED_RANGE_M),
            cone,
        };
        if let Some(light) = entity.get::<PointLight>() {
            self.lights.push(file_light(light.color, light.intensity, light.range, None));
        } else if let Some(light) = entity.get::<SpotLight>() {
            let cone = LampCone {
                axis: -backward,
                inner_radians: light.inner_angle,
                outer_radians: light.outer_angle,
            };
            self.lights.push(file_light(light.color, light.intensity, light.range, Some(cone)));
        } else if let Some(light) = entity.get::<DirectionalLight>() {
            if light.illuminance > self.sun.map_or(0.0, |(strongest, _)| strongest) {
                self.sun = Some((light.illuminance, backward));
            }
        } else {
            return false;
        }
        true
    }
}

#[cfg(test)]
mod tests {
    use sortie_map::Weather;

    use super::*;

    /// Adds a node that holds `part`, as the loader does, and returns the part's entity.
    fn add(scene: &mut World, name: &'static str, pose: Transform, part: impl Bundle) -> Entity {
        let node = scene.spawn((Name::new(name), pose)).id();
        scene.spawn((part, ChildOf(node))).id()
    }

    fn mesh(material: &Handle<StandardMaterial>) -> impl Bundle + use<> {
        (Mesh3d::default(), MeshMaterial3d(material.clone()))
    }

    #[test]
    fn lights_leave_the_scene_and_the_strongest_directional_one_aims_the_sun() {
        let mut scene = World::new();
        let down = Transform::from_xyz(1.0, 2.0, 3.0).looking_to(Vec3::NEG_Y, Vec3::Z);
        let colour = Color::srgb(1.0, 0.5, 0.25);
        let parts = [
            add(&mut scene, "Lamp", down, PointLight { color: colour, range: UNSTATED_RANGE_M, ..default() }),
            add(&mut scene, "Spot", down, SpotLight { range: 7.0, ..default() }),
            add(&mut scene, "Sun", down, DirectionalLight { illuminance: 3.0, ..default() }),
            add(&mut scene, "Fill", Transform::IDENTITY, DirectionalLight { illuminance: 1.0, ..default() }),
        ];
        let survey = Survey::take(&mut scene, &mut Assets::default());
        assert!(parts.iter().all(|&part| scene.get_entity(part).is_err()));
        assert!(survey.toward_sun().unwrap().abs_diff_eq(Vec3::Y, 1e-5));
        let [point, spot] = survey.lights[..] else { panic!("there must be two lights") };
        assert_eq!(
            (point.position, point.colour, point.range_m),
            (down.translation, vec3(1.0, 0.5, 0.25), None)
        );
        assert_eq!(spot.range_m, Some(7.0));
        assert!(spot.cone.unwrap().axis.abs_diff_eq(Vec3::NEG_Y, 1e-5));
    }

    #[test]
    fn an_empty_chooses_the_sky_and_a_mesh_does_not() {
        let mut scene = World::new();
        add(&mut scene, "sky_noon", Transform::IDENTITY, mesh(&Handle::default()));
        assert_eq!(Survey::take(&mut scene, &mut Assets::default()).sky, None);
        add(&mut scene, "Level", Transform::IDENTITY, Name::new("Sky Night.001"));
        let sky = Survey::take(&mut scene, &mut Assets::default()).sky;
        assert_eq!(sky, Some(Sky { hour: 0, weather: Weather::Clear }));
    }

    #[test]
    fn a_group_with_a_mesh_anywhere_below_it_does_not_choose_the_sky() {
        let mut scene = World::new();
        let mut parent = scene.spawn((Name::new("Sky_3"), Transform::IDENTITY)).id();
        for name in ["Dome", "Object_4"] {
            parent = scene.spawn((Name::new(name), Transform::IDENTITY, ChildOf(parent))).id();
        }
        let sky = Survey::take(&mut scene, &mut Assets::default()).sky;
        assert_eq!(sky, Some(Sky { hour: 3, weather: Weather::Clear }));
        scene.spawn((mesh(&Handle::default()), ChildOf(parent)));
        assert_eq!(Survey::take(&mut scene, &mut Assets::default()).sky, None);
    }

    #[test]
    fn only_solid_scenery_shades_the_map_and_a_missing_material_is_replaced() {
        let mut app = App::new();
        app.add_plugins((TaskPoolPlugin::default(), AssetPlugin::default())).init_asset::<StandardMaterial>();
        let missing = app.world().resource::<AssetServer>().load("map.glb#DefaultMaterial/std");
        let mut materials = app.world_mut().resource_mut::<Assets<StandardMaterial>>();
        let stone = materials.add(StandardMaterial::default());
        let glass = materials.add(Color::WHITE.with_alpha(0.3));
        let leaves = materials.add(StandardMaterial { alpha_mode: AlphaMode::Mask(0.5), ..default() });
        let mut scene = World::new();
        let named = [
            ("wall", &stone),
            ("floor", &missing),
            ("visual_skybox Sky", &stone),
            ("visual_skybox Dome", &missing),
            ("window", &glass),
            ("bush", &leaves),
            ("collision", &stone),
            ("visual_skyline", &stone),
        ];
        let [wall, floor, sky, bare_sky, window, bush, ..] =
            named.map(|(name, material)| add(&mut scene, name, Transform::IDENTITY, mesh(material)));

        let survey = Survey::take(&mut scene, &mut materials);
        let material_of = |part| scene.get::<MeshMaterial3d<StandardMaterial>>(part).unwrap().id();
        assert_eq!(survey.occluders.len(), 2);
        assert_eq!(survey.greybox, Some(material_of(floor)));
        assert_eq!([wall, sky].map(|part| materials.get(material_of(part)).unwrap().unlit), [false, true]);
        assert!(scene.get_entity(bare_sky).is_err());
        let casts_shadow = |part| scene.get::<NotShadowCaster>(part).is_none();
        assert_eq!([wall, bush, sky, window].map(casts_shadow), [true, true, false, false]);
    }
}
